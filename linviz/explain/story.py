"""The words that go with a step. Every string is plain text: it may hold names from the user's file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

# A role picks a colour, the same in the formula as in the plot.
Role = Literal["plain", "cause", "result"]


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
    line: int = 0  # the index of the pseudo-code line to light
    facts: tuple[tuple[str, str], ...] = ()  # (name, value)
    status: str = ""  # one short line under the timeline
    row: int | None = None  # the row that a line of pseudo-code is looking at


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
