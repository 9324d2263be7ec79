"""Pictures, pages, films and tables of a demo. Importing this imports no Qt, so a table needs none."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linviz.ui.export.commands import Exports
    from linviz.ui.window import MainWindow


def install(window: MainWindow) -> Exports:
    from linviz.ui.export.commands import Exports

    return Exports(window)
