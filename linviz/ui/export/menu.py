"""Export and Copy picture, in the File menu."""

from functools import partial

from PySide6.QtWidgets import QDialog

from linviz.ui.export.exports import Exports
from linviz.ui.host import Host
from linviz.views.view import Overlay


class ExportMenu(Exports):
    def __init__(self, host: Host, pins: Overlay) -> None:
        super().__init__(host, pins)
        add = partial(host.menus.add, "File")
        host.menus.separate("File")
        add("export", "Export…", "Ctrl+E", "Write a picture, pages, a film or a table.", self.ask)
        add("copy picture", "Copy picture", "Ctrl+Shift+C", "Copy this step, to paste into a slide.", self.copy)

    def ask(self) -> QDialog | None:
        from linviz.ui.export.dialog import ExportDialog

        if self._nothing_to_show():
            return None
        self._host.player.pause()
        dialog = ExportDialog(self._host.window(), self)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog
