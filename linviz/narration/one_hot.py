"""The words for least squares against indicator vectors."""

import numpy as np

from linviz.data.dataset import listed
from linviz.engine.descent import DescentState
from linviz.narration.classifier import MANY_CLASSES
from linviz.narration.descent import DescentNarrator
from linviz.narration.story import Equation, Finding, Fix, Table


class OneHotNarrator(DescentNarrator):
    group, summary, criterion_name = MANY_CLASSES, "Fits an output for each class; the largest wins", "Squared error L"
    question = "One output for each class"
    purpose = "Each output should be 1 on its own class and 0 on the others. A point goes to the largest output."
    preparation = "t ← 1 for x's class, 0 for others"
    definition = (Equation("w", "= one row of weights a class"), Equation("L(w)", "= Σ ‖w x − t‖²"))
    gradient_formula = "2 Σ (w x − t) xᵀ"

    def tables(self, state: DescentState) -> list[Table]:
        return [self.class_table("Outputs", self.stepper.model(state).parameters)]

    def findings(self, state: DescentState) -> list[Finding]:
        found, targets = super().findings(state), self.stepper.targets
        lost = np.flatnonzero(targets @ self.stepper.model(state).wrong > targets.sum(axis=1) / 2)
        if state.outcome == "converged" and not self.stepper.no_direction_helps and len(lost):
            names = listed(self.problem.classes[code] for code in lost)
            text = f"Most rows of class {names} are lost, as happens to one that lies between others or overlaps them."
            found.append(Finding(text, Fix("Try Kesler", algorithm="kesler")))
        return found
