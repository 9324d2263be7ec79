"""Watch expressions: the value of each now, and a plot of one of them by step."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QSizePolicy

from linviz.debug.breakpoints import MOST_BREAKPOINTS
from linviz.debug.expressions import Expression
from linviz.debug.sheets import Row
from linviz.document import LatestJob, Player
from linviz.engine import Block, Run
from linviz.errors import InputError
from linviz.narration import Numbers
from linviz.ui.debugger.entry import Entry, listed_item
from linviz.ui.layouts import column, empty, sized
from linviz.ui.plot import Plot
from linviz.ui.widgets import Page, button, label
from linviz.views import Mark
from linviz.views.by_step import Curve, MeasureView, curve_box
from linviz.views.view import Moment, View, Viewport


class WatchView(MeasureView):
    """The overview may have left out the present step, so its exact value is given in `now`."""

    def __init__(self, text: str, expression: Expression, run: Run, overview: Block) -> None:
        self.name, self.run, self.title, self._thinned, self.now = text, run, f"{text} by step", False, (-1, 0.0)
        self._steps, values = overview.step.astype(float), expression.of(overview)
        self._heights = np.where(np.abs(values) < 1e300, values, np.nan)
        places = self.place_steps(overview)
        self._box, self._curve = curve_box(places, self._heights), Curve(places, self._heights)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        step, value = self.now
        value = value if step == moment.step else float(np.interp(moment.step, self._steps, self._heights))
        return self._curve.marks(moment, self._pace.place(moment.step), value)


class WatchPlot(Plot):
    watched: WatchView | None = None

    @property
    def view(self) -> View[Any] | None:
        return self.watched


class Watches(Page):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self.session = player.session
        self.plotted = ""
        self.values: dict[str, float] = {}
        self._expressions: dict[str, Expression] = {}  # of the watches that suit the run
        self._rows: dict[str, tuple[QPushButton, QLabel]] = {}
        self._listed: tuple[object, ...] = ()
        self._drawn: tuple[object, ...] = ()
        self._valuing, self._drawing = (LatestJob(self.session.workers, self.session.refuse) for _ in range(2))
        self._list = column(gap=0)
        self.entry = Entry(lambda: self.add(self.field.text()), "watch", "An expression, such as w[1] / w[2]")
        self.field: QLineEdit = self.entry.field
        self.plot = sized(WatchPlot(self.session, "watch"), height=130)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot.sought.connect(player.jump)
        self._caption = label(style="small", wrap=True)
        self.setLayout(column(label("WATCHES", "heading"), self._list, self.entry, self._caption, self.plot))
        self.session.changed.connect(self.follow)
        self.session.stepped.connect(self.follow)
        self.session.looked.connect(self._write_values)

    def add(self, text: str) -> None:
        text, present = " ".join(text.split()), self.session.demo.watches
        self._checked(text)
        if len(present) >= MOST_BREAKPOINTS:
            raise InputError(f"There may be at most {MOST_BREAKPOINTS} watches.")
        if text not in present:
            self.session.amend(watches=(*present, text))
        self._choose(text)

    def _checked(self, text: str) -> Expression:
        if self.session.run is None:
            raise InputError("There is no run yet.")
        return Expression(text, self.session.run)

    def _remove(self, text: str) -> None:
        self.session.amend(watches=tuple(other for other in self.session.demo.watches if other != text))

    def _choose(self, text: str) -> None:
        self.plotted = text
        self.follow()

    def refresh(self) -> None:
        run, step, watches = self.session.run, self.session.step, self.session.shown.watches[:MOST_BREAKPOINTS]
        if self._listed != (run, watches):
            self._listed = (run, watches)
            self._list_them(watches)
        self._draw()
        if run is not None and (expressions := self._expressions):

            def work() -> dict[str, float]:
                block = Block.of([run[step]])
                return {text: float(expression.of(block)[0]) for text, expression in expressions.items()}

            self._valuing.ask(work, partial(self._take_values, step))

    def _list_them(self, watches: tuple[str, ...]) -> None:
        empty(self._list)
        self._valuing.cancel()
        self._expressions, self._rows, self.values, self.plot.watched, self._drawn = {}, {}, {}, None, ()
        for text in dict.fromkeys(watches):
            name = button(text[:200], "Plot it by step.", partial(self._choose, text), "link")
            value, problem = label(), ""
            try:
                self._expressions[text] = self._checked(text)
            except InputError as error:
                problem = str(error)
            name.setEnabled(not problem)
            self._rows[text] = name, value
            self._list.addWidget(listed_item(text, name, value, partial(self._remove, text), problem))

    def _draw(self) -> None:
        run, overview = self.session.run, self.session.stage.overview
        text = self.plotted if self.plotted in self._expressions else next(iter(self._expressions), None)
        self.plot.setVisible(text is not None)
        self._caption.setVisible(text is not None)
        if self._drawn == (text, overview):
            return
        self._drawn = (text, overview)
        self._drawing.cancel()
        if text is not None and run is not None and overview is not None:
            thinned = len(overview.step) <= overview.step[-1]
            self._caption.setText(f"{text} by step, sampled evenly" if thinned else f"{text} by step")
            self._drawing.ask(partial(WatchView, text, self._expressions[text], run, overview), self._take_view)

    def _take_view(self, view: WatchView) -> None:
        self.plot.watched = view
        self.plot.setAccessibleName(view.title)
        self.plot.refresh()
        self.follow()

    def _take_values(self, step: int, values: dict[str, float]) -> None:
        self.values = values
        self._write_values()
        if (view := self.plot.watched) is not None and view.name in values:
            view.now = step, values[view.name]
            self.plot.refresh()

    def _write_values(self) -> None:
        write = Numbers(max(6, self.session.look.digits))
        for text, value in self.values.items():
            self._rows[text][1].setText(write(value))

    def rows(self) -> list[Row]:
        return [(text, self.values.get(text)) for text in self._rows]
