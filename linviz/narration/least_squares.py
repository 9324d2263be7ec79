"""The words for least squares."""

from linviz.engine.descent import DescentState
from linviz.narration.descent import DescentNarrator
from linviz.narration.story import Equation, Finding, Fix


class LeastSquaresNarrator(DescentNarrator):
    summary, criterion_name = "Fits the scores to ±1, so far points pull hard", "Squared error L"
    question = "Which scores are nearest to ±1?"
    purpose = "Every point pulls its score toward its label, even one that is already far on the right side."
    definition = (Equation("L(w)", "= Σ (w · x − y)²"), Equation("goal:", "the least L"))
    gradient_formula = "2 Σ (w · x − y) x"

    def findings(self, state: DescentState) -> list[Finding]:
        found = super().findings(state)
        settled_wrong = state.outcome == "converged" and self.errors(state)
        if settled_wrong and self.stepper.space.separation().separator is not None:
            text = "A line with no errors exists, but least squares also punishes scores for being too right."
            found.append(Finding(text, Fix("Try Logistic", algorithm="logistic")))
        return found
