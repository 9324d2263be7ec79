"""The averaged perceptron's words."""

from dataclasses import replace
from typing import ClassVar

from linviz.data.dataset import counted
from linviz.engine.row_by_row import RowState
from linviz.narration.perceptron import TwoLinesNarrator
from linviz.narration.story import Finding, Story


class AveragedNarrator(TwoLinesNarrator):
    summary, model_name = "Predicts with the mean of all its lines so far", "average"
    purpose = "The perceptron's line jumps about, but its average over all visits calms down. The average predicts."
    after_update: ClassVar = {"average": "    average ← mean of every w so far"}

    def story(self, before: RowState, state: RowState) -> Story:
        story, visits = super().story(before, state), self.stepper.visits(state)
        lasts = counted(visits - state.cursor.visit, "visit")
        detail = f"The corrected line lasts for {lasts} of the {visits:,} so far. That is its share of the average."
        average = self.equals("average", self.stepper.model(state).parameters, "result")
        return replace(story, detail=detail, formula=(*story.formula, average)) if state.step else story

    def findings(self, state: RowState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "converged" and self.errors(state):
            found.append(Finding("The last line makes no error, but the average still remembers the earlier ones."))
        return found
