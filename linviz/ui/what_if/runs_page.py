"""The pinned runs: a table of their results, and their curves on one clock."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QLabel, QWidget

from linviz.data import Floats
from linviz.debug.sweeps import Result
from linviz.document import Demo, Pin
from linviz.document.pinning import PIN_COLOURS, differences, origin, other_pins, pin_of
from linviz.narration import Numbers, narrator
from linviz.ui.debugger.copying import pasteable
from linviz.ui.drawing.figure import Figure
from linviz.ui.layouts import Grow, column, empty, framed, row, sized
from linviz.ui.plot import ChartWidget
from linviz.ui.what_if.pins import Pins
from linviz.ui.widgets import Page, button, check_box, current_theme, label, put
from linviz.views.charts import Curves
from linviz.views.marks import Colour
from linviz.views.other_run import can_overlay

_INVITATION = (
    "Fork to go on from this step with another rate, order or weights, or with a point moved. "
    "Pin a run to keep it while you change anything else."
)


class RunsPage(Page):
    def __init__(self, pins: Pins) -> None:
        super().__init__()
        self._session, self._pins = pins.session, pins
        self._curves: Curves | None = None
        self.cells: list[tuple[str, ...]] = []  # the table of results, with its header
        tip = "Give each pinned run a plot of its own. (Ctrl+D)"
        self.beside = check_box("Side by side", "Side by side", tip, pins.set_side_by_side)
        self.hint, self.caveat = label(style="small", wrap=True), label(style="small", wrap=True)
        self._table, self._title = column(), label(style="heading")
        self.chart = sized(ChartWidget("Curves of the runs", "Click to go to that step.", self._figure), height=120)
        self.chart.clicked.connect(self._seek)
        copy = button("Copy", "Copy the table, for a spreadsheet.", self._copy, "link")
        results = row(label("RESULTS", "heading"), None, copy), self._table, self.beside, self.caveat
        self._comparison = framed(column(*results, self._title, self.chart, gap=3))
        fork = button("Fork here", "Pin this run, and start another from this step's weights. (Ctrl+K)", pins.fork)
        pin = button("Pin this run", "Keep it, to compare others with. (Ctrl+P)", pins.pin)
        self.setLayout(column(row(fork, pin), self.hint, self._comparison, None))
        self._session.changed.connect(self.follow)
        self._session.moved.connect(self.chart.update)
        self._pins.arrived.connect(self.follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._pins.follow()
        self.follow()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # the pins' names take the theme's colours
            self.follow()

    def refresh(self) -> None:
        demo = self._session.shown
        put(self.hint, self._hint(demo))
        self._comparison.setVisible(bool(demo.pins))
        self.beside.setChecked(demo.side_by_side)
        put(self.caveat, self._caveat(demo))
        runs: list[tuple[Pin | None, Demo]] = [(pin, pin.demo) for pin in demo.pins]
        if pin_of(demo) is None:
            runs.append((None, demo))
        empty(self._table)
        self._table.addWidget(self._results(runs))
        known = [(pin, run, finished) for pin, run in runs if (finished := self._pins.finished(run))]
        last = known[-1][2] if known else None
        curves: list[tuple[Floats, Colour]] = [
            (finished.curve + np.array([origin(run), 0]), PIN_COLOURS[pin.name] if pin else "ink")
            for pin, run, finished in known
            if last and finished.measure == last.measure
        ]
        self._curves = Curves(narrator(last.run).measure_titles[last.measure], curves) if last else None
        self._title.setText(self._curves.title.upper() if self._curves else "")
        self.chart.update()

    def _hint(self, demo: Demo) -> str:
        if demo.fork is None:
            alone = pin_of(demo) is not None and len(demo.pins) == 1
            return "Now change an option, the algorithm or a point." if alone else "" if demo.pins else _INVITATION
        return (
            "Change an option or drag a point, and press Play. "
            "Only the weights carry over to a fork: its counts, and any pass over the rows, begin afresh."
        )

    def _caveat(self, demo: Demo) -> str:
        view = self._session.stage.views["main"]
        runs = {pin.name: f.run for pin in other_pins(self._session.shown) if (f := self._pins.finished(pin.demo))}
        unseen = [name for name, run in runs.items() if not can_overlay(view, run)]
        if demo.side_by_side or not runs:
            return ""
        if unseen:
            return f"{', '.join(unseen)} cannot be drawn over this view. Choose side by side."
        if demo.algorithm.needs_labels and demo.data.X.shape[1] > 2:
            return "A dashed line is only where that boundary cuts this plane. Side by side shows each in full."
        return ""

    def _results(self, runs: list[tuple[Pin | None, Demo]]) -> QFrame:
        results: list[Result | None] = [f.result if (f := self._pins.finished(run)) else None for _, run in runs]
        titles = list(dict.fromkeys(_column(title) for result in results if result for title in result.numbers))
        self.cells = [("Run", "Differs in", *titles, "Ending")]
        frame, write = QFrame(), Numbers(self._session.look.digits)
        grid = QGridLayout(frame)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(0, 0, 0, 4)
        grid.setColumnStretch(len(titles) + 1, 1)
        for place, title in enumerate([*titles, "Ending"], 1):
            grid.addWidget(label(title, "small"), 0, place, Qt.AlignmentFlag.AlignRight)
        for index, ((pin, run), result) in enumerate(zip(runs, results, strict=True)):
            top = 1 + 3 * index
            grid.setRowMinimumHeight(top, 8)
            numbers = {_column(title): value for title, value in result.numbers.items()} if result else {}
            shown = [written(numbers[title], write) if title in numbers else "" for title in titles]
            problem = self._pins.problem(run)
            ending = result.outcome if result else "" if problem else "…"
            words = differences(run, [other for _, other in runs])
            exact = [str(numbers.get(title, "")) for title in titles]
            self.cells.append((pin.name if pin else "Now", words, *exact, ending))
            grid.addWidget(self._name(pin), top + 1, 0)
            for place, text in enumerate([*shown, ending], 1):
                grid.addWidget(label(text), top + 1, place, Qt.AlignmentFlag.AlignRight)
            detail = row(Grow(label(f"{words}. {problem}" if problem else words, "small", wrap=True)), gap=8)
            for link in self._links(pin) if pin else ():
                detail.addWidget(link, 0, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(detail, top + 2, 0, 1, len(titles) + 2)
        return frame

    def _name(self, pin: Pin | None) -> QLabel:
        name = label(pin.name if pin else "Now", "strong")
        if pin is not None:
            name.setStyleSheet(f"color: {current_theme().hex(PIN_COLOURS[pin.name])}")
        return name

    def _links(self, pin: Pin) -> list[QWidget]:
        show = button("Open", "Put this run on stage.", partial(self._pins.open, pin.name), "link")
        remove = button("Remove", "Unpin it. Undo brings it back.", partial(self._pins.unpin, pin.name), "link")
        for link in (show, remove):
            link.setAccessibleName(f"{link.text()} {pin.name}")
            link.setStyleSheet("font-size: 12px; padding: 0; min-height: 0")
        show.setEnabled(pin is not pin_of(self._session.shown))
        return [show, remove]

    def _figure(self, rect: QRectF) -> Figure | None:
        if self._curves is None:
            return None
        moment = self._session.moment()
        self._curves.light(self._pins.runs.time(moment))
        return Figure.of(self._curves, moment, rect)

    def _seek(self, xy: Floats) -> None:
        step = round(xy[0]) - origin(self._session.shown)
        self._pins.player.jump(min(max(step, 0), self._session.known))

    def _copy(self) -> None:
        QApplication.clipboard().setText(pasteable(self.cells))


def _column(title: str) -> str:
    """Short headings, so that different rules share a column."""
    return {"Corrections": "Updates", "Rows wrong": "Wrong", "Test rows wrong": "Test"}.get(title, title)


def written(value: float, write: Numbers) -> str:
    return f"{value:,}" if isinstance(value, int) else write(value)
