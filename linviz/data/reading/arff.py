"""Read Weka's ARFF: a list of attributes, then rows that may be sparse, weighted or followed by a comment.

SciPy's and liac-arff's readers refuse some of those, so each such row is rewritten here as plain CSV.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from linviz.data.limits import SPARE_LINES, check_size
from linviz.data.names import quoted
from linviz.data.reading.dialect import COMMAS
from linviz.data.reading.framing import Frame, Row
from linviz.data.reading.parsing import parse
from linviz.data.reading.shapes import table_of
from linviz.data.reading.table import Request, Table
from linviz.errors import InputError

_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_DATA = re.compile(r"^[ \t]*@data\b.*\n", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(rf"^[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE | re.MULTILINE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_WEIGHT = re.compile(r"(?<=[,\s}])\{\s*[-+0-9.eE]+\s*\}$")
_CELL = re.compile(rf"{_QUOTED}|[^,\s{{}}]+")
_CELL_AFTER_COMMA = re.compile(rf",\s*({_QUOTED}|[^,]*)")
_SPARSE_CELL = re.compile(rf"([0-9]{{1,9}})\s+({_QUOTED}|[^,}}]*)")


def read_arff(blocks: Iterator[str], lines: int, request: Request) -> Table:
    top = next(blocks)
    while not _DATA.search(top) and len(top) < 20_000_000 and (block := next(blocks, "")):
        top += block
    declarations, *data = _DATA.split(top, maxsplit=1)
    attributes = _ATTRIBUTE.findall(declarations)
    if not data or not attributes:
        raise InputError("The ARFF file needs @attribute lines and then a @data line.")
    names, kinds = [_unquoted(name) for name, _ in attributes], [kind for _, kind in attributes]
    if any(kind.lower().startswith("relational") for kind in kinds):
        raise InputError("The ARFF file has a table in each row. Flatten it with MultiInstanceToPropositional in Weka.")
    check_size(lines - len(names) - SPARE_LINES, len(names), spare=True)
    nominal = [j for j, kind in enumerate(kinds) if kind.startswith("{")]
    # What a sparse row leaves out is zero, or the first value of a nominal attribute.
    zeros = [_as_csv([*_CELL.findall(kind), "?"][0]) if kind.startswith("{") else "0" for kind in kinds]
    notes: set[str] = set()

    def plain(block: str) -> str:
        if not any(mark in block for mark in "%'\"{ \t"):
            return block
        check_size(block.count("\n") - SPARE_LINES, len(names), spare=True)  # before sparse rows are filled in
        return "".join(",".join(_row(line, zeros, notes)) + "\n" for line in block.split("\n"))

    cells = parse(map(plain, chain(data, blocks)), COMMAS, Frame(names, 0, len(names), []), "point")
    label = next(iter([j for j in nominal if names[j].lower() == "class"] or {len(names) - 1} & {*nominal}), None)
    others = {j for j, kind in enumerate(kinds) if not kind.lower().startswith(("numeric", "real", "integer"))}
    table = table_of(cells[~cells.blank_rows()], request.sheet, [*notes])
    classes = set() if label is None else set(map(_unquoted, _CELL.findall(kinds[label].rpartition("}")[0]))) - {"?"}
    return replace(table, header=True, decimal="point", label=label, classes=classes, categories=others)


def _row(line: str, zeros: Row, notes: set[str]) -> Row:
    line, weighted = _WEIGHT.subn("", next(_BEFORE_COMMENT.finditer(line))[0].strip())
    if weighted:
        notes.add("The weights of the rows are ignored: every row counts once.")
    if not line.startswith("{"):
        cells = _CELL.findall(line)
        if len(cells) != len(zeros) and "," in line:  # files do have empty cells, and spaces outside quotes
            cells = _CELL_AFTER_COMMA.findall("," + line)
        return [_as_csv(cell) for cell in cells]
    row = list(zeros)
    for place, value in _SPARSE_CELL.findall(line):
        if int(place) >= len(row):
            raise InputError(f"The sparse row {quoted(line)} names an attribute that is not declared.")
        row[int(place)] = _as_csv(value)
    return row


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], text[1:-1]) if is_quoted else text


def _as_csv(cell: str) -> str:
    return '"' + _unquoted(cell.strip()).replace('"', '""') + '"' if "'" in cell or '"' in cell else cell
