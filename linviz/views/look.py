"""How a demo is being looked at. None of it changes the run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from linviz.narration import Numbers
from linviz.narration.notation import LETTERS, STYLES, Notation
from linviz.options import Choice, Configurable, Kind, Number, Switch, Vector, Words, option
from linviz.views.marks import Box

SLOTS = ("main", "left", "right")
SCALES = {"auto": "Automatic", "equal": "Equal", "free": "Fill the plot"}
_COLUMN = Number(whole=True, most=10**9)
_NOTATIONS = Choice({"auto": "The usual one"} | {name: title for name, (title, _) in STYLES.items()})
NOTATION_OPTIONS = ("notation", *(f"{name}_letter" for name in LETTERS))


@dataclass(frozen=True)
class Letter(Kind):
    """Unlike a `Choice`, it tells n from N."""

    letters: str

    def parse(self, value: Any) -> Any:
        if value not in tuple(self.letters):
            raise ValueError(" or ".join(self.letters))
        return value


def _letter_option(name: str, label: str) -> Any:
    return option(LETTERS[name][0], label, Letter(LETTERS[name]), "The letter that formulas use for it.")


class Look(Configurable):
    main: str = option("auto", "Large plot", Words(), "The view's name.")
    left: str = option("auto", "Left plot", Words(), "The view's name.")
    right: str = option("auto", "Right plot", Words(), "The view's name.")
    x: int = option(0, "Across", _COLUMN, "The column along the bottom.")
    y: int = option(1, "Up", _COLUMN, "The column up the side.")
    z: int = option(2, "Depth", _COLUMN, "The third column, in 3-D.")
    scales: str = option("auto", "Scales", Choice(SCALES), "Equal scales keep right angles right.")
    # Views read the rest afresh in every frame.
    yaw: float = option(-35.0, "Turn", Number(-360, 360), "Degrees about the upright, in 3-D.")
    pitch: float = option(20.0, "Tilt", Number(-90, 90), "Degrees from above, in 3-D.")
    zoom: str | tuple[float, ...] = option("fit", "Zoom", Vector(("fit",)), "Left, right, bottom and top.")
    guess: str | tuple[float, ...] = option("none", "Guess", Vector(("none",)), "Weights drawn by hand.")
    point: str | tuple[float, ...] = option("none", "New point", Vector(("none",)), "To predict, in the data's units.")
    row: int = option(0, "Row", _COLUMN, "The row that is picked out, from 1; 0 for none.")
    source_breakpoints: str | tuple[float, ...] = option("none", "Breakpoints", Vector(("none",)), "Lines of code.")
    exact: bool = option(True, "Exact answer", Switch(), "Show the exact answer.")
    future: bool = option(True, "Future steps", Switch(), "Show the part of each plot that is still to come.")
    digits: int = option(3, "Digits", Number(1, 17, whole=True), "Significant digits.")
    notation: str = option("auto", "Notation", _NOTATIONS, "auto is wb, or in the window the one last chosen.")
    rate_letter: str = _letter_option("rate", "Rate")
    rows_letter: str = _letter_option("rows", "Number of rows")
    axis_letter: str = _letter_option("axis", "Axis")

    @cached_property
    def write(self) -> Numbers:
        style = "wb" if self.notation == "auto" else self.notation
        return Numbers(self.digits, notation=Notation(style, self.rate_letter, self.rows_letter, self.axis_letter))

    def with_notation_of(self, other: Self) -> Self:
        return self.changed({name: getattr(other, name) for name in NOTATION_OPTIONS})

    @property
    def box(self) -> Box | None:
        """What the large plot is zoomed to."""
        return None if isinstance(self.zoom, str) else (self.zoom[0], self.zoom[1], self.zoom[2], self.zoom[3])

    def columns(self, width: int, count: int = 2) -> tuple[int, ...]:
        """The ones that are asked for, as far as the data has them."""
        wanted = [column for column in (self.x, self.y, self.z)[:count] if column < width]
        return tuple(dict.fromkeys([*wanted, *range(min(width, count))]))[:count]

    def wants_equal(self, box: Box) -> bool:
        suits = bool(1 / 5 < (box[1] - box[0]) / (box[3] - box[2]) < 8)
        return suits if self.scales == "auto" else self.scales == "equal"

    @property
    def layout(self) -> tuple[object, ...]:
        """The part that views are built from."""
        return (self.main, self.left, self.right, self.x, self.y, self.z, self.scales)
