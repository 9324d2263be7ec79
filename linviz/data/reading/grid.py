"""Find the table in a grid of cells: there may be several, with blank rows and a row of totals."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from linviz.data.dataset import listed
from linviz.data.limits import check_size
from linviz.data.reading.cells import Cells
from linviz.data.reading.spelling import BLANK, WORD, folded, quoted
from linviz.data.reading.table import Table, find
from linviz.errors import InputError, OptionError

_SUMMARY = re.compile(r"((grand|sub)?totals?|sum|mean|average|median|std|sd|min|max|count|summe|gesamt):?")


def table_of(cells: Cells, sheet: str | int | None, notes: Sequence[str] = (), **details: Any) -> Table:
    notes, parts = list(notes), [part for band in _bands(cells) for part in _sides(band)]
    names = tuple(f"table {number + 1}" for number in range(len(parts))) if len(parts) > 1 else ()
    if sheet is not None and not names:
        raise OptionError("sheet", "The file is not a workbook and holds one table, so it has no sheets.")
    place = 0 if sheet is None else find(sheet, names, "table", "sheet")
    if names and sheet is None:
        starts = listed(quoted(" ".join(part[0, :20])) for part in parts[1:10])
        notes.append(f"Read the first of {len(parts)} tables. For the one that starts {starts}, use --sheet “table 2”.")
    cells = parts[place]
    if not len(cells):
        raise InputError("There is no data: the file or sheet has no rows.")
    width = cells.shape[1]
    while width > 1 and cells[:, width - 1].are(BLANK).all():
        width -= 1
    cells = cells[:, :width]
    check_size(len(cells) - 1, width, spare=True)
    while summary := _summary_name(cells):
        notes.append(f"The closing row {quoted(summary)} was left out: it sums up the others.")
        cells = cells[:-1]
    return Table(cells, notes=tuple(notes), sheets=names, sheet=names[place] if names else None, **details)


def _bands(cells: Cells) -> list[Cells]:
    """Without blank rows. After those, another table starts where there is a header over at least two more rows."""
    blank = cells.blank_rows()
    if not blank.any():
        return [cells]
    after_blank, cells = np.cumsum(blank)[~blank], cells[~blank]
    has_numbers, words = ~np.isnan(cells.values).all(axis=1), cells.are(WORD).sum(axis=1)
    rows = np.flatnonzero(has_numbers)
    starts, ends = [0], []
    for k in np.flatnonzero(np.diff(rows[:-1]) > 1):
        last, header = rows[k], rows[k + 1] - 1
        if k and after_blank[header] > after_blank[last] == after_blank[rows[k - 1]] and words[header] > 1:
            ends.append(last + 1)
            starts.append(header)
    return [cells[start:end] for start, end in zip(starts, [*ends, len(cells)], strict=True)]


def _sides(cells: Cells) -> list[Cells]:
    """Tables side by side have a blank column between them, and repeat their names or differ in height."""
    blank = np.flatnonzero(cells[:1000].are(BLANK).all(axis=0))
    edges = [-1, *blank.tolist(), cells.shape[1]]
    sides = [cells[:, left + 1 : right] for left, right in pairwise(edges) if right - left > 1]
    if len(sides) < 2 or any(side.shape[1] < 2 or side[0].are(WORD).sum() < 2 for side in sides):
        return [cells]
    sides = [side[~side.blank_rows()] for side in sides]
    are_apart = set(sides[0][0]) & set(sides[1][0]) or abs(len(sides[0]) - len(sides[1])) > 1
    return sides if are_apart and len(sides[0]) > 2 and not np.isnan(sides[0].values).all() else [cells]


def _summary_name(cells: Cells) -> str | None:
    """The word that marks the last row as a total, unless it is just one of the labels."""
    for j in np.flatnonzero(cells[-1].are(WORD)) if len(cells) > 3 else ():
        name: str = cells[-1, j]
        if _SUMMARY.fullmatch(folded(name)) and name not in iter(cells[:-1, j]):
            return name
    return None
