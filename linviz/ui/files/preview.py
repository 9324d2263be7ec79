"""The preview of a table: what was understood, and the means to change it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QTableView, QWidget

from linviz.data.dataset import Dataset, counted
from linviz.data.reading import Layout, Table
from linviz.document.workers import Job, Workers
from linviz.errors import InputError
from linviz.ui.files.source import Source
from linviz.ui.widgets import button, column, combo, current_theme, describe, fill, framed, label, row

_ROWS = 50
_MOST_CLASSES = 200
_ROLES = {"feature": "Feature", "label": "Label", "names": "Row names", "unused": "Leave out"}
_COLOURS = {"feature": "ink", "label": "accent", "names": "guess", "unused": "muted"}
_DECIMALS = [("Decimal mark: automatic", ""), ("Decimal point: 1.5", "point"), ("Decimal comma: 1,5", "comma")]


def _role_of(layout: Layout, column: int) -> str:
    if column in layout.features:
        return "feature"
    return "label" if column == layout.label else "names" if column == layout.names else "unused"


class _Cells(QAbstractTableModel):
    """The first rows, under a row that names each column's role."""

    def __init__(self, parent: QWidget, names: list[str], rows: list[list[str]], layout: Layout) -> None:
        super().__init__(parent)
        self._names, self._rows, self._layout = names, rows, layout

    def rowCount(self, parent: Any = None) -> int:
        return len(self._rows) + 1

    def columnCount(self, parent: Any = None) -> int:
        return len(self._names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return self._names[section] if orientation == Qt.Orientation.Horizontal else str(section or "role")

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
        self.source, self._workers = source, workers
        self.chosen: Dataset | None = None
        self._table: Table | None = None
        self._layout = Layout(False, (), None)
        self._job: Job | None = None
        self.header = QCheckBox("The first row holds names")
        self.header.clicked.connect(self._set_header)
        self.sheets = combo("Sheet", "The sheet of the workbook.", lambda name: self._reread(sheet=name, layout=None))
        self.decimals = combo(
            "Decimal mark", "How numbers are written.", lambda mark: self._reread(decimal=mark or None, layout=None)
        )
        self.sheets.setMinimumContentsLength(16)
        self.decimals.setMinimumContentsLength(20)
        self.cells = QTableView()
        self.cells.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.cells.setTabKeyNavigation(False)
        self.cells.verticalHeader().setDefaultSectionSize(24)
        self.cells.horizontalHeader().setDefaultSectionSize(118)
        self.cells.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.cells.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.cells.setAccessibleName("The first rows")
        self.roles = {
            role: button(title, "Give the selected columns this role.", partial(self.set_role, role))
            for role, title in _ROLES.items()
        }
        self.classes = QListWidget()
        describe(self.classes, "Classes", "Untick a class to leave its rows out.")
        self.classes.itemChanged.connect(self._set_classes)
        self._class_list = framed(column(label("CLASSES", "heading"), self.classes))
        self._class_list.setFixedWidth(170)
        self.summary, self.problem = label(style="quiet", wrap=True), label(style="error", wrap=True)
        self.use = button("Use this data", "Show the data as it is read here.", self.accept, "primary")
        self.use.setDefault(True)
        tables = row(self.cells, self._class_list, gap=10)
        body = column(
            row(self.header, None, self.sheets, self.decimals),
            tables,
            row(label("Make the selected columns:", "quiet"), *self.roles.values(), None),
            self.summary,
            self.problem,
            row(None, button("Cancel", "Keep what is on screen.", self.reject), self.use),
            gap=9,
            margin=14,
        )
        body.setStretchFactor(tables, 1)
        self.setLayout(body)
        self.resize(900, 560)
        self.finished.connect(self._cancel)
        self._read()

    def _cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()

    def _reread(self, **changes: Any) -> None:
        if "layout" in changes and "classes" not in changes:
            changes["classes"] = None
        if "sheet" in changes or "decimal" in changes:
            self._table, changes["asked"] = None, {}
        self.source = replace(self.source, **changes)
        self._read()

    def _read(self) -> None:
        self._cancel()
        self.chosen = None
        self.use.setEnabled(False)
        self.summary.setText("Reading…")
        source, known = self.source, self._table

        def work(job: Job) -> Dataset:
            table = known or source.table(job.progress)
            layout = source.layout or source.guess(table)
            job.post(
                self._show_table, table, layout, table.column_names(layout.header), table.preview(layout.header, _ROWS)
            )
            return replace(source, layout=layout).data(table)

        self._job = self._workers.start("Reading", work, self._show_data, self._show_problem)

    def _show_table(self, table: Table, layout: Layout, names: list[str], rows: list[list[str]]) -> None:
        self._table, self._layout, self.source = table, layout, replace(self.source, layout=layout)
        self.header.setChecked(layout.header)
        fill(self.sheets, [(name, name) for name in table.sheets], table.sheet)
        self.sheets.setVisible(len(table.sheets) > 1)
        fill(self.decimals, _DECIMALS, self.source.decimal or "")
        old, scrolled = self.cells.model(), self.cells.horizontalScrollBar().value()
        current = self.cells.currentIndex().column()
        self.cells.setModel(_Cells(self, names, rows, layout))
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
        self.problem.setText(str(error))
        self.problem.show()

    def _set_header(self) -> None:
        self.source = replace(self.source, layout=None, classes=None, asked={"header": self.header.isChecked()})
        self._read()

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
        self._reread(layout=Layout(layout.header, tuple(sorted(features)), label_column, names))

    def _set_classes(self) -> None:
        items = [self.classes.item(place) for place in range(self.classes.count())]
        self._reread(classes=tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked))
