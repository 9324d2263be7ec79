"""Settle what 1,234 and 1.234 mean, from the other cells of the column or else of the table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from linviz.data.dataset import Floats
from linviz.data.reading.spelling import quoted
from linviz.data.reading.table import Table
from linviz.errors import OptionError

if TYPE_CHECKING:
    from linviz.data.reading.column import Column

MARKS = {"point": ".", "comma": ","}


class Decimals:
    def __init__(self, table: Table, header: bool) -> None:
        numeric = [column for column in table.body(header) if column.numeric]
        self._given = frozenset(MARKS[table.decimal] if table.decimal else "")
        # A workbook's stored numbers are written with points whatever its locale, so those prove nothing.
        self._credible = frozenset("," if table.separator is None else ".,")
        self._usual = self._credible & frozenset().union(*(column.proofs for column in numeric))
        # Without a comma in any number, only semicolons suggest a locale that groups with points.
        if table.separator != ";" and not any("," in column.marks for column in numeric):
            self._usual = self._usual or frozenset(".")
        self.notes: dict[str, None] = {}  # in order, without repeats

    def values(self, column: Column, name: str) -> Floats:
        marks = self._given or (column.proofs & self._credible) or self._usual
        if "," in column.proofs or ("," in column.marks and marks == {","}):
            self.notes["Commas in numbers were read as decimal marks."] = None
        if len(column.proofs & self._credible) > 1:
            self.notes[f"{quoted(name)} mixes decimal points and decimal commas."] = None
        rows = column.either_way(".," if len(marks) != 1 else "," if "." in marks else ".")
        if not len(rows):
            return column.values
        example, small = quoted(column.text(rows[0])), column.values[rows[0]]
        if len(marks) != 1:
            raise OptionError(
                "decimal",
                f"{example} in row {rows[0] + 1:,} of {quoted(name)} could be {small:g} or {small * 1000:.0f}. "
                "Say whether the decimal mark is a point or a comma (--decimal point or --decimal comma).",
            )
        values = column.values.copy()
        values[rows] = np.round(values[rows] * 1000)
        self.notes[f"Thousands are grouped in {quoted(name)}: {example} is “{small * 1000:.0f}”."] = None
        return values
