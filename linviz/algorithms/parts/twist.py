"""A perceptron that learns with one line and predicts with another."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace

from linviz.algorithms.parts.correcting import CorrectionState
from linviz.algorithms.perceptron import PerceptronStepper
from linviz.data.dataset import counted
from linviz.engine.stepper import Measure
from linviz.explain.hints import Boundary, Hint
from linviz.explain.numbers import Numbers
from linviz.explain.story import Finding, Story


class TwistStepper(PerceptronStepper):
    predicts_with_weights = False
    remedy = None
    model_name: str  # of the line that predicts
    purpose: str  # for step 0

    @abstractmethod
    def twist(self, story: Story, before: CorrectionState, state: CorrectionState, write: Numbers) -> Story:
        """The perceptron's story of a correction, with what became of the line that predicts."""

    def own_errors(self, state: CorrectionState) -> int:
        """Of the line that learns."""
        return int(self.count_errors(state.weights[None])[0])

    def error_facts(self, before: CorrectionState, state: CorrectionState) -> tuple[tuple[str, str], ...]:
        (_, errors), *tests = super().error_facts(before, state)
        own = ("Errors of w", f"{self.own_errors(state):,}")
        return (own, (f"Errors of the {self.model_name}", errors), *tests)

    def explain(self, before: CorrectionState, state: CorrectionState, write: Numbers) -> Story:
        story = super().explain(before, state, write)
        return self.twist(story, before, state, write) if state.step else replace(story, detail=self.purpose)

    def hints(self, before: CorrectionState, state: CorrectionState) -> list[Hint]:
        return [*super().hints(before, state), Boundary(self.model(state), self.model_name, "model")]

    def ending(self, last: CorrectionState, write: Numbers) -> Finding:
        ending = super().ending(last, write)
        if not self.errors(last) and last.outcome == "converged":
            return ending
        text = f"The {self.model_name} gets {counted(self.errors(last), 'row')} wrong"
        return replace(ending, text=f"{text}, and the last line {self.own_errors(last):,}. {ending.text}")

    def measures(self) -> dict[str, Measure]:
        own = Measure("Misclassified by the moving line", lambda block: self.count_errors(block.weights))
        return super().measures() | {"own_errors": own}
