"""Steppers that take each state straight from a recording. Its weights may be of any size, so warnings are off."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linviz.data import Dataset, Floats, Ints, Problem
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.variants import along, nearest
from linviz.engine import AxisFinder, AxisResult, AxisState, AxisStepper, Block, ClassifierStepper, Outcome, State
from linviz.engine.stepper import Measure, S, Stepper
from linviz.models import Regression, TwoClasses, WeightSpace
from linviz.numerics.covariance import Cloud
from linviz.numerics.vectors import degrees_from, directions

CLOSE_ENOUGH = 1.0  # degrees; people stop at looser tolerances than the built-in rules do
NEAR_THE_LEAST = 0.01  # a fit has converged if its squared error is within this share of the least
_OUTCOMES: dict[str, Outcome | None] = {"finished": None, "cut": "limit", "hung": "limit", "overflowed": "diverged"}


class Played(Stepper[S]):
    more_measures: dict[str, Measure]

    def load(self, recording: Recording) -> None:
        self.recording, self.source_lines, self.last_step = recording, recording.lines, len(recording.weights) - 1
        self.source = recording.source.rstrip().expandtabs(4).split("\n") if recording.source.strip() else []
        self.forced_outcome = _OUTCOMES.get(recording.ending, "stalled")  # None if the rule ended of its own accord

    @abstractmethod
    def state(self, step: int) -> S:
        """Any step."""

    def start(self) -> S:
        return self.state(0)

    def advance(self, state: S, steps: int) -> S:
        return self.state(min(state.step + steps, self.last_step))

    def own_variables(self, state: S) -> dict[str, Any]:
        """The rule's local variables as it yielded this step."""
        return {f"{name} (yours)": text for name, text in self.recording.variables(state.step).items()}

    def measures(self) -> dict[str, Measure]:
        measures = super().measures() | self.more_measures  # type: ignore[safe-super]
        return {name: np.errstate(all="ignore")(measure) for name, measure in measures.items()}


def _early(last_step: int) -> Ints:
    """The steps that tell whether a descent goes row by row. A small late one lies along any row, near enough."""
    return np.arange(1, min(last_step, 8) + 1)


def _mostly(facts: ArrayLike) -> bool:
    return 2 * int(np.count_nonzero(facts)) > np.size(facts)


class _ForgivingSpace(WeightSpace):
    @np.errstate(all="ignore")
    def scores(self, W: Floats, X: Floats) -> Floats:
        """Weights that are not numbers get no row right."""
        return super().scores(np.where(np.isfinite(W).all(axis=1, keepdims=True), W, 0), X)


class PlayedClassifier(Played[State], ClassifierStepper[State]):
    chapter = "epoch"

    def __init__(self, recording: Recording, data: Dataset) -> None:
        super().__init__(None, Problem(data))
        self.space = _ForgivingSpace(self.problem)
        self.more_measures = {"criterion": lambda block: self.space.perceptron_criterion(block.weights)}
        self.load(recording)
        if recording.ending == "finished":
            # A rule that stops with only one class on its boundary counts a score of 0 as that class.
            tied = np.unique(self.problem.codes[self.space.signed_scores(recording.weights[-1:])[0] == 0])
            self.space.tie_class = int(tied[0]) if len(tied) == 1 else -1

    @cached_property
    def _rows(self) -> list[tuple[int, Floats, Floats]]:
        """The first entry to compare, and from there each z and its direction: with the bias, and then without it."""
        Z = self.space.flipped()
        # With one column, every row lies along every other once the bias is left out.
        return [(first, Z[:, first:], directions(Z[:, first:])) for first in range(2 if Z.shape[1] > 2 else 1)]

    @cached_property
    def _by_row(self) -> bool:
        is_descent = self.recording.family not in ("", "perceptron")
        return not is_descent or _mostly(self._rows_along(_early(self.last_step)) >= 0)

    def _samples(self, steps: Ints) -> Ints:
        return self._rows_along(steps) if self._by_row else np.full(len(steps), -1)

    @np.errstate(all="ignore")
    def _rows_along(self, steps: Ints) -> Ints:
        """The row along which each step moved, or −1. A wrong sign or a wrong bias still shows its row."""
        before, after = self.recording.weights[steps - 1], self.recording.weights[steps]
        samples = np.full(len(steps), -1)
        for (first, Z, headings), sign in product(self._rows, (1, -1)):
            if len(left := np.flatnonzero((samples < 0) & (before != after)[:, first:].any(axis=1))):
                old, new = before[left, first:], after[left, first:]
                rows = nearest(sign * (new - old), headings)
                samples[left] = np.where(along(old, new, Z[rows])[0], rows, -1)
        return samples

    def state(self, step: int) -> State:
        sample = int(self._samples(np.array([step]))[0]) if step else -1
        outcome = self.forced_outcome or self._outcome if step == self.last_step else None
        return State.after(step, self.recording.weights[step], outcome, sample=None if sample < 0 else sample)

    def trace(self, state: State, steps: int) -> tuple[Block, State]:
        last = self.advance(state, min(steps, 1 + 2**22 // self.X.size))
        made = np.arange(state.step, last.step) + 1
        return Block(made, self.recording.weights[made], self._samples(made), np.ones_like(made)), last

    @cached_property
    def _outcome(self) -> Outcome:
        if not self.space.count_errors(self.recording.weights[-1:])[0]:
            return "converged"
        # Step 0 is made with the run, perhaps on the GUI thread, where separation is too slow to ask for.
        return "not separable" if self.last_step and self.space.separation().impossible else "stalled"

    def learner(self, state: State) -> TwoClasses | None:
        return super().learner(state) if np.isfinite(state.weights).all() else None

    @np.errstate(all="ignore")
    def visible_change(self, before: State, state: State) -> float:
        return float(np.nan_to_num(super().visible_change(before, state), nan=1))


class PlayedFit(Played[State]):
    """A fit to real numbers. The data's classes only stand in for the targets, and are never used."""

    rule = None

    def __init__(self, recording: Recording, data: Dataset) -> None:
        assert recording.targets is not None
        self.data, self.more_measures = data, {}
        self.load(recording)
        self._fit = Regression(data, recording.targets, recording.weights[0])
        self.best_fit: Regression = self._fit.best()

    @cached_property
    def _rows(self) -> tuple[Floats, Floats]:
        rows = np.column_stack([np.ones(len(self.data.X)), self.data.X])
        return rows, directions(rows)

    @np.errstate(all="ignore")
    def _sample(self, step: int) -> int | None:
        """The row along which this step moved, either way, unless other rows lie the same way."""
        (rows, headings), (old, new) = self._rows, self.recording.weights[step - 1 : step + 1, None]
        if np.array_equal(old, new) or not np.isfinite(new).all():
            return None
        for sign in (1, -1):
            row = nearest(sign * (new - old), headings)
            if along(old, new, rows[row])[0][0] and (rows == rows[row]).all(axis=1).sum() == 1:
                return int(row[0])
        return None

    @cached_property
    def _by_row(self) -> bool:
        return _mostly([self._sample(step) is not None for step in _early(self.last_step).tolist()])

    def state(self, step: int) -> State:
        outcome = self.forced_outcome or self._outcome if step == self.last_step else None
        sample = self._sample(step) if step and self._by_row else None
        return State.after(step, self.recording.weights[step], outcome, sample=sample)

    @cached_property
    def _outcome(self) -> Outcome:
        error, least = self._fit.squared_errors(self.recording.weights[-1:])[0], self.best_fit.squared_error
        return "converged" if error <= least * (1 + NEAR_THE_LEAST) + 1e-9 * self._fit.targets.var() else "stalled"

    def learned(self, state: State) -> Regression:
        return self._fit.with_weights(state.weights)

    def measures(self) -> dict[str, Measure]:
        norm = np.errstate(all="ignore")(lambda block: np.hypot.reduce(np.abs(block.weights), axis=1))
        return {"squared_error": lambda block: self._fit.squared_errors(block.weights), "norm": norm}

    def report(self, last: State) -> dict[str, Any]:
        error = self.model(last).squared_error
        return {"columns": self.data.columns, "weights": last.weights.tolist(), "squared_error": error}

    @np.errstate(all="ignore")
    def visible_change(self, before: State, state: State) -> float:
        some = self.data.X[:: len(self.data.X) // 64 + 1]
        moved = self._fit.with_weights(state.weights - before.weights).predict(some)
        return float(np.nan_to_num(np.abs(moved).max() / (np.ptp(self._fit.targets) or 1), nan=1))


class PlayedAxis(Played[AxisState], AxisStepper):
    """`weights` are just as the rule gave them. The variance and the angle are those of their direction."""

    def __init__(self, recording: Recording, data: Dataset) -> None:
        super().__init__(AxisFinder(components=1), data)
        self.load(recording)
        self.more_measures = {"norm": lambda block: np.hypot.reduce(np.abs(block.weights), axis=1)}
        first, last = recording.weights[0], recording.weights[-1]
        if degrees_from(last, self.cloud.whole.best_axes) > CLOSE_ENOUGH:
            scaled = Cloud(data, True, True, self.starts)
            got_there = len(recording.weights) == 1 or degrees_from(first, scaled.whole.best_axes) > CLOSE_ENOUGH
            if got_there and degrees_from(last, scaled.whole.best_axes) <= CLOSE_ENOUGH:
                self.rule, self.cloud = replace(self.rule, standardise=True), scaled

    def state(self, step: int) -> AxisState:
        w, C = self.recording.weights[step], self.cloud.whole
        axis = directions(w)
        state = replace(AxisStepper.start(self), weights=w, variance=float(C.variance(axis)))
        if step:
            state = state.then("update", step, unnormalised=w if axis.any() else None, turns=step)
        if step < self.last_step:
            return state
        if axis.any():
            ended, best = "limit" if self.forced_outcome else "settled", C.best_axes
            result = AxisResult(state.angle, len(best) > 1, bool(axis @ best[0] < 0), ended)
            state = replace(state, components=axis[None], variances=np.array([state.variance]), results=(result,))
        own: Outcome = "converged" if state.angle <= CLOSE_ENOUGH else "stalled"
        return replace(state, outcome=self.forced_outcome or own)

    def visible_change(self, before: AxisState, state: AxisState) -> float:
        return float(np.linalg.norm(directions(state.weights) - directions(before.weights)))
