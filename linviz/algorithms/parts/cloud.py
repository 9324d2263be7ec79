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
    best_axes: Floats  # the whole data's exact answer; with several rows variances tie, and any axis among them will do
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


class Cloud:
    def __init__(self, data: Dataset, centre: bool, standardise: bool, starts: Floats, divisor: str = "m") -> None:
        """`starts` are the vectors from which axes will be sought: with the rows they span all that happens."""
        m, d = data.X.shape
        if m < 2:
            raise InputError("The data has only one row. PCA needs at least two, to have any variance.")
        wide = d > 1.5 * (m + len(starts))
        self._correction = 1.0 if divisor == "m" else m / (m - 1)
        self.mean, squares = moments(data.X, cross=not wide)
        squares = squares * self._correction
        variances = squares if wide else squares.diagonal()
        self.scale = deviations(variances) if standardise else np.ones(d)
        self.shift = self.mean if centre else np.zeros(d)
        self.names = scaled_names(data.columns, centre, standardise)
        self.column_variances = variances / self.scale**2
        self.total = float(self.column_variances.sum())
        # What is left of a column counts as nothing once it is as small as the column's rounding errors.
        self._floor = (1e-24 * variances + (1e-15 * self.mean) ** 2) / self.scale**2
        # Likewise for the exact answer, whose own rounding also spills into constant columns.
        self._noise = 1e4 * self._floor + np.where(variances > 0, 0, 1e-26 * self.total)
        self._rows = data.X
        self._basis = None
        self._offset = (self.mean - self.shift) / self.scale
        if wide:
            placed = self.place(data.X)
            self._basis = np.linalg.qr(np.vstack([placed, starts]).T).Q
            self._rows, self._offset = placed @ self._basis, self._offset @ self._basis
            covariance = moments(self._rows, cross=True)[1] * self._correction
            self._floor = np.full(len(covariance), self._floor.sum())
            self._noise = 1e4 * self._floor
        else:
            covariance = squares / np.outer(self.scale, self.scale)
        # The exact answer is PCA's even when centring is switched off, so that its absence shows.
        exact_variances, exact_axes = self._eigen(covariance)
        clear = exact_variances >= _FADED * exact_variances[0]
        self._exact = exact_variances[clear], exact_axes[clear]
        moment = covariance if centre else covariance + np.outer(self._offset, self._offset) * self._correction
        if not centre:
            exact_variances = self._eigen(moment)[0]  # what f can reach on data that is not centred
        self.whole = self._spread(moment, exact_variances, exact_axes, self._best_axes(0), not self.total)
        self.total += float(self._offset @ self._offset) * self._correction  # f(w) then measures from the origin

    @property
    def centred(self) -> bool:
        return bool((self.shift == self.mean).all())

    @property
    def spread_name(self) -> str:
        """What f(w) measures: about any point but the mean, it is no variance."""
        return "variance" if self.centred else "mean square"

    def place(self, raw: Floats) -> Floats:
        """Rows in the data's own units, as PCA sees them."""
        return (raw - self.shift) / self.scale

    def deflate(self, spread: Spread, axes: Floats, careful: bool) -> Spread:
        """What is left after the last of `axes` has been taken out too."""
        inside, best = self._inside(axes), self._best_axes(len(axes))
        shape = without(without(spread.shape, inside[-1:]).T, inside[-1:])
        if not careful or shape.trace() * spread.size > _FADED * spread.measured_total:
            norm = float(np.linalg.norm(shape))
            size = spread.size * norm
            return replace(spread, shape=shape / (norm or 1), size=size, sought=spread.sought + 1, best_axes=best)
        if spread.used_up:
            return spread
        left = self._measure(inside, centre=self.centred)
        return self._spread(left, *self._eigen(left), best, bool((left.diagonal() <= self._floor).all()))

    def exact(self, count: int) -> tuple[Floats, Floats]:
        """At least `count` exact variances, falling, and their axes.

        eigh cannot tell apart variances that are tiny beside the largest, so those are measured without it.
        """
        variances, axes = self._exact
        while len(axes) < count:
            inside = self._inside(axes)
            left = self._measure(inside, centre=True)
            more_variances, more_axes = self._eigen(left)
            if more_variances[0] > self._inside(more_axes[:1])[0] ** 2 @ self._noise:
                clear = more_variances >= _FADED * more_variances[0]
                more_variances, more_axes = more_variances[clear], more_axes[clear]
            else:  # only rounding is left, so any axis that is square to the others will do
                rest = np.linalg.qr(inside.T, mode="complete").Q[:, len(inside) :]
                more_variances, more_axes = np.zeros(rest.shape[1]), self._outside(rest)
            variances, axes = self._exact = np.r_[variances, more_variances], np.vstack([axes, more_axes])
        return variances, axes

    def _best_axes(self, place: int) -> Floats:
        variances, axes = self.exact(place + 1)
        return np.asarray(axes[np.abs(variances - variances[place]) <= _TIE * variances[place]])

    def _inside(self, axes: Floats) -> Floats:
        return axes if self._basis is None else axes @ self._basis

    def _outside(self, columns: Floats) -> Floats:
        return signed((columns if self._basis is None else self._basis @ columns).T)

    def _measure(self, inside: Floats, centre: bool) -> Floats:
        """From the rows themselves: the covariance of what these axes leave, or without `centre` its mean square."""
        squares, total = np.zeros((inside.shape[1],) * 2), np.zeros(inside.shape[1])
        for chunk in chunks(self._rows):
            placed = self.place(chunk) if self._basis is None else chunk
            left = without(placed - self._offset if centre and self._offset.any() else placed, inside)
            squares += left.T @ left
            total += left.sum(axis=0)
        covariance = squares / len(self._rows)
        if centre:
            covariance -= np.outer(total, total) / len(self._rows) ** 2  # the mean itself was rounded
        return without(without(covariance * self._correction, inside).T, inside)

    def _eigen(self, matrix: Floats) -> tuple[Floats, Floats]:
        largest = float(np.abs(matrix).max()) or 1.0
        variances, axes = np.linalg.eigh(matrix / largest)
        return np.maximum(variances[::-1], 0) * largest, self._outside(axes)[::-1]

    def _spread(self, matrix: Floats, variances: Floats, axes: Floats, best: Floats, used_up: bool) -> Spread:
        largest = float(np.abs(matrix).max()) or 1.0
        norm = float(np.linalg.norm(matrix / largest))
        return Spread(
            shape=matrix / largest / (norm or 1),
            size=0.0 if used_up else largest * norm,
            basis=self._basis,
            exact_variances=variances * (not used_up),
            exact_axes=axes,
            best_axes=best,
            measured_total=float(matrix.trace()),
            used_up=used_up,
        )
