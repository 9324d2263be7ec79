"""Read a PCA rule's axes as turns: which matrix drives them, which way, and at what rate."""

from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from linviz.algorithms.pca import AUTO_RATE, PCA
from linviz.data import Floats
from linviz.debug.rules.cases import Case
from linviz.debug.rules.played import CLOSE_ENOUGH
from linviz.debug.rules.variants import ROUNDING, along
from linviz.numerics.covariance import Cloud, Covariance
from linviz.numerics.vectors import degrees_from, directions

_MOST_FITTED = 60  # turns
POWER = 1e6  # a gain at which gradient ascent is power iteration, for all that can be seen


class Scaling(NamedTuple):
    """What a rule may have done to the data first."""

    standardised: bool
    covariance: Covariance
    rows: Floats


class Turns:
    def __init__(self, case: Case) -> None:
        self.case, self.W = case, case.recording.finite_weights
        self.U = directions(self.W)
        self.lengths = (self.U * self.W).sum(axis=1)
        # w and −w are the same axis.
        flips = np.where((self.U[1:] * self.U[:-1]).sum(axis=1) < 0, -1, 1)
        self.sizes = np.linalg.norm(self.U[1:] * flips[:, None] - self.U[:-1], axis=1)
        self.turning = np.flatnonzero(self.sizes > 10 * ROUNDING)
        self.centred, self.standardised = (self._scaling(case.probe.data.X, True, scaled) for scaled in (False, True))

    def _scaling(self, X: Floats, centred: bool, standardised: bool) -> Scaling:
        # Mirrored through the origin, rows have a mean of zero, so their covariance is XᵀX / m.
        data = replace(self.case.probe.data, X=X if centred else np.vstack([X, -X]))
        rows = X - X.mean(axis=0) if centred else X
        rows = rows / np.where(standardised & (rows.std(axis=0) > 0), rows.std(axis=0), 1)
        return Scaling(standardised, Cloud(data, True, standardised, self.U[:1]).whole, rows)

    @cached_property
    def uncentred(self) -> list[Scaling]:
        """With no mean taken off, or the mean of all the numbers, or each row's own; or only scaled."""
        X = self.case.probe.data.X
        deviations = X.std(axis=0)
        ways = (X, X - X.mean(), X - X.mean(axis=1, keepdims=True), X / np.where(deviations > 0, deviations, 1))
        return [self._scaling(rows, False, False) for rows in ways]

    def off(self, scaling: Scaling, step: int = -1) -> float:
        return degrees_from(self.W[step], scaling.covariance.best_axes)

    @property
    def scalings(self) -> list[Scaling]:
        return [self.centred, self.standardised, *self.uncentred]

    def lands_on(self, scaling: Scaling) -> int | None:
        """The place of the exact axis on which it ends, if there is one."""
        place = int(np.abs(scaling.covariance.exact_axes @ self.U[-1]).argmax())
        off = degrees_from(self.W[-1], scaling.covariance.exact_axes[place, None])
        return place if off <= CLOSE_ENOUGH / 100 else None

    def is_a_row(self, scaling: Scaling) -> bool:
        """Whether it ends on a row of the matrix whose columns are the exact axes, in any order and with any signs."""
        rows = np.sort(np.abs(scaling.covariance.exact_axes.T), axis=1)
        return rows.shape[1] == len(self.U[-1]) and bool(np.abs(rows - np.sort(np.abs(self.U[-1]))).max(1).min() < 1e-5)

    def arrives(self, scaling: Scaling) -> bool:
        return not self.explodes and self.off(scaling) <= CLOSE_ENOUGH < self.off(scaling, 0)

    @cached_property
    def explodes(self) -> bool:
        """Too large a rate throws w anywhere as it blows up, so where it last points shows nothing."""
        overflowed = self.case.recording.ending == "overflowed" or self.lengths[-1] > 1e9 * self.lengths[0] > 0
        return bool(overflowed and (len(self.W) < 50 or not self.drifts_in_length))

    def closes_on(self, scaling: Scaling) -> bool:
        """The tangent of the angle to the answer keeps shrinking at its pace, whatever the wobble from row to row."""
        angles = [self.off(scaling, step) for step in (0, len(self.W) // 2, -1)]
        first, middle, last = np.log(np.tan(np.radians(angles)))
        return bool(middle - last > (first - middle) / 2 > 0)

    def gain(self, scaling: Scaling, until: float = np.inf) -> float | None:
        """The one g for which every turn is w → w + g·Cw/‖C‖, if there is one. It is negative for descent."""
        steps = self.turning[self.turning < until]
        steps = steps[:: 1 + len(steps) // _MOST_FITTED]
        if not len(steps) or scaling.covariance.used_up or not self.lengths.all():
            return None
        old, new = self.U[steps], self.U[steps + 1]
        terms = np.stack([old, [scaling.covariance.scaled_times(w) for w in old]])
        across = terms - (terms * new).sum(axis=2, keepdims=True) * new  # the parts that must cancel
        keep, push = np.linalg.svd(across.reshape(2, -1).T, full_matrices=False).Vh[-1]
        lengths = np.linalg.norm(keep * terms[0] + push * terms[1], axis=1)
        misses = np.linalg.norm(keep * across[0] + push * across[1], axis=1) / lengths
        if not (misses <= ROUNDING + 1e-4 * self.sizes[steps]).all():
            return None
        return POWER if abs(keep) < 1e-4 else float(push / keep)

    def oja_rate(self, scaling: Scaling) -> float | None:
        """The first rate, if each of the first steps is w → w + rate·(w·x)(x − (w·x)w) for some row x, or for all."""
        rates, X = [], scaling.rows
        for before, after in islice(pairwise(self.W), _MOST_FITTED // 2):
            scores = (X @ before)[:, None]
            pulls, sizes = scores * (X - scores * before), np.abs(scores * X)
            fits, found, _ = along(before, after, np.r_[pulls, [pulls.sum(axis=0)]], np.r_[sizes, [sizes.sum(axis=0)]])
            if not fits.any():
                return None
            rates.append(found[fits][np.abs(found[fits]).argmin()])
        return float(rates[0]) if len(rates) > 1 and np.ptp(np.sign(rates)) == 0 else None

    def descends(self, scaling: Scaling) -> bool:
        variances = scaling.covariance.variance(self.U)
        changes = np.diff(variances)[self.turning]
        if len(changes) and (changes < 0).all():
            # A single turn may be one unlucky row of a rule that takes rows one at a time.
            return len(changes) > 2 or self.gain(scaling) is not None
        # Row by row, and slowly: it sinks from quarter to quarter, to below the variance of an average direction.
        # Only while w keeps about its length, for Oja's rule run backward explodes in the end.
        kept = np.append(self.lengths > 2 * self.lengths[0], True).argmax()
        stages = variances[np.linspace(0, kept - 1, 5).astype(int)]
        if (np.diff(stages) < 0).all() and stages[-1] < min(0.9 * stages[0], scaling.covariance.exact_variances.mean()):
            return True
        least = scaling.covariance.exact_variances[-1] + 1e-3 * scaling.covariance.norm
        return bool(variances[-1] < least < variances[0] - 0.05 * scaling.covariance.norm and self.U[-1].any())

    @cached_property
    def first_not_unit(self) -> int | None:
        """The start may have any length."""
        steps = np.flatnonzero(np.abs(self.lengths[1:] - 1) > 1e-4)
        return int(steps[0]) + 1 if len(steps) else None

    @property
    def drifts_in_length(self) -> bool:
        """The length goes steadily one way, as under w ← w + ηCw. Oja's rule returns to 1, or else explodes."""
        logs = np.log(self.lengths[self.lengths > 0])
        growth = np.diff(logs)
        if len(growth) < 2 or self.first_not_unit is None or np.abs(growth).max() < 1e-5:
            return False
        away = np.abs(logs[len(logs) // 2 :])
        if away[-1] > 20:
            return bool(np.abs(growth[len(growth) // 2 :]).max() < 1 + 2 * np.abs(growth[: len(growth) // 2]).max())
        return bool((growth >= 0).all() and away[-1] > max(away[0], 0.05))

    def expected(self, step: int, scaling: Scaling, gain: float | None) -> Floats | None:
        """Where gradient ascent goes from the step before."""
        w = self.U[min(step, len(self.U)) - 1]
        return directions(w + abs(gain or 2 * AUTO_RATE) * scaling.covariance.scaled_times(w)) if w.any() else None

    def reference(self, scaling: Scaling, gain: float | None) -> PCA:
        rate = abs(gain or 0) / (2 * scaling.covariance.norm or np.inf)
        start, rounded = tuple(self.U[0]) if self.U[0].any() else "random", float(f"{rate:.7g}")
        return PCA(components=1, standardise=scaling.standardised, start=start, rate=rounded or "auto")
