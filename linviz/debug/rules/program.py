"""A file that the user has opened on purpose. Everything that runs it goes through here."""

import threading
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from linviz.algorithms import PCA, Perceptron
from linviz.data import Dataset, counted
from linviz.debug.rules.concluding import conclude
from linviz.debug.rules.diagnosis import CANNOT_TELL, Diagnosis
from linviz.debug.rules.failures import CannotFollow, placed
from linviz.debug.rules.finding import Finder, yields_way
from linviz.debug.rules.guess import rows_named
from linviz.debug.rules.inputs import command_line
from linviz.debug.rules.judging import judge
from linviz.debug.rules.locating import Locator
from linviz.debug.rules.neighbours import with_neighbours
from linviz.debug.rules.outline import Outline
from linviz.debug.rules.playback import check_data
from linviz.debug.rules.probes import random_probe
from linviz.debug.rules.process import LIMITS, MOST_WEIGHTS, Child, Limits, python_beside
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.report import Report
from linviz.debug.rules.source import Kind, Source
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.trail import Detail, Variable
from linviz.debug.rules.trials import Trial, Trials
from linviz.debug.rules.ways import Followed, Variables, Way
from linviz.errors import Progress, unwatched

# Many mistakes make a run endless, and its first picture should not wait for every step that could be recorded.
FIRST_STEPS, _FIRST_SECONDS = 20_000, 0.5
_NEIGHBOURS_SECONDS = 11  # from the first verdict, for the other learners of a file


class Program:
    """Its methods wait for the code, so call them off the GUI thread. Several threads may: they take turns."""

    def __init__(
        self, source: Source, python: Path | None = None, choice: str | None = None, limits: Limits = LIMITS
    ) -> None:
        self.source, self.choice, self.limits = source, choice, limits
        self.python = python or python_beside(source.path)
        self._child = Child(source.path, self.python, limits.memory)
        self._running, self._thinking = threading.Lock(), threading.RLock()
        self._local = threading.local()
        self._trials = Trials(self._perform, limits)
        self._found: Way | CannotFollow | None = None
        self._by_width: dict[int, Way | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._child.close()

    def _perform(self, plan: Plan) -> Report:
        arrays = [*plan.given.values(), *(numbers for _, _, numbers in plan.swaps)]
        plan = replace(plan, loading=min(plan.loading, self.limits.loading), arguments=self._arguments)
        with self._running:
            self._child.allow_memory(self.limits.memory + 10 * sum(array.nbytes for array in arrays))
            return self._child.perform(plan, self._local.progress)

    @cached_property
    def _arguments(self) -> tuple[str, ...]:
        return command_line(self.source)

    @cached_property
    def _outline(self) -> Outline:
        try:
            return Outline(self.source)
        except SyntaxError as error:
            line = min(error.lineno or 0, len(self.source.lines))
            is_old = "Missing parentheses in call to 'print'" in error.msg
            words = "This is Python 2, and linviz runs Python 3" if is_old else f"SyntaxError: {error.msg}"
            raise CannotFollow(placed(self.source, line, words), line, is_fault=not is_old) from None

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._outline, self._perform, self.choice)

    def _way(self, progress: Progress) -> Way:
        self._local.progress = lambda _: progress(0)
        with self._thinking:
            if self._found is None:
                try:
                    explicit = self._outline.has_steps() and (self.choice or "steps").startswith("steps")
                    self._found = (
                        yields_way(self._outline, self._perform) if explicit else None
                    ) or self._finder.find()
                except CannotFollow as problem:
                    self._found = problem
        if isinstance(self._found, CannotFollow):
            raise self._found
        return self._found

    def _way_for(self, data: Dataset | None, progress: Progress) -> Way:
        way = self._way(progress)
        if data is None or not isinstance(way, Variables):
            return way
        width = data.X.shape[1]
        with self._thinking:
            if width not in self._by_width:
                self._by_width[width] = self._way_for_width(way, width)
        if (found := self._by_width[width]) is None:
            own = counted(way.guess.layout.width, "column")
            only = f"data with {own}" if way.call or self._takes_own_width(way) else "its own data"
            raise CannotFollow(f"This code runs only on {only}, and “{data.name}” has {counted(width, 'column')}.")
        return found

    def _way_for_width(self, way: Variables, width: int) -> Way | None:
        if (way.call and way.call.width == width) or (width == way.guess.layout.width and self._takes_own_width(way)):
            return way
        return self._finder.for_width(way, width)

    def _takes_own_width(self, way: Variables) -> bool:
        """Whether any number of rows can be put in the place of the file's."""
        if way.call or not any(self._trials.probing(way, range(1))):
            return False
        data = random_probe(way.kind, 17, way.guess.layout.width, 0).data
        run = self._trials.run(Trial(way, data), steps=10)
        return run is not None and not run.report.error

    def kind(self, progress: Progress = unwatched) -> Kind:
        return self._way(progress).kind

    def has_own_data(self, progress: Progress = unwatched) -> bool:
        return self._way(progress).own is not None

    def takes_data(self, progress: Progress = unwatched) -> bool:
        """Whether it can be run on other data, if only on some of one width."""
        way = self._way(progress)
        if not isinstance(way, Variables) or way.call:
            return True
        return self._takes_own_width(way) or self._way_for_width(way, way.guess.layout.width) is not None

    def _example(self, way: Way) -> Dataset:
        example = (Perceptron if way.kind == "classifier" else PCA).example.make()
        width = way.call.width if isinstance(way, Variables) and way.call else 2
        return example if width == 2 else random_probe(way.kind, 40, width, 1).data

    def record(self, data: Dataset | None, progress: Progress = unwatched, steps: int | None = None) -> Followed:
        """None is the file's own data, or else an example. Without `steps` a long run is cut short, to be quick."""
        way = self._way(progress)
        if data is None and way.own is None:
            data = self._example(way)
            way = self._way_for(data, progress)
        elif data is not None:
            check_data(way.kind, data)
            way = self._way_for(data, progress)
        self._local.progress = progress
        width = (data.X if data else way.own.data.X if way.own else np.zeros((1, 1))).shape[1]
        most = min(steps or FIRST_STEPS, self.limits.steps, MOST_WEIGHTS // (width + 1))
        seconds = self.limits.seconds if steps or not isinstance(way, Variables) else _FIRST_SECONDS
        limits = {"steps": most, "turns": 10**9, "events": 10**12, "seconds": seconds, "moving": 10**9}
        run = self._trials.run(Trial(way, data, "given"), variables=not isinstance(way, Variables), **limits)
        if run is None or not len(run.recording.weights):
            error, line = (run.recording.error, run.recording.error_line) if run else ("", 0)
            printed = run.recording.printed if run else ""
            raise CannotFollow(
                f"“{self.source.path.name}” made no step. {error}".strip(), line, run is not None, printed
            )
        family = judge([run.case.first(20)], way.expected).family
        return replace(run, case=replace(run.case, recording=replace(run.recording, family=family or "")))

    def diagnose(self, data: Dataset | None = None, progress: Progress = unwatched) -> Diagnosis:
        """Judge it on its own data or on this, and on probes. Whatever the code does, there is a verdict."""
        try:
            way = self._way(progress)
        except CannotFollow as problem:
            return unfollowed(self.source.path, problem, self.source.text)
        if data is not None:
            check_data(way.kind, data)
        if not isinstance(way, Variables):
            return self._with_second_look(conclude(self._trials.of_steps(way, data), way, self._outline))
        notes = []
        try:
            given = None if data is None else Trial(self._way_for(data, progress), data, "given")
        except CannotFollow as problem:
            given, notes = None, [str(problem)]
        evidence = self._trials.of_variables(way, given)
        if self._arguments and way.own:
            notes.append(f"It was run as “{' '.join([self.source.path.name, *self._arguments])}”.")
        evidence.notes += notes
        if not evidence.runs:
            return unfollowed(
                self.source.path, CannotFollow(f"Following {way.choice}, it made no step."), self.source.text
            )
        found = conclude(evidence, way, self._outline)
        return replace(found, has_neighbours=found.correct is not False and bool(self._finder.neighbours()))

    def _with_second_look(self, found: Diagnosis) -> Diagnosis:
        """`steps` may yield a pocket or an average, or rescale its data. Its own variables then tell."""
        if (
            found.correct
            or found.diagnosis not in ("unknown", None)
            or found.family == "pca"
            or not found.search.learns
        ):
            return found
        if found.recording.error or found.search.mistake.proof != "unexplained":
            return found
        try:
            way = self._finder.find()
        except CannotFollow:
            return found
        inner = conclude(self._trials.of_variables(way, None), way, self._outline) if way.is_explained else found
        if not inner.correct or inner.search:
            return found
        note = f"It yields something other than the weights that it updates, so those were judged. {inner.following}."
        blank: dict[str, Any] = dict.fromkeys(("diagnosis", "first_difference", "yours", "expected", "line", "search"))
        told = {name: getattr(inner, name) for name in ("correct", "headline", "message", "family", "settings")}
        return replace(found, notes=[note], **blank, **told)

    def locate(self, diagnosis: Diagnosis, progress: Progress = unwatched) -> Diagnosis:
        """With a fix, if there is one. That may settle a verdict that was in doubt, and so may another learner."""
        found, deadline = replace(diagnosis, has_neighbours=False), time.monotonic() + _NEIGHBOURS_SECONDS
        self._local.progress = lambda _: None
        if found.search is not None:
            found = Locator(found.search, self._outline, self._trials).locate(found, progress)
        if not diagnosis.has_neighbours or found.correct is False:
            return found
        self._local.progress = lambda _: progress(0)
        return with_neighbours(found, self._outline, self._finder, self._trials, deadline, progress)

    def details(self, followed: Followed, first: int, stop: int, progress: Progress = unwatched) -> list[Detail]:
        """For these events of its trail. The code is run again, and chance falls as it did."""
        self._local.progress = progress
        plan = replace(followed.plan, details=(first, stop), variables=False, trail=False, tables=())
        report = self._perform(replace(plan, seconds=self.limits.seconds))
        rows = _rows(followed, [clues for *_, clues in report.details])
        return [
            Detail([(name, line) for name, line in stack], list(map(_variable, variables)), row, returned)
            for (stack, variables, returned, _), row in zip(report.details, rows, strict=True)
        ]


def _variable(entry: list[Any]) -> Variable:
    return Variable(entry[0], entry[1], tuple(map(_variable, entry[2])))


def _rows(followed: Followed, clues: list[list[Any]]) -> list[int | None]:
    """The row that the loop is on, at each of some events."""
    visits, others = followed.case.visits, followed.plan.others or ()
    trusted = [clue for clue in visits.clues if not (clue.is_index and visits.is_random)] if visits else []
    if not trusted or followed.sample is None:
        return [None] * len(clues)
    place = others.index(trusted[0].path)
    values = [np.array((each[place] if each else None) or (), float) for each in clues]
    return [
        int(rows[0]) if len(rows) == 1 else None for rows in rows_named(values, followed.sample, trusted[0].is_index)
    ]


def unfollowed(path: Path, problem: Exception, text: str = "") -> Diagnosis:
    """The verdict on a file that made no step."""
    line, is_fault = getattr(problem, "line", 0), getattr(problem, "is_fault", False)
    nothing = Recording(title=path.name, kind=None, weights=np.zeros((0, 0)), lines=np.zeros(0, int), ending="failed")
    recording = replace(
        nothing, source=text, error=str(problem), error_line=line, printed=getattr(problem, "printed", "")
    )
    found = Diagnosis(file=str(path), correct=None, headline=CANNOT_TELL, message=str(problem), recording=recording)
    fault = {"correct": False, "headline": "It does not run", "diagnosis": "unknown", "first_difference": 0}
    return replace(found, line=line or None, **(fault if is_fault else {}))  # type: ignore[arg-type]


def rule_kind(path: str | Path, progress: Progress = unwatched, limits: Limits = LIMITS) -> Kind | None:
    """None if the file cannot be followed: `record` tells why."""
    with Program(Source.read(path), limits=limits) as program:
        try:
            return program.kind(progress)
        except CannotFollow:
            return None


def record(path: str | Path, data: Dataset, progress: Progress = unwatched, limits: Limits = LIMITS) -> Recording:
    """Run the code on the data. Whatever it does, the steps that it made are returned."""
    with Program(source := Source.read(path), limits=limits) as program:
        try:
            return program.record(data, progress, limits.steps).recording
        except CannotFollow as problem:
            return unfollowed(source.path, problem, source.text).recording
