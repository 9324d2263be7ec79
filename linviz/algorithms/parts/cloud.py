"""The data as PCA sees it: centred, perhaps standardised, and summed up in a covariance."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linviz.data.dataset import Dataset, Floats
from linviz.data.moments import chunks, deviations, moments, signed
from linviz.data.problem import scaled_names
from linviz.errors import InputError

_TIE = 1e-9  # variances this close, as a share of their size, count as equal
_FADED = 1e-5  # when this share of the variance is left, rounding starts to show: measure it afresh


def unit(vector: Floats) -> Floats:
    """The vector at length 1, however long it was."""
    scaled = vector / np.abs(vector).max()
    return np.asarray(scaled / np.sqrt(scaled @ scaled))


def degrees_off(w: Floats, axes: Floats) -> float:
    """The angle between a vector and the span of some orthonormal axes. Exact for tiny angles too."""
    along = axes @ w
    return float(np.degrees(np.arctan2(np.linalg.norm(w - along @ axes), np.linalg.norm(along))))


def without(vectors: Floats, axes: Floats) -> Floats:
    """Deflate: remove from each row what lies along each axis, one axis after another."""
    if len(axes) > 2 and np.abs(axes @ axes.T - np.eye(len(axes))).max() < 1e-13:
        return np.asarray(vectors - vectors @ axes.T @ axes)  # at right angles, the order makes no difference
    for axis in axes:
        vectors = vectors - np.multiply.outer(vectors @ axis, axis)
    return vectors


@dataclass(frozen=True, eq=False)
class Spread:
    """The covariance C of what is left of the data, as `size` × `shape`, so that units never matter."""

    shape: Floats  # of Frobenius norm 1, or all zero
    size: float  # ‖C‖
    basis: Floats | None  # for wide data, `shape` is written in these few orthonormal columns
    exact_variances: Floats  # from eigh, falling
    exact_axes: Floats
    measured_total: float  # the total variance when it was last measured from the data
    used_up: bool = False
    sought: int = 0  # the place, among the exact axes, of the one now sought

    def apply(self, matrix: Floats, w: Floats) -> Floats:
        return matrix @ w if self.basis is None else self.basis @ (matrix @ (w @ self.basis))

    def pull(self, w: Floats) -> Floats:
        """Cw / ‖C‖."""
        return self.apply(self.shape, w)

    def variance(self, W: Floats) -> Floats:
        """f(w) = w·Cw for a vector, or for each row of a matrix."""
        inside = W if self.basis is None else W @ self.basis
        return np.asarray(self.size * np.maximum((inside @ self.shape * inside).sum(axis=-1), 0))

    @property
    def best_axes(self) -> Floats:
        """The exact answer. It has several rows when variances tie, and then any axis among them is as good."""
        slack = _TIE * self.exact_variances[self.sought] + 1e-14 * self.exact_variances[0]
        return np.asarray(self.exact_axes[np.abs(self.exact_variances - self.exact_variances[self.sought]) <= slack])


class Cloud:
    def __init__(self, data: Dataset, centre: bool, standardise: bool, starts: Floats) -> None:
        """`starts` are the vectors from which axes will be sought: with the rows they span all that happens."""
        m, d = data.X.shape
        if m < 2:
            raise InputError("The data has only one row. PCA needs at least two, to have any variance.")
        wide = d > 1.5 * (m + len(starts))
        self.mean, squares = moments(data.X, cross=not wide)
        variances = squares if wide else squares.diagonal()
        self.scale = deviations(variances) if standardise else np.ones(d)
        self.shift = self.mean if centre else np.zeros(d)
        self.names = scaled_names(data.columns, centre, standardise)
        self.total = float((variances / self.scale**2).sum())
        # What is left of a column counts as nothing once it is as small as the column's rounding errors.
        self._floor = (1e-24 * variances + (1e-15 * self.mean) ** 2) / self.scale**2
        self._rows = data.X
        self._basis = None
        offset = (self.mean - self.shift) / self.scale
        if wide:
            placed = self.place(data.X)
            self._basis = np.linalg.qr(np.vstack([placed, starts]).T).Q
            self._rows, offset = placed @ self._basis, offset @ self._basis
            covariance = moments(self._rows, cross=True)[1]
            self._floor = np.full(len(covariance), self._floor.sum())
        else:
            covariance = squares / np.outer(self.scale, self.scale)
        # The exact answer is PCA's even when centring is switched off, so that its absence shows.
        moment = covariance if centre else covariance + np.outer(offset, offset)
        self.whole = self._spread(moment, covariance, not self.total)
        self.total += float(offset @ offset)  # f(w) then measures the distance from the origin too

    def place(self, raw: Floats) -> Floats:
        """Rows in the data's own units, as PCA sees them."""
        return (raw - self.shift) / self.scale

    def deflate(self, spread: Spread, axes: Floats, careful: bool) -> Spread:
        """What is left after the last of `axes` has been taken out too."""
        inside = axes if self._basis is None else axes @ self._basis
        shape = without(without(spread.shape, inside[-1:]).T, inside[-1:])
        if not careful or shape.trace() * spread.size > _FADED * spread.measured_total:
            norm = float(np.linalg.norm(shape))
            return replace(spread, shape=shape / (norm or 1), size=spread.size * norm, sought=spread.sought + 1)
        if spread.used_up:
            return spread
        squares, total = np.zeros(shape.shape), np.zeros(len(shape))
        for chunk in chunks(self._rows):
            left = without(self.place(chunk) if self._basis is None else chunk, inside)
            squares += left.T @ left
            total += left.sum(axis=0)
        covariance = squares / len(self._rows)
        if (self.shift == self.mean).all():
            covariance -= np.outer(total, total) / len(self._rows) ** 2  # the mean itself was rounded
        covariance = without(without(covariance, inside).T, inside)
        return self._spread(covariance, covariance, bool((covariance.diagonal() <= self._floor).all()))

    def _spread(self, matrix: Floats, covariance: Floats, used_up: bool) -> Spread:
        largest = float(np.abs(matrix).max()) or 1.0
        norm = float(np.linalg.norm(matrix / largest))
        variances, axes = np.linalg.eigh(covariance / largest)
        if matrix is not covariance:
            variances = np.linalg.eigvalsh(matrix / largest)  # what f can reach on data that is not centred
        axes = signed((axes if self._basis is None else self._basis @ axes).T[::-1])
        return Spread(
            shape=matrix / largest / (norm or 1),
            size=0.0 if used_up else largest * norm,
            basis=self._basis,
            exact_variances=np.maximum(variances[::-1], 0) * largest * (not used_up),
            exact_axes=axes,
            measured_total=float(matrix.trace()),
            used_up=used_up,
        )
