"""The words for perceptrons that learn with one line and predict with another: the pocket, and the average."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from linviz.data import counted
from linviz.engine import RowState, State
from linviz.narration.perceptron import PerceptronNarrator
from linviz.narration.story import Boundary, Equation, Facts, Finding, Hint, LazyStories, Story


class TwoLinesNarrator(PerceptronNarrator):
    remedy = None
    purpose: str  # for step 0

    def own_errors(self, state: State) -> int:
        return int(self.stepper.learner(state).errors)

    def error_facts(self, before: State, state: State) -> Facts:
        return (("Errors of w", f"{self.own_errors(state):,}"), *super().error_facts(before, state))

    def opening(self, state: RowState) -> Story:
        return replace(super().opening(state), detail=self.purpose)

    def hints(self, before: RowState, state: RowState) -> list[Hint]:
        return [*super().hints(before, state), Boundary(self.stepper.model(state), self.model_name, "model")]

    def ending(self, last: RowState) -> Finding:
        ending = super().ending(last)
        if not self.errors(last) and last.outcome == "converged":
            return ending
        text = f"The {self.model_name} gets {counted(self.errors(last), 'row')} wrong"
        return ending._replace(text=f"{text}, and the last line {self.own_errors(last):,}. {ending.text}")


class PocketNarrator(TwoLinesNarrator):
    name, summary, model_name = "pocket", "A perceptron that keeps its best line so far", "pocket"
    purpose = "Where no line exists the perceptron never settles, so the best line so far is kept in a pocket."
    after_update: ClassVar = {"compare": "      if J(w) < J(pocket)", "keep": "        pocket ← w"}

    def earlier_lines(self, before: RowState, state: RowState) -> Sequence[Story]:
        visits, after = super().earlier_lines(before, state), [super().story(before, state)]
        if (best := self.errors(state)) < (record := self.errors(before)):
            test = Equation("J(w)", f"= {best:,} < {record:,}", "cause")
            detail = "The corrected line is tried on every point."
            after.append(Story("It beats the pocket", detail, (test,), "compare"))
        count = len(visits)
        return LazyStories(count + len(after), lambda index: visits[index] if index < count else after[index - count])

    def story(self, before: RowState, state: RowState) -> Story:
        story, record, best = super().story(before, state), self.errors(before), self.errors(state)
        if not state.step:
            return story
        if best == record:
            test = Equation("J(w)", f"= {self.own_errors(state):,} ≥ {record:,}: not kept")
            return replace(story, formula=(*story.formula, test), line="compare")
        detail = f"{story.headline}. The corrected line makes fewer errors than any before, so it is pocketed."
        formula = *story.formula, Equation("J(w)", f"= {best:,} < {record:,}: kept", "result")
        return Story(f"A new best: {counted(best, 'error')}", detail, formula, "keep", story.facts)


class AveragedNarrator(TwoLinesNarrator):
    name, summary, model_name = "averaged", "Predicts with the mean of all its lines so far", "average"
    purpose = "The perceptron's line jumps about, but its average over all visits calms down. The average predicts."
    after_update: ClassVar = {"average": "    average ← mean of every w so far"}

    def story(self, before: RowState, state: RowState) -> Story:
        story, visits = super().story(before, state), self.stepper.visits(state)
        lasts = counted(visits - state.cursor.visit, "visit")
        detail = f"The corrected line lasts for {lasts} of the {visits:,} so far. That is its share of the average."
        average = self.weights_are(self.stepper.model(state).parameters, "result", of="ₐᵥₑ")
        return replace(story, detail=detail, formula=(*story.formula, average)) if state.step else story

    def findings(self, state: RowState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "converged" and self.errors(state):
            found.append(Finding("The last line makes no error, but the average still remembers the earlier ones."))
        return found
