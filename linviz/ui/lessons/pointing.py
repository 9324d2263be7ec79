"""What the lecturer points with: a pen, and a pool of light round the pointer. Both lie over the slide."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from linviz.ui.widgets import current_theme


class Layer(QWidget):
    """`paint` also serves the second screen, which `changed` tells what to paint again."""

    changed = Signal(QRect)

    def __init__(self, slide: QWidget, name: str) -> None:
        super().__init__(slide)
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.changed.connect(self.update)
        self.hide()

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)


class Spotlight(Layer):
    def __init__(self, slide: QWidget) -> None:
        super().__init__(slide, "Spotlight")
        self.centre = QPoint()

    def switch(self, on: bool) -> None:
        # The native window hears of every move, whichever widget lies under the pointer.
        native = self.window().windowHandle()
        if on:
            self.centre = self.mapFromGlobal(QCursor.pos())
            native.installEventFilter(self)
        else:
            native.removeEventFilter(self)
        self.setVisible(on)
        self.changed.emit(self.rect())

    def _pool(self) -> QRect:
        radius = self.height() // 7
        return QRect(self.centre - QPoint(radius, radius), self.centre + QPoint(radius, radius))

    def shine_on(self, centre: QPoint) -> None:
        before, self.centre, edge = self._pool(), centre, self.height() // 100
        self.changed.emit(before.united(self._pool()).adjusted(-edge, -edge, edge, edge))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self.shine_on(self.mapFrom(self.window(), event.position().toPoint()))
        return False

    def paint(self, painter: QPainter) -> None:
        shade = QPainterPath()
        shade.addRect(self.rect().adjusted(-1, -1, 1, 1))
        shade.addEllipse(self._pool())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(shade, QColor(0, 0, 0, 120))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(current_theme().colour("accent"), self.height() / 220))
        painter.drawEllipse(self._pool())


class Ink(Layer):
    """Each stop keeps its own strokes. They are in shares of the slide's sides, so they outlast a change of screen."""

    def __init__(self, slide: QWidget) -> None:
        super().__init__(slide, "Pen")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.writing = False
        self._pages: dict[object, list[list[QPointF]]] = {}
        self.strokes: list[list[QPointF]] = []

    def switch(self, on: bool) -> None:
        self.writing = on
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not on)
        self._follow()

    def turn_to(self, page: object) -> None:
        if (strokes := self._pages.setdefault(page, [])) is not self.strokes:
            self.strokes = strokes
            self._follow()

    def wipe(self, everything: bool) -> None:
        """All of this stop's strokes, or the last."""
        del self.strokes[0 if everything else -1 :]
        self._follow()

    def forget(self) -> None:
        self._pages = {}

    def _follow(self) -> None:
        self.setVisible(self.writing or bool(self.strokes))  # while it is there, the plot under it is slower to paint
        self.changed.emit(self.rect())

    def write(self, place: QPointF, begins: bool) -> None:
        if begins or not self.strokes:
            self.strokes.append([])
        self.strokes[-1].append(QPointF(place.x() / self.width(), place.y() / self.height()))
        edge = self.height() // 100 + 2
        self.changed.emit(self._line(self.strokes[-1][-2:]).boundingRect().toRect().adjusted(-edge, -edge, edge, edge))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.write(event.position(), True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.write(event.position(), False)

    def _line(self, stroke: list[QPointF]) -> QPolygonF:
        return QPolygonF([QPointF(point.x() * self.width(), point.y() * self.height()) for point in stroke])

    def paint(self, painter: QPainter) -> None:
        pen = QPen(current_theme().colour("error"), self.height() / 170)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        for line in map(self._line, self.strokes):
            painter.drawPoint(line.first())  # a tap is a dot
            painter.drawPolyline(line)
