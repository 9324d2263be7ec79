"""Small things that many views use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import numpy as np

from linviz.views.marks import Colour, Text
from linviz.views.view import Ticks, Viewport

T = TypeVar("T")
FLAT = 2.3  # `coordinates` knows only its aspect, and a plot flatter than this is most likely a small one
_SPACING = 18  # pixels from one caption to the next


class Memo(Generic[T]):
    """Keeps one result for as long as its key stays the same, so that the painter can keep its image too."""

    def __init__(self) -> None:
        self._kept: tuple[object, T] | None = None

    def get(self, key: object, make: Callable[[], T]) -> T:
        kept = self._kept
        if kept is None or kept[0] != key:
            self._kept = kept = key, make()
        return kept[1]


def caption(viewport: Viewport, text: str, colour: Colour = "ink", place: int = 0, right: bool = True) -> Text:
    """Words in a top corner. Unlike a note, they show in a small plot too."""
    inset = np.array([-1 if right else 1, -1]) * (9 if viewport.roomy else 3) - (0, place * _SPACING)
    corner = np.array([viewport.box[right], viewport.box[3]])
    return Text(corner + inset * viewport.pixel, text, colour, (float(right), 0), bold=viewport.roomy, plate=True)


def named_ticks(names: Sequence[object], most: int, first: float = 0) -> Ticks:
    """A tick for each name, one unit apart, or for every so many of them."""
    every = -(-len(names) // most)
    return tuple((first + place, str(names[place])) for place in range(0, len(names), every))


def sample_note(shown: int, rows: int) -> str:
    return f"Drawn from an even sample of {shown:,} of the {rows:,} rows." if shown < rows else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
