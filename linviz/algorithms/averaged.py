"""The averaged perceptron: learn as usual, but predict with the mean of the weights over all visits.

    w̄ = Σ cₖwₖ / Σ cₖ, where wₖ lasted for cₖ visits

>>> Averaged(max_epochs=1).run([[1], [2]], [0, 1]).result()["weights"]
[-0.5, 0.0]
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from linviz.algorithms.parts.classifier import TWO_CLASSES
from linviz.algorithms.parts.correcting import PATIENCE, CorrectionState, RowByRow
from linviz.algorithms.parts.twist import TwistStepper
from linviz.data.dataset import Dataset, Floats, counted
from linviz.data.generators import Blobs
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Story


@dataclass(frozen=True, kw_only=True)
class Averaged(RowByRow):
    name, title, group = "averaged", "Averaged perceptron", TWO_CLASSES
    summary = "Predicts with the mean of all its lines so far"
    example = Blobs(seed=1)

    def stepper(self, data: Dataset) -> AveragedStepper:
        return AveragedStepper(self, self.problem(data))


class AveragedStepper(TwistStepper):
    keeps_total = True
    model_name = "average"
    purpose = "The perceptron's line jumps about, but its average over all visits calms down. The average predicts."
    after_update = ("    average ← mean of every w so far",)

    def visits(self, state: CorrectionState) -> int:
        """The visits that the average covers: all before the next correction, or before the run's end."""
        visits, m = state.cursor.next_visit, len(self.X)
        if isinstance(self.rule.max_epochs, int):
            return min(visits, self.rule.max_epochs * m)
        return min(visits, PATIENCE * m) if state.outcome == "not separable" else visits

    def model(self, state: CorrectionState) -> Floats:
        visits = self.visits(state)
        if not visits:
            return state.weights
        return self.units.weights(state.total + state.V[0] * (visits - state.cursor.visit)) / visits

    def twist(self, story: Story, before: CorrectionState, state: CorrectionState, write: Numbers) -> Story:
        visits = self.visits(state)
        lasts = counted(visits - state.cursor.visit, "visit")
        return replace(
            story,
            detail=f"The corrected line lasts for {lasts} of the {visits:,} so far. That is its share of the average.",
            formula=(*story.formula, Equation("average", f"= {write.vector(self.model(state))}", "result")),
        )

    def findings(self, state: CorrectionState) -> list[Finding]:
        found = super().findings(state)
        if state.outcome == "converged" and self.errors(state):
            found.append(Finding("The last line makes no error, but the average still remembers the earlier ones."))
        return found
