"""The Compare menu and its tab, whose pages are made when it is first shown."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from linviz.document.pinning import fork_words
from linviz.ui.host import Host
from linviz.ui.layouts import column, row, scrolling
from linviz.ui.what_if.pins import Pins
from linviz.ui.what_if.side_by_side import SideBySide
from linviz.ui.widgets import Page, button, label, put

if TYPE_CHECKING:
    from linviz.ui.what_if.runs_page import RunsPage
    from linviz.ui.what_if.sweep_page import SweepPage

_PAGES = {
    "runs": ("Forks and pins", "Play several runs together."),
    "sweep": ("Sweeps", "Run many values of one option, or many seeds."),
}


class Compare(Page):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.setAccessibleName("Compare")
        self._host, self._page = host, "runs"
        self._switches = {name: button(*_PAGES[name], partial(self._turn_to, name), checkable=True) for name in _PAGES}
        self._body = column(row(*self._switches.values()), gap=10, margin=(12, 8, 12, 10))
        self.setLayout(column(scrolling(self._body)))
        self.pins = pins = Pins(self, host.player, lambda: self.isVisible() and self._page == "runs")
        self.beside = SideBySide(host.main_card, pins)
        self.fork_note = label(style="small", wrap=True)
        self.fork_note.setContentsMargins(12, 2, 10, 4)
        host.add_tab("Compare", self)
        host.add_panel("above plot", self.fork_note)
        host.main_card.plot.overlays.append(pins.overlay)

        add = partial(host.menus.add, "Compare")
        add("fork", "Fork here", "Ctrl+K", "Pin this run, and start another from this step's weights.", pins.fork)
        add("pin", "Pin this run", "Ctrl+P", "Keep it, to compare others with.", pins.pin)
        add("side by side", "Side by side", "Ctrl+D", "Give each pin its own plot.", pins.set_side_by_side, False)
        host.menus.separate("Compare")
        add("sweep", "Sweep", "Ctrl+Shift+W", "Run many seeds, or many values of one option.", self.begin_sweep)
        add("compare", "Show the Compare tab", "Ctrl+5", "Forks, pins and sweeps.", partial(host.show_tab, self))
        pins.added.connect(partial(self._turn_to, "runs", show=True))
        host.session.changed.connect(self._follow)
        self._follow()
        pins.follow()

    @cached_property
    def runs(self) -> RunsPage:
        from linviz.ui.what_if.runs_page import RunsPage

        self._body.addWidget(page := RunsPage(self.pins), 1)
        return page

    @cached_property
    def sweep(self) -> SweepPage:
        from linviz.ui.what_if.sweep_page import SweepPage

        self._body.addWidget(page := SweepPage(self._host.session), 1)
        return page

    def _follow(self) -> None:
        demo = self._host.session.shown
        self._host.menus.actions["side by side"].setChecked(demo.side_by_side)
        note = f"This run was {fork_words(demo.fork)}, and counts its own steps from 0." if demo.fork else ""
        put(self.fork_note, note)

    def refresh(self) -> None:
        self._turn_to(self._page)

    def _turn_to(self, page: str, show: bool = False) -> None:
        if show:
            self._host.show_tab(self)
        self._page = page
        for name, switch in self._switches.items():
            switch.setChecked(name == page)
        self.runs.setVisible(page == "runs")
        self.sweep.setVisible(page == "sweep")

    def begin_sweep(self) -> None:
        self._turn_to("sweep", show=True)
        self.sweep.begin()
