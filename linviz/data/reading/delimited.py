"""Read text whose cells are separated by commas, semicolons, tabs, bars or spaces: first its form, then its rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from linviz.data.dataset import counted
from linviz.data.limits import SPARE_LINES, check_size
from linviz.data.reading.dialect import COMMAS, SPACES, Dialect, sniff
from linviz.data.reading.framing import Frame, Row, extent, frame_of, head_of, too_few_names
from linviz.data.reading.parsing import parse
from linviz.data.reading.shapes import table_of
from linviz.data.reading.spelling import is_number, is_word
from linviz.data.reading.streams import lines_of
from linviz.data.reading.table import Request, Table

# Each pattern starts at the line end before the line, which is far quicker to search for than ^.
_COMMENT = re.compile(r"\n[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|%|//)[^\n]*")
_DECORATION = re.compile(r"\n(?:```[^\n]*|sep=.[,;\t]*|[ \t|:+]*[-=]{3}[-= \t|:+]*)(?=\n)")
_BRACKETED = re.compile(r" *(\[|\([^()]*,)[-−+0-9.eE, ()\[\]]*\n?")
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]|"")*+)"[,;]*$', re.MULTILINE)
_TOP = 1 << 19  # characters in which the header is looked for, unless its lines are very long


def read_delimited(blocks: Iterator[str], lines: int, request: Request) -> Table:
    comments = 0

    def uncommented(block: str) -> str:
        nonlocal comments
        if not any(mark[0] in block and mark in block for mark in ("#", "%", "//")):
            return block
        block, found = _COMMENT.subn("", "\n" + block)
        comments += found
        return block[1:]

    top = next(blocks)
    if len(top) < _TOP:  # only small tables are pasted from Markdown or drawn with rules
        top = _unbracketed(_DECORATION.sub("", "\n" + top)[1:])
    elif top.startswith("sep="):
        top = top.partition("\n")[2]
    if _lines_are_quoted(top):
        top, blocks = _unquoted(top), map(_unquoted, blocks)
    opening = _last_opening_comment(top)
    top, blocks = uncommented(top), map(uncommented, blocks)
    while len(list(islice(filter(str.strip, lines_of(top)), 12))) < 12 and (block := next(blocks, None)) is not None:
        top += block

    dialect = sniff(top, request.decimal)
    head = head_of(dialect.rows(top))
    found = frame_of(head, dialect == SPACES, request.transpose)
    if found.header is None and (names := _names_in_comment(opening, dialect, found)):
        found, comments = replace(found, header=names), comments - 1
    if dialect == COMMAS:
        _check_split_numbers(found, head[found.start :])
    check_size(lines - SPARE_LINES, min(found.width, max(map(extent, head))), spare=True)

    reader = dialect.rows(top)
    list(islice(filter(extent, reader), found.start))  # leaves it at the first line of data
    above = sum(map(len, islice(lines_of(top), reader.line_num)))
    cells = parse(chain([top[above:]], blocks), dialect, found, request.decimal)
    notes = found.notes + ([f"{counted(comments, 'comment line')} skipped."] if comments else [])
    return replace(table_of(cells, request.sheet, notes), separator=dialect.separator, **found.declared)


def _unbracketed(text: str) -> str:
    """Points as a textbook or a program writes them: (3, 3), 1 or [0, 1, 1],"""
    if all(map(_BRACKETED.fullmatch, filter(str.strip, lines_of(text)))):
        return re.sub(r", *\n", "\n", re.sub(r"[()\[\]]", "", re.sub(r"[)\]] +(?=[^ ,\n])", ",", text)))
    return text


def _lines_are_quoted(text: str) -> bool:
    """A spreadsheet that took each line for one cell saves it in quotes. A column of "1,5" is no such thing."""
    lines = [_QUOTED_LINE.match(line) for line in islice(filter(str.strip, lines_of(text)), 20)]
    return 2 * sum(bool(line and not is_number(line[1])) for line in lines) > len(lines)


def _unquoted(block: str) -> str:
    return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), block)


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
        names: Row = next(dialect.rows(line), [])
        if len(names) == found.width and any(map(is_word, names)) and not any(map(is_number, names)):
            return names
    return None


def _check_split_numbers(found: Frame, rows: list[Row]) -> None:
    """Decimal commas between commas leave whole numbers only, under a header that seems too short."""
    if found.skipped and found.header is None and not any("." in cell for row in rows for cell in row):
        names = found.skipped[-1]
        if 2 <= len(names) < found.width <= 2 * len(names) and all(map(is_word, names)):
            raise too_few_names(names, found.width)
