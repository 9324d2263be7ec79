"""Gradient descent on a sum over the rows of a convex loss of each row's score."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from linviz.algorithms.parts.classifier import Classifier, ClassifierStepper, in_parts, start_weights
from linviz.algorithms.parts.whitening import NOISE, Whitening
from linviz.data.dataset import Floats
from linviz.data.problem import Problem
from linviz.engine.state import Outcome, State
from linviz.errors import OptionError
from linviz.options import Number, Vector, option

GENTLE_STEPS = 30  # of an automatic run, before it leaps
AUTO_STEPS, TYPED_STEPS = 1_000, 10_000
SETTLED = 1e-10  # the length of the whitened gradient, for each row
BLOWN_UP = 1e12  # times the first criterion


@dataclass(frozen=True, kw_only=True)
class Descent(Classifier):
    rate: float | str = option(
        "auto",
        "Rate η",
        Number(positive=True, words=("auto",)),
        "auto steps in whitened coordinates. A number is plain descent on the data as given.",
    )
    start: str | tuple[float, ...] = option(
        "auto",
        "Start",
        Vector(("auto", "zeros", "random")),
        "zeros, random, or numbers with the bias first. auto is a poor guess, or zeros with a typed rate.",
    )
    max_steps: int | str = option(
        "auto",
        "Step limit",
        Number(1, 10**9, whole=True, words=("auto",)),
        "auto is 10,000 for a typed rate, and otherwise 1,000.",
        "more",
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentState(State):
    criterion: float
    gradient: Floats = field(repr=False)  # of the criterion, at `weights`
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
    """A rule gives the loss of a score, with its first and second derivatives."""

    chapter = "run"
    resolution = precision = NOISE / 10
    gentle_rate: float  # in whitened coordinates, times m

    def __init__(self, rule: Descent, problem: Problem, targets: Floats) -> None:
        """`targets` has a row for each output: one for two classes."""
        super().__init__(problem)
        self.rule, self.targets = rule, targets
        self.rate = rule.rate if isinstance(rule.rate, float) else None
        automatic_limit = TYPED_STEPS if self.rate else AUTO_STEPS
        self.most_steps = rule.max_steps if isinstance(rule.max_steps, int) else automatic_limit
        self.white = Whitening(self.X)
        self._unseen: Floats | float = 0.0  # the part of the start that changes no score, and so never moves
        self._first = self._first_position()
        if self.white.redundant:
            self._unseen = self._first.weights - self.white.weights(self._first.coordinates)
        self._first_criterion = float(self.loss(self._first.scores).sum())
        size = 1 + float(np.abs(self._first.scores).max())
        if self.rate and not self.rate * size * len(self.X) * (1 + problem.magnitude) ** 2 < 1e130:
            raise OptionError("rate", f"rate {self.rate:g} is so large for this data that a step would overflow.")
        self.best = self._optimum()
        self.least = None if self.best is None else float(self.loss(self.best.scores).sum())

    @abstractmethod
    def loss(self, scores: Floats) -> Floats:
        """For each score. The last axis runs over the rows."""

    @abstractmethod
    def slope(self, scores: Floats) -> Floats:
        """The derivative of `loss`."""

    @abstractmethod
    def curvature(self, scores: Floats) -> Floats | float:
        """The derivative of `slope`. It may differ from row to row only where there is one output."""

    def runs_away(self, scores: Floats) -> bool:
        """Whether these scores prove that the criterion has no minimum."""
        return False

    @property
    def no_direction_helps(self) -> bool:
        """Whether the criterion is at its least when every row gets the same score."""
        return self.best is not None and bool((np.abs(self.best.coordinates[:, 1:]) < NOISE).all())

    def criterion(self, W: Floats) -> Floats:
        return in_parts(lambda part: self.loss(self._scores(part)).sum(axis=1), W, len(self.X))

    def _scores(self, W: Floats) -> Floats:
        return W[:, 1:] @ self.X.T + W[:, :1]

    def _at_weights(self, W: Floats) -> Position:
        scores = self._scores(W)
        return Position(W, self.white.nearest(scores), scores, self.slope(scores))

    def _at_coordinates(self, V: Floats) -> Position:
        scores = V @ self.white.rows.T
        return Position(self.white.weights(V) + self._unseen, V, scores, self.slope(scores))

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
        here = self._at_coordinates(np.zeros(self._first.coordinates.shape))
        for _ in range(AUTO_STEPS):
            if self.runs_away(here.scores):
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
        rows, curvature = self.white.rows, self.curvature(scores)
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
            return float((self.slope(here.scores + share * change) * change).sum())

        overshoots = self.loss(here.scores + change).sum() > self.loss(here.scores).sum()
        if overshoots and incline(0) < 0 < incline(1):
            from scipy.optimize import brentq

            step *= brentq(incline, 0, 1, xtol=1e-300, rtol=1e-9, maxiter=200, disp=False)
        return self._at_coordinates(here.coordinates + step)

    def start(self) -> DescentState:
        return self._state(0, self._first)

    def advance(self, state: DescentState, steps: int) -> DescentState:
        if not state.step:
            here = self._first
        elif self.rate:
            here = self._at_weights(state.weights.reshape(len(self.targets), -1))
        else:
            here = self._at_coordinates(state.coordinates)
        stride = min(64, 1 + 400_000 // (len(self.X) * (self.X.shape[1] + 20) * len(self.targets)))
        for _ in range(min(steps, stride)):
            if self.rate:  # w ← w − η∇L
                here = self._at_weights(here.weights - self.rate * state.gradient.reshape(here.weights.shape))
            elif state.step < GENTLE_STEPS:
                here = self._at_coordinates(here.coordinates - self.gentle_rate * self.white.nearest(here.slopes))
            else:
                here = self._leap(here)
            state = self._state(state.step + 1, here)
            if state.outcome or state.kind == "leap":
                break
        return state

    def _state(self, step: int, here: Position) -> DescentState:
        criterion, steepness = float(self.loss(here.scores).sum()), self._steepness(here)
        endless = self.runs_away(here.scores)
        outcome: Outcome | None = None
        if criterion > BLOWN_UP * (self._first_criterion + len(self.X)):
            outcome = "diverged"
        elif steepness <= SETTLED:
            outcome = "limit" if endless else "converged"
        elif step >= self.most_steps or (endless and step >= GENTLE_STEPS and self.rule.max_steps == "auto"):
            outcome = "limit"
        if outcome == "converged" and step:
            here = self._cleaned(here)
        return DescentState(
            step=step,
            event="update" if step else "start",
            weights=here.weights.ravel(),
            updates=step,
            outcome=outcome,
            criterion=criterion,
            gradient=np.column_stack([here.slopes.sum(axis=1), here.slopes @ self.X]).ravel(),
            steepness=steepness,
            kind="plain" if self.rate else "whitened" if step <= GENTLE_STEPS else "leap",
            coordinates=here.coordinates,
        )
