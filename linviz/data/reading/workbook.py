"""Read one sheet of an Excel or OpenDocument workbook.

calamine allocates the whole rectangle around the used cells, so a tiny file with one far-off cell could ask for more
memory than the machine has. Sheets are therefore measured first. The old .xls format is too small to need it.
"""

import re
import zipfile
from dataclasses import replace
from itertools import islice
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linviz.data.dataset import listed
from linviz.data.limits import check_size
from linviz.data.names import find, quoted
from linviz.data.reading.cells import Cells
from linviz.data.reading.framing import Row, extent, frame_of, head_of
from linviz.data.reading.shapes import table_of
from linviz.data.reading.spelling import is_number
from linviz.data.reading.table import Request, Table
from linviz.errors import InputError, Progress

_USED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*?\s)?r=["']([A-Z]{1,7})([0-9]{1,10})["'][^>]*(?<!/)>""")


def read_workbook(file: IO[bytes], request: Request, progress: Progress) -> Table:
    archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
    members = {entry.filename: entry.file_size for entry in archive.infolist()} if archive else {}
    check_size(size=sum(members.values()))
    if "xl/workbook.bin" in members:
        raise InputError("Binary .xlsb workbooks are not read. Save the file as .xlsx.")
    if archive and "content.xml" in members:  # OpenDocument's sheets are all loaded on opening
        _measure_open_document(archive, progress)
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    worksheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    names, wanted, part = [entry.name for entry in worksheets], request.sheet, None
    if wanted not in names and (second := re.fullmatch(r"(?:(.*), )?table (\d+)", str(wanted))):
        wanted, part = second.groups()
    tried = [entry.name for entry in worksheets if entry.visible == SheetVisibleEnum.Visible] or names
    # A cover sheet or an empty one may come before the data. If none has numbers, it is the first again.
    for name in [*tried, tried[0]] if wanted is None else [names[find(wanted, names, "sheet", "sheet")]]:
        if archive and "xl/workbook.xml" in members:
            _measure_excel(archive, name, progress)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        head = head_of(map(_texts, sheet.iter_rows() if sheet.start else ()))
        if sum(any(map(is_number, row)) for row in head) > max(1, len(head) // 4):
            break

    found, rows, step = frame_of(head, False, request.transpose), sheet.iter_rows(), 20_000 // sheet.width + 1
    list(islice(filter(extent, map(_texts, rows)), found.start))  # leaves it at the first row of data
    strips = [] if found.header is None else [Cells.of([found.header])]
    while strip := list(islice(rows, step)):
        progress(min(len(strips) * step / sheet.height, 1))
        strips.append(Cells.of(strip))
    chosen = [f"Read the sheet {quoted(name)}. The sheets are {listed(map(quoted, names))}."]
    table = table_of(Cells.joined(strips), part, (chosen if wanted is None and names[1:] else []) + found.notes)
    parts = {other: f"{name}, {other}" for other in table.sheets[1:]}
    return replace(table, sheets=(*names, *parts.values()), sheet=parts.get(table.sheet or "", name), **found.declared)


def _texts(row: list[Any]) -> Row:
    return [str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in row]


def _measure_excel(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> None:
    book, links = (
        ElementTree.parse(archive.open(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(entry.attrib["Target"] for entry in links.getroot() if entry.get("Id") == link)
    stream, rows, columns, tail = archive.open("xl/" + target.lstrip("/").removeprefix("xl/")), 0, 0, b""
    while block := stream.read(1 << 18):
        progress(0.0)
        cells, tail = _USED_CELL.findall(tail + block), block[-200:]
        rows = max([rows, *(int(row) for _, row in cells)])
        for letters in {letters for letters, _ in cells}:
            columns = max(columns, sum((code - ord("@")) * 26**place for place, code in enumerate(letters[::-1])))
        check_size(rows - 1, columns)


def _measure_open_document(archive: zipfile.ZipFile, progress: Progress) -> None:
    rows = column = widest = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal rows, column, widest
        if tag == "table:table":
            rows = widest = 0
        elif tag == "table:table-row":
            rows, column = rows + int(attributes.get("table:number-rows-repeated", 1)), 0
            progress(0.0)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                check_size(rows - 1, widest := max(widest, column))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(archive.open("content.xml"))
