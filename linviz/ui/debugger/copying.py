"""Tables as text for the clipboard."""

from collections.abc import Iterable

from linviz.debug.sheets import Cell, Row, Sheet
from linviz.errors import Progress, unwatched
from linviz.export.tables import inert

_MOST_ROWS = 1_000_000  # a spreadsheet holds little more
_MOST_CELLS = 2_000_000  # of a table with weights in it: the clipboard takes its text on the GUI thread


def pasteable(rows: Iterable[Row]) -> str:
    """Cells parted by tabs. Numbers keep every digit, and text cannot become a formula."""
    return "".join(["\t".join(map(_cell, row)) + "\n" for row in rows])


def _cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = inert(" ".join(cell.split()))
    return f"'{text}" if text.startswith('"') else text  # or else it would swallow the cells after it


def copied_rows(sheet: Sheet, top: int) -> range:
    """All of them if they fit, or else as many as do from `top`."""
    count = min(sheet.length, _MOST_ROWS if len(sheet.header) <= 5 else _MOST_CELLS // len(sheet.header) or 1)
    first = min(top, sheet.length - count)
    return range(first, first + count)


def copied(sheet: Sheet, rows: range, progress: Progress = unwatched) -> str:
    parts = [pasteable([sheet.header])]
    for first in rows[:: sheet.batch]:
        progress((first - rows.start) / len(rows))
        parts.append(pasteable(sheet.rows(first, min(first + sheet.batch, rows.stop))))
    return "".join(parts)
