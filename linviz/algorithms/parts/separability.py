"""Does a line separate the classes? Either answer comes with evidence that has been checked."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linviz.algorithms.parts.aside import aside
from linviz.data.dataset import Floats, Ints
from linviz.data.moments import deviations, moments

_BATCH = 200  # rows that join the working set in each round
_QUICK_WIDTH = 200  # columns up to which a round takes no time that a user would notice


@dataclass(frozen=True, eq=False)
class Separation:
    """Neither field is set when the gap is too thin for floating point to tell."""

    separator: Floats | None = None  # a w with w·z > 0 for every row
    witnesses: Ints | None = None  # rows whose z have the origin in their hull, so that there is no such w

    @property
    def impossible(self) -> bool:
        return self.witnesses is not None


def flipped(X: Floats, signs: Floats, bias: bool = True) -> Floats:
    """z = y·(1, x) for every row. Without a bias the first entry is 0."""
    return np.column_stack([signs * bias, X * signs[:, None]])


def widest_margin(Z: Floats) -> Separation:
    """The unit w with the largest least w·z, by non-negative least squares on a growing set of rows."""
    from scipy.optimize import nnls

    with aside(nnls, slow=min(Z.shape) > _QUICK_WIDTH) as solve:
        return _widest_margin(Z, solve)


def _widest_margin(Z: Floats, nnls: Callable[..., tuple[Floats, float]]) -> Separation:
    unit = np.abs(Z).max() or 1.0
    rows = np.arange(0, len(Z), max(1, len(Z) // _BATCH))
    target = np.r_[np.zeros(Z.shape[1]), 1]
    for _ in range(200):
        system = np.vstack([Z[rows].T / unit, np.ones(len(rows))])
        try:
            shares, residual = nnls(system, target, maxiter=20 * sum(system.shape))
        except RuntimeError:
            break
        support = rows[shares > 0]
        if residual < 1e-12:
            return Separation(witnesses=np.sort(rows[shares > 1e-12]))
        # Solving on the support keeps digits that the weighted sum of rows loses when the margin is thin.
        w = np.linalg.lstsq(Z[support] / unit, np.ones(len(support)), rcond=None)[0]
        scores = Z @ w / unit
        inside = np.setdiff1d(np.flatnonzero(scores < 1 - 1e-7), rows, assume_unique=True)
        if not len(inside):
            return Separation(separator=w / np.linalg.norm(w)) if scores.min() > 0 else Separation()
        worst = inside[np.argsort(scores[inside])[: max(_BATCH, Z.shape[1])]]
        rows = np.r_[rows if len(rows) < 10 * max(_BATCH, Z.shape[1]) else support, worst]
    return Separation()


def standardised(X: Floats, bias: bool = True) -> tuple[Floats, Floats, Floats]:
    """Columns on which the question is well conditioned, with the shift and scale that made them."""
    mean, variances = moments(X, cross=False)
    shift, scale = (mean, deviations(variances)) if bias else (0 * mean, deviations(variances + mean**2))
    return (X - shift) / scale, shift, scale


def decide(X: Floats, signs: Floats, bias: bool = True) -> Separation:
    scaled, shift, scale = standardised(X, bias)
    found = widest_margin(flipped(scaled, signs, bias))
    if found.separator is None:
        return found
    slopes = found.separator[1:] / scale
    w = np.r_[found.separator[0] - slopes @ shift, slopes]
    w /= np.abs(w).max()
    return Separation(separator=w / np.linalg.norm(w)) if ((X @ w[1:] + w[0]) * signs > 0).all() else Separation()
