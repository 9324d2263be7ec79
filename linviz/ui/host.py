"""All that a feature may use of the window. It adds to lists, and never replaces what another has set.

Its menus go through `menus`, and its panels through the methods here. It can also add to `main_card.plot.tools` and
`.overlays`, `session.preparers`, `player.gates` and `.step_handlers`, and `files.openers`.
"""

from typing import Literal, Protocol

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from linviz.document import Player, Session
from linviz.ui.files.documents import Documents
from linviz.ui.menus import Menus
from linviz.ui.panels.explain import ExplainPanel
from linviz.ui.panels.notice import Notice
from linviz.ui.panels.plot_card import MainCard, PlotCard
from linviz.ui.panels.timeline import Timeline


class Host(Protocol):
    session: Session
    player: Player
    settings: QSettings
    menus: Menus
    files: Documents
    notice: Notice
    main_card: MainCard
    small_cards: list[PlotCard]
    explain: ExplainPanel
    timeline: Timeline

    def window(self) -> QWidget:
        """The parent for dialogs and other Qt objects."""

    def add_tab(self, title: str, page: QWidget) -> None:
        """To the right panel."""

    def show_tab(self, page: QWidget) -> None: ...

    def add_panel(self, place: Literal["top", "above plot", "above tabs"], panel: QWidget) -> None: ...

    def show_panels(self, shown: bool) -> None:
        """The menu bar and every panel, which a presentation hides."""
