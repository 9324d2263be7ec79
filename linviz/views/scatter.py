"""What the views that show the rows themselves have in common: they can be pointed at and drawn on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from linviz.data import Dataset, Floats
from linviz.data.moments import principal_axes
from linviz.narration import Numbers
from linviz.views.geometry import box_around, widened
from linviz.views.look import Look
from linviz.views.marks import Mark, Points, Rings
from linviz.views.view import Coordinates, M, Moment, View, Viewport

UNEQUAL = "The scales differ, so right angles do not look right."
PLANES = {"principal": "Principal plane", "data": "Two columns"}  # the views of data with more columns than two
_MOST_MOVING = 40_000  # points that are moved in every frame
_MOST_MOVING_CELLS = 1_500_000


@dataclass(frozen=True, eq=False)
class Surface:
    """Where a plot shows two of the data's own columns: own units = plot units × scale + shift."""

    columns: tuple[int, ...]  # one or two
    shift: Floats
    scale: Floats

    @classmethod
    def of(cls, columns: tuple[int, ...], shift: Floats, scale: Floats) -> Self:
        spare = 2 - len(columns)
        return cls(columns, np.r_[shift[list(columns)], [0] * spare], np.r_[scale[list(columns)], [1] * spare])

    def own_units(self, xy: Floats) -> Floats:
        return xy * self.scale + self.shift

    def plot_units(self, own: Floats) -> Floats:
        return (own - self.shift) / self.scale


def column_axes(columns: tuple[int, ...], width: int) -> Floats:
    """Rows that pick these columns out. With one column the second row is zero."""
    axes = np.zeros((max(2, len(columns)), width))
    axes[range(len(columns)), columns] = 1
    return axes


def thinned(rows: int, width: int) -> slice:
    """Few enough rows to move in every frame."""
    most = max(500, min(_MOST_MOVING, _MOST_MOVING_CELLS // width))
    return slice(None, None, -(-rows // most) or 1)


def main_axes(points: Floats, count: int) -> Floats:
    """The leading principal axes, near enough for choosing a plane to look at."""
    sample = points[thinned(*points.shape)]
    centred = sample - sample.mean(axis=0)
    return principal_axes(centred / (np.abs(centred).max() or 1), min(count, points.shape[1]))


def class_labels(data: Dataset) -> tuple[str, ...]:
    few = len(data.classes) <= 4
    numbered = [name for name in data.classes if few and not isinstance(name, str)]
    return tuple(f"class {name}".replace("-", "−") if name in numbered else str(name) for name in data.classes)


class Scatter(View[M]):
    uses_overview = False
    data: Dataset  # the rows that `positions` and `describe` count in
    columns: tuple[int, ...] = ()  # the ones on show, if the view is of columns
    fixed_plane = True  # False where a place on the plot is no place in the data, so nothing can be drawn there
    guess_size = 0  # how many weights a guess has

    @property
    def column_names(self) -> list[str]:
        """What `columns` may choose from."""
        return self.data.columns

    def positions(self, moment: Moment) -> Floats:
        """Where each row is drawn when at rest."""
        raise NotImplementedError

    def describe(self, moment: Moment, row: int) -> str:
        """The row's score or projection, for its tooltip."""
        return ""

    def tip(self, moment: Moment, row: int) -> str:
        """All that there is to say of one row."""
        more = "" if moment.concealed else self.describe(moment, row)
        return f"{self.row_values(row, moment.look.digits)}\n{more}".strip()

    def row_values(self, row: int, digits: int) -> str:
        data, write = self.data, Numbers(max(6, digits))
        lines = [f"Row {data.row_number(row):,}" + (f": {data.row_names[row]}" if data.row_names else "")]
        lines += [f"{name}: {write(value)}" for name, value in zip(data.columns[:8], data.X[row], strict=False)]
        lines += ["…"] if len(data.columns) > 8 else []
        if data.codes is not None:
            lines.append(f"{data.label}: {data.classes[data.codes[row]]}")
        return "\n".join(lines)

    def surface(self, moment: Moment) -> Surface | None:
        """None where a place on the plot does not tell a point's values."""
        return None

    def handle(self, moment: Moment, viewport: Viewport) -> tuple[Floats, Floats] | None:
        """The tail and tip of the start vector, while it can be dragged."""
        return None

    def aimed(self, tail: Floats, tip: Floats) -> Floats | None:
        """The weights whose arrow would be drawn so."""
        return None

    def sketched(self, start: Floats, end: Floats) -> Floats | None:
        """The weights of a line or axis that was drawn by hand from `start` to `end`."""
        return None

    def stretched(self, moment: Moment, weights: Floats, back: bool = False) -> Floats:
        """Weights as this frame draws them, or `back` from that. They differ until the points are standardised."""
        return weights

    def judge(self, moment: Moment, guess: Floats) -> str:
        """How good a guess is."""
        return ""

    def guess(self, moment: Moment) -> Floats | None:
        guess = moment.look.guess
        fits = not isinstance(guess, str) and len(guess) == self.guess_size and any(guess)
        return np.array(guess) / np.abs(guess).max() if fits else None

    def picked(self, moment: Moment) -> list[Mark]:
        """A ring round the row that the user has picked out."""
        number = moment.look.row
        return self.rings(moment, [number] if number else [], "guess", 11, 2, text=f"row {number:,}")

    def rings(self, moment: Moment, numbers: Iterable[int], *style: Any, **words: Any) -> list[Mark]:
        """Round those of the rows with these numbers that the view has."""
        rows = [row for number in numbers if (row := self.data.row_of(number)) is not None]
        return [Rings(self.positions(moment)[rows], *style, **words)] if rows else []


_BLANK = (-0.5, 5.5, -0.5, 5.5)  # room for a textbook's small whole numbers


class BareView(Scatter[None]):
    """The rows alone, while they are too few for any algorithm."""

    def __init__(self, data: Dataset, look: Look) -> None:
        self.name, self.title, self.data = "data", "Data", data
        width = data.X.shape[1]
        self.columns = look.columns(width)
        self._xy = data.X @ column_axes(self.columns, width).T
        self._box = box_around(self._xy) if len(data.X) > 1 else _BLANK
        self._equal = look.wants_equal(self._box)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        names = [self.data.columns[column] for column in self.columns] + [""]
        return Coordinates(widened(self._box, aspect) if self._equal else self._box, names[0], names[1], self._equal)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        size = viewport.marker_size(len(self._xy))
        return [Points(self._xy, self.data.codes, size=size, labels=class_labels(self.data)), *self.picked(moment)]

    def positions(self, moment: Moment) -> Floats:
        return self._xy

    def surface(self, moment: Moment) -> Surface:
        width = self.data.X.shape[1]
        return Surface.of(self.columns, np.zeros(width), np.ones(width))
