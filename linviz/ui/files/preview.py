"""The preview of a table: what was understood, and the means to change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QTableView, QWidget

from linviz.data import Dataset, counted
from linviz.data.reading import Layout, Table
from linviz.data.reading.labels import is_gap
from linviz.data.reading.spelling import GAP
from linviz.data.reading.streams import CODE_PAGES
from linviz.document.workers import Job, JobSlot, Workers
from linviz.errors import InputError
from linviz.ui.files.source import Source
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.widgets import Cells, button, cell_table, check_box, combo, current_theme, describe, fill, label, put

_ROWS = 50
_MOST_CLASSES = 200
_ROLES = {
    "feature": "Feature",
    "indicators": "Indicators",
    "label": "Label",
    "names": "Row names",
    "unused": "Leave out",
}
_COLOURS = {"feature": "ink", "indicators": "ink", "label": "accent", "names": "guess", "unused": "muted"}
_ROLE_TIPS = {"indicators": "Make a column of 0 and 1 for each category of the selected columns."}
_DECIMALS = [("Decimal mark: automatic", ""), ("Decimal point: 1.5", "point"), ("Decimal comma: 1,5", "comma")]
_MORE_CODE_PAGES = {"cp1250": "Central European", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew"}
_MORE_CODE_PAGES |= {"cp1256": "Arabic", "gb18030": "Chinese", "big5": "Traditional Chinese", "mac-roman": "Old Mac"}
_ENCODINGS = [("Encoding: automatic", ""), ("Unicode (UTF-8)", "utf-8"), ("Unicode (UTF-16)", "utf-16")]
_ENCODINGS += sorted((f"{script} ({name})", name) for name, script in (CODE_PAGES | _MORE_CODE_PAGES).items())


def _roles_of(layout: Layout) -> dict[int | None, str]:
    roles: dict[int | None, str] = {layout.label: "label", layout.names: "names"}
    return roles | dict.fromkeys(layout.features, "feature") | dict.fromkeys(layout.indicators, "indicators")


def _gaps_among_labels(table: Table, layout: Layout) -> list[str]:
    """Words such as NA, which count as gaps unless they are asked for as classes."""
    if layout.label is None:
        return []
    labels = table.body(layout.header).cells[:, layout.label]
    return sorted({word for word in labels[labels.are(GAP)][:1000] if word.isalpha() and is_gap(word, False)})


class _FirstRows(Cells):
    """The first rows, under a row that names each column's role."""

    def __init__(self, parent: QWidget, names: list[str], rows: Any, layout: Layout) -> None:
        super().__init__(parent, names, len(rows) + 1)
        self._rows, self._roles = rows, _roles_of(layout)

    def row_name(self, row: int) -> str:
        return str(row or "role")

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        part = self._roles.get(index.column(), "unused")
        if role == Qt.ItemDataRole.DisplayRole:
            return self._rows[index.row() - 1, index.column()][:200] if index.row() else _ROLES[part]
        if role == Qt.ItemDataRole.ForegroundRole:
            return current_theme().colour(_COLOURS[part])
        if role == Qt.ItemDataRole.BackgroundRole and (part == "unused" or not index.row()):
            return current_theme().colour("well" if part == "unused" else "wash")
        return None


class Preview(QDialog):
    """When accepted, `source` and `chosen` are what the user settled on."""

    def __init__(self, parent: QWidget, workers: Workers, source: Source, ask_path: Callable[[], Path | None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("How the data is read")
        self.source, self._job = source, JobSlot(workers, self._show_problem)
        self.chosen: Dataset | None = None
        self._table: Table | None = None
        self._layout = Layout(False, (), None)
        self._ask_path = ask_path
        self.header = check_box("The first row holds names", "Header", "Or else it is data.", self._set_header)
        tip = "Transpose the table, for files with a row for each gene or pixel."
        self.transpose = check_box("Samples are in columns", "Transpose", tip, partial(self._reopen, "transpose"))
        self.sheets = combo("Sheet", "The sheet, table or array.", partial(self._reopen, "sheet"), letters=16)
        self.decimals = combo("Decimal mark", "How numbers are written.", partial(self._reopen, "decimal"), letters=20)
        tip = "Change it if letters look wrong."
        self.encodings = combo("Encoding", tip, partial(self._reopen, "encoding"), letters=20)
        tip = "Numbers or words that stand for a missing value, with commas between them."
        self.missing = describe(QLineEdit(placeholderText="such as -99"), "Codes for a gap", tip)
        self.missing.editingFinished.connect(self._set_missing)
        self.labels = button("Labels from a file…", "Take the labels from a second file.", self._choose_labels)
        self.cells = cell_table("The first rows", 118, 24)
        self.cells.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.cells.setTabKeyNavigation(False)
        tip = "Give the selected columns this role."
        self.roles = {
            role: button(title, _ROLE_TIPS.get(role, tip), partial(self.set_role, role))
            for role, title in _ROLES.items()
        }
        self.classes = describe(QListWidget(), "Classes", "Untick a class to leave its rows out.")
        self.classes.itemChanged.connect(self._set_classes)
        self._class_list = sized(framed(column(label("CLASSES", "heading"), self.classes)), 170)
        self.summary, self.problem = label(style="quiet", wrap=True), label(style="error", wrap=True)
        self.use = button("Use this data", "Show the data as it is read here.", self.accept, "primary", default=True)
        top = row(self.header, self.transpose, None, self.sheets, gap=14)
        gaps = label("Codes for a gap:", "quiet"), sized(self.missing, 130)
        spelling, tables = row(*gaps, self.decimals, self.encodings, None), row(self.cells, self._class_list, gap=10)
        roles = row(label("Make the selected columns:", "quiet"), *self.roles.values(), None, self.labels)
        buttons = row(None, button("Cancel", "Keep what is on screen.", self.reject), self.use)
        self.setLayout(
            column(top, spelling, Grow(tables), roles, self.summary, self.problem, buttons, gap=9, margin=14)
        )
        self.resize(940, 600)
        self.finished.connect(lambda: self._job.cancel())
        self._show_options()
        self._read()

    def _show_options(self) -> None:
        """They are there to be changed even if the file could not be read."""
        reading, is_file = self.source.reading, isinstance(self.source.origin, Path | tuple)
        self.transpose.setChecked(bool(reading.get("transpose")))
        self.missing.setText(", ".join(reading.get("missing") or ()))
        fill(self.decimals, _DECIMALS, reading.get("decimal") or "")
        encoding = reading.get("encoding") or ""
        other = [] if any(name == encoding for _, name in _ENCODINGS) else [(encoding, encoding)]
        fill(self.encodings, _ENCODINGS + other, encoding)
        self.encodings.setVisible(is_file and (self._table is None or self._table.encoding is not None))
        self.sheets.setVisible(self._table is not None and len(self._table.sheets) > 1)

    def _reopen(self, name: str, value: object) -> None:
        """Another sheet or decimal mark gives other cells, so all is guessed again."""
        self._table = None
        self._reread(reading={**self.source.reading, name: value or None}, layout=None, classes=None, asked={})

    def _set_header(self, on: bool) -> None:
        if self.source.reading.get("labels") or isinstance(self.source.origin, tuple):
            self._table = None  # the files are joined under the header
        self._reread(layout=None, classes=None, asked={"header": on})

    def _set_missing(self) -> None:
        codes = [code.strip() for code in self.missing.text().split(",") if code.strip()]
        if codes != list(self.source.reading.get("missing") or ()):
            self._table = None  # the columns stay the same, and so do their roles
            self._reread(reading={**self.source.reading, "missing": codes}, classes=None)

    def keyPressEvent(self, event: Any) -> None:
        """Enter in the field for gaps applies it, and does not close the dialog."""
        if not (self.missing.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def _choose_labels(self) -> None:
        if path := self._ask_path():
            self._reopen("labels", path)

    def _reread(self, **changes: Any) -> None:
        self.source = replace(self.source, **changes)
        self._read()

    def _read(self) -> None:
        self.chosen = None
        self.use.setEnabled(False)
        self.summary.setText("Reading…")
        source, known = self.source, self._table

        def work(job: Job) -> Dataset:
            table = known or source.table(job.progress)
            layout = source.layout or source.guess(table)
            job.post(self._show_table, table, layout, table.column_names(layout.header))
            data = replace(source, layout=layout).data(table)
            job.post(self._show_classes, data, _gaps_among_labels(table, layout))
            return data

        self._job.start("Reading", work, self._show_data)

    def _show_table(self, table: Table, layout: Layout, names: list[str]) -> None:
        self._table, self._layout, self.source = table, layout, replace(self.source, layout=layout)
        rows = table.cells[int(layout.header) : layout.header + _ROWS]
        self._show_options()
        self.header.setChecked(layout.header)
        fill(self.sheets, [(name, name) for name in table.sheets], table.sheet)
        old, scrolled = self.cells.model(), self.cells.horizontalScrollBar().value()
        current = self.cells.currentIndex().column()
        self.cells.setModel(_FirstRows(self, names, rows, layout))
        self.cells.selectColumn(min(max(current, 0), len(names) - 1))
        self.cells.horizontalScrollBar().setValue(scrolled)
        if old is not None:
            old.deleteLater()

    def _show_data(self, data: Dataset) -> None:
        self.chosen = data
        self.use.setEnabled(True)
        self.problem.hide()
        size = f"{counted(len(data.X), 'row')} and {counted(len(data.columns), 'feature')}."
        self.summary.setText(" ".join([size, *data.notes])[:900])

    def _show_classes(self, data: Dataset, gaps: list[str]) -> None:
        """`gaps` are words such as NA, which become a class when they are ticked."""
        if self.source.classes is None or not self.classes.count():
            names = list(dict.fromkeys([*map(str, data.classes), *gaps]))
            self.classes.clear()
            for place, name in enumerate(names if len(names) <= _MOST_CLASSES else ()):
                item = QListWidgetItem(name)
                item.setCheckState(Qt.CheckState.Checked if place < len(data.classes) else Qt.CheckState.Unchecked)
                self.classes.addItem(item)
            self._class_list.setVisible(self.classes.count() > 0)

    def _show_problem(self, error: InputError) -> None:
        self.summary.clear()
        put(self.problem, str(error))

    def set_role(self, role: str) -> None:
        if self._table is None:
            return
        chosen = {index.column() for index in self.cells.selectionModel().selectedColumns()}
        layout = self._layout

        def holders(of: str, before: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sorted(set(before) | chosen if role == of else set(before) - chosen))

        def holder(of: str, before: int | None) -> int | None:
            """Only one column can be the label, and only one the names."""
            return min(chosen) if role == of and chosen else None if before in chosen else before

        features, indicators = holders("feature", layout.features), holders("indicators", layout.indicators)
        label_column, names = holder("label", layout.label), holder("names", layout.names)
        self._reread(layout=Layout(layout.header, features, label_column, names, indicators), classes=None)

    def _set_classes(self) -> None:
        items = [self.classes.item(place) for place in range(self.classes.count())]
        self._reread(classes=tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked))
