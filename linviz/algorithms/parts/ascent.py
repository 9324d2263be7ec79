"""Turning an axis by multiplying it again and again by one matrix, as gradient ascent and power iteration do."""

from __future__ import annotations

from abc import abstractmethod
from functools import cached_property

import numpy as np

from linviz.algorithms.parts.axes import AxisState
from linviz.algorithms.parts.axis_words import ExplainedAxisStepper
from linviz.algorithms.parts.cloud import Spread, unit
from linviz.data.dataset import Floats
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Story

SETTLED = 1e-12  # ‖Cw − f·w‖ as a share of f
_MOST_LEAPS = 60  # 2⁶⁰ steps tell apart any two variances that floating point can


class AscentStepper(ExplainedAxisStepper):
    """Close variances need millions of plain steps. So after a while each update leaps over twice as many
    steps as the one before, by squaring the matrix of one step. The path is the same; it is only thinned."""

    most_turns: int | None = None  # a limit for each axis; with one, there are no leaps
    _last_leap: tuple[Spread, int, Floats] | None = None

    @abstractmethod
    def reach(self, spread: Spread, w: Floats, pull: Floats) -> Floats:
        """One plain step from w, before normalising. `pull` is Cw / ‖C‖."""

    @abstractmethod
    def step_matrix(self, spread: Spread) -> Floats:
        """The matrix that `reach` multiplies by, in the spread's own basis."""

    def settled(self, spread: Spread, old_variance: float, w: Floats, pull: Floats) -> bool:
        """Whether to stop at w. `old_variance` is that of the step before, over ‖C‖."""
        variance = w @ pull
        residual = pull - variance * w
        return bool(residual @ residual <= (SETTLED * variance) ** 2)

    @cached_property
    def _stride(self) -> int:
        return int(np.clip(2_000_000 // self.cloud.whole.shape.size, 1, 64))

    def _plain_turns(self, state: AxisState) -> int:
        return self.most_turns or (100 if state.epoch <= 4 else 20)

    def turn(self, state: AxisState, steps: int) -> AxisState:
        spread, w = state.spread, state.weights
        left = self._plain_turns(state) - state.turns
        if left <= 0:
            return self._leap(state, 1 - left)
        pull = spread.pull(w)
        for made in range(1, min(steps, left, self._stride) + 1):  # noqa: B007
            old_variance = float(w @ pull)
            reach = self.reach(spread, w, pull)
            w = unit(reach) if reach.any() else w
            pull = spread.pull(w)
            if settled := self.settled(spread, old_variance, w, pull):
                break
        after = self.turned(state, made, w, reach)
        if settled:
            return self.finish(after, self._polished(spread, w), "settled")
        return self.finish(after, w, "limit") if after.turns == self.most_turns else after

    def _leap(self, state: AxisState, number: int) -> AxisState:
        spread = state.spread
        last = self._last_leap
        done, matrix = last[1:] if last and last[0] is spread and last[1] <= number else (0, self.step_matrix(spread))
        for _ in range(done, number):
            matrix = matrix @ matrix.T
            matrix /= np.abs(matrix).max()
        self._last_leap = (spread, number, matrix)
        reach = spread.apply(matrix, state.weights)
        # If w is exactly square to the best axis, all of the matrix that it meets underflows in the end.
        lost = np.abs(reach).max() < 1e-100
        w = state.weights if lost else unit(reach)
        after = self.turned(state, 1, w, w, repeats=2**number)
        if lost:
            return self.finish(after, w, "settled")
        if self.settled(spread, 0, w, spread.pull(w)) or number == _MOST_LEAPS:
            return self.finish(after, self._polished(spread, unit(spread.apply(matrix, w))), "settled")
        return after

    def explain_leap(self, before: AxisState, state: AxisState, matrix: str, line: int, write: Numbers) -> Story:
        detail = f"The axis had not settled, so this update takes {state.repeats:,} plain steps at once."
        formula = (
            Equation("w", f"← {matrix}ⁿ w"),
            Equation("n", f"= {state.repeats:,}", "cause"),
            Equation("w", "← w / ‖w‖"),
            Equation("", f"= {write.vector(state.weights)}", "result"),
        )
        return Story(f"The axis leaps {self.turned_by(before, state, write)}", detail, formula, line)

    def _polished(self, spread: Spread, w: Floats) -> Floats:
        """One power step clears the last trace of far smaller variances, which would spoil their own axes."""
        pull = spread.pull(w)
        return unit(pull) if self.careful and w @ pull > 1e-3 else w
