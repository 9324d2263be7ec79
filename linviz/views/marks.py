"""What a plot is made of. Positions are in the plot's own units; sizes are in pixels at normal text size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from numpy.typing import ArrayLike

from linviz.data import Bools, Floats, Ints

# A role, which the theme turns into a colour, or a class's code.
Colour = Literal["ink", "muted", "faint", "accent", "cause", "exact", "guess", "error", "paper"] | int
Dash = Literal["solid", "dash", "dot"]
Box = tuple[float, float, float, float]  # left, right, bottom, top

MOST_MARKERS = 3_000  # more points than this are binned to pixels


@dataclass(frozen=True, eq=False)
class Points:
    """Pass the same `xy` array in every frame, and large data is binned only once for each zoom."""

    xy: Floats
    codes: Ints | None = None  # each point's class gives its colour and shape
    colour: Colour = 0  # without codes
    size: float = 8
    alpha: float = 1
    flagged: Bools | None = None  # ringed, or inked when binned
    hollow: bool = False
    labels: tuple[str, ...] = ()  # for the legend: one for each class, or just one
    flag_label: str = ""

    def take(self, rows: Any) -> "Points":
        codes, flagged = (None if values is None else values[rows] for values in (self.codes, self.flagged))
        return replace(self, xy=self.xy[rows], codes=codes, flagged=flagged)


@dataclass(frozen=True, eq=False)
class Path:
    """Joined points. A row of NaN starts a new piece. With no rows at all, it is not listed in the legend."""

    xy: Floats
    colour: Colour = "ink"
    width: float = 1.5  # 0 for no outline
    dash: Dash = "solid"
    alpha: float = 1
    fill: float = 0  # the opacity of the inside
    label: str = ""


@dataclass(frozen=True, eq=False)
class Segments:
    starts: Floats
    ends: Floats
    colour: Colour = "ink"
    width: float = 1
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Arrow:
    tail: ArrayLike
    tip: ArrayLike
    colour: Colour = "ink"
    width: float = 2.2
    alpha: float = 1
    text: str = ""
    root: ArrayLike | None = None  # where a chain of arrows begins; the text then goes by the middle, away from it
    maths: bool = False  # the text is a formula, and holds none of the user's words


@dataclass(frozen=True, eq=False)
class Rings:
    xy: Floats
    colour: Colour = "cause"
    radius: float = 13
    width: float = 3
    alpha: float = 1
    text: str = ""  # beside the first
    label: str = ""


@dataclass(frozen=True, eq=False)
class Text:
    xy: ArrayLike
    text: str
    colour: Colour = "muted"
    align: tuple[float, float] = (0.5, 0.5)  # the place in the text, from its top left, that lies at xy
    bold: bool = False
    plate: bool = False  # a backing, for text over other marks


@dataclass(frozen=True, eq=False)
class Labels:
    """Each goes beside its place, on whichever side it covers nothing. So do the texts of arrows and rings."""

    xy: Floats
    texts: Sequence[str]
    colour: Colour = "muted"
    clearance: float = 7
    bold: bool = False
    optional: bool = False  # one that finds no room is left out; the earlier ones have the first choice
    far: bool = True  # one may go far from its place, on a thin line
    size: int = 12
    numbers: bool = False  # of points: one gives way to the text of a ring round its point
    out_of: int = 0  # for rows' names: how many rows are in sight, so that the plot can count the hidden names


@dataclass(frozen=True, eq=False)
class Aside:
    """A few words under the plot, on the right. Unlike a note, they can come and go without moving it."""

    text: str


@dataclass(frozen=True, eq=False)
class Bars:
    x: Floats
    heights: Floats
    width: float = 0.8
    colour: Colour = "accent"
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Picture:
    """A grid whose first row is at the top of `box`.

    "classes" takes class codes, or −1 for none; "signed" takes −1 to 1; "ink" and "heat" take 0 to 1.
    So does "photo", in which 1 is the lighter in either theme, and −1 is none.
    """

    values: Floats | Ints
    box: Box
    palette: Literal["classes", "signed", "ink", "photo", "heat"]
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Still:
    """Marks that are painted once and then copied, for as long as the same tuple is passed."""

    marks: tuple["Mark", ...]
    until: float | None = None  # show only what lies left of this x


Mark = Points | Path | Segments | Arrow | Rings | Text | Labels | Aside | Bars | Picture | Still


@dataclass(frozen=True, eq=False)
class Spread:
    """One line of the strip under a plot. Its ends are at ±1."""

    name: str  # a formula
    places: Floats
    deviation: float
    words: str
    colour: Colour
