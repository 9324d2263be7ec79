"""Numbers as a person writes them."""

import math
from dataclasses import dataclass, field

import numpy as np

from linviz.data import Floats
from linviz.models import Linear
from linviz.narration.notation import Notation

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True)
class Numbers:
    """Call it to write a number with `digits` significant digits. Whole digits are never dropped."""

    digits: int = 3
    entries: int = 4  # of a vector, before it is cut short
    notation: Notation = field(default_factory=Notation)  # of the formulas in which the numbers stand

    def __call__(self, value: float) -> str:
        value = float(value)
        if not math.isfinite(value):
            return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
        if value == 0:
            return "0"
        mantissa, _, power = f"{value:.{self.digits - 1}e}".partition("e")
        if -4 <= int(power) < 7:
            text = _trimmed(f"{value:.{max(0, self.digits - 1 - int(power))}f}")
        else:
            text = f"{_trimmed(mantissa)}×10{str(int(power)).translate(_SUPERSCRIPTS)}"
        return text.replace("-", "−")

    def vector(self, values: Floats) -> str:
        flat = np.ravel(values)
        shown = map(self, flat) if len(flat) <= self.entries + 1 else [*map(self, flat[: self.entries]), "…"]
        return f"({', '.join(shown)})"

    def term(self, value: float) -> str:
        """As it is added: + 2, or − 2."""
        return f"{'−' if value < 0 else '+'} {self(abs(value))}"

    def change(self, before: float, after: float) -> str:
        return f"{self(before)} → {self(after)}"

    def degrees(self, angle: float) -> str:
        return f"{self(angle)}°"

    def equation(self, model: Linear) -> str:
        """Its boundary, as a·x = −b."""
        used = np.flatnonzero(model.weights)
        terms = [f"{self(model.weights[j])} {model.problem.names[j]}" for j in used[: self.entries + 1]]
        left = " + ".join([*terms, "…"] if len(used) > len(terms) else terms).replace("+ −", "− ")
        return f"{left} = {self(-model.bias)}" if terms else "none"


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text
