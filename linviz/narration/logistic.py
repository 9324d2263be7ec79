"""The words for logistic regression."""

from dataclasses import replace

import numpy as np

from linviz.data.dataset import counted
from linviz.engine.descent import DescentState
from linviz.narration.descent import DescentNarrator
from linviz.narration.story import Equation, Finding, Story


class LogisticNarrator(DescentNarrator):
    summary, criterion_name = "Makes the labels as probable as it can", "Logistic loss L"
    question = "Which line is the likeliest?"
    purpose = "A score becomes a probability. A point pulls hard when it is wrong, and hardly at all when it is safe."
    preparation = "z ← ±(1, x) for each point"
    definition = (
        Equation("P(right)", "= σ(w · z)"),
        Equation("σ(t)", "= 1 / (1 + exp(−t))"),
        Equation("L(w)", "= Σ log(1 + exp(−w · z))"),
    )
    gradient_formula = "−Σ σ(−w · z) z"

    def story(self, before: DescentState, state: DescentState) -> Story:
        story = super().story(before, state)
        if not state.step or self.errors(before) or self.errors(state):
            return story
        detail = "A longer w makes every label more probable, so the loss goes on falling and has no minimum."
        return replace(story, headline="All are right, yet w moves on", detail=detail)

    def ending(self, last: DescentState) -> Finding:
        steps = counted(last.updates, "step")
        text = f"Stopped after {steps}: a line separates the classes, so ‖w‖ would grow for ever."
        return super().ending(last) if self.errors(last) else Finding(text)

    def findings(self, state: DescentState) -> list[Finding]:
        found, best = super().findings(state), self.stepper.best
        if best is not None and np.linalg.eigvalsh(self.stepper.hessian(best.scores))[0] < 1e-8:
            found.append(Finding("Some rows can be split off without error, so some weights would grow for ever."))
        return found
