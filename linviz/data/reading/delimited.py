"""Read text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

import pyarrow as pa
import pyarrow.csv

from linviz.data.dataset import counted
from linviz.data.limits import SPARE_LINES, check_size
from linviz.data.reading.column import Column
from linviz.data.reading.dialect import COMMAS, SPACES, Dialect, sniff
from linviz.data.reading.framing import Frame, Row, extent, frame, head_of, too_few_names
from linviz.data.reading.grid import Grid, read_strip
from linviz.data.reading.orange import orange_header
from linviz.data.reading.spelling import is_number, is_word, quoted
from linviz.data.reading.streams import count, lines_of
from linviz.data.reading.table import Table
from linviz.errors import InputError

# Each pattern starts at the line end before the line, which is far quicker to search for than ^.
_COMMENT = re.compile(r"\n[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|%|//)[^\n]*")
_DECORATION = re.compile(r"\n(?:```[^\n]*|sep=.[,;\t]*|[ \t|:+]*[-=]{3}[-= \t|:+]*)(?=\n)")
_BRACKETED = re.compile(r" *(\[|\([^()]*,)[-−+0-9.eE, ()\[\]]*\n?")

_THREADS = min(os.cpu_count() or 1, 4)
_TEXT_PER_COLUMN = 8_000  # in one strip; with less, the calls would cost more than the work


class Comments:
    """Takes comment lines out of blocks, and remembers how many there were."""

    def __init__(self) -> None:
        self.count = 0

    def removed(self, block: str) -> str:
        if not any(mark[0] in block and mark in block for mark in ("#", "%", "//")):
            return block
        block, found = _COMMENT.subn("", "\n" + block)
        self.count += found
        return block[1:]


def read_delimited(blocks: Iterator[str], lines: int, decimal: str | None) -> Table:
    comments = Comments()
    top = next(blocks)
    if len(top) < 1 << 19:  # only small tables are pasted from Markdown or drawn with rules
        top = _unbracketed(_DECORATION.sub("", "\n" + top)[1:])
    elif top.startswith("sep="):
        top = top.partition("\n")[2]
    opening = _last_opening_comment(top)
    first = comments.removed(top)
    while not first.strip() and (block := next(blocks, "")):
        first = comments.removed(block)

    dialect = sniff(first, decimal)
    plain = dialect.normalised(first)
    reader = dialect.rows(lines_of(plain))
    head = head_of(reader)
    head_text = "".join(islice(lines_of(plain), reader.line_num))
    _check_quotes(head, head_text, dialect)
    head, declared = orange_header(head)
    found = frame(head, spaced=dialect == SPACES)
    if not found.named and (names := _names_in_comment(opening, dialect, found)):
        found = Frame([names, *found.rows], found.width, True, found.skipped)
        comments.count -= 1
    _check_split_numbers(found, dialect)
    check_size(lines - SPARE_LINES, min(found.width, max(map(extent, found.rows))))

    grid = Grid(found.width, found.named)
    grid.add_rows(found.rows, exact=dialect.merged)
    add_blocks(grid, chain([plain[len(head_text) :]], map(comments.removed, blocks)), dialect)
    notes = found.notes + ([f"{counted(comments.count, 'comment line')} skipped."] if comments.count else [])
    return grid.table(notes, separator=dialect.separator, **declared)


def _unbracketed(text: str) -> str:
    """Points as a textbook or a program writes them: (3, 3), 1 or [0, 1, 1],"""
    if all(map(_BRACKETED.fullmatch, filter(str.strip, lines_of(text)))):
        return re.sub(r", *\n", "\n", re.sub(r"[()\[\]]", "", re.sub(r"[)\]] +(?=[^ ,\n])", ",", text)))
    return text


def add_blocks(grid: Grid, blocks: Iterable[str], dialect: Dialect) -> None:
    """Read a few blocks at a time on other threads, and add them in order."""
    waiting: deque[tuple[str, Future[list[Column] | None]]] = deque()

    def add(block: str, strip: list[Column] | None) -> None:
        if strip:
            grid.add(strip)
            return
        # Halving closes in on an uneven row, so that only its neighbours are read the slow way.
        middle = block.find("\n", len(block) // 2) + 1
        if _TEXT_PER_COLUMN * grid.width < middle < len(block) and not block.count(dialect.quote, 0, middle) % 2:
            for half in (block[:middle], block[middle:]):
                add(half, _even_strip(half, dialect, grid.width))
        else:
            block = dialect.normalised(block)
            rows = list(dialect.rows(lines_of(block)))
            _check_quotes(rows, block, dialect)
            grid.add_rows(rows, exact=dialect.merged)

    def add_oldest() -> None:
        block, reading = waiting.popleft()
        add(block, reading.result())

    with ThreadPoolExecutor(_THREADS) as pool:
        for block in _at_least(_TEXT_PER_COLUMN * grid.width, blocks):
            waiting.append((block, pool.submit(_even_strip, block, dialect, grid.width)))
            if len(waiting) > 2 * _THREADS:
                add_oldest()
        while waiting:
            add_oldest()


def _at_least(size: int, blocks: Iterable[str]) -> Iterator[str]:
    held = ""
    for block in blocks:
        held += block
        if len(held) >= size:
            yield held
            held = ""
    if held:
        yield held


def _even_strip(block: str, dialect: Dialect, width: int) -> list[Column] | None:
    """The quick way, for a block in which every line is one full row."""
    names = [str(j) for j in range(width)]
    data, has_quotes = dialect.normalised(block).encode(), dialect.quote in block
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=has_quotes and dialect.quote,
                escape_char=dialect.escape or False,
                ignore_empty_lines=not has_quotes,  # with quotes, lines are counted to find open ones
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if not table.num_rows or (has_quotes and table.num_rows != count(data, "\n")):
        return None
    return read_strip([column.chunk(0) for column in table.combine_chunks().columns])


def _check_quotes(rows: list[Row], text: str, dialect: Dialect) -> None:
    """A quote that is never closed would swallow the rows after it."""
    swallowed = next((cell for row in rows for cell in row if "\n" in cell), None)
    if swallowed is not None:
        try:
            deque(dialect.rows(lines_of(text), strict=True), maxlen=0)
        except csv.Error:
            raise InputError(f"A quotation mark is never closed, before {quoted(swallowed)}.") from None


def _last_opening_comment(text: str) -> str:
    comment = ""
    for line in filter(str.strip, lines_of(text)):
        if not _COMMENT.match("\n" + line):
            break
        comment = line
    return comment


def _names_in_comment(comment: str, dialect: Dialect, found: Frame) -> Row | None:
    """numpy and gnuplot write the header as a comment, and a real header may start with # or %."""
    for line in (re.sub(r"^\s*(#|//|%(?= ))+ *", "", comment), comment):
        names: Row = next(dialect.rows(lines_of(dialect.normalised(line))), [])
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
