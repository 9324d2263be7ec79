"""The Gram matrix: all that a rule with a kernel sees of the rows."""

import numpy as np

from linviz.engine import Run
from linviz.models import Scorer
from linviz.narration.story import Culprits
from linviz.views.geometry import corners, in_sight
from linviz.views.marks import Box, Mark, Path, Picture, Text
from linviz.views.view import FLAT, Coordinates, Moment, View, Viewport, named_ticks

_MOST_ROWS = 300


class GramView(View[Scorer]):
    needs, uses_overview = Scorer, False

    @classmethod
    def titles(cls, run: Run, model: Scorer) -> dict[str, str]:
        return {"gram": "Gram matrix"} if run.stepper.gram is not None and len(run.stepper.gram) <= _MOST_ROWS else {}

    def prepare(self) -> None:
        assert self.run.stepper.gram is not None
        self._gram, data = self.run.stepper.gram, self.model.problem.data
        self._rows = data.numbers.tolist()
        self._box: Box = (0, len(data.X), -len(data.X), 0)
        self._picture = Picture(0.6 * self._gram / (np.abs(self._gram).max() or 1), self._box, "signed")

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        down = tuple((-place, name) for place, name in named_ticks(self._rows, 5 if aspect > FLAT else 15, 0.5))
        note = "K for each pair of points: blue is positive, and orange is negative. The rows in use are framed."
        return Coordinates(
            self._box, "point", "point", note=note, x_ticks=named_ticks(self._rows, 10, 0.5), y_ticks=down
        )

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        marks: list[Mark] = [self._picture]
        if (1 / viewport.pixel >= (8 * moment.look.digits + 16, 14)).all():
            middles = np.arange(0.5, len(self._gram), dtype=np.float64)
            marks += [
                Text((j + 0.5, -i - 0.5), moment.write(self._gram[i, j]), "ink", bold=viewport.roomy)
                for i in in_sight(-middles, *viewport.box[2:], 1)
                for j in in_sight(middles, *viewport.box[:2], 1)
            ]
        hints, width = self.narrator.hints(moment.before, moment.state), 3 if viewport.pixel[1] < 0.1 else 1
        for row in [moment.state.sample, *(row for hint in hints if isinstance(hint, Culprits) for row in hint.rows)]:
            if row is not None:  # its score is a sum along this row
                marks.append(Path(corners((0, len(self._gram), -row - 1, -row))[[0, 1, 2, 3, 0]], "cause", width))
        return marks
