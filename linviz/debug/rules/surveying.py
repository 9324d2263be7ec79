"""Take a first look at one run of a learner, and turn it into a way to follow it."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linviz.debug.rules.calls import Call, projection
from linviz.debug.rules.clouds import CloudInlet, CloudLayout
from linviz.debug.rules.guess import Guess
from linviz.debug.rules.guessing import EXPLAINED, Scored, Survey, tested
from linviz.debug.rules.inlets import inlets
from linviz.debug.rules.keeping import keeper_of
from linviz.debug.rules.layouts import OWN_DATA
from linviz.debug.rules.names import family_named, last_name, suggests
from linviz.debug.rules.outline import Outline, Scope
from linviz.debug.rules.report import Report
from linviz.debug.rules.source import Kind
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.ways import Variables

Perform = Callable[[Plan], Report]

PLAUSIBLE = 5.0  # the score of a guess that needs no other
_CLEAR_LEAD = 1.5  # in score, over the next variable, for a guess to be sure
_MOST_SIBLINGS = 5


class Surveyor:
    def __init__(self, outline: Outline, perform: Perform, choice: str | None) -> None:
        self.outline, self.source, self.perform, self.choice = outline, outline.source, perform, choice
        self.failures: list[tuple[bool, Report]] = []  # each with whether it was the file's own run
        self.known: dict[str, float] = {}  # numbers that the file's own run gave to names
        self.failed_statements: set[int] = set()  # the lines of those that it had to pass over
        self.calling_seconds = 0.0  # spent on finding a way to call one learner

    def survey(self, base: Plan, kind: Kind) -> Report:
        """Every table, and every variable at a few turns of every loop."""
        plan = replace(base, tables=None, loops=None, others=None, thinned=True, trail=True, to_the_end=True)
        plan = replace(plan, steps=10**9, events=6000 if base.given else 30_000)
        report = self.perform(plan)
        outermost = [loop for loop in report.loops.values() if not loop.parent]
        # A PCA shows its answer only at the end, and a slow loop shows its weights only after a few turns.
        if report.ending == "cut" and (kind == "pca" or (outermost and outermost[-1].most_turns < 2)):
            report = self.perform(replace(plan, events=400_000))
        if not base.given:
            self.failed_statements.update(line for line, _ in report.skipped)
        if report.error or (report.skipped and not report.began):
            self.failures.append((not base.given, report))
        return report

    def way(self, host: Scope, kind: Kind, base: Plan, report: Report, call: Call | None = None) -> Variables | None:
        if kind == "pca" and (projects := self._projection(base, report)):
            base = replace(base, projection=projects)
            report = self.survey(base, kind)
        title = self.outline.title_of(host)
        guesses = self._guesses(host, kind, report, call)
        if not guesses:
            return None
        expected = None if kind == "pca" else self._expected(host, report)
        scored = tested(guesses, self._closer_look(base, report, guesses), expected, 6 if call else 14)
        if not scored:
            return None
        way = way_from(scored, Variables(source=self.source, base=base, kind=kind, choice=title, guess=scored[0].guess))
        way.call, way.expected, way.sure = call, expected, way.sure or way.choice == self.choice
        way.is_named = expected is not None and family_named(host.title) == expected != "perceptron"
        way.lines = self._lines(host, kind, base, report)
        text = self.outline.text_of(line for line in way.lines if line in report.reads)
        way.has_margin = bool(re.search(r"(?i:margin)", title) or re.search(r"[<>]=? *[\w.]*(margin|gamma)", text))
        way.has_patience = bool(re.search(r"patience|early.?stop|no.?(improve|change)", text))
        way.keeper = keeper_of(report, way.guess, title, self.outline.text_of(way.lines))
        if call is None:
            self._take_own_data(way, report)
        return way if call or way.own else None

    def _guesses(self, host: Scope, kind: Kind, report: Report, call: Call | None) -> list[Scored]:
        guesses = Survey(report, self.source.lines, host.lines).guesses(kind)
        if call:  # what it was given is known, though a classifier may make other features of it
            given = call.width, call.gives_covariance
            fitting = [each for each in guesses if (each.guess.layout.width, each.guess.takes_covariance) == given]
            guesses = fitting if fitting or kind == "pca" else guesses
        title = self.outline.title_of(host)
        chosen = [each for each in guesses if f"{title}: {each.guess.words}" == self.choice]
        others = [each._replace(score=each.score - 100) for each in guesses if each not in chosen]
        return chosen + others if chosen else guesses

    def _lines(self, host: Scope, kind: Kind, base: Plan, report: Report) -> list[int]:
        """Those in which a bug may be."""
        makers = [method for method in self.outline.methods_of(host.owner) if method.name == "__init__"]
        scopes = [scope for start in (host, *makers) for scope in self.outline.reached_from(start)]
        before = [each for each in self.outline.statements if each.node.lineno in base.statements and kind == "pca"]
        preparing = [line for each in before if each.first_line < base.span[0] for line in each.lines]
        projecting = self.outline.methods_of(host.owner) if base.projection else []
        projecting = [method for method in projecting if base.projection and f".{method.name}(" in base.projection[1]]
        in_scopes = (line for scope in (*scopes, *projecting) for line in scope.lines)
        return list(dict.fromkeys([*preparing, *report.reads, *in_scopes]))

    def _expected(self, host: Scope, report: Report) -> str | None:
        """The family that the code's words suggest."""
        lines = (line for scope in self.outline.reached_from(host) for line in scope.lines if line in report.reads)
        text, named = self.outline.text_of(lines), family_named(host.title)
        if re.search(r"sigmoid|expit|\bexp\(", text) and named != "least-squares":
            # With the sigmoid's slope in the update, it is the squared error after all.
            has_slope = re.search(r"deriv|prime|(?m:^(?!.*log).*\* *\(1\S* *-)", text)
            return None if has_slope and named != "logistic" else "logistic"
        return family_named(host.title, text, self.source.path.stem, self.source.text)

    def _projection(self, base: Plan, report: Report) -> tuple[str, str] | None:
        expression = base.function and projection(self.outline, self.outline.scope_at(base.function[1]))
        data = [table for table in report.tables if not table.event and min(table.rows(False).shape) > 1]
        return (data[0].path, expression) if expression and data else None

    def _closer_look(self, base: Plan, survey: Report, guesses: list[Scored]) -> Report:
        """Every one of the first turns, of only the variables that are in question."""
        likely = [guess for _, guess, _ in guesses[:40] if guess.loops]
        if not likely:
            return survey
        plan = replace(
            base,
            tables=tuple({moment: None for guess in likely for moment in guess.moments}),
            loops=tuple({loop: None for guess in likely for loop in guess.loops}),
            others=tuple({path: None for guess in likely for path in (*guess.paths, *dict(guess.clues))}),
            to_the_end=any(guess.answer for guess in likely),
        )
        return self.perform(replace(plan, steps=10**9, turns=300, events=200_000))

    def _take_own_data(self, way: Variables, report: Report) -> None:
        guess, layout = way.guess, way.guess.layout
        way.own = layout.read(report, OWN_DATA)
        if way.own is None:
            return
        if isinstance(layout, CloudLayout):
            way.inlets = [CloudInlet(layout, way.own)]
        else:
            way.inlets = list(inlets(report, layout, way.own, () if guess.dual else guess.weights, guess.loops[0]))
        for path in report.paths():
            if 0 < (first := report.series(path, 1)[0, 0]) < np.inf:
                self.known.setdefault(last_name(path), float(first))


def _columns(guess: Guess) -> object:
    """Where its data is, whichever class is the positive one."""
    layout = guess.layout
    return layout if isinstance(layout, CloudLayout) else (layout.features, layout.label, layout.positive is None)


def way_from(scored: list[Scored], bare: Variables) -> Variables:
    """`bare.choice` is the learner's title."""
    (score, guess, explained), *rest = scored
    rivals = [each.score for each in rest if each.guess.weights != guess.weights]
    named = not guess.weights or suggests(guess.weights[0], "weights") or guess.kind == "pca"
    least = PLAUSIBLE + 1.5 if guess.kind == "classifier" else 3  # its name, its use and its data must all speak for it
    sure = explained or (named and score >= least and score - max(rivals, default=-9) >= _CLEAR_LEAD)
    near = [
        each.guess
        for each in rest
        if each.score > score - 3 - EXPLAINED * explained and each.guess.weights == guess.weights
    ]
    same = [each for each in near if set(each.paths) >= set(guess.paths) and each.loops[:1] == guess.loops[:1]]
    same.sort(key=lambda each: _columns(each) != _columns(guess))
    choices = [f"{bare.choice}: {each.guess.words}" for each in scored]
    found = replace(bare, guess=guess, choice=choices[0], choices=choices, sure=sure, score=score)
    siblings = [] if guess.kind == "pca" else same[:_MOST_SIBLINGS]
    return replace(found, is_explained=explained, siblings=siblings)
