"""The driver for compiled rules that look at all the rows, and then make one update."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Floats, Ints, Problem
from linviz.engine.classifier import ClassifierStepper
from linviz.engine.mistakes import PATIENCE, MistakeDriven, MistakeStepper
from linviz.engine.state import Outcome, State
from linviz.numerics.compiling import CompiledLoop
from linviz.numerics.row_arithmetic import copies


@cache
def _batch_loop(look: Callable[..., bool], update: Callable[..., None]) -> CompiledLoop:
    def learn(stride: int, X: Any, y: Any, rule: Any, variables: Any, steps: int, cost: int) -> tuple[int, bool]:
        made = 0
        while True:
            if steps:
                update(X, y, rule, variables)
                made += 1
            done = not look(X, y, rule, variables)
            if done or made >= min(steps, 1 + stride // cost):
                return made, done

    return CompiledLoop(learn)


@dataclass(frozen=True, eq=False, kw_only=True)
class BatchState(State):
    variables: Any = field(repr=False, compare=False)  # they hold what `look` found for the next update


class WholeBatchStepper(ClassifierStepper[BatchState]):
    """The rule has `look`, which says if there is more to do, and `update`. Both change a named tuple of arrays."""

    inputs: tuple[Floats, Any, Any]  # what they take before that tuple: the data, its labels and the settings
    first_variables: Any
    cost: int  # of a step, in multiplications

    @abstractmethod
    def weights_of(self, variables: Any) -> Floats:
        """`State.weights`."""

    def pause(self, step: int) -> int:
        """The next step at which the run may end although there is more to do."""
        return self.most_steps

    def ending(self, step: int, done: bool) -> Outcome | None:
        return "converged" if done else "limit" if step >= self.most_steps else None

    def start(self) -> BatchState:
        return self._learn(0, self.first_variables, 0)

    def advance(self, state: BatchState, steps: int) -> BatchState:
        return self._learn(state.step, state.variables, min(steps, self.pause(state.step) - state.step))

    def _learn(self, step: int, variables: Any, steps: int) -> BatchState:
        variables = copies(variables)
        made, done = _batch_loop(self.rule.look, self.rule.update)(*self.inputs, variables, steps, self.cost)
        step += made
        outcome, epoch = self.ending(step, done), max(step, 1) if self.chapter else 1
        return BatchState.after(step, self.weights_of(variables), outcome, epoch=epoch, variables=variables)


class MistakeSums(NamedTuple):
    w: Floats
    total: Floats  # of the mistakes' z
    mistakes: Ints  # how many, as an array of one


class AllMistakesStepper(MistakeStepper[BatchState], WholeBatchStepper):
    """For a rule that corrects all its mistakes at once. Each step is an epoch."""

    def __init__(self, rule: MistakeDriven, problem: Problem) -> None:
        super().__init__(rule, problem, units := rule.units(problem))
        self.inputs, self.cost = (units.X, self.y, self.settings), len(self.X) * (self.X.shape[1] + 8)
        self.first_variables = MistakeSums(units.start, np.zeros(len(units.start)), np.zeros(1, np.int64))

    def weights_of(self, variables: MistakeSums) -> Floats:
        return self.units.weights(variables.w)

    def pause(self, step: int) -> int:
        if isinstance(self.rule.max_epochs, int):
            return self.rule.max_epochs
        last = -(-self.limits.most // self.cost)
        return min(last, PATIENCE) if step < PATIENCE else last

    def ending(self, step: int, done: bool) -> Outcome | None:
        return self.outcome(done, step + 1, step * self.cost)

    def total(self, state: BatchState) -> Floats:
        """Σz over the mistakes, in the data's units."""
        return np.asarray(state.variables.total / self.units.roots)

    def variables(self, state: BatchState) -> dict[str, Any]:
        return {"mistakes": int(state.variables.mistakes[0]), "total": self.total(state)}
