"""The Breakpoints tab."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QWidget

from linviz.data import counted
from linviz.debug.breakpoints import KINDS, Breakpoint, event_tests, on_line, title, whole_number
from linviz.debug.expressions import vocabulary
from linviz.debug.sheets import Row
from linviz.document import Player
from linviz.errors import InputError
from linviz.narration import narrator
from linviz.ui.debugger.breakpoints import Breakpoints
from linviz.ui.debugger.copying import pasteable
from linviz.ui.debugger.entry import Entry, listed_item
from linviz.ui.debugger.watches import Watches
from linviz.ui.layouts import Grow, column, empty, framed, row, scrolling, sized
from linviz.ui.widgets import button, check_box, combo, fill, label

_HELP = {
    "row": "Or click a point on the plot while this tab is open.",
    "line": "Or click to the left of a line in Explain.",
    "event": "",
}


class BreakpointsPanel(QWidget):
    def __init__(self, player: Player, breakpoints: Breakpoints) -> None:
        super().__init__()
        self.session, self._breakpoints = player.session, breakpoints
        self.kind = "condition"
        self.boxes: dict[Breakpoint, QCheckBox] = {}
        self._counts: dict[Breakpoint, QLabel] = {}
        self._stale = True
        back = button("Previous hit", "Continue backward to a breakpoint. (Shift+F8)", partial(breakpoints.go_on, -1))
        on = button("Next hit", "Continue to a breakpoint. (F8)", partial(breakpoints.go_on, 1))
        self.status = label(style="small", wrap=True, minimumHeight=18)
        self._list = column(gap=0)
        self.kinds = sized(combo("Kind of breakpoint", "What the new breakpoint stops on.", self.choose_kind), 98)
        self.choices = combo("Row or event", "Where the new breakpoint stops.", lambda value: None)
        self.entry = Entry(self._add, "breakpoint", "", self.kinds, self.choices)
        self.field = self.entry.field
        self.choices.setSizePolicy(self.field.sizePolicy())  # it stands in for the field, and takes its room
        self._help = label(style="small", wrap=True)
        self.watches = Watches(player)
        listing = label("BREAKPOINTS", "heading"), self._list, self.entry, self._help
        body = column(row(back, on), self.status, *listing, self.watches, None, margin=(12, 10, 12, 10))
        self.setLayout(column(scrolling(body)))
        breakpoints.changed.connect(self._follow)
        breakpoints.counted.connect(self._count)
        self.session.stepped.connect(self.status.clear)
        self.session.renotated.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._follow()
        self._count()

    def choose_kind(self, kind: object) -> None:
        self.kind, run = str(kind), self.session.run
        options = []
        if run is not None and kind == "event":
            options = [(title(Breakpoint(kind="event", value=name), run), name) for name in event_tests(run)]
        elif run is not None and kind == "line":
            code, listing = narrator(run).code, narrator(run, self.session.look.write).listing
            options = [(on_line(listing, line).value[:80], on_line(code, line).value) for line in code if code[line]]
        chosen = self.choices.currentData()
        fill(self.kinds, [(KINDS[name], name) for name in ("condition", "event", "row", "line")], kind)
        fill(self.choices, options, chosen)
        self.choices.setCurrentIndex(max(0, self.choices.currentIndex()))
        self.choices.setVisible(kind in ("event", "line"))
        self.field.setVisible(kind in ("condition", "row"))
        example = "errors < 3" if run is None or "errors" in run.stepper.measures() else "angle < 0.5"
        self.field.setPlaceholderText("Row number" if kind == "row" else example)
        self._help.setText(_HELP.get(self.kind, f"Names: {vocabulary(run)}." if run else ""))
        self.entry.complain("")

    def _add(self) -> None:
        value = " ".join(self.field.text().split()) if self.choices.isHidden() else self.choices.currentData() or ""
        if self.kind == "row":
            if not whole_number(value):
                raise InputError("Type a row's number, counting from 1.")
            value = str(whole_number(value))
        self._breakpoints.add(Breakpoint(kind=self.kind, value=value))

    def _follow(self) -> None:
        self._stale = not self.isVisible()
        if self._stale:
            return
        focused = [box.hasFocus() for box in self.boxes.values()]
        empty(self._list)
        self.boxes, self._counts = {}, {}
        for each, meaning in self._breakpoints.meanings.items():
            name = title(each, self.session.run, self.session.look.write)
            tip, enable = "Untick it to keep it without stopping.", partial(self._breakpoints.enable, each)
            box = self.boxes[each] = check_box("", name, tip, enable)
            box.setChecked(each.enabled)
            self._counts[each] = label(style="small")
            problem = meaning if isinstance(meaning, str) else ""
            named = row(box, Grow(label(name, wrap=True)), gap=0)
            remove = partial(self._breakpoints.remove, each)
            self._list.addWidget(listed_item(name, framed(named), self._counts[each], remove, problem))
        for box, had_focus in zip(self.boxes.values(), focused, strict=False):
            if had_focus:
                box.setFocus()
        self.choose_kind(self.kind)
        self.status.clear()

    def _count(self) -> None:
        tally = self._breakpoints.tally
        for each, shown in self._counts.items():
            count = self._breakpoints.count(each)
            more = "" if tally is None or tally.complete else " so far"
            text = "never hit" if not (count or more) else counted(count or 0, "step") + more
            shown.setText("" if count is None else text)

    def copy(self) -> None:
        hits: list[Row] = [
            (title(each, self.session.run, self.session.look.write), self._breakpoints.count(each))
            for each in self.boxes
        ]
        rows = [("Breakpoint", "Steps that hit it"), *hits, ("Watch", "Value"), *self.watches.rows()]
        QApplication.clipboard().setText(pasteable(rows))
        self.session.notify("Copied the breakpoints and watches.")
