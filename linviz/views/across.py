"""The plane spanned by w and the main direction across it, in which every point is on its true side."""

from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Linear, Scorer, TwoClasses
from linviz.views.boundary import BoundaryView
from linviz.views.geometry import box_around, widened
from linviz.views.marks import Mark
from linviz.views.plane import Plane
from linviz.views.scatter import UNEQUAL, main_axes, thinned
from linviz.views.view import Coordinates, Memo, Moment, Viewport, sentences


class AcrossView(BoundaryView):
    needs, fixed_plane = Linear, False

    @classmethod
    def titles(cls, run: Run, model: Scorer) -> dict[str, str]:
        return {"across": "Along and across w"} if model.problem.points.shape[1] > 2 and not model.problem.lift else {}

    def _lay_out(self) -> None:
        points = self.problem.points
        self.columns, self._few = (), thinned(*points.shape)
        self._axes = main_axes(points, 6)
        self._spread = self._axes * ((points[self._few] - self.mean) @ self._axes.T).std(axis=0)[:, None]
        self._spread /= np.abs(self._spread).max() or 1
        self.plane = Plane(self.problem, self.mean, self._axes[:2])
        # The cloud turns about its mean, so the box must hold it at any angle.
        extent = 1.15 * float(np.abs(self.plane.project(points)).max()) or 1.0
        self.box = (-extent, extent, -extent, extent)
        self.equal = self.look.wants_equal(box_around(self.plane.project(points[self._few])))
        self._at_rest: Memo[Floats] = Memo()

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        labels = "along w, from the mean", "across w"
        note = "The view turns with w, so the boundary is exactly a line and every point is on its true side."
        if self._followed(moment) is None:
            labels = "first principal axis", "second principal axis"
            note = "There is no boundary to turn with, so this is the principal plane."
        elif name := self.narrator.model_name:
            labels = f"along the {name}'s w, from the mean", "across it"
            note = f"The view turns with the {name}, so every point is on its true side of that line."
        across, up, note = (self.spell(moment, text) for text in (*labels, note))
        if self.equal:
            return Coordinates(widened(self.box, aspect), across, up, True, note)
        # A cloud as thin as a needle would be a sliver at most angles, so each scale follows it.
        box = box_around(self.plane_at(moment).project(self.problem.points[self._few]))
        return Coordinates(box, across, up, False, sentences(note, UNEQUAL))

    def _followed(self, moment: Moment) -> Linear | None:
        """The model that the view turns with, if it has a boundary."""
        model: Any = self.learners(moment)[1] if self.run.stepper.predicts_with_weights else self.at(moment.shown)
        return model if model is not None and model.has_boundary else None

    def plane_at(self, moment: Moment) -> Plane:
        if (model := self._followed(moment)) is None:
            return self.plane
        along = model.weights / np.abs(model.weights).max()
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
        return self._at_rest.get(plane.axes.tobytes(), lambda: plane.project(self.problem.points)), slice(None)

    def positions(self, moment: Moment) -> Floats:
        rest = Moment(moment.before, moment.state, moment.look, moment.overview)
        return self.points_at(rest, self.plane_at(rest))[0]

    def ghost(self, old: TwoClasses | None, plane: Plane, viewport: Viewport) -> list[Mark]:
        return []  # the old boundary is no line here: its trace would put points on false sides
