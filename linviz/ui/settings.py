"""Where linviz keeps its own files: settings, unsaved work and the log."""

import os
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QSettings


def own_folder() -> Path:
    """LINVIZ_HOME moves it, for instance onto a memory stick."""
    return Path(os.environ.get("LINVIZ_HOME") or user_data_path("linviz", appauthor=False))


def settings() -> QSettings:
    return QSettings(str(own_folder() / "settings.ini"), QSettings.Format.IniFormat)
