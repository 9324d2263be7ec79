"""Read Weka's ARFF: a list of attributes, then comma-separated rows."""

import re
from collections.abc import Iterator
from itertools import chain

from linviz.data.limits import SPARE_LINES, check_size
from linviz.data.reading.delimited import Comments, add_blocks
from linviz.data.reading.dialect import Dialect, sniff
from linviz.data.reading.framing import Row
from linviz.data.reading.grid import Grid
from linviz.data.reading.spelling import quoted
from linviz.data.reading.streams import lines_of
from linviz.data.reading.table import Table
from linviz.errors import InputError

RELATION = re.compile(r"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)

_DATA = re.compile(r"^[ \t]*@data\b.*\n", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+('(?:\\.|[^'\\\n])*'|"[^"\n]*"|[^\s{]+)[ \t]*(.*)""",
    re.IGNORECASE | re.MULTILINE,
)
_SPARSE_CELL = re.compile(r"""([0-9]{1,9})\s+('[^']*'|"[^"]*"|[^,}]*)""")


def read_arff(blocks: Iterator[str], lines: int) -> Table:
    declarations, *data = _DATA.split(next(blocks), maxsplit=1)
    attributes = _ATTRIBUTE.findall(declarations)
    if not data or not attributes:
        raise InputError("The ARFF file needs @attribute lines and then a @data line.")
    names = [_unquoted(name) for name, _ in attributes]
    kinds = [kind.strip() for _, kind in attributes]
    check_size(lines - len(names) - SPARE_LINES, len(names))
    numeric = [kind.lower().startswith(("numeric", "real", "integer")) for kind in kinds]
    nominal = [j for j, kind in enumerate(kinds) if kind.startswith("{")]

    grid = Grid(len(names), True)
    grid.add_rows([names])
    body = map(Comments().removed, chain(data, blocks))
    first = next(body)
    if first.lstrip().startswith("{"):
        # What a sparse row leaves out is zero, or the first value of a nominal attribute.
        zeros = [_unquoted(re.split("[,}]", k[1:])[0]) if k.startswith("{") else "0" for k in kinds]
        for block in chain([first], body):
            grid.add_rows(_dense(line, zeros) for line in lines_of(block) if line.strip())
    else:
        quote = "'" if re.search(r"(^|[,\s])'", declarations[declarations.find("@") :] + first) else '"'
        separator = "," if "," in first or len(names) == 1 else sniff(first, "point").separator
        dialect = Dialect(separator, merged=separator != ",", quote=quote, escape="\\")
        add_blocks(grid, chain([first], body), dialect)
    named_class = [j for j in nominal if names[j].lower() == "class"]
    label = next(iter(named_class or [j for j in nominal if j == len(names) - 1]), None)
    left_out = frozenset(j for j, is_numeric in enumerate(numeric) if not is_numeric)
    return grid.table(header=True, decimal="point", label=label, not_features=left_out)


def _unquoted(text: str) -> str:
    return text.strip().strip("'\"")


def _dense(line: str, zeros: Row) -> Row:
    row = list(zeros)
    for place, value in _SPARSE_CELL.findall(line):
        if int(place) >= len(row):
            raise InputError(f"The sparse row {quoted(line)} names an attribute that is not declared.")
        row[int(place)] = _unquoted(value)
    return row
