"""The Help menu."""

from functools import partial

from linviz.ui.help_menu.errors import log_path, show_log
from linviz.ui.host import Host


def add_help_menu(host: Host) -> None:
    def show_help(page: int) -> None:
        from linviz.ui.help_menu.pages import HelpWindow

        dialog = host.window().findChild(HelpWindow) or HelpWindow(host.window(), host.menus.bar)
        dialog.finished.connect(dialog.deleteLater)
        dialog.tabs.setCurrentIndex(page)
        dialog.show()
        dialog.activateWindow()

    def open_log() -> None:
        if log_path().is_file() and log_path().stat().st_size:
            show_log()
        else:
            host.notice.say("The log is empty: nothing has gone wrong.")

    add = partial(host.menus.add, "Help")
    add("shortcuts", "Shortcuts", "F1", "List every key.", partial(show_help, 0))
    add("credits", "Credits and licences", "", "Who made the data, font and libraries.", partial(show_help, 1))
    add("log", "Open the error log", "", "The details of unexpected errors.", open_log)
