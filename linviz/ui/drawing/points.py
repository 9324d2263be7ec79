"""The one point layer: markers for small data, and binned pixels for large."""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from linviz.data import Floats, Ints
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.theme import CLASS_COLOURS, Theme
from linviz.views.marks import MOST_MARKERS, Colour, Points

RING = -1  # the shape drawn round a flagged point
_SHADES = 16  # of opacity, by how many points share a bin
# (corners, turn in degrees, outer radius, inner radius of a star): about equal in area
_POLYGONS = (3, 0, 0.68, 0), (4, 45, 0.62, 0), (4, 0, 0.64, 0), (3, 180, 0.68, 0)
_SHAPES = None, *_POLYGONS, (5, 0, 0.74, 0.36), (4, 45, 0.76, 0.3)  # the first is a circle


@cache
def _outline(shape: int, size: float) -> QPainterPath:
    path = QPainterPath()
    form = None if shape == RING else _SHAPES[shape % len(_SHAPES)]
    if form is None:
        path.addEllipse(QPointF(0, 0), size / 2, size / 2)
        return path
    corners, turn, outer, inner = form
    radii = np.tile([outer, inner] if inner else [outer], corners) * size
    angles = np.radians(turn) + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    path.addPolygon(QPolygonF([QPointF(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]))
    path.closeSubpath()
    return path


def paint_marker(
    painter: QPainter, theme: Theme, at: QPointF, shape: int, colour: Colour, size: float, alpha: float, hollow: bool
) -> None:
    if hollow:
        painter.setPen(QPen(theme.colour(colour, alpha), 1.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        # A thin rim of background keeps overlapping markers apart.
        painter.setPen(QPen(theme.colour("paper", 0.8 * alpha), 0.7) if size > 6 else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(theme.colour(colour, alpha))
    painter.drawPath(_outline(shape, size).translated(at))


@lru_cache(maxsize=256)
def _sprite(theme: Theme, density: float, *marker: Any) -> QImage:
    side = 2 * math.ceil((0.8 * marker[2] + 1.5) * density)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        paint_marker(painter, theme, QPointF(0, 0), *marker)
    return image


def stamp(canvas: Canvas, pixels: Floats, shape: int, colour: Colour, size: float, alpha: float, hollow: bool) -> None:
    """The same marker in many places."""
    area = canvas.area.adjusted(-size, -size, size, size)
    x, y = pixels.T
    pixels = pixels[(x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())]
    if canvas.recorder is not None:
        with canvas.recorder.repeating(pixels):
            paint_marker(canvas.painter, canvas.theme, QPointF(), shape, colour, size, alpha, hollow)
        return
    if canvas.cache is None or len(pixels) < 8:
        for across, down in pixels.tolist():
            paint_marker(canvas.painter, canvas.theme, QPointF(across, down), shape, colour, size, alpha, hollow)
        return
    sprite = _sprite(canvas.theme, canvas.density, shape, colour, size, round(alpha, 2), hollow)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(pixels))
    fields = fragments.ndarray()
    fields[:, :2] = pixels
    fields[:, 2:] = (0, 0, sprite.width(), sprite.height(), 1 / canvas.density, 1 / canvas.density, 0, 1)
    canvas.painter.drawPixmapFragments(*fragments.drawargs(), QPixmap.fromImage(sprite))  # type: ignore[call-arg]


def paint_points(canvas: Canvas, points: Points) -> None:
    if len(points.xy) > MOST_MARKERS:
        _paint_binned(canvas, points)
        return
    pixels = canvas.pixels(points.xy)
    if points.codes is None:
        stamp(canvas, pixels, 0, points.colour, points.size, points.alpha, points.hollow)
    else:
        for code in np.flatnonzero(np.bincount(points.codes)).tolist():
            stamp(canvas, pixels[points.codes == code], code, code, points.size, points.alpha, points.hollow)
    if points.flagged is not None:
        stamp(canvas, pixels[points.flagged], RING, "ink", 1.45 * points.size + 4, 0.85, True)


class _Bins:
    """Which bins hold points, one point of each, and a shade for how crowded it is."""

    def __init__(self, canvas: Canvas, xy: Floats) -> None:
        side = 3 if len(xy) < 12_000 else 2 if len(xy) < 400_000 else 1.5
        side = max(1, round(side * canvas.density)) / canvas.density
        self.size = width, height = math.ceil(canvas.area.width() / side), math.ceil(canvas.area.height() / side)
        self.target = QRectF(canvas.area.left(), canvas.area.top(), width * side, height * side)
        left, right, bottom, top = canvas.box
        # Points outside the plot fall into a border of bins, which is then cut off.
        across = canvas.area.width() / side / (right - left)
        down = canvas.area.height() / side / (bottom - top)
        owners = np.full((height + 2) * (width + 2), -1, np.int32)
        cells = np.empty(len(xy), np.intp)
        for first in range(0, len(xy), 2**15):  # in parts that stay in the processor's cache
            part = xy[first : first + 2**15]
            columns, rows = _bin(part[:, 0], left, across, width), _bin(part[:, 1], top, down, height)
            cells[first : first + len(part)] = rows = rows * (width + 2) + columns
            owners[rows] = np.arange(first, first + len(part), dtype=np.int32)
        counts = np.bincount(cells, minlength=len(owners)).reshape(height + 2, width + 2)[1:-1, 1:-1].ravel()
        self.cells = np.flatnonzero(counts)
        self.owners = owners.reshape(height + 2, width + 2)[1:-1, 1:-1].ravel()[self.cells]
        crowding = np.log(counts[self.cells], dtype=np.float32)
        most = float(crowding.max(initial=0))
        self.shades = ((1 - (most - crowding) / max(most, 3)) * (_SHADES - 1)).astype(np.intp)


def _bin(values: Floats, edge: float, scale: float, count: int) -> Ints:
    with np.errstate(all="ignore"):
        placed = values - edge
        placed *= scale
        placed += 1
        return placed.clip(0, count + 1, out=placed).astype(np.int32).clip(0, count + 1)


@lru_cache(maxsize=32)
def _palette(theme: Theme, colours: tuple[Colour, ...], alpha: float) -> Any:
    """Premultiplied pixels, by colour and then by shade."""
    rgb = np.array([theme.colour(colour).getRgb()[:3] for colour in colours])  # type: ignore[index]
    opacity = alpha * np.linspace(0.35, 0.72, _SHADES)[None, :, None]  # never solid, so that lines stand out
    bgra = np.concatenate([rgb[:, ::-1], np.full((len(rgb), 1), 255)], axis=1)
    channels = (bgra[:, None] * opacity).astype(np.uint32)
    return (channels << np.array([0, 8, 16, 24], np.uint32)).sum(axis=2, dtype=np.uint32).ravel()


def _paint_binned(canvas: Canvas, points: Points) -> None:
    bins: _Bins = canvas.kept(points.xy, canvas.key, lambda: _Bins(canvas, points.xy))

    def colour_in() -> Any:
        codes = np.zeros(1, np.intp) if points.codes is None else points.codes.take(bins.owners) % CLASS_COLOURS + 1
        if points.flagged is not None:
            codes = np.where(points.flagged.take(bins.owners), CLASS_COLOURS + 1, codes)
        pixels = np.zeros(bins.size[0] * bins.size[1], np.uint32)
        palette = _palette(canvas.theme, (points.colour, *range(CLASS_COLOURS), "ink"), points.alpha)
        pixels[bins.cells] = palette.take(codes * _SHADES + bins.shades)
        return pixels, points.flagged

    flagged = points.flagged
    flags = None if flagged is None else id(flagged if flagged.base is None else flagged.base)
    pixels, _ = canvas.kept(bins, (points.codes is None, points.colour, points.alpha, flags), colour_in)
    canvas.painter.drawImage(bins.target, QImage(pixels.data, *bins.size, QImage.Format.Format_ARGB32_Premultiplied))
