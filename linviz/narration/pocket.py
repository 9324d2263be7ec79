"""The pocket's words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from linviz.data.dataset import counted
from linviz.engine.row_by_row import RowState
from linviz.narration.perceptron import TwoLinesNarrator
from linviz.narration.story import Equation, LazyStories, Story


class PocketNarrator(TwoLinesNarrator):
    summary, model_name = "A perceptron that keeps its best line so far", "pocket"
    purpose = "Where no line exists the perceptron never settles, so the best line so far is kept in a pocket."
    after_update: ClassVar = {"compare": "      if J(w) < J(pocket)", "keep": "        pocket ← w"}

    def earlier_lines(self, before: RowState, state: RowState) -> Sequence[Story]:
        visits, after = super().earlier_lines(before, state), [super().story(before, state)]
        if (best := self.errors(state)) < (record := self.errors(before)):
            test = Equation("J(w)", f"= {best:,}  < {record:,}", "cause")
            detail = "The corrected line is tried on every point."
            after.append(Story("It beats the pocket", detail, (test,), "compare"))
        count = len(visits)
        return LazyStories(count + len(after), lambda index: visits[index] if index < count else after[index - count])

    def story(self, before: RowState, state: RowState) -> Story:
        story, record, best = super().story(before, state), self.errors(before), self.errors(state)
        if not state.step:
            return story
        if best == record:
            test = Equation("J(w)", f"= {self.own_errors(state):,}  ≥ {record:,}: not kept")
            return replace(story, formula=(*story.formula, test), line="compare")
        detail = f"{story.headline}. The corrected line makes fewer errors than any before, so it is pocketed."
        formula = *story.formula, Equation("J(w)", f"= {best:,}  < {record:,}: kept", "result")
        return Story(f"A new best: {counted(best, 'error')}", detail, formula, "keep", story.facts)
