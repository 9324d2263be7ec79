"""A criterion as a landscape over a slice of weight space, with the path of w on it."""

from functools import cached_property
from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Linear
from linviz.narration import narrator
from linviz.views.geometry import joined, widened
from linviz.views.marks import Box, Mark, Path, Picture, Still
from linviz.views.scatter import UNEQUAL
from linviz.views.view import Coordinates, Memo, Moment, Viewport, caption, sample_note, sentences
from linviz.views.weight_slice import SliceView

ERRORS, JP, SQUARED, OWN = "landscape-errors", "landscape-jp", "landscape-squared", "landscape"
_CRITERIA = {ERRORS: "Count of errors J", JP: "Criterion Jp", SQUARED: "Squared error L"}
_LESSONS = {ERRORS: ": flat steps, with no gradient to follow", JP: ": a slope wherever a row is wrong"}
_POOLS = 16  # each way: a loss with no closed form is summed over this many squared groups of like rows
_LEVELS = np.linspace(0, 1, 11)[1:-1]


class LandscapeView(SliceView):
    """The slice passes through the origin, so three of the criteria need no sum over the rows for each place."""

    @classmethod
    def titles(cls, run: Run, model: Linear) -> dict[str, str]:
        criteria = _CRITERIA | ({} if run.stepper.loss is None else {OWN: narrator(run).criterion_name})
        return {name: f"Landscape: {title[0].lower()}{title[1:]}" for name, title in criteria.items()}

    def prepare(self) -> None:
        super().prepare()
        self._symbol = {ERRORS: "J", JP: "Jp"}.get(self.name, "L")
        self._ground: Memo[tuple[Mark, ...]] = Memo()
        self._height: Memo[float] = Memo()
        self._land(self.box)

    @cached_property
    def _by_angle(self) -> tuple[Floats, Floats]:
        """The rows' angles in order, twice round, and the running sums of 1 and of the rows."""
        rows = self.rows[self.rows.any(axis=1)]
        angles = np.arctan2(rows[:, 1], rows[:, 0])
        order = angles.argsort()
        terms = np.tile(np.column_stack([np.ones(len(rows)), rows[order]]), (2, 1))
        return np.r_[angles[order], angles[order] + 2 * np.pi], np.vstack([np.zeros(3), terms.cumsum(axis=0)])

    @cached_property
    def _pools(self) -> tuple[Floats, Floats]:
        """The sizes and the means of groups of like rows."""
        rows, count = self.rows, len(self.rows)
        if count <= _POOLS**2:
            return np.ones(count), rows
        strips = rows[:, 0].argsort().argsort() * _POOLS // count
        starts = np.arange(_POOLS**2) * count // _POOLS**2
        sizes = np.diff(starts, append=count).astype(float)
        return sizes, np.add.reduceat(rows[np.lexsort((rows[:, 1], strips))], starts) / sizes[:, None]

    def heights(self, xy: Floats) -> Floats:
        """The criterion at places in the slice, summed over `rows`."""
        rows = self.rows
        if self.name == SQUARED:
            return np.asarray((xy @ (rows.T @ rows) * xy).sum(axis=1) - 2 * xy @ rows.sum(axis=0) + len(rows))
        if self.name == OWN and self.run.stepper.loss is not None:
            sizes, means = self._pools
            return self.run.stepper.loss(xy @ means.T) @ sizes
        # The wrong rows are those in the half-turn that faces away from w.
        angles, sums = self._by_angle
        first = (np.arctan2(xy[:, 1], xy[:, 0]) + 1.5 * np.pi) % (2 * np.pi) - np.pi
        start, end = angles.searchsorted(first), angles.searchsorted(first + np.pi, "right")
        if self.name == ERRORS:
            return np.asarray(end - start + len(rows) - len(angles) / 2)
        return np.asarray(-((sums[end, 1:] - sums[start, 1:]) * xy).sum(axis=1))

    def _land(self, box: Box) -> tuple[Mark, ...]:
        return self._ground.get(box, lambda: self._make_land(box))

    @np.errstate(all="ignore")
    def _make_land(self, box: Box) -> tuple[Mark, ...]:
        import contourpy

        across, up = {ERRORS: (240, 150), OWN: (40, 28)}.get(self.name, (90, 60))
        left, right, bottom, top = box
        x = left + (right - left) * (np.arange(across) + 0.5) / across
        y = top + (bottom - top) * (np.arange(up) + 0.5) / up
        heights = self.heights(np.column_stack([np.tile(x, up), y.repeat(across)])).reshape(up, across)
        shares = np.nan_to_num((heights - heights.min()) / np.ptp(heights))
        marks: list[Mark] = [Picture(np.sqrt(shares), box, "heat", smooth=True)]
        if self.name != ERRORS:
            contours: Any = contourpy.contour_generator(x, y, shares)
            pieces = [piece for level in _LEVELS for piece in contours.lines(level**2)]
            marks += [Path(joined(pieces), "accent", 0.8, alpha=0.45)] if pieces else []
        return tuple(marks)

    def _height_of(self, w: Floats) -> float:
        """Of w itself and not its shadow, on every row."""
        if self.name == ERRORS:
            return float(self.space.count_errors(w[None])[0])
        if self.name == JP:
            return float(self.space.perceptron_criterion(w[None])[0])
        signed_scores, loss = self.space.signed_scores(w[None]), self.run.stepper.loss
        return float((loss(signed_scores) if loss and self.name == OWN else (signed_scores - 1) ** 2).sum())

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        sampled = sample_note(len(self.rows), len(self.problem.X))
        equal = moment.look.scales == "equal"
        lesson = f"Stronger colour is higher{_LESSONS.get(self.name, '')}."
        note = sentences(lesson, self.where, sampled, "" if equal else UNEQUAL)
        box = widened(self.box, aspect) if equal else self.box
        return Coordinates(box, self.labels[0], self.labels[1], equal, note)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        marks = [Still(self._land(viewport.box)), *self.path_marks(moment, viewport)]
        if not moment.hurried or len(self.rows) == len(self.problem.X):
            state = moment.shown
            height = self._height.get(state.step, lambda: self._height_of(state.weights))
            marks.append(caption(viewport, f"{self._symbol} = {moment.write(height)}", right=False))
        return marks
