"""How a demo is being looked at. None of it changes the run."""

from linviz.options import Choice, Configurable, Number, Switch, Vector, Words, option
from linviz.views.marks import Box

SLOTS = ("main", "left", "right")
SCALES = {"auto": "Automatic", "equal": "Equal", "free": "Fill the plot"}
_COLUMN = Number(whole=True, most=10**9)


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
    exact: bool = option(True, "Exact answer", Switch(), "Show the exact answer.")
    future: bool = option(True, "Future steps", Switch(), "Show the part of each plot that is still to come.")
    digits: int = option(3, "Digits", Number(1, 17, whole=True), "Significant digits.")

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
