"""Gather rows into columns, within the limits."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linviz.data.dataset import counted
from linviz.data.reading.column import Cells, Column, flags, trimmed
from linviz.data.reading.framing import Row, extent
from linviz.data.reading.limits import check_size
from linviz.data.reading.spelling import folded, is_word, quoted
from linviz.data.reading.table import Table
from linviz.errors import InputError, Progress

READING_SHARE = 0.6  # of the progress bar; the rest is for turning cells into numbers

_BATCH_CELLS = 100_000
_SUMMARY = re.compile(r"((grand|sub)?totals?|sum|mean|average|median|std|sd|min|max|count|summe|gesamt):?")


class Grid:
    def __init__(self, width: int, named: bool, progress: Progress) -> None:
        """`named` says that the first row is a header, which row numbers and limits do not count."""
        check_size(columns=width - 1)  # one more may be the empty cell after a closing separator
        self.width = width
        self.rows = -int(named)
        self.short_rows = 0
        self._chunks: list[list[Cells]] = [[] for _ in range(width)]
        self._progress = progress

    def add_rows(self, rows: Iterable[Row], exact: bool = False) -> None:
        """With `exact`, a short row is kept as a gap, because nothing says which of its cells is absent."""
        batch: list[Row] = []
        for row in rows:
            if not (used := extent(row)):
                continue
            if used > self.width and not _is_remark(row):
                raise InputError(
                    f"Row {self.rows + len(batch) + 1:,} has {used} cells, but the table has "
                    f"{counted(self.width, 'column')}: {quoted(' | '.join(row))}. Put quotes around "
                    "a cell that contains the separator."
                )
            is_header = self.rows + len(batch) < 0
            if len(row) < self.width and not is_header:
                self.short_rows += 1
            if used > self.width or (exact and len(row) < self.width and not is_header):
                row = ["?"]
            batch.append(row[: self.width] + [""] * (self.width - len(row)))
            if len(batch) * self.width >= _BATCH_CELLS:
                self._add_batch(batch)
                batch = []
        self._add_batch(batch)

    def _add_batch(self, batch: list[Row]) -> None:
        if batch:
            self.add_columns([pa.array([row[j] for row in batch], pa.string()) for j in range(self.width)])

    def add_columns(self, columns: Sequence[Cells]) -> None:
        blank = np.ones(len(columns[0]), np.bool_)
        for cells in columns:
            blank &= flags(pc.equal(trimmed(cells), ""))
            if not blank.any():
                break
        for chunks, cells in zip(self._chunks, columns, strict=True):
            chunks.append(cells.filter(~blank) if blank.any() else cells)
        self.rows += int(np.count_nonzero(~blank))
        check_size(self.rows - 1, self.width - 1)

    def table(self, notes: Sequence[str] = (), **details: Any) -> Table:
        whole = [pa.chunked_array(chunks, pa.string()) for chunks in self._chunks]
        while len(whole) > 1 and _is_empty(whole[-1]):
            whole.pop()
        check_size(self.rows, len(whole))
        if not len(whole[0]):
            raise InputError("There is no data: the file or sheet has no rows.")
        notes = list(notes)
        if self.short_rows:
            notes.append(f"Cells are absent from the end of {counted(self.short_rows, 'row')}.")
        while summary := _summary_name(whole):
            notes.append(f"The closing row {quoted(summary)} was left out: it sums up the others.")
            whole = [cells[:-1] for cells in whole]

        done, total = 0, sum(cells.num_chunks for cells in whole)

        def tick() -> None:
            nonlocal done
            done += 1
            self._progress(READING_SHARE + (1 - READING_SHARE) * done / total)

        return Table(tuple(Column.of(cells.chunks, tick) for cells in whole), notes=tuple(notes), **details)


def _is_remark(row: Row) -> bool:
    """A sentence under the table, such as its source, may split into any number of cells."""
    return is_word(row[0]) and 3 * sum(map(is_word, row)) > 2 * len(row)


def _is_empty(cells: Cells) -> bool:
    return all(pc.all(pc.equal(trimmed(part), "")).as_py() is not False for part in (cells[:10], cells))


def _summary_name(columns: list[Cells]) -> str | None:
    if len(columns[0]) < 4:
        return None
    for cells in columns:
        name: str = cells[-1].as_py()
        if _SUMMARY.fullmatch(folded(name)) and not pc.any(pc.equal(cells[:-1], name)).as_py():
            return name
    return None
