"""The words that all descents share."""

from __future__ import annotations

import numpy as np

from linviz.algorithms.parts.descent import DescentState, DescentStepper
from linviz.data.dataset import counted
from linviz.engine.stepper import Measure
from linviz.explain.hints import Boundary, Hint, Pull
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story

AUTOMATIC_RATE = Fix("Use the automatic rate", {"rate": "auto", "max_steps": "auto"})

_WHY = {
    "plain": "The gradient points uphill, so w takes a step the other way.",
    "whitened": "The step is taken in whitened coordinates, where every direction has variance 1, so the "
    "columns' units do not matter. P turns the gradient into them and back.",
    "leap": "To finish sooner, the coordinates are now whitened by the criterion's own curvature H. "
    "This is Newton's step, shortened if it overshoots.",
}


class ExplainedDescentStepper(DescentStepper):
    """A rule adds its loss, and these words for it."""

    question: str  # the headline of step 0,
    purpose: str  # and its detail
    definition: tuple[Equation, ...]  # of the criterion L
    preparation = "y ← ±1, and x ← (1, x)"
    gradient_formula: str

    @property
    def code(self) -> tuple[str, ...]:  # type: ignore[override]
        update = "  w ← w − η g" if self.rate else "  w ← w − η P g    (P whitens)"
        return (self.preparation, "repeat", f"  g ← {self.gradient_formula}", update, "until g is zero")

    def status(self, state: DescentState) -> str:
        return f"{self.errors(state):,} of {len(self.X):,} misclassified"

    def explain(self, before: DescentState, state: DescentState, write: Numbers) -> Story:
        criterion = write.change(before.criterion, state.criterion) if state.step else write(state.criterion)
        line = self.line(state)
        facts = (
            *([] if line is None else [self.boundary_fact(line, write)]),
            (self.criterion_name, criterion),
            ("Least there can be", "0, never reached" if self.least is None else write(self.least)),
            *self.error_facts(before, state),
            ("Length of w", write(float(np.hypot.reduce(state.weights)))),
        )
        result = Equation("", f"= {write.vector(state.weights)}", "result")
        if not state.step:
            formula = (*self.definition, result._replace(left="w"))
            return Story(self.question, self.purpose, formula, 0, facts, self.status(state))
        fall = before.criterion - state.criterion
        overshot = fall < -1e-12 * before.criterion
        headline = f"Overshot: L rises by {write(-fall)}" if overshot else f"Downhill: L falls by {write(max(fall, 0))}"
        formula = (
            Equation("g", f"= {self.gradient_formula}"),
            Equation("", f"= {write.vector(before.gradient)}", "cause"),
            Equation("w", {"plain": "← w − η g", "whitened": "← w − η P g", "leap": "← w − H⁻¹ g"}[state.kind]),
            Equation("", f"= {write.vector(before.weights)}"),
            Equation("", f"   − {write.vector(before.weights - state.weights)}", "cause"),
            result,
        )
        detail = "The step was so long that it crossed the valley and went up the other side." if overshot else ""
        if state.outcome == "converged":
            return Story("The bottom is reached", _WHY[state.kind], formula, 4, facts, self.status(state))
        return Story(headline, detail or _WHY[state.kind], formula, 3, facts, self.status(state))

    def lead_up(self, before: DescentState, state: DescentState, write: Numbers) -> list[Story]:
        if state.step == before.step:
            return []
        formula, status = self.explain(before, state, write).formula, self.status(before)
        lines = [Story("Find the way uphill", "Every point adds its own pull to g.", formula[:2], 2, status=status)]
        if state.outcome == "converged":
            lines.append(Story("Step the other way", _WHY[state.kind], formula[2:], 3, status=status))
        return lines

    def hints(self, before: DescentState, state: DescentState) -> list[Hint]:
        hints: list[Hint] = [] if self.best is None else [Boundary(self.best.weights[0], "exact optimum", "exact")]
        if state.step:
            hints.append(Pull(state.weights - before.weights, "− ηg" if self.rate else "step"))
        return hints

    def ending(self, last: DescentState, write: Numbers) -> Finding:
        steps = counted(last.updates, "step")
        if last.outcome == "diverged":
            return Finding(
                f"Diverged after {steps}: the rate is too large, so each step overshoots more.", AUTOMATIC_RATE
            )
        if last.outcome == "converged" and self.no_direction_helps:
            text = f"Converged after {steps}, but no direction helps: L is at its least, {write(last.criterion)}, "
            return Finding(text + "with no boundary at all.", self.add_products())
        if last.outcome == "converged":
            wrong = counted(self.errors(last), "row")
            return Finding(f"Converged after {steps}: L is at its least, {write(last.criterion)}, with {wrong} wrong.")
        text = f"Out of steps after {last.updates:,}: L is {write(last.criterion)}"
        text += "." if self.least is None else f", and could be {write(self.least)}."
        if self.rate and self.advance(last, 1).criterion > last.criterion * (1 + 1e-12):
            text += " The rate is so large that steps overshoot."
        return Finding(text, AUTOMATIC_RATE if self.rate or self.rule.max_steps != "auto" else None)

    def findings(self, state: DescentState) -> list[Finding]:
        found = []
        if self.rate and (awkward := self.awkward_units()):
            found.append(awkward)
        if self.white.redundant:
            spare = counted(self.white.redundant, "column is", "columns are")
            found.append(Finding(f"{spare} constant or set by the others, so other weights give the same scores."))
        return found

    def measures(self) -> dict[str, Measure]:
        return super().measures() | {
            "criterion": Measure(self.criterion_name, lambda block: block.field("criterion")),
            "steepness": Measure("Length of the whitened gradient", lambda block: block.field("steepness")),
        }

    def automatic(self, state: DescentState, write: Numbers) -> dict[str, str]:
        rate = write(self.rate) if self.rate else "Newton" if state.kind == "leap" else "whitened"
        return {"rate": rate, "start": write.vector(self._first.weights), "max_steps": f"{self.most_steps:,}"}
