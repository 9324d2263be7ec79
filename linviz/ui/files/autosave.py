"""Work that exists nowhere else, a drawing or a lesson, is copied to disk as it changes."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from linviz.document import Demo, Session
from linviz.document.saving import SUFFIX, save_demo
from linviz.errors import InputError
from linviz.ui.settings import own_folder
from linviz.ui.widgets import delayed


def _lock(path: Path) -> QLockFile | None:
    """Qt takes over a lock whose process has died, and only then."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    """`shelved` is told of each file that holds work which other data has replaced on screen."""

    def __init__(self, parent: QObject, session: Session, shelved: Callable[[Path], object]) -> None:
        super().__init__(parent)
        self._session, self._shelved = session, shelved
        self._saved = session.shown  # the last demo that was opened or saved
        self._path = own_folder() / "recovery" / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock: QLockFile | None = None
        self._writing = threading.Lock()
        self._warned = False
        self._soon = delayed(self, 700, self._keep)
        session.changed.receive(self._follow)

    def is_unsaved(self, demo: Demo) -> bool:
        kept = (self._saved.as_saved().data, *(stop.demo.data for stop in self._saved.stops))
        data = demo.as_saved().data
        drawing = data.edited and len(data.X) > 0 and data not in kept
        return drawing or (bool(demo.stops) and (demo.stops, demo.title) != (self._saved.stops, self._saved.title))

    def mark_saved(self, demo: Demo) -> None:
        self._saved = demo
        self._keep()

    def left_by_a_crash(self) -> Path | None:
        """Move such files to the shelf, and return the newest."""
        found = []
        with suppress(OSError):
            for path in sorted(self._path.parent.glob(f"[!.]*{SUFFIX}"), key=lambda path: path.stat().st_mtime):
                if (lock := _lock(path)) is not None:
                    found.append(path.replace(self._shelf("Recovered")))
                    lock.unlock()
                    self._shelved(found[-1])
        return found[-1] if found else None

    def _shelf(self, title: str) -> Path:
        folder = own_folder() / "unsaved"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{title} {time.strftime('%Y-%m-%d %H.%M.%S')} {secrets.token_hex(2)}{SUFFIX}"

    def _follow(self, before: Demo) -> None:
        now, kind = self._session.shown, self._session.kind
        had, has = before.as_saved().data, now.as_saved().data
        # An edit or an undo changes the points on screen on purpose, but not those that were left earlier.
        replaced = had is not has and (kind in ("setting", "document") or had is not before.data)
        if replaced and self.is_unsaved(before) and (had.edited or before.stops != now.stops):
            self._write(before, lambda: self._shelf("Unsaved"), self._shelved)
        elif replaced and had.edited and now.stops and before.stops == now.stops and before.as_saved().shows_drawing:
            self._write(before, lambda: self._shelf("Earlier drawing"), self._displaced)
        if not self._soon.isActive():
            self._soon.start()

    def _displaced(self, path: Path) -> None:
        """The drawing is in the lesson's file, but the next save will put another in its place."""
        self._shelved(path)
        self._session.notify("A lesson holds one drawing. The earlier one is under File, Open recent.")

    def _keep(self) -> None:
        def place() -> Path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = self._lock or _lock(self._path)
            return self._path

        if self.is_unsaved(self._session.shown):
            self._write(self._session.shown, place, None)
        elif self._lock is not None:
            self._discard()

    def _write(self, demo: Demo, place: Callable[[], Path], done: Callable[[Path], object] | None) -> None:
        def work(job: object) -> Path:
            with self._writing:
                try:
                    path = place()
                except OSError as error:
                    raise InputError(f"Could not write in “{own_folder()}”: {error.strerror}.") from None
                save_demo(demo, path)
                return path

        self._session.workers.start("", work, done, self._warn, must_finish=True)

    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self._session.notify(f"{error} Your work has no safety copy, so save it soon.")

    def _discard(self) -> None:
        with self._writing, suppress(OSError):
            self._path.unlink()

    def close(self) -> None:
        self._soon.stop()
        self._discard()
        if self._lock is not None:
            self._lock.unlock()
