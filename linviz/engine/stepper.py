"""A stepper is an algorithm bound to its data: pure `start` and `advance`, and the words for each step."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from linviz.data.dataset import Dataset, Floats
from linviz.engine.state import Block, State
from linviz.explain.numbers import Numbers
from linviz.explain.story import Finding, Story, Table

S = TypeVar("S", bound=State)


@dataclass(frozen=True)
class Measure:
    """A number for each state: something to plot by step, to watch or to break on."""

    title: str
    of: Callable[[Block], Floats]


class Stepper(ABC, Generic[S]):
    """Making one checks the data and options. Its methods are called from several threads."""

    data: Dataset  # the rows that are learned from; `State.sample` counts in these
    code: tuple[str, ...]  # the pseudo-code
    chapter = "epoch"  # what `State.epoch` counts

    @abstractmethod
    def start(self) -> S:
        """Step 0."""

    @abstractmethod
    def advance(self, state: S, steps: int) -> S:
        """Take at least one step and at most `steps`, stopping early after a few milliseconds of work.

        The same step has the same bits, whatever strides led to it. Never called on a last state.
        """

    def trace(self, state: S, steps: int) -> tuple[Block, S]:
        """Like `advance`, but also return every state on the way."""
        states = [self.advance(state, 1)]
        while len(states) < min(steps, 256) and not states[-1].outcome:
            states.append(self.advance(states[-1], 1))
        return Block.of(states), states[-1]

    @abstractmethod
    def explain(self, before: S, state: S, write: Numbers) -> Story:
        """The story of the step from `before` to `state`. At step 0 they are the same."""

    @abstractmethod
    def ending(self, last: S, write: Numbers) -> Finding:
        """How the run ended, and what to try next."""

    @abstractmethod
    def measures(self) -> dict[str, Measure]:
        """By the names that expressions use."""

    @abstractmethod
    def report(self, last: S) -> dict[str, Any]:
        """The result, as JSON values."""

    def lead_up(self, before: S, state: S, write: Numbers) -> Sequence[Story]:
        """Each line of pseudo-code that runs after `before`, short of the last, which is `explain`'s.

        There may be millions, so a long one is made only where it is indexed.
        """
        return ()

    def findings(self, state: S) -> list[Finding]:
        """Quiet remarks on a run that has got as far as `state`."""
        return []

    def why_slow(self) -> Finding | None:
        """For a run that is keeping its user waiting: the likely reason, if there is one that can be mended."""
        return None

    def tables(self, state: S, write: Numbers) -> list[Table]:
        return []

    def automatic(self, state: S, write: Numbers) -> dict[str, str]:
        """The values now in use for options that were left to "auto" or "random"."""
        return {}

    def visible_change(self, before: S, state: S) -> float:
        """Roughly how far the picture moves, as a share of its size. Playback hurries over tiny steps."""
        return 1.0
