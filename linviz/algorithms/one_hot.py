"""Least squares against indicator vectors: one output for each class, and the largest wins.

    L(W) = Σ ‖W(1, x) − t‖², where t has a 1 for the row's class and 0 for the others

>>> OneHot().run([[0, 0], [1, 0], [0, 1]], ["a", "b", "c"]).result()["errors"]
0
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.algorithms.least_squares import SquaredErrorStepper
from linviz.algorithms.parts.classifier import MANY_CLASSES
from linviz.algorithms.parts.descent import Descent, DescentState
from linviz.data.dataset import Dataset, Floats, listed
from linviz.data.generators import ManyClasses
from linviz.explain.hints import Hint
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Table


@dataclass(frozen=True, kw_only=True)
class OneHot(Descent):
    name, title, group = "one-hot", "One-hot least squares", MANY_CLASSES
    summary = "Fits an output for each class; the largest wins"
    example = ManyClasses(seed=1)

    def stepper(self, data: Dataset) -> OneHotStepper:
        problem = self.problem(data)
        return OneHotStepper(self, problem, np.eye(len(problem.classes))[:, problem.codes])


class OneHotStepper(SquaredErrorStepper):
    predicts_with_weights = False
    question = "One output for each class"
    purpose = "Each output should be 1 on its own class and 0 on the others. A point goes to the largest output."
    preparation = "t ← 1 for x's class, 0 for others"
    definition = (Equation("w", "= one row of weights a class"), Equation("L(w)", "= Σ ‖w x − t‖²"))
    gradient_formula = "2 Σ (w x − t) xᵀ"

    def model(self, state: DescentState) -> Floats:
        return state.weights.reshape(len(self.targets), -1)

    def line(self, state: DescentState) -> None:
        return None

    def hints(self, before: DescentState, state: DescentState) -> list[Hint]:
        return []

    def tables(self, state: DescentState, write: Numbers) -> list[Table]:
        return [self.class_table("Outputs", self.model(state), write)]

    def findings(self, state: DescentState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "converged" and not self.no_direction_helps:
            sizes = self.targets.sum(axis=1)
            masked = np.flatnonzero(self.targets @ self.wrong(state) > sizes / 2)
            if len(masked):
                names = listed(self.problem.classes[code] for code in masked)
                text = (
                    f"Most rows of class {names} are lost, as happens to one that lies between others or overlaps them."
                )
                found.append(Finding(text, Fix("Try Kesler", algorithm="kesler")))
        return found
