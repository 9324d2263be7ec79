"""The batch perceptron's words."""

import numpy as np

from linviz.data import Ints, counted, listed
from linviz.engine.whole_batch import BatchState
from linviz.narration.classifier import MistakeNarrator
from linviz.narration.story import Change, Culprits, Equation, Finding, Hint, Story


class BatchNarrator(MistakeNarrator):
    name, summary = "batch", "Adds up all the mistakes, then corrects once"

    @property
    def code(self) -> dict[str, str]:
        return {
            "start": self.flipping,
            "repeat": "repeat",
            "collect": f"  M ← the points with w · z ≤ {'margin' if self.rule.margin else 0}",
            "update": "  w ← w + η Σ z, over z in M",
            "until": "until M is empty",
        }

    def story(self, before: BatchState, state: BatchState) -> Story:
        write, total = self.write, self.stepper.total(before)
        old, new = self.stepper.space.perceptron_criterion(np.array([before.weights, state.weights]))
        facts = *self.facts(before, state), (self.criterion_name, self.changing(old, new, state))
        if not state.step:
            detail = (
                "The batch rule looks at every point before it moves. The sum of the mistakes points straight "
                "downhill on the criterion Jp."
            )
            criterion = Equation("Jp(w)", "= Σ −w · z over the mistakes"), Equation("∇Jp", "= −Σ z")
            w = self.equals("w", state.weights, "result")
            return Story(self.opening_headline(state), detail, (*criterion, w), facts=facts)
        if not total.any():
            line = "line" if self.rule.bias else "line through the origin"
            detail = f"Their z cancel exactly, so w cannot move. No {line} can put them all on the right side."
        elif self.rule.margin:
            detail = "A point within the margin counts as a mistake. Their z are added up, and the sum is added to w."
        else:
            detail = "Their z are added up, and the sum is added to w: one step of gradient descent on Jp."
        numbers = self.sum_of(before.weights, f"+ {write(self.rule.rate)} × {write.vector(total)}", state.weights)
        formula = (self.equals("Σ z", total, "cause"), Equation("w", "← w + η Σ z"), *numbers)
        headline = f"{counted(before.variables.mistakes[0], 'mistake')} in one correction"
        return Story(headline, detail, formula, "update", facts)

    def earlier_lines(self, before: BatchState, state: BatchState) -> list[Story]:
        rows = self._mistakes(before)
        numbers = listed(f"{self.stepper.data.row_number(row):,}" for row in rows[:8])
        numbers = f"The first are {numbers}." if len(rows) > 8 else f"M holds {numbers}."
        formula = Equation("|M|", f"= {len(rows):,}"), self.equals("Σ z", self.stepper.total(before), "cause")
        detail = f"Every point is tested against the same w. {numbers}"
        return [Story("Collect the mistakes", detail, formula, "collect")]

    def _mistakes(self, state: BatchState) -> Ints:
        W, space = state.weights[None], self.stepper.space
        return np.flatnonzero(space.signed_scores(W)[0] <= self.rule.margin + space.tie_width(W))

    def hints(self, before: BatchState, state: BatchState) -> list[Hint]:
        hints = super().hints(before, state)
        if state.step > before.step:
            rows = self._mistakes(before)
            hints += [Culprits(rows, counted(len(rows), "mistake")), Change("+ ηΣz")]
        return hints

    def findings(self, state: BatchState) -> list[Finding]:
        found = super().findings(state)
        if state.variables.mistakes[0] and not state.variables.total.any():
            found.append(Finding("The mistakes cancel exactly: the sum of their z is zero, so w never moves again."))
        return found
