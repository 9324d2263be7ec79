"""What is known after one step, alone or as a block of many."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

import numpy as np

from linviz.data import Floats, Ints

Outcome = Literal["converged", "not separable", "limit", "stalled", "diverged"]
HUGE = 1e140  # a run has diverged once a weight is this large, since scores would overflow


@dataclass(frozen=True, eq=False, kw_only=True)
class State:
    """Everything needed to go on from here. Algorithms add fields; arrays are locked."""

    step: int
    event: str  # "start", "centre", "update", "deflate", ...
    weights: Floats
    sample: int | None = None  # the 0-based row that caused the update
    epoch: int = 1  # the epoch, component or member, from 1; it never goes down
    updates: int = 0  # how many of the steps so far were updates
    outcome: Outcome | None = None  # set on the last state, and only there

    def __post_init__(self) -> None:
        for value in self.__dict__.values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    @classmethod
    def after(cls, updates: int, weights: Floats, outcome: Outcome | None, **more: Any) -> Self:
        """For a rule whose every step but the start is an update."""
        event = "update" if updates else "start"
        return cls(step=updates, event=event, weights=weights, updates=updates, outcome=outcome, **more)

    @property
    def gave_up(self) -> bool:
        return self.outcome not in (None, "converged")

    def then(self, event: str, steps: int = 1, **changes: Any) -> Self:
        """A later state, which differs from this one in these fields."""
        changes = {"updates": self.updates + steps if event == "update" else self.updates, "sample": None} | changes
        return replace(self, step=self.step + steps, event=event, **changes)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self) if f.compare)
        return all(np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b for a, b in pairs)

    def __hash__(self) -> int:
        return hash((self.step, self.event, self.sample))


@dataclass(frozen=True, eq=False)
class Block:
    """Many states as arrays, one row each, so that a measure can be taken of all at once."""

    step: Ints
    weights: Floats
    sample: Ints  # −1 for none
    epoch: Ints
    states: Sequence[Any] = field(default=(), repr=False)  # empty when a compiled loop made the block

    @classmethod
    def of(cls, states: Sequence[State]) -> Self:
        steps, weights = np.array([state.step for state in states]), np.array([state.weights for state in states])
        samples = np.array([-1 if state.sample is None else state.sample for state in states])
        return cls(steps, weights, samples, np.array([state.epoch for state in states]), states)

    def field(self, name: str) -> Floats:
        return np.array([getattr(state, name) for state in self.states], dtype=float)
