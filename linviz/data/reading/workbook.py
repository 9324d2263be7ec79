"""Read one sheet of an Excel or OpenDocument workbook."""

from dataclasses import replace
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linviz.data.dataset import listed
from linviz.data.reading.cells import Cells
from linviz.data.reading.framing import Row, extent, head_of
from linviz.data.reading.grid import table_of
from linviz.data.reading.orange import frame_of
from linviz.data.reading.sheet_size import check_archive, check_sheet
from linviz.data.reading.spelling import is_number, quoted
from linviz.data.reading.table import Request, Table, find
from linviz.errors import InputError, Progress


def read_workbook(file: IO[bytes], request: Request, progress: Progress) -> Table:
    """A sheet's second table is asked for as “Sheet, table 2”, or as “table 2” on the usual sheet."""
    check_archive(file, progress)
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    worksheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    names = [entry.name for entry in worksheets]
    if not names:
        raise InputError("The workbook has no sheets with cells.")
    wanted, part = request.sheet, None
    if isinstance(wanted, str) and wanted not in names and "table " in wanted:
        before, _, number = wanted.rpartition("table ")
        wanted, part = before.removesuffix(", ") or None, number
    tried = [entry.name for entry in worksheets if entry.visible == SheetVisibleEnum.Visible] or names
    # A cover sheet or an empty one may come before the data. If none has numbers, it is the first again.
    for name in [*tried, tried[0]] if wanted is None else [names[find(wanted, names, "sheet", "sheet")]]:
        check_sheet(file, name, progress)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        head = head_of(map(_texts, sheet.iter_rows() if sheet.start else ()))
        if sum(any(map(is_number, row)) for row in head) > max(1, len(head) // 4):
            break
    found, declared = frame_of(head, False, request.transpose)
    header = [] if found.header is None else [Cells.of([found.header])]
    table = table_of(Cells.joined(header + _strips(sheet, found.start, progress)), part, found.notes, **declared)
    parts = {other: f"{name}, {other}" for other in table.sheets[1:]}
    notes = [f"Read the sheet {quoted(name)}. The sheets are {listed(map(quoted, names))}."]
    notes = [*notes[: wanted is None and len(names) > 1], *table.notes]
    return replace(
        table, notes=tuple(notes), sheets=(*names, *parts.values()), sheet=parts.get(table.sheet or "", name)
    )


def _texts(row: list[Any]) -> Row:
    return [str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in row]


def _strips(sheet: CalamineSheet, start: int, progress: Progress) -> list[Cells]:
    rows = sheet.iter_rows()
    list(islice(filter(extent, map(_texts, rows)), start))  # leaves it at the first row of data
    strips: list[Cells] = []
    step = 20_000 // sheet.width + 1
    while strip := list(islice(rows, step)):
        progress(min(len(strips) * step / sheet.height, 1))
        strips.append(Cells.of(strip))
    return strips
