"""The driver that every way of finding principal axes shares: centre, turn, judge, deflate, and go on."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from linviz.data import Dataset, Floats, counted
from linviz.data.generators import NoisyLine
from linviz.engine.run import Algorithm
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Measure, Stepper
from linviz.errors import InputError, OptionError
from linviz.models import Subspace
from linviz.numerics.covariance import Cloud, Covariance
from linviz.numerics.vectors import degrees_from, degrees_off, unit, without
from linviz.options import SEED, Choice, Number, Vector, option, transform_option

MOST_MATRIX_CELLS = 250_000_000  # a covariance is kept for each component
_DIVISORS = Choice({"m": "m", "m-1": "m − 1"})


class AxisFinder(Algorithm):
    example = NoisyLine(seed=1)
    close_enough: ClassVar[float] = 0.01  # degrees from the exact axis that count as having found it

    centre: bool = transform_option("Centre", "PCA needs this. Turn it off only to see why.", default=True)
    standardise: bool = transform_option("Standardise", "Divide each centred column by its deviation.")
    start: str | tuple[float, ...] = option(
        "random", "Start", Vector(("random",)), "random, or one number for each column."
    )
    components: int | str = option(
        "auto", "Components", Number(1, whole=True, words=("auto",)), "How many axes to find; auto is 2."
    )
    divisor: str = option(
        "m", "Divisor", _DIVISORS, "m, or m-1 as in R: what variances and standardising divide by, for m rows.", "more"
    )
    seed: int = option(0, "Seed", SEED, "For the random starts.", "more")

    @property
    def preamble(self) -> int:
        return int(self.centre or self.standardise)

    @property
    def guards_rounding(self) -> bool:
        """False follows a recipe to the letter."""
        return True

    def gradients(self, C: Covariance, w: Floats, entries: int) -> tuple[Floats, Floats]:
        """For a rule that follows a gradient: that by its formula, and its first entries by differences."""
        return np.empty(0), np.empty(0)


class AxisResult(NamedTuple):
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
    results: tuple[AxisResult, ...] = ()
    unnormalised: Floats | None = None  # where the update led, before w was brought back to length 1
    turns: int = 0  # updates of this axis
    repeats: int = 1  # plain steps that this update stands for
    covariance: Covariance = field(repr=False, compare=False)  # of what is left of the data

    @property
    def axis_done(self) -> bool:
        return len(self.components) == self.epoch

    @property
    def angle(self) -> float:
        """Degrees from the exact answer. A w with no direction is as far off as can be."""
        return degrees_from(self.weights, self.covariance.best_axes)

    def turned(self, updates: int, w: Floats, unnormalised: Floats, **more: Any) -> Self:
        """The state after some more updates of the same axis."""
        more |= {"variance": float(self.covariance.variance(w)), "turns": self.turns + updates}
        return self.then("update", updates, weights=w, unnormalised=unnormalised, **more)

    def restarted(self, event: str, w: Floats, C: Covariance, **more: Any) -> Self:
        more |= {"variance": float(C.variance(w)), "covariance": C}
        return self.then(event, weights=w, unnormalised=None, repeats=1, **more)


class AxisStepper(Stepper[AxisState]):
    chapter, restarts = "component", True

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

    def turn(self, state: AxisState, steps: int) -> AxisState:
        """At least one update and at most `steps`, with `finish` if it is the axis's last."""
        raise NotImplementedError

    def start(self) -> AxisState:
        w, C = self.starts[0], self.cloud.whole
        nothing_yet: dict[str, Any] = {"components": self.starts[:0], "variances": np.empty(0)}
        return AxisState(step=0, event="start", weights=w, variance=float(C.variance(w)), covariance=C, **nothing_yet)

    def advance(self, state: AxisState, steps: int) -> AxisState:
        if state.step < self.rule.preamble:
            return state.then("centre")
        if state.axis_done:
            C = self.cloud.deflate(state.covariance, state.components, self.rule.guards_rounding)
            return state.restarted("deflate", self.starts[state.epoch], C, epoch=state.epoch + 1, turns=0)
        if state.covariance.used_up and self.rule.guards_rounding:
            w = _square_to(state.components, state.weights)
            return self.finish(state.restarted("complete", w, state.covariance), w, "completed")
        return self.turn(state, steps)

    def finish(self, state: AxisState, axis: Floats, ended: str) -> AxisState:
        """Add the axis to the results, judge it, and end the run if it was the last."""
        axis = _square_to(state.components, axis) if self.rule.guards_rounding else axis
        C, best = state.covariance, state.covariance.best_axes
        if ended == "completed":
            result = AxisResult(0.0, False, False, ended)
        else:
            at_peak = bool(C.variance(state.weights) > 0.999 * C.best_variance)
            result = AxisResult(degrees_off(axis, best), len(best) > 1, bool(axis @ best[0] < 0), ended, at_peak)
        results = (*state.results, result)
        outcome: Outcome | None = None
        if len(results) == self.count:
            missed = [result for result in results if result.angle > self.rule.close_enough]
            outcome = "converged" if not missed else "limit" if missed[0].ended == "limit" else "stalled"
        components, variances = np.vstack([state.components, axis]), np.r_[state.variances, C.variance(axis)]
        return replace(state, components=components, variances=variances, results=results, outcome=outcome)

    def learned(self, state: AxisState) -> Subspace:
        found = state.components, state.variances, tuple(result.angle for result in state.results)
        unnormalised = state.unnormalised if state.repeats == 1 else None
        sought = state.covariance, state.weights, state.epoch
        return Subspace(self.cloud, self.starts, *sought, *found, state.variance, unnormalised)

    def measures(self) -> dict[str, Measure]:
        measures: dict[str, Measure] = {name: partial(Block.field, name=name) for name in ("variance", "angle")}
        return measures | {"share": lambda block: block.field("variance") / (self.cloud.total or 1)}

    def report(self, last: AxisState) -> dict[str, Any]:
        return {"components": last.components.tolist(), "variances": last.variances.tolist()}

    def gradient_check(self, state: AxisState, entries: int) -> list[tuple[str, float, float]]:
        analytic, numerical = self.rule.gradients(state.covariance, state.weights, entries)
        return list(zip(self.data.columns, analytic.tolist(), numerical.tolist(), strict=False))

    def as_start(self, state: AxisState) -> Floats:
        if state.epoch > 1:
            raise InputError("A start sets only the first axis. Fork at a step before the first deflation.")
        return state.weights

    def visible_change(self, before: AxisState, state: AxisState) -> float:
        return float(np.linalg.norm(state.weights - before.weights)) if state.event == "update" else 1.0


def _square_to(axes: Floats, w: Floats) -> Floats:
    return unit(without(without(w, axes), axes))  # twice, for rounding
