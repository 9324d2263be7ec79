"""Gallant's pocket: run the perceptron, and keep the weights with the fewest errors so far.

    after each correction, if J(w) < J(pocket) then pocket ← w

>>> Pocket().run([[0], [1], [2], [3], [4]], [0, 0, 1, 0, 1]).result()["errors"]
1
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from linviz.algorithms.parts.classifier import TWO_CLASSES
from linviz.algorithms.parts.correcting import MOST_WORK, CorrectionState, RowByRow
from linviz.algorithms.parts.twist import TwistStepper
from linviz.algorithms.perceptron import PerceptronStepper
from linviz.data.dataset import Dataset, Floats, counted
from linviz.data.generators import Blobs
from linviz.explain.lines import Lines
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Story


@dataclass(frozen=True, kw_only=True)
class Pocket(RowByRow):
    name, title, group = "pocket", "Pocket", TWO_CLASSES
    summary = "A perceptron that keeps its best line so far"
    example = Blobs(seed=2)

    def stepper(self, data: Dataset) -> PocketStepper:
        return PocketStepper(self, self.problem(data))


class PocketStepper(TwistStepper):
    keeps_pocket = True
    most_work = work_in_doubt = (
        2 * MOST_WORK
    )  # testing the pocket is work too, and it should get as far as the plain rule
    model_name = "pocket"
    purpose = "Where no line exists the perceptron never settles, so the best line so far is kept in a pocket."
    after_update = ("      if J(w) < J(pocket)", "        pocket ← w")

    def model(self, state: CorrectionState) -> Floats:
        # With a margin, weights that make no error can still be corrected: the converged ones are better.
        return state.weights if state.outcome == "converged" else state.pocket.ravel()

    def errors(self, state: CorrectionState) -> int:
        return state.cursor.fewest

    def lead_up(self, before: CorrectionState, state: CorrectionState, write: Numbers) -> Lines:
        lines = super().lead_up(before, state, write)
        if not lines:
            return lines
        lines = lines.then(PerceptronStepper.explain(self, before, state, write))
        if state.cursor.fewest == before.cursor.fewest:
            return lines
        test = Equation("J(w)", f"= {state.cursor.fewest:,}  < {before.cursor.fewest:,}", "cause")
        detail = "The corrected line is tried on every point."
        return lines.then(Story("It beats the pocket", detail, (test,), 5, status=self.status(before)))

    def twist(self, story: Story, before: CorrectionState, state: CorrectionState, write: Numbers) -> Story:
        record = before.cursor.fewest
        if state.cursor.fewest == record:
            test = Equation("J(w)", f"= {self.own_errors(state):,}  ≥ {record:,}: not kept")
            return replace(story, formula=(*story.formula, test), line=5)
        return replace(
            story,
            headline=f"A new best: {counted(state.cursor.fewest, 'error')}",
            detail=f"{story.headline}. The corrected line makes fewer errors than any before, so it is pocketed.",
            formula=(*story.formula, Equation("J(w)", f"= {state.cursor.fewest:,}  < {record:,}: kept", "result")),
            line=6,
        )
