"""The rows alone, while they are too few for any algorithm."""

from __future__ import annotations

import numpy as np

from linviz.data.dataset import Dataset, Floats
from linviz.views.geometry import box_around, widened
from linviz.views.look import Look
from linviz.views.marks import Mark, Points
from linviz.views.scatter import Scatter, Surface, class_labels, column_axes, marker_size, shown_columns, wants_equal
from linviz.views.view import Coordinates, Moment, Viewport

_BLANK = (-0.5, 5.5, -0.5, 5.5)  # room for a textbook's small whole numbers


class BareView(Scatter[None]):
    def __init__(self, data: Dataset, look: Look) -> None:
        self.name, self.title, self.data = "data", "Data", data
        width = data.X.shape[1]
        self.columns = shown_columns(look, width)
        self._xy = data.X @ column_axes(self.columns, width).T
        self._box = box_around(self._xy) if len(data.X) > 1 else _BLANK
        self._equal = wants_equal(look, self._box)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        names = [self.data.columns[column] for column in self.columns] + [""]
        return Coordinates(widened(self._box, aspect) if self._equal else self._box, names[0], names[1], self._equal)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        size = marker_size(len(self._xy), viewport)
        return [Points(self._xy, self.data.codes, size=size, labels=class_labels(self.data)), *self.picked(moment)]

    def positions(self, moment: Moment) -> Floats:
        return self._xy

    def surface(self, moment: Moment) -> Surface:
        width = self.data.X.shape[1]
        return Surface.of(self.columns, np.zeros(width), np.ones(width))
