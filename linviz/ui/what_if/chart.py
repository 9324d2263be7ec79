"""A plot of something other than the run on stage."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linviz.ui.drawing.canvas import FrameCache
from linviz.ui.drawing.figure import Figure
from linviz.ui.widgets import current_theme, describe


class ChartWidget(QWidget):
    """`make` is asked for the figure at each paint, so a hidden chart costs nothing."""

    clicked = Signal(object)  # a place in the plot's own units

    def __init__(self, name: str, tip: str, make: Callable[[QRectF], Figure | None], height: int = 0) -> None:
        super().__init__()
        self._make, self._cache = make, FrameCache()
        describe(self, name, tip)
        if height:
            self.setFixedHeight(height)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def figure(self) -> Figure | None:
        return self._make(QRectF(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (figure := self.figure) is not None:
            with QPainter(self) as painter:
                figure.paint(painter, current_theme(), self._cache)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (figure := self.figure) is not None:
            self.clicked.emit(figure.units(event.position()))
