"""Bring cells into one row for each sample: part tables from each other, turn them, or join several."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from linviz.data.dataset import counted, listed
from linviz.data.limits import check_size
from linviz.data.names import find, folded, quoted
from linviz.data.reading.cells import Cells
from linviz.data.reading.header import FEATURE_TITLE, ID_NAME, guess_header
from linviz.data.reading.layout import guess_layout
from linviz.data.reading.spelling import ABSENT, BLANK, WORD
from linviz.data.reading.table import Table
from linviz.errors import InputError, OptionError

_SUMMARY = re.compile(r"((grand|sub)?totals?|sum|mean|average|median|std|sd|min|max|count|summe|gesamt):?")


def table_of(cells: Cells, sheet: str | int | None, notes: list[str]) -> Table:
    """The table among these cells, without blank rows, empty last columns or a row of totals."""
    parts = [part for band in _bands(cells) for part in _sides(band)]
    names = tuple(f"table {number + 1}" for number in range(len(parts))) if len(parts) > 1 else ()
    if sheet is not None and not names:
        raise OptionError("sheet", "The file is not a workbook and holds one table, so it has no sheets.")
    place = 0 if sheet is None else find(sheet, names, "table", "sheet")
    if names and sheet is None:
        starts = listed(quoted(" ".join(part[0, :20])) for part in parts[1:10])
        notes.append(f"Read the first of {len(parts)} tables. For the one that starts {starts}, use --sheet 'table 2'.")
    cells = parts[place]
    if not len(cells):
        raise InputError("There is no data: the file or sheet has no rows.")
    while cells.shape[1] > 1 and cells[:, -1].are(BLANK | ABSENT).all():
        cells = cells[:, :-1]
    check_size(len(cells) - 1, cells.shape[1], spare=True)
    while summary := _summary_name(cells):
        notes.append(f"The closing row {quoted(summary)} was left out: it sums up the others.")
        cells = cells[:-1]
    return Table(cells, notes=tuple(notes), sheets=names, sheet=names[place] if names else None)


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


def transposed(table: Table) -> Table:
    """The header then names the rows, and a first column of names becomes the header."""
    check_size(table.cells.shape[1], len(table.cells), spare=True)
    had_header = guess_header(table)
    body, corner = table.body(had_header), folded(table.cells[0, 0])
    has_names = not body.numeric[0] or (had_header and (ID_NAME.fullmatch(corner) or FEATURE_TITLE.fullmatch(corner)))
    names_rows = had_header and len(set(body.titles)) == body.width
    turned = replace(table, cells=table.cells.transposed(), header=bool(has_names), names=0 if names_rows else None)
    return replace(turned, label=None, categories=(), not_features=(), image_shape=None)


def class_numbers(labels: Any) -> Any:
    """Labels that are one-hot, with a column for each class, as numbers from 1. Any others stay as they are."""
    is_matrix = (
        isinstance(labels, np.ndarray) and labels.ndim == 2 and labels.shape[1] > 1 and labels.dtype.kind in "biuf"
    )
    is_one_hot = is_matrix and np.isin(labels, (0, 1)).all() and (labels.sum(axis=1) == 1).all()
    return labels.argmax(axis=1) + 1 if is_one_hot else labels


def with_labels(table: Table, labels: Table, header: bool | None) -> Table:
    """Row by row, or by name if both files begin with a column of the same names."""
    header = guess_header(table) if header is None else header
    body = table.body(header)
    if len(labels.cells) == 1:  # all in one row
        labels = Table(labels.cells.transposed(), labels.name)
    elif (numbers := class_numbers(labels.body(guess_header(labels)).cells.values)).ndim == 1:
        labels = Table(Cells.of(numbers[:, None]), labels.name)
    keys = list(body.cells[:, 0]) if labels.cells.shape[1] > 1 else []
    rows = {key: row for row, key in enumerate(labels.cells[:, 0] if keys else ())}
    by_name = bool(keys) and len(rows) == len(labels.cells) and set(keys) <= set(rows)
    named = labels.cells[0, 0] not in keys if by_name else len(labels.cells) == body.rows + 1
    if not by_name and (len(labels.cells) - named != body.rows or (named and not guess_header(labels))):
        counts = f"{labels.body(guess_header(labels)).rows:,} labels, but the data has {counted(body.rows, 'row')}"
        raise OptionError("labels", f"{quoted(labels.name)} has {counts}. Give one label for each row.")
    place = guess_layout(labels, header=named, labelled=True).label
    place = -1 if place is None else place
    column = labels.cells[[rows[key] for key in keys] if by_name else slice(int(named), None), place]
    note = f"The labels are from {quoted(labels.name)}, matched {'by name' if by_name else 'row by row'}."
    return with_column(table, header, labels.cells[0, place] if named else "class", column, note)


def together(tables: Sequence[Table], header: bool | None) -> Table:
    """Files that were chosen together are data and its labels, or else one file for each class."""
    small, large = (pick(tables, key=lambda table: table.cells.values.size) for pick in (min, max))
    width = small.cells.shape[1]
    if len(tables) == 2 and width != large.cells.shape[1] and (width <= 2 or len(small.cells) == 1):
        return with_labels(large, small, header)
    first, headers = tables[0], [guess_header(table) if header is None else header for table in tables]
    for table, named in zip(tables, headers, strict=True):
        names = [list(map(folded, one.column_names(headers[0] and named))) for one in (first, table)]
        if names[0] != names[1]:
            raise InputError(f"{quoted(first.name)} and {quoted(table.name)} have different columns. Open one of them.")
    bodies = [table.body(named).cells for table, named in zip(tables, headers, strict=True)]
    check_size(sum(map(len, bodies)), width, spare=True)
    stems = [table.name.rpartition(".")[0] or table.name for table in tables]
    notes = tuple(dict.fromkeys(note for table in tables for note in table.notes))
    whole = replace(first, cells=Cells.joined([first.cells[: int(headers[0])], *bodies]), notes=notes, sheets=())
    whole = replace(whole, name=f"{first.name} and {counted(len(tables) - 1, 'other file')}", header=headers[0])
    own = guess_layout(first, header=headers[0]).label
    if own is not None and len(first.body(headers[0]).words(own)) > 1:  # as in a training and a test file
        return replace(whole, notes=(*notes, "The files have labels of their own, so their rows were joined."))
    column = Cells.of_words(stems, np.repeat(np.arange(len(tables)), list(map(len, bodies))))
    return with_column(whole, headers[0], "file", column, "Each file is one class.")


def with_column(table: Table, header: bool, title: str, labels: Cells, *notes: str) -> Table:
    """The table with a last column, which is its label."""
    column = Cells.joined([Cells.of([title] if header else []), labels])
    cells = Cells.joined([table.cells, column[:, None]], axis=1)
    return replace(table, cells=cells, header=header, label=cells.shape[1] - 1, notes=(*table.notes, *notes))
