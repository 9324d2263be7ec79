"""The main window: it lays the panels out, connects them to one session, and is the features' `Host`."""

from typing import Literal

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from linviz.document import Demo, Player, Session
from linviz.engine import Run
from linviz.errors import InputError
from linviz.resources import resource
from linviz.ui.appearance import apply_theme
from linviz.ui.commands import add_edit_menu, add_run_menu, add_view_menu
from linviz.ui.debugger.debugger import Debugger
from linviz.ui.event_loop import QtLoop
from linviz.ui.export.exports import Exports
from linviz.ui.files.documents import Documents
from linviz.ui.help_menu.menu import add_help_menu
from linviz.ui.host import Panes
from linviz.ui.layouts import Grow, column, framed, order_as_laid_out, row, splitter
from linviz.ui.lessons.lessons_menu import Lessons
from linviz.ui.menus import Menus
from linviz.ui.own_rule.own_rule import OwnRule
from linviz.ui.panels.explain import ExplainPanel
from linviz.ui.panels.notice import Notice
from linviz.ui.panels.plot_card import MainCard, PlotCard
from linviz.ui.panels.sidebar import Sidebar
from linviz.ui.panels.timeline import Timeline
from linviz.ui.point_table import PointTable
from linviz.ui.results.results import Results
from linviz.ui.settings import settings
from linviz.ui.what_if.compare import Compare
from linviz.ui.widgets import MOVING_KEYS, keep_keys


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, demo: Demo, run: Run | None = None) -> None:
        super().__init__()
        self.settings = settings()
        self._theme = str(self.settings.value("theme", "system"))
        apply_theme(self, self._theme)
        self.setWindowTitle("linviz")
        self.setWindowIcon(QIcon(str(resource("icons/linviz.svg"))))
        self.setAcceptDrops(True)

        self.session = session = Session(QtLoop(self), demo, run)
        self.player = Player(session)
        self.player.motion = self.settings.value("motion", "on") != "off"
        self.menus = Menus(self)
        for title in ("File", "Edit", "Run", "View"):
            self.menus.menu(title)
        self.main_card = MainCard(self.player)
        self.notice = Notice(self.main_card)
        self.files = Documents(self, session, self.menus, self.notice, self.settings)
        self.sidebar = Sidebar(session, self.files.choose_and_open, self.files.review)
        self.small_cards = [PlotCard(self.player, slot) for slot in ("left", "right")]
        self.small_plots = framed(row(*self.small_cards, gap=8))
        self.explain = ExplainPanel(session)
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.setFocusProxy(None)  # type: ignore[arg-type]  # or Tab would reach the bar twice
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setAccessibleName("Tabs of the right panel")
        keep_keys(self.tabs.tabBar(), MOVING_KEYS)
        self.tabs.addTab(self.explain, "Explain")
        self._right = column(Grow(self.tabs), margin=1)
        self._on_the_right: QWidget = self.tabs
        self.right_panel = framed(self._right, "card")
        self._table: PointTable | None = None
        self.files.table_wanted.connect(self.show_table)
        self.files.drawing_wanted.connect(self.sidebar.draw)
        self._panels = {"left panel": self.sidebar, "small plots": self.small_plots, "right panel": self.right_panel}
        add_edit_menu(self, self.show_table)
        add_run_menu(self, self.sidebar.choose_algorithm)
        add_view_menu(self, self._panels, self.set_theme)
        self.timeline: Timeline = Timeline(self.player, self.menus.actions)
        self._lay_out()
        self.debugger = Debugger(self)
        self.compare = Compare(self)
        self.results = Results(self)
        self.own_rule = OwnRule(self)
        self.lessons = Lessons(self)
        self.exports = Exports(self, self.compare.pins.overlay)
        add_help_menu(self)
        self.menus.separate("File")
        self.menus.add("File", "quit", "Quit", "Ctrl+Q", "Close linviz.", self.close)

        self.menus.check("theme", self._theme)
        self.explain.told.connect(self.timeline.tell)
        self.timeline.tell(self.explain.story)
        session.refused.receive(self._refuse)
        session.noticed.receive(self.notice.say)
        session.changed.connect(self.notice.hide)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.own_rule.start()
        self.main_card.plot.setFocus()

    def _lay_out(self) -> None:
        self.sidebar.setMinimumWidth(200)
        self.right_panel.setMinimumWidth(280)
        self.small_plots.setMinimumHeight(130)
        plots = splitter(Qt.Orientation.Vertical, {self.main_card: 720, self.small_plots: 265})
        panels = splitter(Qt.Orientation.Horizontal, {self.sidebar: 230, plots: 660, self.right_panel: 350}, 1)
        self._splitters = {"plots": plots, "panels": panels}
        self._panes: Panes | None = None
        self._usual: tuple[dict[str, bool], dict[str, QByteArray]] = {}, {}  # the panels and splitters to go back to
        self._body = column(panels, self.timeline, gap=8, margin=8)
        self._backdrop = framed(self._body, "backdrop")
        self.setCentralWidget(self._backdrop)
        room = self.screen().availableSize()
        self.resize(min(1440, room.width()), min(900, room.height() - 30))  # the title bar is not counted
        if self.width() < 1200:  # on a small projector, the plot needs what the side panels can spare
            panels.setSizes([210, self.width() - 545, 305])
        if isinstance(saved := self.settings.value("geometry"), QByteArray):
            self.restoreGeometry(saved)
        for name, parts in self._splitters.items():
            if isinstance(saved := self.settings.value(name), QByteArray):
                parts.restoreState(saved)
        for name in self._panels:
            if self.settings.value(name) == "hidden":
                self.menus.actions[name].trigger()

    def seek(self, step: int) -> None:
        """Jump to a step, with no tween. A negative one counts from the end."""
        if self.session.run is not None:
            self.player.jump(self.session.run[step].step)

    @property
    def step(self) -> int:
        return self.session.step

    def add_tab(self, title: str, page: QWidget) -> None:
        self.tabs.addTab(page, title)

    def show_tab(self, page: QWidget) -> None:
        if not (switch := self.menus.actions["right panel"]).isChecked():
            switch.trigger()
        self.tabs.setCurrentWidget(page)

    def cover_tabs(self, page: QWidget | None) -> None:
        if (page := page or self.tabs) is not self._on_the_right:
            self._on_the_right.hide()
            self._right.addWidget(page, 1)
            self._on_the_right = page
            page.show()
            if page is not self.tabs:
                self._switch_panels({"right panel": True})

    def add_panel(self, place: Literal["top", "above plot", "above tabs"], panel: QWidget) -> None:
        layouts = {"top": (self._body, 0), "above plot": (self.main_card.body, 1), "above tabs": (self._right, 0)}
        layouts[place][0].insertWidget(layouts[place][1], panel)

    def show_panels(self, shown: bool) -> None:
        self.menuBar().setVisible(shown)
        self._backdrop.setVisible(shown)

    def show_panes(self, panes: Panes | None) -> None:
        plots, panels = self._splitters["plots"], self._splitters["panels"]
        if self._panes is not None:
            for pane in (self._panes.beside, self._panes.below):
                pane.setParent(self)  # which hides it, and takes it out of its splitter
            self._switch_panels(self._usual[0])
            for name, state in self._usual[1].items():
                self._splitters[name].restoreState(state)
        self._panes = panes
        if panes is not None:
            shown = {name: self.menus.actions[name].isChecked() for name in self._panels}
            self._usual = shown, {name: parts.saveState() for name, parts in self._splitters.items()}
            self._switch_panels(dict.fromkeys(self._panels, False))
            panels.insertWidget(1, panes.beside)
            panels.setStretchFactor(1, 1)
            plots.insertWidget(1, panes.below)
            panes.beside.show()
            panes.below.show()
            width, height = self.width() - 24, self.height() - 125
            panels.setSizes([230, int(0.45 * width), int(0.55 * width), 330])
            plots.setSizes([height - 235, 235, 150])
        self.timeline.lend(panes and panes.transport, panes and panes.position)

    def show_run(self, shown: bool) -> None:
        self.main_card.setVisible(shown)
        self.timeline.set_usable(shown)
        over = self.main_card if shown or self._panes is None else self._panes.below
        if self.notice.parentWidget() is not over:
            self.notice.setParent(over)

    def _switch_panels(self, shown: dict[str, bool]) -> None:
        for name, wanted in shown.items():
            if self.menus.actions[name].isChecked() != wanted:
                self.menus.actions[name].trigger()

    def choose_data(self, name: str) -> None:
        self.sidebar.choose_data(name)

    def _refuse(self, error: InputError) -> None:
        if not (self.sidebar.refuse(error) and self.sidebar.isVisible()):
            self.notice.say(str(error), bad=True, remedy=self.files.remedy(error))

    def show_table(self) -> None:
        self._table = self._table or PointTable(self, self.session)
        self._table.show()
        self._table.activateWindow()

    def set_theme(self, name: str) -> None:
        self._theme = name
        self.settings.setValue("theme", name)
        self.menus.check("theme", name)
        self._restyle()
        self.session.redraw()

    def _restyle(self) -> None:
        apply_theme(self, self._theme)

    def focusNextPrevChild(self, forward: bool) -> bool:
        if (focused := self.focusWidget()) is not None and not focused.isVisible():
            # Qt passes the focus on from a widget that is hidden. On a button, Space would no longer play.
            self.main_card.plot.setFocus()
            return True
        order_as_laid_out(self.centralWidget())
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_close():
            event.ignore()
            return
        self.player.pause()
        self.own_rule.shut_down()
        self.session.close()
        self.show_panes(None)
        self.files.autosave.close()
        self.settings.setValue("geometry", self.saveGeometry())
        for name, parts in self._splitters.items():
            self.settings.setValue(name, parts.saveState())
        for name in self._panels:
            self.settings.setValue(name, "shown" if self.menus.actions[name].isChecked() else "hidden")
        self.settings.sync()
        event.accept()
        self.closed.emit()
