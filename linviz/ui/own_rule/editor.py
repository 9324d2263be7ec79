"""Open a rule in the user's editor."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices


def open_in_editor(path: Path) -> bool:
    """On Windows and macOS the usual way to open a .py file may be to run it, so a text editor is asked for."""
    command = {"win32": ["notepad.exe"], "darwin": ["open", "-t"]}.get(sys.platform)
    if command is None:
        return QDesktopServices.openUrl(QUrl.fromLocalFile(path))
    return bool(QProcess.startDetached(command[0], [*command[1:], str(path)])[0])
