"""Measure a zipped sheet before it is loaded.

The workbook reader allocates the whole rectangle around the used cells, so a tiny file with one
far-off cell could ask for more memory than the machine has.
"""

import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from linviz.data.limits import check_size
from linviz.errors import InputError, Progress

_BLOCK = 1 << 18
_USED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^>]*?\s)?r=["']([A-Z]{1,7})([0-9]{1,10})["'][^>]*(?<!/)>""")


def check_archive(file: IO[bytes], progress: Progress) -> None:
    """OpenDocument sheets are all loaded on opening, so they are all measured here."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            check_size(size=sum(entry.file_size for entry in archive.infolist()))
            if "content.xml" in archive.namelist():
                parser = expat.ParserCreate()
                parser.StartElementHandler = _OpenDocumentExtent().start
                for block in _blocks(archive, "content.xml", progress):
                    parser.Parse(block)


def check_sheet(file: IO[bytes], sheet: str, progress: Progress) -> None:
    if not zipfile.is_zipfile(file):
        return  # the old .xls format holds at most 65,536 rows of 256 cells
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.bin" in archive.namelist():
            raise InputError("Binary .xlsb workbooks are not read. Save the file as .xlsx.")
        if "xl/workbook.xml" not in archive.namelist():
            return
        rows, columns, tail = 0, 0, b""
        for block in _blocks(archive, _member(archive, sheet), progress):
            if cells := _USED_CELL.findall(tail + block):
                rows = max(rows, max(int(row) for _, row in cells))
                columns = max(columns, max(map(_column_number, {letters for letters, _ in cells})))
                check_size(rows - 1, columns, spare=True)
            tail = block[-200:]


def _blocks(archive: zipfile.ZipFile, member: str, progress: Progress) -> Iterator[bytes]:
    with archive.open(member) as stream:
        while block := stream.read(_BLOCK):
            progress(0.0)
            yield block


def _member(archive: zipfile.ZipFile, sheet: str) -> str:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    return "xl/" + target.lstrip("/").removeprefix("xl/")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocumentExtent:
    def __init__(self) -> None:
        self.row = self.column = self.widest = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.widest = 0
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self.widest = max(self.widest, self.column)
                check_size(self.row - 1, self.widest, spare=True)
