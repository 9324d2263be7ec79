"""The words that all descents share."""

from dataclasses import replace

import numpy as np

from linviz.data import Floats, counted
from linviz.engine import DescentState
from linviz.narration.classifier import TWO_CLASS_FITS, ClassifierNarrator
from linviz.narration.story import Boundary, Change, Equation, Finding, Fix, Hint, Story

AUTOMATIC_RATE = Fix("Use the automatic rate", {"rate": "auto", "max_steps": "auto"})

_WHY = {
    "plain": "The gradient points uphill, so w takes a step the other way.",
    "whitened": "The step is taken in whitened coordinates, where every direction has variance 1, so the "
    "columns' units do not matter. P turns the gradient into them and back.",
    "leap": "To finish sooner, the coordinates are now whitened by the criterion's own curvature H. "
    "This is Newton's step, shortened if it overshoots.",
}


class DescentNarrator(ClassifierNarrator):
    group = TWO_CLASS_FITS
    question: str  # the headline of step 0,
    purpose: str  # and its detail
    definition: tuple[Equation, ...]  # of the criterion L
    gradient_formula: str  # here and in `definition`, {score} and the like are `filled` in

    @property
    def preparation(self) -> str:
        return self.terms.labelling

    def filled(self, text: str) -> str:
        terms = self.terms
        return text.format(
            score=terms.score, inputs=terms.inputs, signed_score=terms.signed_score, signed_inputs=terms.signed_inputs
        )

    def _update(self, kind: str) -> Equation:
        step = {"plain": "η g", "whitened": "η P g", "leap": "H⁻¹ g"}[kind]
        return Equation(self.terms.parameters, f"← {self.terms.parameters} − {step}")

    @property
    def code(self) -> dict[str, str]:
        update = self._update("plain" if self.stepper.rate else "whitened")
        return {
            "start": self.preparation,
            "repeat": "repeat",
            "gradient": f"  g ← {self.filled(self.gradient_formula)}",
            "update": f"  {update.left} {update.right}",
            "until": "until g is zero",
        }

    def story(self, before: DescentState, state: DescentState) -> Story:
        write, least = self.write, self.stepper.least
        facts = (
            *self.boundary_facts(state),
            (self.criterion_name, self.changing(before.criterion, state.criterion, state)),
            ("Least there can be", "0, never reached" if least is None else write(least)),
            *self.error_facts(before, state),
            (f"Length of {self.terms.parameters}", write(float(np.hypot.reduce(state.weights)))),
        )
        if not state.step:
            definition = (line._replace(right=self.filled(line.right)) for line in self.definition)
            return Story(self.question, self.purpose, (*definition, self.start_is(state.weights)), facts=facts)
        old, new = self.terms.in_use(before.weights), self.terms.in_use(state.weights)
        slope = write.vector(self.terms.in_use(before.gradient))
        formula = (
            Equation("g", f"= {self.filled(self.gradient_formula)} = {slope}", cause=slope),
            self.worked(self._update(state.kind), old, f"− {write.vector(old - new)}", new),
        )
        if state.outcome == "converged":
            return Story("The bottom is reached", _WHY[state.kind], formula, "until", facts)
        if (fall := before.criterion - state.criterion) < -1e-12 * before.criterion:
            detail = "The step was so long that it crossed the valley and went up the other side."
            return Story(f"Overshot: L rises by {write(-fall)}", detail, formula, "update", facts)
        return Story(f"Downhill: L falls by {write(max(fall, 0))}", _WHY[state.kind], formula, "update", facts)

    def start_is(self, parameters: Floats) -> Equation:
        return self.weights_are(parameters, "result")

    def under_way(self, before: DescentState, state: DescentState) -> Story | None:
        if not state.step or state.outcome != "converged":
            return None
        return replace(self.story(before, state), headline="The last step downhill", line="update")

    def earlier_lines(self, before: DescentState, state: DescentState) -> list[Story]:
        formula = self.story(before, state).formula
        lines = [Story("Find the way uphill", "Every point adds its own pull to g.", formula[:1], "gradient")]
        if state.outcome == "converged":
            lines.append(Story("Step the other way", _WHY[state.kind], formula[1:], "update"))
        return lines

    def hints(self, before: DescentState, state: DescentState) -> list[Hint]:
        hints: list[Hint] = [Boundary(self.stepper.optimum, "exact optimum", "exact")] if self.stepper.optimum else []
        return [*hints, Change("−η g" if self.stepper.rate else "step")] if state.step else hints

    def ending(self, last: DescentState) -> Finding:
        stepper, steps, L = self.stepper, counted(last.updates, "step"), self.write(last.criterion)
        if self.rule.always_falls and not self.errors(last):
            return Finding(f"Stopped after {steps}: a line separates the classes, so the weights would grow for ever.")
        if last.outcome == "diverged":
            text = f"Diverged after {steps}: the rate is too large, so each step overshoots more."
            return Finding(text, AUTOMATIC_RATE)
        if last.outcome == "converged" and stepper.no_direction_helps:
            text = f"Converged after {steps}, but no direction helps: L is at its least, {L}, with no boundary at all."
            return Finding(text, self.add_products())
        if last.outcome == "converged":
            wrong = counted(self.errors(last), "row")
            return Finding(f"Converged after {steps}: L is at its least, {L}, with {wrong} wrong.")
        text = f"Out of steps after {last.updates:,}: L is {L}"
        text += "." if stepper.least is None else f", and could be {self.write(stepper.least)}."
        if stepper.rate and stepper.next(last).criterion > last.criterion * (1 + 1e-12):
            text += " The rate is so large that steps overshoot."
        return Finding(text, AUTOMATIC_RATE if stepper.rate or self.rule.max_steps != "auto" else None)

    def findings(self, state: DescentState) -> list[Finding]:
        found = [awkward] if self.stepper.rate and (awkward := self.awkward_units()) else []
        if redundant := self.stepper.white.redundant:
            spare = counted(redundant, "column is", "columns are")
            found.append(Finding(f"{spare} constant or set by the others, so other weights give the same scores."))
        return found

    def automatic(self, state: DescentState) -> dict[str, str]:
        stepper = self.stepper
        rate = self.write(stepper.rate) if stepper.rate else "Newton" if state.kind == "leap" else "whitened"
        return {
            "rate": rate,
            "start": self.write.vector(self.terms.in_use(stepper.first.weights)),
            "max_steps": f"{stepper.most_steps:,}",
        }
