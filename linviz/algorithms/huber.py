"""Huber's loss: least squares for small residuals, but beyond δ a point pulls no harder.

    L(w) = Σ h(w·(1, x) − y), with h(r) = r²/2 if |r| ≤ δ, and δ(|r| − δ/2) otherwise

>>> Huber().run([[0], [1], [2], [3]], [-1, -1, 1, 1])[-1].weights.round(6)
array([-1.2,  0.8])
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.algorithms.parts.classifier import TWO_CLASS_FITS
from linviz.algorithms.parts.descent import Descent, DescentState
from linviz.algorithms.parts.descent_words import ExplainedDescentStepper
from linviz.data.dataset import Dataset, Floats, counted
from linviz.data.generators import BlobsWithOutliers
from linviz.explain.hints import Culprits, Hint
from linviz.explain.story import Equation, Finding, Fix
from linviz.options import Number, option


@dataclass(frozen=True, kw_only=True)
class Huber(Descent):
    name, title, group = "huber", "Huber", TWO_CLASS_FITS
    summary = "Least squares, with a cap on each point's pull"
    example = BlobsWithOutliers(seed=1)

    delta: float = option(1.0, "Threshold δ", Number(0.001, 1_000_000), "A larger residual pulls no harder than this.")

    def stepper(self, data: Dataset) -> HuberStepper:
        problem = self.problem(data)
        return HuberStepper(self, problem, problem.signs[None])


class HuberStepper(ExplainedDescentStepper):
    rule: Huber
    criterion_name = "Huber loss L"
    gentle_rate = 0.25
    question = "Fit ±1, but cap each pull"
    purpose = "A small residual r costs its square. Beyond δ the cost grows only in a line, so outliers count for less."
    definition = (
        Equation("L(w)", "= Σ h(w · x − y)"),
        Equation("h(r)", "= r² / 2 if |r| ≤ δ"),
        Equation("", "   δ (|r| − δ / 2) otherwise"),
    )
    gradient_formula = "Σ clip(w · x − y, ±δ) x"

    def loss(self, scores: Floats) -> Floats:
        pull = self.slope(scores)
        return pull * (scores - self.targets - pull / 2)

    def slope(self, scores: Floats) -> Floats:
        return np.clip(scores - self.targets, -self.rule.delta, self.rule.delta)

    def curvature(self, scores: Floats) -> Floats:
        return (np.abs(scores - self.targets) <= self.rule.delta).astype(float)

    def _capped(self, state: DescentState) -> Culprits:
        rows = np.flatnonzero(self.curvature(self._scores(state.weights[None])) == 0)
        return Culprits(rows, f"{len(rows):,} capped at δ")

    def hints(self, before: DescentState, state: DescentState) -> list[Hint]:
        capped = self._capped(before)
        return super().hints(before, state) + [capped] * bool(state.step and len(capped.rows))

    def findings(self, state: DescentState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "converged" and (capped := len(self._capped(state).rows)):
            text = f"The pull of {counted(capped, 'row')} is capped at δ."
            found.append(Finding(text, Fix("Try Least squares", algorithm="least-squares")))
        elif state.outcome == "converged":
            found.append(Finding("No residual exceeds δ, so this is also the least-squares answer."))
        return found
