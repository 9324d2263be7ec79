"""What every classifier has: transforms, predictions, errors and a report."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linviz.algorithms.parts.correction_loop import score
from linviz.algorithms.parts.separability import Separation, decide
from linviz.data.dataset import Bools, Dataset, Floats, Ints, counted, listed
from linviz.data.moments import moments
from linviz.data.problem import Problem
from linviz.engine.algorithm import Algorithm
from linviz.engine.state import Block
from linviz.engine.stepper import Measure, S, Stepper
from linviz.errors import InputError, OptionError
from linviz.explain.hints import Hint
from linviz.explain.numbers import Numbers
from linviz.explain.story import Finding, Fix, Table
from linviz.options import SEED, Number, Switch, option

TWO_CLASSES, TWO_CLASS_FITS = "Two classes: correcting mistakes", "Two classes: fitting a model"
MANY_CLASSES = "More than two classes"
MOST_CLASSES = 100
PRECISION = 1e-13
CENTRE_AND_SCALE = Fix("Centre and scale", {"standardise": True})


@dataclass(frozen=True, kw_only=True)
class Classifier(Algorithm):
    needs_labels = True

    centre: bool = option(False, "Centre", Switch(), "Subtract each column's mean.", "transform")
    standardise: bool = option(
        False, "Standardise", Switch(), "Centre each column, and divide by its deviation.", "transform"
    )
    lift: bool = option(
        False,
        "Add x₁x₂ and squares",
        Switch(),
        "Add products of columns, so the boundary can curve.",
        "transform",
    )
    scores: int = option(
        0, "PCA scores", Number(whole=True), "Learn from this many PCA scores; 0 keeps the columns.", "more"
    )
    held_out: float = option(
        0, "Test share", Number(most=0.9), "The share of rows held out for testing, such as 0.25.", "more"
    )
    seed: int = option(0, "Seed", SEED, "For random starts, shuffles and the test rows.", "more")

    def problem(self, data: Dataset) -> Problem:
        problem = Problem(
            data,
            centre=self.centre,
            standardise=self.standardise,
            scores=self.scores,
            lift=self.lift,
            held_out=self.held_out,
            seed=self.seed,
        )
        if self.group != MANY_CLASSES and len(data.classes) > 2:
            raise InputError(
                f"{self.title} separates two classes, but the data has {len(data.classes):,}: "
                f"{listed(data.classes)}. Choose two with “classes”, or use a multi-class algorithm: "
                "one-vs-rest, one-vs-one, kesler, one-hot or stacking."
            )
        if len(data.classes) > MOST_CLASSES:
            raise InputError(
                f"The label “{data.label}” has {len(data.classes):,} classes, and the limit is {MOST_CLASSES}. "
                "Choose some with “classes”, or another label column."
            )
        return problem


def start_weights(start: str | tuple[float, ...], size: int, seed: int, bias: bool = True) -> Floats:
    """The weights that a `start` option asks for. `size` counts the bias, which stays 0 without `bias`."""
    if isinstance(start, str):
        weights = np.zeros(size) if start == "zeros" else np.random.default_rng(seed).random(size)
        weights[0] *= bias
        return weights
    weights = np.array((0.0, *start) if not bias and len(start) == size - 1 else start)
    if len(weights) != size:
        wanted = f"{size} numbers, the bias first" if bias else counted(size - 1, "number")
        raise OptionError("start", f"start has the wrong length: it needs {wanted}, but has {len(start)}.")
    if weights[0] and not bias:
        raise OptionError("start", "start must begin with 0, because the bias is off.")
    if np.abs(weights).max() > 1e140:
        raise OptionError("start", "start is so large that scores would overflow.")
    return weights


def in_parts(function: Callable[[Floats], Any], rows: Floats, cost: int) -> Floats:
    """Apply `function` to few enough rows at a time to stay in the cache. Each row makes `cost` numbers."""
    size = max(1, 2**17 // cost)
    return np.concatenate([function(rows[first : first + size]) for first in range(0, len(rows), size)])


class ClassifierStepper(Stepper[S]):
    """For two classes a model is one weight vector. For a team or a stack it has a row for each class."""

    bias = True
    tie_class = -1  # what a score of exactly 0 predicts; −1 makes it a mistake
    criterion_name = "Perceptron criterion Jp"
    predicts_with_weights = True  # False where `model` is overridden
    # A score counts as a tie if it is under both of these. With a `resolution` of 0, only exactly 0 does.
    resolution = 0.0  # no true score but 0 is this small
    precision = PRECISION  # what rounding may have added to a score, as a share of its terms

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.data = problem.data
        self.X = problem.X
        self._wrong: dict[int, Bools] = {}
        if not problem.magnitude < 1e145:
            raise InputError("The values are so large that scores would overflow. Scale them down.")

    def model(self, state: S) -> Floats:
        """The weights that predict."""
        return state.weights

    @cached_property
    def one_line(self) -> bool:
        """Whether the model is a single weight vector, as opposed to a team or a stack."""
        return self.model(self.start()).ndim == 1

    def line(self, state: S) -> Floats | None:
        """The one boundary that is learning now, if there is one."""
        return state.weights

    def _doubt(self, W: Floats) -> Floats:
        terms = np.abs(W[:, :1]) + self.problem.magnitude * np.abs(W[:, 1:]).max(axis=1, keepdims=True)
        return np.asarray(self.precision * terms)

    def tie_width(self, W: Floats) -> float:
        """Scores of these weights that differ by less than this are equal."""
        return min(self.resolution, float(self._doubt(W).max()))

    def scores(self, W: Floats, X: Floats) -> Floats:
        """Each row of W applied to each (1, x). Scores near zero are on the side that the loop sees."""
        scores = W[:, 1:] @ X.T
        scores += W[:, :1]
        close = np.abs(scores) < np.minimum(self._doubt(W), self.resolution or np.inf)
        if close.any():
            which, rows = np.nonzero(close)
            scores[which, rows] = 0 if self.resolution else score(W, which, X, rows)
        return scores

    def levelled(self, scores: Floats, W: Floats) -> Floats:
        """The classes' scores, with those that tie for the lead made equal."""
        if len(scores) == 1 or not self.resolution:
            return scores
        best = scores.max(axis=0)
        return np.where(scores > best - self.tie_width(W), best, scores)

    def class_scores(self, state: S, X: Floats) -> Floats:
        """A row for each class, in which the largest wins; or one row, whose sign decides."""
        W = np.atleast_2d(self.model(state))
        return self.levelled(self.scores(W, X), W)

    def predict(self, state: S, X: Floats) -> Ints:
        """Class codes, with −1 for a tie."""
        scores = self.class_scores(state, X)
        if len(scores) == 1:
            return np.where(scores[0] == 0, np.int8(self.tie_class), (scores[0] > 0).view(np.int8))
        # Sums of small integers are several times quicker than argmax across so few rows.
        winners = (scores == scores.max(axis=0)).view(np.int8)
        codes = (winners * np.arange(len(scores), dtype=np.int8)[:, None]).sum(axis=0, dtype=np.int8)
        return np.where(winners.sum(axis=0, dtype=np.int8) == 1, codes, np.int8(-1))

    def wrong(self, state: S) -> Bools:
        """Which rows the model misclassifies. A frame asks several times, so the last few are kept."""
        mask = self._wrong.get(state.step)
        if mask is None:
            mask = in_parts(lambda X: self.predict(state, X), self.X, 4) != self.problem.codes
            self._wrong = dict(list(self._wrong.items())[-2:]) | {state.step: mask}
        return mask

    def errors(self, state: S) -> int:
        return int(np.count_nonzero(self.wrong(state)))

    def test_errors(self, state: S) -> int:
        assert self.problem.test is not None and self.problem.test_X is not None
        return int(np.count_nonzero(self.predict(state, self.problem.test_X) != self.problem.test.codes))

    def leads(self, W: Floats, rows: slice = slice(None)) -> Floats:
        """w·z for each two-class weight vector in W and each row."""
        leads = self.scores(W, self.X[rows])
        leads *= self.problem.signs[rows]
        return leads

    def _over_rows(self, total: Callable[[Floats, slice], Any], W: Floats) -> Floats:
        """Add up `total(leads, rows)` over runs of rows, in tiles that stay in the cache."""
        size = min(len(self.X), 2**13 if len(W) > 3 else 2**15)
        runs = (slice(first, first + size) for first in range(0, len(self.X), size))

        def of_run(rows: slice) -> Floats:
            return in_parts(lambda part: total(self.leads(part, rows), rows), W, size)

        return np.asarray(sum(map(of_run, runs)))

    def count_errors(self, W: Floats) -> Floats:
        """J for each two-class weight vector in W."""

        def errors(leads: Floats, rows: slice) -> Ints:
            # A row of the tie's class is right at 0, so it is wrong only at the next number down.
            edge = 0 if self.tie_class < 0 else np.where(self.problem.codes[rows] == self.tie_class, -5e-324, 0)
            return np.asarray((leads <= edge).sum(axis=1, dtype=np.int32))

        return self._over_rows(errors, W)

    def criterion(self, W: Floats) -> Floats:
        """What the rule descends, for each two-class weight vector in W."""
        return self._over_rows(lambda leads, rows: 0 - np.minimum(leads, 0).sum(axis=1), W)

    def hints(self, before: S, state: S) -> list[Hint]:
        return []

    @cached_property
    def separation(self) -> Separation:
        """Slow the first time: never ask on the GUI thread before `known_separation` has it."""
        return decide(self.X, self.problem.signs, self.bias)

    @property
    def known_separation(self) -> Separation | None:
        return self.__dict__.get("separation")

    def measures(self) -> dict[str, Measure]:
        def errors(block: Block) -> Floats:
            if self.predicts_with_weights:
                return self.count_errors(block.weights)
            return np.array([self.errors(state) for state in block.states])

        def test_errors(block: Block) -> Floats:
            return np.array([self.test_errors(state) for state in block.states])

        measures = {
            "errors": Measure("Misclassified rows", errors),
            "norm": Measure("Length of w", lambda block: np.linalg.norm(block.weights, axis=1)),
        }
        if self.problem.test is not None:
            measures["test_errors"] = Measure("Misclassified test rows", test_errors)
        return measures

    def error_facts(self, before: S, state: S) -> tuple[tuple[str, str], ...]:
        now = f"{self.errors(state):,}"
        facts = [("Rows misclassified J", now if before is state else f"{self.errors(before):,} → {now}")]
        if self.problem.test is not None:
            facts.append(("Test rows misclassified", f"{self.test_errors(state):,} of {len(self.problem.test.X):,}"))
        return tuple(facts)

    def status(self, state: S) -> str:
        errors = f"{self.errors(state):,} of {len(self.X):,} misclassified"
        return f"{self.chapter.capitalize()} {state.epoch:,}  ·  {errors}"

    def report(self, last: S) -> dict[str, Any]:
        report = {
            "columns": self.problem.own_names,
            "classes": list(self.problem.classes),
            "weights": self.problem.in_own_units(self.model(last)).tolist(),
            "errors": self.errors(last),
        }
        if self.problem.test is not None:
            report |= {"test_rows": len(self.problem.test.X), "test_errors": self.test_errors(last)}
        return report

    @cached_property
    def column_moments(self) -> tuple[Floats, Floats]:
        return moments(self.X, cross=False)

    def visible_change(self, before: S, state: S) -> float:
        if before.event != state.event or before.weights.shape != state.weights.shape:
            return 1.0
        mean, variances = self.column_moments
        if state.weights.size % (len(mean) + 1):
            return 1.0

        def as_seen(weights: Floats) -> Floats:
            W = weights.reshape(-1, len(mean) + 1)
            seen = np.column_stack([W[:, 0] + W[:, 1:] @ mean, W[:, 1:] * np.sqrt(variances)])
            return np.asarray(seen / (np.abs(seen).max() or 1))

        return float(np.abs(as_seen(state.weights) - as_seen(before.weights)).max())

    def awkward_units(self) -> Finding | None:
        """Why a rule that takes plain steps is slow on these numbers, if they are to blame."""
        mean, variances = self.column_moments
        spread = np.sqrt(variances.sum())
        if self.bias and np.linalg.norm(mean) > 2.5 * spread:
            return Finding("The data is far from the origin, which slows learning.", CENTRE_AND_SCALE)
        varying = variances[variances > 0]
        if len(varying) and not 1e-3 < varying.min() <= varying.max() < 1e3 and not self.problem.moved:
            return Finding("Some columns vary far more or less than 1, which slows learning.", CENTRE_AND_SCALE)
        return None

    def add_products(self) -> Fix | None:
        """For data on which a straight boundary is no use."""
        return None if self.problem.lift else Fix("Add x₁x₂ and squares", {"lift": True})

    def class_table(self, title: str, W: Floats, write: Numbers, note: str = "") -> Table:
        """For a model with a row of weights for each class."""
        rows = tuple((str(name), write.vector(w)) for name, w in zip(self.problem.classes, W, strict=True))
        return Table(title, ("Class", "Weights, bias first"), rows, note)

    def boundary_fact(self, weights: Floats, write: Numbers) -> tuple[str, str]:
        return "Boundary", write.equation(weights, self.problem.names)
