"""Have pandas parse the rows of a text, a block at a time.

The first rows are kept as they are spelled. They show the decimal mark, and which columns hold words,
so that pandas can turn the rest of the others straight into floats.
"""

import csv
import io
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from linviz.data.dataset import counted
from linviz.data.limits import check_size
from linviz.data.names import BLANKS, quoted
from linviz.data.reading.cells import Cells
from linviz.data.reading.dialect import SPACES, Dialect
from linviz.data.reading.framing import JUDGED, Frame
from linviz.data.reading.spelling import ABSENT, BLANK, COMMA, GAP, MARKS, POINT, WORD, is_word
from linviz.data.reading.streams import count
from linviz.errors import InputError

Options = dict[str, Any]  # for pandas.read_csv

_THREADS = min(os.cpu_count() or 1, 4)
_SPELLED_TEXT = 4_000  # characters
_SPELLED: Options = {"dtype": object}
_USUAL_GAPS = ["", "NA", "N/A", "NaN", "nan", "?", "null"]


def parse(blocks: Iterator[str], dialect: Dialect, frame: Frame, decimal: str | None) -> Cells:
    """The header, if there is one, and then every line. Blank lines are still there."""
    width, top = frame.width, next(blocks, "")
    cut = top.find("\n", _SPELLED_TEXT) + 1
    cut = cut if cut and not top.count('"', 0, cut) % 2 else len(top)
    parts = [] if frame.header is None else [Cells.of([(frame.header + [""] * width)[:width]])]
    rows, marks = 0, MARKS.get(decimal or "", 0)

    def add(cells: Cells) -> None:
        nonlocal rows, marks
        parts.append(_narrowed(cells, width, rows))
        rows += len(cells) - int(np.count_nonzero(cells.blank_rows()))
        marks = marks or int(np.bitwise_or.reduce(cells.kinds, axis=None)) & (POINT | COMMA)
        check_size(rows - 1, width - 1, spare=True)

    add(_read(dialect, width, _SPELLED, top[:cut]))
    quick, rest = _quick_options(parts[-1]), filter(None, chain([top[cut:]], blocks))
    with ThreadPoolExecutor(_THREADS) as pool:
        while batch := list(islice(rest, 3 * _THREADS)):
            # Until the decimal mark is known, 1.250 must not lose its spelling.
            known = marks in (POINT, COMMA) or not any("." in block for block in batch)
            options = quick | {"decimal": "," if marks == COMMA else "."} if known else _SPELLED
            for cells in pool.map(partial(_read, dialect, width, options), batch):
                add(cells)
    return Cells.joined(parts)


def _quick_options(first: Cells) -> Options:
    """Columns of words keep every spelling, since NA may be a class."""
    worded = first.are(WORD).sum(axis=0) > (~np.isnan(first.values)).sum(axis=0)
    repeats = {j: 4 * len(set(first.codes[:, j])) < len(first) for j in np.flatnonzero(worded).tolist()}
    types = {j: "category" if few else object for j, few in repeats.items()}
    return {"dtype": types or None, "na_values": dict.fromkeys(np.flatnonzero(~worded).tolist(), _USUAL_GAPS)}


def _read(dialect: Dialect, width: int, options: Options, block: str) -> Any:
    if width > JUDGED:  # pandas spends long on each column, so even rows of very many are given to it as one
        lines = [line for line in dialect.normalised(block).split("\n") if line]
        if all(line.count(dialect.separator) == width - 1 for line in lines):
            column = "".join(line.replace(dialect.separator, "\n") + "\n" for line in lines)
            options = options if options is _SPELLED else {"decimal": options["decimal"], "na_values": [""]}
            return _parsed(Dialect(dialect.separator), 1, options, column).reshaped(len(lines), width)
    try:
        cells = _parsed(dialect, width, options, block)
    except pd.errors.ParserError:  # a row is too long, or a quote is open
        _check_quotes(block, dialect)
        widest = max(width, *map(len, dialect.rows(block)))
        check_size(block.count("\n"), widest, spare=True)
        cells = _parsed(dialect, widest, options, block)
    if '"' in block and len(cells) != count(block, "\n"):
        _check_quotes(block, dialect)
    elif cells[:, width - 1].are(BLANK).any():
        _mark_short_rows(cells, width, block.encode(errors="replace"), dialect)
    return cells


def _parsed(dialect: Dialect, width: int, options: Options, block: str) -> Any:
    separator, text = (r"\s+", block) if dialect == SPACES else (dialect.separator, dialect.normalised(block))
    ruler = dialect.separator.join("0" * width) + "\n"  # pandas takes the width from the first line
    plain = {"header": None, "keep_default_na": False, "skip_blank_lines": False, "low_memory": False}
    # Allowing for spaces before a cell slows pandas down.
    padded = " " in text and dialect != SPACES and (text[0] == " " or count(text, dialect.separator + " ") > 0)
    stream = io.BytesIO((ruler + text).encode(errors="replace"))
    frame = pd.read_csv(stream, sep=separator, skipinitialspace=padded, **plain, **options)
    if all(kind.kind in "iuf" for kind in frame.dtypes):
        return Cells.of(frame.to_numpy(np.float64)[1:])
    cells = Cells.empty(len(frame), width)
    for j in range(width):
        rows: Any = slice(None)
        if frame[j].dtype.kind in "iuf":
            cells[:, j] = Cells.of(frame[j].to_numpy())
            continue
        if options.get("decimal") == "." and j not in (options.get("dtype") or ()):  # a few words among numbers
            cells[:, j] = Cells.of(pd.to_numeric(frame[j], errors="coerce").to_numpy(np.float64))
            rows = cells[:, j].are(GAP)
        column = frame[j].array[rows]
        places, words = (column.codes, column.categories) if hasattr(column, "codes") else column.factorize()
        cells[rows, j] = Cells.of_words(list(map(str, words.tolist())), places)
    return cells[1:]


def _mark_short_rows(cells: Cells, width: int, block: bytes, dialect: Dialect) -> None:
    """pandas fills a short row up with gaps, and does not tell a row of NA from a blank one. The line itself does."""
    ends, blank = np.flatnonzero(np.frombuffer(b"\n" + block, np.uint8) == ord("\n")), cells.blank_rows()
    for i in np.flatnonzero(cells[:, width - 1].are(BLANK) & (np.diff(ends) > 1)).tolist():
        line = dialect.normalised(block[ends[i] : ends[i + 1]].decode())
        if line.strip(BLANKS + dialect.separator + '"'):
            if blank[i]:
                cells.erase((i, 0), GAP)
            if line.count(dialect.separator) + 1 < width:  # between spaces, nothing says which cell is absent
                cells.erase((i, slice(0 if dialect.merged else width - 1, width)), GAP | ABSENT)


def _narrowed(cells: Cells, width: int, rows_before: int) -> Any:
    """A sentence under the table, such as its source, may split into any number of cells. No other row may."""
    for i in np.flatnonzero(~cells[:, width:].blank_rows()):
        row = list(cells[i, : np.flatnonzero(~cells[i].are(BLANK))[-1] + 1])
        if not is_word(row[0]) or 3 * sum(map(is_word, row)) <= 2 * len(row):
            number = rows_before + np.count_nonzero(~cells[: i + 1].blank_rows())
            problem = f"Row {number:,} has {len(row)} cells, but the table has {counted(width, 'column')}"
            advice = "Put quotes around a cell that contains the separator."
            raise InputError(f"{problem}: {quoted(' | '.join(row))}. {advice}")
        cells.erase(i, GAP | BLANK)
        cells.erase((i, 0), GAP)
    return cells[:, :width]


def _check_quotes(block: str, dialect: Dialect) -> None:
    """A quote that is never closed would swallow the rows after it."""
    if swallowed := next((cell for row in dialect.rows(block) for cell in row if "\n" in cell), None):
        try:
            list(dialect.rows(block, strict=True))
        except csv.Error:
            raise InputError(f"A quotation mark is never closed, before {quoted(swallowed)}.") from None
