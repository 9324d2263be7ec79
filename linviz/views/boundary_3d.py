"""A classifier in three columns, which can be turned. Lifted columns count, so a curve is seen to be a plane."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.data.dataset import Floats
from linviz.engine.stepper import Stepper
from linviz.explain.hints import Bell, Boundary
from linviz.views.aids import Latest, sample_note, sentences
from linviz.views.boundary import BoundaryView
from linviz.views.classifier_marks import hint_marks
from linviz.views.cube import Cube, bounds_around
from linviz.views.geometry import clip
from linviz.views.look import Look
from linviz.views.marks import MOST_MARKERS, Arrow, Box, Mark, Path, Points
from linviz.views.plane import Plane
from linviz.views.scatter import column_axes, marker_size, shown_columns, thinned
from linviz.views.view import Frame, Moment, Viewport

_MOST_WALLED = 5  # classes between which the borders are drawn


def has_class_weights(stepper: ClassifierStepper[Any], state: Any) -> bool:
    """Whether the model is a weight vector for each class, of which the largest score wins."""
    model, X = stepper.model(state), stepper.X[:20]
    if model.shape != (len(stepper.problem.classes), X.shape[1] + 1):
        return False
    scores, linear = stepper.class_scores(state, X), model[:, 1:] @ X.T + model[:, :1]
    return scores.shape == linear.shape and np.allclose(scores, linear, atol=1e-9 * np.abs(linear).max())


class Solid(Plane):
    """The point at xyz in the cube has the features origin + xyz·picks. A boundary shows as its cut of the cube."""

    def __init__(self, view: BoundaryView3D, cube: Cube) -> None:
        super().__init__(view.problem, view.slice_origin, cube.turn @ view.picks)
        self.cube, self._picks = cube, view.picks

    def project(self, points: Floats) -> Floats:
        return self.cube.screen(self.problem.features(points) @ self._picks.T)

    def flat(self, weights: Floats) -> Floats:
        return np.array([weights[0] + weights[1:] @ self.origin, *self._picks @ weights[1:]])

    def line(self, weights: Floats, box: Box) -> Floats:
        return self.cube.outline(self.cube.cut(self.flat(weights)))

    def side(self, weights: Floats, box: Box) -> Floats:
        return np.empty((0, 2))


class BoundaryView3D(BoundaryView):
    fixed_plane = False
    turnable = True

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        wide = isinstance(stepper, ClassifierStepper) and stepper.X.shape[1] > 2
        return {"3d": "Three columns, in 3-D"} if wide else {}

    @property
    def column_names(self) -> list[str]:
        return self.problem.names

    def _lay_out(self, look: Look) -> None:
        X = self.problem.X
        self.columns = shown_columns(look, X.shape[1], 3)
        self.picks = column_axes(self.columns, X.shape[1])
        self.slice_origin = self.stepper.column_moments[0] * (1 - self.picks.sum(axis=0))
        names = self.problem.point_names + self.problem.names[self.width :]
        self.names = [names[column] for column in self.columns]
        self._xyz, self._few = X[:, self.columns], thinned(len(X), 3)
        self._bounds = bounds_around(self._xyz)
        self._seen: Latest[Floats] = Latest()
        self._positions: Latest[Floats] = Latest()

    def frame(self, moment: Moment, aspect: float) -> Frame:
        sliced = self.slice_note("the mean of the other columns") if self.problem.X.shape[1] > 3 else ""
        note = sentences(sliced, sample_note(len(self._xyz[self._few]), len(self._xyz)))
        return Cube(self._bounds, moment.look).frame(moment, aspect, note)

    def plane_at(self, moment: Moment) -> Solid:
        return Solid(self, Cube(self._bounds, moment.look))

    def points_at(self, moment: Moment, plane: Plane) -> tuple[Floats, slice]:
        assert isinstance(plane, Solid)
        return self._seen.get(plane.axes.tobytes(), lambda: plane.cube.screen(self._xyz[self._few])), self._few

    def positions(self, moment: Moment) -> Floats:
        cube = Cube(self._bounds, moment.look)
        return self._positions.get(cube.turn.tobytes(), lambda: cube.screen(self._xyz))

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        solid, box = self.plane_at(moment), viewport.box
        old, line = self.lines(moment)
        hints = self.stepper.hints(moment.before, moment.state)
        marks = solid.cube.marks(self.names, viewport)
        points = self._points(moment, solid, hints, viewport)
        marks += points
        if line is not None:
            marks += self._sheet(solid, line, points, viewport)
        if not self.one_line:
            marks += self._walls(solid, moment.shown)
        for hint in hints if moment.shown is moment.state else self.stepper.hints(moment.before, moment.before):
            member = isinstance(hint, Boundary) and hint.role == "member"  # many outlines only tangle
            if not member and not (isinstance(hint, Bell) and self.problem.lift):
                marks += hint_marks(hint, line, solid, moment, viewport)
        if viewport.roomy and not (moment.state.outcome and moment.t == 1):
            marks += self.ghost(old, solid, viewport)
        if (guess := self.guess(moment)) is not None:
            marks.append(Path(solid.line(guess, box), "guess", 3, "dash", label="your guess"))
        return marks + self._causes(moment, solid, hints, viewport) + self.picked(moment)

    def _sheet(self, solid: Solid, line: Floats, points: list[Mark], viewport: Viewport) -> list[Mark]:
        """The boundary veils the points behind it, and those in front are drawn again over it."""
        cube, flat = solid.cube, solid.flat(line)
        polygon = cube.cut(flat)
        if not len(polygon):
            return []
        flat = flat / np.abs(flat).max()
        marks = veil(cube.outline(polygon), viewport)
        whole = points[0]
        if isinstance(whole, Points) and len(whole.xy) == len(self._xyz) <= MOST_MARKERS:
            front = (self._xyz @ flat[1:] + flat[0]) * (flat[1:] @ cube.towards_eye) >= 0
            flagged = None if whole.flagged is None else whole.flagged[front]
            size = marker_size(len(whole.xy), viewport)
            marks.append(Points(whole.xy[front], self.problem.codes[front], size=size, flagged=flagged))
        if viewport.roomy:
            foot, normal = polygon.mean(axis=0), flat[1:] / np.abs(flat[1:]).max()
            tip = foot + 0.4 * normal / np.linalg.norm(normal / cube.scale)
            marks.append(Arrow(cube.screen(foot), cube.screen(tip), text="w"))
        return marks

    def _walls(self, solid: Solid, state: Any) -> list[Mark]:
        """Where two classes tie for the largest score."""
        if len(self.problem.classes) > _MOST_WALLED or not has_class_weights(self.stepper, state):
            return []
        W = np.array([solid.flat(weights) for weights in self.stepper.model(state)])
        marks: list[Mark] = []
        for first, second in combinations(range(len(W)), 2):
            wall = solid.cube.cut(W[first] - W[second])
            for other in set(range(len(W))) - {first, second}:
                wall = clip(wall, W[first] - W[other])[0]
            marks.append(Path(solid.cube.outline(wall), "muted", 1.4, fill=0.13, label="borders"))
        return marks


def veil(outline: Floats, viewport: Viewport) -> list[Mark]:
    """A boundary plane, as a sheet of frosted glass."""
    frost = Path(outline, "paper", 0, fill=0.4)
    return [frost, replace(frost, colour="ink", width=2 if viewport.roomy else 1.3, fill=0.07, label="boundary")]
