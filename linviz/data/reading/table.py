"""The cells of a file, before anyone has said which columns matter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

from linviz.data.dataset import Ints, subscripted

if TYPE_CHECKING:
    from linviz.data.reading.column import Column


@dataclass(frozen=True, eq=False)
class Table:
    """A rectangle of cells without titles, comments or blank rows. Its first row may be a header."""

    columns: tuple[Column, ...]
    name: str = "Data"
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    separator: str | None = None  # None when the cells did not come from text
    decimal: str | None = None  # the mark that the user or the format named
    # What the format itself declares, as ARFF and Orange do.
    header: bool | None = None
    label: int | None = None
    names: int | None = None  # of the rows
    not_features: frozenset[int] = frozenset()

    def body(self, header: bool) -> list[Column]:
        return [column.below_header if header else column for column in self.columns]

    def first_row(self) -> list[str]:
        return [column.text(0) for column in self.columns]

    def column_names(self, header: bool) -> list[str]:
        """One distinct name for each column."""
        if not header:
            return [subscripted("x", j + 1) for j in range(len(self.columns))]
        names = [name or f"column {j + 1}" for j, name in enumerate(self.first_row())]
        uses = Counter(names)
        return [name if uses[name] == 1 else f"{name} (column {j + 1})" for j, name in enumerate(names)]

    def preview(self, header: bool, rows: int) -> list[list[str]]:
        """The first data rows, as they are written."""
        return [list(row) for row in zip(*(column.texts(rows) for column in self.body(header)), strict=True)]


class RowNames(Sequence[str]):
    """Some cells of a column, made into strings only when asked for: there may be millions."""

    def __init__(self, column: Column, rows: Ints | range) -> None:
        self._column, self._rows = column, rows

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        if isinstance(index, slice):
            return RowNames(self._column, self._rows[index])
        return self._column.text(self._rows[index])

    def __iter__(self) -> Iterator[str]:
        return map(self._column.text, self._rows)
