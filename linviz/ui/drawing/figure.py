"""A whole plot: axes, legend, marks and note. The window and every export draw with this."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from linviz.data import Floats
from linviz.ui.drawing.canvas import Canvas, FrameCache, text_width
from linviz.ui.drawing.marks import paint_key, paint_marks
from linviz.ui.drawing.points import RING
from linviz.ui.drawing.strip import STRIP_ROW, paint_strip
from linviz.ui.drawing.theme import Theme, font
from linviz.views import added_marks
from linviz.views.geometry import round_ticks, widened
from linviz.views.marks import MOST_MARKERS, Aside, Box, Mark, Path, Points, Rings, Spread, Still
from linviz.views.view import Coordinates, Moment, View, Viewport

_ROOMY = 270  # pixels of height from which a plot has a legend and names its axes in full
_NOTE_SIZE = 12
_ASIDE = 160  # pixels
_NOTE_FLAGS = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap

Fit = Callable[[Box, QRectF, bool], Box]  # what an area shows when asked for a box, with equal scales or not


def _fitted(box: Box, area: QRectF, equal: bool) -> Box:
    """Where there is no ViewBox to do it."""
    return widened(box, area.width() / area.height()) if equal else box


@dataclass(frozen=True, eq=False)
class Figure:
    """A view at one moment, laid out in a rectangle. To enlarge type and lines, scale the painter."""

    rect: QRectF
    area: QRectF  # inside the axes
    coordinates: Coordinates
    viewport: Viewport
    marks: list[Mark]
    spreads: Sequence[Spread] = ()

    @classmethod
    def of(cls, view: View[Any], moment: Moment, rect: QRectF, zoom: Box | None = None, fit: Fit = _fitted) -> Self:
        roomy = rect.height() >= _ROOMY
        with np.errstate(all="ignore"):  # a diverging run has infinite numbers, which are simply not drawn
            area = _area(view, view.coordinates(moment, rect.width() / max(rect.height(), 1)), rect, roomy)
            coordinates = view.coordinates(moment, area.width() / area.height())
            left, right, bottom, top = map(float, fit(zoom or coordinates.box, area, coordinates.equal))
            viewport = Viewport((left, right, bottom, top), area.width(), area.height(), roomy)
            spreads = view.spreads(moment) if roomy and coordinates.strip_rows else ()
            marks = view.marks(moment, viewport) + added_marks(view, moment, viewport)
            return cls(rect, area, coordinates, viewport, marks, spreads)

    def units(self, position: QPointF) -> Floats:
        offset = position - self.area.bottomLeft()
        return np.asarray(self.viewport.box[::2] + (offset.x(), -offset.y()) * self.viewport.pixel)

    def paint(self, painter: QPainter, theme: Theme, cache: FrameCache | None = None) -> None:
        painter.save()
        self.paint_surround(painter, theme)
        self.paint_below(painter, theme)
        self.paint_marks(painter, theme, cache)
        painter.restore()

    def paint_surround(self, painter: QPainter, theme: Theme) -> None:
        canvas = Canvas(painter, theme, self.area, self.viewport.box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._axes(canvas)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.viewport.roomy:
            self._legend(canvas)
            self._note(canvas)

    @property
    def surround(self) -> object:
        """All that `paint_surround` depends on, so that its picture can be kept."""
        keys = [(label, code, _style(mark)) for label, (mark, code) in _legend_entries(self.marks).items()]
        return self.rect, self.area, self.coordinates, self.viewport, keys, bool(self._aside)

    @property
    def _aside(self) -> str:
        return " ".join(mark.text for mark in self.marks if isinstance(mark, Aside))

    def paint_below(self, painter: QPainter, theme: Theme) -> None:
        """What changes from frame to frame under the plot: an aside, and the strip."""
        canvas, area = Canvas(painter, theme), self.area
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if aside := self._aside:
            canvas.text((area.right(), area.bottom() + 23), aside, "accent", (1, 0), room=_ASIDE)
        paint_strip(canvas, QRectF(area.left(), area.bottom() + 42, area.width(), 0), self.spreads)

    @np.errstate(all="ignore")
    def paint_marks(self, painter: QPainter, theme: Theme, cache: FrameCache | None = None) -> None:
        """Without a `cache`, markers and curves are true vectors."""
        if cache is not None:
            cache.next_frame()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        paint_marks(Canvas(painter, theme, self.area, self.viewport.box, cache), self.marks)

    def _axes(self, canvas: Canvas) -> None:
        area, coordinates, roomy = self.area, self.coordinates, self.viewport.roomy
        left, right, bottom, top = self.viewport.box
        if coordinates.x_ticks != () or coordinates.y_ticks != ():
            canvas.painter.setPen(canvas.pen("border", 1))
            canvas.painter.setBrush(Qt.BrushStyle.NoBrush)
            canvas.painter.drawRect(area.adjusted(-1, -1, 0, 0))
        x_ticks, x_remark = round_ticks(left, right, int(area.width() / 56), coordinates.whole_x)
        y_ticks, y_remark = round_ticks(bottom, top, int(area.height() / (42 if roomy else 20)))
        if coordinates.x_ticks is not None:
            x_ticks, x_remark = coordinates.x_ticks, ""
        if coordinates.y_ticks is not None:
            y_ticks, y_remark = coordinates.y_ticks, ""
        if coordinates.grid:
            self._grid(canvas, [value for value, _ in x_ticks], [value for value, _ in y_ticks])
        for value, label in x_ticks:
            if left <= value <= right:
                x = area.left() + (value - left) / (right - left) * area.width()
                room = max(area.width() / len(x_ticks) - 4, 12)
                canvas.text((x, area.bottom() + 4), label, align=(0.5, 0), size=11, room=room)
        for value, label in y_ticks:
            if bottom <= value <= top:
                y = area.bottom() - (value - bottom) / (top - bottom) * area.height()
                canvas.text((area.left() - 5, y), label, align=(1, 0.5), size=11, room=40)
        size = 13 if roomy else 11
        below = (area.center().x(), area.bottom() + (22 if roomy else 18))
        if self.rect.bottom() - area.bottom() > 30:
            self._name_x(canvas, below, _named(coordinates.x_label, x_remark), size)
        canvas.painter.save()
        canvas.painter.translate(self.rect.left() + (6 if roomy else 3), area.center().y())
        canvas.painter.rotate(-90)
        canvas.text((0, 0), _named(coordinates.y_label, y_remark), align=(0.5, 0), size=size, room=area.height())
        canvas.painter.restore()

    def _name_x(self, canvas: Canvas, at: tuple[float, float], name: str, size: int) -> None:
        """It moves left if an aside needs its place."""
        (x, y), left, right = at, self.area.left(), self.area.right()
        if self._aside:
            right -= _ASIDE + 6
            x = max(min(x, right - text_width(name, size) / 2), (left + right) / 2)
        canvas.text((x, y), name, align=(0.5, 0), size=size, room=right - left)

    def _grid(self, canvas: Canvas, across: Sequence[float], up: Sequence[float]) -> None:
        """At the ticks or, where a pencil could count them, at the whole numbers."""
        (left, right, bottom, top), area = self.viewport.box, self.area
        if ((self.viewport.pixel > 1 / 90) & (self.viewport.pixel < 1 / 14)).all():
            across, up = (range(math.ceil(low), math.floor(high) + 1) for low, high in ((left, right), (bottom, top)))
        xs = (area.left() + (value - left) / (right - left) * area.width() for value in across)
        ys = (area.bottom() - (value - bottom) / (top - bottom) * area.height() for value in up)
        lines = [QLineF(x, area.top(), x, area.bottom() - 1) for x in xs]
        canvas.painter.setPen(canvas.pen("grid", 1))
        canvas.painter.drawLines(lines + [QLineF(area.left(), y, area.right() - 1, y) for y in ys])

    def _legend(self, canvas: Canvas) -> None:
        """Above the plot, where it covers no point: in one row or else, a little smaller, in two."""
        entries, top = _legend_entries(self.marks), self.area.top()
        keys = [22 if isinstance(mark, Path) else 16 for mark, _ in entries.values()]
        start, end = self.rect.left() + 12, self.rect.right() - 8

        def widths_at(size: int) -> list[float]:
            return [min(text_width(label[:60], size), 160) + 1 for label in entries]

        size, rows, widths = 12, [top - 14], widths_at(12)
        spare = end - start - sum(widths) - sum(keys)
        gap = min(14, spare / max(1, len(keys)))
        if gap < 5:
            size, rows, widths, gap = 11, [top - 20, top - 8], widths_at(11), 10
        elif sum(widths) + sum(keys) + 14 * len(keys) < self.area.width():
            start = self.area.left()
        x, y = start, rows.pop(0)
        for (label, (mark, code)), width, key in zip(entries.items(), widths, keys, strict=True):
            if _absent(mark):
                continue
            if x + key + width > end:
                if not rows:
                    canvas.text((x, y), "…", align=(0, 0.5))
                    break
                x, y = start, rows.pop(0)
            paint_key(canvas, QPointF(x + key / 2 - 2, y), mark, code)
            x = canvas.text((x + key, y), label, align=(0, 0.5), size=size, room=width).right() + gap

    def _note(self, canvas: Canvas) -> None:
        canvas.painter.setFont(font(_NOTE_SIZE))
        canvas.painter.setPen(canvas.theme.colour("muted"))
        canvas.painter.drawText(self.rect.adjusted(10, 0, -10, -3), _NOTE_FLAGS, self.coordinates.note)


def _area(view: View[Any], coordinates: Coordinates, rect: QRectF, roomy: bool) -> QRectF:
    """What is left for the marks by the axes, the legend above and the note below."""
    if coordinates.x_ticks == coordinates.y_ticks == () and not coordinates.x_label:
        area = rect.adjusted(12, 26, -12, -4) if roomy else rect.adjusted(6, 2, -6, -4)
    elif roomy:
        area = rect.adjusted(64, 26, -14, -44)
    else:
        below = 22 if view.title_names_x else 38
        area = rect.adjusted(60 if coordinates.y_label else 46, 4, -12, -below)
    if roomy and coordinates.strip_rows:
        area.adjust(0, 0, 0, -coordinates.strip_rows * STRIP_ROW - 2)
    if roomy and coordinates.note:
        area.adjust(0, 0, 0, -_note_height(coordinates.note, rect.width() - 20))
    return QRectF(area.left(), area.top(), max(area.width(), 20), max(area.height(), 20))


@lru_cache(maxsize=16)
def _note_height(note: str, width: float) -> float:
    return round(QFontMetricsF(font(_NOTE_SIZE)).boundingRect(QRectF(0, 0, width, 999), _NOTE_FLAGS, note).height()) + 2


def _named(label: str, remark: str) -> str:
    return f"{label}  ({remark})" if label and remark else label or remark


def _style(mark: Mark) -> object:
    """What a mark's key in the legend depends on."""
    plain = [value for value in vars(mark).values() if isinstance(value, str | int | float)]
    return type(mark), plain, _absent(mark), isinstance(mark, Points) and len(mark.xy) > MOST_MARKERS


def _absent(mark: Mark) -> bool:
    return isinstance(mark, Path) and not len(mark.xy)


def _legend_entries(marks: list[Mark]) -> dict[str, tuple[Mark, int | None]]:
    points: dict[str, tuple[Mark, int | None]] = {}
    others: dict[str, tuple[Mark, int | None]] = {}
    for mark in (inner for outer in marks for inner in (outer.marks if isinstance(outer, Still) else [outer])):
        if isinstance(mark, Points):
            by_class = mark.codes is not None and not mark.hollow
            points |= {label: (mark, code if by_class else None) for code, label in enumerate(mark.labels[:20])}
            if mark.flag_label:
                points[mark.flag_label] = (mark, RING)
        elif isinstance(mark, Path | Rings) and mark.label:
            others[mark.label] = (mark, None)
    # The old line comes and goes. At the end, it moves no other entry.
    return points | dict(sorted(others.items(), key=lambda entry: entry[0] == "before"))
