"""A label for a caption, which may hold $mathematics$."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from linviz.typesetting.tex import has_mathematics, unescaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.captions import Paragraph, paragraph
from linviz.ui.widgets import current_theme

_MOST_SHOWN = 4000  # characters


class CaptionLabel(QLabel):
    """An empty one takes no room."""

    def __init__(self, size: int, bold: bool = False) -> None:
        super().__init__()
        self._size, self._bold, self._typeset, self._colour = size, bold, "", "ink"
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setStyleSheet(f"font-size: {size}px; font-weight: {600 if bold else 400}")

    def show_caption(self, caption: str, colour: str = "ink") -> None:
        caption = caption[:_MOST_SHOWN]
        self._typeset, self._colour = caption if has_mathematics(caption) or colour != "ink" else "", colour
        self.setText(unescaped(caption))
        self.setVisible(bool(caption))
        self.update()

    def _paragraph(self, width: int) -> Paragraph:
        return paragraph(self._typeset, width, self._size, self._bold)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._paragraph(width).height) if self._typeset else super().heightForWidth(width)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._typeset:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paragraph(self.width()).paint(Canvas(painter, current_theme()), QRectF(self.rect()), self._colour)
