"""A pool of light round the pointer, with the rest of the window dimmed."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from linviz.ui.widgets import current_theme


class Spotlight(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Spotlight")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.centre = QPoint()
        self.hide()

    def switch(self, on: bool) -> None:
        # The native window hears of every move, whichever widget lies under the pointer.
        native = self.window().windowHandle()
        if on:
            self.setGeometry(self.window().rect())
            self.centre = self.mapFromGlobal(QCursor.pos())
            native.installEventFilter(self)
            self.raise_()
        else:
            native.removeEventFilter(self)
        self.setVisible(on)

    def _pool(self) -> QRect:
        radius = self.height() // 7
        return QRect(self.centre - QPoint(radius, radius), self.centre + QPoint(radius, radius))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            before, self.centre = self._pool(), event.position().toPoint()
            edge = self.height() // 100
            self.update(before.united(self._pool()).adjusted(-edge, -edge, edge, edge))
        elif event.type() == QEvent.Type.Resize:
            self.resize(self.window().windowHandle().size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setClipRegion(event.region() - QRegion(self._pool(), QRegion.RegionType.Ellipse))
            painter.fillRect(self.rect(), QColor(0, 0, 0, 120))
            painter.setClipping(False)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(current_theme().colour("accent"), self.height() / 220))
            painter.drawEllipse(self._pool())
