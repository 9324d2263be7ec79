"""Logistic regression: make the labels as likely as possible, with P(y | x) = σ(w·z) and z = y·(1, x).

    L(w) = Σ log(1 + exp(−w·z));  w ← w − η∇L with ∇L = −Σ σ(−w·z) z

>>> Logistic().run([[0], [1], [2], [3]], [0, 1, 0, 1])[-1].weights.round(4)
array([-1.3623,  0.9082])
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linviz.algorithms.parts.classifier import TWO_CLASS_FITS
from linviz.algorithms.parts.descent import Descent, DescentState
from linviz.algorithms.parts.descent_words import ExplainedDescentStepper
from linviz.data.dataset import Dataset, Floats, counted
from linviz.data.generators import Blobs
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Story


@dataclass(frozen=True, kw_only=True)
class Logistic(Descent):
    name, title, group = "logistic", "Logistic regression", TWO_CLASS_FITS
    summary = "Makes the labels as probable as it can"
    example = Blobs(seed=1)

    def stepper(self, data: Dataset) -> LogisticStepper:
        problem = self.problem(data)
        return LogisticStepper(self, problem, problem.signs[None])


class LogisticStepper(ExplainedDescentStepper):
    criterion_name = "Logistic loss L"
    gentle_rate = 1.5
    question = "Which line is the likeliest?"
    purpose = "A score becomes a probability. A point pulls hard when it is wrong, and hardly at all when it is safe."
    preparation = "z ← ±(1, x) for each point"
    definition = (
        Equation("P(right)", "= σ(w · z)"),
        Equation("σ(t)", "= 1 / (1 + exp(−t))"),
        Equation("L(w)", "= Σ log(1 + exp(−w · z))"),
    )
    gradient_formula = "−Σ σ(−w · z) z"

    def loss(self, scores: Floats) -> Floats:
        return np.asarray(np.maximum(-scores * self.targets, 0) + np.log1p(np.exp(-np.abs(scores))))

    def slope(self, scores: Floats) -> Floats:
        return np.asarray(-self.targets / (1 + np.exp(np.minimum(scores * self.targets, 700))))

    def curvature(self, scores: Floats) -> Floats:
        odds = np.exp(-np.abs(scores))
        return np.asarray(odds / (1 + odds) ** 2)

    def runs_away(self, scores: Floats) -> bool:
        """Once every row is right, doubling w always lowers the loss."""
        return bool((scores * self.targets).min() > 0)

    def explain(self, before: DescentState, state: DescentState, write: Numbers) -> Story:
        story = super().explain(before, state, write)
        if not state.step or self.errors(before) or self.errors(state):
            return story
        detail = "A longer w makes every label more probable, so the loss goes on falling and has no minimum."
        return replace(story, headline="All are right, yet w moves on", detail=detail)

    def ending(self, last: DescentState, write: Numbers) -> Finding:
        if self.errors(last):
            return super().ending(last, write)
        steps = counted(last.updates, "step")
        return Finding(f"Stopped after {steps}: a line separates the classes, so ‖w‖ would grow for ever.")

    def findings(self, state: DescentState) -> list[Finding]:
        found = super().findings(state)
        if self.best is not None and np.linalg.eigvalsh(self.hessian(self.best.scores))[0] < 1e-8:
            found.append(Finding("Some rows can be split off without error, so some weights would grow for ever."))
        return found
