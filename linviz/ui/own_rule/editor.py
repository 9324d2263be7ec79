"""The source as text: coloured, numbered, lit where the run is, and editable in place."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLayout,
)
from PySide6.QtWidgets import QPlainTextDocumentLayout, QPlainTextEdit, QWidget

from linviz.document import JobSlot, Session
from linviz.ui.own_rule import indenting
from linviz.ui.own_rule.colouring import Span, coloured_lines, utf16_length
from linviz.ui.widgets import current_theme, describe

_LINE = 20  # pixels from one line to the next, unless the font needs more
_DOT_ROOM = 18  # pixels left of the numbers
_Key = Qt.Key
_TYPING_KEYS = _Key.Key_Up, _Key.Key_Down, _Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_Escape


def code_font(bold: bool = False) -> QFont:
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    if sys.platform == "win32":
        chosen.setFamily("Consolas")  # the system's choice is Courier New
    chosen.setStyleHint(QFont.StyleHint.Monospace)
    chosen.setPixelSize(13)
    chosen.setBold(bold)
    return chosen


@cache
def _leading() -> int:
    return max(0, _LINE - QFontMetrics(code_font()).height())


@dataclass(frozen=True)
class Lights:
    """What is marked in the source. Lines count from 1."""

    line: int | None = None  # the run is here
    callers: frozenset[int | None] = frozenset()
    returned: str | None = None  # what `line` has just returned
    faulty: int | None = None  # underlined
    dots: frozenset[int] = frozenset()  # breakpoints


class _AiryLayout(QPlainTextDocumentLayout):
    """Qt's quick layout for plain text ignores line spacing."""

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        return super().blockBoundingRect(block).adjusted(0, 0, 0, _leading())


class SourceEditor(QPlainTextEdit):
    gutter_clicked = Signal(int)
    editing_wanted = Signal(bool)
    edited = Signal(str)  # unlike `textChanged`, never for colours alone

    def __init__(self, session: Session) -> None:
        super().__init__(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, centerOnScroll=False)
        self.setObjectName("source")
        self.setAccessibleName("Source")
        self.setAcceptDrops(False)  # a dropped file is for the window to open
        document = QTextDocument(self)
        document.setDocumentLayout(_AiryLayout(document))
        self.setDocument(document)
        self.setFont(code_font())
        document.setDefaultFont(code_font())
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.lights = Lights()
        self.number: Callable[[int], int | None] = lambda line: line  # as shown; None for the head of a cell
        self.gutter = _Gutter(self)
        self._colouring = JobSlot(session.workers, session.refuse)
        self._spans: list[list[Span]] | None = None  # None while they are of older text
        self._painted: set[int] = set()  # the blocks that have their colours
        self._text = ""
        self.set_editing(False)
        document.contentsChanged.connect(self._follow_text)
        self.updateRequest.connect(self._follow_scroll)
        self._place_gutter()

    def text(self) -> str:
        """Qt's own `toPlainText` would turn a no-break space in a string into a plain one."""
        return self.document().toRawText().replace("\u2029", "\n")

    def load(self, text: str) -> None:
        """Another file, with an undo history of its own."""
        self.setPlainText(text)

    def rewrite(self, text: str) -> None:
        """Another version of this file, as one edit that can be undone. The view stays where it is."""
        old, new = self.text().split("\n"), text.split("\n")
        if old == new:
            return
        most = min(len(old), len(new)) - 1
        head = next((place for place in range(most) if old[place] != new[place]), most)
        tail = next((place for place in range(most - head) if old[-1 - place] != new[-1 - place]), most - head)
        cursor, top = QTextCursor(self.document().findBlockByNumber(head)), self.verticalScrollBar().value()
        last = self.document().findBlockByNumber(len(old) - 1 - tail)
        cursor.setPosition(last.position() + last.length() - 1, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText("\n".join(new[head : len(new) - tail]))
        self.verticalScrollBar().setValue(top)

    @property
    def editing(self) -> bool:
        return not self.isReadOnly()

    def set_editing(self, on: bool) -> None:
        """While it is off, the keys step through the run."""
        self.setReadOnly(not on)
        self.setTabChangesFocus(not on)

    @property
    def caret_line(self) -> int:
        return self.textCursor().blockNumber() + 1

    def put_caret(self, line: int) -> None:
        block = self.document().findBlockByNumber(line - 1)
        if block.isValid():
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + len(indenting.indent_of(block.text())))
            self.setTextCursor(cursor)

    def light(self, lights: Lights) -> None:
        self.lights = lights
        self.setAccessibleDescription(self.document().findBlockByNumber((lights.line or 0) - 1).text()[:200])
        self.viewport().update()
        self.gutter.update()

    def reveal(self, line: int) -> None:
        """Scroll only if the line is at an edge or out of sight, so that a loop stands still."""
        bar = self.verticalScrollBar()
        rows = max(1, self.viewport().height() // (self.fontMetrics().height() + _leading()))
        if not bar.value() < line - 1 < bar.value() + rows - 1:
            bar.setValue(line - 1 - rows // 2)

    def rows(self) -> Iterator[tuple[int, QTextBlock, QRectF]]:
        """Each line in sight, with the band that it lies in."""
        block = self.firstVisibleBlock()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top() - _leading() / 2
        while block.isValid() and top < self.viewport().height():
            taken = self.blockBoundingRect(block).height()  # which lays it out; the last line takes a margin too
            height = block.layout().boundingRect().height() + _leading()
            yield block.blockNumber() + 1, block, QRectF(0, top, self.viewport().width(), height)
            top += taken
            block = block.next()

    def paint_bands(self, painter: QPainter, left: float) -> None:
        """The gutter and the text each paint their part of one rounded band, which begins at `left`."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for line, _, band in self.rows():
            if line == self.lights.line or line in self.lights.callers:
                painter.setBrush(current_theme().colour("wash" if line == self.lights.line else "well"))
                painter.drawRoundedRect(
                    QRectF(left, band.top(), self.gutter.width() + band.width(), band.height()), 5, 5
                )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.paint_bands(painter, -self.gutter.width())
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line, block, band in self.rows():
                if self.number(line) is None:
                    painter.setPen(current_theme().colour("border"))
                    y = round(band.center().y()) + 0.5
                    painter.drawLine(QPointF(self._x(block, block.text()) + 8, y), QPointF(band.right() - 6, y))
                if line == self.lights.faulty:
                    self._underline(painter, block, band)
                if line == self.lights.line and self.lights.returned is not None:
                    self._write_returned(painter, block, band, self.lights.returned)

    def _x(self, block: QTextBlock, text: str) -> float:
        """Where this start of the block's text ends."""
        x, _ = block.layout().lineAt(0).cursorToX(utf16_length(text))  # type: ignore[misc]
        return float(x + self.contentOffset().x())  # type: ignore[has-type]

    def _underline(self, painter: QPainter, block: QTextBlock, band: QRectF) -> None:
        left = max(0, self._x(block, indenting.indent_of(block.text())))
        right = min(band.right(), self._x(block, block.text().rstrip()))
        wave = QPainterPath(QPointF(left, y := band.bottom() - 1.5))
        for turn, x in enumerate(range(int(left), int(right), 3)):
            wave.quadTo(x + 1.5, y + (2.2 if turn % 2 else -2.2), x + 3, y)
        painter.strokePath(wave, QPen(current_theme().colour("cause"), 1.1))

    def _write_returned(self, painter: QPainter, block: QTextBlock, band: QRectF, value: str) -> None:
        """After the line, or over its end if the line fills the pane."""
        metrics, theme = self.fontMetrics(), current_theme()
        text = metrics.elidedText(f" → {' '.join(value.split())} ", Qt.TextElideMode.ElideRight, int(band.width() / 2))
        width = metrics.horizontalAdvance(text)
        left = min(self._x(block, block.text().rstrip()) + 8, band.right() - width - 4)
        place = QRectF(left, band.top(), width + 1, band.height())
        painter.fillRect(place.adjusted(0, 0, 4, 0), theme.colour("wash"))
        painter.setPen(theme.colour("cause"))
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)

    def _follow_text(self) -> None:
        if (text := self.text()) != self._text:
            self._text, self._spans = text, None
            self._colouring.start("", lambda job: coloured_lines(text, job.progress), self._take_colours)
            self._place_gutter()
            self.edited.emit(text)

    def _take_colours(self, spans: list[list[Span]] | None) -> None:
        self._spans, self._painted = spans, set()
        self._colour_in_sight()

    def _colour_in_sight(self) -> None:
        """Colouring every line of a long file at once would stall the window."""
        if (spans := self._spans) is None:
            return
        plain = {line: block for line, block, _ in self.rows() if line not in self._painted and line <= len(spans)}
        self._painted |= set(plain)
        self._spans = None  # each change asks for an update, which would come back here
        for line, block in plain.items():
            if spans[line - 1] or block.layout().formats():
                block.layout().setFormats(list(map(_format_range, spans[line - 1])))
                self.document().markContentsDirty(block.position(), block.length())
        self._spans = spans

    def _follow_scroll(self, rect: QRect, scrolled: int) -> None:
        self.gutter.update()
        if scrolled or rect.contains(self.viewport().rect()):
            self._colour_in_sight()

    def _place_gutter(self) -> None:
        digits = max(2, len(str(self.blockCount())))
        width = _DOT_ROOM + digits * self.fontMetrics().horizontalAdvance("0") + 10
        self.setViewportMargins(width, 0, 0, 0)
        inside = self.viewport().geometry()
        self.gutter.setGeometry(inside.left() - width, inside.top(), width, inside.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()
        self._colour_in_sight()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_painted"):
            self._take_colours(self._spans)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            copies = event.matches(QKeySequence.StandardKey.Copy) and self.textCursor().hasSelection()
            if copies or (self.editing and event.key() in _TYPING_KEYS):
                event.accept()
                return True
            if not self.editing:
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.editing and event.key() == _Key.Key_Escape:
            self.editing_wanted.emit(False)
        elif self.editing and event.key() in (_Key.Key_Return, _Key.Key_Enter):
            indenting.new_line(self.textCursor())
            self.ensureCursorVisible()
        elif self.editing and event.key() in (_Key.Key_Tab, _Key.Key_Backtab):
            indenting.shift(self.textCursor(), event.key() == _Key.Key_Tab, indenting.unit(self._text))
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self.editing:
            self.editing_wanted.emit(True)
        super().mouseDoubleClickEvent(event)


def _format_range(span: Span) -> QTextLayout.FormatRange:
    style, made = QTextCharFormat(), QTextLayout.FormatRange()
    style.setForeground(current_theme().colour(span.role))
    style.setFontWeight(QFont.Weight.Bold if span.bold else QFont.Weight.Normal)
    made.start, made.length, made.format = span.start, span.length, style
    return made


class _Gutter(QWidget):
    def __init__(self, editor: SourceEditor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._hovered: int | None = None
        describe(self, "Line numbers", "Click to stop at this line.")
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def _line_at(self, event: QMouseEvent) -> int | None:
        y = event.position().y()
        return next((line for line, _, band in self._editor.rows() if band.top() <= y < band.bottom()), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, lights = current_theme(), self._editor.lights
        with QPainter(self) as painter:
            self._editor.paint_bands(painter, 0)
            painter.setFont(self._editor.font())
            for line, _, band in self._editor.rows():
                if line in lights.dots or line == self._hovered:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.colour("error", 1 if line in lights.dots else 0.25))
                    painter.drawEllipse(QPointF(_DOT_ROOM / 2 + 1, band.center().y()), 4.5, 4.5)
                painter.setPen(theme.colour("accent") if line == lights.line else theme.colour("muted", 0.75))
                place = QRectF(0, band.top(), self.width() - 10, band.height())
                number = self._editor.number(line) or ""
                painter.drawText(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(number))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (line := self._line_at(event)) is not None:
            self._editor.gutter_clicked.emit(line)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._line_at(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()
