"""What every classifier has: transforms, errors and a report."""

from functools import cached_property
from typing import Any

import numpy as np

from linviz.data import Dataset, Floats, Problem, counted, listed
from linviz.data.limits import MAX_CLASSIFIED_COLUMNS
from linviz.engine.run import Algorithm
from linviz.engine.state import Block
from linviz.engine.stepper import Measure, S, Stepper
from linviz.errors import InputError, OptionError
from linviz.models import Linear, Scorer, TwoClasses, WeightSpace
from linviz.options import SEED, Number, option, transform_option

MOST_CLASSES = 100


class Classifier(Algorithm):
    needs_labels = True

    centre: bool = transform_option("Centre", "Subtract each column's mean.")
    standardise: bool = transform_option("Standardise", "Centre each column, and divide by its deviation.")
    lift: bool = transform_option("Add x₁x₂ and squares", "Add products of columns, so the boundary can curve.")
    scores: int = option(
        0, "PCA scores", Number(whole=True), "Learn from this many PCA scores; 0 keeps the columns.", "more"
    )
    held_out: float = option(
        0, "Test share", Number(most=0.9), "The share of rows held out for testing, such as 0.25.", "more"
    )
    seed: int = option(0, "Seed", SEED, "For random starts, shuffles and the test rows.", "more")

    def problem(self, data: Dataset) -> Problem:
        if (width := self.scores or data.X.shape[1]) > MAX_CLASSIFIED_COLUMNS:
            limit = f"A classifier takes at most {MAX_CLASSIFIED_COLUMNS:,} columns, and the data has {width:,}."
            raise OptionError("scores", f"{limit} Learn from a few PCA scores (scores=10), or choose some columns.")
        problem = Problem(data, **{name: getattr(self, name) for name in Classifier.options()})
        if not self.many_classes and len(data.classes) > 2:
            raise InputError(
                f"{self.title} separates two classes, but the label “{data.label}” has {len(data.classes):,}: "
                f"{listed(data.classes)}. Choose two with “classes”, another column with “label”, "
                "or use a multi-class algorithm: one-vs-rest, one-vs-one, kesler, one-hot or stacking."
            )
        if len(data.classes) > MOST_CLASSES:
            raise InputError(
                f"The label “{data.label}” has {len(data.classes):,} classes, and the limit is {MOST_CLASSES}. "
                "Choose some with “classes”, or another column with “label”."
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


class ClassifierStepper(Stepper[S]):
    """Unless `learned` is overridden, `State.weights` are those of one line, with the bias first."""

    def __init__(self, rule: Any, problem: Problem) -> None:
        if not problem.magnitude < 1e145:
            raise InputError("The values are so large that scores would overflow. Scale them down.")
        self.rule, self.problem, self.space = rule, problem, WeightSpace(problem)
        self.data, self.X = problem.data, problem.X

    def learned(self, state: S) -> Scorer:
        return Linear(self.space, state.weights)

    def learner(self, state: S) -> TwoClasses | None:
        return model if isinstance(model := self.model(state), TwoClasses) else None

    def errors(self, state: S) -> int:
        return int(self.model(state).errors)

    def measures(self) -> dict[str, Measure]:
        def errors(block: Block) -> Floats:
            # One state has most likely been counted already, for the frame that shows it.
            if len(block.states) != 1 and self.weights_are_a_line:
                return self.space.count_errors(block.weights)
            return np.array([self.errors(state) for state in block.states])

        def true_error(block: Block) -> Floats:
            lines = map(self.model, block.states) if block.states else (Linear(self.space, w) for w in block.weights)
            return np.array([line.true_error for line in lines])

        measures: dict[str, Measure] = {"errors": errors, "norm": lambda block: np.linalg.norm(block.weights, axis=1)}
        if self.problem.test is not None:
            measures["test_errors"] = lambda block: np.array([self.model(state).test_errors for state in block.states])
        if self.problem.knows_target and not self.problem.lift and isinstance(self.model(self.first), Linear):
            measures["true_error"] = true_error  # that of a curve takes too long to follow step by step
        return measures

    @cached_property
    def weights_are_a_line(self) -> bool:
        """Then many states can be measured at once, from their weights alone."""
        return self.predicts_with_weights and isinstance(self.model(self.first), Linear)

    def report(self, last: S) -> dict[str, Any]:
        model, problem = self.model(last), self.problem
        weights = model.in_own_units()
        report = {"columns": problem.own_names, "classes": list(problem.classes)}
        report |= {"weights": None if weights is None else weights.tolist(), "errors": model.errors}
        if problem.knows_target:
            report["true_error"] = model.true_error
        if problem.test is not None:
            return report | {"test_rows": len(problem.test.X), "test_errors": model.test_errors}
        return report

    def visible_change(self, before: S, state: S) -> float:
        if before.event != state.event:
            return 1.0
        mean, variances = self.problem.column_moments

        def as_seen(at: S) -> Floats:
            if isinstance(learner := self.learner(at), Linear) or learner is None:
                W = at.weights.reshape(-1, len(mean) + 1)
                seen = np.column_stack([W[:, 0] + W[:, 1:] @ mean, W[:, 1:] * np.sqrt(variances)])
            else:
                seen = learner.scores(self.X[:: len(self.X) // 32 + 1])
            return np.asarray(seen / (np.abs(seen).max() or 1))

        return float(np.abs(as_seen(state) - as_seen(before)).max())
