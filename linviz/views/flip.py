"""Augment and flip: each row becomes z = ±(1, x), and the task is to put every z on one side."""

from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Linear, Scorer
from linviz.narration.notation import verbatim
from linviz.views.boundary import BoundaryView
from linviz.views.boundary_3d import veil
from linviz.views.cube import Cube
from linviz.views.geometry import axis_lines, clip, corners, eased, widened
from linviz.views.look import Look
from linviz.views.marks import Arrow, Mark, Path, Points, Rings, Segments
from linviz.views.scatter import UNEQUAL, class_labels, thinned
from linviz.views.view import CAUSE_SHOWN, Coordinates, Memo, Moment, Viewport, sample_note, sentences

_MOST_RAYS = 60


class FlipView(BoundaryView):
    """Exact in the plane, for one feature. The constant 1 is up."""

    needs, features, fixed_plane = Linear, 1, False

    @classmethod
    def titles(cls, run: Run, model: Scorer) -> dict[str, str]:
        return {"flip": "Augment and flip"} if model.problem.X.shape[1] == cls.features else {}

    def _lay_out(self) -> None:
        problem = self.problem
        self.columns, self.guess_size = (), 0
        self._order = [1, 0, 2][: self.features + 1]  # of the weights, on the plot's axes
        self._augmented = np.insert(problem.X, 1, float(self.space.has_bias), axis=1)
        self._few = thinned(*self._augmented.shape)
        largest = np.abs(self._augmented).max(axis=0)
        self._extent = np.where(largest > 0, largest, largest.max() or 1) * 1.15
        self.names = problem.point_names + problem.names[self.width :]
        self.names.insert(1, "the added 1" if self.space.has_bias else "0, as the bias is off")
        self._seen: Memo[Floats] = Memo()
        self._positions: Memo[Floats] = Memo()
        across, up = self._extent[:2]
        self.box = (-across, across, -1.3 * up, 1.3 * up)
        self.equal = self.look.wants_equal(self.box)

    def flipped_share(self, moment: Moment) -> float:
        state = moment.state
        return eased(moment.t, 0, CAUSE_SHOWN) if state.step == 1 else float(bool(state.step or state.outcome))

    def _note(self, moment: Moment) -> str:
        first, rows = verbatim(self.problem.classes[0]), len(self._augmented)
        if self.flipped_share(moment) < 1:
            row = "(1, x)" if self.space.has_bias else "x"
            words = f"Each row is {row}. On the way from step 0 to step 1, class {first} passes through the origin."
        else:
            when = "between steps 0 and 1" if moment.state.step else "through the origin"  # a run may end at step 0
            terms = self.terms(moment)
            goal = self.spell(moment, f"Now {terms.parameters} must have every {terms.signed_inputs} on its own side.")
            words = f"Class {first} was flipped {when}. {goal}"
        return sentences(words, sample_note(len(range(rows)[self._few]), rows))

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        note = sentences(self._note(moment), "" if self.equal else UNEQUAL)
        box = widened(self.box, aspect) if self.equal else self.box
        return Coordinates(box, self.names[0], self.names[1], self.equal, note)

    def _screen(self, vectors: Floats, look: Look) -> Floats:
        return vectors

    def _placed(self, moment: Moment, rows: Any) -> Floats:
        factors = np.where(self.problem.codes[rows] > 0, 1, 1 - 2 * self.flipped_share(moment))
        return self._screen(self._augmented[rows] * factors[:, None], moment.look)

    def _pose(self, moment: Moment) -> tuple[float, ...]:
        return self.flipped_share(moment), moment.look.yaw, moment.look.pitch

    def positions(self, moment: Moment) -> Floats:
        return self._positions.get(self._pose(moment), lambda: self._placed(moment, slice(None)))

    def _ground(self, moment: Moment, w: Floats | None, viewport: Viewport) -> list[Mark]:
        box = viewport.box
        marks = axis_lines(box)
        if w is not None:
            side, edge = clip(corners(box), w)
            goal = self.spell(moment, f"{self.terms(moment).signed_score} > 0")
            marks.append(Path(side, "exact", 0, fill=0.09 * self.flipped_share(moment), label=goal))
            marks.append(Path(edge, "ink", 2.8 if viewport.roomy else 2, label="boundary"))
        return marks

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state, share = moment.state, self.flipped_share(moment)
        old, learner = self.learners(moment)
        usable = learner is not None and bool(np.isfinite(learner.parameters).all() and learner.parameters.any())
        w = learner.scaled_down().parameters[self._order] if usable else None
        marks = self._ground(moment, w, viewport)
        xy = self._seen.get(self._pose(moment), lambda: self._placed(moment, self._few))
        codes, size = self.problem.codes[self._few], viewport.marker_size(len(xy))
        if share > 0:
            rows = np.flatnonzero(codes == 0)
            rows = rows[:: len(rows) // _MOST_RAYS + 1]
            came_from = self._screen(self._augmented[self._few][rows], moment.look)
            if state.step < 2:
                marks.append(Segments(came_from, xy[rows], 0, 1, 0.15))
            marks.append(Points(came_from, colour=0, size=0.7 * size, alpha=0.2, labels=("before the flip",)))
        flagged = self.at(moment.shown).wrong[self._few] if usable and self.run.stepper.predicts_with_weights else None
        labels = class_labels(self.data)
        flagged, flag_label = (None, "") if moment.concealed else (flagged, "misclassified")
        marks.append(Points(xy, codes, size=size, flagged=flagged, labels=labels, flag_label=flag_label))
        if viewport.roomy and learner is not None and np.isfinite(state.weights).all():
            marks += self._sum(moment, old, learner.parameters)
        if state.sample is not None and not moment.bare:
            marks.append(Rings(self._placed(moment, [state.sample]), radius=13 if viewport.roomy else 6))
        return marks + self.picked(moment)

    def _sum(self, moment: Moment, old: Linear | None, now: Floats) -> list[Mark]:
        """w from the origin, and what was added to it. They are shrunk together to fit."""
        new = moment.state.weights
        vectors = np.array([0 * now, now, new if old is None else old.parameters, new])[:, self._order]
        longest = np.abs(vectors / self._extent).max()
        if not 0 < longest < np.inf:
            return []
        origin, tip, joint, end = self._screen(vectors * (0.7 / longest), moment.look)
        w = self.arrow(moment, origin, tip, self.terms(moment).parameters)
        if old is None or moment.ended or moment.bare:
            return [w]
        added = Arrow(joint, joint + (end - joint) * moment.added, "cause")
        return [Arrow(origin, joint, "muted", 1.8), added, w]


class FlipView3D(FlipView):
    """For two features."""

    features, turnable = 2, True

    def _cube(self, look: Look) -> Cube:
        return Cube(np.array([-self._extent, self._extent]), look)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        return self._cube(moment.look).coordinates(moment, aspect, self._note(moment))

    def _screen(self, vectors: Floats, look: Look) -> Floats:
        return self._cube(look).screen(vectors)

    def _ground(self, moment: Moment, w: Floats | None, viewport: Viewport) -> list[Mark]:
        cube = self._cube(moment.look)
        sheet = [] if w is None else veil(cube.outline(cube.cut(w)), viewport)
        return cube.marks(self.names, viewport) + cube.origin_lines() + sheet
