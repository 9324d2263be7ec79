"""Tables as text for the clipboard."""

from __future__ import annotations

from collections.abc import Iterable

from linviz.debug.sheets import Cell, Line, Sheet
from linviz.demo.tables import inert
from linviz.errors import Progress, unwatched

_MOST_LINES = 1_000_000  # a spreadsheet holds little more
_MOST_CELLS = 2_000_000  # of a table with weights in it: the clipboard takes its text on the GUI thread


def pasteable(lines: Iterable[Line]) -> str:
    """Cells parted by tabs. Numbers keep every digit, and text cannot become a formula."""
    return "".join(["\t".join(map(_cell, line)) + "\n" for line in lines])


def _cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = inert(" ".join(cell.split()))
    return f"'{text}" if text.startswith('"') else text  # or else it would swallow the cells after it


def copied_lines(sheet: Sheet, top: int) -> range:
    """All of them if they fit, or else as many as do from `top`."""
    count = min(sheet.length, _MOST_LINES if len(sheet.header) <= 5 else _MOST_CELLS // len(sheet.header) or 1)
    first = min(top, sheet.length - count)
    return range(first, first + count)


def copied(sheet: Sheet, lines: range, progress: Progress = unwatched) -> str:
    parts = [pasteable([sheet.header])]
    for first in lines[:: sheet.batch]:
        progress((first - lines.start) / len(lines))
        parts.append(pasteable(sheet.lines(first, min(first + sheet.batch, lines.stop))))
    return "".join(parts)
