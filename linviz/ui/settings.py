"""Where linviz keeps its own files: settings, unsaved work and the log."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def own_folder() -> Path:
    """LINVIZ_HOME moves it, for instance onto a memory stick."""
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "linviz")
    return Path(os.environ.get("LINVIZ_HOME") or usual)


def settings() -> QSettings:
    return QSettings(str(own_folder() / "settings.ini"), QSettings.Format.IniFormat)
