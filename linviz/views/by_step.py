"""Small plots of one number as the run goes on."""

from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Block, Run
from linviz.models import Scorer, Subspace
from linviz.narration import narrator
from linviz.views.geometry import GAP, box_around, corners, joined
from linviz.views.marks import Bars, Box, Colour, Mark, Path, Points, Still, Text
from linviz.views.pace import Pace
from linviz.views.view import Coordinates, Moment, View, Viewport, caption


def curve_box(x: Floats, y: Floats) -> Box:
    """From x = 0, and from y = 0 too unless y goes below it."""
    left, right, bottom, top = box_around(np.vstack([np.column_stack([x, y]), [[0, 0], [1, 0]]]), 0.03)
    return left, right, bottom, top + 0.08 * (top - bottom)


class Curve:
    """A line that is strong up to the present and faint beyond."""

    def __init__(self, x: Floats, y: Floats, colour: Colour = "accent", breaks: Any = ()) -> None:
        xy = np.insert(np.column_stack([x, y]).astype(float), np.asarray(breaks, int), GAP, axis=0)
        width = 1.8 if len(xy) < 400 else 1
        self._colour = colour
        self._future, self._past = (Path(xy, "faint", width),), (Path(xy, colour, width),)

    def marks(self, moment: Moment, x: float, y: float) -> list[Mark]:
        future: list[Mark] = [Still(self._future)] if moment.look.future else []
        return [*future, Still(self._past, until=x), Points(np.array([[x, y]]), colour=self._colour, size=9)]


class MeasureView(View[Any]):
    """Any of the stepper's measures, by step."""

    by_step = title_names_x = True

    @classmethod
    def titles(cls, run: Run, model: Any) -> dict[str, str]:
        return {name: f"{title} by step" for name, title in narrator(run).measure_titles.items()}

    def prepare(self) -> None:
        self._measure = self.run.stepper.measures()[self.name]
        values = self._measure(self.overview)
        # A start that gets every row wrong would flatten all that follows it.
        skipped = int(len(values) > 20 and values[0] > 3 * values[1:].max() > 0)
        places = self.place_steps(self.overview)
        self._box = curve_box(places[skipped:], values[skipped:])
        bands = joined(corners((*span, *self._box[2:])) for span in self._pace.squeezed)
        self._squeezed = (Path(bands, "faint", 0, fill=0.2, label="steps too small to see"),) if len(bands) else ()
        new_axes = np.flatnonzero(np.diff(self.overview.epoch)) + 1 if isinstance(self.model, Subspace) else ()
        self._curve = Curve(places, values, breaks=new_axes)
        self._thinned = len(self.overview.step) <= self.overview.step[-1]
        self._values = dict(zip(self.overview.step.tolist(), values.tolist(), strict=True))

    def place_steps(self, overview: Block) -> Floats:
        """Lay the steps out along the bottom, and return where each of the overview's lies."""
        self._pace = Pace.of(self.run, overview)
        self._ticks = self._pace.ticks(7) if self._pace.squeezed else None
        return np.asarray(self._pace.place(overview.step))

    def value(self, state: Any) -> float:
        if state.step in self._values:
            return float(self._values[state.step])
        return float(self._measure(Block.of([state]))[0])

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        label = "step, sampled evenly" if self._thinned else "step"
        return Coordinates(self._box, label, x_ticks=self._ticks, whole_x=True)

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int:
        return self._pace.step(xy[0])

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        value = self.value(moment.state)
        if moment.moved < 1:
            value += (self.value(moment.before) - value) * (1 - moment.moved)
        x = float(self._pace.place(moment.step))
        marks = self._curve.marks(moment, x, min(value, self._box[3]))
        if self._squeezed:
            marks.insert(0, Still(self._squeezed, None if moment.look.future else x))
        if self.name == "variance" and moment.look.exact:
            best = np.column_stack([viewport.box[:2], np.full(2, self.at(moment.state).covariance.best_variance)])
            # A later axis can exceed its exact variance, by taking what an earlier one missed.
            label = "most there can be" if moment.state.epoch == 1 else "exact answer"
            marks.insert(0, Path(best, "exact", 1.8, "dot", label=label))
        return marks


class EpochsView(View[Scorer]):
    title_names_x = True

    @classmethod
    def titles(cls, run: Run, model: Any) -> dict[str, str]:
        return {"epochs": "Corrections by epoch"} if run.stepper.counts_corrections else {}

    def prepare(self) -> None:
        states: Any = self.overview.states
        counts = {state.epoch - 1: state.corrections_before for state in states if state.epoch > 1}
        counts[states[-1].epoch] = states[-1].corrections
        epochs, heights = np.array(list(counts.items()), float).T
        self._width = 0.75 * max(1.0, epochs[-1] / len(epochs))
        _, right, _, top = curve_box(epochs, heights)
        self._box = (0.3, max(right + 0.5, 4.7), 0, top)
        self._future, self._past = (self._bars(epochs, heights, colour) for colour in ("faint", "accent"))
        self._clean_epoch = states[-1].epoch + bool(states[-1].step) if states[-1].outcome == "converged" else None
        if self._clean_epoch:
            self._box = (0.3, max(self._clean_epoch * 1.03 + 0.7, 4.7), 0, top)

    def _bars(self, epochs: Floats, heights: Floats, colour: Any) -> tuple[Mark]:
        if len(epochs) <= 60:
            return (Bars(epochs, heights, self._width, colour),)
        outline = np.column_stack([np.r_[epochs[0], epochs, epochs[-1]], np.r_[0, heights, 0]])
        return (Path(outline, colour, 0, fill=1),)  # bars this thin would shimmer

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        return Coordinates(self._box, "epoch", whole_x=True)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state = moment.shown
        marks: list[Mark] = [Still(self._future)] if moment.look.future else []
        marks.append(Still(self._past, until=state.epoch - 0.5))
        marks.append(Bars(np.array([float(state.epoch)]), np.array([float(state.corrections)]), self._width))
        if self._clean_epoch and state.outcome:
            marks.append(Text((self._clean_epoch, 0), "0", "exact", (0.5, 1), bold=True))
        return marks

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int:
        return self.run.epoch_start(round(xy[0]))


_SETS: tuple[tuple[str, str, Colour], ...] = (("errors", "training", "accent"), ("test_errors", "test", "ink"))


class HeldOutView(View[Scorer]):
    """The error rate on rows that were held out, beside the rate on those that were learned from."""

    needs, by_step, title_names_x = Scorer, True, True

    @classmethod
    def titles(cls, run: Run, model: Any) -> dict[str, str]:
        return {} if model.problem.test is None else {"test": "Training and test error by step"}

    def prepare(self) -> None:
        self._sizes = len(self.model.problem.X), len(self.run.data.X) - len(self.model.problem.X)
        self._counts = [MeasureView(measure, self.run, self.look, self.overview) for measure, _, _ in _SETS]
        steps = self.overview.step.astype(float)
        rates = np.array([self.rates(state) for state in self.overview.states]).T
        self._curves = [Curve(steps, rate, colour) for rate, (_, _, colour) in zip(rates, _SETS, strict=True)]
        # A zero start gets every row wrong, and room for that would flatten the rest.
        first = int(len(steps) > 1 and not self.overview.weights[0].any())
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
        futures = [mark for mark in marks if isinstance(mark, Still) and mark.until is None]
        return sorted(marks, key=lambda mark: 2 if isinstance(mark, Text) else mark not in futures)
