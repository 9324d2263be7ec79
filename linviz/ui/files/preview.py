"""The preview of a table: what was understood, and the means to change it."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QTableView, QWidget

from linviz.data import Dataset, counted
from linviz.data.reading import Layout, Table
from linviz.document.workers import Job, JobSlot, Workers
from linviz.errors import InputError
from linviz.ui.files.source import Source
from linviz.ui.layouts import Grow, column, framed, row, sized
from linviz.ui.widgets import Cells, button, cell_table, combo, current_theme, describe, fill, label, put

_ROWS = 50
_MOST_CLASSES = 200
_ROLES = {"feature": "Feature", "label": "Label", "names": "Row names", "unused": "Leave out"}
_COLOURS = {"feature": "ink", "label": "accent", "names": "guess", "unused": "muted"}
_DECIMALS = [("Decimal mark: automatic", ""), ("Decimal point: 1.5", "point"), ("Decimal comma: 1,5", "comma")]


def _role_of(layout: Layout, column: int) -> str:
    if column in layout.features:
        return "feature"
    return "label" if column == layout.label else "names" if column == layout.names else "unused"


class _FirstRows(Cells):
    """The first rows, under a row that names each column's role."""

    def __init__(self, parent: QWidget, names: list[str], rows: list[list[str]], layout: Layout) -> None:
        super().__init__(parent, names, len(rows) + 1)
        self._rows, self._layout = rows, layout

    def row_name(self, row: int) -> str:
        return str(row or "role")

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        part = _role_of(self._layout, index.column())
        if role == Qt.ItemDataRole.DisplayRole:
            return self._rows[index.row() - 1][index.column()][:200] if index.row() else _ROLES[part]
        if role == Qt.ItemDataRole.ForegroundRole:
            return current_theme().colour(_COLOURS[part])
        if role == Qt.ItemDataRole.BackgroundRole and (part == "unused" or not index.row()):
            return current_theme().colour("well" if part == "unused" else "wash")
        return None


class Preview(QDialog):
    """When accepted, `source` and `chosen` are what the user settled on."""

    def __init__(self, parent: QWidget, workers: Workers, source: Source) -> None:
        super().__init__(parent)
        self.setWindowTitle("How the data is read")
        self.source, self._job = source, JobSlot(workers, self._show_problem)
        self.chosen: Dataset | None = None
        self._table: Table | None = None
        self._layout = Layout(False, (), None)
        self.header = QCheckBox("The first row holds names")
        self.header.clicked.connect(lambda on: self._reread(layout=None, classes=None, asked={"header": on}))
        self.sheets = combo("Sheet", "The sheet of the workbook.", partial(self._reopen, "sheet"), letters=16)
        self.decimals = combo("Decimal mark", "How numbers are written.", partial(self._reopen, "decimal"), letters=20)
        self.cells = cell_table("The first rows", 118, 24)
        self.cells.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.cells.setTabKeyNavigation(False)
        tip = "Give the selected columns this role."
        self.roles = {role: button(title, tip, partial(self.set_role, role)) for role, title in _ROLES.items()}
        self.classes = describe(QListWidget(), "Classes", "Untick a class to leave its rows out.")
        self.classes.itemChanged.connect(self._set_classes)
        self._class_list = sized(framed(column(label("CLASSES", "heading"), self.classes)), 170)
        self.summary, self.problem = label(style="quiet", wrap=True), label(style="error", wrap=True)
        self.use = button("Use this data", "Show the data as it is read here.", self.accept, "primary", default=True)
        top, tables = row(self.header, None, self.sheets, self.decimals), row(self.cells, self._class_list, gap=10)
        roles = row(label("Make the selected columns:", "quiet"), *self.roles.values(), None)
        buttons = row(None, button("Cancel", "Keep what is on screen.", self.reject), self.use)
        self.setLayout(column(top, Grow(tables), roles, self.summary, self.problem, buttons, gap=9, margin=14))
        self.resize(900, 560)
        self.finished.connect(lambda: self._job.cancel())
        self._read()

    def _reopen(self, name: str, value: object) -> None:
        """Another sheet or decimal mark gives other cells, so all is guessed again."""
        self._table = None
        self._reread(**{name: value or None}, layout=None, classes=None, asked={})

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
            names, rows = table.column_names(layout.header), table.preview(layout.header, _ROWS)
            job.post(self._show_table, table, layout, names, rows)
            return replace(source, layout=layout).data(table)

        self._job.start("Reading", work, self._show_data)

    def _show_table(self, table: Table, layout: Layout, names: list[str], rows: list[list[str]]) -> None:
        self._table, self._layout, self.source = table, layout, replace(self.source, layout=layout)
        self.header.setChecked(layout.header)
        fill(self.sheets, [(name, name) for name in table.sheets], table.sheet)
        self.sheets.setVisible(len(table.sheets) > 1)
        fill(self.decimals, _DECIMALS, self.source.decimal or "")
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
        if self.source.classes is None:
            self.classes.clear()
            for name in data.classes if len(data.classes) <= _MOST_CLASSES else ():
                item = QListWidgetItem(str(name))
                item.setCheckState(Qt.CheckState.Checked)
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
        features = set(layout.features) | chosen if role == "feature" else set(layout.features) - chosen

        def holder(of: str, before: int | None) -> int | None:
            """Only one column can be the label, and only one the names."""
            return min(chosen) if role == of and chosen else None if before in chosen else before

        label_column, names = holder("label", layout.label), holder("names", layout.names)
        self._reread(layout=Layout(layout.header, tuple(sorted(features)), label_column, names), classes=None)

    def _set_classes(self) -> None:
        items = [self.classes.item(place) for place in range(self.classes.count())]
        self._reread(classes=tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked))
