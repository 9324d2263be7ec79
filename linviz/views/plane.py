"""A plane through a classifier's data, and what a model looks like in it."""

from collections.abc import Callable
from typing import Any, TypeGuard

import numpy as np

from linviz.data import Floats, Ints, Problem
from linviz.models import Linear, TwoClasses
from linviz.views.geometry import clip, corners, joined, middle, size
from linviz.views.marks import Box, Picture
from linviz.views.view import Viewport

_NODES = 101  # each way, of the grid through which a curve is traced
_BLOCK = 10  # regions are tested first at the corners of blocks, this many cells wide


class Plane:
    """The point at xy is origin + xy·axes, in the space of `problem.points`."""

    def __init__(self, problem: Problem, origin: Floats, axes: Floats) -> None:
        self.problem, self.origin, self.axes = problem, origin, axes
        self._curves: dict[tuple[TwoClasses, Box], Any] = {}

    def project(self, points: Floats) -> Floats:
        return points @ self.axes.T - self.origin @ self.axes.T

    def features(self, xy: Floats) -> Floats:
        return self.problem.features(self.origin + xy @ self.axes)

    def flat(self, model: Linear) -> tuple[Floats, float]:
        """The normal and the bias of an unlifted model, as it acts in the plane."""
        return self.axes @ model.weights, float(model.bias + model.weights @ self.origin)

    def is_straight(self, model: TwoClasses) -> TypeGuard[Linear]:
        return isinstance(model, Linear) and not self.problem.lift

    def contour(self, model: TwoClasses, box: Box, level: float = 0) -> Floats:
        """Where the score equals `level`."""
        if not np.isfinite(model.parameters).all():
            return np.empty((0, 2))
        if self.is_straight(model):
            return clip(corners(box), *self.flat(model.shifted(-level).scaled_down()))[1]
        return joined(self._curve(model, box).lines(level / model.size))

    def side(self, model: TwoClasses, box: Box, sign: int = 1, level: float = 0) -> Floats:
        """The outline of where the score is above `level` or, with a `sign` of −1, below it."""
        if not model.shifted(-level).parameters.any() or not np.isfinite(model.parameters).all():
            return np.empty((0, 2))
        if self.is_straight(model):
            normal, bias = self.flat(model.shifted(-level).scaled_down())
            return clip(corners(box), sign * normal, sign * bias)[0]
        polygons, offsets = self._curve(model, box).filled(*sorted([level / model.size, sign * np.inf]))
        return joined(ring for xy, cuts in zip(polygons, offsets, strict=True) for ring in np.split(xy, cuts[1:-1]))

    def _curve(self, model: TwoClasses, box: Box) -> Any:
        """A frame asks for the sides, the boundary and the margins of one model, so the last few are kept."""
        import contourpy

        if (curve := self._curves.get((model, box))) is None:
            x, y = (middle(box) + np.linspace(-1.02, 1.02, _NODES)[:, None] * size(box) / 2).T
            curve = contourpy.contour_generator(x, y, model.scaled_down().on_grid(self.origin, self.axes, x, y))
            self._curves = dict(list(self._curves.items())[-3:]) | {(model, box): curve}
        return curve

    def regions(self, predict: Callable[[Floats], Ints], viewport: Viewport) -> Picture:
        """Each class's territory. Only the blocks that a border crosses are tested cell by cell."""
        cell = 1 if self.problem.X.shape[1] < 20 else 2 if self.problem.X.shape[1] < 100 else 5  # pixels
        across, up = (int(length / (cell * _BLOCK)) + 1 for length in (viewport.width, viewport.height))
        left, _, _, top = viewport.box
        pitch = size(viewport.box) / (across * _BLOCK, -up * _BLOCK)

        def at(rows: Any, columns: Any) -> Ints:
            xy = np.column_stack([columns.ravel(), rows.ravel()]) * pitch + (left, top)
            return predict(self.features(xy)).reshape(rows.shape)

        coarse = at(*np.mgrid[: up + 1, : across + 1] * _BLOCK)
        first = coarse[:-1, :-1]
        mixed = (first != coarse[1:, :-1]) | (first != coarse[:-1, 1:]) | (first != coarse[1:, 1:])
        codes = first.repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)
        rows, columns = np.nonzero(mixed.repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1))
        if len(rows):
            codes[rows, columns] = at(rows + 0.5, columns + 0.5)
        return Picture(codes, viewport.box, "classes", smooth=True)
