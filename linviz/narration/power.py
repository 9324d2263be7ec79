"""The words for power iteration."""

from typing import ClassVar

from linviz.engine import AxisState
from linviz.narration.axes import AxisNarrator, spread_name
from linviz.narration.story import Equation, Story


class PowerNarrator(AxisNarrator):
    name, summary = "power", "Multiplies an axis by the covariance, over and over"
    change_label = "to C w / ‖C‖"  # Cw itself is in the data's units, and would leave the plot
    inner_loop: ClassVar = {
        "repeat": "repeat",
        "multiply": "  v ← C w",
        "update": "  w ← v / ‖v‖",
        "until": "until w stops turning",
    }

    def turn_lines(self, before: AxisState, state: AxisState) -> list[Story]:
        product = self.write.vector(state.covariance.times(before.weights))
        formula = (Equation("v", f"← C w = C {self.write.vector(before.weights)} = {product}", cause=product),)
        detail = f"C stretches w most where the {spread_name(self.cloud)} is largest."
        return [Story("Multiply by the covariance", detail, formula, "multiply")]

    def turn(self, before: AxisState, state: AxisState) -> Story:
        if state.repeats > 1:
            return self.leap(before, state, "C")
        (product,) = self.turn_lines(before, state)
        detail = f"{product.detail} Then w is brought back to length 1."
        formula = *product.formula, self.normalised(state, "v")
        return Story(f"The axis turns {self.turned_by(before, state)}", detail, formula, "update")
