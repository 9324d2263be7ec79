"""The perceptron's words."""

from typing import Any, ClassVar

import numpy as np

from linviz.data import counted
from linviz.engine import RowState
from linviz.narration.classifier import RowNarrator
from linviz.narration.story import Change, Equation, Facts, Finding, Hint, Story


class PerceptronNarrator(RowNarrator):
    name, summary = "perceptron", "Corrects the boundary at each misclassified point"
    after_update: ClassVar[dict[str, str]] = {}  # more lines of pseudo-code

    @property
    def code(self) -> dict[str, str]:
        rule = self.rule
        test = "w · z ≤ margin" if rule.margin else "w · z ≤ 0" if rule.ties == "mistake" else "z is misclassified"
        return {
            "start": self.flipping,
            "repeat": "repeat",
            "visit": f"  for each point z{self.visiting}",
            "test": f"    if {test}",
            "update": "      w ← w + η z; break" if rule.breaks_off else "      w ← w + η z",
            **self.after_update,
            "until": "until a pass makes no correction",
        }

    def facts(self, before: Any, state: Any) -> Facts:
        facts = [*self.boundary_facts(state)]
        if (row := state.sample) is not None:
            change = self.write.change(self.signed_score(before, row), self.signed_score(state, row))
            facts.append(("This point's w · z", change))
        criterion = self.stepper.space.perceptron_criterion(state.weights[None])[0]
        counts = (self.criterion_name, self.write(criterion)), ("Corrections in this epoch", f"{state.corrections:,}")
        return (*facts, *self.error_facts(before, state), *counts)

    def story(self, before: RowState, state: RowState) -> Story:
        write, row = self.write, state.sample
        if row is None:
            return self.opening(state)
        sign, x = self.problem.signs[row], np.r_[float(self.rule.bias), self.problem.X[row]]
        signed_score = self.signed_score(before, row)
        wanted = f"{'above' if sign > 0 else 'below'} {write(sign * self.rule.margin)}"
        remedy = f"{'Adding' if sign > 0 else 'Subtracting'} it moves the score that way."
        if not x.any():
            remedy = "But it lies at the origin, where every score is 0 without a bias."
        detail = f"It belongs to class {self.problem.classes[int(sign > 0)]}, so its score should be {wanted}. {remedy}"
        formula = (
            Equation("z", f"= {'+' if sign > 0 else '−'}{write.vector(x)}", "cause"),
            Equation("w · z", f"= {write(signed_score)}  ≤ {write(self.rule.margin)}"),
            Equation("w", "← w + η z"),
            *self.sum_of(before.weights, f"+ {write(self.rule.rate)} × {write.vector(sign * x)}", state.weights),
        )
        return Story(self.headline(before, state), detail, formula, "update", self.facts(before, state))

    def headline(self, before: RowState, state: RowState) -> str:
        value = self.signed_score(before, state.cursor.row)
        where = "on the wrong side" if value < 0 else "in the margin" if value > 0 else "on the boundary"
        where = where if before.weights.any() else "not yet classified"
        return f"{self.point(state.cursor.row)} {'was' if state.outcome else 'is'} {where}"

    def opening(self, state: RowState) -> Story:
        (first, second), x = self.problem.classes, "(1, x)" if self.rule.bias else "(0, x)"
        detail = (
            f"The perceptron looks for a line with class {first} on one side and class {second} on the other. "
            "It visits the points one by one, and learns only from mistakes."
        )
        flips = Equation("z", f"= −{x} for class {first}"), Equation("z", f"= +{x} for class {second}")
        goal = Equation("goal:", f"w · z > {self.write(self.rule.margin)} for every point")
        formula = *flips, goal, self.equals("w", state.weights, "result")
        return Story(self.opening_headline(state), detail, formula, facts=self.facts(state, state))

    def hints(self, before: RowState, state: RowState) -> list[Hint]:
        return super().hints(before, state) + ([] if state.sample is None else [Change("+ ηz")])

    def findings(self, state: RowState) -> list[Finding]:
        if state.gave_up and self.rule.order != "shuffle" and (cycle := self.stepper.cycle(min(state.step, 20_000))):
            first, step = cycle
            text = f"The weights go round a cycle of {counted(step - first, 'correction')}"
            return [*super().findings(state), Finding(f"{text}: step {step:,} repeats step {first:,}.")]
        return super().findings(state)
