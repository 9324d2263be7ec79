"""The user's own code in the window: the File menu's ways to open it. The rest is made when first needed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from linviz.debug.rules import RecordedRule, template
from linviz.debug.rules.source import SUFFIXES, Kind, Source
from linviz.document import Job, JobSlot
from linviz.errors import InputError
from linviz.files import replacing
from linviz.ui.files import questions
from linviz.ui.host import Host
from linviz.ui.own_rule.attempts import Attempts
from linviz.ui.own_rule.pythons import PythonChoice

if TYPE_CHECKING:
    from linviz.ui.own_rule.bench import Bench
    from linviz.ui.own_rule.marking import MarksWindow
    from linviz.ui.own_rule.workspace import Workspace

_TEMPLATES: dict[Kind, str] = {"classifier": "Classifier…", "pca": "PCA…"}


def open_in_editor(path: Path) -> bool:
    """On Windows and macOS the usual way to open a .py file may be to run it, so a text editor is asked for."""
    command = {"win32": ["notepad.exe"], "darwin": ["open", "-t"]}.get(sys.platform)
    if command is None:
        return QDesktopServices.openUrl(QUrl.fromLocalFile(path))
    return bool(QProcess.startDetached(command[0], [*command[1:], str(path)])[0])


class OwnRule(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host.window())
        self._host, self._session = host, host.session
        self._attempts = Attempts()
        self._reading = JobSlot(self._session.workers, self._session.refuse)
        self._bench: Bench | None = None
        self.workspace: Workspace | None = None

        host.menus.separate("File")
        add = host.menus.add
        tip = "Run a Python file or a notebook, step through it and check it."
        add("File", "open rule", "Open my own code…", "Ctrl+Shift+R", tip, self.choose_and_open)
        for kind, title in _TEMPLATES.items():
            tip = "Save a right rule to start from, and open it for editing."
            add("File/New rule from a template", f"new {kind} rule", title, "", tip, partial(self.new, kind))
        self._again = add("File", "run rule", "Run my code again", "Ctrl+R", "Record it and check it.", self.reload)
        self._again.setEnabled(False)
        self.python = PythonChoice(host, self.reload)
        tip = "Run and check every Python file and notebook in a folder."
        add("File", "mark folder", "Mark a folder of code…", "Ctrl+Shift+M", tip, self.choose_and_mark)
        for suffix in SUFFIXES:
            host.files.openers[suffix] = self.open
        host.files.guards.append(self._may_leave)
        self._session.preparers.append(self._attempts.up_to_date)
        self._session.changed.connect(self._follow)
        self._attempts.of(self._session.shown)

    @property
    def bench(self) -> Bench:
        if self._bench is None:
            from linviz.ui.own_rule.bench import Bench
            from linviz.ui.own_rule.workspace import Workspace

            self._bench = Bench(self._host, self._attempts, self.python.path)
            self.workspace = Workspace(self._host, self._bench, self.edit_elsewhere, self.close)
            self._bench.changed.connect(lambda: self._again.setEnabled(self.path is not None))
        return self._bench

    @cached_property
    def marks(self) -> MarksWindow:
        from linviz.ui.own_rule.marking import MarksWindow

        return MarksWindow(self._host, self.open)

    @property
    def path(self) -> Path | None:
        """The file that is being followed."""
        return self._bench.file.path if self._bench and self._bench.file else None

    def _follow(self) -> None:
        self._attempts.of(self._session.shown)
        if isinstance(self._session.shown.algorithm, RecordedRule):
            _ = self.bench

    def start(self) -> None:
        """The window is laid out. A demo that it opened with may hold a recording."""
        self._follow()

    def choose_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        if path := self._host.files.ask_path("Open your code. It will be run", f"Python and notebooks ({patterns})"):
            self.open(path)

    def choose_and_mark(self) -> None:
        if folder := self._host.files.ask_folder("Mark a folder. All the code in it will be run"):
            self.marks.mark(folder, self.python.path())

    def new(self, kind: Kind) -> None:
        path = self._host.files.ask_path("Save the new rule", "Python files (*.py)", f"my_{kind}.py")
        if path is None:
            return
        try:
            with replacing(path) as temporary:
                temporary.write_text(template(kind), encoding="utf-8")
        except InputError as problem:
            self._session.refuse(problem)
            return
        self.open(path, self._edit_here)

    def _edit_here(self) -> None:
        if not (switch := self._host.menus.actions["edit code"]).isChecked():
            switch.trigger()

    def open(self, path: Path, then: Callable[[], object] | None = None) -> None:
        def read(job: Job) -> Source:
            source = Source.read(path)
            # Imports are made here, where the window does not wait, and it builds the panes during the second.
            import_module("linviz.ui.own_rule.workspace")
            job.post(lambda: self.bench)
            import_module("linviz.debug.rules.program")
            return source

        self._reading.start("Opening", read, lambda source: self.bench.open(source, then))

    def reload(self) -> None:
        if self.path is not None:
            self.open(self.path)

    def edit_elsewhere(self) -> None:
        if self.path is not None and not open_in_editor(self.path):
            self._session.notify(f"Open “{self.path}” in your editor. Saving it runs it again.")

    def mention_draft(self) -> None:
        """At launch. Nothing runs unless the user then opens the file."""
        from linviz.ui.own_rule import drafts

        if (draft := drafts.unmentioned()) is None:
            return
        path = Path(draft.path)
        if path.is_file():
            words = f"Your edits to “{path.name}” were never saved. They come back when you open it."
            self._host.notice.say(words, bad=True, remedy=("Open and run it", partial(self.open, path)))
            return
        try:
            copy = drafts.shelve(path, draft.text)
        except InputError as problem:
            self._session.refuse(problem)
        else:
            self._host.notice.say(f"“{path.name}” is gone, but your unsaved edits to it are in “{copy}”.", bad=True)

    def _may_leave(self) -> bool:
        file = self._bench and self._bench.file
        if not file or not file.unsaved:
            return True
        save = questions.save_first(self._host.window(), f"edits to “{file.path.name}”")
        if save is False:
            file.discard()
        return save is False or (save is True and file.save())

    def close(self) -> None:
        if self._may_leave():
            self._reading.cancel()
            self.bench.close()

    def shut_down(self) -> None:
        if self._bench is not None:
            self._bench.shut_down()
