"""The error rate on rows that were held out, beside the rate on those that were learned from."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.engine.run import Run
from linviz.engine.state import Block
from linviz.engine.stepper import Stepper
from linviz.views.aids import caption
from linviz.views.by_step import Curve, MeasureView, curve_box
from linviz.views.look import Look
from linviz.views.marks import Colour, Mark, Still, Text
from linviz.views.view import Frame, Moment, View, Viewport

_SETS: tuple[tuple[str, str, Colour], ...] = (("errors", "training", "accent"), ("test_errors", "test", "ink"))


class HeldOutView(View):
    by_step = True

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        tested = isinstance(stepper, ClassifierStepper) and stepper.problem.test is not None
        return {"test": "Training and test error by step"} if tested else {}

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        super().__init__(name, run, look, survey)
        assert isinstance(run.stepper, ClassifierStepper) and run.stepper.problem.test is not None
        self._sizes = len(run.stepper.X), len(run.stepper.problem.test.X)
        self._counts = [MeasureView(measure, run, look, survey) for measure, _, _ in _SETS]
        steps, rates = survey.step.astype(float), np.array([self.rates(state) for state in survey.states]).T
        self._curves = [Curve(steps, line, colour) for line, (_, _, colour) in zip(rates, _SETS, strict=True)]
        # A zero start gets every row wrong, and room for that would flatten the rest.
        first = int(len(steps) > 1 and not survey.weights[0].any())
        self._box = curve_box(steps[first:], rates.max(axis=0)[first:])

    def rates(self, state: Any) -> list[float]:
        """In per cent: of the training rows, and of the test rows."""
        return [100 * count.value(state) / size for count, size in zip(self._counts, self._sizes, strict=True)]

    def frame(self, moment: Moment, aspect: float) -> Frame:
        return Frame(self._box, self._counts[0].frame(moment, aspect).x_label, "% wrong", whole_x=True)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        new = self.rates(moment.state)
        old = self.rates(moment.before) if moment.moved < 1 else new
        marks: list[Mark] = []
        for line, ((_, label, colour), curve) in enumerate(zip(_SETS, self._curves, strict=True)):
            marks += curve.marks(moment, moment.step, old[line] + (new[line] - old[line]) * moment.moved)
            rate = (new if moment.shown is moment.state else old)[line]
            marks.append(caption(viewport, f"{label} {moment.write(rate)}%", colour, line))
        # Both faint futures go under both curves, and the captions over all.
        return sorted(marks, key=lambda mark: 2 if isinstance(mark, Text) else not _is_future(mark))


def _is_future(mark: Mark) -> bool:
    return isinstance(mark, Still) and mark.until is None
