"""The File menu: opening by any route, and saving."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDir, QMimeData, QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from linviz.data import Dataset
from linviz.data.reading.sources import SUFFIXES, Pasted
from linviz.debug.rules.source import SUFFIXES as CODE_SUFFIXES
from linviz.document import Demo, Job, Session
from linviz.document.changes import takes_two_classes, with_data
from linviz.document.privacy import anonymous, personal_contents
from linviz.document.saving import SUFFIX, KnownVersions, open_demo
from linviz.errors import InputError, OptionError, Progress
from linviz.files import ReadOnly, file_stem
from linviz.ui.files import questions
from linviz.ui.files.autosave import Autosave
from linviz.ui.files.preview import Preview
from linviz.ui.files.source import Source
from linviz.ui.menus import Menus
from linviz.ui.panels.notice import Notice
from linviz.ui.widgets import plain_item, plain_tip

_MOST_RECENT = 12


class Documents(QObject):
    table_wanted = Signal()  # points that were made by hand are reviewed in the table
    drawing_wanted = Signal()

    def __init__(self, window: QWidget, session: Session, menus: Menus, notice: Notice, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._session, self._notice, self._settings = window, session, notice, settings
        self.path: Path | None = None  # of the demo, once it has been opened or saved
        self.openers: dict[str, Callable[[Path], object]] = {SUFFIX: self.open_demo}  # by suffix; the rest is data
        self.guards: list[Callable[[], bool]] = []  # each may keep the window from closing
        self._source: tuple[Dataset, Source] | None = None
        self.versions = KnownVersions()
        self._leave_out: dict[tuple[Path, tuple[str, ...]], bool] = {}  # answers, by file and what was asked about
        self._exports: dict[Job, Path] = {}
        self._closes_after_export = False
        self.autosave = Autosave(self, session, self._remember)
        add = partial(menus.add, "File")
        add("draw", "New drawing", "Ctrl+N", "Start from an empty plot.", self.drawing_wanted.emit)
        add("open", "Open…", "Ctrl+O", "Open a data file, a demo or your own code.", self.choose_and_open)
        self._recent = menus.menu("File/Open recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add("review", "Columns and header…", "Ctrl+I", "See how the data was read, and change it.", self.review)
        menus.separate("File")
        add("save", "Save demo", "Ctrl+S", "Save the data, options, step and view in one file.", self.save)
        add("save as", "Save demo as…", "Ctrl+Shift+S", "Save it under another name.", partial(self.save, True))
        self._session.changed.receive(self._follow)

    def ask_path(self, title: str, kinds: str, name: str | None = None) -> Path | None:
        """A file to open or, given a `name` to suggest, to write."""
        folder = str(self._settings.value("folder", ""))
        dialog = QFileDialog(self._window, title, folder, kinds)
        if name is None:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        else:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(Path(name).suffix)
            dialog.selectFile(name)
        if (path := _answer(dialog)) is not None:
            self._settings.setValue("folder", str(path.parent))
        return path

    def ask_folder(self, title: str) -> Path | None:
        dialog = QFileDialog(self._window, title, str(self._settings.value("folder", "")))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        return _answer(dialog)

    def ask_program(self, title: str) -> Path | None:
        """A virtual environment is often hidden, and its Python is a link that must not be followed."""
        dialog = QFileDialog(self._window, title, str(self._settings.value("folder", "")))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setOption(QFileDialog.Option.DontResolveSymlinks)
        dialog.setFilter(dialog.filter() | QDir.Filter.Hidden)
        return _answer(dialog)

    def choose_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*self.openers, *SUFFIXES))
        dialog = QFileDialog(self._window, "Open", str(self._settings.value("folder", "")))
        dialog.setNameFilter(f"Data, demos and code ({patterns});;All files (*)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        if paths := _answers(dialog):
            self._settings.setValue("folder", str(paths[0].parent))
            self.open_together(paths)

    def open_together(self, paths: list[Path]) -> None:
        """Several data files are data and its labels, or one file for each class."""
        if len(paths) > 1 and not any(path.suffix.lower() in self.openers for path in paths):
            self._read(Source(tuple(paths)))
        else:
            self.open(paths[0])

    def open(self, path: Path) -> None:
        self.openers.get(path.suffix.lower(), lambda path: self._read(Source(path)))(path)

    def open_demo(self, path: Path) -> None:
        then = partial(self.opened, path)
        self._session.change(lambda progress: self.versions.open(path), "document", title="Opening", then=then)

    def opened(self, path: Path, demo: Demo | None = None) -> None:
        """This file holds the demo on screen, or the one that is given."""
        self.path = path
        self.autosave.mark_saved(demo or self._session.shown)
        self._remember(path)
        self._retitle()

    def recover(self, reopen: bool) -> None:
        if (path := self.autosave.left_by_a_crash()) is None:
            return
        if reopen:
            tell = partial(self._session.notify, "linviz stopped before this work was saved. Here it is again.")
            self._session.change(lambda progress: open_demo(path), "document", title="Opening", then=tell)
        else:
            self._session.notify("Unsaved work from last time is under File, Open recent.")

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, dropped: QMimeData | None) -> None:
        files = [] if dropped is None else [url.toLocalFile() for url in dropped.urls() if url.isLocalFile()]
        if files:
            self.open_together([Path(file) for file in files])
        elif dropped is not None and dropped.text().strip():
            self._read(Source(Pasted(dropped.text())))
        else:
            self._session.refuse(InputError("There are no cells to paste. Copy some from a spreadsheet first."))

    def _read(self, source: Source) -> None:
        demo = self._session.demo
        source = replace(source, asked={"prefer_two": takes_two_classes(demo.algorithm)})

        def read(progress: Progress) -> Demo:
            table = None
            try:
                table = source.table(progress)
                return with_data(demo, source.data(table))
            except InputError as error:
                if table is None and not isinstance(error, OptionError):  # no option would help
                    raise
                raise _NeedsReview(source, str(error)) from None

        self._session.change(read, title="Reading", then=partial(self.came_from, source))

    def came_from(self, source: Source) -> None:
        self._source = self._session.shown.data, source
        if isinstance(source.origin, Path):
            self._remember(source.origin)

    def remedy(self, error: InputError) -> tuple[str, Callable[[], object]] | None:
        """What the message about a refusal can offer."""
        if isinstance(error, _NeedsReview):
            return "Choose how to read it…", partial(self.review, error.source)
        return ("Save demo as…", partial(self.save, True)) if isinstance(error, ReadOnly) else None

    def review(self, source: Source | None = None) -> Preview | None:
        data = self._session.shown.data
        if source is None and (data.edited or not len(data.X)):
            self.table_wanted.emit()
            return None
        source = source or (self._source[1] if self._source and self._source[0] is data else Source(data))
        preview = Preview(self._window, self._session.workers, source, partial(self.ask_path, "Labels", ""))

        def use() -> None:
            assert preview.chosen is not None
            demo = with_data(self._session.demo, preview.chosen)
            self._session.change(demo, then=partial(self.came_from, preview.source))

        preview.accepted.connect(use)
        preview.finished.connect(preview.deleteLater)
        preview.open()
        return preview

    def _target(self, ask: bool) -> Path | None:
        if self.path is not None and not ask:
            return self.path
        demo = self._session.shown
        name = file_stem(demo.title or demo.data.name.split(".")[0])
        path = self.ask_path("Save demo", f"linviz demos (*{SUFFIX})", self.path.name if self.path else name + SUFFIX)
        if path is not None:
            self._leave_out.clear()  # a new name is often for a new audience
            if path != self.path:
                self.versions.forget(path)  # the dialog has asked whether to replace it
        return path

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        if (path := self._target(ask)) is None:
            return
        question = path, tuple(personal_contents(self._session.demo))
        answer = self._leave_out[question] if question in self._leave_out else self.ask_to_leave_out(path)
        if answer is not None:
            self._leave_out[question] = answer
            self.save_to(path, then, leave_out=answer)

    def ask_to_leave_out(self, path: Path) -> bool | None:
        """Whether the demo should go into this file without its personal contents. None cancels."""
        contents = personal_contents(self._session.demo)
        return questions.leave_out(self._window, contents, path == self.path) if contents else False

    def save_to(self, path: Path, then: Callable[[], object] | None = None, leave_out: bool = False) -> None:
        demo = self._session.demo
        at_step = replace(demo, step=self._session.step) if self._session.settled else demo

        def work(job: Job) -> Path:
            return self.versions.save(anonymous(at_step) if leave_out else at_step, path)

        def saved(written: Path) -> None:
            self.opened(written, demo)
            if written != path:  # the window stays open, so that this is read
                text = f"“{path.name}” has been changed elsewhere, so both are kept. This one is “{written.name}”."
                self._notice.say(text, bad=True)
                return
            drawing = " It opens on your drawing." if demo.as_saved() is not demo and not leave_out else ""
            self._session.notify(f"Saved “{path.name}”.{drawing}")
            if then is not None:
                then()

        self._session.workers.start("Saving", work, saved, self._session.refuse, must_finish=True)

    def may_close(self) -> bool:
        """If the user wants to save or to wait first, the window closes again once that has worked."""
        if exports := [path for job, path in self._exports.items() if job in self._session.workers.jobs]:
            wait = questions.finish_first(self._window, exports)
            if wait is None:
                return False
            if wait and any(job in self._session.workers.jobs for job in self._exports):
                self._closes_after_export = True
                return False
        if not all(guard() for guard in self.guards):
            return False
        demo = self._session.demo
        if not self.autosave.is_unsaved(demo):
            return True
        what = "lesson" if demo.stops and not demo.as_saved().shows_drawing else "drawing"
        save = questions.save_first(self._window, what)
        if save:
            self.save(then=self._window.close)
        return save is False

    def export_began(self, job: Job, path: Path) -> None:
        self._exports[job], self._closes_after_export = path, False

    def export_ended(self, job: Job, worked: bool) -> None:
        del self._exports[job]
        self._closes_after_export &= worked  # otherwise the window stays, with the reason
        if self._closes_after_export and not any(other in self._session.workers.jobs for other in self._exports):
            self._closes_after_export = False
            self._window.close()

    def _follow(self, before: Demo) -> None:
        # Other data makes another demo, which Save must not put in this one's place. A lesson spans many.
        now, kind = self._session.shown, self._session.kind
        if kind != "edit" and before.data is not now.data and not (now.stops and before.stops == now.stops):
            self.path = None
        self._retitle()

    def _retitle(self) -> None:
        unsaved = " •" if self.autosave.is_unsaved(self._session.shown) else ""
        self._window.setWindowTitle(f"{self.path.name}{unsaved} – linviz" if self.path else f"linviz{unsaved}")

    def recent(self) -> list[str]:
        """Never code, which one slip of the mouse would run."""
        lines = str(self._settings.value("recent", "")).splitlines()
        return [line for line in lines if line and Path(line).suffix.lower() not in CODE_SUFFIXES]

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([str(path.absolute()), *self.recent()]))
        self._settings.setValue("recent", "\n".join(paths[:_MOST_RECENT]))

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in map(Path, self.recent()):
            action = self._recent.addAction(plain_item(path.name))
            action.setToolTip(plain_tip(str(path)))
            action.triggered.connect(partial(lambda path, checked=False: self.open(path), path))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)


def _answer(dialog: QFileDialog) -> Path | None:
    return next(iter(_answers(dialog)), None)


def _answers(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    return paths


class _NeedsReview(InputError):
    """The file could not be made into data without help."""

    def __init__(self, source: Source, message: str) -> None:
        super().__init__(message)
        self.source = source
