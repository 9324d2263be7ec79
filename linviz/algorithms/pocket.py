"""Gallant's pocket: run the perceptron, and keep the weights with the fewest errors so far.

    after each correction, if J(w) < J(pocket) then pocket ← w

>>> Pocket().run([[0], [1], [2], [3], [4]], [0, 0, 1, 0, 1]).result()["errors"]
1
"""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np

from linviz.algorithms.perceptron import Perceptron
from linviz.data import Floats, Ints
from linviz.data.generators import Blobs, Generator
from linviz.engine import RowState, RowStepper, Settings, WorkLimits
from linviz.models.weight_space import fewest_errors
from linviz.numerics.row_arithmetic import copy_into, score


class Best(NamedTuple):
    w: Floats
    errors: Ints  # an array of one, so that it can be changed in place


def keep_the_best(is_wrong: Callable[..., bool]) -> Callable[..., int]:
    def after_update(w: Any, X: Any, y: Any, rule: Settings, pocket: Best, lasted: int) -> int:
        errors, i, fewest = 0, 0, pocket.errors[0]
        while i < len(X) and errors < fewest:  # counting can stop once w cannot win
            errors += is_wrong(w, X, y, i, rule)
            i += 1
        if errors < fewest:
            pocket.errors[0] = errors
            copy_into(pocket.w, w)  # pocket ← w
        return i

    return after_update


def is_wrong(w: Any, X: Any, y: Any, i: int, rule: Settings) -> bool:
    signed_score = y[i] * score(w, X, i)
    return bool(signed_score < 0 or (signed_score == 0 and y[i] != rule.tie))


class Pocket(Perceptron):
    name, title = "pocket", "Pocket"
    example: ClassVar[Generator] = Blobs(seed=2)
    after_update = staticmethod(keep_the_best(is_wrong))
    # Testing the pocket is work too. It should get as far as the plain rule, but ask sooner whether that is any use.
    work_limits = WorkLimits(1_000_000_000, 60_000_000_000, 60_000_000_000)

    def first_memory(self, w: Floats) -> Best:
        return Best(np.zeros_like(w), np.array([2**62]))

    def remembered(self, stepper: RowStepper, state: RowState) -> Floats:
        # With a margin, weights that make no error can still be corrected: the converged ones are better.
        return state.weights if state.outcome == "converged" else stepper.weights_of(state.memory.w)

    def reviewed(self, stepper: RowStepper, memory: Best, recent: Floats) -> Best:
        """A pocket that is tested only now and then can miss the good state of a cycle every time round."""
        place, errors = fewest_errors(stepper.space, stepper.weights_of(recent))
        return Best(recent[place].copy(), np.array([errors])) if errors < memory.errors[0] else memory
