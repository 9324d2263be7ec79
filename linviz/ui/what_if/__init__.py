"""What if: fork a run, pin runs and play them together, and sweep an option."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from linviz.demo.pinning import fork_words, forked, other_pins, pinned, unpinned, with_pin_opened
from linviz.errors import InputError
from linviz.ui.what_if.side_by_side import SideBySide
from linviz.ui.what_if.tab import CompareTab
from linviz.ui.what_if.together import Together
from linviz.ui.widgets import label

if TYPE_CHECKING:
    from linviz.ui.window import MainWindow


def install(window: MainWindow) -> WhatIf:
    return WhatIf(window)


class WhatIf(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.tab = CompareTab(self)
        self.together = Together(window.player, lambda: self.tab.shows_runs and bool(self.session.shown.pins))
        self.beside = SideBySide(window.main_card, self.together, self.open_pin)
        window.tabs.addTab(self.tab, "Compare")
        window.main_card.plot.overlays.append(self.together.overlay)
        self.fork_note = label(style="small", wrap=True)
        self.fork_note.setContentsMargins(12, 2, 10, 4)
        window.main_card.body.insertWidget(1, self.fork_note)

        add = partial(window.menus.add, "Compare")
        add("fork", "Fork here", "Ctrl+K", "Pin this run, and start another from this step's weights.", self.fork)
        add("pin", "Pin this run", "Ctrl+P", "Keep it, to compare others with.", self.pin)
        tip = "Give each pinned run a plot of its own."
        self._beside = add("side by side", "Side by side", "Ctrl+D", tip, self.set_side_by_side, False)
        window.menus.separate("Compare")
        add("sweep", "Sweep", "Ctrl+Shift+W", "Run many seeds, or many values of one option.", self.sweep)
        add("compare", "Show the Compare tab", "Ctrl+5", "Forks, pins and sweeps.", self.show)
        self.session.changed.connect(self._follow)
        self._follow()
        self.together.follow()

    def _follow(self) -> None:
        demo = self.session.shown
        self._beside.setChecked(demo.side_by_side)
        self.fork_note.setText(
            f"This run was {fork_words(demo.fork)}, and counts its own steps from 0." if demo.fork else ""
        )
        self.fork_note.setVisible(demo.fork is not None)

    def show(self, page: str | None = None) -> None:
        if not self.window.menus.actions["right panel"].isChecked():
            self.window.menus.actions["right panel"].trigger()
        self.window.tabs.setCurrentWidget(self.tab)
        if page is not None:
            self.tab.turn_to(page)

    def _has_run(self) -> bool:
        if self.session.run is None:
            self.session.noticed.emit("There is no run yet. Add some points first.")
        return self.session.run is not None

    def fork(self) -> None:
        try:
            if self._has_run():
                self.window.player.pause()
                self.session.change(forked(self.session.shown, self.session.moment(True).state), about=("start",))
                self.show("runs")
        except InputError as problem:
            self.session.refused.emit(problem)

    def pin(self) -> None:
        try:
            if self._has_run():
                demo, pin = pinned(self.session.demo)
                if demo.pins == self.session.demo.pins:
                    self.session.noticed.emit(f"This run is already pinned, as {pin.name}.")
                else:
                    self.session.amend(pins=demo.pins)
                self.show("runs")
        except InputError as problem:
            self.session.refused.emit(problem)

    def unpin(self, name: str) -> None:
        demo = unpinned(self.session.demo, name)
        self.session.amend(pins=demo.pins, fork=demo.fork)

    def open_pin(self, name: str) -> None:
        demo = self.session.demo
        for pin in demo.pins:
            if pin.name == name:
                self.session.change(with_pin_opened(demo, pin))

    def set_side_by_side(self, on: bool) -> None:
        self.session.amend(side_by_side=on)
        if on and not other_pins(self.session.demo):
            self.session.noticed.emit("Pinned runs will be shown beside this one, once it differs from them.")

    def sweep(self) -> None:
        self.show("sweep")
        self.tab.sweep.begin()
