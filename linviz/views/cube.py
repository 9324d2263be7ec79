"""A box in three dimensions, seen from the look's angle. Its axes are across, up and depth."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from linviz.data import Floats
from linviz.views.geometry import around_middle, box_around, round_ticks, span_in_sight, widened
from linviz.views.look import Look
from linviz.views.marks import Mark, Path, Segments, Text
from linviz.views.scatter import UNEQUAL
from linviz.views.text_widths import text_width
from linviz.views.view import FLAT, Coordinates, Moment, Viewport, sentences

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(corner, corner + bit) for bit in (4, 2, 1) for corner in range(8) if not corner & bit])
_FLATTEST = 12  # the longest side over the shortest, up to which automatic scales are equal


def bounds_around(xyz: Floats) -> Floats:
    """The lowest corner and the highest, with some room."""
    return np.array([box_around(xyz[:, [axis, axis]], 0.04)[:2] for axis in range(3)]).T


def _short(name: str) -> str:
    return name if len(name) <= 22 else f"{name[:21]}…"


class Cube:
    def __init__(self, bounds: Floats, look: Look, equal: bool | None = None) -> None:
        self.bounds = bounds
        self.centre, half = bounds.mean(axis=0), (bounds[1] - bounds[0]) / 2
        if equal is None:
            equal = bool(half.max() < _FLATTEST * half.min()) if look.scales == "auto" else look.scales == "equal"
        self.equal = equal
        self.scale = np.full(3, half.max()) if equal else half
        self.corners = self.centre + _CORNERS * half
        yaw, pitch = np.radians([look.yaw, look.pitch])
        right, front = np.array([np.cos(yaw), 0, np.sin(yaw)]), np.array([-np.sin(yaw), 0, np.cos(yaw)])
        upright = np.array([0.0, 1, 0])
        self.turn = np.array([right, upright * np.cos(pitch) - front * np.sin(pitch)]) / self.scale
        self.towards_eye = (front * np.cos(pitch) + upright * np.sin(pitch)) * self.scale
        # The room needed at any yaw, so that the picture keeps its size while it is spun.
        width, height, depth = half / self.scale
        across = float(np.hypot(width, depth))
        self._extent = across, float(height * np.cos(pitch) + across * abs(np.sin(pitch)))

    def screen(self, xyz: Floats) -> Floats:
        return np.asarray(xyz @ self.turn.T - self.turn @ self.centre)

    def coordinates(self, moment: Moment, aspect: float, note: str) -> Coordinates:
        across, up = 1.2 * self._extent[0], self._extent[1]
        box = widened((-across, across, -(1 if aspect > FLAT else 1.34) * up, 1.02 * up), aspect)
        note = sentences(note, "" if self.equal else UNEQUAL, "Drag to turn." if moment.live else "")
        return Coordinates(box, equal=True, note=note, x_ticks=(), y_ticks=())

    def cut(self, normal: Floats, bias: float = 0) -> Floats:
        """The corners, in order, of the part of the plane normal·x + bias = 0 that is in the box."""
        if not np.isfinite([*normal, bias]).all() or not normal.any():
            return np.empty((0, 3))
        first, second = (self.corners @ normal + bias)[_EDGES].T
        crossed = (first >= 0) != (second >= 0)
        if not crossed.any():
            return np.empty((0, 3))
        starts, ends = self.corners[_EDGES[crossed].T]
        xyz = starts + (ends - starts) * (first[crossed] / (first - second)[crossed])[:, None]
        # Seen along the axis that it faces most, the polygon is never edge on.
        seen = np.delete((xyz - xyz.mean(axis=0)) / self.scale, np.abs(normal * self.scale).argmax(), axis=1)
        return np.asarray(xyz[np.argsort(np.arctan2(*seen.T))])

    def outline(self, polygon: Floats) -> Floats:
        return around_middle(self.screen(polygon)) if len(polygon) else np.empty((0, 2))

    def chord(self, direction: Floats) -> Floats:
        """The ends on screen of the line through the origin, as far as it is in the box."""
        with np.errstate(all="ignore"):
            entries, exits = np.sort(self.bounds / direction, axis=0)
        extent = np.array([entries.max(), exits.min()])
        inside = np.isfinite(extent).all() and extent[0] < extent[1]
        return self.screen(np.outer(extent, direction)) if inside else np.empty((0, 2))

    def marks(self, names: Sequence[str], viewport: Viewport) -> list[Mark]:
        """The edges, and a name and numbers beside one edge of each axis."""
        ends = self.screen(self.corners)[_EDGES]
        marks: list[Mark] = [Segments(ends[:, 0], ends[:, 1], "faint", 1.2 if viewport.roomy else 1)]
        if not viewport.roomy:
            return marks
        for axis, edges in enumerate(ends.reshape(3, 4, 2, 2)):
            start, end = edges[edges.mean(axis=1)[:, int(axis != 1)].argmin()]  # the lowest, or the leftmost
            length = float(np.hypot(*(end - start) / viewport.pixel))
            first, last = span_in_sight(start, end, viewport.box)  # zoomed in, the whole edge has millions of ticks
            if not (seen := length * (last - first)) >= 30:
                continue
            out = np.array([start[1] - end[1], end[0] - start[0]]) / length
            out *= 1 if out @ (start + end) > 0 else -1
            side = out / viewport.pixel
            low, high = self.bounds[:, axis].tolist()
            ticks, remark = round_ticks(low + first * (high - low), low + last * (high - low), int(seen / 32))
            align = (0.5 - 0.5 * side[0], 0.5 - 0.5 * side[1])
            for value, label in ticks:
                if 0.05 < (share := (value - low) / (high - low)) < 0.95:  # at a corner, two axes' numbers would meet
                    marks.append(Text(start + (end - start) * share + 6 * out, label, align=align))
            name = f"{_short(names[axis])}  ({remark})" if remark else _short(names[axis])
            widest = max((text_width(label) for _, label in ticks), default=0)
            place = start + (end - start) * (first + last) / 2 + (26 + widest * abs(side[0])) * out
            marks.append(Text(place, name, "muted", align, bold=True, plate=True))
        return marks

    def origin_lines(self) -> list[Mark]:
        return [Path(self.chord(way), "muted", 1, alpha=0.4) for way in np.eye(3)]
