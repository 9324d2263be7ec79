"""The words for each loss that gradient descent lowers."""

from dataclasses import replace

import numpy as np

from linviz.data import Floats, Ints, counted, listed
from linviz.engine import DescentState
from linviz.narration.classifier import MANY_CLASSES
from linviz.narration.descent import DescentNarrator
from linviz.narration.story import Culprits, Equation, Finding, Fix, Hint, Story, Table


class LeastSquaresNarrator(DescentNarrator):
    name, summary, criterion_name = "least-squares", "Fits the scores to ±1, so far points pull hard", "Squared error L"
    question = "Which scores are nearest to ±1?"
    purpose = "Every point pulls its score toward its label, even one that is already far on the right side."
    definition = (Equation("L", "= Σ ({score} − y)²"), Equation("goal:", "the least L"))
    gradient_formula = "2 Σ ({score} − y) {inputs}"

    def findings(self, state: DescentState) -> list[Finding]:
        found = super().findings(state)
        settled_wrong = state.outcome == "converged" and self.errors(state)
        if settled_wrong and self.stepper.space.separation().separator is not None:
            text = "A line with no errors exists, but least squares also punishes scores for being too right."
            found.append(Finding(text, Fix("Try Logistic", algorithm="logistic")))
        return found


class HuberNarrator(DescentNarrator):
    name, summary, criterion_name = "huber", "Least squares, with a cap on each point's pull", "Huber loss L"
    question = "Fit ±1, but cap each pull"
    purpose = "A small residual r costs its square. Beyond δ the cost grows only in a line, so outliers count for less."
    definition = (
        Equation("L", "= Σ h({score} − y)"),
        Equation("h(r)", "= r² / 2 if |r| ≤ δ"),
        Equation("", "= δ (|r| − δ / 2) otherwise"),
    )
    gradient_formula = "Σ clip({score} − y, ±δ) {inputs}"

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


class LogisticNarrator(DescentNarrator):
    name, summary, criterion_name = "logistic", "Makes the labels as probable as it can", "Logistic loss L"
    question = "Which line is the likeliest?"
    purpose = "A score becomes a probability. A point pulls hard when it is wrong, and hardly at all when it is safe."
    definition = (
        Equation("P(right)", "= σ({signed_score})"),
        Equation("σ(s)", "= 1 / (1 + exp(−s))"),
        Equation("L", "= Σ log(1 + exp(−{signed_score}))"),
    )
    gradient_formula = "−Σ σ(−{signed_score}) {signed_inputs}"

    @property
    def preparation(self) -> str:
        return self.terms.preparation

    def story(self, before: DescentState, state: DescentState) -> Story:
        story = super().story(before, state)
        if not state.step or self.errors(before) or self.errors(state):
            return story
        detail = "A longer w makes every label more probable, so the loss goes on falling and has no minimum."
        return replace(story, headline="All are right, yet w moves on", detail=detail)

    def findings(self, state: DescentState) -> list[Finding]:
        found, best = super().findings(state), self.stepper.best
        if best is not None and np.linalg.eigvalsh(self.stepper.hessian(best.scores))[0] < 1e-8:
            found.append(Finding("Some rows can be split off without error, so some weights would grow for ever."))
        return found


class OneHotNarrator(DescentNarrator):
    name = "one-hot"
    group, summary, criterion_name = MANY_CLASSES, "Fits an output for each class; the largest wins", "Squared error L"
    question = "One output for each class"
    purpose = "Each output should be 1 on its own class and 0 on the others. A point goes to the largest output."
    definition = (Equation("L", "= Σ ‖{outputs} − t‖²"),)
    gradient_formula = "2 Σ ({outputs} − t) {inputs}ᵀ"

    @property
    def preparation(self) -> str:
        return "t ← 1 for x's class, 0 for others"

    def filled(self, text: str) -> str:
        return super().filled(text.replace("{outputs}", self.terms.score.replace(" ·", "")))

    def start_is(self, parameters: Floats) -> Equation:
        return Equation(self.terms.parameters, "= one row of weights for each class")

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
