"""Settle what 1,234 and 1.234 mean, from the other cells of the column or else of the table."""

from typing import Any

import numpy as np

from linviz.data.names import quoted
from linviz.data.reading.cells import Cells
from linviz.data.reading.spelling import COMMA, COMMA_IN_DOUBT, MARKS, POINT, POINT_IN_DOUBT
from linviz.data.reading.table import Body, Table
from linviz.errors import OptionError

_GROUPING = {POINT: COMMA_IN_DOUBT, COMMA: POINT_IN_DOUBT}  # the cells that hold thousands, given the decimal mark


class Decimals:
    def __init__(self, table: Table, body: Body) -> None:
        self._body, self._given = body, MARKS.get(table.decimal or "", 0)
        kinds = int(np.bitwise_or.reduce(body.kinds[body.numeric]))
        self._usual = kinds & (POINT | COMMA)
        # Without a comma in any number, only semicolons suggest a locale that groups with points.
        self._point_is_likely = table.separator != ";" and not kinds & (COMMA | COMMA_IN_DOUBT)
        self.notes: dict[str, None] = {}  # in order, without repeats

    def settled(self, j: int, name: str) -> Any:
        """A column's values, with those that turn out to be thousands multiplied."""
        column, kinds = self._body.cells[:, j], int(self._body.kinds[j]) if self._body.numeric[j] else 0
        mark = self._given or kinds & (POINT | COMMA) or self._usual
        if not mark and self._point_is_likely and not (kinds & POINT_IN_DOUBT and _seems_grouped(column)):
            mark = POINT
        if kinds & COMMA or (kinds & COMMA_IN_DOUBT and mark == COMMA):
            self.notes["Commas in numbers were read as decimal marks."] = None
        if kinds & POINT and kinds & COMMA:
            self.notes[f"{quoted(name)} mixes decimal points and decimal commas."] = None
        if not (grouping := kinds & _GROUPING.get(mark, POINT_IN_DOUBT | COMMA_IN_DOUBT)):
            return column.values
        rows, values = np.flatnonzero(column.are(grouping)), column.values.copy()
        example, small = quoted(column[rows[0]]), values[rows[0]]
        if mark not in _GROUPING:
            doubt = f"{example} in row {rows[0] + 1:,} of {quoted(name)} could be {small:g} or {small * 1000:.0f}."
            advice = "Say whether the decimal mark is a point or a comma (--decimal point or --decimal comma)."
            raise OptionError("decimal", f"{doubt} {advice}")
        values[rows] = np.round(values[rows] * 1000)
        self.notes[f"Thousands are grouped in {quoted(name)}: {example} is “{small * 1000:.0f}”."] = None
        return values


def _seems_grouped(column: Cells) -> bool:
    """As 1.250 does beside 980: it has a zero that 980 goes without, or would be far the smaller."""
    doubtful, whole = column[column.are(POINT_IN_DOUBT)], np.abs(column.values[column.kinds == 0])
    if not whole.any() or whole.max() >= 1000:
        return False
    has_spare_zero = any(cell.endswith("0") for cell in doubtful[:1000])
    return has_spare_zero or bool(np.median(whole) > 10 * np.median(np.abs(doubtful.values)))
