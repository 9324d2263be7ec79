"""A table in which points are typed. Its last row is always empty, for the next one."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemDelegate, QDialog, QTableView, QWidget

from linviz.data import Dataset, Label, edits
from linviz.document import Session
from linviz.document.changes import with_edit
from linviz.errors import TooLarge
from linviz.options import Number
from linviz.ui.layouts import column, row
from linviz.ui.widgets import Cells, button, cell_table, current_theme, label

_VALUE = Number(least=-1e140, most=1e140)
_Role = Qt.ItemDataRole


def _typed_label(text: str, data: Dataset) -> Label:
    """Numbers stay numbers, so that −1 and +1 sort as a textbook means them."""
    text = " ".join(text.split())
    try:
        number = _VALUE.parse(text)
    except ValueError:
        return text
    if any(isinstance(name, str) for name in data.classes):
        return text
    return int(number) if number.is_integer() else number


class _Points(Cells):
    complained = Signal(str)

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._show(session.demo.data)
        self._draft: dict[int, Any] = {}  # the cells of the last row, until they are all there
        session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self._session.demo.data is not self.shown:
            self.beginResetModel()
            self._draft = {}
            self._show(self._session.demo.data)
            self.endResetModel()
            self.complained.emit("")

    def _show(self, data: Dataset) -> None:
        self.shown, self.length = data, len(data.X) + 1
        self.names = data.columns if data.codes is None else [*data.columns, data.label]

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def row_name(self, row: int) -> str:
        return f"{self.shown.row_number(row):,}" if row < len(self.shown.X) else "new"

    def data(self, index: Any, role: int = _Role.DisplayRole) -> Any:
        data, row, place = self.shown, index.row(), index.column()
        if role == _Role.BackgroundRole and row == len(data.X):
            return current_theme().colour("well")
        if role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        if row == len(data.X):
            return _VALUE.text(self._draft.get(place, ""))
        if place < len(data.columns):
            return _VALUE.text(float(data.X[row, place]))
        return None if data.codes is None else str(data.classes[data.codes[row]])

    def setData(self, index: Any, value: Any, role: int = _Role.EditRole) -> bool:
        data, row, place = self.shown, index.row(), index.column()
        width, text = len(data.columns), str(value).strip()
        if not text or text == self.data(index):
            return False
        try:
            typed = _VALUE.parse(text) if place < width else _typed_label(text, data)
        except ValueError:
            self.complained.emit(f"“{text[:40]}” is not a number that can be used.")
            return False
        self.complained.emit("")
        if row == len(data.X):
            self._draft[place] = typed
            if len(self._draft) == self.columnCount():
                draft, self._draft = self._draft, {}
                try:
                    longer = edits.add(data, np.array([[draft[j] for j in range(width)]]), draft.get(width))
                except TooLarge as error:
                    self.complained.emit(str(error))
                    return False
                self.beginInsertRows(QModelIndex(), row + 1, row + 1)
                self._commit(longer)
                self.endInsertRows()
                self.headerDataChanged.emit(Qt.Orientation.Vertical, row, row + 1)
        elif place < width:
            self._commit(edits.put(data, row, [place], np.array([typed])))
        else:
            self._commit(edits.relabel(data, np.array([row]), typed))
        self.dataChanged.emit(index, index)
        return True

    def _commit(self, data: Dataset) -> None:
        self._show(edits.tidied(data))
        self._session.change(with_edit(self._session.demo, self.shown), "edit", gesture=object())


class PointTable(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Points")
        self._session = session
        self.points = _Points(self, session)
        self.table = cell_table("Points", 92, 26)
        self.table.setModel(self.points)
        self.table.setCurrentIndex(self.points.index(len(self.points.shown.X), 0))
        self.table.itemDelegate().closeEditor.connect(self._enter_moves_on)
        self.problem = label(style="error", wrap=True)
        self.points.complained.connect(self.problem.setText)
        erase = button("Erase rows", "Remove the selected rows.", self.erase)
        hint = label("Type in the last row, with Tab between cells. The plot follows.", "small", wrap=True)
        close = button("Close", "Close the table.", self.accept)
        self.setLayout(column(hint, self.table, self.problem, row(erase, None, close), margin=12))
        # Not the standard Delete, which includes Ctrl+D: that means Side by side.
        QShortcut(QKeySequence("Del"), self.table, self.erase, context=Qt.ShortcutContext.WidgetShortcut)
        QShortcut(QKeySequence.StandardKey.Undo, self, session.undo)
        self.resize(370, 420)
        self.move(parent.geometry().right() - 390, parent.geometry().top() + 90)

    def _enter_moves_on(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Like Tab, so that a point can be typed on the number pad."""
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            following = self.table.moveCursor(QTableView.CursorAction.MoveNext, Qt.KeyboardModifier.NoModifier)
            self.table.setCurrentIndex(following)

    def erase(self) -> None:
        data, spans = self.points.shown, self.table.selectionModel().selection()
        rows = [np.arange(span.top(), min(span.bottom() + 1, len(data.X))) for span in spans]  # type: ignore[attr-defined]
        if sum(map(len, rows)):
            self._session.change(with_edit(self._session.demo, edits.erase(data, np.concatenate(rows))), "edit")
