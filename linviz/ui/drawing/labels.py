"""Puts each label of a plot beside what it names, where it covers no point and no other label."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from linviz.data import Floats, counted
from linviz.ui.drawing.canvas import Canvas, text_width
from linviz.ui.drawing.maths import set_label
from linviz.views.marks import Arrow, Colour, Labels, Mark, Path, Points, Rings, Text

_LOW = 170  # pixels of height, under which a plot has smaller labels
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False) + 1e-9  # so that no way is exactly level or upright
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
# Pixels beyond a label's nearest place. Those of a group are tried at once, and the last two need a line to it.
_FURTHER = (0,), (9,), (20, 33, 48), (66, 88, 114, 146)
_SIDES = (1.6 * _WAYS).clip(-1, 1)  # the part of a label that faces what it names
_BELOW_RIGHT = (0.8, 0.6)
_MOST_AVOIDED = 500  # points; a greater crowd has no gaps, and a label that must be shown lies on it on a plate
_STRETCH = 8  # pixels
_ATTEMPTS, _FEW_LEFT_OUT, _FULL = 2, 4, 30  # the last two count the labels that found no room

# What a place costs, as so many pixels away from the nearest one.
_CROSSING = 18  # for each stretch of line under it
_MISLEADING = 30  # if it is nearer to another point than to its own; a line that passes over one is worse
_BLOCKING = 300  # if it lies on an arrow's head, or on the line to another label
_COVERING = 1000.0  # for each point under it
_OUTSIDE = 1000 * _COVERING
_HIDING = 10 * _OUTSIDE  # other text, which is never done

Row = tuple[float, float, float, float, float]  # a thing to keep off: its centre, half its size, and its cost


class Label(NamedTuple):
    text: str
    at: tuple[float, ...]  # in pixels
    clearance: float
    way: tuple[float, ...]  # in which it would like to lie
    colour: Colour
    size: int = 13
    bold: bool = True
    maths: bool = False
    optional: bool = False
    far: bool = True

    @property
    def half(self) -> tuple[float, float]:
        """Of its width and height."""
        width = set_label(self.text, self.size).width if self.maths else text_width(self.text, self.size, self.bold)
        return width / 2 + 1, self.size / 2 + 0.5


class Place(NamedTuple):
    label: Label
    rect: QRectF
    clear: bool  # of lines and points too, so that it needs no plate
    leader: QLineF | None = None


def paint_labels(canvas: Canvas, marks: Sequence[Mark]) -> None:
    for label, rect, clear, leader in places(canvas, marks):
        if leader is not None:
            canvas.painter.setPen(canvas.pen(label.colour, 0.9, 0.55))
            canvas.painter.drawLine(leader)
        if not clear:
            canvas.plate(rect.adjusted(2, 1, -2, -1))
        if label.maths:
            set_label(label.text, label.size).paint(canvas, rect.left() + 1, rect.center().y() + 4, label.colour)
        else:
            canvas.text(_row(rect, 0)[:2], label.text, label.colour, size=label.size, bold=label.bold)


def places(canvas: Canvas, marks: Sequence[Mark]) -> list[Place]:
    """Of the texts of `Labels`, arrows and rings, in the canvas's pixels. This paints nothing."""
    area = canvas.area
    ringed = [canvas.pixels(m.xy[0]).tolist() for m in marks if isinstance(m, Rings) and m.text and len(m.xy)]
    labels = [label for mark in marks for label in _labels(canvas, mark, ringed)]
    labels = [label for label in labels if label.text and area.contains(*label.at)]
    if not labels:
        return []
    things = np.vstack([np.empty((0, 5)), *(thing for mark in marks for thing in _things(canvas, mark))])
    crowds = [mark for mark in marks if isinstance(mark, Points) and len(mark.xy) > _MOST_AVOIDED]
    names = next((mark for mark in marks if isinstance(mark, Labels) and mark.out_of), None)
    if names is not None:
        things = np.vstack([things, _row(_count(names.out_of, area).rect, _HIDING)])
    # A point's number belongs right beside it, while an arrow's name can move along.
    needed = tuple(sorted((label for label in labels if not label.optional), key=lambda label: label.maths))
    found, taken = _arranged(needed, things.tobytes(), _row(area, 0))
    found = [place._replace(clear=place.clear and not crowds) for place in found]
    if optional := tuple(label for label in labels if label.optional):
        taken += b"".join(_crowd(canvas, crowd).tobytes() for crowd in crowds)
        shown = _arranged(optional, taken, _row(area, 0))[0]
        found += shown
        if names is not None and (hidden := names.out_of - len(shown) - list(names.texts).count("")):
            found.append(_count(hidden, area))
    return found


def _count(hidden: int, area: QRectF) -> Place:
    label = Label(f"{counted(hidden, 'name')} hidden", (area.right(), area.top()), 0, _BELOW_RIGHT, "muted", 12, False)
    width, height = (2 * half for half in label.half)
    return Place(label, QRectF(area.right() - width - 6, area.top() + 5, width, height), False)


@lru_cache(maxsize=8)
def _arranged(labels: tuple[Label, ...], fixed: bytes, inside: Row) -> tuple[list[Place], bytes]:
    """The places, and all that is then taken. If a few labels found no room, they go first in another attempt."""
    attempts = []
    for _ in range(_ATTEMPTS):
        things, found, left_out = np.frombuffer(fixed).reshape(-1, 5), list[Place](), list[Label]()
        for label in labels:
            if len(left_out) >= _FULL or (place := _best_place(label, things, inside)) is None:
                left_out.append(label)
            else:
                found.append(place)
                things = np.vstack([things, *_taken_by(place)])
        attempts.append((found, things.tobytes()))
        if not 0 < len(left_out) <= _FEW_LEFT_OUT or not left_out[0].far:
            break
        labels = (*left_out, *(place.label for place in found))
    return max(attempts, key=lambda attempt: len(attempt[0]))


def _taken_by(place: Place) -> Iterator[Row | Floats]:
    yield _row(place.rect.adjusted(-1, -0.1, 1, 0.1), _HIDING)
    if place.leader is not None:
        yield _squares(_along(np.reshape(place.leader.toTuple(), (2, 2))), 1, _BLOCKING)


def _row(rect: QRectF, cost: float) -> Row:
    return rect.center().x(), rect.center().y(), rect.width() / 2, rect.height() / 2, cost


def _best_place(label: Label, things: Floats, inside: Row) -> Place | None:
    """Ring after ring round what it names, until no further one could do better."""
    best, least, half = None, _COVERING if label.optional else _HIDING, label.half
    across, down = (np.abs(things[:, k] - label.at[k]) - things[:, 2 + k] for k in (0, 1))
    distances = np.maximum(across - 2 * half[0], down - 2 * half[1])
    for rings in _FURTHER[: None if label.far else 2]:
        if least <= 1.5 * rings[0]:
            break
        cost, place = _best_on_rings(label, rings, things[distances < label.clearance + rings[-1]].tobytes(), inside)
        if cost < least:
            least, best = cost, place
    return best


@lru_cache(maxsize=128)
def _best_on_rings(label: Label, rings: tuple[int, ...], neighbours: bytes, inside: Row) -> tuple[float, Place]:
    """Most labels have the same neighbours as in the frame before, and are not worked out again."""
    near, half, further = np.frombuffer(neighbours).reshape(-1, 5), np.array(label.half), np.array(rings)[:, None]
    # From here on, an array has an entry for each ring and each way.
    touches = label.at + _WAYS * (label.clearance + further[..., None])
    centres = touches + _SIDES * half
    across, down = np.abs(centres[..., :1] - near[:, 0]), np.abs(centres[..., 1:] - near[:, 1])
    harm = ((across < near[:, 2] + half[0]) & (down < near[:, 3] + half[1])) @ near[:, 4]
    harm += _OUTSIDE * (np.abs(centres - inside[:2]) + half > inside[2:4]).any(axis=2)
    cost = (3 if label.optional else 1) * harm + 1.5 * further + 5 * (1 - _WAYS @ label.way)
    if led := len(rings) > 1 or (rings[0] > 0 and label.optional):
        solid = near[near[:, 4] >= _COVERING]
        crossed = _reached(label, solid) < label.clearance + further[..., None]
        cost += crossed @ np.where(solid[:, 4] == _HIDING, _COVERING, 4 * _MISLEADING)
    elif not label.maths and (points := near[:, 4] == _COVERING).any():
        gaps = np.hypot(np.maximum(across[..., points] - half[0], 0), np.maximum(down[..., points] - half[1], 0))
        own = np.linalg.norm(np.maximum(np.abs(centres - label.at) - half, 0), axis=2)
        cost += _MISLEADING * (gaps.min(axis=2) < own - 0.01)
    best = divmod(int(cost.argmin()), len(_WAYS))
    leader = QLineF(*label.at + _WAYS[best[1]] * label.clearance / 2, *touches[best]) if led else None
    return cost[best], Place(label, QRectF(*centres[best] - half, *2 * half), not harm[best], leader)


def _reached(label: Label, things: Floats) -> Floats:
    """For each way and each thing, how far out a line to the label would meet it, if ever."""
    (x, y), (across, down) = (things[:, :2] - label.at).T, (1 / _WAYS).T[..., None]
    width, height = things[:, 2] * np.abs(across), things[:, 3] * np.abs(down)
    enters = np.maximum(np.maximum(x * across - width, y * down - height), label.clearance)
    return np.where(enters < np.minimum(x * across + width, y * down + height), enters, np.inf)


def _labels(canvas: Canvas, mark: Mark, ringed: Sequence[Sequence[float]]) -> Iterator[Label]:
    if isinstance(mark, Labels):
        style = mark.colour, mark.size, mark.bold, False, mark.optional, mark.far
        for at, text in zip(canvas.pixels(mark.xy).tolist(), mark.texts, strict=True):
            if not (mark.numbers and any(math.dist(at, ring) < 0.5 for ring in ringed)):
                yield Label(text, tuple(at), mark.clearance, _BELOW_RIGHT, *style)
    elif isinstance(mark, Rings) and mark.text and len(mark.xy):
        yield Label(mark.text, tuple(canvas.pixels(mark.xy[0])), mark.radius + 5, _BELOW_RIGHT, mark.colour)
    elif isinstance(mark, Arrow) and mark.text:
        tail, tip = canvas.pixels(mark.tail), canvas.pixels(mark.tip)
        if (length := math.hypot(*tip - tail)) > 1.5 or not mark.maths:  # a column with no loading is still named
            at, way = tip, (tip - tail) / (length or 1)
            if mark.root is not None:  # beside its middle, on the side away from the chain
                at, way = (tail + tip) / 2, np.array([-way[1], way[0]])
                way = way if way @ (at - canvas.pixels(mark.root)) >= 0 else -way
            size = 18 if mark.maths else 13 if canvas.area.height() > _LOW else 11
            yield Label(mark.text, tuple(at), 6, tuple(way), mark.colour, size, maths=mark.maths)


def _things(canvas: Canvas, mark: Mark) -> Iterator[Row | Floats]:
    if isinstance(mark, Text):
        yield _row(canvas.rect_of(mark), _HIDING)
    elif isinstance(mark, Points) and len(mark.xy) <= _MOST_AVOIDED:
        yield _squares(canvas.pixels(mark.xy), 0.6 * mark.size, _COVERING if mark.alpha > 0.3 else _CROSSING)
    elif isinstance(mark, Rings) and len(mark.xy) <= _MOST_AVOIDED:
        yield _squares(canvas.pixels(mark.xy), 0.8 * mark.radius, 3 * _CROSSING)
    elif isinstance(mark, Arrow):
        along = _along(canvas.pixels(np.array([mark.tail, mark.tip])))
        yield _squares(along, 3, _CROSSING * mark.alpha)
        yield _squares(along[-2:], 3, _BLOCKING * mark.alpha)  # its head
    elif isinstance(mark, Path) and mark.width >= 1.2 and 1 < len(mark.xy) < 2000:
        pixels = canvas.pixels(mark.xy)
        yield _squares(_along(pixels) if len(pixels) == 2 else pixels, 2, _CROSSING / 2)


def _crowd(canvas: Canvas, points: Points) -> Floats:
    """One square for all the points in each cell of a grid."""
    cells = np.round(np.nan_to_num(canvas.pixels(points.xy)) / _STRETCH)
    centres = np.unique(cells[:, 0] + 1j * cells[:, 1]) * _STRETCH
    return _squares(np.column_stack([centres.real, centres.imag]), (_STRETCH + points.size) / 2, _COVERING)


def _along(ends: Floats) -> Floats:
    count = int(min(np.nan_to_num(np.hypot(*ends[1] - ends[0])), 3000) / _STRETCH) + 2
    return np.asarray(ends[0] + np.arange(count)[:, None] * ((ends[1] - ends[0]) / (count - 1)))


def _squares(centres: Floats, half: Floats | float, cost: float) -> Floats:
    squares = np.empty((len(centres), 5))
    squares[:, :2], squares[:, 2], squares[:, 3], squares[:, 4] = centres, half, half, cost
    return squares
