"""A stepper is an algorithm bound to its data: pure `start` and `advance`, and the model of each state."""

import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from linviz.data import Dataset, Floats, Ints
from linviz.engine.state import HUGE, Block, State
from linviz.models import Linear, Regression, Scorer, Subspace, TwoClasses

S = TypeVar("S", bound=State)
Model = Scorer | Subspace | Regression
Measure = Callable[[Block], Floats]  # a number for each state: something to plot by step, to watch or to break on

_STRIDE = 0.003  # seconds


class Stepper(ABC, Generic[S]):
    """Making one checks the data and options. Its methods are called from several threads."""

    data: Dataset  # the rows that are learned from; `State.sample` counts in these
    chapter: str | None = None  # what `State.epoch` counts, if anything
    restarts = False  # each chapter begins afresh, as a new axis does
    most_steps = sys.maxsize  # then the run ends as "limit"
    predicts_with_weights = True  # the model is the one that is being updated, and not a pocket, a mean or a team

    # What only some rules have. Views and the debugger offer what goes with it.
    counts_corrections = False  # a state has `corrections` in its epoch so far, and `corrections_before` that epoch
    rate_and_margin: tuple[float, float] | None = None  # if every step is the perceptron's, so that its proof holds
    optimum: Linear | None = None  # of the loss,
    loss: Callable[[Floats], Floats] | None = None  # which this gives for each w·z, unless it is the squared error
    gram: Floats | None = None  # K(xᵢ, xⱼ), for a rule that sees the rows only through a kernel
    best_fit: Regression | None = None  # of a fit to real numbers
    source_lines: Ints | None = None  # for recorded steps: the line of the user's code that made each, or 0

    _models: tuple[tuple[int, Any], ...] = ()

    @abstractmethod
    def start(self) -> S:
        """Step 0."""

    @cached_property
    def first(self) -> S:
        return self.start()

    def next(self, state: S) -> S:
        """The step after this one, with an outcome if it is the last."""
        raise NotImplementedError

    def advance(self, state: S, steps: int) -> S:
        """Take at least one step and at most `steps`, stopping early after a few milliseconds of work.

        The same step has the same bits, whatever strides led to it. Never called on a last state.
        """
        last, deadline = state.step + steps, time.perf_counter() + _STRIDE
        while True:
            state = self.next(state)
            blown_up = not np.abs(state.weights).max() < HUGE
            if not state.outcome and (blown_up or state.step >= self.most_steps):
                return replace(state, outcome="diverged" if blown_up else "limit")
            if state.outcome or state.step >= last or time.perf_counter() > deadline:
                return state

    def trace(self, state: S, steps: int) -> tuple[Block, S]:
        """Like `advance`, but also return every state on the way."""
        states = [self.advance(state, 1)]
        while len(states) < min(steps, 256) and not states[-1].outcome:
            states.append(self.advance(states[-1], 1))
        return Block.of(states), states[-1]

    @abstractmethod
    def learned(self, state: S) -> Model:
        """What predicts or projects at this state."""

    def model(self, state: S) -> Any:
        """What `learned` gives. A frame asks several times, so the last few are kept with what they have worked out."""
        if (model := dict(self._models).get(state.step)) is None:
            self._models = (*self._models[-2:], (state.step, model := self.learned(state)))
        return model

    def learner(self, state: S) -> TwoClasses | None:
        """The one boundary that is being updated, if there is one."""
        return None

    @abstractmethod
    def measures(self) -> dict[str, Measure]:
        """By the names that expressions use."""

    @abstractmethod
    def report(self, last: S) -> dict[str, Any]:
        """The result, as JSON values."""

    def variables(self, state: S) -> dict[str, Any]:
        """What the debugger lists besides the measures: by default, the fields that this kind of state adds."""
        values = {entry.name: getattr(state, entry.name) for entry in fields(state)[len(fields(State)) :] if entry.repr}
        return {name: value for name, value in values.items() if isinstance(value, int | float | np.ndarray)}

    def own_variables(self, state: S) -> dict[str, Any]:
        """For recorded steps: the variables of the user's code."""
        return {}

    def gradient_check(self, state: S, entries: int) -> list[tuple[str, float, float]]:
        """The first entries of the gradient, if there is one: each name, by the formula, and by differences."""
        return []

    def as_start(self, state: S) -> Floats:
        """The `start` from which another run goes on like this one. Raises InputError if none can."""
        return state.weights

    def visible_change(self, before: S, state: S) -> float:
        """Roughly how far the picture moves, as a share of its size. Playback hurries over tiny steps."""
        return 1.0
