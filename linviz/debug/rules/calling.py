"""Try ways to call a learner, until its steps are those of a known rule or no likely way is left."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace

from linviz.debug.rules.calls import Call, calls
from linviz.debug.rules.cases import Case
from linviz.debug.rules.guessing import EXPLAINED, is_explained
from linviz.debug.rules.judging import judge
from linviz.debug.rules.outline import Outline, Scope
from linviz.debug.rules.probes import PROBE_ROWS, random_probe
from linviz.debug.rules.source import Kind
from linviz.debug.rules.surveying import PLAUSIBLE, Surveyor
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.ways import Variables, arguments

_MOST_CALLS, _MOST_RUNS, _MOST_SECONDS = 120, 8, 5  # a call that fails is quick, and one that runs is not
_FAR_FETCHED = 2.1  # in cost, beyond the first call that ran
_MISCALLED = ("TypeError", "ValueError", "IndexError", "KeyError", "AssertionError", "RuntimeError")
_CENTRES = re.compile(r"mean|average|cent(er|re)|standardi|scaler|zscore|\bcov\b|corrcoef", re.IGNORECASE)


def called_way(
    surveyor: Surveyor, host: Scope, kind: Kind, like: Call | None = None, width: int = 0
) -> Variables | None:
    """A `width` fixes the number of columns, and `like` all else."""
    ran: list[Variables] = []
    for entry in surveyor.outline.ways_in(host, kind):
        candidates = [like] if like else calls(surveyor.outline, entry, kind, surveyor.known)
        if width:
            candidates = list({call.expression: replace(call, width=width) for call in candidates}.values())
        if kind == "pca" and not like and _expects_centred_data(surveyor.outline, entry):
            candidates = [call.centred() for call in candidates]
        ran += _tried(surveyor, host, kind, entry, candidates[:_MOST_CALLS])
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


def _tried(surveyor: Surveyor, host: Scope, kind: Kind, entry: Scope, candidates: list[Call]) -> Iterator[Variables]:
    began, runs = time.monotonic(), 0
    first: Call | None = None  # that ran, and looked like learning
    for call in candidates:
        if first and call.width != first.width:
            continue  # on fewer columns, wrong code can be right by chance
        if (
            runs >= _MOST_RUNS
            or time.monotonic() - began > _MOST_SECONDS
            or (first and call.cost > first.cost + _FAR_FETCHED)
        ):
            return
        failures = len(surveyor.failures)
        if way := _by_call(surveyor, host, kind, entry, call):
            yield way
            if way.is_explained:
                return
            first, runs = first or (call if way.score >= PLAUSIBLE else None), runs + 1
        elif len(surveyor.failures) == failures:  # it ran, but this function is no learner on such data
            runs += 2


def _expects_centred_data(outline: Outline, entry: Scope) -> bool:
    """Nothing that it runs takes a mean. A step of a larger recipe need not, and the file may say so."""
    scopes = [scope for start in (entry, *outline.methods_of(entry.owner)) for scope in outline.reached_from(start)]
    if any(_CENTRES.search(name) for scope in scopes for name in scope.names):
        return False
    return bool(_CENTRES.search(outline.source.text) or any(scope.loops for scope in outline.reached_from(entry)))


def _by_call(surveyor: Surveyor, host: Scope, kind: Kind, entry: Scope, call: Call) -> Variables | None:
    outline, data = surveyor.outline, random_probe(kind, PROBE_ROWS[kind], call.width, 1).data
    statements, function = outline.needed_to_call(entry), (entry.name, entry.first_line)
    base = Plan(outline.source.code, statements, function, call=call.expression, given=arguments(data, kind))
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
