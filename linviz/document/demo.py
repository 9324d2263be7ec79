"""A demo is all the truth there is: the window is a function of it, and undo and saving come from that."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from linviz.data import Dataset, Generator, Label
from linviz.debug.breakpoints import Breakpoint
from linviz.engine import Algorithm
from linviz.views import Look, Moment

END = -1  # as a step: the last one, however long the run turns out to be
PIN_NAMES = ("A", "B", "C", "D")
CHOICE_LETTERS = "ABCDEF"
# What a stop's slide may show besides its own words. Without the plot it is text alone.
PARTS = {
    "plot": "Plot",
    "change": "Last change",
    "headline": "Step's headline",
    "formula": "Formula",
    "left": "Small plot",
    "code": "Pseudo-code",
    "facts": "Numbers",
}
ONE_IDEA = ("plot", "change")


@dataclass(frozen=True, eq=False)
class Stop:
    """One slide of a lesson."""

    demo: Demo  # it has no stops of its own
    caption: str = ""
    question: str = ""  # what the class is asked before the answer is shown; empty for nothing
    headline: str = ""  # the author's own, written as a caption is; of a question, it is the prompt
    parts: tuple[str, ...] = ONE_IDEA  # of PARTS
    notes: str = ""  # for the speaker alone
    choices: tuple[str, ...] = ()  # of a multiple choice,
    correct: int = -1  # and the place of the right one, from 0
    explanation: str = ""  # a caption that is shown with the answer

    def framed(self, moment: Moment) -> Moment:
        """A frame as this stop shows it. A step that is under way always has its marks."""
        return replace(moment, bare="change" not in self.parts and moment.t == 1)

    @property
    def texts(self) -> tuple[str, ...]:
        """All that may hold numbers from the run, and mathematics."""
        return self.headline, self.caption, *self.choices, self.explanation, self.notes


@dataclass(frozen=True)
class Fork:
    """Where a run took its start from."""

    parent: str  # the name of a pin; empty once that pin is gone
    step: int  # of the parent
    time: int  # the same moment on the clock that all runs share, which differs if the parent is itself a fork


@dataclass(frozen=True, eq=False)
class Pin:
    """A run that is kept, to compare others with."""

    name: str  # one of PIN_NAMES
    demo: Demo  # only the parts that `with_run_of` takes


@dataclass(frozen=True, eq=False)
class Demo:
    data: Dataset
    algorithm: Algorithm
    generator: Generator | None = None  # set while the data is just as it made it
    classes: tuple[Label, ...] = ()  # the ones to learn, in order; empty for all
    step: int = 0
    between_beats: bool = False  # the step's mistake is shown, and its correction not yet
    look: Look = field(default_factory=Look)
    breakpoints: tuple[Breakpoint, ...] = ()
    watches: tuple[str, ...] = ()  # expressions
    title: str = ""  # of a lesson
    stops: tuple[Stop, ...] = ()
    fork: Fork | None = None
    pins: tuple[Pin, ...] = ()
    side_by_side: bool = False  # how the pins are shown; otherwise they are overlaid
    left_drawing: Demo | None = None  # made during the lesson and then left, for a stop or for other data

    @classmethod
    def example(cls, algorithm: Algorithm) -> Demo:
        return cls(algorithm.example.make(), algorithm, algorithm.example)

    def chosen_data(self) -> Dataset:
        """The rows that the algorithm is given."""
        classes = self.classes or self.data.classes_in_use
        return self.data if len(classes) < 2 or classes == self.data.classes else self.data.with_classes(classes)

    @property
    def shows_drawing(self) -> bool:
        """Whether the points were made or changed by hand, and are in no stop."""
        return self.data.edited and len(self.data.X) > 0 and all(stop.demo.data is not self.data for stop in self.stops)

    def leaving(self) -> Demo:
        """Before other data comes on screen. A lesson stays one file throughout, so its drawing must be kept."""
        if not (self.stops and self.shows_drawing):
            return self
        return replace(self, left_drawing=replace(self, title="", stops=(), left_drawing=None))

    def as_saved(self) -> Demo:
        """A lesson's file opens on its drawing, if it has one. The stops are there in any case."""
        if self.left_drawing is None or not self.stops or self.shows_drawing:
            return self
        look = self.left_drawing.look.with_notation_of(self.look)
        return replace(self.left_drawing, look=look, title=self.title, stops=self.stops)

    def stop_in_notation(self, stop: Stop) -> Stop:
        """A lesson has one notation, whichever was in use when each stop was made."""
        return replace(stop, demo=replace(stop.demo, look=stop.demo.look.with_notation_of(self.look)))

    def with_run_of(self, other: Demo) -> Demo:
        parts = ("data", "algorithm", "generator", "classes", "fork")
        return replace(self, **{name: getattr(other, name) for name in parts})

    def same_run(self, other: Demo) -> bool:
        return self.data is other.data and self.classes == other.classes and self.algorithm == other.algorithm


_MOST_ENTRIES = 500
_MOST_BYTES = 200_000_000  # of data that only the history still holds


class History:
    """Undo and redo, as two stacks of demos."""

    def __init__(self) -> None:
        self.past: list[Demo] = []
        self.future: list[Demo] = []
        self._gesture: object = None

    def record(self, before: Demo, gesture: object = None) -> None:
        """Changes in a row with the same `gesture`, such as the frames of one drag, are undone together."""
        self.future.clear()
        if gesture is None or gesture != self._gesture or not self.past:
            self.past.append(before)
        self._gesture = gesture
        while len(self.past) > _MOST_ENTRIES or (len(self.past) > 2 and self._bytes() > _MOST_BYTES):
            del self.past[0]

    def _bytes(self) -> int:
        return sum({id(demo.data.X): demo.data.X.nbytes for demo in self.past}.values())

    def travel(self, present: Demo, back: bool) -> Demo | None:
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        self._gesture = None
        target.append(present)
        return source.pop()
