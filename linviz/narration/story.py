"""The words that go with a step, and the hints for drawing it. Views know these kinds, never an algorithm's name.

Every string is plain text: it may hold names from the user's file. Points are in the space of `Problem.points`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from linviz.data import Floats, Ints
from linviz.models import Linear

# A role picks a colour, the same in the formula as in the plot.
Role = Literal["plain", "cause", "result"]
# A step shows its cause with the old weights, then the move, and then comes to rest.
Phase = Literal["cause", "move", "rest"]
Facts = tuple[tuple[str, str], ...]  # each a name and its value


class Equation(NamedTuple):
    """One line of a formula, as `typesetting.plain` reads it. Lines are aligned where `left` meets `right`."""

    left: str
    right: str
    role: Role = "plain"
    cause: str = ""  # a part of `right` that has the colour of the cause


@dataclass(frozen=True)
class Story:
    headline: str
    detail: str = ""
    formula: tuple[Equation, ...] = ()
    line: str = "start"  # the name of the pseudo-code line to light
    facts: Facts = ()
    status: str = ""  # one short line under the timeline
    row: int | None = None  # the row that a line of pseudo-code is looking at
    beat: str = ""  # a heading, for each of the two beats of a correction


class LazyStories(Sequence[Story]):
    """There may be millions of visits between two corrections, so a story is made only when it is asked for."""

    def __init__(self, length: int, make: Callable[[int], Story]) -> None:
        self._places, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._places[index])


@dataclass(frozen=True)
class Fix:
    """One click's worth of change: some options, and perhaps another algorithm."""

    label: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    algorithm: str | None = None


class Finding(NamedTuple):
    """Something true of this run, such as how it ended."""

    text: str
    fix: Fix | None = None


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""


class Boundary(NamedTuple):
    """Another line: the exact answer, the model that predicts, or a member of a team."""

    model: Linear
    label: str
    role: Literal["exact", "model", "member"]
    class_code: int | None = None  # gives a member its class's colour


class Band(NamedTuple):
    """The strip in which the learning line's score is within ±margin."""

    margin: float


class Culprits(NamedTuple):
    """The rows that together caused this update."""

    rows: Ints
    label: str


class Change(NamedTuple):
    """Draw the vector that was added to the weights."""

    label: str
    point: str = ""  # the name of the point's own vector, if the change is a multiple of that


class PointValues(NamedTuple):
    """A number for each row, such as its α. With a `label`, the rows where it is not 0 are ringed."""

    name: str
    values: Floats
    label: str = ""


class ClassGaussian(NamedTuple):
    """A class's Gaussian: its mean, and ellipses once the covariance is known."""

    class_code: int
    mean: Floats
    covariance: Floats | None = None


class Ignored(NamedTuple):
    """The rows that the member now learning does not look at."""

    rows: Ints


Hint = Boundary | Band | Culprits | Change | PointValues | ClassGaussian | Ignored
