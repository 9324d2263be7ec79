"""The error rate on rows that were held out, beside the rate on those that were learned from."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.engine.run import Run
from linviz.engine.state import Block
from linviz.models.scorer import Scorer
from linviz.views.aids import caption
from linviz.views.by_step import Curve, MeasureView, curve_box
from linviz.views.look import Look
from linviz.views.marks import Colour, Mark, Still, Text
from linviz.views.view import Coordinates, Moment, View, Viewport

_SETS: tuple[tuple[str, str, Colour], ...] = (("errors", "training", "accent"), ("test_errors", "test", "ink"))


class HeldOutView(View[Scorer]):
    needs, by_step, title_names_x = Scorer, True, True

    @classmethod
    def titles(cls, run: Run, model: Any) -> dict[str, str]:
        return {} if model.problem.test is None else {"test": "Training and test error by step"}

    def prepare(self, look: Look, overview: Block) -> None:
        self._sizes = len(self.model.problem.X), len(self.run.data.X) - len(self.model.problem.X)
        self._counts = [MeasureView(measure, self.run, look, overview) for measure, _, _ in _SETS]
        steps, rates = overview.step.astype(float), np.array([self.rates(state) for state in overview.states]).T
        self._curves = [Curve(steps, rate, colour) for rate, (_, _, colour) in zip(rates, _SETS, strict=True)]
        # A zero start gets every row wrong, and room for that would flatten the rest.
        first = int(len(steps) > 1 and not overview.weights[0].any())
        self._box = curve_box(steps[first:], rates.max(axis=0)[first:])

    def rates(self, state: Any) -> list[float]:
        """In per cent: of the training rows, and of the test rows."""
        return [100 * count.value(state) / size for count, size in zip(self._counts, self._sizes, strict=True)]

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        return Coordinates(self._box, self._counts[0].coordinates(moment, aspect).x_label, "% wrong", whole_x=True)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        new = self.rates(moment.state)
        old = self.rates(moment.before) if moment.moved < 1 else new
        marks: list[Mark] = []
        for place, ((_, label, colour), curve) in enumerate(zip(_SETS, self._curves, strict=True)):
            marks += curve.marks(moment, moment.step, old[place] + (new[place] - old[place]) * moment.moved)
            rate = (new if moment.shown is moment.state else old)[place]
            marks.append(caption(viewport, f"{label} {moment.write(rate)}%", colour, place))
        # Both faint futures go under both curves, and the captions over all.
        return sorted(marks, key=lambda mark: 2 if isinstance(mark, Text) else not _is_future(mark))


def _is_future(mark: Mark) -> bool:
    return isinstance(mark, Still) and mark.until is None
