"""The driver for rules that multiply an axis by one matrix over and over, such as gradient ascent."""

import numpy as np

from linviz.data import Dataset, Floats
from linviz.engine.deflation import AxisFinder, AxisState, AxisStepper
from linviz.numerics.covariance import Covariance
from linviz.numerics.vectors import unit

SETTLED = 1e-12  # ‖Cw − f·w‖ as a share of f
_MOST_LEAPS = 60  # 2⁶⁰ steps tell apart any two variances that floating point can


class Ascent(AxisFinder):
    def update(self, C: Covariance, w: Floats) -> Floats:
        """One step from w. The driver then brings it back to length 1."""
        raise NotImplementedError

    def step_matrix(self, C: Covariance) -> Floats:
        """The matrix that `update` multiplies by, in the basis of `C.scaled`. Its powers make the leaps."""
        raise NotImplementedError

    def has_settled(self, C: Covariance, w: Floats, before: float) -> bool:
        """Whether Cw lies along w. `before` is the variance one step earlier, over ‖C‖."""
        stretched = C.scaled_times(w)
        variance = w @ stretched
        residual = stretched - variance * w
        return bool(residual @ residual <= (SETTLED * variance) ** 2)

    @property
    def step_limit(self) -> int | None:
        """For each axis. With one, there are no leaps."""
        return None

    def stepper(self, data: Dataset) -> AxisStepper:
        return AscentStepper(self, data)


class AscentStepper(AxisStepper):
    """Close variances need millions of plain steps. So after a while each update leaps over twice as many
    steps as the one before, by squaring the matrix of one step. The path is the same; it is only thinned."""

    rule: Ascent
    _last_leap: tuple[Covariance, int, Floats] | None = None

    def turn(self, state: AxisState, steps: int) -> AxisState:
        rule, C, w = self.rule, state.covariance, state.weights
        left = (rule.step_limit or (100 if state.epoch <= 4 else 20)) - state.turns
        if left <= 0:
            return self._leap(state, 1 - left)
        stride = max(1, min(2_000_000 // C.work, 64))
        for made in range(1, min(steps, left, stride) + 1):  # noqa: B007
            before = float(w @ C.scaled_times(w))
            unnormalised = rule.update(C, w)
            w = unit(unnormalised) if unnormalised.any() else w
            if settled := rule.has_settled(C, w, before):
                break
        after = state.turned(made, w, unnormalised)
        if settled:
            return self.finish(after, self._polished(C, w), "settled")
        return self.finish(after, w, "limit") if after.turns == rule.step_limit else after

    def _leap(self, state: AxisState, number: int) -> AxisState:
        C, last = state.covariance, self._last_leap
        done, matrix = last[1:] if last and last[0] is C and last[1] <= number else (0, self.rule.step_matrix(C))
        for _ in range(done, number):
            matrix = matrix @ matrix.T
            matrix /= np.abs(matrix).max()
        self._last_leap = (C, number, matrix)
        product = C.apply(matrix, state.weights)
        # If w is exactly square to the best axis, all of the matrix that it meets underflows in the end.
        lost = np.abs(product).max() < 1e-100
        w = state.weights if lost else unit(product)
        after = state.turned(1, w, w, repeats=2**number)
        if lost:
            return self.finish(after, w, "settled")
        if self.rule.has_settled(C, w, 0) or number == _MOST_LEAPS:
            return self.finish(after, self._polished(C, unit(C.apply(matrix, w))), "settled")
        return after

    def _polished(self, C: Covariance, w: Floats) -> Floats:
        """One power step clears the last trace of far smaller variances, which would spoil their own axes."""
        stretched = C.scaled_times(w)
        return unit(stretched) if self.rule.guards_rounding and w @ stretched > 1e-3 else w
