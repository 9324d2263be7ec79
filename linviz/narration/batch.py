"""The batch perceptron's words."""

from dataclasses import replace
from typing import Any

import numpy as np

from linviz.data import Ints, counted, listed
from linviz.engine.whole_batch import BatchState
from linviz.narration.classifier import MistakeNarrator
from linviz.narration.story import Change, Culprits, Equation, Facts, Finding, Hint, Story


class BatchNarrator(MistakeNarrator):
    name, summary = "batch", "Adds up all the mistakes, then corrects once"

    @property
    def code(self) -> dict[str, str]:
        return {
            "start": self.preparation,
            "repeat": "repeat",
            "collect": f"  M ← those with {self.mistake_test(self.terms.signed_score)}",
            "update": f"  {self.terms.update('Σ ')}",
            "until": "until M is empty",
        }

    @property
    def _sum(self) -> str:
        return f"Σ {self.terms.correction}"

    def facts(self, before: Any, state: Any) -> Facts:
        old, new = self.stepper.space.perceptron_criterion(np.array([before.weights, state.weights]))
        criterion = self.write(new) if before is state else self.write.change(old, new)
        return *super().facts(before, state), (self.criterion_name, criterion)

    def opening(self, state: BatchState) -> Story:
        detail = (
            "The batch rule looks at every point before it moves. The sum of the mistakes points straight "
            "downhill on the criterion Jp."
        )
        terms = self.terms
        signed = f"{terms.sign} ({terms.score})" if terms.style == "error" else terms.signed_score
        slope = self._sum if terms.style == "flipped" else f"Σ {terms.sign} {terms.inputs}"
        criterion = Equation("Jp", f"= −Σ {signed} over the mistakes"), Equation("∇Jp", f"= −{slope}")
        formula = *criterion, self.weights_are(state.weights, "result")
        return Story(self.opening_headline(state), detail, formula, facts=self.facts(state, state))

    def mistake(self, before: BatchState, state: BatchState) -> Story | None:
        if not state.step:
            return None
        rows, total = self._mistakes(before), self.stepper.total(before)
        numbers = listed(f"{self.stepper.data.row_number(row):,}" for row in rows[:8])
        numbers = f"The first are {numbers}." if len(rows) > 8 else f"M holds {numbers}."
        formula = [Equation("|M|", f"= {len(rows):,}"), self.equals(self._sum, self.terms.as_written(total), "cause")]
        if self.terms.apart:
            formula.append(Equation(f"Σ {self.terms.sign}", f"= {self.write(total[0])}", "cause"))
        headline = f"{counted(len(rows), 'point fails', 'points fail')} the test"
        detail = f"Every point is tested against the same weights. {numbers}"
        return Story(headline, detail, tuple(formula), "collect", self.facts(before, before))

    def under_way(self, before: BatchState, state: BatchState) -> Story | None:
        return replace(self.story(before, state), headline="Their sum is added") if state.step else None

    def story(self, before: BatchState, state: BatchState) -> Story:
        if not state.step:
            return self.opening(state)
        write, total = self.write, self.stepper.total(before)
        if not total.any():
            line = "line" if self.rule.bias else "line through the origin"
            detail = f"The mistakes cancel exactly, so w cannot move. No {line} can put them all on the right side."
        elif self.rule.margin:
            detail = "A point within the margin counts as a mistake. The mistakes were summed, and the sum added to w."
        else:
            detail = "The mistakes were summed, and the sum added to w: one step of gradient descent on Jp."
        old, new = self.terms.as_written(before.weights), self.terms.as_written(state.weights)
        added = f"+ {self.rate_times}{write.vector(self.terms.as_written(total))}"
        formula = [self.worked(Equation("w", f"← w + η {self._sum}"), old, added, new)]
        if self.terms.apart:
            rule, added = Equation("b", f"← b + η Σ {self.terms.sign}"), write.term(self.rule.rate * total[0])
            formula.append(self.worked(rule, before.weights[0], added, state.weights[0]))
        left = state.variables.mistakes[0]
        headline = f"Now {counted(left, 'point fails', 'points fail')} the test" if left else "Now every point passes"
        return Story(headline, detail, tuple(formula), "update", self.facts(before, state))

    def earlier_lines(self, before: BatchState, state: BatchState) -> list[Story]:
        return [story] if (story := self.mistake(before, state)) else []

    def _mistakes(self, state: BatchState) -> Ints:
        W, space = state.weights[None], self.stepper.space
        return np.flatnonzero(space.signed_scores(W)[0] <= self.rule.margin + space.tie_width(W))

    def hints(self, before: BatchState, state: BatchState) -> list[Hint]:
        hints = super().hints(before, state)
        if state.step > before.step:
            rows = self._mistakes(before)
            hints += [Culprits(rows, counted(len(rows), "mistake")), Change(f"+η {self._sum}")]
        return hints

    def findings(self, state: BatchState) -> list[Finding]:
        found = super().findings(state)
        if state.variables.mistakes[0] and not state.variables.total.any():
            found.append(Finding("The mistakes cancel exactly: their sum is zero, so the weights never move again."))
        return found
