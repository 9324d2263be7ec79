"""A classifier in three columns, which can be turned. Lifted columns count, so a curve is seen to be a plane."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Linear, ManyClasses, Scorer, TwoClasses
from linviz.narration.story import Boundary, ClassGaussian
from linviz.views.boundary import BoundaryView
from linviz.views.classifier_marks import hint_marks
from linviz.views.cube import Cube, bounds_around
from linviz.views.geometry import clip
from linviz.views.marks import MOST_MARKERS, Box, Mark, Path, Points
from linviz.views.plane import Plane
from linviz.views.scatter import column_axes, thinned
from linviz.views.view import Coordinates, Memo, Moment, Viewport, sample_note, sentences

_MOST_WALLED = 5  # classes between which the borders are drawn


class Solid(Plane):
    """The point at xyz in the cube has the features origin + xyz·picks. A boundary shows as its cut of the cube."""

    def __init__(self, view: BoundaryView3D, cube: Cube) -> None:
        super().__init__(view.problem, view.slice_origin, cube.turn @ view.picks)
        self.cube, self._picks = cube, view.picks

    def project(self, points: Floats) -> Floats:
        return self.cube.screen(self.problem.features(points) @ self._picks.T)

    def flat(self, model: Linear) -> tuple[Floats, float]:
        return self._picks @ model.weights, float(model.bias + model.weights @ self.origin)

    def contour(self, model: Any, box: Box, level: float = 0) -> Floats:
        return self.cube.outline(self.cube.cut(*self.flat(model.shifted(-level).scaled_down())))

    def side(self, model: TwoClasses, box: Box, sign: int = 1, level: float = 0) -> Floats:
        return np.empty((0, 2))


class BoundaryView3D(BoundaryView):
    needs, fixed_plane, turnable = (Linear, ManyClasses), False, True

    @classmethod
    def titles(cls, run: Run, model: Scorer) -> dict[str, str]:
        return {"3d": "Three columns, in 3-D"} if model.problem.X.shape[1] > 2 else {}

    @property
    def column_names(self) -> list[str]:
        return self.problem.names

    def _lay_out(self) -> None:
        X = self.problem.X
        self.columns = self.look.columns(X.shape[1], 3)
        self.picks = column_axes(self.columns, X.shape[1])
        self.slice_origin = self.problem.column_moments[0] * (1 - self.picks.sum(axis=0))
        names = self.problem.point_names + self.problem.names[self.width :]
        self.names = [names[column] for column in self.columns]
        self._xyz, self._few = X[:, self.columns], thinned(len(X), 3)
        self._bounds = bounds_around(self._xyz)
        self._seen: Memo[Floats] = Memo()
        self._positions: Memo[Floats] = Memo()

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        sliced = self.slice_note("the mean of the other columns", moment) if self.problem.X.shape[1] > 3 else ""
        note = sentences(sliced, sample_note(len(self._xyz[self._few]), len(self._xyz)))
        return Cube(self._bounds, moment.look).coordinates(moment, aspect, note)

    def plane_at(self, moment: Moment) -> Solid:
        return Solid(self, Cube(self._bounds, moment.look))

    def points_at(self, moment: Moment, plane: Plane) -> tuple[Floats, slice]:
        assert isinstance(plane, Solid)
        return self._seen.get(plane.axes.tobytes(), lambda: plane.cube.screen(self._xyz[self._few])), self._few

    def positions(self, moment: Moment) -> Floats:
        cube = Cube(self._bounds, moment.look)
        return self._positions.get(cube.turn.tobytes(), lambda: cube.screen(self._xyz))

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        solid, (old, learner), (hints, standing) = self.plane_at(moment), self.learners(moment), self.hints(moment)
        points, model = self._points(moment, solid, hints, viewport), self.at(moment.shown)
        marks = solid.cube.marks(self.names, viewport) + points
        if learner is not None:
            marks += self._sheet(moment, solid, learner, points, viewport)
        if isinstance(model, ManyClasses) and model.by_class and len(model.parameters) <= _MOST_WALLED:
            marks += _walls(solid, model)
        for hint in standing:
            member = isinstance(hint, Boundary) and hint.role == "member"  # many outlines only tangle
            if not member and not (isinstance(hint, ClassGaussian) and self.problem.lift):
                marks += hint_marks(hint, learner, solid, moment, viewport)
        if viewport.roomy and not moment.ended:
            marks += self.ghost(old if moment.moved else None, solid, viewport)
        return marks + self._causes(moment, solid, hints, viewport) + self.picked(moment)

    def _sheet(
        self, moment: Moment, solid: Solid, learner: Linear, points: list[Mark], viewport: Viewport
    ) -> list[Mark]:
        """The boundary veils the points behind it, and those in front are drawn again over it."""
        cube, (normal, bias) = solid.cube, solid.flat(learner.scaled_down())
        if not len(polygon := cube.cut(normal, bias)):
            return []
        marks = veil(cube.outline(polygon), viewport)
        whole = points[0]
        if isinstance(whole, Points) and len(whole.xy) == len(self._xyz) <= MOST_MARKERS:
            front = (self._xyz @ normal + bias) * (normal @ cube.towards_eye) >= 0
            marks.append(replace(whole.take(front), labels=(), flag_label=""))
        if viewport.roomy:
            foot, normal = polygon.mean(axis=0), normal / np.abs(normal).max()
            tip = foot + 0.4 * normal / np.linalg.norm(normal / cube.scale)
            marks.append(self.arrow(moment, cube.screen(foot), cube.screen(tip)))
        return marks


def _walls(solid: Solid, model: ManyClasses) -> list[Mark]:
    """Where two classes tie for the largest score."""
    W = model.parameters

    def advantage(first: int, second: int) -> tuple[Floats, float]:
        return solid.flat(Linear(model.space, W[first] - W[second]).scaled_down())

    marks: list[Mark] = []
    for first, second in combinations(range(len(W)), 2):
        wall = solid.cube.cut(*advantage(first, second))
        for other in set(range(len(W))) - {first, second}:
            wall = clip(wall, *advantage(first, other))[0]
        marks.append(Path(solid.cube.outline(wall), "muted", 1.4, fill=0.13, label="borders"))
    return marks


def veil(outline: Floats, viewport: Viewport) -> list[Mark]:
    """A boundary plane, as a sheet of frosted glass."""
    frost = Path(outline, "paper", 0, fill=0.4)
    return [frost, replace(frost, colour="ink", width=2 if viewport.roomy else 1.3, fill=0.07, label="boundary")]
