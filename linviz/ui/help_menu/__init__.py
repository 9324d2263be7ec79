"""The Help menu, and what happens on an unexpected error."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from linviz.ui.help_menu.errors import log_path, show_log

if TYPE_CHECKING:
    from linviz.ui.window import MainWindow


def install(window: MainWindow) -> None:
    add = partial(window.menus.add, "Help")
    add("shortcuts", "Shortcuts", "F1", "List every key.", partial(_show_help, window, 0))
    add("credits", "Credits and licences", "", "Who made the data, font and libraries.", partial(_show_help, window, 1))
    add("log", "Open the error log", "", "The details of unexpected errors.", partial(_show_log, window))


def _show_help(window: MainWindow, page: int) -> None:
    from linviz.ui.help_menu.pages import HelpWindow

    dialog = window.findChild(HelpWindow) or HelpWindow(window)
    dialog.finished.connect(dialog.deleteLater)
    dialog.tabs.setCurrentIndex(page)
    dialog.show()
    dialog.activateWindow()


def _show_log(window: MainWindow) -> None:
    if log_path().is_file() and log_path().stat().st_size:
        show_log()
    else:
        window.notice.say("The log is empty: nothing has gone wrong.")
