"""The buttons that take the place of the timeline's own while code is open."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from linviz.document import Player
from linviz.ui.layouts import row, sized
from linviz.ui.panels.timeline import icon
from linviz.ui.widgets import action_button, current_theme, rename

# action: (text, accessible name, the way that its arrow points)
_BUTTONS = {
    "back": ("Update", "Back by one update", -1),
    "last line": ("Line", "Back by one line", -1),
    "play": ("Play", "Play", 0),
    "next line": ("Line", "Forward by one line", 1),
    "step into": ("Into", "Into the call", 0),
    "step out": ("Out", "Out of this function", 0),
    "step": ("Update", "Forward by one update", 1),
}


class Transport(QFrame):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("clear")
        self._player = player
        self.buttons = {}
        for name, (text, spoken, way) in _BUTTONS.items():
            made = action_button(text, actions[name], "primary" if name == "play" else "", iconSize=QSize(10, 10))
            made.setAccessibleName(spoken)
            made.setText({1: f"{text} ", -1: f" {text}", 0: text}[way])  # Qt leaves an icon no room
            if way > 0:
                made.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the arrow follows the word
            self.buttons[name] = sized(
                made, 82 if name in ("back", "step") else 66 if way or name == "play" else 46, 32
            )
        self.setLayout(row(*self.buttons.values(), gap=5, margin=(0, 0, 0, 3)))
        player.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        rename(self.buttons["play"], "Pause" if self._player.direction else "Play")
        for name, (_, _, way) in _BUTTONS.items():
            if way:
                self.buttons[name].setIcon(icon("play" if way > 0 else "reverse", current_theme().colour("ink")))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.layout() is not None:
            self._follow()
        super().changeEvent(event)
