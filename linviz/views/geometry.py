"""Boxes, lines clipped to them, and round numbers for their sides."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from linviz.data import Floats
from linviz.narration import Numbers
from linviz.views.marks import Box, Mark, Path

Ticks = tuple[tuple[float, str], ...]
GAP = np.full((1, 2), np.nan)  # parts the pieces of a path


def box_around(xy: Floats, margin: float = 0.08) -> Box:
    """A box with some room around the finite points. It has a width and a height even if they have none."""
    edges: list[float] = []
    for values in xy.T:
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if not high - low < 1e300:
            values = values[np.abs(values) < 1e300]
            low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        room = margin * (high - low) if high - low > 1e-12 * abs(high) + 1e-290 else 0.5 * abs(high) or 1.0
        edges += [low - room, high + room]
    return edges[0], edges[1], edges[2], edges[3]


def corners(box: Box) -> Floats:
    left, right, bottom, top = box
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def middle(box: Box) -> Floats:
    return np.array([(box[0] + box[1]) / 2, (box[2] + box[3]) / 2])


def size(box: Box) -> Floats:
    return np.array([box[1] - box[0], box[3] - box[2]])


def widened(box: Box, aspect: float) -> Box:
    """Grow one side, so that a plot `aspect` times as wide as high has equal scales."""
    (x, y), (width, height) = middle(box), size(box)
    width, height = max(width, height * aspect), max(height, width / aspect)
    return x - width / 2, x + width / 2, y - height / 2, y + height / 2


def blend(first: Box, second: Box, t: float) -> Box:
    left, right, bottom, top = (a * (1 - t) + b * t for a, b in zip(first, second, strict=True))
    return left, right, bottom, top


def clip(polygon: Floats, normal: Floats, bias: float = 0) -> tuple[Floats, Floats]:
    """The part of a convex polygon where normal·x + bias ≥ 0, and the points where that line crosses its edge."""
    values = (polygon @ normal + bias).tolist()
    kept, crossings = [], []
    for i, value in enumerate(values):
        j = (i + 1) % len(values)
        if value >= 0:
            kept.append(polygon[i])
        if (value >= 0) != (values[j] >= 0):
            crossing = polygon[i] + (polygon[j] - polygon[i]) * (value / (value - values[j]))
            kept.append(crossing)
            crossings.append(crossing)
    width = polygon.shape[1]
    return np.reshape(kept, (-1, width)), np.reshape(crossings, (-1, width))


def span_in_sight(start: Floats, end: Floats, box: Box) -> tuple[float, float]:
    """The shares of the way between which a line is in the box. If it misses, the first is not the lesser."""
    with np.errstate(all="ignore"):
        entries, exits = np.sort((np.reshape(box, (2, 2)).T - start) / (end - start), axis=0)
    return float(np.fmax.reduce(entries, initial=0)), float(np.fmin.reduce(exits, initial=1))


def in_sight(places: Floats, low: float, high: float, cell: float) -> list[int]:
    """Which of a table's rows or columns, with their middles at these places, reach between two edges."""
    return list(np.flatnonzero((places > low - cell / 2) & (places < high + cell / 2)).tolist())


def line_through(point: Floats, direction: Floats, box: Box) -> Floats:
    """The two ends of an endless line, as far as the box shows it. None if it misses, or has no direction."""
    normal = np.array([-direction[1], direction[0]])
    return clip(corners(box), normal, float(-normal @ point))[1]


def joined(pieces: Iterable[Floats]) -> Floats:
    return np.vstack([np.empty((0, 2)), *(part for piece in pieces for part in (piece, GAP))])


def axis_lines(box: Box) -> list[Mark]:
    return [Path(line_through(np.zeros(2), way, box), "faint", 1) for way in np.eye(2)]


def circle(count: int = 96) -> Floats:
    angles = np.linspace(0, 2 * np.pi, count + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def around_middle(xy: Floats) -> Floats:
    """The corners of a convex polygon, put in order and closed."""
    offsets = xy - xy.mean(axis=0)
    ordered = xy[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    return np.vstack([ordered, ordered[:1]])


def eased(t: float, start: float = 0, end: float = 1) -> float:
    """From 0 at `start` to 1 at `end`, gently at both."""
    share = min(1.0, max(0.0, (t - start) / (end - start)))
    return float(share * share * (3 - 2 * share))


@lru_cache(maxsize=64)
def round_ticks(low: float, high: float, most: int, whole: bool = False) -> tuple[Ticks, str]:
    """Short labels, and what must be said once beside the axis to read them: a factor, an offset, or nothing."""
    rough = max((high - low) / max(most, 2), float(whole))
    if not 1e-305 < rough < 1e305:
        return (), ""
    power = math.floor(math.log10(rough))
    step = next(multiple * 10.0**power for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= rough * 0.999)
    if most > 2 and math.floor(high / step) <= math.ceil(low / step) and step > 2 * whole:  # one tick gives no scale
        step = max(multiple * 10.0**power for multiple in (0.5, 1, 2, 5) if multiple * 10.0**power < 0.99 * step)
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)[: most + 2]
    if not counts:
        return (), ""
    # Far from zero the labels would differ only in their last digits.
    base = counts[0] if min(abs(counts[0]), abs(counts[-1])) > 5_000 else 0
    largest = max(abs(count - base) for count in counts) * step
    factor, suffix = 1.0, ""
    remarks = []
    if 1e4 < largest < 1e9:
        factor, suffix = (1e3, "k") if largest < 1e6 else (1e6, "M")
    elif largest >= 1e9 or 0 < largest < 5e-3:
        factor = 10.0 ** math.floor(math.log10(largest))
        remarks.append(f"× {Numbers()(factor).removeprefix('1×')}")
    if base:
        remarks.append(f"{'+' if base > 0 else '−'} {Numbers(15)(abs(base) * step)}")
    write = Numbers(6)
    labels = [write((count - base) * step / factor) + (suffix if count != base else "") for count in counts]
    return tuple((count * step, label) for count, label in zip(counts, labels, strict=True)), " ".join(remarks)
