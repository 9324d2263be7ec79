"""The second screen. It paints the live slide again at its own size, and holds nothing, so it can go at any time."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QRegion, QScreen, QTransform
from PySide6.QtWidgets import QWidget

from linviz.ui.drawing.canvas import FrameCache
from linviz.ui.lessons.slide import LiveSlide
from linviz.ui.widgets import current_theme


class Projector(QWidget):
    def __init__(self, slide: LiveSlide, screen: QScreen) -> None:
        # The keys must stay with the laptop's window, which has the shortcuts.
        super().__init__(None, Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setWindowTitle("linviz: the slide")
        for attribute in (Qt.WidgetAttribute.WA_ShowWithoutActivating, Qt.WidgetAttribute.WA_OpaquePaintEvent):
            self.setAttribute(attribute)
        self.setMouseTracking(True)
        self._slide, self._caches = slide, {plot: FrameCache() for plot in (slide.plot, slide.small_plot)}
        slide.redrawn.connect(self._follow)
        for layer in (slide.ink, slide.spotlight):
            layer.changed.connect(self._follow)
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.setWindowState(Qt.WindowState.WindowFullScreen)
        self.show()

    @property
    def _enlarging(self) -> QTransform:
        scale = min(self.width() / max(1, self._slide.width()), self.height() / max(1, self._slide.height()))
        return QTransform.fromScale(scale, scale)

    def _follow(self, rect: QRect) -> None:
        self.update(self._enlarging.mapRect(rect).adjusted(-2, -2, 2, 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        slide, theme = self._slide, current_theme()
        region = QRegion(self._enlarging.inverted()[0].mapRect(event.rect()))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("paper"))
            painter.setTransform(self._enlarging)
            slide.paint_words(painter, region)
            for plot, cache in self._caches.items():
                if plot.isVisible() and region.intersects(plot.geometry()) and plot.figure is not None:
                    painter.save()
                    painter.translate(plot.pos())
                    painter.scale(plot.magnify, plot.magnify)
                    plot.figure.paint(painter, theme, cache)
                    painter.restore()
            for layer in (slide.ink, slide.spotlight):
                if layer.isVisible():
                    layer.paint(painter)

    def _place(self, event: QMouseEvent) -> QPointF:
        return event.position() / self._enlarging.m11()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """An interactive whiteboard can be written on, and its choices tapped."""
        if self._slide.ink.writing:
            self._slide.ink.write(self._place(event), True)
        else:
            self._slide.choose_at(self._place(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._slide.ink.writing and event.buttons() != Qt.MouseButton.NoButton:
            self._slide.ink.write(self._place(event), False)
        if self._slide.spotlight.isVisible():
            self._slide.spotlight.shine_on(self._place(event).toPoint())
