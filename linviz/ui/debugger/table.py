"""A table of any length. Only the rows near those in sight exist, and a worker makes them."""

from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from linviz.debug.sheets import Cell, Row, Sheet
from linviz.document import LatestJob
from linviz.narration import Numbers
from linviz.ui.drawing.theme import font
from linviz.ui.widgets import Cells, current_theme, keep_keys, plain_tip

_HEIGHT = 22
_MOST_ROWS = 2**31 // _HEIGHT - 1000  # Qt counts a table's pixels in 32 bits
_NEAR = 64  # rows on either side: more than a tall window shows
_ROLE = Qt.ItemDataRole


def around(place: int, length: int) -> tuple[int, int]:
    return max(0, min(place, length) - _NEAR), min(length, place + _NEAR)


def written(cell: Cell, digits: int | None = None) -> str:
    """Without `digits`, the fewest that tell this number from every other."""
    if isinstance(cell, float):
        return repr(cell).replace("-", "−") if digits is None else Numbers(digits)(cell)
    return f"{cell:,}".replace("-", "−") if isinstance(cell, int) else " ".join((cell or "")[:400].split())


class _Model(Cells):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.sheet, self.exact = Sheet(), False
        self.rows: dict[int, Row] = {}

    def text(self, row: Row, column: int) -> str:
        return written(row[column], (None if column == 1 else 4) if self.exact else 6)

    def data(self, index: Any, role: int = _ROLE.DisplayRole) -> Any:
        if role not in _SERVED or (row := self.rows.get(index.row())) is None:
            return None
        if role == _ROLE.DisplayRole:
            return self.text(row, index.column())
        if role == _ROLE.ToolTipRole:
            return plain_tip(written(row[index.column()]))
        result = index.column() == len(row) - 2 if self.exact else index.column() >= len(row) - 2
        return current_theme().colour("cause") if result and self.sheet.marked(row) else None


_SERVED = {_ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.ForegroundRole}


class SheetTable(QTableView):
    picked = Signal(int)  # the user went to this row

    def __init__(self, latest: LatestJob) -> None:
        super().__init__()
        self._latest, self._model = latest, _Model(self)
        self._widths: list[int] = []
        self.setModel(self._model)
        self.setFont(font(12))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_HEIGHT)
        header = self.horizontalHeader()
        header.setFont(font(12))
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        keep_keys(self, (Qt.Key.Key_Up, Qt.Key.Key_Down))
        self.pressed.connect(lambda index: self.picked.emit(index.row()))
        self.verticalScrollBar().valueChanged.connect(self._fetch)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    @property
    def top(self) -> int:
        return max(0, self.rowAt(0))

    def present(self, sheet: Sheet, first: int, rows: list[Row], exact: bool = False) -> None:
        """With `exact`, the second column shows every digit. Tooltips always do."""
        model, length = self._model, min(sheet.length, _MOST_ROWS)
        self._latest.cancel()
        if sheet.header != model.sheet.header or length < model.length:
            top = self.top if sheet.header == model.sheet.header else 0
            model.beginResetModel()
            model.sheet, model.length, model.rows, self._widths = sheet, length, {}, [0] * len(sheet.header)
            model.names = sheet.header
            model.endResetModel()
            self.updateGeometries()
            self.verticalScrollBar().setValue(top)
        elif length > model.length:
            model.beginInsertRows(QModelIndex(), model.length, length - 1)
            model.length = length
            model.endInsertRows()
        model.sheet, model.exact = sheet, exact
        self._fill(first, rows)

    def _fill(self, first: int, rows: list[Row]) -> None:
        """Columns only ever widen, so that they stand still during playback."""
        model, metrics = self._model, QFontMetrics(self.font())
        model.rows = dict(enumerate(rows, first))
        for column, title in enumerate(model.sheet.header):
            longest = max((model.text(row, column) for row in rows), key=len, default="")
            most = 75 if model.exact and column == 2 else 165
            needed = max(metrics.horizontalAdvance(title) + 14, min(metrics.horizontalAdvance(longest) + 12, most))
            self._widths[column] = max(self._widths[column], needed)
        self._spread()
        self.viewport().update()

    def _spread(self) -> None:
        spare = max(0, self.viewport().width() - sum(self._widths)) // max(1, len(self._widths))
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width + spare)

    def _fetch(self) -> None:
        sheet, top = self.sheet, self.verticalScrollBar().value()
        bottom = min(top + self.viewport().height() // _HEIGHT, self._model.length - 1)
        if sheet.length and not (top in self._model.rows and bottom in self._model.rows):
            first, end = around((top + bottom) // 2, sheet.length)
            self._latest.ask(lambda: sheet.rows(first, end), lambda rows: self._fill(first, rows))

    def point_out(self, place: int | None, reveal: bool) -> None:
        self.setAutoScroll(False)
        self.setCurrentIndex(self._model.index(-1 if place is None else place, 0))
        self.setAutoScroll(True)
        if place is None:
            self.clearSelection()
        elif reveal and not self.top <= place < self.top + self.viewport().height() // _HEIGHT:
            self.updateGeometries()
            self.verticalScrollBar().setValue(place - self.viewport().height() // _HEIGHT // 2)
        self._fetch()

    def show_order(self, order: tuple[int, bool] | None) -> None:
        """The column that the rows are sorted by, and whether it falls."""
        column, falling = order or (-1, False)
        self.horizontalHeader().setSortIndicatorShown(order is not None)
        way = Qt.SortOrder.DescendingOrder if falling else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(column, way)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):  # any other would search every row for what was typed
            super().keyPressEvent(event)
            if self.currentIndex().isValid():
                self.picked.emit(self.currentIndex().row())
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()
        self._fetch()
