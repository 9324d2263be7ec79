"""Settle what 1,234 and 1.234 mean, from the other cells of the column or else of the table."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from linviz.data.dataset import Floats
from linviz.data.reading.spelling import quoted
from linviz.data.reading.table import Table
from linviz.errors import OptionError

if TYPE_CHECKING:
    from linviz.data.reading.column import Column

_GROUP_MARKS = {"point": ",", "comma": "."}


class Decimals:
    def __init__(self, table: Table, header: bool) -> None:
        self._table = table
        self._body = table.body(header)
        self._proved = cache(self._proved_by)
        self.notes: dict[str, None] = {}  # in order, without repeats
        # Without a comma in any number, only a semicolon file can come from a decimal-comma locale.
        self._in_doubt = table.separator == ";" or any(c.commas for c in self._body if c.numeric)

    def _proved_by(self, column: Column) -> frozenset[str]:
        marks = {mark for mark in _GROUP_MARKS if column.proves(mark)}
        # A workbook's stored numbers are written with points whatever its locale.
        return frozenset(marks - {"point"} if self._table.separator is None else marks)

    def values(self, column: Column, name: str) -> Floats:
        decimal = self._table.decimal
        if decimal is None:
            if not self._in_doubt:
                return column.values
            marks = self._proved(column) or frozenset().union(*map(self._proved, self._body))
            if "comma" in self._proved(column):
                self.notes["Commas in numbers were read as decimal marks."] = None
            if len(marks) != 1:
                self._refuse_if_ambiguous(column, name)
                return column.values
            (decimal,) = marks
        if decimal == "point" and not column.commas:
            return column.values
        rows = column.either_way(_GROUP_MARKS[decimal])
        if not len(rows):
            return column.values
        values = column.values.copy()
        values[rows] = np.round(values[rows] * 1000)
        example = f"{quoted(column.text(rows[0]))} is {values[rows[0]]:.0f}"
        self.notes[f"Thousands are grouped in {quoted(name)}: {example}."] = None
        return values

    def _refuse_if_ambiguous(self, column: Column, name: str) -> None:
        for row in column.either_way(".,")[:1]:
            small = column.values[row]
            raise OptionError(
                "decimal",
                f"{quoted(column.text(row))} in row {row + 1:,} of {quoted(name)} could be {small:g} or "
                f"{small * 1000:.0f}. Say whether the decimal mark is a point or a comma "
                "(--decimal point or --decimal comma).",
            )
