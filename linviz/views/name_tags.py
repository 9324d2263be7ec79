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
_SPOTS = np.array([(across, up) for across in np.linspace(0, 1, 6) for up in (0, 0.5, 1)])
_MOST_FAILURES = 30  # then the plot is taken to be full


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
        self._solid = self._taken.copy()  # the part of that which no line to a name may cross: text and points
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
        self._solid |= centres
        self._taken |= np.any([widened[:, shift : shift + up] for shift in range(2 * reach + 1)], axis=0)

    def avoid_lines(self, starts: Floats, ends: Floats) -> None:
        for start, end in zip(self._pixels(starts), self._pixels(ends), strict=True):
            self._taken[self._line(start, end)] = True

    def avoid_text(self, text: Text) -> None:
        size = np.array([text_width(text.text, text.bold), _HEIGHT + 2])
        corner = self._pixels(np.asarray(text.xy)) - size * (text.align[0], 1 - text.align[1])
        block = self._block(*(corner - 4).clip(min=0), *size + 8)
        self._taken[block] = self._solid[block] = True

    def _block(self, left: float, bottom: float, width: float, height: float) -> tuple[slice, slice]:
        return np.s_[
            int(left / _CELL) : int((left + width) / _CELL) + 1,
            int(bottom / _CELL) : int((bottom + height) / _CELL) + 1,
        ]

    def place(self, tags: Iterable[Tag], gap: float = 7, attempts: int = 1) -> list[Mark]:
        """The earlier ones have the first choice. `gap` is the least distance from a point to its name, in pixels.

        With more `attempts`, those that found no room go first in the next, and the best attempt is kept.
        """
        order = [tag for tag in tags if tag.text and len(self._cells(self._pixels(tag.xy[None]))[0])]
        before, outcomes = (self._taken, self._solid), []
        for _ in range(attempts):
            self._taken, self._solid = (grid.copy() for grid in before)
            marks: list[Mark] = []
            placed, failed = list[Tag](), list[Tag]()
            for tag in order:
                marks += (made := self._try(tag, gap) if len(failed) < _MOST_FAILURES else [])
                (placed if made else failed).append(tag)
            outcomes.append((len(failed), marks, self._taken, self._solid))
            order = failed + placed
            if not 0 < len(failed) < _MOST_FAILURES / 2:
                break
        failures, marks, self._taken, self._solid = min(outcomes, key=lambda outcome: outcome[0])
        self.left_out += failures
        return marks

    def _try(self, tag: Tag, gap: float) -> list[Mark]:
        point, size = self._pixels(tag.xy), np.array([text_width(tag.text, tag.bold) + 2, _HEIGHT])
        liking = np.zeros(len(_WAYS)) if tag.away_from is None else _WAYS @ (self._pixels(tag.away_from) - point)
        ways, lengths = np.argsort(liking, kind="stable"), np.add(_FURTHER, gap)
        anchors = point + np.multiply.outer(lengths, _WAYS[ways])
        corners = anchors + (_SIDES[ways] - 1) / 2 * size
        possible = ((corners >= 0) & (corners + size < self._size)).all(axis=2)
        possible[1:] &= lengths[1:, None] < self._reach(point, lengths[-1])[ways]
        # A look at a few spots of each place rules out most of them at once.
        spots = ((corners[possible][:, None] + size * _SPOTS) / _CELL).astype(int)
        possible[possible] = ~self._taken[spots[..., 0], spots[..., 1]].any(axis=1)
        for further, way in np.argwhere(possible).tolist():
            corner, anchor = corners[further, way], anchors[further, way]
            if not self._taken[block := self._block(*corner.tolist(), *size.tolist())].any():
                self._taken[block] = self._solid[block] = True
                xy, end = self._viewport.box[::2] + np.array([corner + size / 2, anchor]) * self._viewport.pixel
                name = Text(xy, tag.text, tag.colour, bold=tag.bold)
                if not further:
                    return [name]
                self._taken[self._line(point, anchor)] = True
                return [name, Segments(tag.xy[None], end[None], tag.colour, 0.9, 0.6)]
        return []

    def _reach(self, point: Floats, most: float) -> Floats:
        """How far a line can go each way before it meets a name, or another point that it would seem to lead to."""
        distances = np.arange(2 * _CELL, most, _CELL)
        cells = ((point + np.multiply.outer(distances, _WAYS)).clip(0, self._size) / _CELL).astype(int)
        crosses = self._solid[cells[..., 0], cells[..., 1]]
        return np.where(crosses.any(axis=0), distances[crosses.argmax(axis=0)], np.inf)
