"""What every way of finding principal axes shares: centre, turn, judge, deflate, and go on."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from linviz.algorithms.parts.cloud import Cloud, Spread, degrees_off, unit, without
from linviz.data.dataset import Dataset, Floats, counted
from linviz.data.generators import NoisyLine
from linviz.engine.algorithm import Algorithm
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Measure, Stepper
from linviz.errors import OptionError
from linviz.options import SEED, Choice, Number, Switch, Vector, option

MOST_MATRIX_CELLS = 250_000_000  # a covariance is kept for each component


@dataclass(frozen=True, kw_only=True)
class AxisFinder(Algorithm):
    group = "Principal components"
    example = NoisyLine(seed=1)

    centre: bool = option(True, "Centre", Switch(), "PCA needs this. Turn it off only to see why.", "transform")
    standardise: bool = option(
        False, "Standardise", Switch(), "Divide each centred column by its deviation.", "transform"
    )
    start: str | tuple[float, ...] = option(
        "random", "Start", Vector(("random",)), "random, or one number for each column."
    )
    components: int | str = option(
        "auto", "Components", Number(1, whole=True, words=("auto",)), "How many axes to find; auto is 2."
    )
    divisor: str = option(
        "m",
        "Divisor",
        Choice({"m": "m", "m-1": "m − 1"}),
        "m, or m-1 as in R: what variances and standardising divide by, for m rows.",
        "more",
    )
    seed: int = option(0, "Seed", SEED, "For the random starts.", "more")


class Verdict(NamedTuple):
    """A finished axis, judged against eigh."""

    angle: float  # degrees from the exact answer
    tied: bool  # another axis has the same variance
    reversed: bool  # it points the other way from eigh's
    ended: str  # "settled", "limit", or "completed" where there was no variance to follow
    at_peak: bool = False  # it has the most variance of the rows as the rule saw them, rightly prepared or not


@dataclass(frozen=True, eq=False, kw_only=True)
class AxisState(State):
    components: Floats  # the finished axes, one a row
    variances: Floats  # along them
    variance: float  # along `weights`, in what is left of the data
    verdicts: tuple[Verdict, ...] = ()
    reach: Floats | None = field(default=None, repr=False)  # where the update led, before normalising
    turns: int = 0  # updates of this axis
    repeats: int = 1  # plain steps that this update stands for
    spread: Spread = field(repr=False, compare=False)

    @property
    def axis_done(self) -> bool:
        return len(self.components) == self.epoch

    @property
    def angle(self) -> float:
        """Degrees from the exact answer."""
        return degrees_off(self.weights, self.spread.best_axes)


class AxisStepper(Stepper[AxisState]):
    chapter = "component"
    push_label = ""  # names the vector from the old w to `reach`
    close_enough = 0.01  # degrees from the exact axis that count as having found it
    careful = True  # False follows a recipe to the letter, with no guard against rounding

    def __init__(self, rule: AxisFinder, data: Dataset) -> None:
        self.rule, self.data = rule, data
        m, d = data.X.shape
        self.count = rule.components if isinstance(rule.components, int) else min(2, d)
        if self.count > d:
            raise OptionError("components", f"components must be at most {d:,}, the number of columns.")
        most = MOST_MATRIX_CELLS // min(d, int(1.5 * (m + self.count))) ** 2
        if self.count > most:
            raise OptionError("components", f"Data of this size allows at most {counted(most, 'component')}.")
        starts = np.random.default_rng(rule.seed).normal(size=(self.count, d))
        if not isinstance(rule.start, str):
            if len(rule.start) != d:
                message = f"start has the wrong length: it needs {counted(d, 'number')}, but has {len(rule.start)}."
                raise OptionError("start", message)
            if not any(rule.start):
                raise OptionError("start", "start must not be zero: a zero vector has no direction to turn.")
            starts[0] = rule.start
        self.starts = np.array([unit(start) for start in starts])
        self.cloud = Cloud(data, rule.centre, rule.standardise, self.starts, rule.divisor)

    @abstractmethod
    def turn(self, state: AxisState, steps: int) -> AxisState:
        """At least one update and at most `steps`, made with `turned`, and `finish` if it is the last."""

    def start(self) -> AxisState:
        w, spread = self.starts[0], self.cloud.whole
        return AxisState(
            step=0,
            event="start",
            weights=w,
            components=np.empty((0, len(w))),
            variances=np.empty(0),
            variance=float(spread.variance(w)),
            spread=spread,
        )

    def advance(self, state: AxisState, steps: int) -> AxisState:
        if state.step == 0 and (self.rule.centre or self.rule.standardise):
            return replace(state, step=1, event="centre")
        if state.axis_done:
            spread = self.cloud.deflate(state.spread, state.components, self.careful)
            w = self.starts[state.epoch]
            after = self._next(state, "deflate", w, spread)
            return replace(after, epoch=state.epoch + 1, turns=0)
        if state.spread.used_up and self.careful:
            w = unit(without(without(state.weights, state.components), state.components))
            return self.finish(self._next(state, "complete", w, state.spread), w, "completed")
        return self.turn(state, steps)

    def _next(self, state: AxisState, event: str, w: Floats, spread: Spread) -> AxisState:
        changes: dict[str, Any] = {"sample": None, "reach": None, "repeats": 1, "spread": spread}
        return replace(
            state, step=state.step + 1, event=event, weights=w, variance=float(spread.variance(w)), **changes
        )

    def turned(self, state: AxisState, updates: int, w: Floats, reach: Floats, **more: Any) -> AxisState:
        """The state after some more updates of the same axis."""
        return replace(
            state,
            step=state.step + updates,
            event="update",
            weights=w,
            updates=state.updates + updates,
            variance=float(state.spread.variance(w)),
            reach=reach,
            turns=state.turns + updates,
            **more,
        )

    def finish(self, state: AxisState, axis: Floats, ended: str) -> AxisState:
        """Add the axis to the results, judge it, and end the run if it was the last."""
        if self.careful:
            axis = unit(without(without(axis, state.components), state.components))  # twice, for rounding
        spread, best = state.spread, state.spread.best_axes
        if ended == "completed":
            verdict = Verdict(0.0, False, False, ended)
        else:
            at_peak = bool(spread.variance(state.weights) > 0.999 * spread.exact_variances[spread.sought])
            verdict = Verdict(degrees_off(axis, best), len(best) > 1, bool(axis @ best[0] < 0), ended, at_peak)
        verdicts = (*state.verdicts, verdict)
        outcome: Outcome | None = None
        if len(verdicts) == self.count:
            missed = [verdict for verdict in verdicts if verdict.angle > self.close_enough]
            outcome = "converged" if not missed else "limit" if missed[0].ended == "limit" else "stalled"
        return replace(
            state,
            components=np.vstack([state.components, axis]),
            variances=np.r_[state.variances, spread.variance(axis)],
            verdicts=verdicts,
            outcome=outcome,
        )

    def measures(self) -> dict[str, Measure]:
        def share(block: Block) -> Floats:
            return block.field("variance") / (self.cloud.total or 1)

        return {
            "variance": Measure(self.cloud.spread_name.capitalize(), lambda block: block.field("variance")),
            "angle": Measure("Angle to the exact axis", lambda block: block.field("angle")),
            "share": Measure(f"Share of the {self.cloud.spread_name}", share),
        }

    def report(self, last: AxisState) -> dict[str, Any]:
        return {"components": last.components.tolist(), "variances": last.variances.tolist()}

    def visible_change(self, before: AxisState, state: AxisState) -> float:
        return float(np.linalg.norm(state.weights - before.weights)) if state.event == "update" else 1.0
