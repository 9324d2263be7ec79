"""A painter, with the way from a plot's units to its pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from linviz.data import Floats
from linviz.ui.drawing.theme import Theme, font
from linviz.views.marks import Box, Dash, Text

_FAR = 30_000  # pixels: Qt's rasteriser misdraws what lies further out
_DASHES = {"dash": [4.0, 3.0], "dot": [0.01, 2.3]}


@lru_cache(maxsize=512)
def _measured(text: str, size: float, bold: bool, room: float | None) -> tuple[str, float, float, float]:
    """The text on one line and within its room, with its width, height and ascent."""
    metrics, text = QFontMetricsF(font(size, bold)), " ".join(text.splitlines())
    if room is not None and metrics.horizontalAdvance(text) > room:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    return text, metrics.horizontalAdvance(text), metrics.height(), metrics.ascent()


def text_width(text: str, size: float, bold: bool = False) -> float:
    return _measured(text[:400], size, bold, None)[1]


class FrameCache:
    """Images that are worth keeping from one frame to the next. Whatever a frame does not use is dropped."""

    def __init__(self) -> None:
        self._old: dict[Any, Any] = {}
        self._new: dict[Any, Any] = {}

    def next_frame(self) -> None:
        self._old, self._new = self._new, {}

    def get(self, source: object, key: Any, make: Any) -> Any:
        """`source` is held with the image, so that no other object can take its id."""
        key = (id(source), key)
        self._new[key] = self._new.get(key) or self._old.get(key) or (source, make())
        return self._new[key][1]


@dataclass
class Canvas:
    painter: QPainter
    theme: Theme
    area: QRectF = field(default_factory=QRectF)  # of a plot, with the box that it shows
    box: Box = (0, 1, 0, 1)
    cache: FrameCache | None = None  # None draws everything afresh as vectors, for a file

    @property
    def recorder(self) -> Any:
        """The `Recorder` that stands in for the painter, if this is for a page."""
        return None if isinstance(self.painter, QPainter) else self.painter

    @property
    def density(self) -> float:
        """Device pixels to one of ours."""
        return abs(self.painter.deviceTransform().m11())

    @property
    def key(self) -> tuple[object, ...]:
        """What a kept image depends on."""
        return self.box, self.area.width(), self.area.height(), self.density, self.theme

    def kept(self, source: object, key: object, make: Callable[[], Any]) -> Any:
        return make() if self.cache is None else self.cache.get(source, key, make)

    def pixels(self, xy: ArrayLike) -> Floats:
        left, right, bottom, top = self.box
        scale = (self.area.width() / (right - left), -self.area.height() / (top - bottom))
        with np.errstate(all="ignore"):
            placed: Floats = (np.asarray(xy, float) - (left, top)) * scale + (self.area.left(), self.area.top())
        return np.minimum(np.maximum(placed, -_FAR), _FAR)  # several times quicker than `clip`

    def pen(self, colour: str | int, width: float, alpha: float = 1, dash: Dash = "solid") -> QPen:
        if not width:
            return QPen(Qt.PenStyle.NoPen)
        pen = QPen(self.theme.colour(colour, alpha), width)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap if dash == "dot" else Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dash != "solid":
            pen.setDashPattern(_DASHES[dash])
        return pen

    def plate(self, rect: QRectF) -> None:
        """A backing for text over other marks."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.colour("paper", 0.8))
        self.painter.drawRoundedRect(rect.adjusted(-3, -1, 3, 1), 4, 4)

    def _aligned(
        self, at: Sequence[float], align: Sequence[float], width: float, height: float, inside: bool
    ) -> QRectF:
        rect = QRectF(at[0] - align[0] * width, at[1] - align[1] * height, width, height)
        if inside:
            rect.moveLeft(max(self.area.left() + 4, min(rect.left(), self.area.right() - width - 4)))
            rect.moveTop(max(self.area.top() + 2, min(rect.top(), self.area.bottom() - height - 2)))
        return rect

    def rect_of(self, mark: Text) -> QRectF:
        """Where it is painted."""
        _, width, height, _ = _measured(mark.text[:400], 12, mark.bold, None)
        return self._aligned(np.nan_to_num(self.pixels(mark.xy)).tolist(), mark.align, width, height, mark.plate)

    def text(
        self,
        at: tuple[float, float],
        text: str,
        colour: str | int = "muted",
        align: tuple[float, float] = (0.5, 0.5),
        *,
        size: float = 12,
        bold: bool = False,
        plate: bool = False,
        room: float | None = None,
    ) -> QRectF:
        """One line of plain text, cut short if it is wider than `room`. On a plate, it is kept inside the plot."""
        text, width, height, ascent = _measured(text[:400], size, bold, room)
        rect = self._aligned(at, align, width, height, plate)
        if plate:
            self.plate(rect)
        self.painter.setFont(font(size, bold))
        self.painter.setPen(self.theme.colour(colour))
        self.painter.drawText(QPointF(rect.left(), rect.top() + ascent), text)
        return rect
