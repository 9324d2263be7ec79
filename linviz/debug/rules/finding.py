"""Find the learner in a file, and a way to follow it: by the file's own run if there is one, or else by a call."""

import ast
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from linviz.debug.rules.calls import Call, calls, projection
from linviz.debug.rules.clouds import CloudInlet, CloudLayout
from linviz.debug.rules.guess import Guess
from linviz.debug.rules.guessing import EXPLAINED, Scored, Survey, is_explained, tested
from linviz.debug.rules.judging import judge
from linviz.debug.rules.layouts import OWN_DATA, inlets
from linviz.debug.rules.names import family_named, last_name, suggests
from linviz.debug.rules.outline import Learner, Outline, Scope
from linviz.debug.rules.probes import random_probe
from linviz.debug.rules.report import Report
from linviz.debug.rules.source import Kind
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.variants import signs_of
from linviz.debug.rules.ways import CannotFollow, Variables, Way, Yields, error_of

Perform = Callable[[Plan], Report]

PROBE_ROWS: dict[Kind, int] = {"classifier": 8, "pca": 24}
_SIGNATURES = "Write “def steps(X, y)” for a classifier or “def steps(X)” for PCA."
_PLAUSIBLE, _CLEAR_LEAD = 5.0, 1.5  # scores: of a guess that needs no other, and over the next variable's
_MOST_LEARNERS, _MOST_CALLS, _MOST_RUNS = 6, 120, 8  # of calls, those that get as far as learning are slow
_FAR_FETCHED = 2.1  # in cost, beyond a call that has worked
_CENTRES = re.compile(r"mean|average|cent(er|re)|standard|zscore|\bcov\b|corrcoef", re.IGNORECASE)


def title_of(outline: Outline, host: Scope) -> str:
    return host.title if host.function else f"the code at {outline.source.where(host.first_line)}"


def yields_way(outline: Outline, perform: Perform) -> Way | None:
    """None if `steps` turns out not to be a function."""
    source = outline.source
    base = Plan(source.code, outline.needed_for([], ["steps"]))
    report = perform(base)
    if report.arguments < 0 and (report.skipped or report.error):
        line, error = report.skipped[-1] if report.skipped else (report.error_line, report.error)
        raise CannotFollow(f"{source.where(line).capitalize()}: {error}." if line else f"{error}.", line, True)
    if report.arguments < 0:
        return None
    if report.arguments not in (1, 2):
        raise CannotFollow(f"steps in “{source.path.name}” needs {report.arguments} arguments. {_SIGNATURES}")
    kind: Kind = "classifier" if report.arguments == 2 else "pca"
    choice = f"steps: the {'weights' if kind == 'classifier' else 'axis'} that it yields"
    return Yields(source=source, base=base, kind=kind, choice=choice, expected=family_named(source.code))


class Finder:
    def __init__(self, outline: Outline, perform: Perform, choice: str | None) -> None:
        self.outline, self.perform, self.choice = outline, perform, choice
        self.source = outline.source
        self.failures: list[tuple[bool, Report]] = []  # each with whether it was the file's own run
        self.known: dict[str, float] = {}  # numbers that the file's own run gave to names
        self.learner: Learner | None = None  # of the way that was found
        self.spent = 0.0

    def find(self) -> Variables:
        learners = self.outline.learners
        titles = [title_of(self.outline, learner.host) for learner in learners]
        chosen = [learner for learner, title in zip(learners, titles, strict=True) if title == self._chosen_title]
        found: list[tuple[Variables, Learner]] = []
        for learner in chosen or learners[:_MOST_LEARNERS]:
            found += [(way, learner) for way in self._ways(learner)]
            if any(way.score >= _PLAUSIBLE for way, _ in found) or self.spent > 8:
                break
        if not found:
            raise self._why_not()
        way, self.learner = max(found, key=lambda pair: pair[0].score)
        others = [title for learner, title in zip(learners, titles, strict=True) if learner is not self.learner]
        way.choices += others[:12]
        if way.call and (causes := [self._cause(report)[1] for is_own, report in self.failures if is_own]):
            way.notes.append(f"The file's own run does not get through, so linviz called it with other data. {causes[0]}")
        return way

    @property
    def _chosen_title(self) -> str:
        return (self.choice or "").partition(": ")[0]

    def _ways(self, learner: Learner) -> Iterator[Variables]:
        """It stops at the first that needs no other."""
        for kind in learner.kinds:
            for attempt in (self._own, self.called):
                if way := attempt(learner, kind):
                    yield way
                    if way.score >= _PLAUSIBLE:
                        if way.is_explained or kind == learner.kinds[-1] or way.expected is None:
                            return
                        break

    def _entries(self, learner: Learner, kind: Kind) -> list[Scope]:
        """A PCA is often spread over several functions, and the outermost shows the most."""
        entries = self.outline.entries(learner.host)
        if kind == "classifier":
            return [learner.host, *entries[-2:-1]]
        with_data = [entry for entry in entries if entry.parameters and not suggests(entry.name, "bystander")]
        with_data = [entry for entry in with_data if not (learner.host.owner and not entry.owner)]  # a class is whole
        return list(dict.fromkeys([*with_data[-3:], learner.host]))

    def _own(self, learner: Learner, kind: Kind) -> Variables | None:
        host, outline, best = learner.host, self.outline, None
        entries = self._entries(learner, kind)
        if kind == "pca" or _is_one_pass(host):  # whoever calls it may hold the data, or the loop over epochs
            entries += [*outline.entries(host)[:-1][::-1][:1], *outline.callers(host)[:1]]
        for entry in dict.fromkeys(entries):
            if best and kind == "classifier" and not (_is_one_pass(host) and entry.loops):
                continue
            for base in self._own_plans(entry, kind):
                report = self._survey(base, True)
                if report.began:
                    way = self._guessed(learner, kind, base, report)
                    best = way if way and (best is None or self._is_better(way, best)) else best
                    break
            if best and kind == "pca" and not _is_covariance(best.guess):
                break
        return best

    def _is_better(self, way: Variables, other: Variables) -> bool:
        if way.kind == "pca":
            return not _is_covariance(way.guess) and way.score >= min(_PLAUSIBLE, other.score)
        return way.is_explained >= other.is_explained and way.score > other.score - 1 and self._goes_on(way)

    def _goes_on(self, way: Variables) -> bool:
        """Whether the weights pass from one call to the next."""
        report = self.perform(replace(way.plan(None), steps=10**6, turns=20_000, seconds=0.3))
        root = way.guess.loops[0]
        return root in report.loops and report.loops[root].entries > 1 + (report.ending == "finished" and not report.returned)

    def _own_plans(self, entry: Scope, kind: Kind) -> Iterator[Plan]:
        outline, code = self.outline, self.source.code
        if entry.function is None:
            targets = outline.following_from(entry) if kind == "pca" else [entry]
            span = entry.node.lineno, targets[-1].node.lineno
            yield Plan(code, outline.needed_for(targets), span=span)
            return
        callers = outline.callers(entry)
        for targets in [callers[:1], callers][: len(callers)]:
            yield Plan(code, outline.needed_for(targets), (entry.name, entry.first_line))

    def called(self, learner: Learner, kind: Kind, like: Variables | None = None, width: int = 0) -> Variables | None:
        """With `like`, the same way for data of another width."""
        best: Variables | None = None
        ran: list[Variables] = []
        for entry in self._entries(learner, kind):
            candidates = calls(self.outline, entry, kind, self.known)
            if width:
                candidates = list({call.expression: replace(call, width=width) for call in candidates}.values())
                candidates = [replace(like.call, width=width)] if like and like.call else candidates
            began = time.monotonic()
            for call in candidates[:_MOST_CALLS]:
                if best and best.call and best.score >= _PLAUSIBLE and call.width != best.call.width:
                    continue  # on fewer columns, wrong code can be right by chance
                if len(ran) > 1 and call.cost > ran[0].call.cost + _FAR_FETCHED:  # type: ignore[union-attr]
                    break
                centred = kind == "pca" and not call.gives_covariance and not like and self._expects_centred_data(entry)
                way = self._by_call(learner, kind, entry, call.centred() if centred else call)
                if way and centred:
                    way.notes.append("It does not centre the data itself, so it was given centred data.")
                ran += [way] if way else []
                best = max(ran, key=lambda each: each.score, default=None)
                if (best and best.is_explained) or len(ran) >= _MOST_RUNS or time.monotonic() - began > 4:
                    break
            if best and best.score >= _PLAUSIBLE:
                break
        if best and not best.is_explained:
            rivals = (way for way in ran if way is not best and way.guess.weights == best.guess.weights)
            best.other_calls = sorted((way for way in rivals if way.score > best.score - 2.5), key=lambda way: -way.score)
        return best

    def _expects_centred_data(self, entry: Scope) -> bool:
        """Nothing that it runs takes a mean, though the file does, or says that the caller must."""
        scopes = [scope for start in (entry, *self.outline.methods_of(entry.owner)) for scope in self.outline.reached_from(start)]
        centres = any(_CENTRES.search(name) for scope in scopes for name in scope.names)
        return not centres and (bool(_CENTRES.search(self.source.text)) or entry.loops != [] or entry.owner is not None and "oja" in self.source.text.lower())

    def _by_call(self, learner: Learner, kind: Kind, entry: Scope, call: Call) -> Variables | None:
        data = random_probe(kind, PROBE_ROWS[kind], call.width, 1).data
        given = {"_X": data.X} | ({"_y": signs_of(data)} if kind == "classifier" else {})
        function = entry.name, entry.first_line
        base = Plan(self.source.code, self.outline.needed_for([], call.names), function, call=call.expression, given=given)
        report = self._survey(base, False)
        if not report.began or (report.ending == "failed" and len(report) < 4 and report.error_type in _MISCALLED):
            return None
        way = self._guessed(learner, kind, base, report, call)
        if way is None:
            return None
        way = replace(way, call=call, score=way.score - call.cost - 2 * (report.ending == "failed"))
        cases = []
        for seed in range(2, 6) if way.is_explained else (2,):
            data = random_probe(kind, PROBE_ROWS[kind], call.width, seed).data
            plan = replace(way.plan(data), steps=30, turns=200, events=60_000)
            cases += [run.case] if (run := way.read(plan, self.perform(plan), data, "general")) else []
        if report.error and not any(len(case.recording.weights) > 1 or case.answer for case in cases):
            return None
        # One small probe may be explained by luck.
        if way.is_explained and not (cases and is_explained(max(cases, key=lambda case: len(case.recording.weights)), judge(cases, way.expected))):
            return replace(way, is_explained=False, score=way.score - EXPLAINED + 0.5)
        return way

    def _survey(self, base: Plan, is_own: bool) -> Report:
        began = time.monotonic()
        plan = replace(base, tables=None, loops=None, others=None, thinned=True, trail=True, steps=10**9)
        plan = replace(plan, events=30_000 if is_own else 6000, to_the_end=True)
        report = self.perform(plan)
        outermost = [loop for loop in report.loops.values() if not loop.parent]
        # A PCA shows its answer only at the end, and a slow loop shows its weights only after a few turns.
        if report.ending == "cut" and (self._about_axes or (outermost and outermost[-1].most_turns < 2)):
            report = self.perform(replace(plan, events=400_000))
        if report.error or (report.skipped and not report.began):
            self.failures.append((is_own, report))
        self.spent += time.monotonic() - began
        return report

    @property
    def _about_axes(self) -> bool:
        return self.outline.learners[0].kinds[0] == "pca"

    def _guessed(self, learner: Learner, kind: Kind, base: Plan, report: Report, call: Call | None = None) -> Variables | None:
        host, outline = learner.host, self.outline
        if kind == "pca" and base.function and (projects := self._projection(base, report)):
            base = replace(base, projection=projects)
            report = self._survey(base, not base.call)
        guesses = Survey(report, self.source.lines, host.lines).guesses(kind)
        if call:
            given = call.width, call.gives_covariance
            fitting = [each for each in guesses if (each.guess.layout.width, _is_covariance(each.guess)) == given]
            guesses = fitting or guesses * (kind == "classifier")
        title = title_of(outline, host)
        if self.choice and (wanted := [each for each in guesses if f"{title}: {each.guess.words}" == self.choice]):
            guesses = wanted + [each._replace(score=each.score - 100) for each in guesses if each not in wanted]
        if not guesses:
            return None
        reached = [line for scope in outline.reached_from(host) for line in scope.lines]
        ran = [line for line in reached if line in report.reads]
        expected = None if kind == "pca" else self._expected(host, ran)
        scored = tested(guesses, self._closer_look(base, report, guesses), expected, 4 if call else 12)
        if not scored:
            return None
        way = way_from(scored, Variables(source=self.source, base=base, kind=kind, choice=title, guess=scored[0].guess))
        way.expected, way.sure = expected, way.sure or way.choice == self.choice
        makers = [s for m in outline.methods_of(host.owner) if m.name == "__init__" for s in outline.reached_from(m)]
        first = [line for line in base.statements if line < base.span[0]] if kind == "pca" else []
        way.lines = list(dict.fromkeys([*first, *report.reads, *reached, *(n for scope in makers for n in scope.lines)]))
        if not base.call:
            self._take_own_data(way, report)
        return way if base.call or way.own else None

    def _expected(self, host: Scope, ran: list[int]) -> str | None:
        text = self.outline.text_of(ran)
        if re.search(r"sigmoid|expit|\bexp\(", text) and family_named(host.title) != "least-squares":
            # With the sigmoid's slope in the update, it is the squared error after all.
            has_slope = re.search(r"deriv|prime|(?m:^(?!.*log).*\* *\(1\S* *-)", text)
            return None if has_slope and family_named(host.title) != "logistic" else "logistic"
        return family_named(host.title, text, self.source.path.stem, self.source.text)

    def _projection(self, base: Plan, report: Report) -> tuple[str, str] | None:
        assert base.function is not None
        expression = projection(self.outline, self.outline.scope_at(base.function[1]))
        data = [table for table in report.tables if not table.event and min(table.rows(False).shape) > 1]
        return (data[0].path, expression) if expression and data else None

    def _closer_look(self, base: Plan, survey: Report, guesses: list[Scored]) -> Report:
        """Every one of the first turns, of only the variables that are in question."""
        likely = [guess for _, guess, _ in guesses[:40] if guess.loops]
        if not likely:
            return survey
        paths = {path: None for guess in likely for path in (*guess.paths, *(clue for clue, _ in guess.clues))}
        plan = replace(
            base,
            tables=tuple({moment: None for guess in likely for moment in guess.moments}),
            loops=tuple({loop: None for guess in likely for loop in guess.loops}),
            others=tuple(paths),
            to_the_end=any(guess.answer for guess in likely),
        )
        return self.perform(replace(plan, steps=10**9, turns=300, events=200_000))

    def _take_own_data(self, way: Variables, report: Report) -> None:
        layout, loops = way.guess.layout, way.guess.loops
        way.own = layout.read(report, OWN_DATA)
        if way.own is None:
            return
        if isinstance(layout, CloudLayout):
            way.inlets = [CloudInlet(layout, way.own)]
        else:
            way.inlets = list(inlets(report, layout, way.own, way.guess.weights * (not way.guess.dual), loops[0]))
        for path in report.paths():
            values = report.series(path, 1)[:1]
            if len(values) and values[0, 0] == values[0, 0]:
                self.known.setdefault(last_name(path), float(values[0, 0]))

    def _cause(self, report: Report) -> tuple[int, str]:
        """A name that is missing goes back to the first statement that failed."""
        if report.skipped and (not report.began or report.error_type == "NameError"):
            line, error = report.skipped[0]
            return line, f"{self.source.where(line).capitalize()}: {error.removesuffix('.')}."
        return error_of(report, self.source)

    def _why_not(self) -> CannotFollow:
        name = self.source.path.name
        if not self.outline.learners:
            return CannotFollow(f"“{name}” has no loop that updates weights, and no call to eig or svd.")
        title = title_of(self.outline, self.outline.learners[0].host)
        for is_own, report in sorted(self.failures, key=lambda pair: not (pair[0] and pair[1].began))[:1]:
            line, error = self._cause(report)
            advice = " Choose a Python that has it." * ("ModuleNotFoundError" in error)
            how = "cannot be run" if is_own else "is never reached, and linviz found no way to call it"
            is_fault = is_own and report.began and is_own_fault(report, self.outline)
            return CannotFollow(f"{title.replace('the code', 'The code')} {how}. {error}{advice}", line, is_fault, report.printed)
        return CannotFollow(f"linviz cannot tell which variables of {title} are the data and the weights.")


_MISCALLED = ("TypeError", "ValueError", "IndexError", "KeyError", "AssertionError", "RuntimeError")


def is_own_fault(report: Report, outline: Outline) -> bool:
    """Whether the error would come on the author's computer too."""
    elsewhere = r"module '|Anything|_StandIn|Import|ModuleNotFound|FileNotFound|Permission|OSError|URLError|EOFError|was removed"
    if re.search(elsewhere, report.error) or report.skipped or report.prompts:
        return False
    missing = re.search(r"'(\w+)' object has no attribute '(\w+)'", report.error)
    classes = {scope.owner.name for scope in outline.functions if scope.owner}
    if missing and missing[1] in classes:
        stored = (n.attr for n in ast.walk(outline.tree) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
        return missing[2] not in stored
    return not missing


def _is_one_pass(host: Scope) -> bool:
    """Whether no loop of it seems to count epochs."""
    heads = [ast.unparse(loop.iter) if isinstance(loop, ast.For) else "epochs" for loop in host.loops[:1]]
    return host.function is not None and not any(suggests(word, "epochs") for word in re.findall(r"\w+", "".join(heads)))


def _is_covariance(guess: Guess) -> bool:
    return isinstance(guess.layout, CloudLayout) and guess.layout.is_covariance


def way_from(scored: list[Scored], bare: Variables) -> Variables:
    """`bare.choice` is the learner's title."""
    (score, guess, explained), *rest = scored
    rivals = [each.score for each in rest if each.guess.weights != guess.weights]
    named = not guess.weights or suggests(guess.weights[0], "weights") or guess.kind == "pca"
    sure = explained or (named and score - max(rivals, default=-9) >= _CLEAR_LEAD)
    same = [each.guess for each in rest if each.guess.weights == guess.weights and each.score > score - EXPLAINED / 2 - 1]
    same = [each for each in same if set(each.paths) >= set(guess.paths) and each.loops[:1] == guess.loops[:1]]
    same.sort(key=lambda each: each.layout != guess.layout)
    choices = [f"{bare.choice}: {each.guess.words}" for each in scored]
    found = replace(bare, guess=guess, choice=choices[0], choices=choices, sure=sure, score=score, is_explained=explained)
    return replace(found, siblings=[] if explained and guess.kind == "pca" else same[:5])
