"""Names beside their points, covering neither each other, nor a point, nor an arrow."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Floats
from linviz.views.marks import Colour, Mark, Segments, Text
from linviz.views.text_widths import text_width
from linviz.views.view import Viewport

_HEIGHT = 13  # of a name, in pixels
_CELL = 2  # pixels each way: what is taken is kept on a grid this fine
# Where a name can go, the best first: to either side, above or below, at a corner, and between those.
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, *np.arange(22.5, 360, 45)])
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SIDES = (2.5 * _WAYS * (1, 0.6)).clip(-1, 1).round(6)  # which way the name then extends, from −1 to 1
_FURTHER = (0, 10, 22, 36, 54, 76, 104, 140)  # pixels: with no room beside its point, a name goes on a line this long


class Tag(NamedTuple):
    xy: Floats
    text: str
    colour: Colour = "ink"
    bold: bool = False
    away_from: Floats | None = None  # it goes on the far side of its point from here, if it can


class NameTags:
    """Say what must stay clear, and then `place` the names. Inside, positions are pixels from the bottom left."""

    def __init__(self, viewport: Viewport) -> None:
        self._viewport, self._size = viewport, np.array([viewport.width, viewport.height])
        self._taken = np.zeros((self._size // _CELL + 1).astype(int), bool)
        self._written = self._taken.copy()  # the part of that which is text
        self.left_out = 0  # names whose point is in sight, and for which there was no room

    def _pixels(self, xy: Floats) -> Floats:
        return np.asarray((xy - self._viewport.box[::2]) / self._viewport.pixel)

    def _cells(self, pixels: Floats) -> tuple[Any, Any]:
        across, up = (pixels[((pixels >= 0) & (pixels < self._size)).all(axis=1)] // _CELL).astype(int).T
        return across, up

    def _line(self, start: Floats, end: Floats) -> tuple[Any, Any]:
        steps = int(min(np.nan_to_num(np.abs(end - start).max()), 4000)) + 2
        return self._cells(start + np.outer(np.arange(steps + 1) / steps, end - start))

    def avoid_points(self, xy: Floats, radius: float) -> None:
        reach = round(radius / _CELL)
        centres = np.zeros_like(self._taken)
        centres[self._cells(self._pixels(xy))] = True
        padded, (across, up) = np.pad(centres, reach), centres.shape
        widened = np.any([padded[shift : shift + across] for shift in range(2 * reach + 1)], axis=0)
        self._taken |= np.any([widened[:, shift : shift + up] for shift in range(2 * reach + 1)], axis=0)

    def avoid_lines(self, starts: Floats, ends: Floats) -> None:
        for start, end in zip(self._pixels(starts), self._pixels(ends), strict=True):
            self._taken[self._line(start, end)] = True

    def avoid_text(self, text: Text) -> None:
        size = np.array([text_width(text.text, text.bold), _HEIGHT + 2])
        corner = self._pixels(np.asarray(text.xy)) - size * (text.align[0], 1 - text.align[1])
        block = self._block(*(corner - 4).clip(min=0), *size + 8)
        self._taken[block] = self._written[block] = True

    def _block(self, left: float, bottom: float, width: float, height: float) -> tuple[slice, slice]:
        return np.s_[
            int(left / _CELL) : int((left + width) / _CELL) + 1,
            int(bottom / _CELL) : int((bottom + height) / _CELL) + 1,
        ]

    def place(self, tags: Iterable[Tag], gap: float = 7) -> list[Mark]:
        """The earlier ones have the first choice. `gap` is the least distance from a point to its name, in pixels."""
        marks: list[Mark] = []
        waiting = [tag for tag in tags if tag.text and len(self._cells(self._pixels(tag.xy[None]))[0])]
        for tag in waiting:
            marks += (made := self._try(tag, gap))
            self.left_out += not made
        return marks

    def _try(self, tag: Tag, gap: float) -> list[Mark]:
        point, size = self._pixels(tag.xy), np.array([text_width(tag.text, tag.bold) + 2, _HEIGHT])
        liking = np.zeros(len(_WAYS)) if tag.away_from is None else _WAYS @ (self._pixels(tag.away_from) - point)
        ways = np.argsort(liking, kind="stable")
        anchors = point + np.multiply.outer(np.add(_FURTHER, gap), _WAYS[ways])
        corners = (anchors + (_SIDES[ways] - 1) / 2 * size).reshape(-1, 2)
        places = np.flatnonzero(((corners >= 0) & (corners + size < self._size)).all(axis=1))
        # A look at the middle and the ends of each place rules out most of them at once.
        samples = (corners[places, None] + size * [(0, 0.5), (0.5, 0.5), (1, 0.5)]) // _CELL
        for place in places[~self._taken[*samples.astype(int).T].any(axis=0)].tolist():
            block, anchor = self._block(*corners[place].tolist(), *size.tolist()), anchors.reshape(-1, 2)[place]
            if self._taken[block].any():
                continue
            xy, end = self._viewport.box[::2] + np.array([corners[place] + size / 2, anchor]) * self._viewport.pixel
            marks: list[Mark] = [Text(xy, tag.text, tag.colour, bold=tag.bold)]
            if place >= len(_WAYS):
                if self._written[leader := self._line(point, anchor)].any():
                    continue
                self._taken[leader] = True
                marks.append(Segments(tag.xy[None], end[None], tag.colour, 0.8, 0.45))
            self._taken[block] = self._written[block] = True
            return marks
        return []
