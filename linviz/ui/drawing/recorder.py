"""A stand-in for QPainter that writes down what is painted, so that a page can paint it again.

It has just the methods that this package calls. Colours are written by their roles, so one record serves both themes.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from typing import Any

import numpy as np
from pyqtgraph.functions import ndarray_from_qpolygonf
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainterPath, QPen, QTextLayout, QTransform

from linviz.data import Floats
from linviz.export.page.drawings import Drawings
from linviz.export.page.sliding import MOST_CORNERS, Edges
from linviz.ui.drawing.theme import CLASS_COLOURS, COLOURS, Theme, maths_family

ROLES: dict[str, str | int] = {role: role for role in COLOURS} | {f"class{code}": code for code in range(CLASS_COLOURS)}
_NO_PEN, _ROUND = Qt.PenStyle.NoPen, Qt.PenCapStyle.RoundCap
_shapes: dict[object, str] = {}


@cache
def _roles_by_colour() -> dict[int, str]:
    return {Theme().colour(role).rgb(): name for name, role in ROLES.items()}


def _ink(colour: QColor) -> tuple[str, int]:
    """Its role, and its opacity in hundredths."""
    return _roles_by_colour()[colour.rgb()], round(100 * colour.alphaF())


@dataclass
class _State:
    transform: QTransform
    brush: tuple[str | None, int] = None, 0
    pen: tuple[str | None, int] = None, 0
    line: tuple[float, tuple[float, ...] | None, bool | None] = 1, None, None  # width, dashes, and round ends
    font: QFont | None = None
    clip: QRectF | None = None


class Recorder:
    """The page slides a stroke to the next frame's of the same style. So `only` tells apart those that must jump."""

    def __init__(self, drawings: Drawings, flagged: int = 0) -> None:
        """`flagged` stands for which points are ringed, so that no ring slides from one point to another."""
        self.drawings, self._flagged = drawings, flagged
        self.strokes: list[int] = []
        self._state = _State(QTransform())
        self._saved: list[_State] = []
        self._clip: QRectF | None = None  # as last written
        self._places: Floats | None = None
        self._smooth = False

    def drawing(self) -> int:
        return self.drawings.drawings.place(tuple(self.strokes))

    def save(self) -> None:
        self._saved.append(copy(self._state))

    def restore(self) -> None:
        self._state = self._saved.pop()

    def translate(self, x: float, y: float) -> None:
        self._state.transform = QTransform(self._state.transform).translate(x, y)

    def scale(self, x: float, y: float) -> None:
        self._state.transform = QTransform(self._state.transform).scale(x, y)

    def rotate(self, degrees: float) -> None:
        self._state.transform = QTransform(self._state.transform).rotate(degrees)

    def setRenderHint(self, hint: Any, on: bool = True) -> None:
        if hint.name == "SmoothPixmapTransform":
            self._smooth = on

    def setClipRect(self, rect: QRectF, operation: object) -> None:
        self._state.clip = rect.intersected(self._state.clip or rect)

    def setFont(self, font: QFont) -> None:
        self._state.font = font

    def setBrush(self, brush: QColor | Qt.BrushStyle) -> None:
        self._state.brush = _ink(brush) if isinstance(brush, QColor) else (None, 0)

    def setPen(self, pen: QPen | QColor | Qt.PenStyle) -> None:
        state = self._state
        if isinstance(pen, QColor):
            state.pen, state.line = _ink(pen), (1, None, None)
        elif isinstance(pen, QPen) and pen.style() is not _NO_PEN:
            width = round(pen.widthF(), 2)
            dashes = tuple(round(width * length, 2) for length in pen.dashPattern())
            state.pen = _ink(pen.color())
            state.line = width, dashes or None, pen.capStyle() is _ROUND or None
        else:
            state.pen = None, 0

    def _write(self, kind: str, columns: Sequence[Any], brush: Any = None, pen: Any = None, **style: Any) -> None:
        (fill, inside), (stroke, outline), drawings = brush or (None, 0), pen or (None, 0), self.drawings
        if (clip := self._state.clip) is not self._clip:
            self._clip = clip
            self._write("clip", self._sides(clip or QRectF(0, 0, 9999, 9999)))
        if stroke is not None:
            width, dashes, round_ends = self._state.line
            style |= {"width": round(width * self._state.transform.m11(), 2), "dashes": dashes, "round": round_ends}
        place = drawings.style(kind=kind, fill=fill, stroke=stroke, **style)
        self.strokes.append(drawings.strokes.place((place, inside, outline, *map(drawings.coordinates, columns))))

    def _sides(self, rect: QRectF) -> list[list[float]]:
        rect = self._state.transform.mapRect(rect)
        return [[rect.left(), rect.right()], [rect.top(), rect.bottom()]]

    def _corners(self, points: Sequence[QPointF]) -> list[Any]:
        return [self._state.transform.map(point).toTuple() for point in points]

    def _at(self, point: QPointF) -> list[list[float]]:
        return [[value] for value in self._corners([point])[0]]

    def fillRect(self, rect: QRectF, colour: QColor) -> None:
        self._write("box", self._sides(rect), _ink(colour), radius=0)

    def drawRect(self, rect: QRectF) -> None:
        self.drawRoundedRect(rect.translated(0.5, 0.5), 0, 0)  # where Qt puts a line that is not smoothed

    def drawRoundedRect(self, rect: QRectF, radius: float, same: float) -> None:
        self._write("box", self._sides(rect), self._state.brush, self._state.pen, radius=radius)

    def drawEllipse(self, centre: QPointF, radius: float, same: float) -> None:
        self._write("circle", [*self._at(centre), [radius]], self._state.brush, self._state.pen)

    def drawLine(self, *ends: Any) -> None:
        self.drawPolyline(ends if len(ends) == 2 else [ends[0].p1(), ends[0].p2()])

    def drawPolyline(self, points: Sequence[QPointF]) -> None:
        self._path([self._corners(points)], None, self._state.pen)

    def drawPolygon(self, polygon: Any) -> None:
        self._path([self._corners(polygon.toList())], self._state.brush, self._state.pen)

    def drawLines(self, lines: Sequence[QLineF]) -> None:
        self.draw_segments(np.reshape([line.toTuple() for line in lines], (-1, 4)))

    def draw_segments(self, ends: Floats) -> None:
        """A row for each: x and y of its start, and then of its end. The painter must not have been moved."""
        if len(ends) == 1:
            self._path([ends.reshape(2, 2).tolist()], None, self._state.pen)
        elif len(ends):
            self._write("segments", list(ends.T), None, self._state.pen)

    def fillPath(self, path: QPainterPath, colour: QColor) -> None:
        self._pieces(path, _ink(colour), None)

    def strokePath(self, path: QPainterPath, pen: QPen) -> None:
        self.setPen(pen)
        self._pieces(path, None, self._state.pen)

    def _pieces(self, path: QPainterPath, brush: Any, pen: Any) -> None:
        if polygons := path.toSubpathPolygons(self._state.transform):
            self._path([ndarray_from_qpolygonf(polygon).tolist() for polygon in polygons], brush, pen)

    def _path(self, pieces: list[list[Any]], brush: Any, pen: Any) -> None:
        style: dict[str, Any] = {}
        if (clip := self._state.clip) is not None and sum(map(len, pieces)) <= MOST_CORNERS:
            edges = Edges(clip.left(), clip.top(), clip.right(), clip.bottom())
            uncut = [corners for piece in pieces if (brush or len(piece) == 2) and (corners := edges.uncut(piece))]
            if len(uncut) == len(pieces):
                pieces, style["endless"] = uncut, brush is None and len(pieces) == 1
            else:  # it can slide only while its corners stay on the same edges
                style["only"] = tuple(edges.touched(corner) for piece in pieces for corner in piece)
        breaks = tuple(accumulate(map(len, pieces[:-1]))) or None
        self._write("path", list(zip(*chain(*pieces), strict=True)), brush, pen, breaks=breaks, **style)

    @contextmanager
    def repeating(self, places: Floats) -> Iterator[None]:
        """A marker that is drawn meanwhile, round the origin, goes to each of these places."""
        self._places = places
        yield
        self._places = None

    def drawPath(self, marker: QPainterPath) -> None:
        centre = QPointF() if self._places is not None else marker.boundingRect().center()
        columns = self._at(centre) if self._places is None else list(self._places.T)
        brush, pen = self._state.brush, self._state.pen
        only = self._flagged if brush[0] is None else None
        if len(columns[0]):
            self._write("markers", columns, brush, pen, shape=_shape(marker.translated(-centre)), only=only)

    def drawText(self, where: Any, *text: Any) -> None:
        if isinstance(where, QRectF):
            self._note(where, text[-1])
            return
        font, transform = self._state.font, self._state.transform
        assert font is not None
        face = "maths" if font.family() == maths_family() else "bold" if font.bold() else "text"
        self.drawings.letters[face].update(text[0])
        matrix = tuple(
            round(value, 3) for value in (transform.m11(), transform.m12(), transform.m21(), transform.m22())
        )
        style = {
            "text": text[0],
            "face": face,
            "size": font.pixelSize(),
            "matrix": matrix if matrix != (1, 0, 0, 1) else None,
        }
        if text[0]:
            self._write("text", self._at(where), self._state.pen, **style)

    def _note(self, rect: QRectF, text: str) -> None:
        """Wrapped, and centred along the bottom of the rectangle."""
        assert self._state.font is not None
        layout, lines = QTextLayout(text, self._state.font), []
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(rect.width())
            lines.append(line)
        layout.endLayout()
        units = text.encode("utf-16-le", "surrogatepass")  # in which Qt counts
        for above, line in enumerate(reversed(lines)):
            words = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
            baseline = rect.bottom() - above * math.ceil(line.height()) - line.descent()
            at = QPointF(rect.center().x() - line.naturalTextWidth() / 2, baseline)
            self.drawText(at, words.decode("utf-16-le", "surrogatepass").rstrip())

    def drawImage(self, rect: QRectF, image: QImage) -> None:
        """An image with a palette, as runs of pixels: the colour of each, and its length."""
        rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
        pixels = rows[:, : image.width()].ravel()
        starts = np.r_[0, np.flatnonzero(pixels[1:] != pixels[:-1]) + 1]
        runs = self.drawings.array(pixels[starts]), self.drawings.array(np.diff(starts, append=len(pixels)))
        palette = tuple(_ink(QColor.fromRgba(colour)) for colour in image.colorTable())
        grid = {"across": image.width(), "down": image.height(), "runs": runs, "smooth": self._smooth}
        self._write("picture", self._sides(rect), palette=self.drawings.style(colours=palette), **grid)


def _shape(marker: QPainterPath) -> str:
    """There are few shapes, and reading one from Qt is slow."""
    key = marker.elementCount(), marker.controlPointRect().getRect()
    return _shapes.get(key) or _shapes.setdefault(key, _svg_path(marker))


def _svg_path(path: QPainterPath) -> str:
    letters = {"MoveToElement": "M", "LineToElement": "L", "CurveToElement": "C", "CurveToDataElement": " "}
    elements: Iterator[Any] = map(path.elementAt, range(path.elementCount()))
    return "".join(f"{letters[each.type.name]}{each.x:z.2f} {each.y:z.2f}" for each in elements) + "Z"
