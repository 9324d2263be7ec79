"""Coordinates in which the columns have mean 0 and variance 1 and are uncorrelated, so that units never matter."""

import numpy as np

from linviz.data import Floats
from linviz.numerics.separability import standardised

NOISE = 1e-8  # a fit's scores are of the size of 1, and one that is this small is only rounding
_FLAT = 1e-10  # a direction whose deviation is this share of the largest holds only rounding errors


class Whitening:
    """`rows @ v` are the scores of the weights `weights(v)`. The first coordinate is the constant 1."""

    def __init__(self, X: Floats) -> None:
        scaled, shift, scale = standardised(X)
        drift = scaled.mean(axis=0)  # far from the origin, the mean itself was rounded
        scaled -= drift
        _, sizes, axes = np.linalg.svd(np.linalg.qr(scaled, mode="r"), full_matrices=False)
        kept = sizes > _FLAT * sizes[0]
        turn = axes[kept].T * (np.sqrt(len(X)) / sizes[kept])
        turn[~scaled.any(axis=0)] = 0
        self.rows = np.ones((len(X), 1 + turn.shape[1]), order="F")
        self.rows[:, 1:] = scaled @ turn
        self.redundant = X.shape[1] - turn.shape[1]  # columns that the others determine
        self._mean, self._deviations = shift + drift * scale, scale
        self._back = np.zeros((self.rows.shape[1], X.shape[1] + 1))
        self._back[1:, 1:] = turn.T / scale
        self._back[:, 0] = np.r_[1, -(shift / scale + drift) @ turn]

    def weights(self, V: Floats) -> Floats:
        return V @ self._back

    def clean_weights(self, V: Floats) -> Floats:
        """Like `weights`, with 0 for each weight that does nothing to the scores. Noise would be drawn as a line."""
        V = np.where(np.abs(V) < NOISE, 0, V)
        W = self.weights(V)
        idle = np.abs(W[:, 1:]) * self._deviations < NOISE
        W[:, 0] += np.where(idle, W[:, 1:], 0) @ self._mean
        W[:, 1:][idle] = 0
        W[np.abs(W[:, 0]) < NOISE, 0] = 0
        return W

    def nearest(self, scores: Floats) -> Floats:
        """The coordinates whose scores are nearest to these, in the sense of least squares."""
        return scores @ self.rows / len(self.rows)
