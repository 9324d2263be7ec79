"""The Compare tab. Its pages are made when it is first shown."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from linviz.ui.widgets import button, column, row, scrolling

if TYPE_CHECKING:
    from linviz.ui.what_if import WhatIf
    from linviz.ui.what_if.runs_page import RunsPage
    from linviz.ui.what_if.sweep_page import SweepPage


class CompareTab(QWidget):
    def __init__(self, what_if: WhatIf) -> None:
        super().__init__()
        self.setAccessibleName("Compare")
        self._what_if, self._page = what_if, "runs"
        self._switches = {
            name: button(title, tip, partial(self.turn_to, name))
            for name, title, tip in (
                ("runs", "Forks and pins", "Play several runs together."),
                ("sweep", "Sweeps", "Run many values of one option, or many seeds."),
            )
        }
        self._body = column(row(*self._switches.values()), gap=10)
        self._body.setContentsMargins(12, 8, 12, 10)
        self.setLayout(column(scrolling(self._body)))

    @cached_property
    def runs(self) -> RunsPage:
        from linviz.ui.what_if.runs_page import RunsPage

        return RunsPage(self._what_if)

    @cached_property
    def sweep(self) -> SweepPage:
        from linviz.ui.what_if.sweep_page import SweepPage

        return SweepPage(self._what_if.session)

    @property
    def shows_runs(self) -> bool:
        return self.isVisible() and self._page == "runs"

    def showEvent(self, event: QShowEvent) -> None:
        self.turn_to(self._page)

    def turn_to(self, page: str) -> None:
        if self.runs.parent() is None:
            self._body.addWidget(self.runs, 1)
            self._body.addWidget(self.sweep, 1)
        self._page = page
        for name, switch in self._switches.items():
            switch.setCheckable(True)
            switch.setChecked(name == page)
        self.runs.setVisible(page == "runs")
        self.sweep.setVisible(page == "sweep")
