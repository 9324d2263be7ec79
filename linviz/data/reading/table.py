"""The cells of a file, before anyone has said which columns matter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from linviz.data.dataset import Floats, subscripted
from linviz.data.names import folded
from linviz.data.reading.cells import Cells
from linviz.data.reading.spelling import GAP, MISSING, WORD, YES_NO

_SAMPLE = 20_000  # rows, spread over the table, from which a column's different values are judged


class Request(NamedTuple):
    """What the user said about a file."""

    sheet: str | int | None = None
    decimal: str | None = None
    encoding: str | None = None
    transpose: bool = False
    labels: Any = None  # the path of a second file
    missing: Any = None  # one or more codes for a gap


@dataclass(frozen=True, eq=False)
class Table:
    """A rectangle of cells without titles, comments or blank rows. Its first row may be a header."""

    cells: Cells
    name: str = "Data"
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()  # or whatever else there is to choose from: tables, arrays
    sheet: str | None = None
    separator: str | None = None  # None when the cells did not come from text
    encoding: str | None = None  # None when they did not come from a text file
    decimal: str | None = None  # the mark that the user or the format named
    missing: tuple[str, ...] = ()  # the user's own codes for a gap
    # What the format itself declares, as ARFF and Orange do.
    header: bool | None = None
    label: int | None = None
    classes: Collection[str] = ()  # of that label, even such as NA
    names: int | None = None  # of the rows
    categories: Collection[int] = ()  # even if they are written as numbers
    not_features: Collection[int] = ()
    value_names: Mapping[str, Mapping[float, str]] = field(default_factory=dict)  # by the column's name
    image_shape: tuple[int, int] | None = None
    _bodies: dict[bool, Body] = field(default_factory=dict, init=False)

    def body(self, header: bool) -> Body:
        return self._bodies.get(header) or self._bodies.setdefault(header, Body(self, header))

    def column_names(self, header: bool) -> list[str]:
        """One distinct name for each column."""
        if not header:
            return [subscripted("x", j + 1) for j in range(self.cells.shape[1])]
        names = [name or f"column {j + 1}" for j, name in enumerate(self.body(header).titles)]
        uses = Counter(names)
        return [name if uses[name] == 1 else f"{name} (column {j + 1})" for j, name in enumerate(names)]

    def preview(self, header: bool, rows: int) -> list[list[str]]:
        """The first data rows, as they are written."""
        return [list(self.cells[i]) for i in range(header, min(header + rows, len(self.cells)))]


class Body:
    """The rows of data, with what is known of each column. Counts are made for all columns at once."""

    def __init__(self, table: Table, header: bool) -> None:
        self.header, self.cells = header, table.cells[int(header) :]
        if table.missing:
            self.cells = self.cells.with_gaps(table.missing)
        self.rows, self.width = self.cells.shape
        self.titles: list[str] = list(table.cells[0]) if header else [""] * self.width
        self.kinds = np.bitwise_or.reduce(self.cells.kinds, axis=0)  # all that occur in each column
        self.filled = self.rows - self._count(GAP)
        self.numbers = self.filled - self._count(WORD)
        self.numeric = 2 * self.numbers > self.filled
        self.sparse = 2 * self.filled < self.rows

    def _count(self, kind: int) -> np.ndarray:
        counts, some = np.zeros(self.width, int), self.kinds & kind != 0
        counts[some] = np.count_nonzero(self.cells.kinds[:, some] & kind, axis=0)
        return counts

    def sample(self, j: int) -> Floats:
        """The first numbers of a column."""
        values: Floats = self.cells.values[:2_000, j]
        return values[~np.isnan(values)]

    def spread(self, j: int) -> Cells:
        """Cells from all over a column. The stride is odd, so as not to keep step with two alternating classes."""
        cells: Cells = self.cells[:: self.rows // _SAMPLE | 1, j]
        return cells

    def whole_numbers(self, j: int, most: int) -> set[float]:
        """The values of a column that holds only a few whole numbers."""
        values = np.unique(self.spread(j).values)
        values = values[~np.isnan(values)]
        return set(values.tolist()) if self.numeric[j] and len(values) <= most and not (values % 1).any() else set()

    def words(self, j: int) -> set[str]:
        """The different cells of a column that is not too varied, or over a thousand of them."""
        cells = self.spread(j)
        examples = np.unique(np.where(cells.codes, -1e290 * cells.codes, cells.values), return_index=True)[1]
        return set(cells[examples[:2_000]])

    def answers(self, j: int) -> Any:
        """1 and 0 for a column that holds only answers such as y and n, and None for any other."""
        cells = self.cells[:, j]
        if self.numbers[j] or not {folded(word).strip("'") for word in cells[:20]} <= {*MISSING, *chain(*YES_NO)}:
            return None
        codes = np.flatnonzero(np.bincount(cells.codes[cells.are(WORD)]))
        words = [folded(cells.words[code]).strip("'") for code in codes]
        for no, yes in YES_NO:
            if set(words) == {no, yes} or (set(words) < {no, yes} and words and yes != "t"):  # F alone is female
                return np.where(cells.are(GAP), np.nan, np.isin(cells.codes, codes[np.array(words) == yes]))
        return None
