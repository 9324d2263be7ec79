"""Try ways to call a learner, until its steps are those of a known rule or no likely way is left."""

import ast
import re
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from linviz.debug.rules.calls import Call, calls
from linviz.debug.rules.cases import Case
from linviz.debug.rules.guessing import EXPLAINED, is_explained
from linviz.debug.rules.inputs import Inputs, input_sets
from linviz.debug.rules.judging import judge
from linviz.debug.rules.outline import CENTRES, Outline, Scope
from linviz.debug.rules.probes import PROBE_ROWS, random_probe
from linviz.debug.rules.source import Kind
from linviz.debug.rules.surveying import PLAUSIBLE, Surveyor
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.ways import Variables, arguments

_MOST_CALLS, _MOST_RUNS, _MOST_SECONDS = 120, 8, 4  # a call that fails is quick, and one that runs is not
_MOST_WIDTHS, _BEST_CALLS = 4, 8  # that errors suggest; and the calls that are tried with each
_FAR_FETCHED = 2.1  # in cost, beyond the first call that ran
_MISCALLED = ("TypeError", "ValueError", "IndexError", "KeyError", "AssertionError", "RuntimeError")


def called_way(
    surveyor: Surveyor, host: Scope, kind: Kind, like: Call | None = None, width: int = 0
) -> Variables | None:
    """A `width` fixes the number of columns, and `like` all else."""
    ran: list[Variables] = []
    outline, failed = surveyor.outline, surveyor.failed_statements
    entries = [(entry, list(input_sets(outline, entry, kind, failed))) for entry in outline.ways_in(host, kind)]
    # Every way in is tried as it is, before any is given more than its parameters.
    tries = [
        (entry, sets[k])
        for k in range(max(len(sets) for _, sets in entries))
        for entry, sets in entries
        if k < len(sets)
    ]
    for entry, inputs in tries if like is None else [(entry, Inputs()) for entry, _ in entries]:
        candidates = [like] if like else calls(outline, entry, kind, surveyor.known, inputs)
        if width:
            candidates = list({call.expression: replace(call, width=width) for call in candidates}.values())
        if kind == "pca" and not like and _expects_centred_data(outline, entry, inputs):
            candidates = [call.centred() for call in candidates]
        if "mean" in entry.names:  # so it takes rows
            candidates = [call for call in candidates if not call.gives_covariance]
        ran += _tried(surveyor, host, kind, entry, candidates[:_MOST_CALLS], not width)
        if any(way.score >= PLAUSIBLE for way in ran):
            break
    if not ran:
        return None
    best = max(ran, key=lambda way: way.score)
    if not best.is_explained:
        best.other_calls = [way for way in ran if way is not best and way.guess.weights == best.guess.weights]
    if best.call and best.call.is_centred:
        best.notes.append("It does not centre the data itself, so it was given centred data.")
    return best


def _tried(
    surveyor: Surveyor, host: Scope, kind: Kind, entry: Scope, candidates: list[Call], is_free: bool
) -> Iterator[Variables]:
    """`is_free` if any number of columns will do."""
    runs, spent = 0, surveyor.calling_seconds
    first: Call | None = None  # that ran, and looked like learning
    waiting, widths = deque(candidates), {call.width for call in candidates[:1]}
    while waiting:
        call = waiting.popleft()
        if first and call.width != first.width:
            continue  # on fewer columns, wrong code can be right by chance
        if (
            runs >= _MOST_RUNS
            or surveyor.calling_seconds > min(spent + _MOST_SECONDS, 2 * _MOST_SECONDS)
            or (first and call.cost > first.cost + _FAR_FETCHED)
        ):
            return
        failures, began = len(surveyor.failures), time.monotonic()
        way = _by_call(surveyor, host, kind, entry, call)
        surveyor.calling_seconds += min(time.monotonic() - began, 1)  # beyond that, a library was loading
        if len(surveyor.failures) > failures and is_free and len(widths) < _MOST_WIDTHS:
            # Code that is written for some number of columns says how many, as it fails.
            hinted = sorted(_widths_in(surveyor.failures[-1][1].error, call, kind) - widths)
            waiting.extendleft(
                replace(each, width=width) for width in hinted for each in candidates[:_BEST_CALLS][::-1]
            )
            widths.update(hinted)
        if way:
            yield way
            if way.is_explained:
                return
            ended = len(surveyor.failures) == failures
            first, runs = first or (call if way.score >= PLAUSIBLE and ended else None), runs + 1
        elif len(surveyor.failures) == failures:  # it ran, but this function is no learner on such data
            runs += 2


def _widths_in(error: str, call: Call, kind: Kind) -> set[int]:
    """The other sizes in an error about shapes, with and without a place for the bias."""
    sizes = {int(size) for size in re.findall(r"\d+", error)} if re.search("shape|size", error) else set()
    own = PROBE_ROWS[kind], call.width, call.width + 1
    return {size - bias for size in sizes for bias in (0, kind == "classifier") if 3 < size < 1000 and size not in own}


def _expects_centred_data(outline: Outline, entry: Scope, inputs: Inputs) -> bool:
    """Nothing that it runs takes a mean. A step of a larger recipe need not, and the file may say so."""
    starts = [
        entry,
        *(each for each in outline.methods_of(entry.owner) if each.name != "__init__" or not inputs.skips_constructor),
    ]
    if entry.function is None:
        lines = outline.script_for(entry, "pca", inputs.globals)[0]
        starts = [each for each in outline.statements if each.node.lineno in lines]
    scopes = [scope for start in starts for scope in outline.reached_from(start)]
    if any(map(_centres, scopes)):
        return False
    return bool(CENTRES.search(outline.source.text) or any(scope.loops for scope in outline.reached_from(entry)))


def _centres(scope: Scope) -> bool:
    """It calls or subtracts something of the kind. A mere name, such as `centred_X`, says only what it expects."""
    for node in ast.walk(scope.node):
        subtracts = isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Sub)
        if (isinstance(node, ast.Call) and CENTRES.search(ast.unparse(node.func))) or (
            subtracts and CENTRES.search(ast.unparse(node))
        ):
            return True
    return False


def _by_call(surveyor: Surveyor, host: Scope, kind: Kind, entry: Scope, call: Call) -> Variables | None:
    outline, data = surveyor.outline, random_probe(kind, PROBE_ROWS[kind], call.width, 1).data
    setup, _, expression = call.expression.rpartition("\n")
    base = Plan(outline.source.code, setup=setup, call=expression, given=arguments(data, kind))
    if entry.function is None:
        statements, span = outline.script_for(entry, kind, call.globals)
        base = replace(base, statements=statements, span=span)
    else:
        function = entry.name, entry.first_line
        base = replace(base, statements=outline.needed_to_call(entry, call.globals), function=function)
    report = surveyor.survey(base, kind)
    learned = any(loop.most_turns > 4 for loop in report.loops.values()) or report.reads.keys() & _solving(host)
    if not report.began or (report.error_type in _MISCALLED and not learned):
        return None
    if (way := surveyor.way(host, kind, base, report, call)) is None:
        return None
    way.score -= call.cost + 2 * (report.ending == "failed")
    if report.error_type in _MISCALLED and way.is_explained:  # as far as it got, but a call that ends is better
        way.is_explained, way.score = False, way.score - EXPLAINED + 1
    if not way.is_explained:  # then nothing speaks for an unusual call, such as one with the other labels
        way.score -= min(3 * call.cost, 1.5)
    if not report.error and not way.is_explained:
        return way
    cases = list(_more_cases(surveyor, way, call, 4 if way.is_explained else 1))
    if report.error and not any(len(case.recording.weights) > 1 or case.answer for case in cases):
        return None
    # One small probe may be explained by luck.
    longest = max(cases, key=lambda case: len(case.recording.weights), default=None)
    if way.is_explained and not (longest and is_explained(longest, judge(cases, way.expected))):
        way.is_explained, way.score = False, way.score - EXPLAINED + 0.5
    return way


def _solving(host: Scope) -> set[int]:
    """The lines after its call to eig or svd: an error there leaves an answer behind."""
    return {line for line in host.lines if host.solves_at and line > host.solves_at}


def _more_cases(surveyor: Surveyor, way: Variables, call: Call, count: int) -> Iterator[Case]:
    for seed in range(2, 2 + count):
        data = random_probe(way.kind, PROBE_ROWS[way.kind], call.width, seed).data
        plan = replace(way.plan(data), steps=30, turns=200, events=60_000)
        if run := way.read(plan, surveyor.perform(plan), data, "general"):
            yield run.case
