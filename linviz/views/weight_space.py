"""Weight space: each row is a constraint, and the solutions are the wedge that meets them all."""

from typing import Any, ClassVar

import numpy as np

from linviz.data import Floats
from linviz.views.geometry import GAP, clip, corners, line_through, widened
from linviz.views.marks import Arrow, Box, Mark, Path, Segments, Still
from linviz.views.scatter import UNEQUAL, class_labels
from linviz.views.view import Coordinates, Memo, Moment, Viewport, sentences
from linviz.views.weight_slice import SliceView

_MOST_LINES = 120


def tightest(rows: Floats) -> Floats | None:
    """The two of these plane vectors z that bound the wedge where every w·z > 0. None if there is no wedge."""
    lengths = np.hypot(*rows.T)
    if not lengths.all():
        return None
    # If a wedge exists the rows lie in a half-plane, so their angles from their mean direction never wrap.
    x, y = (1 / lengths) @ rows
    angles = np.arctan2(rows @ (-y, x), rows @ (x, y))
    return rows[[angles.argmin(), angles.argmax()]] if (x or y) and np.ptp(angles) < np.pi - 1e-12 else None


class WeightSpaceView(SliceView):
    offers: ClassVar = {"weights": "Weight space"}

    def prepare(self) -> None:
        super().prepare()
        self._walls = tightest(self._constraints(slice(None)))  # of every row, or the wedge would be too wide
        self._drawn = slice(None, None, -(-len(self.problem.X) // _MOST_LINES))
        self._equal = self.look.wants_equal(self.box)
        self._ground: Memo[tuple[Mark, ...]] = Memo()

    def _constraints(self, rows: Any) -> Floats:
        """Each z, as it acts in the plane."""
        axes = self.axes.copy()
        axes[:, 0] *= self.space.has_bias
        return self.space.signed_scores(axes, rows).T

    def solutions(self, box: Box) -> Floats:
        """The corners of the region of solutions, as far as the box shows it."""
        walls = self._walls
        return np.empty((0, 2)) if walls is None else clip(clip(corners(box), walls[0])[0], walls[1])[0]

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        every = self._drawn.step
        which = f"a row, one in {every:,}" if every > 1 else "a row"
        w = self.terms(moment).parameters
        lines = f"Each line is {which}: {w} must end on its right side."
        # Where a tie counts as right, a w on a row's line can get every row right with no wedge at all.
        goal = "gets every row right" if self.space.tie_class < 0 else "has every row strictly on its own side"
        none = "" if self._walls is not None else f"No {w} here {goal}."
        note = self.spell(moment, sentences(self.where, lines, none, "" if self._equal else UNEQUAL))
        box = widened(self.box, aspect) if self._equal else self.box
        return Coordinates(box, self.labels[0], self.labels[1], self._equal, note)

    def _make_ground(self, viewport: Viewport, exact: bool) -> tuple[Mark, ...]:
        rows, codes = self._constraints(self._drawn), self.problem.codes[self._drawn]
        ways = rows[:, ::-1] * (-1, 1)
        # Each line is drawn just past the box, so that none is bent by the painter's limit on coordinates.
        with np.errstate(all="ignore"):
            ends = ways / np.abs(ways / np.abs(corners(viewport.box)).max(axis=0)).max(axis=1, keepdims=True)
        alpha = 0.8 if len(rows) <= 12 else 0.3 if viewport.roomy else 0.16
        marks: list[Mark] = []
        for code, label in enumerate(class_labels(self.problem.data)):
            marks.append(Segments(-ends[codes == code], ends[codes == code], code, 1, alpha))
            marks.append(Path(GAP, code, 1.2, label=label))
        if exact and len(wedge := self.solutions(viewport.box)):
            marks.append(Path(wedge, "exact", 0, fill=0.3, label="solutions"))
            marks.append(Path(np.vstack([wedge, wedge[:1]]), "exact", 1.2))
        return tuple(marks)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        exact, state, box = moment.look.exact, moment.state, viewport.box
        marks: list[Mark] = [Still(self._ground.get((viewport, exact), lambda: self._make_ground(viewport, exact)))]
        if state.sample is not None and not moment.ended:
            z = self._constraints([state.sample])[0]
            label = f"row {self.problem.data.row_number(state.sample):,}"
            marks.append(Path(clip(corners(box), -z)[0], "cause", 0, fill=0.06))
            marks.append(Path(line_through(np.zeros(2), z[::-1] * (-1, 1), box), "cause", 1.6, "dash", label=label))
        if (row := self.problem.data.row_of(moment.look.row) if moment.look.row else None) is not None:
            way = self._constraints([row])[0][::-1] * (-1, 1)
            marks.append(Path(line_through(np.zeros(2), way, box), "guess", 2, label=f"row {moment.look.row:,}"))
        if viewport.roomy and np.abs(moment.weights).max() < 1e140:
            marks.append(Arrow(np.zeros(2), self.axes @ moment.weights, "muted", 1.4))
        return marks + self.path_marks(moment, viewport)
