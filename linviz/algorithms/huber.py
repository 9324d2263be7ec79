"""Huber's loss: least squares for small residuals, but beyond δ a point pulls no harder.

    L(w) = Σ h(w·(1, x) − y), with h(r) = r²/2 if |r| ≤ δ, and δ(|r| − δ/2) otherwise

>>> Huber().run([[0], [1], [2], [3]], [-1, -1, 1, 1])[-1].weights.round(6)
array([-1.2,  0.8])
"""

import numpy as np

from linviz.data import Floats
from linviz.data.generators import BlobsWithOutliers
from linviz.engine import Descent
from linviz.options import Number, option


class Huber(Descent):
    name, title = "huber", "Huber"
    example = BlobsWithOutliers(seed=1)
    gentle_rate = 0.25

    delta: float = option(1.0, "Threshold δ", Number(0.001, 1_000_000), "A larger residual pulls no harder than this.")

    def loss(self, scores: Floats, y: Floats) -> Floats:
        capped = self.slope(scores, y)
        return capped * (scores - y - capped / 2)

    def slope(self, scores: Floats, y: Floats) -> Floats:
        return np.clip(scores - y, -self.delta, self.delta)

    def curvature(self, scores: Floats, y: Floats) -> Floats:
        return (np.abs(scores - y) <= self.delta).astype(float)
