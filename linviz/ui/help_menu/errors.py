"""An unexpected error is logged and told in plain words. The window and its work stay open."""

import faulthandler
import logging
import platform
import sys
import threading
import time
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QUrl, Signal, qVersion
from PySide6.QtGui import QDesktopServices

from linviz.ui.host import Host
from linviz.ui.settings import own_folder

_QUIET_SECONDS = 30  # before the same fault is reported again: one in painting comes back in every frame


def log_path() -> Path:
    return own_folder() / "linviz.log"


def show_log() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))


class ErrorReporter(QObject):
    """It takes over the process's hooks, so it is only for linviz as a program, never for `linviz.show`."""

    _happened = Signal(str)

    def __init__(self, host: Host | None = None) -> None:
        super().__init__()
        self.host = host
        self._told: dict[object, float] = {}
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        self._log: RotatingFileHandler | None = None
        with suppress(OSError):
            own_folder().mkdir(parents=True, exist_ok=True)
            self._log = RotatingFileHandler(log_path(), encoding="utf-8", maxBytes=500_000, backupCount=1)
            self._log.setFormatter(logging.Formatter("\n%(asctime)s %(message)s"))

    def take_over(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda thread: self.report(thread.exc_type, thread.exc_value, thread.exc_traceback)
        if self._log is not None and sys.platform != "win32":  # there it also reports faults that Windows handles
            faulthandler.enable((own_folder() / "crash.log").open("a"))

    def report(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        """Any thread may call this."""
        place = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(trace)][-1:]
        key, now = (kind, *place), time.monotonic()
        if now < self._told.get(key, now):
            return
        self._told[key] = now + _QUIET_SECONDS
        text = "".join(traceback.format_exception(kind, error, trace))
        if self._log is not None:
            system = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
            self._log.handle(logging.makeLogRecord({"msg": f"{system}\n{text}"}))
        if sys.stderr is not None:
            print(text, end="", file=sys.stderr)
        self._happened.emit(" ".join(f"{kind.__name__}: {error}".split())[:160].rstrip(".: "))

    def _tell(self, what: str) -> None:
        if self.host is not None:
            self.host.player.pause()
            text = f"Something went wrong inside linviz ({what}). Your work is still here: save it before you go on."
            if self._log is None:
                self.host.notice.say(text, bad=True)
            else:
                self.host.notice.say(f"{text} Details are in {log_path()}.", True, ("Open the log", show_log))
