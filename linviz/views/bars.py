"""Vectors as bars: PCA's loadings, its variances, and a classifier's weights."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.algorithms.parts.axes import AxisStepper
from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.data.dataset import Floats, subscripted
from linviz.engine.run import Run
from linviz.engine.state import Block
from linviz.engine.stepper import Stepper
from linviz.views.aids import FLAT, named_ticks
from linviz.views.basis import present_axis, signed_like
from linviz.views.boundary_3d import has_class_weights
from linviz.views.look import Look
from linviz.views.marks import Arrow, Bars, Colour, Mark, Path, Segments, Text
from linviz.views.view import Frame, Moment, View, Viewport

_WIDTH = 0.72
_MOST_BARS = 200  # more are drawn as lines, and only the tallest in each stretch
_MOST_NAMED = 13
_SCREE = 12  # variances that are shown at least


def _bars(x: Floats, heights: Floats, colour: Colour, most: int = _MOST_BARS) -> Mark:
    heights = np.where(np.isfinite(heights), heights, 0)
    if len(x) <= most:
        return Bars(x, heights, _WIDTH, colour)
    starts = np.arange(0, len(x), len(x) // (4 * most) + 1)
    lows, highs = np.minimum.reduceat(heights, starts).clip(max=0), np.maximum.reduceat(heights, starts).clip(min=0)
    return Segments(np.column_stack([x[starts], lows]), np.column_stack([x[starts], highs]), colour)


def _levels(x: Floats, heights: Floats, label: str) -> list[Mark]:
    """The exact answer, as a tick across each bar."""
    ticks = Segments(np.column_stack([x - 0.45, heights]), np.column_stack([x + 0.45, heights]), "exact", 2)
    return [ticks, Path(np.empty((0, 2)), "exact", 2, label=label)]


def _floor(viewport: Viewport) -> Mark:
    return Path(np.column_stack([viewport.box[:2], (0, 0)]), "muted", 1)


def _values(x: Floats, heights: Floats, texts: list[str], viewport: Viewport) -> list[Mark]:
    """Numbers at the ends of the bars, if they fit."""
    if 7 * max(map(len, texts), default=0) > 1 / viewport.pixel[0]:
        return []
    ends = zip(x.tolist(), heights.tolist(), texts, strict=True)
    return [Text((at, y), text, "ink", (0.5, 1.15 if y >= 0 else -0.15)) for at, y, text in ends if np.isfinite(y)]


def _largest(values: Floats) -> float:
    sizes = np.abs(values)
    return float(sizes.max(initial=0, where=sizes < 1e140)) or 1.0


class LoadingsView(View):
    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        return {"loadings": "Loadings by column"} if isinstance(stepper, AxisStepper) else {}

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        super().__init__(name, run, look, survey)
        assert isinstance(run.stepper, AxisStepper)
        exact = run.stepper.cloud.whole.exact_axes[: run.stepper.count]
        self._reach = 1.2 * max(_largest(survey.weights), _largest(exact))
        self._names = run.stepper.data.columns

    def frame(self, moment: Moment, aspect: float) -> Frame:
        box = (-0.7, len(self._names) - 0.3, -self._reach, self._reach)
        ticks = named_ticks(self._names, _MOST_NAMED if aspect < FLAT else 5)
        return Frame(box, "column", subscripted("w", moment.shown.epoch), x_ticks=ticks)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        w, spread = present_axis(moment), moment.shown.spread
        x = np.arange(len(w), dtype=float)
        marks, ends = [_bars(x, w, "accent"), _floor(viewport)], w
        if moment.look.exact and not spread.used_up and len(best := spread.best_axes) == 1 and len(w) <= _MOST_BARS:
            exact = signed_like(best[0], w)
            marks += _levels(x, exact, "exact answer")
            ends = np.where(exact * w > w * w, exact, w)
        if viewport.roomy and len(w) <= _MOST_NAMED:
            marks += _values(x, ends, [moment.write(value) for value in w], viewport)
        return marks


class ScreeView(View):
    uses_survey = False

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        return {"scree": "Scree plot: variance by axis"} if isinstance(stepper, AxisStepper) else {}

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        super().__init__(name, run, look, survey)
        assert isinstance(run.stepper, AxisStepper)
        whole, self._count = run.stepper.cloud.whole, run.stepper.count
        self._total = whole.measured_total or 1.0  # about the origin, if the data is not centred
        self._exact = whole.exact_variances[: max(_SCREE, self._count)]
        self._top = 1.25 * (self._exact[0] if run.stepper.cloud.shift.any() else whole.size) or 1.0
        self._width, self._measured = run.stepper.data.X.shape[1], run.stepper.cloud.spread_name

    def frame(self, moment: Moment, aspect: float) -> Frame:
        label = f"axis, of {self._width:,}" if self._width > len(self._exact) else "axis"
        ticks = named_ticks(range(1, len(self._exact) + 1), _MOST_NAMED, 1)
        return Frame((0.3, len(self._exact) + 0.7, 0, self._top), label, self._measured, x_ticks=ticks)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state, before = moment.state, moment.before
        start = before.variance if before.epoch == state.epoch else 0
        heights = np.r_[state.variances[: state.epoch - 1], start + (state.variance - start) * moment.moved]
        x = np.arange(1.0, len(heights) + 1)
        marks = [_bars(x[:-1], heights[:-1], "muted"), _bars(x[-1:], heights[-1:], "accent")]
        tops = heights
        if moment.look.exact:
            places = np.arange(1.0, len(self._exact) + 1)
            marks = [_bars(places, self._exact, "faint"), *marks, *_levels(places, self._exact, "exact answer")]
            tops = np.fmax(heights, np.resize(self._exact, len(heights)))
        if len(x) <= 2 * _MOST_NAMED:
            form = ".1%" if viewport.roomy else ".0%"
            marks += _values(x, tops, [format(height / self._total, form) for height in heights], viewport)
        return marks

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int | None:
        """The step that finishes this axis."""
        axis = round(xy[0])
        return self.run.epoch_start(axis + 1) - 1 if 1 <= axis <= self._count else None


class WeightBarsView(View):
    """The model's weights end to end, the bias first in each vector."""

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        if not isinstance(stepper, ClassifierStepper):
            return {}
        return {"bars": "Weights by column" if stepper.one_line else "Stacked weights, vector by vector"}

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        super().__init__(name, run, look, survey)
        assert isinstance(run.stepper, ClassifierStepper)
        self.stepper: ClassifierStepper[Any] = run.stepper
        self._reach = 1.25 * max(_largest(self._vectors(state)) for state in survey.states)
        self._shape = self._vectors(survey.states[-1]).shape  # a team grows, and has its room from the start
        self._by_class = has_class_weights(self.stepper, survey.states[-1])

    def _vectors(self, state: Any) -> Floats:
        return np.atleast_2d(self.stepper.model(state))

    def frame(self, moment: Moment, aspect: float) -> Frame:
        (count, size), problem = max(self._shape, self._vectors(moment.shown).shape), self.stepper.problem
        most = _MOST_NAMED if aspect < FLAT or count > 1 else 6
        box = (-0.8, count * (size + 1) - 1.2, -self._reach, self._reach)
        if self.stepper.one_line:
            return Frame(box, "column", "weight", x_ticks=named_ticks(["bias", *problem.names], most))
        names = problem.classes if self._by_class else range(1, count + 1)
        ticks = tuple((place * (size + 1) + (size - 1) / 2, name) for place, name in named_ticks(names, most))
        return Frame(
            box, f"{'class' if self._by_class else 'member'}, each with its bias first", "weight", x_ticks=ticks
        )

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        old, new = self._vectors(moment.before), self._vectors(moment.state)
        if old.shape != new.shape:
            old = new = self._vectors(moment.shown)
        now = new if moment.moved == 1 else old + (new - old) * moment.moved
        count, size = now.shape
        x = np.arange(count)[:, None] * (size + 1.0) + np.arange(size)
        if self._by_class:
            marks = [_bars(x[code], now[code], code, max(2, _MOST_BARS // count)) for code in range(count)]
        else:
            marks = [_bars(x.ravel(), now.ravel(), "accent")]
        marks.append(_floor(viewport))
        if now.size <= 40 and np.isfinite([old, new]).all() and not (moment.state.outcome and moment.t == 1):
            changes = zip(x.flat, old.flat, (old + (new - old) * moment.added).flat, strict=True)
            marks += [
                Arrow((at, start), (at, end), "cause", 2 if viewport.roomy else 1.4) for at, start, end in changes
            ]
        if viewport.roomy and now.size <= 40:
            marks += _values(x.ravel(), now.ravel(), [moment.write(value) for value in now.flat], viewport)
        return marks
