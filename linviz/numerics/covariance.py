"""The data as PCA sees it: centred, perhaps standardised, and summed up in a covariance."""

from dataclasses import dataclass, replace

import numpy as np

from linviz.data import Dataset, Floats
from linviz.data.moments import chunks, deviations, moments, signed
from linviz.data.problem import scaled_names
from linviz.errors import InputError
from linviz.numerics.vectors import without

_TIE = 1e-9  # variances this close, as a share of their size, count as equal
_FADED = 1e-5  # when this share of the variance is left, rounding starts to show: measure it afresh


@dataclass(eq=False)
class Covariance:
    """The covariance C of what is left of the data, as `norm` × `scaled`, so that units never matter."""

    scaled: Floats  # of Frobenius norm 1, or all zero
    norm: float  # ‖C‖
    basis: Floats | None  # for wide data, `scaled` is written in these few orthonormal columns
    exact_variances: Floats  # from eigh, falling
    exact_axes: Floats
    best_axes: Floats  # the whole data's exact answer; with several rows variances tie, and any axis among them will do
    measured_total: float  # the total variance when it was last measured from the data
    used_up: bool = False
    sought: int = 0  # the place, among the exact axes, of the one now sought

    def __post_init__(self) -> None:
        self._last_product: tuple[Floats | None, Floats] = None, self.exact_variances

    @property
    def work(self) -> int:
        """The multiplications in one product with C."""
        return self.scaled.size + (0 if self.basis is None else 2 * self.basis.size)

    def apply(self, matrix: Floats, w: Floats) -> Floats:
        """Multiply w by a matrix that is written in the same basis as `scaled`."""
        return matrix @ w if self.basis is None else self.basis @ (matrix @ (w @ self.basis))

    def scaled_times(self, w: Floats) -> Floats:
        """Cw / ‖C‖. The test for stopping and the next step both ask for it, so the last one is kept."""
        last_w, product = self._last_product
        if w is not last_w:
            self._last_product = w, (product := self.apply(self.scaled, w))
        return product

    def times(self, w: Floats, factor: float = 1) -> Floats:
        """factor × Cw."""
        return factor * self.norm * self.scaled_times(w)

    def times_each(self, W: Floats) -> Floats:
        """Cw for each row of W."""
        if self.basis is not None:  # in one pass over the basis, which may be large
            return np.asarray(self.norm * (W @ self.basis @ self.scaled) @ self.basis.T)
        return self.norm * np.reshape([self.scaled @ w for w in W], W.shape)

    @property
    def best_variance(self) -> float:
        return float(self.exact_variances[self.sought])

    def variance(self, W: Floats) -> Floats:
        """f(w) = w·Cw for a vector, or for each row of a matrix."""
        inside = W if self.basis is None else W @ self.basis
        return np.asarray(self.norm * np.maximum((inside @ self.scaled * inside).sum(axis=-1), 0))


class Cloud:
    def __init__(self, data: Dataset, centre: bool, standardise: bool, starts: Floats, divisor: str = "m") -> None:
        """`starts` are the vectors from which axes will be sought: with the rows they span all that happens."""
        m, d = data.X.shape
        if m < 2:
            raise InputError("The data has only one row. PCA needs at least two, to have any variance.")
        wide = d > 1.5 * (m + len(starts))
        self.correction = 1.0 if divisor == "m" else m / (m - 1)  # to variances that were divided by m
        self.mean, squares = moments(data.X, cross=not wide)
        squares = squares * self.correction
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
            covariance = moments(self._rows, cross=True)[1] * self.correction
            self._floor = np.full(len(covariance), self._floor.sum())
            self._noise = 1e4 * self._floor
        else:
            covariance = squares / np.outer(self.scale, self.scale)
        # The exact answer is PCA's even when centring is switched off, so that its absence shows.
        exact_variances, exact_axes = self._eigen(covariance)
        clear = exact_variances >= _FADED * exact_variances[0]
        self._exact = exact_variances[clear], exact_axes[clear]
        moment = covariance if centre else covariance + np.outer(self._offset, self._offset) * self.correction
        if not centre:
            exact_variances = self._eigen(moment)[0]  # what f can reach on data that is not centred
        self.whole = self._covariance(moment, exact_variances, exact_axes, self._best_axes(0), not self.total)
        self.about_mean = self.whole  # the true covariance, even if the rows are not centred
        if not centre:
            self.about_mean = self._covariance(covariance, *self._exact, self._best_axes(0), not self.total)
        self.total += float(self._offset @ self._offset) * self.correction  # f(w) then measures from the origin

    @property
    def centred(self) -> bool:
        return bool((self.shift == self.mean).all())

    def place(self, raw: Floats) -> Floats:
        """Rows in the data's own units, as PCA sees them."""
        return (raw - self.shift) / self.scale

    def deflate(self, C: Covariance, axes: Floats, guard_rounding: bool) -> Covariance:
        """What is left after the last of `axes` has been taken out too."""
        inside, best = self._inside(axes), self._best_axes(len(axes))
        rest = without(without(C.scaled, inside[-1:]).T, inside[-1:])
        if not guard_rounding or rest.trace() * C.norm > _FADED * C.measured_total:
            norm = float(np.linalg.norm(rest))
            return replace(C, scaled=rest / (norm or 1), norm=C.norm * norm, sought=C.sought + 1, best_axes=best)
        if C.used_up:
            return C
        left = self._measure(inside, centre=self.centred)
        return self._covariance(left, *self._eigen(left), best, bool((left.diagonal() <= self._floor).all()))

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
        return without(without(covariance * self.correction, inside).T, inside)

    def _eigen(self, matrix: Floats) -> tuple[Floats, Floats]:
        largest = float(np.abs(matrix).max()) or 1.0
        variances, axes = np.linalg.eigh(matrix / largest)
        return np.maximum(variances[::-1], 0) * largest, self._outside(axes)[::-1]

    def _covariance(self, matrix: Floats, variances: Floats, axes: Floats, best: Floats, used_up: bool) -> Covariance:
        largest = float(np.abs(matrix).max()) or 1.0
        norm = float(np.linalg.norm(matrix / largest))
        scaled, norm = matrix / largest / (norm or 1), 0.0 if used_up else largest * norm
        variances = np.zeros_like(variances) if used_up else variances
        return Covariance(scaled, norm, self._basis, variances, axes, best, float(matrix.trace()), used_up)
