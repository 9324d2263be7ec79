"""The words for PCA by gradient ascent."""

from dataclasses import replace

from linviz.algorithms.pca import gradient, numerical_gradient
from linviz.engine import AxisResult, AxisState
from linviz.narration.axes import AxisNarrator, spread_name
from linviz.narration.story import Equation, Finding, Fix, Story


class PCANarrator(AxisNarrator):
    name, summary, change_label = "pca", "Turns an axis uphill on the variance", "+η ∇f"

    @property
    def inner_loop(self) -> dict[str, str]:
        return {
            "repeat": "repeat",
            "gradient": "  g ← ∇f(w)",
            "step": "  w ← w + η g",
            "update": "  w ← w / ‖w‖",
            "until": "until f changes by less than ε" if self.rule.textbook else "until w stops turning",
        }

    @property
    def _uphill(self) -> str:
        return f"The gradient points toward more {spread_name(self.cloud)}."

    def turn_lines(self, before: AxisState, state: AxisState) -> list[Story]:
        assert state.unnormalised is not None
        if self.rule.gradient == "numerical":
            how, slope = "≈ (f(w + ε) − f(w − ε)) / 2ε", numerical_gradient(state.covariance, before.weights)
        else:
            how, slope = f"= (2/{self.divisor}) XᵀX w", gradient(state.covariance, before.weights)
        change = f"+ {self.write.vector(state.unnormalised - before.weights)}"
        step = (self.worked(Equation("w", "← w + η ∇f"), before.weights, change, state.unnormalised),)
        detail = f"The step is η = {self.write(self.rule.rate_for(state.covariance))} times the gradient."
        uphill = (Equation("∇f", f"{how} = {self.write.vector(slope)}", cause=self.write.vector(slope)),)
        first = Story("Find the way uphill", self._uphill, uphill, "gradient")
        return [first, Story("Step along the gradient", detail, step, "step")]

    def turn(self, before: AxisState, state: AxisState) -> Story:
        assert state.unnormalised is not None
        write = self.write
        numerical = numerical_gradient(state.covariance, before.weights, entries=write.entries + 2)
        facts = (("∇f by differences", write.vector(numerical)),)
        if state.repeats > 1:
            return replace(self.leap(before, state, "(I + 2η C)"), facts=facts)
        first, second = self.turn_lines(before, state)
        formula = (*first.formula, *second.formula, self.normalised(state))
        detail = f"{self._uphill} Step along it, then shrink w back to length 1."
        return Story(f"The axis turns {self.turned_by(before, state)} uphill", detail, formula, "update", facts)

    def why_missed(self, off: str, result: AxisResult) -> Finding:
        automatic = Fix("Use the automatic rate", {"textbook": False, "rate": "auto", "max_steps": "auto"})
        if result.ended == "limit":
            return Finding(f"Out of steps: {off}.", automatic)
        if self.rule.textbook:
            return Finding(f"Stalled: {off}. The recipe stops as soon as f changes by less than ε.", automatic)
        return super().why_missed(off, result)

    def automatic(self, state: AxisState) -> dict[str, str]:
        return super().automatic(state) | {"rate": self.write(self.rule.rate_for(state.covariance))}
