"""The driver for rules that turn an axis by one row at a time, as they would on a stream of data."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Dataset, Floats
from linviz.data.moments import chunks
from linviz.engine.deflation import AxisFinder, AxisState, AxisStepper
from linviz.errors import OptionError
from linviz.numerics.compiling import CompiledLoop
from linviz.numerics.covariance import Covariance
from linviz.numerics.row_arithmetic import dot
from linviz.numerics.vectors import unit
from linviz.options import limit_option, rate_option

SETTLED = 1e-3  # ‖Cw − f·w‖ as a share of the gap: about 0.06°
TYPED_EPOCHS = 100
MOST_WORK = 4_000_000_000  # shared among the axes


class Schedule(NamedTuple):
    """η = steady + falling / (t + delay)."""

    steady: float
    falling: float = 0.0
    delay: float = 1.0


def rate_at(schedule: Any, t: int) -> Any:
    steady, falling, delay = schedule
    return steady + falling / (t + delay)


class Online(AxisFinder):
    close_enough = 1.0

    rate: float | str = rate_option("auto falls like 1 / t, and suits any units.")
    max_epochs: int | str = limit_option(
        "Epoch limit", "For each axis. auto is 100 for a typed rate, and otherwise a few seconds of work."
    )

    @staticmethod
    def visit(w: Any, x: Any, rate: float) -> None:
        """Change w in place. It is compiled, so it uses only loops, numbers and arrays, and makes no array."""
        raise NotImplementedError

    def automatic_rate(self, gap: float, longest: float) -> Schedule:
        """From how far the sought variance lies above the next, and the largest ‖x‖²."""
        raise NotImplementedError

    def stepper(self, data: Dataset) -> AxisStepper:
        return OnlineStepper(self, data)


def prepare(x: Any, X: Any, row: int, shift: Any, scale: Any, axes: Any) -> None:
    """Write into x a row as PCA sees it: centred, scaled, and without its part along the finished axes."""
    for j in range(len(x)):
        x[j] = (X[row, j] - shift[j]) / scale[j]
    for k in range(len(axes)):
        along = dot(x, axes[k])
        for j in range(len(x)):
            x[j] -= along * axes[k, j]


def _row_work(columns: int, finished: int) -> int:
    return 20 + columns * (4 + 2 * finished)


@cache
def _online_loop(visit: Callable[..., None]) -> CompiledLoop:
    def learn(stride: int, X: Any, view: Any, schedule: Any, first: int, last: int, w: Any, x: Any) -> tuple[int, bool]:
        """Make updates `first` to `last` of w, or fewer. Return how far it got, and whether w has blown up."""
        shift, scale, axes = view
        last, row = min(last, first + 1 + stride // _row_work(len(w), len(axes))), first % len(X)
        for t in range(first, last):
            prepare(x, X, row, shift, scale, axes)
            visit(w, x, rate_at(schedule, t))
            if not 1e-60 < dot(w, w) < 1e60:
                return t + 1, True
            row = row + 1 if row + 1 < len(X) else 0
        return last, False

    return CompiledLoop(learn)


def _gap(C: Covariance) -> float:
    """How far the sought variance lies above the next, over ‖C‖. It sets how fast an axis can be told apart."""
    variances = C.exact_variances[C.sought :]
    lower = variances[variances < variances[0] * (1 - 1e-9)]
    return max(float(variances[0] - lower.max(initial=0)) / (C.norm or 1), 0.01)


class OnlineStepper(AxisStepper):
    rule: Online

    def __init__(self, rule: Online, data: Dataset) -> None:
        super().__init__(rule, data)
        self.schedules: dict[int, Schedule] = {}  # by component; making one reads every row
        if isinstance(rule.rate, float):
            if not rule.rate * self._longest(self.starts[:0]) < 1e30:
                raise OptionError("rate", f"rate {rule.rate:g} is so large that the step would overflow.")
            self.schedules = dict.fromkeys(range(1, self.count + 1), Schedule(rule.rate))

    def _longest(self, axes: Floats) -> float:
        """The largest ‖x‖² in what is left of the data."""
        rows = (self.cloud.place(chunk) for chunk in chunks(self.data.X))
        return max(float(((part - part @ axes.T @ axes) ** 2).sum(axis=1).max()) for part in rows)

    def most_epochs(self, state: AxisState) -> int:
        if isinstance(self.rule.max_epochs, int):
            return self.rule.max_epochs
        m, d = self.data.X.shape
        affordable = 1 + MOST_WORK // (max(self.count, 2) * m * _row_work(d, state.epoch - 1))
        return affordable if self.rule.rate == "auto" else TYPED_EPOCHS

    def _tolerance(self, state: AxisState) -> float:
        """An axis that is ε off leaves ε² of its variance behind, which must not drown the later axes."""
        if self.cloud.centred:
            variances, floor = self.cloud.exact(self.count)[0], 0.0
        else:  # those of the mean square, which eigh gives only down to its rounding
            variances, floor = self.cloud.whole.exact_variances, 1e-12
        variances = variances[state.epoch - 1 : self.count]
        real = variances[variances > floor * variances[0]]
        return min(SETTLED, 0.1 * math.sqrt(SETTLED * real[-1] / real[0])) if len(real) else SETTLED

    def turn(self, state: AxisState, steps: int) -> AxisState:
        X, C, w = self.data.X, state.covariance, state.weights.copy()
        if state.epoch not in self.schedules:
            gap = _gap(C) * (C.norm or 1)
            self.schedules[state.epoch] = self.rule.automatic_rate(gap, self._longest(state.components))
        m, most = len(X), self.most_epochs(state)
        # w is judged at the end of an epoch: of each at first, and later of about eight in every doubling.
        epoch = state.turns // m + 1
        spacing = 2 ** max(0, epoch.bit_length() - 4)
        judged = min(math.ceil(epoch / spacing) * spacing, most) * m
        inputs = X, (self.cloud.shift, self.cloud.scale, state.components), tuple(self.schedules[state.epoch])
        last = min(judged, state.turns + steps)
        turns, blown = _online_loop(self.rule.visit)(*inputs, state.turns, last, w, w.copy())
        axis = unit(w) if w.any() else w
        after = replace(state.turned(turns - state.turns, axis, w, sample=(turns - 1) % m), weights=w)
        if blown or turns < judged:
            return replace(after, outcome="diverged") if blown else after
        stretched = C.scaled_times(axis)
        if np.linalg.norm(stretched - (axis @ stretched) * axis) <= self._tolerance(state) * _gap(C):
            return self.finish(after, axis, "settled")
        return self.finish(after, axis, "limit") if turns == most * m else after
