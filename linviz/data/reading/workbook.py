"""Read one sheet of an Excel or OpenDocument workbook."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linviz.data.dataset import listed
from linviz.data.reading.framing import Row, frame, head_of
from linviz.data.reading.grid import Grid
from linviz.data.reading.layout import find
from linviz.data.reading.orange import orange_header
from linviz.data.reading.sheet_size import check_archive, check_sheet
from linviz.data.reading.spelling import EITHER_WAY, is_number, quoted
from linviz.data.reading.table import Table
from linviz.errors import Cancelled, InputError, Progress

_EITHER_WAY = re.compile(EITHER_WAY)


def read_workbook(path: Path, sheet: str | int | None, progress: Progress) -> Table:
    with _refusing_damage(), path.open("rb") as file:
        check_archive(path, progress)
        book = CalamineWorkbook.from_filelike(file)
        worksheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = [entry.name for entry in worksheets]
        if not names:
            raise InputError("The workbook has no sheets with cells.")
        if sheet is None:
            tried = [entry.name for entry in worksheets if entry.visible == SheetVisibleEnum.Visible] or names
        else:
            tried = [names[find(sheet, names, "sheet", "sheet")]]
        for name in tried:  # a cover sheet or an empty one may come before the data
            check_sheet(path, name, progress)
            rows = _rows(book.get_sheet_by_name(name, load_merged_cells=False), progress)
            head = head_of(rows)
            if sum(any(map(is_number, row)) for row in head) > max(1, len(head) // 4):
                break
            if name == tried[-1] and len(tried) > 1:
                return read_workbook(path, tried[0], progress)
    head, declared = orange_header(head)
    found = frame(head)
    grid = Grid(found.width, found.named)
    grid.add_rows(found.rows)
    grid.add_rows(rows)
    notes = found.notes
    if sheet is None and len(names) > 1:
        notes.insert(0, f"Read the sheet {quoted(name)}. The sheets are {listed(map(quoted, names))}.")
    return replace(grid.table(notes, **declared), sheets=tuple(names), sheet=name)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a Rust panic is no Exception
        raise InputError(f"The workbook is damaged or locked: {quoted(str(error))}.") from None


def _rows(sheet: CalamineSheet, progress: Progress) -> Iterator[Row]:
    if sheet.start is None or sheet.end is None:
        return
    for number, row in enumerate(sheet.iter_rows()):
        if number % 500 == 0:
            progress(number / (sheet.end[0] + 1))
        yield [_text(value) for value in row]


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    # A stored number is never in doubt, so it must not be spelled like 1.234.
    return text + "0" if _EITHER_WAY.match(text) else text
