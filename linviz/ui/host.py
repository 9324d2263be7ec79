"""All that a feature may use of the window. It adds to lists, and never replaces what another has set.

Its menus go through `menus`, and its panels through the methods here. It can also add to `main_card.plot.tools` and
`.overlays` and `.lenses`, `session.preparers`, `player.gates` and `.step_handlers`, and `files.openers` and `.guards`.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from linviz.document import Player, Session
from linviz.ui.files.documents import Documents
from linviz.ui.menus import Menus
from linviz.ui.panels.explain import ExplainPanel
from linviz.ui.panels.notice import Notice
from linviz.ui.panels.plot_card import MainCard, PlotCard
from linviz.ui.panels.timeline import Timeline


class Panes(NamedTuple):
    """Another layout round the large plot. The usual panels fold away for it, and can be called back."""

    beside: QWidget
    below: QWidget
    transport: QWidget  # in place of the timeline's buttons
    position: Callable[[], tuple[str, str]]  # in place of its counter: the words now, and the widest that they get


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

    def cover_tabs(self, page: QWidget | None) -> None:
        """Show a page in place of the right panel's tabs, or with None the tabs again."""

    def add_panel(self, place: Literal["top", "above plot", "above tabs"], panel: QWidget) -> None: ...

    def show_panes(self, panes: Panes | None) -> None:
        """None brings back the usual layout, as it was."""

    def show_run(self, shown: bool) -> None:
        """With panes, the plot and the timeline can stand aside while the run on stage has nothing to do with them."""

    def choose_data(self, name: str) -> None:
        """A generator or a built-in data set, as if from the left panel."""

    def show_panels(self, shown: bool) -> None:
        """The menu bar and every panel, which a presentation hides."""
