"""Play the axes that a user's PCA yielded."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from linviz.algorithms.parts.axes import AxisState, AxisStepper, Verdict
from linviz.algorithms.parts.cloud import Cloud, degrees_off
from linviz.algorithms.pca import PCA
from linviz.data.dataset import Dataset, Floats
from linviz.debug.rules.moves import directions
from linviz.debug.rules.played import Played, quiet
from linviz.debug.rules.recording import Recording
from linviz.engine.stepper import Measure
from linviz.explain.numbers import Numbers
from linviz.explain.story import Story

CLOSE_ENOUGH = 1.0  # degrees; people stop at looser tolerances than the built-in rules do


def degrees_from(w: Floats, axes: Floats) -> float:
    """Like `degrees_off`, for a vector of any size. One with no direction is as far off as can be."""
    return degrees_off(directions(w), axes) if np.isfinite(w).all() and w.any() else 90.0


class PlayedState(AxisState):
    @property
    def angle(self) -> float:
        return degrees_from(self.weights, self.spread.best_axes)


class PlayedAxis(Played[AxisState], AxisStepper):
    """`weights` are just as the rule gave them. The variance and the angle are those of their direction."""

    close_enough = CLOSE_ENOUGH
    push_label = "change"

    def __init__(self, recording: Recording, data: Dataset) -> None:
        super().__init__(PCA(components=1), data)
        self.load(recording)
        first, last = recording.weights[0], recording.weights[-1]
        if degrees_from(last, self.cloud.whole.best_axes) > CLOSE_ENOUGH:
            scaled = Cloud(data, True, True, self.starts)
            best = scaled.whole.best_axes
            if degrees_from(last, best) <= CLOSE_ENOUGH < degrees_from(first, best):
                self.rule, self.cloud = replace(self.rule, standardise=True), scaled

    def turn(self, state: AxisState, steps: int) -> AxisState:
        return self.advance(state, steps)

    def state(self, step: int) -> AxisState:
        w, spread = self.recording.weights[step], self.cloud.whole
        sound = bool(np.isfinite(w).all() and w.any())
        axis = directions(w) if sound else np.zeros(len(w))
        state = PlayedState(
            step=step,
            event="update" if step else "start",
            weights=w,
            updates=step,
            components=np.empty((0, len(w))),
            variances=np.empty(0),
            variance=float(spread.variance(axis)),
            reach=w if step and sound else None,
            turns=step,
            spread=spread,
        )
        if step < self.last_step:
            return state
        forced, best = self.forced_outcome(), spread.best_axes
        if sound:
            verdict = Verdict(state.angle, len(best) > 1, bool(axis @ best[0] < 0), "limit" if forced else "settled")
            state = replace(state, components=axis[None], variances=np.array([state.variance]), verdicts=(verdict,))
        return replace(state, outcome=forced or ("converged" if state.angle <= CLOSE_ENOUGH else "stalled"))

    def measures(self) -> dict[str, Measure]:
        norm = Measure("Length of w", lambda block: np.hypot.reduce(np.abs(block.weights), axis=1))
        return quiet(super().measures() | {"norm": norm})

    def visible_change(self, before: AxisState, state: AxisState) -> float:
        if not np.isfinite(state.weights).all():
            return 1.0
        return float(np.linalg.norm(directions(state.weights) - directions(before.weights)))

    def describe(self, before: AxisState, state: AxisState, write: Numbers) -> Story:
        if not state.weights.any():
            headline, detail = "w is zero", "A zero vector has no direction, so there is no axis."
        elif not state.step or not before.weights.any():
            headline, detail = "Your rule's start", "This is the first axis that it gave."
        else:
            turn = degrees_from(state.weights, directions(before.weights)[None])
            headline = f"The axis turns {write.degrees(round(turn, 10))}"
            gain = (state.variance - before.variance) / (self.cloud.total or 1)
            detail = f"The variance along it {'stays' if abs(gain) < 1e-14 else 'rises' if gain > 0 else 'falls'}."
        facts = (
            (
                "Variance along w",
                write.change(before.variance, state.variance) if state.step else write(state.variance),
            ),
            ("Most there can be", write(state.spread.exact_variances[0])),
            ("Angle to the exact answer", write.degrees(state.angle)),
            ("Length of w", write(math.hypot(*state.weights))),
        )
        status = f"{state.variance / (self.cloud.total or 1):.1%} of the variance lies on the axis"
        return Story(headline, detail, facts=facts, status=status)

    def result(self, last: AxisState, write: Numbers) -> str:
        columns = " for standardised columns" * self.rule.standardise
        return f"the axis is {write.degrees(round(last.angle, 6))} from the exact answer{columns}"
