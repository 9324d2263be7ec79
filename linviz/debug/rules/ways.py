"""A way to follow some code: how to make it run, on its own data or on other data, and how to read what it did."""

import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from linviz.data import Dataset, Ints
from linviz.debug.rules.calls import Call
from linviz.debug.rules.cases import Case, Probe, Purpose
from linviz.debug.rules.clouds import CloudInlet
from linviz.debug.rules.failures import error_of
from linviz.debug.rules.guess import DETAILED, Guess
from linviz.debug.rules.inlets import Inlet
from linviz.debug.rules.keeping import Keeper
from linviz.debug.rules.layouts import OWN_DATA, Sample
from linviz.debug.rules.names import assignment_to
from linviz.debug.rules.recording import History, Recording
from linviz.debug.rules.report import Report
from linviz.debug.rules.source import Kind, Source
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.trail import Trail
from linviz.debug.rules.variants import signs_of


def arguments(data: Dataset, kind: Kind) -> dict[str, Any]:
    """What a call's expression is written in."""
    return {"_X": data.X} | ({"_y": signs_of(data)} if kind == "classifier" else {})


@dataclass(frozen=True, eq=False)
class Followed:
    """One run of the user's code."""

    case: Case
    trail: Trail
    way: "Way"
    plan: Plan  # which makes the same run again
    report: Report
    sample: Sample | None = None

    @property
    def recording(self) -> Recording:
        return self.case.recording

    @property
    def data(self) -> Dataset:
        return self.case.probe.data

    @property
    def own_data(self) -> bool:
        return not self.plan.given and not self.plan.swaps

    @property
    def following(self) -> str:
        return f"Following {self.way.choice}"

    @property
    def choice(self) -> str:
        return self.way.choice

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys([self.way.choice, *self.way.choices]))

    @property
    def sure(self) -> bool:
        return self.way.sure


@dataclass(eq=False, kw_only=True)
class Way(ABC):
    source: Source
    base: Plan  # what to run
    kind: Kind
    choice: str  # the learner and its variables, in words
    choices: list[str] = field(default_factory=list)
    sure: bool = True
    expected: str | None = None  # the family that the code's words suggest
    is_named: bool = False  # after that family. People call any single unit a perceptron, so that name does not count.
    # What its words show it to have on purpose, so that an edit that switches it off is no cure.
    has_margin: bool = False
    has_patience: bool = False  # it stops once it no longer improves
    notes: list[str] = field(default_factory=list)
    own: Sample | None = None  # the file's own data, if it trains on some

    @abstractmethod
    def plan(self, data: Dataset | None) -> Plan:
        """None is for the file's own data."""

    @abstractmethod
    def read(self, plan: Plan, report: Report, data: Dataset | None, purpose: Purpose) -> Followed | None:
        """None if the run made no step that can be read."""

    def _given(self, data: Dataset) -> dict[str, Any]:
        return {"given": arguments(data, self.kind), "seed": zlib.crc32(data.X[:100].tobytes())}

    def _recording(self, bare: Recording, report: Report, turns: Ints, lines: Ints) -> Recording:
        histories: dict[str, History] = {}
        for name, history in report.texts.items():
            steps = np.searchsorted(turns, [turn for turn, _ in history]).tolist()
            changes = {step: text for step, (_, text) in zip(steps, history, strict=True) if step < len(turns)}
            histories[name] = list(changes.items())
        line, error = error_of(report, self.source)
        told = replace(bare, title=self.source.path.name, source=self.source.text, printed=report.printed)
        return replace(told, lines=lines, histories=histories, error=error, error_line=line)


def _trail(report: Report, updates: Ints) -> Trail:
    lines, depths = report.trail.T
    return Trail(np.abs(lines), depths, lines < 0, updates)


@dataclass(eq=False, kw_only=True)
class Yields(Way):
    """The explicit form: a generator called `steps`."""

    def plan(self, data: Dataset | None) -> Plan:
        assert data is not None
        labelled = self.kind == "classifier"
        call = "steps(_X, _y)" if labelled else "steps(_X)"
        return replace(self.base, call=call, yields=data.X.shape[1] + labelled, **self._given(data))

    def read(self, plan: Plan, report: Report, data: Dataset | None, purpose: Purpose) -> Followed:
        assert data is not None
        events, lines = report.turns[:, :2].T
        ending: Any = report.ending
        bare = Recording(title="", kind=self.kind, weights=report.series("", plan.yields), lines=lines, ending=ending)
        recording = self._recording(bare, report, np.arange(len(report)), lines)
        return Followed(Case(Probe(data, purpose), recording), _trail(report, events), self, plan, report)


@dataclass(eq=False, kw_only=True)
class Variables(Way):
    """Any other code. It is called by the file itself, with other data let in at an inlet, or else by `call`."""

    guess: Guess
    siblings: list[Guess] = field(default_factory=list)  # other readings of the same weights
    keeper: Keeper | None = None
    call: Call | None = None
    other_calls: list["Variables"] = field(default_factory=list)  # about as likely: with other labels, say
    inlets: list[Inlet | CloudInlet] = field(default_factory=list)  # the first is used
    probe_rows: int | None = None  # once it has been tried; 0 if it takes no other data
    is_explained: bool = False
    score: float = 0
    lines: list[int] = field(default_factory=list)  # of the learner and of all that it calls

    def read_as(self, guess: Guess) -> "Variables":
        return replace(self, guess=guess, choice=f"{self.choice.partition(': ')[0]}: {guess.words}")

    def plan(self, data: Dataset | None) -> Plan:
        guess, guesses = self.guess, (self.guess, *self.siblings)
        others = [path for each in guesses for path in (*each.paths, *(clue for clue, _ in each.clues))]
        others += self.keeper.paths if self.keeper else ()
        plan = replace(
            self.base,
            tables=tuple({moment: None for each in guesses for moment in each.moments}),
            loops=tuple(dict.fromkeys(loop for each in guesses for loop in each.loops)),
            weights=guess.paths,
            others=tuple(path for path in dict.fromkeys(others) if path not in guess.paths),
            detailed=DETAILED,
            to_the_end=guess.answer is not None,
        )
        if data is None:
            return plan
        given = self._given(data)
        if self.call is not None:
            return replace(plan, **given)
        return replace(plan, swaps=self.inlets[0].swaps(data.X, given["given"].get("_y", 0)), seed=given["seed"])

    def read(self, plan: Plan, report: Report, data: Dataset | None, purpose: Purpose) -> Followed | None:
        reading = self.guess.read(report, OWN_DATA if data is None else data.name, purpose)
        if reading is None:
            return None
        case, sample, turns = reading
        if data is not None and _same_points(data, sample.data):
            case = replace(case, probe=Probe(data, purpose))  # with its names
        elif data is not None and not np.array_equal(data.X.shape, sample.data.X.shape):
            case = replace(case, probe=Probe(replace(sample.data, name=f"{data.name}, as the code has it"), purpose))
        if self.keeper:
            case = replace(case, kept=self.keeper.read(report, self.guess, len(sample.data.X)))
        events = report.turns[turns, 0] if len(turns) else np.array([max(len(report.trail) - 1, 0)])
        trail = _trail(report, events)
        recording = self._recording(case.recording, report, turns, self._lines_of(trail))
        return Followed(replace(case, recording=recording), trail, self, plan, report, sample)

    def _lines_of(self, trail: Trail) -> Ints:
        """For each step, the last line before it that assigned to the weights."""
        assigns = assignment_to(self.guess.weights[0] if self.guess.weights else self.guess.moments[-1][0])
        known = [number for number, text in enumerate(self.source.lines, 1) if assigns.search(text) or ".step(" in text]
        events = np.flatnonzero(np.isin(trail.lines, known))
        fallback = self.guess.loops[0] if self.guess.loops else int(trail.lines[-1]) if len(trail) else 0
        lines = np.r_[fallback * bool(self.source.text), trail.lines[events]]
        return np.asarray(lines[np.searchsorted(events, trail.updates)])


def _same_points(given: Dataset, seen: Dataset) -> bool:
    """Code may hold the data in single precision."""
    same_classes = seen.codes is None or (given.codes is not None and np.array_equal(given.codes > 0, seen.codes > 0))
    return given.X.shape == seen.X.shape and same_classes and np.allclose(given.X, seen.X, 1e-7, 0)
