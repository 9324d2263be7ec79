"""Charts of many runs at once: their curves on one clock, and the results of a sweep."""

import math
from collections.abc import Sequence

import numpy as np

from linviz.data import Bools, Floats
from linviz.narration import Numbers
from linviz.views.by_step import curve_box
from linviz.views.geometry import box_around, round_ticks
from linviz.views.marks import Bars, Colour, Mark, Path, Points, Still
from linviz.views.view import Coordinates, Moment, View, Viewport

_MOST_BARS = 36


class Chart(View[None]):
    """It belongs to no one run, and its coordinates are fixed."""

    def __init__(self, title: str, coordinates: Coordinates, marks: Sequence[Mark]) -> None:
        self.name = self.title = title
        self._coordinates, self._still = coordinates, Still(tuple(marks))
        self.lit: list[Mark] = []  # what is picked out, over the rest

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        return self._coordinates

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        return [self._still, *self.lit]


class Curves(Chart):
    title_names_x = True

    def __init__(self, title: str, curves: Sequence[tuple[Floats, Colour]]) -> None:
        box = curve_box(*np.vstack([xy for xy, _ in curves]).T)
        paths = [Path(xy, colour, 1.6 if len(xy) < 150 else 1) for xy, colour in curves]
        super().__init__(f"{title} by step", Coordinates(box, whole_x=True), paths)

    def light(self, time: int) -> None:
        self.lit = [Path(np.column_stack([[time, time], self._coordinates.box[2:]]), "muted", 1)]


class SweepChart(Chart):
    """`places` is where each run is drawn."""

    places: Floats

    def run_at(self, xy: Floats) -> int:
        return int(np.abs(self.places[:, 0] - xy[0]).argmin())

    def light(self, run: int | None) -> None:
        self.lit = [] if run is None else [Points(self.places[[run]], colour="cause", size=10)]


class Histogram(SweepChart):
    def __init__(self, title: str, results: Floats) -> None:
        low, high = results.min(), results.max()
        if (results == results.round()).all():  # each bar must hold as many whole numbers as the next
            width = float(math.ceil((high - low + 1) / _MOST_BARS))
            low -= 0.5
        else:
            width = (high - low) / (_MOST_BARS - 0.5) or abs(high) or 1.0
        bins = ((results - low) / width).astype(int)
        counts = np.bincount(bins).astype(float)
        centres = low + (np.arange(len(counts)) + 0.5) * width
        self._bins, self._results = bins, results
        self.places = np.column_stack([centres[bins], counts[bins]])
        box = (centres[0] - 1.5 * width, centres[-1] + 1.5 * width, 0, 1.12 * counts.max())
        mean = Path(np.column_stack([[results.mean()] * 2, box[2:]]), "ink", 1.6, "dash")
        ticks, remark = round_ticks(box[0], box[1], 7, width >= 1)
        coordinates = Coordinates(box, title.lower(), "runs", x_ticks=None if remark else ticks)
        super().__init__("Histogram", coordinates, [Bars(centres, counts, 0.86 * width), mean])

    def run_at(self, xy: Floats) -> int:
        """Of those in the nearest bar, the one whose result is nearest."""
        in_bar = np.flatnonzero(self._bins == self._bins[super().run_at(xy)])
        return int(in_bar[np.abs(self._results[in_bar] - xy[0]).argmin()])


class ByValue(SweepChart):
    """Runs that did not converge are hollow. `names` stands in for values that are not numbers."""

    def __init__(self, title: str, x: Floats, y: Floats, converged: Bools, ratios: bool, names: list[str]) -> None:
        x = np.log10(x) if ratios else x
        self.places = np.column_stack([x, y])
        left, right, _, _ = box_around(self.places, 0.06)
        ticks = tuple(zip(x.tolist(), names, strict=True)) if names else None
        marks: list[Mark] = [Path(self.places, "faint", 1.6)]
        if names:
            left, right, marks = -0.5, x[-1] + 0.5, [Bars(x, y, 0.5, alpha=0.25)]
        elif ratios:
            powers = np.arange(math.ceil(left), right, math.ceil((right - left) / 5))
            ticks = tuple((float(p), Numbers()(10.0**p)) for p in (powers if len(powers) > 1 else x[[0, -1]]))
        size = 8 if len(x) < 60 else 4
        for rows, hollow in ((converged, False), (~converged, True)):
            if rows.any():
                marks.append(Points(self.places[rows], colour="accent", size=size, hollow=hollow))
        box = (left, right, *curve_box(x, y)[2:])
        super().__init__("Sweep", Coordinates(box, title, x_ticks=ticks), marks)


class MeanByValue(ByValue):
    """Several runs have each value, and are drawn at their mean. It is hollow unless they all converged."""

    def __init__(self, title: str, x: Floats, y: Floats, converged: Bools) -> None:
        self.values, self._groups, counts = np.unique(x, return_inverse=True, return_counts=True)
        self.means, self._results = np.bincount(self._groups, y) / counts, y
        super().__init__(title, self.values, self.means, np.bincount(self._groups, converged) == counts, True, [])
        self.places = self.places[self._groups]

    def run_at(self, xy: Floats) -> int:
        """Of those with the nearest value, the one whose result is nearest to their mean."""
        group = self._groups[super().run_at(xy)]
        runs = np.flatnonzero(self._groups == group)
        return int(runs[np.abs(self._results[runs] - self.means[group]).argmin()])
