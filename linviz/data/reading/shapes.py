"""Bring data into one row for each sample: turn a table, add labels from another file, or stack several files."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linviz.data.dataset import counted
from linviz.data.limits import check_size
from linviz.data.reading.cells import Cells
from linviz.data.reading.header import ID_NAME, guess_header
from linviz.data.reading.layout import guess_layout
from linviz.data.reading.spelling import WORD, folded, quoted
from linviz.data.reading.table import Body, Table
from linviz.errors import InputError, OptionError

_FEATURE_TITLE = re.compile(
    r"(gene|probe(set)?|protein|transcript|metabolite|feature|variable)s?_?(id|name|symbol)?|id_ref"
)
_SAMPLE_NAME = re.compile(
    r"(?i)(gsm|srr|tcga|sample|patient|subject|wt|ko|ctrl|control|treated|tumou?r)[-_. ]?\d.*|.+rep\d"
)


def transposed(table: Table) -> Table:
    """The header then names the rows, and a first column of names becomes the header."""
    check_size(*table.cells.shape[::-1], spare=True)
    had_header = guess_header(table)
    body, corner = table.body(had_header), folded(table.cells[0, 0])
    has_names = not body.numeric[0] or (had_header and (ID_NAME.fullmatch(corner) or _FEATURE_TITLE.fullmatch(corner)))
    names_rows = had_header and len(set(body.titles)) == body.width
    turned = replace(table, cells=table.cells.transposed(), header=bool(has_names), names=0 if names_rows else None)
    return replace(turned, label=None, categories=frozenset(), not_features=frozenset(), image_shape=None)


def seems_transposed(body: Body) -> bool:
    """Named rows of numbers, where the names speak of genes or samples, or a row of words describes the columns."""
    if not body.header or body.width < 4 or not body.numeric[1:].all():
        return False
    has_annotation = not body.numeric[0] and body.cells[:20, 1:].are(WORD).all(axis=1).any()
    named_as_samples = 2 * sum(bool(_SAMPLE_NAME.fullmatch(title)) for title in body.titles[:200]) > min(
        body.width, 200
    )
    return bool(has_annotation or named_as_samples or _FEATURE_TITLE.fullmatch(folded(body.titles[0])))


def with_labels(table: Table, labels: Table, header: bool | None) -> Table:
    """Row by row, or by name if both files begin with a column of the same names."""
    header = guess_header(table) if header is None else header
    body = table.body(header)
    if len(labels.cells) == 1:  # all in one row
        labels = Table(labels.cells.transposed(), labels.name)
    keys = list(body.cells[:, 0]) if labels.cells.shape[1] > 1 else []
    rows = {key: row for row, key in enumerate(labels.cells[:, 0] if keys else ())}
    by_name = bool(keys) and len(rows) == len(labels.cells) and set(keys) <= set(rows)
    named = labels.cells[0, 0] not in keys if by_name else len(labels.cells) == body.rows + 1
    if not by_name and (len(labels.cells) - named != body.rows or (named and not guess_header(labels))):
        counts = (
            f"{counted(labels.body(guess_header(labels)).rows, 'label')}, but the data has {counted(body.rows, 'row')}"
        )
        raise OptionError("labels", f"{quoted(labels.name)} has {counts}. Give one label for each row.")
    place = guess_layout(labels, header=named, labelled=True).label
    place = -1 if place is None else place
    column = labels.cells[[rows[key] for key in keys] if by_name else slice(int(named), None), place]
    note = f"The labels are from {quoted(labels.name)}, matched {'by name' if by_name else 'row by row'}."
    return _with_label_column(table, header, labels.cells[0, place] if named else "class", column, note)


def together(tables: Sequence[Table], header: bool | None) -> Table:
    """Files that were chosen together are data and its labels, or else one file for each class."""
    small, large = min(tables, key=_size), max(tables, key=_size)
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
    return _with_label_column(whole, headers[0], "file", column, "Each file is one class.")


def _size(table: Table) -> int:
    return table.cells.values.size


def _with_label_column(table: Table, header: bool, title: str, column: Cells, note: str) -> Table:
    column = Cells.joined([Cells.of([title] * header), column])
    cells = Cells.joined([table.cells, column[:, None]], axis=1)
    return replace(table, cells=cells, header=header, label=cells.shape[1] - 1, notes=(*table.notes, note))
