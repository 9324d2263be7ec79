"""Read text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.csv

from linviz.data.dataset import counted
from linviz.data.reading.column import Cells
from linviz.data.reading.dialect import COMMAS, SPACES, Dialect, sniff
from linviz.data.reading.framing import Frame, Row, frame, head_of, too_few_names
from linviz.data.reading.grid import Grid
from linviz.data.reading.limits import SPARE_LINES, check_size
from linviz.data.reading.orange import orange_header
from linviz.data.reading.spelling import is_number, is_word, quoted
from linviz.data.reading.table import Table
from linviz.errors import InputError, Progress

# Each pattern starts at the line end before the line, which is far quicker to search for than ^.
_COMMENT = re.compile(r"\n[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|%|//)[^\n]*")
_DECORATION = re.compile(r"\n(?:```[^\n]*|sep=.[,;\t]*|[ \t|:+]*[-=]{3}[-= \t|:+]*)(?=\n)")


class Comments:
    """Takes comment lines out of blocks, and remembers how many there were."""

    def __init__(self) -> None:
        self.count = 0

    def removed(self, block: str) -> str:
        if not any(mark in block for mark in "#%/"):
            return block
        block, count = _COMMENT.subn("", "\n" + block)
        self.count += count
        return block[1:]


def read_delimited(blocks: Iterator[str], lines: int, decimal: str | None, progress: Progress) -> Table:
    comments = Comments()
    top = next(blocks)
    if len(top) < 1 << 19:  # only small tables are pasted from Markdown or drawn with rules
        top = _DECORATION.sub("", "\n" + top)[1:]
    elif top.startswith("sep="):
        top = top.partition("\n")[2]
    opening = _last_opening_comment(top)
    first = comments.removed(top)
    while not first.strip() and (block := next(blocks, "")):
        first = comments.removed(block)

    dialect = sniff(first, decimal)
    stream = io.StringIO(dialect.normalised(first))
    head = head_of(dialect.rows(stream))
    _check_quotes(head, stream.getvalue()[: stream.tell()], dialect)
    head, declared = orange_header(head)
    found = frame(head, spaced=dialect == SPACES)
    if not found.named and (names := _names_in_comment(opening, dialect, found)):
        found = Frame([names, *found.rows], found.width, True, found.skipped)
        comments.count -= 1
    _check_split_numbers(found, dialect)
    check_size(lines - SPARE_LINES, found.width - 1)

    grid = Grid(found.width, found.named, progress)
    grid.add_rows(found.rows, exact=dialect.merged)
    rest = (dialect.normalised(comments.removed(block)) for block in blocks)
    add_blocks(grid, chain([stream.read()], rest), dialect)
    notes = found.notes + [f"{counted(comments.count, 'comment line')} skipped."] * bool(comments.count)
    return grid.table(notes, separator=dialect.separator, **declared)


def add_blocks(grid: Grid, blocks: Iterable[str], dialect: Dialect) -> None:
    for block in blocks:
        if columns := _even_columns(block, dialect, grid.width):
            grid.add_columns(columns)
        else:
            rows = list(dialect.rows(line for line in io.StringIO(block)))
            _check_quotes(rows, block, dialect)
            grid.add_rows(rows, exact=dialect.merged)


def _even_columns(block: str, dialect: Dialect, width: int) -> list[Cells] | None:
    """The quick way, for a block in which every line is one full row."""
    names = [str(j) for j in range(width)]
    data = block.encode(errors="replace")
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if dialect.quote in block and table.num_rows != data.count(b"\n"):
        return None
    return [column.combine_chunks() for column in table.columns]


def _check_quotes(rows: list[Row], text: str, dialect: Dialect) -> None:
    """A quote that is never closed would swallow the rows after it."""
    swallowed = next((cell for row in rows for cell in row if "\n" in cell), None)
    if swallowed is not None:
        try:
            deque(dialect.rows(io.StringIO(text), strict=True), maxlen=0)
        except csv.Error:
            raise InputError(f"A quotation mark is never closed, before {quoted(swallowed)}.") from None


def _last_opening_comment(text: str) -> str:
    comment = ""
    for line in filter(str.strip, io.StringIO(text)):
        if not _COMMENT.match("\n" + line):
            break
        comment = line
    return comment


def _names_in_comment(comment: str, dialect: Dialect, found: Frame) -> Row | None:
    """numpy and gnuplot write the header as a comment, and a real header may start with # or %."""
    for line in (re.sub(r"^\s*(#|//|%(?= ))+ *", "", comment), comment):
        names = next(dialect.rows(io.StringIO(dialect.normalised(line))), [])
        if len(names) == found.width and any(map(is_word, names)) and not any(map(is_number, names)):
            return names
    return None


def _check_split_numbers(found: Frame, dialect: Dialect) -> None:
    """Decimal commas between commas leave whole numbers only, under a header that seems too short."""
    if dialect == COMMAS and found.skipped and not found.named:
        names = found.skipped[-1]
        split = not any("." in cell for row in found.rows for cell in row)
        if split and 2 <= len(names) < found.width <= 2 * len(names) and all(map(is_word, names)):
            raise too_few_names(names, found.width)
