"""Notice when a demo's file has been changed by someone else, so that saving loses neither version."""

from __future__ import annotations

import threading
from itertools import count
from pathlib import Path

from linviz.document.demo import Demo
from linviz.document.saving import open_demo, save_demo


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class KnownVersions:
    """The files that one window has opened or saved, each as it was then. Any thread may call it."""

    def __init__(self) -> None:
        self._stamps: dict[Path, tuple[int, int] | None] = {}
        self._lock = threading.Lock()

    def open(self, path: Path) -> Demo:
        stamp = _stamp(path)  # first, so that a change during the reading is noticed too
        demo = open_demo(path)
        with self._lock:
            self._stamps[path.resolve()] = stamp
        return demo

    def save(self, demo: Demo, path: Path) -> Path:
        """Return where it went: beside `path`, if that has changed since it was opened or saved here."""
        with self._lock:
            now = _stamp(path)
            if now is not None and self._stamps.get(path.resolve(), now) != now:
                copies = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
                path = next(copy for copy in copies if not copy.exists())
            save_demo(demo, path)
            self._stamps[path.resolve()] = _stamp(path)
            return path

    def forget(self, path: Path) -> None:
        """For a file that the user has chosen to replace, whatever it holds."""
        with self._lock:
            self._stamps.pop(path.resolve(), None)
