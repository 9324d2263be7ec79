"""The window that marks a folder of code: progress, and a table in which the same mistakes are together."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QTreeWidgetItem

from linviz.data import counted
from linviz.debug.rules.diagnosis import Diagnosis
from linviz.debug.rules.marking import code_files, groups, mark
from linviz.document import Job, JobSlot
from linviz.errors import InputError
from linviz.export.marks import write_marks
from linviz.ui.drawing.theme import font
from linviz.ui.host import Host
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.own_rule.variables import tree
from linviz.ui.widgets import button, delayed, describe, label, plain_tip

_COLUMNS = {"File": 210, "Fix at": 110, "Verdict": 330, "Followed": 200}
_PATH = Qt.ItemDataRole.UserRole


class MarksWindow(QDialog):
    def __init__(self, host: Host, open_code: Callable[[Path], object]) -> None:
        super().__init__(host.window(), Qt.WindowType.Window)
        self._host, self._open_code = host, open_code
        self._job = JobSlot(host.session.workers, self._fail)
        self._folder, self._total, self._problem = Path(), 0, ""
        self.marked: list[Diagnosis] = []
        self.status = label(style="strong", wrap=True)
        self.bar = describe(sized(QProgressBar(textVisible=False), 160), "Files marked", "")
        self.stop = button("Stop", "Keep the marks so far, and run no more files.", self._stop, "link")
        self.table = tree("Marks")
        self.table.setHeaderLabels(list(_COLUMNS))
        for place, width in enumerate(_COLUMNS.values()):
            self.table.setColumnWidth(place, width)
        self.table.itemActivated.connect(self._open)
        self.remark = label(style="small", wrap=True)
        self.save = button("Save as CSV…", "Write a row for each file.", self._save, "primary")
        below = row(Grow(self.remark), self.save, button("Close", "Close this window.", self.reject))
        card = framed(column(row(Grow(self.status), self.bar, self.stop, gap=10), Grow(self.table), margin=12), "card")
        self.setLayout(column(Grow(card), below, gap=10, margin=12))
        self.resize(min(980, self.screen().availableSize().width() - 40), 560)
        self._soon = delayed(self, 300, self._fill)
        self.finished.connect(self._stop)
        host.session.workers.changed.connect(self._follow)

    def mark(self, folder: Path, python: Path | None) -> None:
        def work(job: Job) -> None:
            files = code_files([folder])
            job.post(setattr, self, "_total", len(files))
            for found in mark(files, None, python, job.progress):
                job.post(self._add, found)

        self._folder, self._total, self._problem, self.marked = folder, 0, "", []
        self.setWindowTitle(f"Marks for {folder.name}")
        self.remark.setText("Double-click a file to run it and step through it.")
        self._job.start("Marking", work)
        self._fill()
        self.show()
        self.activateWindow()

    def _add(self, found: Diagnosis) -> None:
        self.marked.append(found)
        self._follow()
        if not self._soon.isActive():
            self._soon.start()

    def _stop(self) -> None:
        self._job.cancel()
        self._follow()

    def _fail(self, error: InputError) -> None:
        self._problem = str(error)
        self._follow()

    def _follow(self) -> None:
        busy, done = self._job.busy, len(self.marked)
        if busy or done < self._total:
            words = f"{'Marking' if busy else 'Stopped'}: {done:,} of {counted(self._total, 'file')} done"
        else:
            right, wrong = (sum(found.correct is verdict for found in self.marked) for verdict in (True, False))
            words = f"{counted(done, 'file')}: {right:,} right, {wrong:,} with a fault, {done - right - wrong:,} unsure"
        if not busy and self._soon.isActive():
            self._soon.stop()
            self._fill()
        self.status.setText(self._problem or words)
        self.bar.setRange(0, self._total)
        self.bar.setValue(done)
        self.bar.setVisible(busy)
        self.stop.setVisible(busy)
        self.save.setEnabled(bool(done))

    def _fill(self) -> None:
        current, top = self.table.currentItem(), self.table.verticalScrollBar().value()
        chosen = current and current.data(0, _PATH)
        self.table.clear()
        for title, members in groups(self.marked):
            group = QTreeWidgetItem(self.table, [f"{title}  ({len(members):,})"])
            group.setFont(0, font(13, bold=True))
            group.setFirstColumnSpanned(True)
            group.setExpanded(True)
            for found in members:
                path = Path(found.file)
                name = str(path.relative_to(self._folder) if path.is_relative_to(self._folder) else path)
                followed = found.following.removeprefix("Following ")
                item = QTreeWidgetItem(group, [name, found.fix.where if found.fix else "", found.headline, followed])
                item.setData(0, _PATH, str(path))
                for place, tip in enumerate(
                    (name, found.fix.new.strip() if found.fix else "", found.message, followed)
                ):
                    item.setToolTip(place, plain_tip(tip[:600]))
                if str(path) == chosen:
                    self.table.setCurrentItem(item)
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(top)

    def _open(self, item: QTreeWidgetItem) -> None:
        if path := item.data(0, _PATH):
            self._open_code(Path(path))
            self._host.window().activateWindow()

    def _save(self) -> None:
        marked = list(self.marked)
        if (path := self._host.files.ask_path("Save the marks", "CSV files (*.csv)", "marks.csv")) is not None:
            self._host.session.workers.start(
                "Saving",
                lambda job: write_marks(marked, path),
                lambda _: self.remark.setText(f"Saved “{path.name}”."),
                lambda error: self.remark.setText(str(error)),
                must_finish=True,
            )
