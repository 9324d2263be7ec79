"""Kesler's construction: a weight vector for each class, corrected together as one perceptron's would be.

A row is a mistake unless its true class c scores higher than its best rival r.

>>> Kesler().run([[2], [0], [1]], ["a", "b", "c"])[1].weights
array([ 1.,  2., -1., -2.,  0.,  0.])
"""

from typing import Any, ClassVar

from linviz.algorithms.pocket import Pocket, keep_the_best
from linviz.data import Floats
from linviz.data.generators import ClassesInARow
from linviz.engine import RowState, RowStepper, Settings
from linviz.numerics.row_arithmetic import add, score


def visit(W: Any, X: Any, y: Any, i: int, rule: Settings) -> bool:
    c = y[i]
    r, signed_score = best_rival(W, X, i, c)
    if signed_score <= rule.margin:
        add(W[c], rule.rate, +1, X, i)  # w[c] ← w[c] + η x
        add(W[r], rule.rate, -1, X, i)  # w[r] ← w[r] − η x
        return True
    return False


def best_rival(W: Any, X: Any, i: int, c: int) -> tuple[int, float]:
    """The other class with the highest score, and how far the score of class c lies above it."""
    r, best = -1, 0.0
    for k in range(len(W)):
        if k != c:
            value = score(W[k], X, i)
            if r < 0 or value > best:
                r, best = k, value
    return r, score(W[c], X, i) - best


def is_wrong(W: Any, X: Any, y: Any, i: int, rule: Settings) -> bool:
    return best_rival(W, X, i, y[i])[1] <= 0


class Kesler(Pocket):
    """It keeps a pocket, for data on which it has to give up."""

    name, title = "kesler", "Kesler's construction"
    example = ClassesInARow(seed=4)
    many_classes = adds_rows = True
    visit, after_update = staticmethod(visit), staticmethod(keep_the_best(is_wrong))

    ties: ClassVar[str] = "mistake"  # type: ignore[misc]  # not an option here

    def remembered(self, stepper: RowStepper, state: RowState) -> Floats:
        return super().remembered(stepper, state) if state.gave_up else state.weights
