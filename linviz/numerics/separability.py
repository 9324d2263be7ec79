"""Does a line separate the classes? Either answer comes with evidence that has been checked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from linviz.data import Floats, Ints
from linviz.data.moments import deviations, moments

_BATCH = 200  # rows that join the working set in each round
_CLOSER_LOOKS = 3
_MOST_STACKED, _MOST_CELLS = 200, 20_000_000  # beyond these, only pairs of classes are tested
_QUICK_WIDTH = 200  # columns up to which a round takes no time that a user would notice


@dataclass(frozen=True, eq=False)
class Separation:
    """Neither field is set when the gap is too thin for floating point to tell."""

    separator: Floats | None = None  # a w with w·z > 0 for every row
    witnesses: Ints | None = None  # rows whose z have the origin in their hull, so that there is no such w
    shares: Floats | None = None  # the mixture of those z that is zero

    @property
    def impossible(self) -> bool:
        return self.witnesses is not None


def flipped(X: Floats, signs: Floats, bias: bool = True) -> Floats:
    """z = y·(1, x) for every row. Without a bias the first entry is 0."""
    return np.column_stack([signs * bias, X * signs[:, None]])


_permitted = False


def permit_processes() -> None:
    """Only for linviz's own program: a new process imports the main script, and a user's may not expect that."""
    global _permitted
    _permitted = True


@contextmanager
def in_other_process(function: Callable[..., Any], slow: bool) -> Iterator[Callable[..., Any]]:
    """Yield a stand-in for `function`, of a matrix. scipy's NNLS keeps Python's lock, which would stall a window."""
    if not (slow and _permitted):
        yield function
        return
    import multiprocessing
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as pool:

        def stand_in(matrix: Floats, *arguments: Any, **options: Any) -> Any:
            np.save(path := Path(folder, "matrix.npy"), matrix)  # pickling it would keep the lock too
            return pool.apply(_on_saved, (function, path, *arguments), options)

        yield stand_in


def _on_saved(function: Callable[..., Any], path: Path, *arguments: Any, **options: Any) -> Any:
    return function(np.load(path), *arguments, **options)


def widest_margin(Z: Floats) -> Separation:
    """The unit w with the largest least w·z, by non-negative least squares on a growing set of rows."""
    from scipy.optimize import nnls

    with in_other_process(nnls, slow=min(Z.shape) > _QUICK_WIDTH) as solve:
        return _widest_margin(Z, solve)


def _widest_margin(Z: Floats, nnls: Callable[..., tuple[Floats, float]]) -> Separation:
    unit = np.abs(Z).max() or 1.0
    rows = np.arange(0, len(Z), max(1, len(Z) // _BATCH))
    target = np.r_[np.zeros(Z.shape[1]), 1]
    for _ in range(200):
        system = np.vstack([Z[rows].T / unit, np.ones(len(rows))])
        try:
            shares, _ = nnls(system, target, maxiter=20 * sum(system.shape))
        except RuntimeError:
            break
        support = rows[shares > 0]
        # The solver's own figure for the residual has been known to be wrong.
        if (shares >= 0).all() and np.linalg.norm(system @ shares - target) < 1e-12:
            used = np.flatnonzero(shares > 1e-12)
            used = used[np.argsort(rows[used])]
            return Separation(witnesses=rows[used], shares=shares[used])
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


def decide(X: Floats, labels: Floats | Ints, bias: bool = True) -> Separation:
    """The second class is the rows whose label is above 0."""
    return _decide_stacked(X, np.where(labels > 0, 1.0, -1.0)[:, None], bias)


def decide_by_class(X: Floats, codes: Ints, bias: bool) -> Separation:
    """Whether some weight vector for each class makes the true class's score the largest at every row."""
    k, width = int(codes.max()) + 1, X.shape[1] + 1
    for first, second in combinations(np.unique(codes), 2):
        rows = np.flatnonzero((codes == first) | (codes == second))
        if (witnesses := decide(X[rows], codes[rows] == second, bias).witnesses) is not None:
            return Separation(witnesses=rows[witnesses])
    if k * width > _MOST_STACKED or len(codes) * k * k * width > _MOST_CELLS:
        return Separation()
    # Kesler's z: (1, x) in the true class's place and −(1, x) in a rival's, for every row and rival.
    rows, rivals = np.nonzero(codes[:, None] != np.arange(k))
    found = _decide_stacked(X[rows], np.eye(k)[codes[rows]] - np.eye(k)[rivals], bias)
    return found if found.witnesses is None else Separation(witnesses=np.unique(rows[found.witnesses]))


def _decide_stacked(X: Floats, places: Floats, bias: bool) -> Separation:
    """Each z is a copy of (1, x) for each of the row's `places`, multiplied by it. Two classes have one place, y."""
    scaled, shift, scale = standardised(X, bias)
    found = widest_margin(_stacked(scaled, places, bias))
    for _ in range(_CLOSER_LOOKS):
        if found.witnesses is None or _hulls_meet(X, places, bias, found):
            break
        # Beside a far outlier, a real gap looks like none. So look again, on the scale of the gap.
        _, shift, scale = standardised(X[found.witnesses], bias)
        Z = _stacked((X - shift) / scale, places, bias)
        lengths = deviations((Z * Z).sum(axis=1))
        found = widest_margin(Z / lengths[:, None])
        if found.shares is not None:
            found = replace(found, shares=found.shares / lengths[found.witnesses])
    if found.separator is None:
        return found if found.impossible and _hulls_meet(X, places, bias, found) else Separation()
    V = found.separator.reshape(places.shape[1], -1)
    slopes = V[:, 1:] / scale
    W = np.column_stack([V[:, 0] - slopes @ shift, slopes])
    W /= np.abs(W).max()
    separates = (((X @ W[:, 1:].T + W[:, 0]) * places).sum(axis=1) > 0).all()
    return Separation(separator=W.ravel() / np.linalg.norm(W)) if separates else Separation()


def _stacked(X: Floats, places: Floats, bias: bool) -> Floats:
    return np.hstack([flipped(X, place, bias) for place in places.T])


def _hulls_meet(X: Floats, places: Floats, bias: bool, found: Separation) -> bool:
    """Mix the witnesses again, in the data's own units. What is left must be nothing beside their own spread."""
    assert found.witnesses is not None and found.shares is not None
    points, places = X[found.witnesses], places[found.witnesses]
    offsets = points - points[0] if bias else points
    mixture = found.shares @ _stacked(offsets, places, bias) / found.shares.sum()
    # A decimal such as 1000.1 was already rounded when it was read.
    slack = np.r_[1e-9, 1e-9 * np.abs(offsets).max(axis=0) + 4e-16 * np.abs(points).max(axis=0)]
    return bool((np.abs(mixture).reshape(places.shape[1], -1) <= slack).all())
