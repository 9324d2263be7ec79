"""The words that go with a step. Every string is plain text: it may hold names from the user's file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

# A role picks a colour, the same in the formula as in the plot.
Role = Literal["plain", "cause", "result"]
Facts = tuple[tuple[str, str], ...]  # each a name and its value


class Equation(NamedTuple):
    """One line of a formula. Lines are aligned where `left` meets `right`."""

    left: str
    right: str
    role: Role = "plain"


@dataclass(frozen=True)
class Story:
    headline: str
    detail: str = ""
    formula: tuple[Equation, ...] = ()
    line: str = "start"  # the name of the pseudo-code line to light
    facts: Facts = ()
    status: str = ""  # one short line under the timeline
    row: int | None = None  # the row that a line of pseudo-code is looking at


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


@dataclass(frozen=True)
class Finding:
    """Something true of this run, such as how it ended."""

    text: str
    fix: Fix | None = None


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""
