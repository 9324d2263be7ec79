"""Oja's rule: PCA from one row at a time, with no covariance and no normalising.

    s = w·x;  w ← w + ηs(x − sw)

>>> Oja(components=1, start=[1, 0], rate=0.01).run([[-4, -3], [4, 3]])[2].weights
array([1.  , 0.12])
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linviz.algorithms.parts.axes import AxisFinder, AxisState, Verdict
from linviz.algorithms.parts.axis_words import ExplainedAxisStepper
from linviz.algorithms.parts.cloud import Spread, unit
from linviz.algorithms.parts.oja_loop import prepare, row_work, run_oja
from linviz.data.dataset import Dataset, Floats, counted
from linviz.data.moments import chunks
from linviz.errors import OptionError
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story
from linviz.options import Number, option

PACE = 3  # the automatic rate is PACE / (gap × (t + t₀)), so the start's error fades like t⁻³
SETTLED = 1e-3  # ‖Cw − f·w‖ as a share of the gap: about 0.06°
TYPED_EPOCHS = 100
MOST_WORK = 4_000_000_000  # shared among the axes
AUTOMATIC_RATE = Fix("Use the automatic rate", {"rate": "auto", "max_epochs": "auto"})


@dataclass(frozen=True, kw_only=True)
class Oja(AxisFinder):
    name, title = "oja", "Oja's rule"
    summary = "Turns an axis toward one point at a time"

    rate: float | str = option(
        "auto", "Rate η", Number(positive=True, words=("auto",)), "auto falls like 1 / t, and suits any units."
    )
    max_epochs: int | str = option(
        "auto",
        "Epoch limit",
        Number(1, 10**9, whole=True, words=("auto",)),
        "For each axis. auto is 100 for a typed rate, and otherwise a few seconds of work.",
        "more",
    )

    def stepper(self, data: Dataset) -> OjaStepper:
        return OjaStepper(self, data)


class Schedule(NamedTuple):
    """η = steady + falling / (t + delay)."""

    steady: float
    falling: float
    delay: float

    def rate(self, t: int) -> float:
        return self.steady + self.falling / (t + self.delay)


def gap(spread: Spread) -> float:
    """How far the sought variance lies above the next, over ‖C‖. It sets how fast an axis can be told apart."""
    variances = spread.exact_variances[spread.sought :]
    lower = variances[variances < variances[0] * (1 - 1e-9)]
    return max(float(variances[0] - lower.max(initial=0)) / (spread.size or 1), 0.01)


class OjaStepper(ExplainedAxisStepper):
    rule: Oja
    push_label = "+ ηs(x − sw)"
    close_enough = 1.0
    inner_loop = ("repeat, for each point x", "  s ← w · x", "  w ← w + η s (x − s w)", "until w stops turning")

    def __init__(self, rule: Oja, data: Dataset) -> None:
        super().__init__(rule, data)
        self._schedules: dict[int, Schedule] = {}
        self._rate = rule.rate if isinstance(rule.rate, float) else None
        if self._rate and not self._rate * self._longest(np.empty((0, data.X.shape[1]))) < 1e30:
            raise OptionError("rate", f"rate {self._rate:g} is so large that the step would overflow.")

    def _longest(self, axes: Floats) -> float:
        """The largest ‖x‖² in what is left of the data."""
        rows = (self.cloud.place(chunk) for chunk in chunks(self.data.X))
        return max(float(((part - part @ axes.T @ axes) ** 2).sum(axis=1).max()) for part in rows)

    def schedule(self, state: AxisState) -> Schedule:
        if self._rate:
            return Schedule(self._rate, 0.0, 1.0)
        if state.epoch not in self._schedules:
            falling = PACE / (gap(state.spread) * (state.spread.size or 1))
            # The delay keeps η‖x‖² under a half for every row, so no single row can throw w.
            delay = max(2 * falling * self._longest(state.components[: state.epoch - 1]), 1.0)
            self._schedules[state.epoch] = Schedule(0.0, falling, delay)
        return self._schedules[state.epoch]

    def most_epochs(self, state: AxisState) -> int:
        if isinstance(self.rule.max_epochs, int):
            return self.rule.max_epochs
        m, d = self.data.X.shape
        return TYPED_EPOCHS if self._rate else 1 + MOST_WORK // (max(self.count, 2) * m * row_work(d, state.epoch - 1))

    def _tolerance(self, state: AxisState) -> float:
        """An axis that is ε off leaves ε² of its variance behind, which must not drown the later axes."""
        if self.cloud.centred:
            variances, floor = self.cloud.exact(self.count)[0], 0.0
        else:  # those of the mean square, which eigh gives only down to its rounding
            variances, floor = self.cloud.whole.exact_variances, 1e-12
        variances = variances[state.epoch - 1 : self.count]
        real = variances[variances > floor * variances[0]]
        return min(SETTLED, 0.1 * math.sqrt(SETTLED * real[-1] / real[0])) if len(real) else SETTLED

    def turn(self, state: AxisState, steps: int) -> AxisState:
        X, spread, cloud = self.data.X, state.spread, self.cloud
        m, most = len(X), self.most_epochs(state)
        # w is judged at the end of an epoch: of each at first, and later of about eight in every doubling.
        epoch = state.turns // m + 1
        spacing = 2 ** max(0, epoch.bit_length() - 4)
        judged = min(math.ceil(epoch / spacing) * spacing, most) * m
        w = state.weights.copy()
        inputs = (X, cloud.shift, cloud.scale, state.components, tuple(self.schedule(state)))
        turns, blown = run_oja(X.size, *inputs, state.turns, min(judged, state.turns + steps), w, np.empty(len(w)))
        axis = unit(w) if w.any() else w
        after = replace(self.turned(state, turns - state.turns, axis, w, sample=(turns - 1) % m), weights=w)
        if blown:
            return replace(after, outcome="diverged")
        if turns < judged:
            return after
        pull = spread.pull(axis)
        if np.linalg.norm(pull - (axis @ pull) * axis) <= self._tolerance(state) * gap(spread):
            return self.finish(after, axis, "settled")
        return self.finish(after, axis, "limit") if turns == most * m else after

    def turn_lines(self, before: AxisState, state: AxisState, write: Numbers) -> list[Story]:
        score = self.explain_turn(before, state, write).formula[:2]
        return [Story("Score the next point", "s is the point's position along w.", score, 3, row=state.sample)]

    def explain_turn(self, before: AxisState, state: AxisState, write: Numbers) -> Story:
        assert state.sample is not None
        x = np.empty(len(state.weights))
        prepare(x, self.data.X, state.sample, self.cloud.shift, self.cloud.scale, state.components[: state.epoch - 1])
        point, length = f"Point {self.data.row_number(state.sample):,}", math.hypot(*state.weights)
        return Story(
            "w blows up" if state.outcome == "diverged" else f"{point} turns it {self.turned_by(before, state, write)}",
            "The point pulls w toward its own line, by its score s. "
            + ("The term −s²w keeps the length near 1." if abs(length - 1) < 0.5 else "But w is far from length 1."),
            (
                Equation("x", f"= {write.vector(x)}", "cause"),
                Equation("s", f"= w · x = {write(float(before.weights @ x))}"),
                Equation("w", "← w + η s (x − s w)"),
                Equation("", f"= {write.vector(before.weights)}"),
                Equation("", f"   + {write.vector(state.weights - before.weights)}", "cause"),
                Equation("", f"= {write.vector(state.weights)}", "result"),
            ),
            line=4,
            facts=(
                ("Rate η", write(self.schedule(state).rate(state.turns - 1))),
                ("Length of w", write(length)),
                ("Epoch", f"{(state.turns - 1) // len(self.data.X) + 1:,}"),
            ),
        )

    def ending(self, last: AxisState, write: Numbers) -> Finding:
        if last.outcome == "diverged":
            text = (
                f"Diverged after {counted(last.updates, 'update')}: η‖x‖² is too large, so each step overshoots more."
            )
            return Finding(text, AUTOMATIC_RATE)
        return super().ending(last, write)

    def why_missed(self, off: str, verdict: Verdict) -> Finding:
        if verdict.ended != "limit":
            return super().why_missed(off, verdict)
        if self._rate:
            return Finding(f"Out of epochs: {off}. A steady rate leaves w jittering, or is too slow.", AUTOMATIC_RATE)
        if self.rule.max_epochs != "auto":
            return Finding(f"Out of epochs: {off}.", Fix("Go on", {"max_epochs": "auto"}))
        text = f"Out of epochs: {off}. One row at a time is too slow for this data."
        return Finding(text, Fix("Try Power iteration", algorithm="power"))

    def automatic(self, state: AxisState, write: Numbers) -> dict[str, str]:
        values = {"max_epochs": f"{self.most_epochs(state):,}"}
        if self._rate or state.epoch in self._schedules:  # making a schedule reads every row
            values["rate"] = write(self.schedule(state).rate(max(state.turns - 1, 0)))
        return super().automatic(state, write) | values
