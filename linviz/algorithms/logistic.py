"""Logistic regression: make the labels as likely as possible, with P(y | x) = σ(w·z) and z = y·(1, x).

    L(w) = Σ log(1 + exp(−w·z));  w ← w − η∇L with ∇L = −Σ σ(−w·z) z

>>> Logistic().run([[0], [1], [2], [3]], [0, 1, 0, 1])[-1].weights.round(4)
array([-1.3623,  0.9082])
"""

import numpy as np

from linviz.data import Floats
from linviz.data.generators import Blobs
from linviz.engine import Descent


class Logistic(Descent):
    name, title = "logistic", "Logistic regression"
    example = Blobs(seed=1)
    gentle_rate = 1.5

    def loss(self, scores: Floats, y: Floats) -> Floats:
        # log(1 + exp(−y·score)), written so that exp cannot overflow.
        return np.asarray(np.maximum(-scores * y, 0) + np.log1p(np.exp(-np.abs(scores))))

    def slope(self, scores: Floats, y: Floats) -> Floats:
        return np.asarray(-y / (1 + np.exp(np.minimum(scores * y, 700))))

    def curvature(self, scores: Floats, y: Floats) -> Floats:
        odds = np.exp(-np.abs(scores))
        return np.asarray(odds / (1 + odds) ** 2)
