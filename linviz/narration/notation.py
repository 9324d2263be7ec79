"""The ways in which courses write the same mathematics. Notation never changes a number."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from linviz.data import Floats

# The name of each style, with its title and the test that it puts to a point.
STYLES = {
    "wb": ("w and b", "A mistake is y(w·x + b) ≤ 0."),
    "theta": ("θ and θ₀", "A mistake is y(θ·x + θ₀) ≤ 0."),
    "augmented": ("x₀ = 1", "The bias is the first weight, and a mistake is y(w·x) ≤ 0."),
    "error": ("Targets 0 and 1", "A correction is w ← w + η(t − ŷ)x."),
    "flipped": ("z = ±(1, x)", "One class is negated, and a mistake is w·z ≤ 0."),
}
# The letters to choose from. Narrators write with the first of each.
LETTERS = {"rate": "ηαγρ", "rows": "mnN", "axis": "wuvaφ"}

_QUOTATION_OR_LETTER = re.compile(r"“[^”]*”|[ηŵαγ]|(?<![A-Za-z'])[bmvw](?![A-Za-z])")


@dataclass(frozen=True)
class Notation:
    style: str = "wb"
    rate: str = "η"
    rows: str = "m"
    axis: str = "w"

    def letters(self, of_classifier: bool) -> dict[str, str]:
        """What each of the narrators' letters becomes."""
        letters = {"η": self.rate, "m": self.rows}
        if of_classifier:
            return letters | ({"w": "θ", "b": "θ₀", "ŵ": "θ*"} if self.style == "theta" else {})
        return letters | {"w": self.axis} | ({"v": "u"} if self.axis == "v" else {})


def spelled(text: str, letters: Mapping[str, str]) -> str:
    """With other letters. What stands in “quotation marks” is the user's, and stays."""
    return _QUOTATION_OR_LETTER.sub(lambda found: letters.get(found[0], found[0]), text)


def verbatim(name: object) -> str:
    """A name from the user's data, quoted if it could be taken for a letter of the mathematics."""
    if not isinstance(name, str):
        return str(name).replace("-", "−")
    return quoted(name) if _QUOTATION_OR_LETTER.search(name) else name


def quoted(name: object) -> str:
    """As a formula can hold it."""
    return "“{}”".format(name.replace("”", '"')) if isinstance(name, str) else verbatim(name)


class Terms(NamedTuple):
    """The pieces of a linear classifier's formulas. `of` puts a point's number on its letters."""

    style: str
    bias: bool
    number: str = ""  # as a subscript

    def of(self, subscript: str) -> "Terms":
        return self._replace(number=subscript)

    @property
    def apart(self) -> bool:
        """Whether there is a bias b that is no part of w."""
        return self.bias and self.style in ("wb", "theta", "error")

    @property
    def x(self) -> str:
        return f"x{self.number}"

    @property
    def parameters(self) -> str:
        return "(b, w)" if self.apart else "w"

    @property
    def inputs(self) -> str:
        """What the `parameters` multiply."""
        return f"(1, {self.x})" if self.apart else self.x

    @property
    def score(self) -> str:
        return f"w · {self.x} + b" if self.apart else f"w · {self.x}"

    @property
    def signed_score(self) -> str:
        """What is positive for a point on its own side."""
        return f"w · z{self.number}" if self.style == "flipped" else f"y{self.number} ({self.score})"

    @property
    def signed_inputs(self) -> str:
        """A point, negated if it is of the first class: what the `parameters` multiply in the `signed_score`."""
        return f"z{self.number}" if self.style == "flipped" else f"y{self.number} {self.inputs}"

    @property
    def sign(self) -> str:
        """The ±1 by which a correction multiplies its point."""
        return f"(t{self.number} − ŷ{self.number})" if self.style == "error" else f"y{self.number}"

    @property
    def correction(self) -> str:
        """What a mistake adds to w, at rate 1."""
        return f"z{self.number}" if self.style == "flipped" else f"{self.sign} {self.x}"

    @property
    def labelling(self) -> str:
        """The line of pseudo-code that gives a rule its labels as ±1."""
        signs = "y ← 2t − 1" if self.style == "error" else "y ← ±1"
        return f"{signs}, and x ← (1, x)" if self.bias and not self.apart else f"{signs} for each point"

    @property
    def preparation(self) -> str:
        """The first line of a rule that is written with `signed_score`."""
        return f"z ← ±{'(1, x)' if self.bias else 'x'} for each point" if self.style == "flipped" else self.labelling

    def in_use(self, parameters: Floats) -> Floats:
        """Without the bias, if that is off."""
        return parameters if self.bias else parameters[..., 1:]

    def as_written(self, parameters: Floats) -> Floats:
        """The part that the notation calls w, or x."""
        return parameters[..., 1:] if self.apart else self.in_use(parameters)

    def update(self, each: str = "") -> str:
        """A correction, as a line of pseudo-code. `each` stands before what is added, as a Σ does."""
        if self.apart and self.style == "error":
            return f"w ← w + η {each}{self.correction}; b likewise"
        return f"w ← w + η {each}{self.correction}" + (f"; b ← b + η {each}y" if self.apart else "")
