"""The words for Huber's loss."""

import numpy as np

from linviz.data.dataset import Ints, counted
from linviz.engine.descent import DescentState
from linviz.narration.descent import DescentNarrator
from linviz.narration.story import Culprits, Equation, Finding, Fix, Hint


class HuberNarrator(DescentNarrator):
    summary, criterion_name = "Least squares, with a cap on each point's pull", "Huber loss L"
    question = "Fit ±1, but cap each pull"
    purpose = "A small residual r costs its square. Beyond δ the cost grows only in a line, so outliers count for less."
    definition = (
        Equation("L(w)", "= Σ h(w · x − y)"),
        Equation("h(r)", "= r² / 2 if |r| ≤ δ"),
        Equation("", "   δ (|r| − δ / 2) otherwise"),
    )
    gradient_formula = "Σ clip(w · x − y, ±δ) x"

    def _capped(self, state: DescentState) -> Ints:
        scores = self.problem.X @ state.weights[1:] + state.weights[0]
        return np.flatnonzero(self.rule.curvature(scores, self.problem.signs) == 0)

    def hints(self, before: DescentState, state: DescentState) -> list[Hint]:
        hints = super().hints(before, state)
        if state.step and len(rows := self._capped(before)):
            hints.append(Culprits(rows, f"{len(rows):,} capped at δ"))
        return hints

    def findings(self, state: DescentState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "converged" and (capped := len(self._capped(state))):
            text = f"The pull of {counted(capped, 'row')} is capped at δ."
            found.append(Finding(text, Fix("Try Least squares", algorithm="least-squares")))
        elif state.outcome == "converged":
            found.append(Finding("No residual exceeds δ, so this is also the least-squares answer."))
        return found
