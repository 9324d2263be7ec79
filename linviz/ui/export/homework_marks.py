"""The window that shows a class's marks for homework: by question, by student, and the files that were left out."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QTreeWidget, QTreeWidgetItem

from linviz.document import Demo, Job
from linviz.document.saving import SUFFIX, open_demo
from linviz.errors import InputError
from linviz.export.answers import Marks, mark_answers
from linviz.ui.host import Host
from linviz.ui.layouts import Grow, Item, column, framed, row
from linviz.ui.own_rule.variables import tree
from linviz.ui.widgets import button, current_theme, describe, label, plain_tip


def mark_homework(host: Host) -> None:
    """Of the lesson that is open or, if that has no questions, of one that is asked for."""
    shown = host.session.shown
    lesson: Demo | Path | None = shown
    if not any(stop.question for stop in shown.stops):
        lesson = host.files.ask_path("The lesson that the homework was made from", f"Lessons (*{SUFFIX})")
    if lesson is None or (folder := host.files.ask_folder("The folder of answers")) is None:
        return

    def work(job: Job) -> Marks:
        return mark_answers(open_demo(lesson) if isinstance(lesson, Path) else lesson, [folder], job.progress)

    def failed(error: InputError) -> None:
        host.notice.say(str(error), bad=True)

    host.session.workers.start("Marking", work, lambda marks: HomeworkMarks(host, marks, folder).show(), failed)


def _table(name: str, header: list[str], rows: list[list[str]]) -> QTreeWidget:
    table = tree(name)
    table.setHeaderLabels(header)
    table.setRootIsDecorated(False)
    for cells in rows:
        item = QTreeWidgetItem(table, cells)
        for place in (0, len(cells) - 1):
            item.setToolTip(place, plain_tip(cells[place]))
    return table


class HomeworkMarks(QDialog):
    def __init__(self, host: Host, marks: Marks, folder: Path) -> None:
        super().__init__(host.window(), Qt.WindowType.Window)
        self._host, self._marks = host, marks
        self.finished.connect(self.deleteLater)
        self.setWindowTitle(f"Marks for {folder.name}")
        self.status = label(marks.summary if marks.students else "No file here answers this lesson.", "headline")
        self.questions, self.students = self._by_question(), self._by_student()
        self.problems = _table("Files to look at", ["Files to look at"], [[problem] for problem in marks.problems])
        self.problems.setFixedHeight(34 + 22 * min(len(marks.problems), 4))
        self.remark = label(style="small", wrap=True)
        self.save = button("Save as CSV…", "Write a row for each student.", self._save, "primary")
        self.save.setEnabled(bool(marks.students))
        tables: list[Item] = [self.questions, Grow(self.students), *[self.problems] * bool(marks.problems)]
        card = framed(column(self.status, *tables, gap=10, margin=12), "card")
        below = row(Grow(self.remark), self.save, button("Close", "Close this window.", self.reject))
        self.setLayout(column(Grow(card), below, gap=10, margin=12))
        self.resize(QSize(980, 620).boundedTo(self.screen().availableSize() - QSize(40, 60)))

    def _by_question(self) -> QTreeWidget:
        tallies = list(self._marks.tallies())
        rows = [[each.title, "", *map(str, each[2:5]), each.usual_mistake, each.answer] for each in tallies]
        table = _table(
            "Questions", ["Question", "Share right", "Right", "Wrong", "Blank", "Usual mistake", "Answer"], rows
        )
        for place, width in enumerate((300, 100, 52, 60, 54, 140)):
            table.setColumnWidth(place, width)
        for place, tally in enumerate(tallies):
            bar = QProgressBar(maximum=len(self._marks.students) or 1, value=tally.right, textVisible=False)
            item = table.topLevelItem(place)
            assert item is not None
            table.setItemWidget(item, 1, framed(row(describe(bar, "Share right", ""), margin=(2, 0, 10, 0))))
        table.setFixedHeight(34 + 22 * min(len(rows), 8))
        return table

    def _by_student(self) -> QTreeWidget:
        students, theme = self._marks.students, current_theme()
        numbers = [f"Q{number}" for number in range(1, len(self._marks.questions) + 1)]
        table = _table("Students", ["Student", "Score", *numbers, "Notes"], [])
        for sheet, rights, notes in students:
            signs = [
                "✓" if right else "✗" if typed.strip() else "–"
                for right, typed in zip(rights, sheet.answers, strict=True)
            ]
            item = QTreeWidgetItem(table, [sheet.name, str(sum(rights)), *signs, " ".join(notes)])
            item.setToolTip(0, plain_tip(sheet.file))
            for place, (right, typed) in enumerate(zip(rights, sheet.answers, strict=True), 2):
                item.setForeground(place, theme.colour("exact" if right else "guess"))
                item.setToolTip(place, plain_tip(typed))
        for place, width in enumerate((300, 56, *[44] * len(numbers))):
            table.setColumnWidth(place, width)
        return table

    def _save(self) -> None:
        if (path := self._host.files.ask_path("Save the marks", "CSV files (*.csv)", "marks.csv")) is not None:
            try:
                self._marks.write(path)
                self.remark.setText(f"Saved “{path.name}”.")
            except InputError as error:
                self.remark.setText(str(error))
