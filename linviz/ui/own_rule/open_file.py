"""A code file that the user has opened: what is on disk, what has been typed since, and keeping both safe."""

import threading
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from linviz.debug.rules.source import Source
from linviz.document import Job, JobSlot, Session
from linviz.errors import InputError
from linviz.files import ReadOnly, replacing
from linviz.ui.own_rule import drafts
from linviz.ui.widgets import delayed


class OpenFile(QObject):
    changed = Signal()  # `text`, `unsaved` or `rival`
    locked = Signal()  # a save found the file read-only
    saved = Signal()  # `source` is another one, by a save here or in another editor

    def __init__(self, parent: QObject, session: Session, source: Source) -> None:
        super().__init__(parent)
        self._session, self.path = session, source.path
        self.source = source  # as it was last seen on disk
        self.text = self._base = source.text  # as it is in the editor, and as it was before the unsaved edits
        if (draft := drafts.kept(self.path)) is not None and draft.text != source.text:
            self.text, self._base = draft.text, draft.base
        self.copy_note = ""  # where the version that lost to a rival has gone
        self._has_draft = draft is not None  # one that another window has written since is not this one's to remove
        self._writing = threading.Lock()
        self._closed = self._warned = False
        self._soon = delayed(self, 300, self._keep_in_background)
        self._reading = JobSlot(session.workers, lambda error: None)  # half written, or gone for the moment
        self._watcher = QFileSystemWatcher(self)
        self._settling = delayed(self, 120, self.look)  # an editor saves in several moves
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        self._watcher.directoryChanged.connect(lambda: self._settling.start())
        self._watch()

    @property
    def unsaved(self) -> bool:
        return self.text != self.source.text

    @property
    def rival(self) -> bool:
        """Whether the file was changed elsewhere since the unsaved edits began."""
        return self.unsaved and self._base != self.source.text

    def edit(self, text: str) -> None:
        if text != self.text:
            self.text, self.copy_note = text, ""
            self._settle()

    def _settle(self) -> None:
        if not self.unsaved:
            self._base = self.text
        if not self._soon.isActive():
            self._soon.start()
        self.changed.emit()

    def _watch(self) -> None:
        """The folder too, because many editors save by replacing the file, which ends a watch on it."""
        watched = {*self._watcher.files(), *self._watcher.directories()}
        for place in (self.path, self.path.parent):
            if str(place) not in watched and place.exists():
                self._watcher.addPath(str(place))

    def look(self) -> None:
        """See whether another editor has saved."""
        self._watch()
        self._reading.start("", lambda job: Source.read(self.path), self.take)

    def take(self, source: Source) -> None:
        """This is what the file holds now."""
        if source.text != self.source.text and not self._closed:
            self.text = self.text if self.unsaved else source.text
            self.source = source
            self._settle()
            self.saved.emit()

    def save(self, overrule: bool = False) -> bool:
        """A change from elsewhere is written over only with `overrule`, and a copy of it is kept then."""
        self._reading.cancel()
        try:
            if self.path.exists():
                self.take(Source.read(self.path))
            if self.rival and not overrule:
                return False
            if self.rival:
                self._tell_of_copy("The other version", self.source.text)
            if self.unsaved or not self.path.exists():
                self.source.write(self.text)
                self.source = Source.read(self.path)
                self.text = self.source.text  # a notebook may have tidied its cells
        except ReadOnly:
            self.locked.emit()
            return False
        except InputError as problem:
            self._session.refuse(problem)
            return False
        self._settle()
        self._keep()
        self.saved.emit()
        return True

    def move_edits_to(self, path: Path) -> None:
        """Write a copy of the file that has the edits. Raises InputError, and then they stay here."""
        with replacing(path) as temporary:
            temporary.write_bytes(self.path.read_bytes())  # for its encoding, or a notebook's other cells
            Source(temporary, self.source.text).write(self.text)
        self.discard()

    def use_theirs(self) -> None:
        try:
            self._tell_of_copy("Your version", self.text)
        except InputError as problem:
            self._session.refuse(problem)
        else:
            self.discard()

    def _tell_of_copy(self, what: str, text: str) -> None:
        self.copy_note = f"{what} is kept in “{drafts.shelve(self.path, text)}”."

    def discard(self) -> None:
        self.text = self.source.text
        self._settle()

    def _write_draft(self, job: Job | None = None) -> None:
        """It writes whatever is the latest, so the order in which workers get here does not matter."""
        with self._writing:
            if self._closed:
                return
            if self.unsaved:
                drafts.keep(drafts.Draft(str(self.path), self.text, self._base))
            elif self._has_draft:
                drafts.discard(self.path)
            self._has_draft = self.unsaved

    def _keep_in_background(self) -> None:
        self._session.workers.start("", self._write_draft, None, self._warn, must_finish=True)

    def _keep(self) -> None:
        self._soon.stop()
        try:
            self._write_draft()
        except InputError as problem:
            self._warn(problem)

    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self._session.notify(f"{error} Your edits have no safety copy, so save them soon.")

    def close(self) -> None:
        """Unsaved edits come back when the file is next opened."""
        self._keep()
        self._closed = True
        self._settling.stop()
        self._reading.cancel()
        self._watcher.blockSignals(True)
        self.deleteLater()
