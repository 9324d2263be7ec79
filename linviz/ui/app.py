"""Open a window, as a program of its own or from someone else's Python."""

import locale
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from linviz.algorithms import PCA
from linviz.document import Demo
from linviz.engine import Run
from linviz.numerics.compiling import no_compiling
from linviz.ui.window import MainWindow

_windows: set[MainWindow] = set()  # an open window lives on even if its caller lets go of it


def application() -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    app = QApplication(["linviz"])
    app.setStyle("Fusion")
    app.setDesktopFileName("linviz")
    return app


def open_window(demo: Demo | None = None, run: Run | None = None) -> MainWindow:
    application()
    window = MainWindow(demo or Demo.example(PCA()), run)
    _windows.add(window)
    window.closed.connect(lambda: _windows.discard(window))
    window.show()
    window.activateWindow()
    return window


def wait_until_closed(window: MainWindow) -> None:
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    with no_compiling():
        loop.exec()


def show_run(run: Run | None, block: bool) -> MainWindow:
    theirs = locale.setlocale(locale.LC_ALL)
    application()
    locale.setlocale(locale.LC_ALL, theirs)  # Qt switches the whole process to the system's
    window = open_window(None if run is None else Demo(run.data, run.algorithm), run)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if block:
        wait_until_closed(window)
    elif shell is not None and not getattr(shell, "active_eventloop", None):
        shell.enable_gui("qt")
    return window


class FinderFiles(QObject):
    """An event filter for the application. macOS hands over a double-clicked file as an event, not as an argument."""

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
