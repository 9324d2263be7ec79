"""Gather rows into columns, within the limits."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from linviz.data.dataset import counted, listed
from linviz.data.limits import check_size
from linviz.data.reading.arrow_buffers import Cells, strings
from linviz.data.reading.column import Column
from linviz.data.reading.framing import Row, extent
from linviz.data.reading.spelling import folded, is_word, quoted
from linviz.data.reading.table import Table
from linviz.errors import InputError

_BATCH_CELLS = 100_000
_SUMMARY = re.compile(r"((grand|sub)?totals?|sum|mean|average|median|std|sd|min|max|count|summe|gesamt):?")


class Grid:
    def __init__(self, width: int, named: bool) -> None:
        """`named` says that the first row is a header, which row numbers and limits do not count."""
        check_size(columns=width - 1)  # one more may be the empty cell after a closing separator
        self.width = width
        self.rows = -int(named)
        self._short_rows: list[int] = []
        self._pieces: list[list[Column]] = [[] for _ in range(width)]

    def add_rows(self, rows: Iterable[Row], exact: bool = False) -> None:
        """With `exact`, a short row is kept as a gap, because nothing says which of its cells is absent."""
        batch: list[Row] = []
        for row in rows:
            if not (used := extent(row)):
                continue
            number = self.rows + len(batch) + 1
            if used > self.width and not _is_remark(row):
                raise InputError(
                    f"Row {number:,} has {used} cells, but the table has "
                    f"{counted(self.width, 'column')}: {quoted(' | '.join(row))}. Put quotes around "
                    "a cell that contains the separator."
                )
            if len(row) < self.width and number > 0:
                self._short_rows.append(number)
            if used > self.width or (exact and len(row) < self.width and number > 0):
                row = ["?"]
            batch.append(row[: self.width] + [""] * (self.width - len(row)))
            if len(batch) * self.width >= _BATCH_CELLS and len(batch) >= 500:
                self._add_batch(batch)
                batch = []
        self._add_batch(batch)

    def _add_batch(self, batch: list[Row]) -> None:
        if batch:
            self.add(read_strip([strings([row[j] for row in batch]) for j in range(self.width)]))

    def add(self, strip: Sequence[Column]) -> None:
        if rows := len(strip[0].values):
            for pieces, piece in zip(self._pieces, strip, strict=True):
                pieces.append(piece)
            self.rows += rows
            check_size(self.rows - 1, self.width - 1)

    def table(self, notes: Sequence[str] = (), **details: Any) -> Table:
        if not self._pieces[0]:
            raise InputError("There is no data: the file or sheet has no rows.")
        while len(self._pieces) > 1 and all(piece.blank().all() for piece in self._pieces[-1]):
            self._pieces.pop()
        columns = []
        while self._pieces:  # letting go of each column's pieces in turn keeps the peak of memory low
            columns.append(Column.joined(self._pieces.pop(0)))
        check_size(self.rows, len(columns))
        notes = list(notes)
        if self._short_rows:
            notes.append(f"{counted(len(self._short_rows), 'row')} with too few cells: {listed(self._short_rows)}.")
        while summary := _summary_name(columns):
            notes.append(f"The closing row {quoted(summary)} was left out: it sums up the others.")
            columns = [column.sliced(slice(-1)) for column in columns]
        return Table(tuple(columns), notes=tuple(notes), **details)


def read_strip(columns: Sequence[Cells]) -> list[Column]:
    """Read some rows, given column by column, and drop the blank ones. Any thread may do this."""
    strip = [Column.of(cells) for cells in columns]
    if all(column.missing.any() for column in strip):
        blank = np.logical_and.reduce([column.blank() for column in strip])
        if blank.any():
            return [column.without(blank) for column in strip]
    return strip


def _is_remark(row: Row) -> bool:
    """A sentence under the table, such as its source, may split into any number of cells."""
    return is_word(row[0]) and 3 * sum(map(is_word, row)) > 2 * len(row)


def _summary_name(columns: list[Column]) -> str | None:
    """The word that marks the last row as a total, unless it is just one of the labels."""
    for column in columns if len(columns[0].values) > 3 else ():
        name = column.text(-1)
        if _SUMMARY.fullmatch(folded(name)) and column.cells.index(column.cells[-1]).as_py() == len(column.cells) - 1:
            return name
    return None
