"""The debugger's menus and tabs."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from linviz.debug.breakpoints import Breakpoint, on_line
from linviz.narration import narrator
from linviz.ui.debugger.breakpoints import Breakpoints
from linviz.ui.debugger.lines import LineStepper
from linviz.ui.host import Host
from linviz.ui.widgets import LazyPage


class Debugger(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host.window())
        self._host, self._session, self._plot = host, host.session, host.main_card.plot
        self.lines = LineStepper(host.player, host.explain)
        self.breakpoints = Breakpoints(self, host.player, self.lines)
        self._inspect_tab, self._breakpoints_tab = LazyPage(self._inspect_panel), LazyPage(self._breakpoints_panel)
        host.add_tab("Inspect", self._inspect_tab)
        host.add_tab("Breakpoints", self._breakpoints_tab)
        self._plot.overlays += [self.breakpoints.overlay, self.lines.overlay]
        host.main_card.tools.point_clicked.connect(self._point_clicked)
        host.explain.code.gutter_clicked.connect(self.toggle_line)
        self.breakpoints.changed.connect(self._follow_breakpoints)
        self.breakpoints.counted.connect(self._follow_tally)
        self.breakpoints.said.connect(self._say)
        self.breakpoints.landed.connect(self._announce)
        self._add_actions()
        self.breakpoints.follow()

    def _add_actions(self) -> None:
        session, menus, lines, breakpoints = self._session, self._host.menus, self.lines, self.breakpoints
        add = partial(menus.add, "Run")
        menus.separate("Run")
        add("next line", "Next line", "Down", "Forward by one line.", partial(lines.move, 1))
        add("last line", "Previous line", "Up", "Back by one line.", partial(lines.move, -1))
        add("continue", "Continue to the next hit", "F8", "Forward to a breakpoint.", partial(breakpoints.go_on, 1))
        add("continue back", "Continue backward", "Shift+F8", "Back to a breakpoint.", partial(breakpoints.go_on, -1))
        add = partial(menus.add, "Run/Breakpoints")
        add("break on line", "On the lit line", "F9", "Set or remove a breakpoint there.", self.toggle_line)
        add("break on point", "On the picked point", "B", "Set or remove a breakpoint on it.", self.toggle_point)
        add("break on condition", "On a condition…", "Ctrl+B", "Stop wherever it is true.", self._ask_for_condition)
        add("clear breakpoints", "Remove all", "", "Remove every breakpoint.", lambda: session.amend(breakpoints=()))
        menus.separate("View")
        add, show = partial(menus.add, "View"), self._host.show_tab
        add("inspect", "Inspect", "Ctrl+3", "Variables, rows, steps and gradient.", partial(show, self._inspect_tab))
        add("breakpoints", "Breakpoints", "Ctrl+4", "Breakpoints and watches.", partial(show, self._breakpoints_tab))
        menus.separate("Edit")
        menus.add("Edit", "copy panel", "Copy the right panel", "Ctrl+C", "Copy what its open tab shows.", self.copy)

    def _inspect_panel(self) -> QWidget:
        from linviz.ui.debugger.inspect_panel import InspectPanel

        self.inspect = InspectPanel(self._host.player)
        return self.inspect

    def _breakpoints_panel(self) -> QWidget:
        from linviz.ui.debugger.breakpoints_panel import BreakpointsPanel

        self.panel = BreakpointsPanel(self._host.player, self.breakpoints)
        return self.panel

    def copy(self) -> None:
        from linviz.ui.debugger.copying import pasteable

        if self._inspect_tab.isVisible():
            self.inspect.copy()
        elif self._breakpoints_tab.isVisible():
            self.panel.copy()
        elif not self._host.explain.isHidden():
            story = self._host.explain.story
            formula = [(f"{line.left} {line.right}",) for line in story.formula]
            QApplication.clipboard().setText(pasteable([(story.headline,), (story.detail,), *formula, *story.facts]))
            self._session.notify("Copied this step's explanation.")

    def _ask_for_condition(self) -> None:
        self._host.show_tab(self._breakpoints_tab)
        self._breakpoints_tab.refresh()
        self.panel.choose_kind("condition")
        self.panel.field.setFocus()

    def toggle_line(self, line: str | None = None) -> None:
        run, explain = self._session.run, self._host.explain
        if run is not None:
            words, line = narrator(run), line or explain.story.line
            exact = line == explain.story.line or line in explain.code.dots
            self.breakpoints.toggle(on_line(words.code, line if exact else words.inside_loops(line)))

    def _point_clicked(self) -> None:
        if self._breakpoints_tab.isVisible():
            self.toggle_point()

    def toggle_point(self) -> None:
        if self._session.look.row:
            self.breakpoints.toggle(Breakpoint(kind="row", value=str(self._session.look.row)))
        else:
            self._say("Pick a point first: click it on the plot, or click its row in Inspect.")

    def _follow_breakpoints(self) -> None:
        listing, suited = self._host.explain.code, self.breakpoints.suited()
        listing.dots = {meaning.line: each.enabled for each, meaning in suited.items() if meaning.line is not None}
        listing.update()
        self._plot.refresh()

    def _follow_tally(self) -> None:
        scrubber, tally = self._host.timeline.scrubber, self.breakpoints.tally
        scrubber.hits = () if tally is None else tally.marks
        scrubber.update()

    def _announce(self, hit: str) -> None:
        """Not as a notice, which would cover the plot just when it matters."""
        shown = self.panel.status if self._breakpoints_tab.isVisible() else self._host.timeline.status
        shown.setText(hit)

    def _say(self, text: str) -> None:
        if self._breakpoints_tab.isVisible():
            self.panel.status.setText(text)
        else:
            self._session.notify(text)
