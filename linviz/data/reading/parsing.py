"""Have pandas parse the rows of a text, a block at a time.

The first rows are kept as they are spelled. They show the decimal mark, and which columns hold numbers,
so that pandas can turn the rest of those straight into floats.
"""

import csv
import io
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from linviz.data.dataset import counted
from linviz.data.limits import check_size
from linviz.data.reading.cells import Cells
from linviz.data.reading.dialect import SPACES, Dialect
from linviz.data.reading.framing import Frame
from linviz.data.reading.spelling import ABSENT, BLANK, BLANKS, COMMA, GAP, POINT, WORD, is_word, quoted
from linviz.errors import InputError

_THREADS = min(os.cpu_count() or 1, 4)
_SPELLED = 1 << 14  # characters
_TEXT_PER_COLUMN = 1_000  # in one block; with less, pandas would spend longer on the columns than on their cells
_USUAL_GAPS = ["", "NA", "N/A", "NaN", "nan", "?", "null"]


def parse(blocks: Iterator[str], dialect: Dialect, frame: Frame, decimal: str | None) -> Cells:
    """The header, if there is one, and then every line. Blank lines are still there."""
    width, top = frame.width, next(blocks, "")
    cut = top.find("\n", _SPELLED) + 1
    if not cut or top.count('"', 0, cut) % 2:
        cut = len(top)
    parts = [] if frame.header is None else [Cells.of(np.array([(frame.header + [""] * width)[:width]], object))]
    rows = 0  # that are not blank, as a message counts them

    def add(cells: Cells) -> None:
        nonlocal rows
        parts.append(_narrowed(cells, width, rows))
        rows += len(cells) - np.count_nonzero(cells.are(BLANK).all(axis=1))
        check_size(rows - 1, width - 1, spare=True)

    add(first := _read(dialect, width, {"dtype": object}, top[:cut]))
    quick = _quick_options(first[:, :width])
    marks = {"point": POINT, "comma": COMMA}.get(decimal or "", _marks(first))
    rest = _at_least(_TEXT_PER_COLUMN * width, top[cut:], blocks)
    with ThreadPoolExecutor(_THREADS) as pool:
        while batch := list(islice(rest, 4 * _THREADS)):
            # Until the decimal mark is known, 1.250 must not lose its spelling.
            known = marks in (POINT, COMMA) or not any("." in block for block in batch)
            options = quick | {"decimal": "," if marks == COMMA else "."} if known else {"dtype": object}
            for cells in pool.map(partial(_read, dialect, width, options), batch):
                add(cells)
                marks = marks or _marks(cells)
    return Cells.joined(parts)


def _marks(cells: Cells) -> int:
    return int(np.bitwise_or.reduce(cells.kinds, axis=None)) & (POINT | COMMA)


def _quick_options(first: Cells) -> dict[str, Any]:
    """Columns of words keep every spelling, since NA may be a class."""
    numeric = (~np.isnan(first.values)).sum(axis=0) > first.are(WORD).sum(axis=0)
    repeats = {j: 4 * len(set(first.codes[:, j])) < len(first) for j in np.flatnonzero(~numeric).tolist()}
    types = {j: "category" if few else object for j, few in repeats.items()}
    gaps = dict.fromkeys(np.flatnonzero(numeric).tolist(), _USUAL_GAPS) if types else _USUAL_GAPS
    return {"dtype": types or None, "na_values": gaps}


def _at_least(size: int, held: str, blocks: Iterator[str]) -> Iterator[str]:
    parts = [held]
    for block in blocks:
        if sum(map(len, parts)) >= size:
            yield "".join(parts)
            parts = []
        parts.append(block)
    if any(parts):
        yield "".join(parts)


def _read(dialect: Dialect, width: int, options: dict[str, Any], block: str) -> Cells:
    try:
        cells = _cells(_data_frame(dialect, width, options, block), options.get("decimal") == ".")
    except pd.errors.ParserError:  # a row is too long, or a quote is open
        _check_quotes(block, dialect)
        widest = max(map(len, dialect.rows(block)))
        check_size(block.count("\n"), widest, spare=True)
        cells = _cells(_data_frame(dialect, max(widest, width), options, block), False)
    if '"' in block and len(cells) != block.count("\n"):
        _check_quotes(block, dialect)
    elif len(open_ended := np.flatnonzero(cells[:, width - 1].are(BLANK))):
        # pandas fills a short row up with gaps, and does not tell NA from an empty cell. The line itself does.
        lines = block.split("\n")
        for i in open_ended.tolist():
            if lines[i].strip(BLANKS + dialect.separator + '"'):
                is_short = len(next(dialect.rows(lines[i]))) < width
                cells.kinds[i, width - 1] = GAP | ABSENT * is_short if is_short or width == 1 else GAP | BLANK
                if is_short and dialect.merged:  # nothing says which of its cells is absent
                    cells.values[i], cells.kinds[i], cells.codes[i] = np.nan, GAP | ABSENT, 0
                elif cells[i].are(BLANK).all():
                    cells.kinds[i, 0] = GAP
    return cells


def _data_frame(dialect: Dialect, width: int, options: dict[str, Any], block: str) -> pd.DataFrame:
    separator, text = (r"\s+", block) if dialect == SPACES else (dialect.separator, dialect.normalised(block))
    ruler = dialect.separator.join("0" * width) + "\n"  # pandas takes the width from the first line
    plain = {"header": None, "keep_default_na": False, "skip_blank_lines": False, "low_memory": False}
    stream = io.BytesIO((ruler + text).encode(errors="replace"))
    return pd.read_csv(stream, sep=separator, skipinitialspace=True, **plain, **options).iloc[1:]


def _cells(frame: pd.DataFrame, point_is_known: bool) -> Cells:
    numeric = np.array([kind.kind in "iuf" for kind in frame.dtypes])
    if numeric.all():
        return Cells.of_numbers(frame.to_numpy(np.float64))
    if not numeric.any() and not point_is_known:
        places, words = pd.factorize(frame.to_numpy(object).ravel())
        return Cells.of_words(list(map(str, words)), places.reshape(frame.shape))
    cells = Cells.empty(*frame.shape)
    cells[:, numeric] = Cells.of_numbers(frame.loc[:, numeric].to_numpy(np.float64))
    for j in np.flatnonzero(~numeric):
        places, words = frame[j].factorize()
        cells[:, j] = Cells.of_words(list(map(str, words.tolist())), places)
    return cells


def _narrowed(cells: Cells, width: int, rows_before: int) -> Cells:
    """A sentence under the table, such as its source, may split into any number of cells. No other row may."""
    for i in np.flatnonzero(~cells[:, width:].are(BLANK).all(axis=1)):
        row = list(cells[i, : np.flatnonzero(~cells[i].are(BLANK))[-1] + 1])
        if not is_word(row[0]) or 3 * sum(map(is_word, row)) <= 2 * len(row):
            number = rows_before + np.count_nonzero(~cells[: i + 1].are(BLANK).all(axis=1))
            raise InputError(
                f"Row {number:,} has {len(row)} cells, but the table has {counted(width, 'column')}: "
                f"{quoted(' | '.join(row))}. Put quotes around a cell that contains the separator."
            )
        cells.values[i], cells.kinds[i, 0], cells.kinds[i, 1:], cells.codes[i] = np.nan, GAP, GAP | BLANK, 0
    narrow: Cells = cells[:, :width]
    return narrow


def _check_quotes(block: str, dialect: Dialect) -> None:
    """A quote that is never closed would swallow the rows after it."""
    if swallowed := next((cell for row in dialect.rows(block) for cell in row if "\n" in cell), None):
        try:
            deque(dialect.rows(block, strict=True), maxlen=0)
        except csv.Error:
            raise InputError(f"A quotation mark is never closed, before {quoted(swallowed)}.") from None
