"""The words for power iteration."""

import math
from typing import ClassVar

from linviz.engine import AxisState
from linviz.narration.axes import AxisNarrator, spread_name
from linviz.narration.story import Equation, Story


class PowerNarrator(AxisNarrator):
    name, summary = "power", "Multiplies an axis by the covariance, over and over"
    change_label = "to Cw / ‖C‖"  # Cw itself is in the data's units, and would leave the plot
    inner_loop: ClassVar = {
        "repeat": "repeat",
        "multiply": "  v ← C w",
        "update": "  w ← v / ‖v‖",
        "until": "until w stops turning",
    }

    def turn_lines(self, before: AxisState, state: AxisState) -> list[Story]:
        product = self.equals("", state.covariance.times(before.weights), "cause")
        formula = Equation("v", f"← C {self.write.vector(before.weights)}"), product
        detail = f"C stretches w most where the {spread_name(self.cloud)} is largest."
        return [Story("Multiply by the covariance", detail, formula, "multiply")]

    def turn(self, before: AxisState, state: AxisState) -> Story:
        if state.repeats > 1:
            return self.leap(before, state, "C")
        (product,), length = self.turn_lines(before, state), math.hypot(*state.covariance.times(before.weights))
        shrunk = Equation("w", f"← v / {self.write(length)}"), self.equals("", state.weights, "result")
        detail = f"{product.detail} Then w is brought back to length 1."
        return Story(f"The axis turns {self.turned_by(before, state)}", detail, (*product.formula, *shrunk), "update")
