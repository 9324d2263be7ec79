"""A page's pictures, as lists of what was painted. Whatever two frames share is stored once.

A drawing is a list of strokes. A stroke is its style, the opacities of its inside and its outline, and then its
coordinates: a list of all its x, one of all its y, and so on. A long list is given by its place among the `arrays`.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from linviz.data import Floats
from linviz.narration.story import Equation
from linviz.views import Moment, View
from linviz.views.marks import Box
from linviz.views.view import Overlay

UNIT = 4  # coordinates are whole numbers of this part of a pixel
MOST_POINTS = 2_000  # that are drawn
_SHORT = 4  # a list of coordinates that is not worth sharing


class Table:
    """Things by their place in a list, each stored once."""

    def __init__(self) -> None:
        self.entries: list[Any] = []
        self._places: dict[Hashable, int] = {}

    def place(self, entry: Any, key: Hashable = None) -> int:
        """An entry that cannot be hashed needs a `key`."""
        place = self._places.setdefault(entry if key is None else key, len(self.entries))
        if place == len(self.entries):
            self.entries.append(entry)
        return place


class Drawings:
    def __init__(self) -> None:
        self.styles, self.arrays, self.strokes, self.drawings = Table(), Table(), Table(), Table()
        self.letters: defaultdict[str, set[str]] = defaultdict(set)  # by font
        self.numbers = 0  # in the arrays

    def style(self, **style: Hashable) -> int:
        return self.styles.place({name: value for name, value in style.items() if value is not None}, (*style.items(),))

    def array(self, whole: Any) -> int:
        whole, known = np.asarray(whole, np.int32), len(self.arrays.entries)
        place = self.arrays.place(whole, whole.tobytes())
        self.numbers += len(whole) * (place == known)
        return place

    def coordinates(self, pixels: Sequence[float] | Floats) -> int | tuple[int, ...]:
        if len(pixels) <= _SHORT:
            return tuple([round(UNIT * value) for value in pixels])
        return self.array(np.rint(UNIT * np.asarray(pixels)))

    def contents(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).entries for name in ("styles", "strokes", "drawings")}
        return tables | {"arrays": [array.tolist() for array in self.arrays.entries], "unit": UNIT}


class Drawn(NamedTuple):
    drawing: int
    width: float
    height: float
    descent: float = 0  # of mathematics in a line of text


class DrawnPlot(NamedTuple):
    drawing: int
    area: Box  # inside the axes, in pixels
    box: Box  # the same in the plot's units

    def pixels(self, xy: Floats) -> Floats:
        area, box = np.reshape(self.area, (2, 2)), np.reshape(self.box, (2, 2))
        return np.asarray(area[:, 0] + (xy - box[:, 0]) * (np.diff(area) / np.diff(box)).T)


class Artist(Protocol):
    """The half of a page that needs Qt: it paints with the window's code, into `drawings`."""

    drawings: Drawings
    colours: dict[str, tuple[str, str]]  # by role: light and dark

    def plot(
        self, view: View[Any], moment: Moment, size: tuple[int, int], zoom: Box | None, overlay: Overlay | None
    ) -> DrawnPlot: ...

    def formula(self, formula: tuple[Equation, ...], width: int) -> Drawn: ...

    def mathematics(self, tex: str, size: int) -> Drawn: ...


def shown_rows(count: int) -> Any:
    """Which of so many points are drawn. Every so many rows would miss a class that takes turns with another."""
    if count <= MOST_POINTS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False))
