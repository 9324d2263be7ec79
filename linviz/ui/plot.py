"""The widgets that show one view. In a `Plot`, a pyqtgraph ViewBox holds the range, and pans and zooms it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy, QStyleOptionGraphicsItem, QWidget

from linviz.data import Floats
from linviz.document import Session
from linviz.ui.drawing.canvas import Canvas, FrameCache
from linviz.ui.drawing.figure import Figure
from linviz.ui.widgets import current_theme, describe
from linviz.views import Moment, Scatter
from linviz.views.marks import Box
from linviz.views.view import Overlay, View

# What a press begins: it is called with each later position, and with True on release.
Drag = Callable[[QPointF, bool], object]
MouseTool = Callable[[QMouseEvent], Drag | None]  # None leaves the press to the next tool


class _Painted(QGraphicsItem):
    """It paints in the widget's own pixels, with the painter that export uses too."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)

    def boundingRect(self) -> QRectF:
        return QRectF(-1e5, -1e5, 2e5, 2e5)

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
        self.tools: list[MouseTool] = [self._turn, self._seek]  # asked in turn; what none takes is the ViewBox's
        self.overlays: list[Overlay] = []  # drawn over the view
        self.lenses: list[Callable[[Moment], Moment]] = []  # each may change what of the moment is drawn
        self._drag: Drag | None = None
        self._figure: Figure | None = None
        self._asked: tuple[object, ...] = ()  # what the ViewBox was last told
        self._cache = FrameCache()
        self._surround: QImage | None = None
        self._surround_key: object = None
        self.box = pg.ViewBox(enableMenu=False, enableMouse=slot == "main", defaultPadding=0)
        self.box.disableAutoRange()
        self.box.sigRangeChangedManually.connect(self._keep_zoom)
        self._marks = _Painted(self._paint_marks)
        self.box.addItem(self._marks)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.scene().addItem(self.box)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the axes are drawn as the background, and they move
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)  # or a new range would be painted twice
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(120, 80)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        session.moved.connect(self.refresh)

    @property
    def view(self) -> View[Any] | None:
        return self.session.stage.views.get(self.slot)

    @property
    def _withheld(self) -> bool:
        """Even the axes of a small plot could answer a question."""
        return self.session.concealed and self.slot != "main"

    @property
    def figure(self) -> Figure | None:
        """What is on screen. It is made only when asked for, so changes between two paints cost nothing."""
        if self._figure is None and self.view is not None and not self._withheld:
            rect = QRectF(0, 0, self.width() / self.magnify, self.height() / self.magnify)
            moment = self.session.moment()
            for lens in self.lenses:
                moment = lens(moment)
            self._figure = Figure.of(self.view, moment, rect, self._zoom(), self._range)
            for overlay in () if moment.concealed else self.overlays:
                self._figure.marks.extend(overlay(self.view, moment, self._figure.viewport))
        return self._figure

    def _zoom(self) -> Box | None:
        view = self.view
        if self.held is not None and isinstance(view, Scatter) and (surface := view.surface(self.session.moment())):
            (left, bottom), (right, top) = surface.plot_units(np.reshape(self.held, (2, 2)).T)
            return left, right, bottom, top
        return self.session.look.box if self.slot == "main" else None

    def _range(self, wanted: Box, area: QRectF, equal: bool) -> Box:
        """Have the ViewBox show at least this, and return what it does show."""
        geometry = QRectF(area.topLeft() * self.magnify, area.size() * self.magnify)
        if self._asked != (wanted, geometry, equal) and np.isfinite(wanted).all():
            self._asked = wanted, geometry, equal
            self.box.setGeometry(geometry)
            self.box.setAspectLocked(equal)
            self.box.setRange(xRange=wanted[:2], yRange=wanted[2:], padding=0)
            self._marks.setPos(wanted[0], wanted[2])
            self.box.updateMatrix()
        (left, right), (bottom, top) = self.box.viewRange()
        return left, right, bottom, top

    def zoom_by(self, factor: float) -> None:
        if self.figure is not None:
            self.box.scaleBy((factor, factor))
            self._keep_zoom()

    def _keep_zoom(self) -> None:
        """The look saves it with the demo, unless it is beyond what floating point can draw."""
        (left, right), (bottom, top) = self.box.viewRange()
        spans, self._asked = np.array([right - left, top - bottom]), ()
        if ((spans > 1e-12 * np.abs([left, bottom]) + 1e-150) & (spans < 1e150)).all():
            self.held = None
            self.session.set_look(zoom=(left, right, bottom, top))
        self.refresh()

    def refresh(self) -> None:
        self._figure = None
        self.viewport().update()

    def put(self, geometry: QRect, magnify: float) -> None:
        if (geometry, magnify) != (self.geometry(), self.magnify):
            self.magnify = magnify
            self.setGeometry(geometry)
            self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        _ = self.figure  # this may move the ViewBox, which must not happen while the scene is painted
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        """The axes and the legend seldom change, so from their second frame on they are copied."""
        figure, theme, density = self._figure, current_theme(), abs(painter.deviceTransform().m11())
        if figure is None:
            painter.fillRect(rect, theme.colour("paper"))
            if self._withheld:
                Canvas(painter, theme).text((rect.center().x(), rect.center().y()), "Hidden until the answer", size=13)
            return
        key = figure.surround, theme, density, self.magnify
        if key != self._surround_key:
            self._surround_key, self._surround = key, None
        elif self._surround is None:
            self._surround = QImage(self.size() * density, QImage.Format.Format_RGB32)
            self._surround.setDevicePixelRatio(density)
            with QPainter(self._surround) as inner:
                self._paint_surround(inner, figure)
        painter.save()
        painter.setWorldTransform(QTransform())
        if self._surround is None:
            self._paint_surround(painter, figure)
        else:
            painter.drawImage(0, 0, self._surround)
        painter.setWorldTransform(QTransform.fromScale(self.magnify, self.magnify))
        figure.paint_below(painter, theme)
        painter.restore()

    def _paint_surround(self, painter: QPainter, figure: Figure) -> None:
        painter.fillRect(self.rect(), current_theme().colour("paper"))
        painter.scale(self.magnify, self.magnify)
        figure.paint_surround(painter, current_theme())

    def _paint_marks(self, painter: QPainter) -> None:
        if self._figure is not None:
            painter.setWorldTransform(QTransform.fromScale(self.magnify, self.magnify))
            self._figure.paint_marks(painter, current_theme(), self._cache)

    def units(self, position: QPointF) -> Floats:
        """The plot's coordinates of a place in the widget."""
        assert self.figure is not None
        return self.figure.units(position / self.magnify)

    def place(self, xy: Floats) -> QPointF:
        """The place in the widget of the plot's coordinates."""
        assert self.figure is not None
        canvas = Canvas(QPainter(), current_theme(), self.figure.area, self.figure.viewport.box)
        return QPointF(*canvas.pixels(xy)) * self.magnify

    def inside(self, position: QPointF) -> bool:
        return self.figure is not None and self.figure.area.contains(position / self.magnify)

    def _seek(self, event: QMouseEvent) -> Drag | None:
        def seek(position: QPointF, done: bool) -> bool:
            view, figure, moment = self.view, self.figure, self.session.moment()
            step = view.step_at(moment, self.units(position), figure.viewport) if view and figure else None
            if step is not None:
                self.sought.emit(min(max(step, 0), self.session.known))
            return step is not None

        return seek if event.button() == Qt.MouseButton.LeftButton and seek(event.position(), False) else None

    def _turn(self, event: QMouseEvent) -> Drag | None:
        look, start = self.session.look, event.position()

        def turn(position: QPointF, done: bool) -> None:
            moved = (position - start) * 0.4
            yaw = (look.yaw + moved.x() + 180) % 360 - 180
            self.session.set_look(yaw=yaw, pitch=min(90, max(-90, look.pitch + moved.y())))

        return turn if event.button() == Qt.MouseButton.LeftButton and self.view and self.view.turnable else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure is not None and self._drag is None:
            self._drag = next(filter(None, (tool(event) for tool in self.tools)), None)
            if self._drag is None and event.button() != Qt.MouseButton.RightButton:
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

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._figure = None
        super().resizeEvent(event)


class ChartWidget(QWidget):
    """Of something other than the run on stage. `make` is asked at each paint, so a hidden chart costs nothing."""

    clicked = Signal(object)  # a place in the plot's own units

    def __init__(self, name: str, tip: str, make: Callable[[QRectF], Figure | None]) -> None:
        super().__init__()
        self._make, self._cache = make, FrameCache()
        describe(self, name, tip)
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
