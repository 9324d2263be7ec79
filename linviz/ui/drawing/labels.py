"""Puts each label of a plot beside what it names, where it covers no point and no other label."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from linviz.data import Floats
from linviz.ui.drawing.canvas import Canvas, text_width
from linviz.ui.drawing.maths import set_label
from linviz.views.marks import Arrow, Colour, Labels, Mark, Path, Points, Rings

_MATHS_SIZE, _SIZES = 18, {False: 12, True: 13}  # the last by whether it is bold
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_FURTHER = (0, 9, 22, 40, 64, 96, 140)  # pixels beyond a label's nearest place
_LEADER = 22  # pixels from which a thin line leads to it
_SIDES = (1.6 * _WAYS).clip(-1, 1)  # the part of a label that faces what it names
_BELOW_RIGHT = (0.8, 0.6)
_COVERING, _CROSSING = 1000, 18  # the cost of hiding something, and of lying on a stretch of line, in pixels away
_MISLEADING = 30  # the cost of lying nearer to another point than to its own
_MOST_AVOIDED = 500  # points; a greater crowd has no gaps, and a label lies on it on a plate
_STRETCH = 8  # pixels


class Label(NamedTuple):
    text: str
    at: tuple[float, ...]  # in pixels
    clearance: float
    way: tuple[float, ...]  # in which it would like to lie
    colour: Colour
    bold: bool = True
    maths: bool = False
    optional: bool = False


class Place(NamedTuple):
    label: Label
    rect: QRectF
    clear: bool  # of lines too, so that it needs no plate
    leader: QLineF | None = None


def paint_labels(canvas: Canvas, marks: Sequence[Mark], taken: Sequence[QRectF]) -> None:
    """`taken` is the text that has its own place."""
    crowded = any(isinstance(mark, Points) and len(mark.xy) > _MOST_AVOIDED for mark in marks)
    for label, rect, clear, leader in places(canvas, marks, taken):
        if leader is not None:
            canvas.painter.setPen(canvas.pen(label.colour, 1, 0.6))
            canvas.painter.drawLine(leader)
        if not clear or crowded:
            canvas.plate(rect)
        if label.maths:
            set_label(label.text, _MATHS_SIZE).paint(canvas, rect.left() + 1, rect.center().y() + 4, label.colour)
        else:
            canvas.text(_row(rect, 0)[:2], label.text, label.colour, size=_SIZES[label.bold], bold=label.bold)


def places(canvas: Canvas, marks: Sequence[Mark], taken: Sequence[QRectF] = ()) -> Iterator[Place]:
    area = canvas.area
    labels = [label for mark in marks for label in _labels(canvas, mark) if area.contains(*label.at)]
    if not labels:
        return
    # A row for each thing to keep off: its centre, half its width and height, and the cost of covering it.
    fixed = [_row(rect, 5 * _COVERING) for rect in taken]
    things = np.vstack([np.reshape(fixed, (-1, 5)), *(thing for mark in marks for thing in _things(canvas, mark))])
    # A point's number belongs right beside it, while an arrow's name can move along.
    for label in sorted(labels, key=lambda label: (label.optional, label.maths)):
        if (place := _best_place(label, things, area)) is not None:
            things = np.vstack([things, _row(place.rect.adjusted(-1, -1, 1, 1), 5 * _COVERING)])
            yield place


def _row(rect: QRectF, cost: float) -> tuple[float, float, float, float, float]:
    return rect.center().x(), rect.center().y(), rect.width() / 2, rect.height() / 2, cost


def _best_place(label: Label, things: Floats, area: QRectF) -> Place | None:
    """Ring after ring round what it names, until no further one could do better."""
    best, least, half, inside = None, math.inf, _half(label.text, label.bold, label.maths), _row(area, 0)
    across, down = (np.abs(things[:, k] - label.at[k]) - things[:, 2 + k] for k in (0, 1))
    distances = np.maximum(across - 2 * half[0], down - 2 * half[1])
    for further in _FURTHER[: 2 if label.optional else None]:
        if least <= 1.5 * further:
            break
        cost, place = _best_on_ring(label, further, things[distances < label.clearance + further].tobytes(), inside)
        if cost < least and (cost < _COVERING or not label.optional):
            least, best = cost, place
    return best


@lru_cache(maxsize=128)
def _best_on_ring(label: Label, further: int, neighbours: bytes, inside: tuple[float, ...]) -> tuple[float, Place]:
    """Most labels have the same neighbours as in the frame before, and are not worked out again."""
    near, half = np.frombuffer(neighbours).reshape(-1, 5), np.array(_half(label.text, label.bold, label.maths))
    touches = label.at + _WAYS * (label.clearance + further)
    centres = touches + _SIDES * half
    across, down = np.abs(centres[:, :1] - near[:, 0]), np.abs(centres[:, 1:] - near[:, 1])
    harm = ((across < near[:, 2] + half[0]) & (down < near[:, 3] + half[1])) @ near[:, 4]
    harm += 99 * _COVERING * (np.abs(centres - inside[:2]) + half > inside[2:4]).any(axis=1)
    cost = harm + 1.5 * further + 5 * (1 - _WAYS @ label.way)
    if not label.maths:
        nearest = (across**2 + down**2)[:, near[:, 4] == _COVERING].min(axis=1, initial=np.inf)
        cost += _MISLEADING * (nearest < ((centres - label.at) ** 2).sum(axis=1) - 1)
    way = cost.argmin()
    leader = QLineF(*label.at + _WAYS[way] * label.clearance / 2, *touches[way]) if further >= _LEADER else None
    return cost[way], Place(label, QRectF(*centres[way] - half, *2 * half), not harm[way], leader)


def _half(text: str, bold: bool, maths: bool) -> tuple[float, float]:
    """Of a label's width and height."""
    if maths:
        return set_label(text, _MATHS_SIZE).width / 2 + 1, 9
    return text_width(text, _SIZES[bold], bold) / 2 + 1, 7


def _labels(canvas: Canvas, mark: Mark) -> Iterator[Label]:
    if isinstance(mark, Labels):
        for at, text in zip(canvas.pixels(mark.xy).tolist(), mark.texts, strict=True):
            yield Label(text, tuple(at), mark.clearance, _BELOW_RIGHT, mark.colour, mark.bold, optional=mark.optional)
    elif isinstance(mark, Rings) and mark.text and len(mark.xy):
        yield Label(mark.text, tuple(canvas.pixels(mark.xy[0])), mark.radius + 5, _BELOW_RIGHT, mark.colour)
    elif isinstance(mark, Arrow) and mark.text:
        tail, tip = canvas.pixels(mark.tail), canvas.pixels(mark.tip)
        if (length := np.hypot(*tip - tail)) > 1.5:
            at, way = tip, (tip - tail) / length
            if mark.root is not None:  # beside its middle, on the side away from the chain
                at, way = (tail + tip) / 2, np.array([-way[1], way[0]])
                way = way if way @ (at - canvas.pixels(mark.root)) >= 0 else -way
            yield Label(mark.text, tuple(at), 7, tuple(way), mark.colour, maths=mark.maths)


def _things(canvas: Canvas, mark: Mark) -> Iterator[Floats]:
    if isinstance(mark, Points) and len(mark.xy) <= _MOST_AVOIDED:
        yield _squares(canvas.pixels(mark.xy), 0.6 * mark.size, _COVERING if mark.alpha > 0.3 else _CROSSING)
    elif isinstance(mark, Rings) and len(mark.xy) <= _MOST_AVOIDED:
        yield _squares(canvas.pixels(mark.xy), 0.8 * mark.radius, 3 * _CROSSING)
    elif isinstance(mark, Arrow):
        yield _squares(_along(canvas.pixels(np.array([mark.tail, mark.tip]))), 3, _CROSSING * mark.alpha)
    elif isinstance(mark, Path) and mark.width >= 1.5 and 1 < len(mark.xy) < 2000:
        pixels = canvas.pixels(mark.xy)
        yield _squares(_along(pixels) if len(pixels) == 2 else pixels, 2, _CROSSING / 2)


def _along(ends: Floats) -> Floats:
    count = int(min(np.nan_to_num(np.hypot(*ends[1] - ends[0])), 3000) / _STRETCH) + 2
    return np.asarray(ends[0] + np.arange(count)[:, None] * ((ends[1] - ends[0]) / (count - 1)))


def _squares(centres: Floats, half: Floats | float, cost: float) -> Floats:
    squares = np.empty((len(centres), 5))
    squares[:, :2], squares[:, 2], squares[:, 3], squares[:, 4] = centres, half, half, cost
    return squares
