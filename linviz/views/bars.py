"""Vectors as bars: PCA's loadings, its variances, and a classifier's weights."""

from typing import Any, ClassVar

import numpy as np

from linviz.data import Floats, subscripted
from linviz.engine import Run
from linviz.models import Linear, ManyClasses, Scorer, Subspace
from linviz.narration.axes import spread_name
from linviz.views.geometry import GAP
from linviz.views.marks import Arrow, Bars, Colour, Mark, Path, Segments, Text
from linviz.views.scores import present_axis, signed_like
from linviz.views.view import FLAT, Coordinates, Moment, View, Viewport, named_ticks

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
    return [ticks, Path(GAP, "exact", 2, label=label)]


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


class LoadingsView(View[Subspace]):
    needs, title_names_x = Subspace, True
    offers: ClassVar = {"loadings": "Loadings by column"}

    def prepare(self) -> None:
        exact = self.model.cloud.whole.exact_axes[: self.model.count]
        self._extent, self._names = 1.2 * max(_largest(self.overview.weights), _largest(exact)), self.run.data.columns

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        box = (-0.7, len(self._names) - 0.3, -self._extent, self._extent)
        ticks = named_ticks(self._names, _MOST_NAMED if aspect < FLAT else 5)
        return Coordinates(box, "column", self.spell(moment, subscripted("w", moment.shown.epoch)), x_ticks=ticks)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        w, exact = present_axis(moment), self.at(moment.shown).exact_axis
        x = np.arange(len(w), dtype=float)
        marks, ends = [_bars(x, w, "accent"), _floor(viewport)], w
        if moment.look.exact and exact is not None and len(w) <= _MOST_BARS:
            exact = signed_like(exact, w)
            marks += _levels(x, exact, "exact answer")
            ends = np.where(exact * w > w * w, exact, w)
        if viewport.roomy and len(w) <= _MOST_NAMED:
            marks += _values(x, ends, [moment.write(value) for value in w], viewport)
        return marks


class ScreeView(View[Subspace]):
    needs, uses_overview, title_names_x = Subspace, False, True
    offers: ClassVar = {"scree": "Scree plot: variance by axis"}

    def prepare(self) -> None:
        cloud, self._count = self.model.cloud, self.model.count
        self._total = cloud.whole.measured_total or 1.0  # about the origin, if the data is not centred
        self._exact = cloud.whole.exact_variances[: max(_SCREE, self._count)]
        self._top = 1.25 * (self._exact[0] if cloud.shift.any() else cloud.whole.norm) or 1.0
        self._width, self._measured = len(self.model.axis), spread_name(cloud)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        label = f"axis, of {self._width:,}" if self._width > len(self._exact) else "axis"
        ticks = named_ticks(range(1, len(self._exact) + 1), _MOST_NAMED, 1)
        return Coordinates((0.3, len(self._exact) + 0.7, 0, self._top), label, self._measured, x_ticks=ticks)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        model, before = self.at(moment.state), self.at(moment.before)
        start = before.variance if before.number == model.number else 0
        heights = np.r_[model.variances[: model.number - 1], start + (model.variance - start) * moment.moved]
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


class WeightBarsView(View[Scorer]):
    """The model's weights end to end, the bias first in each vector."""

    needs, title_names_x = (Linear, ManyClasses), True

    @classmethod
    def titles(cls, run: Run, model: Scorer) -> dict[str, str]:
        return {"bars": "Weights by column" if isinstance(model, Linear) else "Stacked weights, vector by vector"}

    def prepare(self) -> None:
        self._extent = 1.25 * max(_largest(self._vectors(state)) for state in self.overview.states)
        last = self.at(self.overview.states[-1])  # a team grows, and has its room from the start
        self._shape = self._vectors(self.overview.states[-1]).shape
        self._by_class = isinstance(last, ManyClasses) and last.by_class

    def _vectors(self, state: Any) -> Floats:
        return np.atleast_2d(self.at(state).parameters)[:, int(not self.model.space.has_bias) :]

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        (count, size), problem = max(self._shape, self._vectors(moment.shown).shape), self.model.problem
        most = _MOST_NAMED if aspect < FLAT or count > 1 else 6
        box = (-0.8, count * (size + 1) - 1.2, -self._extent, self._extent)
        has_bias = self.model.space.has_bias
        if isinstance(self.model, Linear):
            return Coordinates(box, "column", "weight", x_ticks=named_ticks(["bias"] * has_bias + problem.names, most))
        names = problem.classes if self._by_class else range(1, count + 1)
        ticks = tuple((place * (size + 1) + (size - 1) / 2, name) for place, name in named_ticks(names, most))
        label = f"{'class' if self._by_class else 'member'}{', each with its bias first' * has_bias}"
        return Coordinates(box, label, "weight", x_ticks=ticks)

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
        if now.size <= 40 and np.isfinite([old, new]).all() and not moment.ended:
            changes = zip(x.flat, old.flat, (old + (new - old) * moment.added).flat, strict=True)
            width = 2 if viewport.roomy else 1.4
            marks += [Arrow((at, start), (at, end), "cause", width) for at, start, end in changes]
        if viewport.roomy and now.size <= 40:
            marks += _values(x.ravel(), now.ravel(), [moment.write(value) for value in now.flat], viewport)
        return marks
