"""Notice when the rule's file is saved."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from linviz.debug.rules.source import Source
from linviz.errors import InputError
from linviz.ui.widgets import delayed


class Watch(QObject):
    saved = Signal()  # with text other than that which was last tried

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._path: Path | None = None
        self._tried: str | None = None
        self._watcher = QFileSystemWatcher(self)
        settling = delayed(self, 120, self._look)  # an editor saves in several moves
        self._watcher.fileChanged.connect(lambda: settling.start())
        self._watcher.directoryChanged.connect(lambda: settling.start())

    def follow(self, path: Path | None) -> None:
        """The folder too, because many editors save by replacing the file, which ends a watch on it."""
        self._path = path
        wanted = set() if path is None else {str(place) for place in (path, path.parent) if place.exists()}
        watched = {*self._watcher.files(), *self._watcher.directories()}
        for name in watched - wanted:
            self._watcher.removePath(name)
        for name in wanted - watched:
            self._watcher.addPath(name)

    def trying(self, path: Path) -> None:
        self._tried = _text(path)

    def _look(self) -> None:
        self.follow(self._path)
        if self._path is not None and _text(self._path) not in (None, self._tried):
            self.saved.emit()


def _text(path: Path) -> str | None:
    try:
        return Source.read(path).text
    except InputError:
        return None
