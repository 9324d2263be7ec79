"""What the tracer saw in one run. Nothing here knows what any variable means."""

from array import array
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Floats, Ints
from linviz.debug.rules.recording import History

Moment = tuple[str, int]  # a variable's path, and the line that was about to run


@dataclass(frozen=True, eq=False)
class Table:
    """A vector or a matrix that a variable held."""

    path: str
    line: int
    function: str
    event: int
    numbers: Floats
    words: dict[str, list[str]]  # by column, for those that held words
    names: list[str]  # of the columns, in a data frame

    @property
    def moment(self) -> Moment:
        return self.path, self.line

    def rows(self, across: bool) -> Floats:
        """`across` is for a table with a point in each column."""
        rows = self.numbers.reshape(len(self.numbers), -1)
        return rows.T if across else rows


class Loop(NamedTuple):
    function: str
    parent: int  # the line of the loop round it, perhaps in a caller; 0 if there is none
    last_line: int
    entries: int
    most_turns: int
    reported: int
    broken: bool  # it was left by break or return


@dataclass
class _Changes:
    """Not lists: turning millions of floats into an array, or freeing them, would stall the window."""

    turns: "array[int]" = field(default_factory=lambda: array("q"))
    sizes: "array[int]" = field(default_factory=lambda: array("q"))
    numbers: "array[float]" = field(default_factory=lambda: array("d"))


class Report:
    def __init__(self) -> None:
        self._turns = array("q")
        self._changes: dict[str, _Changes] = {}
        self.tables: list[Table] = []
        self.loops: dict[int, Loop] = {}
        self.reads: dict[int, list[str]] = {}  # the names read by each line that ran, in the order of first running
        self.trail: Ints = np.zeros((0, 2), np.intc)
        self.texts: dict[str, History] = {}  # by turn
        self.returned: dict[str, list[float] | None] = {}
        self.skipped: list[tuple[int, str]] = []  # statements that failed before the learner, and why
        self.details: list[Any] = []
        self.printed = ""
        self.arguments = -1  # that `steps` needs
        self.ending, self.error, self.error_line, self.error_type = "", "", 0, ""
        self.began, self.prompts = False, 0

    def __len__(self) -> int:
        return len(self._turns) // 4

    def take(self, message: Any) -> None:
        if isinstance(message, list):
            for path, numbers in message[4].items():
                changes = self._changes.get(path) or self._changes.setdefault(path, _Changes())
                changes.turns.append(len(self))
                changes.sizes.append(len(numbers or ()))
                changes.numbers.fromlist(numbers or [])
            self._turns.fromlist(message[:4])
            return
        ((kind, content),) = message.items()
        match kind:
            case "table":
                self.tables.append(Table(**content))
            case "texts":
                for name, text in content.items():
                    self.texts.setdefault(name, []).append((len(self) - 1, text))
            case "lines":
                self.loops = {line: Loop(**facts) for line, facts in content["loops"]}
                self.reads, self.trail = dict(content["reads"]), content["trail"]
            case "printed":
                self.printed += content
            case "skipped":
                self.skipped.append(tuple(content))
            case "detail":
                self.details.append(content)
            case "returned" | "arguments":
                setattr(self, kind, content)
            case "end":
                self.ending, self.error, self.error_line, self.error_type, self.began, self.prompts = content

    @cached_property
    def turns(self) -> Ints:
        """A row for each: its event, its loop's line, which entry of that loop, and which turn of that entry."""
        return np.array(self._turns, int).reshape(-1, 4)

    def paths(self) -> Iterator[str]:
        return iter(self._changes)

    def peers(self, line: int) -> list[int] | None:
        """The loops that share their variables with the one at this line. None if it never ran."""
        root = self.loops.get(line)
        return root and [other for other, loop in self.loops.items() if loop.function == root.function]

    def _placed(self, path: str, loops: Collection[int] | None) -> tuple[Ints, Ints, Floats]:
        """For each turn, where the variable's numbers begin and how many there are. `loops` are of one function."""
        changes = self._changes.get(path, _Changes())
        turns, sizes = np.array(changes.turns, int), np.array(changes.sizes, int)
        starts = np.cumsum(sizes) - sizes
        own = slice(None) if loops is None else np.isin(self.turns[turns, 1], list(loops))
        latest = np.searchsorted(turns[own], np.arange(len(self)), "right")
        return np.r_[0, starts[own]][latest], np.r_[0, sizes[own]][latest], np.array(changes.numbers, float)

    def sizes(self, path: str, loops: Collection[int] | None = None) -> Ints:
        return self._placed(path, loops)[1]

    def series(self, path: str, size: int, loops: Collection[int] | None = None) -> Floats:
        """The variable at each turn: NaN where it was not this many numbers."""
        starts, sizes, numbers = self._placed(path, loops)
        found = np.full((len(self), size), np.nan)
        found[sizes == size] = numbers[starts[sizes == size, None] + np.arange(size)]
        return found

    def ragged(self, path: str, turns: Ints, loops: Collection[int] | None = None) -> list[Floats]:
        starts, sizes, numbers = self._placed(path, loops)
        return [numbers[start : start + size] for start, size in zip(starts[turns], sizes[turns], strict=True)]

    def table(self, moment: Moment) -> Table | None:
        """A first look reports a table only when it changes, so at the head of a loop an earlier one may stand."""
        exact = next((table for table in self.tables if table.moment == moment), None)
        if exact is not None:
            return exact
        heads = self.turns[self.turns[:, 1] == moment[1], 0]
        earlier = [table for table in self.tables if table.path == moment[0] and len(heads) and table.event <= heads[0]]
        return earlier[-1] if earlier else None
