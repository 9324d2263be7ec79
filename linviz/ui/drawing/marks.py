"""Paint each kind of mark."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pyqtgraph.functions import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from linviz.data import Floats
from linviz.ui.drawing.canvas import Canvas, FrameCache
from linviz.ui.drawing.labels import paint_labels
from linviz.ui.drawing.points import RING, paint_marker, paint_points, stamp
from linviz.ui.drawing.theme import CLASS_COLOURS
from linviz.views.marks import MOST_MARKERS, Arrow, Bars, Mark, Path, Picture, Points, Rings, Segments, Still, Text


def paint_marks(canvas: Canvas, marks: Sequence[Mark]) -> None:
    for mark in marks:
        match mark:
            case Points():
                paint_points(canvas, mark)
            case Path():
                _path(canvas, mark)
            case Segments():
                canvas.painter.setPen(canvas.pen(mark.colour, mark.width, mark.alpha))
                paint_lines(canvas, canvas.pixels(mark.starts), canvas.pixels(mark.ends))
            case Arrow():
                _arrow(canvas, mark)
            case Rings():
                _rings(canvas, mark)
            case Text():
                x, y = np.nan_to_num(canvas.pixels(mark.xy))
                canvas.text((x, y), mark.text, mark.colour, mark.align, bold=mark.bold, plate=mark.plate)
            case Bars():
                _bars(canvas, mark)
            case Picture():
                _picture(canvas, mark)
            case Still():
                _still(canvas, mark)
    paint_labels(canvas, marks)


def paint_lines(canvas: Canvas, starts: Floats, ends: Floats) -> None:
    coordinates = np.hstack([starts, ends])
    coordinates = coordinates[~np.isnan(coordinates).any(axis=1)]
    if canvas.recorder is not None:
        canvas.recorder.draw_segments(coordinates)
    elif len(coordinates):
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(coordinates))
        lines.ndarray()[:] = coordinates
        canvas.painter.drawLines(*lines.drawargs())


def _path(canvas: Canvas, path: Path) -> None:
    if len(path.xy) < 2:
        return
    painter, pixels = canvas.painter, canvas.pixels(path.xy)
    pen = canvas.pen(path.colour, path.width, path.alpha, path.dash)
    painter.setPen(pen)
    if not path.fill and (len(pixels) == 2 or (len(pixels) > 40 and path.dash == "solid" and canvas.cache)):
        paint_lines(canvas, pixels[:-1], pixels[1:])  # Qt strokes a long path many times more slowly than its pieces
        return
    outline = arrayToQPath(pixels[:, 0], pixels[:, 1], connect="finite")
    if path.fill:
        # A pale wash needs no smooth edge, and is much quicker without one.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, path.fill > 0.2)
        painter.fillPath(outline, canvas.theme.colour(path.colour, path.fill))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if path.width:
        painter.strokePath(outline, pen)


def _arrow(canvas: Canvas, arrow: Arrow) -> None:
    tail, tip = canvas.pixels(arrow.tail), canvas.pixels(arrow.tip)
    length = math.hypot(*tip - tail)
    if not length > 1.5:
        return
    along = (tip - tail) / length
    head = min(4 + 3 * arrow.width, 0.7 * length)
    neck, wing = tip - along * head, np.array([-along[1], along[0]]) * head * 0.42
    painter = canvas.painter
    painter.setPen(canvas.pen(arrow.colour, arrow.width, arrow.alpha))
    painter.drawLine(QPointF(*tail), QPointF(*neck + along * 0.5))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(canvas.theme.colour(arrow.colour, arrow.alpha))
    painter.drawPolygon(QPolygonF([QPointF(*tip), QPointF(*neck + wing), QPointF(*neck - wing)]))


def _rings(canvas: Canvas, rings: Rings) -> None:
    pixels = canvas.pixels(rings.xy)
    pixels = pixels[~np.isnan(pixels).any(axis=1)]
    if len(pixels) > 100:
        stamp(canvas, pixels, RING, rings.colour, 2 * rings.radius, rings.alpha, True)
        return
    canvas.painter.setPen(canvas.pen(rings.colour, rings.width, rings.alpha))
    canvas.painter.setBrush(Qt.BrushStyle.NoBrush)
    for x, y in pixels.tolist():
        canvas.painter.drawEllipse(QPointF(x, y), rings.radius, rings.radius)


def _bars(canvas: Canvas, bars: Bars) -> None:
    feet = canvas.pixels(np.column_stack([bars.x - bars.width / 2, np.zeros(len(bars.x))]))
    tops = canvas.pixels(np.column_stack([bars.x + bars.width / 2, np.nan_to_num(bars.heights)]))
    colour = canvas.theme.colour(bars.colour, bars.alpha)
    for (left, foot), (right, top) in zip(feet.tolist(), tops.tolist(), strict=True):
        canvas.painter.fillRect(QRectF(left, min(foot, top), max(1.0, right - left), abs(foot - top)), colour)


def _picture(canvas: Canvas, picture: Picture) -> None:
    def make() -> QImage:
        values, theme = picture.values, canvas.theme
        if picture.palette == "classes":
            indexes = np.where(values < 0, 0, values % CLASS_COLOURS + 1)
            border = np.zeros(values.shape, bool)
            border[1:] = values[1:] != values[:-1]
            border[:, 1:] |= values[:, 1:] != values[:, :-1]
            indexes[border] = CLASS_COLOURS + 1
            colours = [theme.colour("paper", 0), *(theme.colour(code, 0.14) for code in range(CLASS_COLOURS))]
            colours.append(theme.colour("muted", 0.45))
        elif picture.palette == "signed":
            indexes = (np.nan_to_num(values).clip(-1, 1) + 1) * 32 + 0.5
            colours = [theme.colour(int(level < 0), abs(level)) for level in np.linspace(-1, 1, 65)]
        else:
            levels = np.where(values < 0, 0, 1 - values) if picture.palette == "photo" and not theme.dark else values
            indexes = np.nan_to_num(levels).clip(0, 1) * 64 + 0.5
            role, most = ("accent", 0.6) if picture.palette == "heat" else ("ink", 1)
            colours = [theme.colour(role, most * level) for level in np.linspace(0, 1, 65)]
        pixels, (height, width) = indexes.astype(np.uint8, order="C"), values.shape
        image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable([colour.rgba() for colour in colours])
        # A page keeps the palette, which it needs for its other theme.
        return image.copy() if canvas.recorder else image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

    image = canvas.kept(picture, canvas.theme, make)
    left, right, bottom, top = picture.box
    corners = canvas.pixels([[left, top], [right, bottom]])
    canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.smooth)
    canvas.painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image)
    canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def _still(canvas: Canvas, still: Still) -> None:
    painter, area = canvas.painter, canvas.area
    painter.save()
    if still.until is not None:
        shown = QRectF(area)
        shown.setRight(max(area.left(), canvas.pixels([still.until, 0])[0]))
        painter.setClipRect(shown, Qt.ClipOperation.IntersectClip)

    def make() -> QImage:
        image = QImage((area.size() * canvas.density).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(canvas.density)
        image.fill(0)
        with QPainter(image) as inner:
            inner.setRenderHint(QPainter.RenderHint.Antialiasing)
            inner.translate(-area.topLeft())
            paint_marks(replace(canvas, painter=inner, cache=FrameCache()), still.marks)
        return image

    if canvas.cache is None:
        paint_marks(canvas, still.marks)
    else:
        painter.drawImage(area.topLeft(), canvas.cache.get(still.marks, canvas.key, make))
    painter.restore()
    if still.until is not None:
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)  # Qt's SVG writer would keep the narrower clip


def paint_key(canvas: Canvas, at: QPointF, mark: Mark, code: int | None) -> None:
    """A mark's sample in the legend. `code` is a class, RING for flagged points, or None."""
    painter = canvas.painter
    if isinstance(mark, Points) and code == RING:
        binned = len(mark.xy) > MOST_MARKERS
        paint_marker(painter, canvas.theme, at, RING, "ink", 7 if binned else 12, 1, not binned)
    elif isinstance(mark, Points):
        colour = code if code is not None else "muted" if mark.hollow else mark.colour
        size, alpha = min(8.0, mark.size + 2), max(0.4, mark.alpha)
        paint_marker(painter, canvas.theme, at, code or 0, colour, size, alpha, mark.hollow)
    elif isinstance(mark, Rings):
        paint_marker(painter, canvas.theme, at, RING, mark.colour, 12, 1, True)
    elif isinstance(mark, Path) and mark.width:
        painter.setPen(canvas.pen(mark.colour, min(mark.width, 2.4), 1, mark.dash))
        painter.drawLine(at - QPointF(9, 0), at + QPointF(9, 0))
    elif isinstance(mark, Path):
        painter.fillRect(QRectF(at.x() - 7, at.y() - 5, 14, 10), canvas.theme.colour(mark.colour, max(0.25, mark.fill)))
