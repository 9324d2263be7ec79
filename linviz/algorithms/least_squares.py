"""Least squares: treat the labels ±1 as numbers, and fit them by gradient descent.

    L(w) = Σ (w·(1, x) − y)²;  w ← w − η∇L with ∇L = 2 Σ (w·(1, x) − y)(1, x)

>>> LeastSquares().run([[0], [1], [2], [3]], [-1, -1, 1, 1])[-1].weights.round(6)
array([-1.2,  0.8])
"""

from typing import ClassVar

from linviz.data import Floats
from linviz.data.generators import BlobsWithOutliers, Generator
from linviz.engine import Descent


class LeastSquares(Descent):
    name, title = "least-squares", "Least squares"
    example: ClassVar[Generator] = BlobsWithOutliers(seed=1)
    is_squared_error = True

    def loss(self, scores: Floats, y: Floats) -> Floats:
        return (scores - y) ** 2

    def slope(self, scores: Floats, y: Floats) -> Floats:
        return 2 * (scores - y)

    def curvature(self, scores: Floats, y: Floats) -> float:
        return 2.0
