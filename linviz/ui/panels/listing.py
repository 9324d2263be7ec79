"""The pseudo-code, or a rule's source, with a gutter for breakpoints. A long one scrolls to its lit line."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.text import CODE_LINE, GUTTER, paint_code, paint_gutter
from linviz.ui.widgets import Painted, plain_tip

_MOST_LINES = 12


class Listing(Painted):
    gutter_clicked = Signal(str)  # the line's name

    def __init__(self) -> None:
        super().__init__("Pseudo-code")
        self.setMouseTracking(True)
        self.setToolTip(plain_tip("Click to the left of a line to stop there. Down and Up step by one line."))
        self.dots: dict[str, bool] = {}  # the lines that have a breakpoint, and whether it is enabled
        self.top = 0.0  # the first line in sight; a touchpad scrolls by fractions
        self._code: list[tuple[str, str]] = []
        self._lit = 0
        self._hovered: str | None = None

    def show_code(self, code: Mapping[str, str], name: str) -> None:
        lines, lit = list(code.items()), list(code).index(name) if code else 0
        if lines and (lines, lit) == (self._code, self._lit) and self.top <= lit < self.top + _MOST_LINES - 2:
            return  # most steps light the same line, and need not paint it again
        self._code, self._lit = lines, lit
        self._scroll(self.top if self.top < lit < self.top + _MOST_LINES - 2 else lit - _MOST_LINES // 2)
        self.present(min(len(code), _MOST_LINES) * CODE_LINE, code.get(name, ""), self._draw)

    @property
    def lit_y(self) -> int:
        """The middle of the lit line."""
        return round((self._lit - int(self.top) + 0.5) * CODE_LINE)

    def _scroll(self, top: float) -> None:
        self.top = max(0, min(top, len(self._code) - _MOST_LINES))
        self.update()

    def _draw(self, canvas: Canvas, rect: QRectF) -> None:
        top, long = int(self.top), len(self._code) > _MOST_LINES
        text, seen = rect.adjusted(0, 0, -8 if long else 0, 0), dict(self._code[top : top + _MOST_LINES])
        paint_code(canvas, text, seen, self._code[self._lit][0] if seen else "")
        dots = {self._hovered: 0.2} | {name: 1 if on else 0.35 for name, on in self.dots.items()}
        paint_gutter(canvas, text, {place: dots[name] for place, name in enumerate(seen) if name in dots})
        if long:
            length = max(16, rect.height() * _MOST_LINES / len(self._code))
            y = (rect.height() - length) * top / (len(self._code) - _MOST_LINES)
            canvas.painter.setBrush(canvas.theme.colour("faint"))
            canvas.painter.drawRoundedRect(QRectF(rect.right() - 5, y, 5, length), 2.5, 2.5)

    def _gutter_line(self, event: QMouseEvent) -> str | None:
        line = int(self.top) + int(event.position().y() // CODE_LINE)
        inside = 0 <= event.position().x() < GUTTER + 4 and 0 <= line < len(self._code)
        return self._code[line][0] if inside and self._code[line][1].strip() else None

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
