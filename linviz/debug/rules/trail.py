"""Every line that a run went through, and how to step among them in both directions."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linviz.data import Bools, Ints


@dataclass(frozen=True, eq=False)
class Trail:
    """An event is a line that is about to run, or one that has just returned. `way` is 1 or −1."""

    lines: Ints
    depths: Ints  # 0 in the learner, and 1 more for each call
    returns: Bools
    updates: Ints  # for each step, the event at which its weights are complete; it may lie past the last

    def __len__(self) -> int:
        return len(self.lines)

    def step_at(self, event: int) -> int:
        return max(int(np.searchsorted(self.updates, event, "right")) - 1, 0)

    def into(self, event: int, way: int) -> int:
        return min(max(event + way, 0), len(self) - 1)

    def over(self, event: int, way: int) -> int:
        """The next line of this function, or of its caller."""
        return self._or_end(self._next(event, way, self.depths <= self.depths[event]), way)

    def out(self, event: int, way: int) -> int:
        return self._or_end(self._next(event, way, self.depths < self.depths[event]), way)

    def next_at(self, event: int, lines: Collection[int], way: int) -> int | None:
        return self._next(event, way, np.isin(self.lines, list(lines)) & ~self.returns)

    def _next(self, event: int, way: int, wanted: Bools) -> int | None:
        ahead = wanted[event + 1 :] if way > 0 else wanted[:event][::-1]
        return event + way * (int(ahead.argmax()) + 1) if ahead.any() else None

    def _or_end(self, event: int | None, way: int) -> int:
        return event if event is not None else len(self) - 1 if way > 0 else 0


class Variable(NamedTuple):
    name: str
    text: str
    children: tuple["Variable", ...] = ()


def flattened(variables: Iterable[Variable], above: str = "") -> Iterator[tuple[str, Variable]]:
    """Each variable and each of its parts, with its path, such as `self.w`."""
    for variable in variables:
        path = above + ("." if above and variable.name[0] != "[" else "") + variable.name
        yield path, variable
        yield from flattened(variable.children, path)


class Detail(NamedTuple):
    """What there is to see at one event. It is found by running the code again."""

    stack: list[tuple[str, int]]  # each function and its line, the outermost first
    variables: list[Variable]  # of the innermost
    row: int | None  # that the loop is on, from 0
    returned: str | None
