"""Rosenblatt's perceptron: visit the rows in turn, and add each one that is misclassified to the weights.

The label y is ±1, and each x has a 1 put in front of it, so that the bias is the first weight.

>>> Perceptron().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])[-1].weights
array([-3.,  1.,  1.])
"""

from collections.abc import Callable
from typing import Any, ClassVar

from linviz.data.generators import Generator, SeparableSquare
from linviz.engine import RowByRow, Settings
from linviz.numerics.row_arithmetic import add, score


def visit(w: Any, X: Any, y: Any, i: int, rule: Settings) -> bool:
    if is_mistake(y[i] * score(w, X, i), y[i], rule):  # if y (w·x) ≤ 0
        add(w, rule.rate, y[i], X, i)  # w ← w + η y x
        return True
    return False


def is_mistake(signed_score: float, y: int, rule: Settings) -> bool:
    """The margin is 0 unless one is set. Some courses let a score of exactly 0 predict one of the classes."""
    return signed_score <= rule.margin and not (rule.margin == 0 and signed_score == 0 and y == rule.tie)


class Perceptron(RowByRow):
    name, title = "perceptron", "Perceptron"
    example: ClassVar[Generator] = SeparableSquare(seed=3)
    visit: ClassVar[Callable[..., bool]] = staticmethod(visit)
    adds_z = adds_rows = True
