"""A plane through a classifier's data, and what a weight vector looks like in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from linviz.data.dataset import Floats, Ints
from linviz.data.problem import Problem
from linviz.views.geometry import GAP, clip, corners, middle, size
from linviz.views.marks import Box, Picture
from linviz.views.view import Viewport

_BLOCK = 10  # regions are tested first at the corners of blocks, this many cells wide


class Plane:
    """The point at xy is origin + xy·axes, in the space of `problem.points`."""

    def __init__(self, problem: Problem, origin: Floats, axes: Floats) -> None:
        self.problem, self.origin, self.axes = problem, origin, axes

    def project(self, points: Floats) -> Floats:
        return points @ self.axes.T - self.origin @ self.axes.T

    def features(self, xy: Floats) -> Floats:
        return self.problem.features(self.origin + xy @ self.axes)

    def flat(self, weights: Floats) -> Floats:
        """Unlifted weights as they act in the plane: (b, a₁, a₂)."""
        return np.array([weights[0] + weights[1:] @ self.origin, *self.axes @ weights[1:]])

    def line(self, weights: Floats, box: Box) -> Floats:
        """Where the score is zero."""
        if not np.isfinite(weights).all():
            return np.empty((0, 2))
        if self.problem.lift:
            return _joined(self._contours(weights, box).lines(0))
        return clip(corners(box), self.flat(_tamed(weights)))[1]

    def side(self, weights: Floats, box: Box) -> Floats:
        """The outline of where the score is positive."""
        if not weights.any() or not np.isfinite(weights).all():
            return np.empty((0, 2))
        if self.problem.lift:
            polygons, offsets = self._contours(weights, box).filled(0, np.inf)
            pieces = [np.split(xy, cuts[1:-1]) for xy, cuts in zip(polygons, offsets, strict=True)]
            return _joined([ring for rings in pieces for ring in rings])
        return clip(corners(box), self.flat(_tamed(weights)))[0]

    def _contours(self, weights: Floats, box: Box) -> Any:
        import contourpy

        # In a plane the lifted score is a quadratic, so nine values give it everywhere.
        nodes = np.stack(np.meshgrid([-1.0, 0, 1], [-1.0, 0, 1]), axis=-1).reshape(-1, 2)
        weights = _tamed(weights)
        values = self.features(middle(box) + nodes * size(box) / 2) @ weights[1:] + weights[0]
        u = np.linspace(-1.02, 1.02, 101)
        basis = np.column_stack([u * (u - 1) / 2, 1 - u * u, u * (u + 1) / 2])
        x, y = (middle(box) + u[:, None] * size(box) / 2).T
        return contourpy.contour_generator(x, y, basis @ values.reshape(3, 3) @ basis.T)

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


def _tamed(weights: Floats) -> Floats:
    """The same boundary, from weights that cannot overflow."""
    return np.asarray(weights / (np.abs(weights).max() or 1))


def _joined(pieces: list[Floats]) -> Floats:
    return np.vstack([np.empty((0, 2)), *(part for piece in pieces for part in (piece, GAP))])
