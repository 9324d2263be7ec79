"""A label for a caption, which may hold $mathematics$."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from linviz.typesetting.tex import has_mathematics, unescaped
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.captions import paragraph
from linviz.ui.widgets import current_theme


class CaptionLabel(QLabel):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._size, self._typeset = size, ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setStyleSheet(f"font-size: {size}px")

    def show_caption(self, caption: str) -> None:
        self._typeset = caption if has_mathematics(caption) else ""
        self.setText(unescaped(caption))

    def heightForWidth(self, width: int) -> int:
        if not self._typeset:
            return super().heightForWidth(width)
        return math.ceil(paragraph(self._typeset, width, self._size).height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._typeset:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            words = paragraph(self._typeset, self.width(), self._size)
            words.paint(Canvas(painter, current_theme()), QRectF(self.rect()))
