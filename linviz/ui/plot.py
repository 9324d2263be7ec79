"""The widget that shows one view. pyqtgraph pans and zooms it, and one item paints the whole figure."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy, QStyleOptionGraphicsItem, QWidget

from linviz.data.dataset import Floats
from linviz.ui.drawing.canvas import Canvas, Keepsakes
from linviz.ui.drawing.figure import Figure
from linviz.ui.session import Session
from linviz.ui.widgets import current_theme
from linviz.views.marks import Box, Mark
from linviz.views.scatter import Scatter
from linviz.views.view import Moment, View, Viewport

# What a press begins: it is called with each later position, and with True on release.
Drag = Callable[[QPointF, bool], None]


class _Sheet(QGraphicsItem):
    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._paint(painter)


class Plot(pg.GraphicsView):  # type: ignore[misc]
    hovered = Signal(QPointF)
    sought = Signal(int)  # a click leads to this step

    def __init__(self, session: Session, slot: str) -> None:
        super().__init__(background=None)
        self.session, self.slot = session, slot
        self.magnify = 1.0  # of type, lines and markers
        self.held: Box | None = None  # in the data's own units, so that the view stands still under an edit
        self.pressed: Callable[[QMouseEvent], Drag | None] = lambda event: None
        self.overlays: list[Callable[[View, Moment, Viewport], list[Mark]]] = []  # drawn over the view
        self._drag: Drag | None = None
        self._figure: Figure | None = None
        self._kept = Keepsakes()
        self._box = pg.ViewBox(enableMenu=False, enableMouse=slot == "main", defaultPadding=0)
        self._box.disableAutoRange()
        self._box.sigRangeChangedManually.connect(self._zoomed)
        self._sheet = _Sheet(self._paint)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.scene().addItem(self._box)
        self.scene().addItem(self._sheet)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(120, 80)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        session.moved.connect(self.refresh)

    @property
    def view(self) -> View | None:
        return self.session.stage.views.get(self.slot)

    @property
    def figure(self) -> Figure | None:
        """What is on screen. It is made only when asked for, so changes between two paints cost nothing."""
        if self._figure is None and self.view is not None:
            rect = QRectF(0, 0, self.width() / self.magnify, self.height() / self.magnify)
            moment = self.session.moment()
            self._figure = Figure.of(self.view, moment, rect, self._zoom())
            for overlay in self.overlays:
                self._figure.marks.extend(overlay(self.view, moment, self._figure.viewport))
        return self._figure

    def _zoom(self) -> Box | None:
        zoom, view = self.session.look.zoom, self.view
        if self.held is not None and isinstance(view, Scatter) and (surface := view.surface(self.session.moment())):
            (left, bottom), (right, top) = surface.plot_units(np.reshape(self.held, (2, 2)).T)
            return left, right, bottom, top
        return None if self.slot != "main" or isinstance(zoom, str) else (zoom[0], zoom[1], zoom[2], zoom[3])

    def refresh(self) -> None:
        self._figure = None
        self.viewport().update()

    def _paint(self, painter: QPainter) -> None:
        theme = current_theme()
        painter.fillRect(self.rect(), theme.colour("paper"))
        if self.figure is not None:
            painter.scale(self.magnify, self.magnify)
            self.figure.paint(painter, theme, self._kept)

    def units(self, position: QPointF) -> Floats:
        """The plot's coordinates of a place in the widget."""
        assert self.figure is not None
        area, viewport = self.figure.area, self.figure.viewport
        offset = (position.x() / self.magnify - area.left(), area.bottom() - position.y() / self.magnify)
        return np.asarray(viewport.box[::2] + offset * viewport.pixel)

    def place(self, xy: Floats) -> QPointF:
        """The place in the widget of the plot's coordinates."""
        assert self.figure is not None
        x, y = Canvas(QPainter(), current_theme(), self.figure.area, self.figure.viewport.box).pixels(xy)
        return QPointF(x, y) * self.magnify

    def inside(self, position: QPointF) -> bool:
        return self.figure is not None and self.figure.area.contains(position / self.magnify)

    def _arm(self) -> None:
        """Tell pyqtgraph what is shown, just before it pans or zooms from there."""
        if self.figure is not None:
            area, box = self.figure.area, self.figure.viewport.box
            self._box.setGeometry(QRectF(area.topLeft() * self.magnify, area.size() * self.magnify))
            self._box.setRange(xRange=box[:2], yRange=box[2:], padding=0)
            self._box.updateMatrix()

    def _zoomed(self) -> None:
        (left, right), (bottom, top) = self._box.viewRange()
        self.zoom_to((left, right, bottom, top))

    def zoom_to(self, box: Box) -> None:
        """Unless it is beyond what floating point can draw."""
        left, right, bottom, top = box
        spans, reach = np.array([right - left, top - bottom]), np.abs([left, bottom])
        if ((spans > 1e-12 * reach + 1e-200) & (spans < 1e200)).all():
            self.held = None
            self.session.set_look(zoom=box)

    def _seeking(self, position: QPointF, done: bool) -> None:
        view, figure = self.view, self.figure
        if view is not None and figure is not None:
            step = view.step_at(self.session.moment(), self.units(position), figure.viewport)
            if step is not None:
                self.sought.emit(min(max(step, 0), self.session.known))

    def _turning(self, start: QPointF) -> Drag:
        look = self.session.look

        def turn(position: QPointF, done: bool) -> None:
            moved = (position - start) * 0.4
            yaw = (look.yaw + moved.x() + 180) % 360 - 180
            self.session.set_look(yaw=yaw, pitch=min(90, max(-90, look.pitch + moved.y())))

        return turn

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, view, figure = event.position(), self.view, self.figure
        if view is None or figure is None or self._drag is not None:
            return
        left = event.button() == Qt.MouseButton.LeftButton
        self._drag = self.pressed(event) if self.inside(position) else None
        if self._drag is None and left and view.turnable:
            self._drag = self._turning(position)
        elif (
            self._drag is None
            and left
            and view.step_at(self.session.moment(), self.units(position), figure.viewport) is not None
        ):
            self._drag = self._seeking
            self._seeking(position, False)
        elif self._drag is None and event.button() != Qt.MouseButton.RightButton:
            self._arm()
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None:
            self._drag(event.position(), False)
        elif event.buttons() == Qt.MouseButton.NoButton:
            self.hovered.emit(event.position())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag is not None:
            drag(event.position(), True)
        else:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # two quick clicks draw two points

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._arm()
        super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._figure = None
        super().resizeEvent(event)
