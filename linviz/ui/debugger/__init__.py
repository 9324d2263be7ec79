"""The debugger's part of the window: stepping by line, Inspect, breakpoints and watches."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from linviz.debug.breakpoints import Breakpoint, inside_loops, on_line
from linviz.ui.debugger.lines import LineStepper
from linviz.ui.debugger.stops import Stops
from linviz.ui.plot import Drag
from linviz.ui.widgets import column, framed
from linviz.views.scatter import Scatter

if TYPE_CHECKING:
    from linviz.ui.debugger.breakpoints_panel import BreakpointsPanel
    from linviz.ui.debugger.inspect_panel import InspectPanel
    from linviz.ui.window import MainWindow


def install(window: MainWindow) -> Debugger:
    return Debugger(window)


class Debugger(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session, self._plot = window, window.session, window.main_card.plot
        self.lines = LineStepper(window.player, window.explain)
        self.stops = Stops(window.player, self.lines)
        self._layouts = {name: column() for name in ("Inspect", "Breakpoints")}
        self._tabs = {name: framed(layout) for name, layout in self._layouts.items()}
        for name, tab in self._tabs.items():
            window.tabs.addTab(tab, name)
        window.tabs.currentChanged.connect(self._open_panel)
        self._plot.overlays += [self.stops.overlay, self.lines.overlay]
        self._use_tool, self._plot.pressed = self._plot.pressed, self._press
        window.explain.code.gutter_clicked.connect(self.toggle_line)
        self.stops.changed.connect(self._follow_breakpoints)
        self.stops.counted.connect(self._follow_tally)
        self.stops.said.connect(self._say)
        self.stops.landed.connect(self._announce)
        self._add_actions()
        self.stops.follow()

    def _add_actions(self) -> None:
        menus, lines, stops = self._window.menus, self.lines, self.stops
        add = partial(menus.add, "Run")
        menus.separate("Run")
        add("next line", "Next line", "Down", "Forward by one line of pseudo-code.", partial(lines.move, 1))
        add("last line", "Previous line", "Up", "Back by one line of pseudo-code.", partial(lines.move, -1))
        add("continue", "Continue to the next hit", "F8", "Forward to a breakpoint.", partial(stops.go_on, 1))
        add("continue back", "Continue backward", "Shift+F8", "Back to a breakpoint.", partial(stops.go_on, -1))
        add = partial(menus.add, "Run/Breakpoints")
        add("break on line", "On the lit line", "F9", "Set or remove a breakpoint there.", self.toggle_line)
        add("break on point", "On the picked point", "B", "Set or remove a breakpoint on it.", self.toggle_point)
        add("break on condition", "On a condition…", "Ctrl+B", "Stop wherever it is true.", self._ask_for_condition)
        add("clear breakpoints", "Remove all", "", "Remove every breakpoint.", self._remove_all)
        menus.separate("View")
        add = partial(menus.add, "View")
        add("inspect", "Inspect", "Ctrl+3", "Variables, rows, steps and gradient.", partial(self.show, "Inspect"))
        add("breakpoints", "Breakpoints", "Ctrl+4", "Breakpoints and watches.", partial(self.show, "Breakpoints"))
        menus.separate("Edit")
        menus.add("Edit", "copy panel", "Copy the right panel", "Ctrl+C", "Copy what its open tab shows.", self.copy)

    # The panels are made at first use, to keep launch quick.
    @cached_property
    def inspect(self) -> InspectPanel:
        from linviz.ui.debugger.inspect_panel import InspectPanel

        self._layouts["Inspect"].addWidget(panel := InspectPanel(self._window.player))
        return panel

    @cached_property
    def breakpoints(self) -> BreakpointsPanel:
        from linviz.ui.debugger.breakpoints_panel import BreakpointsPanel

        self._layouts["Breakpoints"].addWidget(panel := BreakpointsPanel(self._window.player, self.stops))
        return panel

    def _open_panel(self) -> InspectPanel | BreakpointsPanel | None:
        tab = self._window.tabs.currentWidget()
        if tab not in self._tabs.values():
            return None
        panel = self.inspect if tab is self._tabs["Inspect"] else self.breakpoints
        panel.show()
        return panel

    def show(self, name: str) -> None:
        if not (switch := self._window.menus.actions["right panel"]).isChecked():
            switch.trigger()
        self._window.tabs.setCurrentWidget(self._tabs[name])

    def copy(self) -> None:
        from linviz.ui.debugger.copying import pasteable

        if (panel := self._open_panel()) is not None:
            panel.copy()
        elif self._window.tabs.currentWidget() is self._window.explain:
            story = self._window.explain.story
            formula = [(f"{line.left} {line.right}",) for line in story.formula]
            QApplication.clipboard().setText(pasteable([(story.headline,), (story.detail,), *formula, *story.facts]))
            self._session.noticed.emit("Copied this step's explanation.")

    def _ask_for_condition(self) -> None:
        self.show("Breakpoints")
        self.breakpoints.choose_kind("condition")
        self.breakpoints.field.setFocus()

    def _remove_all(self) -> None:
        self.stops.remove(*self._session.demo.breakpoints)

    def toggle_line(self, line: int | None = None) -> None:
        run, explain = self._session.run, self._window.explain
        if run is not None:
            line = explain.story.line if line is None else line
            exact = line == explain.story.line or line in explain.code.dots
            self.stops.toggle(on_line(run.stepper.code, line if exact else inside_loops(run.stepper.code, line)))

    def toggle_point(self) -> None:
        if self._session.look.row:
            self.stops.toggle(Breakpoint(kind="row", value=str(self._session.look.row)))
        else:
            self._say("Pick a point first: click it on the plot, or click its row in Inspect.")

    def _press(self, event: QMouseEvent) -> Drag | None:
        """The Move tool picks the point. If it is let go without a drag, that was a click."""
        drag, start, view = self._use_tool(event), event.position(), self._plot.view
        wanted = self._tabs["Breakpoints"].isVisible() and self._window.main_card.tools.tool == "move"
        if not (wanted and event.button() == Qt.MouseButton.LeftButton and isinstance(view, Scatter)):
            return drag
        row = view.data.row_of(self._session.look.row)
        if row is None:
            return drag
        if (self._plot.place(view.positions(self._session.moment(True))[row]) - start).manhattanLength() > 15:
            return drag
        still = True

        def follow(position: QPointF, done: bool) -> None:
            nonlocal still
            still = still and (position - start).manhattanLength() <= 3
            if drag is not None:
                drag(position, done)
            if done and still:
                self.toggle_point()

        return follow

    def _follow_breakpoints(self) -> None:
        listing, suited = self._window.explain.code, self.stops.suited()
        listing.dots = {meaning.line: each.enabled for each, meaning in suited.items() if meaning.line is not None}
        listing.update()
        self._plot.refresh()

    def _follow_tally(self) -> None:
        scrubber, tally = self._window.timeline.scrubber, self.stops.tally
        scrubber.hits = () if tally is None else tally.marks
        scrubber.update()

    def _announce(self, hit: str) -> None:
        """Not as a notice, which would cover the plot just when it matters."""
        shown = self.breakpoints.status if self._tabs["Breakpoints"].isVisible() else self._window.timeline.status
        shown.setText(hit)

    def _say(self, text: str) -> None:
        if self._tabs["Breakpoints"].isVisible():
            self.breakpoints.status.setText(text)
        else:
            self._session.noticed.emit(text)
