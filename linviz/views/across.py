"""The plane spanned by w and the main direction across it, in which every point is on its true side."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.algorithms.parts.twist import TwistStepper
from linviz.data.dataset import Floats
from linviz.engine.stepper import Stepper
from linviz.views.boundary import BoundaryView
from linviz.views.geometry import widened
from linviz.views.look import Look
from linviz.views.marks import Mark
from linviz.views.plane import Plane
from linviz.views.scatter import main_axes, thinned
from linviz.views.view import Frame, Moment, Viewport


class AcrossView(BoundaryView):
    fixed_plane = False

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        if not isinstance(stepper, ClassifierStepper) or not stepper.one_line or stepper.problem.lift:
            return {}
        return {"across": "Along and across w"} if stepper.problem.points.shape[1] > 2 else {}

    def _lay_out(self, look: Look) -> None:
        points = self.problem.points
        self.columns, self._few = (), thinned(*points.shape)
        self._axes = main_axes(points, 6)
        self._spread = self._axes * ((points[self._few] - self.mean) @ self._axes.T).std(axis=0)[:, None]
        self._spread /= np.abs(self._spread).max() or 1
        self.plane = Plane(self.problem, self.mean, self._axes[:2])
        # The cloud turns about its mean, so the box must hold it at any angle.
        reach = 1.15 * float(np.abs(self.plane.project(points)).max()) or 1.0
        self.box = (-reach, reach, -reach, reach)
        self._at_rest: tuple[bytes, Floats] | None = None

    def frame(self, moment: Moment, aspect: float) -> Frame:
        labels = "along w, from the mean", "across w"
        note = "The view turns with w, so the boundary is exactly a line and every point is on its true side."
        if self._followed(moment) is None:
            labels = "first principal axis", "second principal axis"
            note = "There is no boundary to turn with, so this is the principal plane."
        elif isinstance(self.stepper, TwistStepper):
            name = self.stepper.model_name
            labels = f"along the {name}'s w, from the mean", "across it"
            note = f"The view turns with the {name}, so every point is on its true side of that line."
        return Frame(widened(self.box, aspect), *labels, True, note)

    def _followed(self, moment: Moment) -> Floats | None:
        """The weights that the view turns with, if they make a boundary."""
        line = self.lines(moment)[1] if self.stepper.predicts_with_weights else self.stepper.model(moment.shown)
        return line if line is not None and line[1:].any() and np.isfinite(line).all() else None

    def plane_at(self, moment: Moment) -> Plane:
        if (line := self._followed(moment)) is None:
            return self.plane
        along = line[1:] / np.abs(line[1:]).max()
        along /= np.linalg.norm(along)
        # The second axis is only a fallback, for data that has no spread across w.
        candidates = np.vstack([self._spread, 1e-9 * self._axes[:2]])
        across = np.linalg.svd(candidates - np.outer(candidates @ along, along), full_matrices=False).Vh[0]
        if across @ (self._axes[0] + 0.6 * self._axes[1]) < 0:
            across = -across
        return Plane(self.problem, self.mean, np.array([along, across]))

    def points_at(self, moment: Moment, plane: Plane) -> tuple[Floats, slice]:
        if moment.hurried or moment.t < 1:
            return plane.project(self.problem.points[self._few]), self._few
        if self._at_rest is None or self._at_rest[0] != plane.axes.tobytes():
            self._at_rest = plane.axes.tobytes(), plane.project(self.problem.points)
        return self._at_rest[1], slice(None)

    def positions(self, moment: Moment) -> Floats:
        rest = Moment(moment.before, moment.state, moment.look, moment.survey)
        return self.points_at(rest, self.plane_at(rest))[0]

    def ghost(self, old: Floats | None, plane: Plane, viewport: Viewport) -> list[Mark]:
        return []  # the old boundary is no line here: its trace would put points on false sides
