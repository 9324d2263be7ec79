"""The pseudo-code, or a rule's source, with a gutter for breakpoints. A long one scrolls to its lit line."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent

from linviz.ui.drawing.text import CODE_LINE, GUTTER, paint_code, paint_gutter
from linviz.ui.drawing.theme import Theme
from linviz.ui.widgets import Painted, plain_tip

_MOST_LINES = 12


class Listing(Painted):
    gutter_clicked = Signal(int)  # the line

    def __init__(self) -> None:
        super().__init__("Pseudo-code")
        self.setMouseTracking(True)
        self.setToolTip(plain_tip("Click to the left of a line to stop there. Down and Up step by one line."))
        self.dots: dict[int, bool] = {}  # the lines that have a breakpoint, and whether it is enabled
        self.top = 0.0  # the first line in sight; a touchpad scrolls by fractions
        self._code: Sequence[str] = ()
        self._lit = 0
        self._hovered: int | None = None

    def show_code(self, code: Sequence[str], lit: int) -> None:
        self._code, self._lit = code, lit
        self._scroll(self.top if self.top < lit < self.top + _MOST_LINES - 2 else lit - _MOST_LINES // 2)
        self.present(min(len(code), _MOST_LINES) * CODE_LINE, "\n".join(code[lit : lit + 1]), self._draw)

    @property
    def lit_y(self) -> int:
        """The middle of the lit line."""
        return round((self._lit - int(self.top) + 0.5) * CODE_LINE)

    def _scroll(self, top: float) -> None:
        self.top = max(0, min(top, len(self._code) - _MOST_LINES))
        self.update()

    def _draw(self, painter: QPainter, theme: Theme) -> None:
        top, rect, long = int(self.top), QRectF(self.rect()), len(self._code) > _MOST_LINES
        text = rect.adjusted(0, 0, -8 * long, 0)
        paint_code(painter, theme, text, self._code[top : top + _MOST_LINES], self._lit - top)
        dots = {} if self._hovered is None else {self._hovered - top: 0.2}
        paint_gutter(painter, theme, text, dots | {line - top: 1 if on else 0.35 for line, on in self.dots.items()})
        if long:
            length = max(16, rect.height() * _MOST_LINES / len(self._code))
            y = (rect.height() - length) * top / (len(self._code) - _MOST_LINES)
            painter.setBrush(theme.colour("faint"))
            painter.drawRoundedRect(QRectF(rect.right() - 5, y, 5, length), 2.5, 2.5)

    def _gutter_line(self, event: QMouseEvent) -> int | None:
        line = int(self.top) + int(event.position().y() // CODE_LINE)
        inside = 0 <= event.position().x() < GUTTER + 4 and 0 <= line < len(self._code)
        return line if inside and self._code[line].strip() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (line := self._gutter_line(event)) is not None:
            self.gutter_clicked.emit(line)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._gutter_line(event)
        self.setCursor(Qt.CursorShape.ArrowCursor if self._hovered is None else Qt.CursorShape.PointingHandCursor)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        before = self.top
        self._scroll(self.top - event.angleDelta().y() / 40)
        event.setAccepted(self.top != before)  # at either end the panel scrolls instead
