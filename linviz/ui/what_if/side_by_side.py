"""Each pinned run in a plot of its own, beside the large one."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QRectF
from PySide6.QtWidgets import QGridLayout, QWidget

from linviz.document import Pin
from linviz.document.pinning import PIN_COLOURS, differences, other_pins, pin_of
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.figure import Figure
from linviz.ui.layouts import Grow, column, framed
from linviz.ui.panels.plot_card import MainCard
from linviz.ui.plot import ChartWidget
from linviz.ui.what_if.pins import Pins
from linviz.ui.widgets import Painted


class SideBySide(QObject):
    def __init__(self, card: MainCard, pins: Pins) -> None:
        super().__init__(card)
        self._card, self._pins = card, pins
        self._session = pins.session
        self._shown: list[Pin] = []
        self.charts: list[ChartWidget] = []
        self._sheet: QWidget | None = None  # stands where the large plot was, and holds it
        self._session.changed.connect(self.follow)
        self._session.moved.connect(self._refresh)
        card.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self.follow()
        return False

    def follow(self) -> None:
        """A presentation hides the card and borrows its plot, so the plot goes back and the pins are overlaid."""
        self._pins.overlaid = not (self._session.shown.side_by_side and self._card.isVisible())
        pins = [] if self._pins.overlaid else other_pins(self._session.shown)
        if pins != self._shown:
            self._shown = pins
            self._lay_out()
        self._card.plot.refresh()

    def _lay_out(self) -> None:
        body, plot, old = self._card.body, self._card.plot, self._sheet
        place, focused = body.indexOf(old or plot), plot.hasFocus()
        self._sheet = None
        tip = "Click to put this run on stage."
        self.charts = [ChartWidget(f"Pinned run {pin.name}", tip, partial(self._figure, pin)) for pin in self._shown]
        if self._shown:
            self._sheet = QWidget()
            grid = QGridLayout(self._sheet)
            grid.setSpacing(0)
            grid.setContentsMargins(0, 0, 0, 0)
            across = 3 if len(self._shown) in (2, 4) else 2
            plots: list[QWidget] = [plot, *self.charts]
            for index, (pin, shown) in enumerate(zip([None, *self._shown], plots, strict=True)):
                grid.addWidget(framed(column(self._caption(pin), Grow(shown), gap=0)), *divmod(index, across))
                grid.setColumnStretch(index % across, 1)
                grid.setRowStretch(index // across, 1)
            for pin, chart in zip(self._shown, self.charts, strict=True):
                chart.clicked.connect(partial(lambda name, xy: self._pins.open(name), pin.name))
        body.insertWidget(place, self._sheet or plot, 1)
        (self._sheet or plot).show()
        if old is not None:
            body.removeWidget(old)
            old.hide()
            old.deleteLater()
        if focused:  # moving the plot passes the focus to a button, which Space would then press
            plot.setFocus()

    def _caption(self, pin: Pin | None) -> Painted:
        caption = Painted(f"Caption of {pin.name if pin else 'the run on stage'}")

        def paint(canvas: Canvas, rect: QRectF) -> None:
            demo, moment = self._session.shown, self._session.moment()
            own = pin or pin_of(demo)
            at = self._pins.runs.moment(pin, moment) if pin else moment
            step = f"step {at.state.step:,}  ·  " if at and at.state else ""
            words = differences(pin.demo if pin else demo, [demo, *(other.demo for other in demo.pins)])
            name, colour = (own.name, PIN_COLOURS[own.name]) if own else ("Now", "ink")
            left = canvas.text((12, 11), name, colour, (0, 0.5), size=13, bold=True).right() + 7
            canvas.text((left, 11), step + words, align=(0, 0.5), room=caption.width() - left - 6)

        caption.present(22, "", paint)
        return caption

    def _figure(self, pin: Pin, rect: QRectF) -> Figure | None:
        finished, moment = self._pins.finished(pin.demo), self._pins.runs.moment(pin, self._session.moment())
        if finished is None or moment is None:
            return None
        view, live = finished.stage.views["main"], self._card.plot
        figure = Figure.of(view, moment, rect)
        if live.figure is not None and live.view is not None and live.view.name == view.name:
            axes = [(shown.coordinates.x_label, shown.coordinates.y_label) for shown in (figure, live.figure)]
            if axes[0] == axes[1] and (live.held is not None or moment.look.zoom != "fit"):
                return Figure.of(view, moment, rect, live.figure.viewport.box)
        return figure

    def _refresh(self) -> None:
        if self._sheet is not None:
            self._sheet.update()
