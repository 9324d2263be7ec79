"""Least squares: treat the labels ±1 as numbers, and fit them by gradient descent.

    L(w) = Σ (w·(1, x) − y)²;  w ← w − η∇L with ∇L = 2 Σ (w·(1, x) − y)(1, x)

>>> LeastSquares().run([[0], [1], [2], [3]], [-1, -1, 1, 1])[-1].weights.round(6)
array([-1.2,  0.8])
"""

from __future__ import annotations

from dataclasses import dataclass

from linviz.algorithms.parts.classifier import TWO_CLASS_FITS
from linviz.algorithms.parts.descent import Descent, DescentState
from linviz.algorithms.parts.descent_words import ExplainedDescentStepper
from linviz.data.dataset import Dataset, Floats
from linviz.data.generators import BlobsWithOutliers
from linviz.explain.story import Equation, Finding, Fix


@dataclass(frozen=True, kw_only=True)
class LeastSquares(Descent):
    name, title, group = "least-squares", "Least squares", TWO_CLASS_FITS
    summary = "Fits the scores to ±1, so far points pull hard"
    example = BlobsWithOutliers(seed=1)

    def stepper(self, data: Dataset) -> LeastSquaresStepper:
        problem = self.problem(data)
        return LeastSquaresStepper(self, problem, problem.signs[None])


class SquaredErrorStepper(ExplainedDescentStepper):
    criterion_name = "Squared error L"
    gentle_rate = 0.1  # a fifth of the way to the optimum

    def loss(self, scores: Floats) -> Floats:
        return (scores - self.targets) ** 2

    def slope(self, scores: Floats) -> Floats:
        return 2 * (scores - self.targets)

    def curvature(self, scores: Floats) -> float:
        return 2.0


class LeastSquaresStepper(SquaredErrorStepper):
    question = "Which scores are nearest to ±1?"
    purpose = "Every point pulls its score toward its label, even one that is already far on the right side."
    definition = (Equation("L(w)", "= Σ (w · x − y)²"), Equation("goal:", "the least L"))
    gradient_formula = "2 Σ (w · x − y) x"

    def findings(self, state: DescentState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "converged" and self.errors(state) and self.separation.separator is not None:
            text = "A line with no errors exists, but least squares also punishes scores for being too right."
            found.append(Finding(text, Fix("Try Logistic", algorithm="logistic")))
        return found
