"""The driver for gradient descent on a sum over the rows of a convex loss of each row's score."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from linviz.data import Dataset, Floats, Problem
from linviz.engine.classifier import Classifier, ClassifierStepper, start_weights
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Measure
from linviz.errors import OptionError
from linviz.models import Linear, ManyClasses, Scorer
from linviz.numerics.vectors import central_differences
from linviz.numerics.whitening import NOISE, Whitening
from linviz.options import Vector, limit_option, option, rate_option

GENTLE_STEPS = 30  # of an automatic run, before it leaps
AUTO_STEPS, TYPED_STEPS = 1_000, 10_000
SETTLED = 1e-10  # the length of the whitened gradient, for each row
BLOWN_UP = 1e12  # times the first criterion
_NUDGE = 1e-5  # of a score, in the gradient check


class Descent(Classifier):
    """A rule gives the loss of a score, with its first and second derivatives. Scores have a row for each output."""

    gentle_rate: ClassVar[float] = 0.1  # of an automatic run, in whitened coordinates, times m
    is_squared_error: ClassVar[bool] = False

    rate: float | str = rate_option(
        "auto steps in whitened coordinates. A number is plain descent on the data as given."
    )
    start: str | tuple[float, ...] = option(
        "auto",
        "Start",
        Vector(("auto", "zeros", "random")),
        "zeros, random, or numbers with the bias first. auto is a poor guess, or zeros with a typed rate.",
    )
    max_steps: int | str = limit_option("Step limit", "auto is 10,000 for a typed rate, and otherwise 1,000.")

    def loss(self, scores: Floats, y: Floats) -> Floats:
        raise NotImplementedError

    def slope(self, scores: Floats, y: Floats) -> Floats:
        raise NotImplementedError

    def curvature(self, scores: Floats, y: Floats) -> Floats | float:
        """It may differ from row to row only where there is one output."""
        raise NotImplementedError

    @cached_property
    def always_falls(self) -> bool:
        """Whether the loss is still falling for a row that is far on its own side."""
        return bool(self.slope(np.array([30.0]), np.ones(1))[0] < 0)

    def has_no_minimum(self, scores: Floats, y: Floats) -> bool:
        """Once every row is right, doubling w lowers such a loss again and again."""
        return self.always_falls and bool((scores * y).min() > 0)

    def targets(self, problem: Problem) -> Floats:
        """y, with a row for each output."""
        return problem.signs[None]

    def stepper(self, data: Dataset) -> DescentStepper:
        return DescentStepper(self, self.problem(data))


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentState(State):
    criterion: float
    gradient: Floats  # of the criterion, at `weights`
    steepness: float  # the length of the whitened gradient, for each row
    kind: Literal["plain", "whitened", "leap"] = "plain"  # of the step that led here
    coordinates: Floats = field(repr=False)  # whitened: they keep digits that weights lose far from the origin


class Position(NamedTuple):
    """Each has a row for each output."""

    weights: Floats
    coordinates: Floats
    scores: Floats
    slopes: Floats


def _poor_guess(good: Floats, random: np.random.Generator) -> Floats:
    """Whitened coordinates of a line through the data, at a little over a right angle to a good one."""
    along = good[1:] / (np.linalg.norm(good[1:]) or 1)
    across = random.normal(size=len(along))
    across -= (across @ along) * along
    across /= max(float(np.linalg.norm(across)), 1e-6)  # one column leaves no room to turn
    return np.asarray(np.r_[0.2, across - 0.4 * along])


class DescentStepper(ClassifierStepper[DescentState]):
    rule: Descent

    def __init__(self, rule: Descent, problem: Problem) -> None:
        super().__init__(rule, problem)
        self.space.resolution = self.space.precision = NOISE / 10
        self.targets = rule.targets(problem)
        self.rate = rule.rate if isinstance(rule.rate, float) else None
        automatic_limit = TYPED_STEPS if self.rate else AUTO_STEPS
        self.most_steps = rule.max_steps if isinstance(rule.max_steps, int) else automatic_limit
        self.white = Whitening(self.X)
        self._unseen: Floats | float = 0.0  # the part of the start that changes no score, and so never moves
        self._origin = self._first_position()
        if self.white.redundant:
            self._unseen = self._origin.weights - self.white.weights(self._origin.coordinates)
        self._first_criterion = self._criterion(self._origin.scores)
        self._latest = 0, self._origin  # a step and its position, which saves scoring the rows again
        size = 1 + float(np.abs(self._origin.scores).max())
        if self.rate and not self.rate * size * len(self.X) * (1 + problem.magnitude) ** 2 < 1e130:
            raise OptionError("rate", f"rate {self.rate:g} is so large for this data that a step would overflow.")
        self.best = self._optimum()
        self.least = None if self.best is None else self._criterion(self.best.scores)
        if not rule.many_classes:
            self.optimum = None if self.best is None else Linear(self.space, self.best.weights[0])
            self.loss = None if rule.is_squared_error else partial(rule.loss, y=np.ones(1))

    @property
    def no_direction_helps(self) -> bool:
        """Whether the criterion is at its least when every row gets the same score."""
        return self.best is not None and bool((np.abs(self.best.coordinates[:, 1:]) < NOISE).all())

    def _criterion(self, scores: Floats) -> float:
        return float(self.rule.loss(scores, self.targets).sum())

    def _scores(self, W: Floats) -> Floats:
        return W[:, 1:] @ self.X.T + W[:, :1]

    def _at_weights(self, W: Floats) -> Position:
        scores = self._scores(W)
        return Position(W, self.white.nearest(scores), scores, self.rule.slope(scores, self.targets))

    def _at_coordinates(self, V: Floats) -> Position:
        scores = V @ self.white.rows.T
        return Position(self.white.weights(V) + self._unseen, V, scores, self.rule.slope(scores, self.targets))

    def _first_position(self) -> Position:
        outputs, start = len(self.targets), self.rule.start
        if start == "auto" and not self.rate:
            # From zero, whitened descent heads straight for the answer, and the boundary would never turn.
            random = np.random.default_rng([self.rule.seed, 3])
            return self._at_coordinates(np.array([_poor_guess(v, random) for v in self.white.nearest(self.targets)]))
        size = outputs * (self.X.shape[1] + 1)
        W = start_weights("zeros" if start == "auto" else start, size, self.rule.seed).reshape(outputs, -1)
        if not np.abs(self._scores(W)).max() < 1e100:
            raise OptionError("start", "start is so large for this data that the criterion would overflow.")
        return self._at_weights(W)

    def _optimum(self) -> Position | None:
        here = self._at_coordinates(np.zeros(self._origin.coordinates.shape))
        for _ in range(AUTO_STEPS):
            if self.rule.has_no_minimum(here.scores, self.targets):
                return None
            if self._steepness(here) <= SETTLED:
                break
            here = self._leap(here)
        return self._cleaned(here)

    def _cleaned(self, here: Position) -> Position:
        return here._replace(weights=self.white.clean_weights(here.coordinates) + self._unseen)

    def _steepness(self, here: Position) -> float:
        return float(np.linalg.norm(self.white.nearest(here.slopes)))

    def hessian(self, scores: Floats) -> Floats:
        """In whitened coordinates, for each row of the data."""
        rows, curvature = self.white.rows, self.rule.curvature(scores, self.targets)
        if isinstance(curvature, float):
            return curvature * np.eye(rows.shape[1])
        # The floor keeps a step finite where the loss is straight.
        weighted = rows * np.sqrt(curvature + 1e-12 / (1 + np.abs(scores))).T
        return np.asarray(weighted.T @ weighted / len(rows))

    def _leap(self, here: Position) -> Position:
        """Newton's step, cut short at the lowest point on its way if it would overshoot."""
        bends, axes = np.linalg.eigh(self.hessian(here.scores))
        step = -(self.white.nearest(here.slopes) @ axes / np.maximum(bends, 1e-15 * bends[-1])) @ axes.T
        change = step @ self.white.rows.T

        def incline(share: float) -> float:
            return float((self.rule.slope(here.scores + share * change, self.targets) * change).sum())

        overshoots = self._criterion(here.scores + change) > self._criterion(here.scores)
        if overshoots and incline(0) < 0 < incline(1):
            from scipy.optimize import brentq

            step *= brentq(incline, 0, 1, xtol=1e-300, rtol=1e-9, maxiter=200, disp=False)
        return self._at_coordinates(here.coordinates + step)

    def start(self) -> DescentState:
        return self._state(0, self._origin)

    def next(self, state: DescentState) -> DescentState:
        step, here = self._latest if state.step else (0, self._origin)
        if step != state.step:
            W = state.weights.reshape(len(self.targets), -1)
            here = self._at_weights(W) if self.rate else self._at_coordinates(state.coordinates)
        if self.rate:  # w ← w − η∇L
            here = self._at_weights(here.weights - self.rate * state.gradient.reshape(here.weights.shape))
        elif state.step < GENTLE_STEPS:
            here = self._at_coordinates(here.coordinates - self.rule.gentle_rate * self.white.nearest(here.slopes))
        else:
            here = self._leap(here)
        self._latest = state.step + 1, here
        return self._state(state.step + 1, here)

    def _state(self, step: int, here: Position) -> DescentState:
        criterion, steepness = self._criterion(here.scores), self._steepness(here)
        endless = self.rule.has_no_minimum(here.scores, self.targets)
        outcome: Outcome | None = None
        if criterion > BLOWN_UP * (self._first_criterion + len(self.X)):
            outcome = "diverged"
        elif steepness <= SETTLED:
            outcome = "limit" if endless else "converged"
        elif endless and step >= GENTLE_STEPS and self.rule.max_steps == "auto":
            outcome = "limit"
        if outcome == "converged" and step:
            here = self._cleaned(here)
        gradient = np.column_stack([here.slopes.sum(axis=1), here.slopes @ self.X]).ravel()
        kind = "plain" if self.rate else "whitened" if step <= GENTLE_STEPS else "leap"
        found = {"criterion": criterion, "gradient": gradient, "steepness": steepness, "coordinates": here.coordinates}
        return DescentState.after(step, here.weights.ravel(), outcome, kind=kind, **found)

    def learned(self, state: DescentState) -> Scorer:
        if self.rule.many_classes:
            return ManyClasses(self.space, state.weights.reshape(len(self.targets), -1))
        return Linear(self.space, state.weights)

    def measures(self) -> dict[str, Measure]:
        return super().measures() | {name: partial(Block.field, name=name) for name in ("criterion", "steepness")}

    def gradient_check(self, state: DescentState, entries: int) -> list[tuple[str, float, float]]:
        def criteria(W: Floats) -> Floats:
            return np.array([self._criterion(self._scores(w.reshape(len(self.targets), -1))) for w in W])

        largest = np.resize(np.r_[1, np.abs(self.X[:, :entries]).max(axis=0)], min(entries, state.weights.size))
        # No score moves by more than the nudge, in any units.
        numerical = central_differences(criteria, state.weights, _NUDGE / np.where(largest > 0, largest, 1))
        return [(f"w[{j}]", float(state.gradient[j]), value) for j, value in enumerate(numerical.tolist())]
