"""macOS hands over a double-clicked file as an event, not as an argument."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent


class FinderFiles(QObject):
    """An event filter for the application."""

    def __init__(self, parent: QObject, open_file: Callable[[Path], object]) -> None:
        super().__init__(parent)
        self._open = open_file

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        # Cocoa may also send the script that Python was started with.
        if Path(event.file()) != Path(sys.argv[0]).absolute():
            self._open(Path(event.file()))
        return True
