"""Give the application its theme."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from linviz.resources import resource
from linviz.ui.drawing.theme import COLOURS, Theme, font

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window,),
    "paper": (_Role.Base, _Role.Button, _Role.HighlightedText),
    "well": (_Role.AlternateBase,),
    "ink": (_Role.WindowText, _Role.Text, _Role.ButtonText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Link, _Role.Accent),
}


def apply_theme(window: QWidget, name: str) -> None:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = Theme(name == "dark" or (name != "light" and system_is_dark))
    palette = QPalette(theme.colour("window"))
    for colour, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, theme.colour(colour))
    QApplication.setPalette(palette)
    QApplication.setFont(font(13))
    colours, sheet = {role: theme.hex(role) for role in COLOURS}, Template(resource("style.qss").read_text("utf-8"))
    window.setStyleSheet(sheet.safe_substitute(colours, icons=resource("icons").as_posix()))
