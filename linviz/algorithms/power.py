"""Power iteration: multiply by the covariance again and again. It is gradient ascent with an endless rate.

    w ← Cw / ‖Cw‖, with C = XᵀX / m

>>> Power(components=1, start=[1, 0]).run([[0, 0], [4, 3], [8, 6]])[-1].components
array([[0.8, 0.6]])
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from linviz.algorithms.parts.ascent import AscentStepper
from linviz.algorithms.parts.axes import AxisFinder, AxisState
from linviz.algorithms.parts.cloud import Spread
from linviz.data.dataset import Dataset, Floats
from linviz.data.generators import NoisyLine
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Story


@dataclass(frozen=True, kw_only=True)
class Power(AxisFinder):
    name, title = "power", "Power iteration"
    summary = "Multiplies an axis by the covariance, over and over"
    example = NoisyLine(noise=25, seed=1)

    def stepper(self, data: Dataset) -> PowerIteration:
        return PowerIteration(self, data)


class PowerIteration(AscentStepper):
    push_label = "to Cw / ‖C‖"  # Cw itself is in the data's units, and would leave the plot
    inner_loop = ("repeat", "  v ← C w", "  w ← v / ‖v‖", "until w stops turning")

    def reach(self, spread: Spread, w: Floats, pull: Floats) -> Floats:
        return pull

    def step_matrix(self, spread: Spread) -> Floats:
        return spread.shape

    def turn_lines(self, before: AxisState, state: AxisState, write: Numbers) -> list[Story]:
        product = self.explain_turn(before, state, write).formula[:2]
        return [Story("Multiply by the covariance", self._stretching, product, 3)]

    @property
    def _stretching(self) -> str:
        return f"C stretches w most where the {self.cloud.spread_name} is largest."

    def explain_turn(self, before: AxisState, state: AxisState, write: Numbers) -> Story:
        assert state.reach is not None
        if state.repeats > 1:
            return self.explain_leap(before, state, "C", 4, write)
        detail = f"{self._stretching} Then w is brought back to length 1."
        stretched = state.spread.size * state.reach
        formula = (
            Equation("v", f"← C {write.vector(before.weights)}"),
            Equation("", f"= {write.vector(stretched)}", "cause"),
            Equation("w", f"← v / {write(math.hypot(*stretched))}"),
            Equation("", f"= {write.vector(state.weights)}", "result"),
        )
        return Story(f"The axis turns {self.turned_by(before, state, write)}", detail, formula, 4)
