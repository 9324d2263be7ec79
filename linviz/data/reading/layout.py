"""Guess the role of each column: feature, label, the rows' names, or none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linviz.data.dataset import Label
from linviz.data.names import find
from linviz.data.pictures import square_shape
from linviz.data.reading.header import ID_NAME, guess_header, label_rank
from linviz.data.reading.label_rules import FEW, LabelRules
from linviz.data.reading.spelling import WORD, is_number
from linviz.data.reading.table import Body, Table

ColumnName = str | int

_COUNTER_NAME = re.compile(r"(?i:n|i|case|sample|subject|observation|patient|student|item|point)")


@dataclass(frozen=True)
class Layout:
    """Columns are counted from 0."""

    header: bool
    features: tuple[int, ...]
    label: int | None
    names: int | None = None  # the column that names the rows
    indicators: tuple[int, ...] = ()  # categories, each of which becomes a column of 0 and 1


def guess_layout(
    table: Table,
    *,
    header: bool | None = None,
    label: ColumnName | None = None,
    columns: Sequence[ColumnName] | None = None,
    names: ColumnName | None = None,
    classes: Sequence[Label] | None = None,
    labelled: bool = False,
    prefer_two: bool = False,
) -> Layout:
    """Fill in what the user did not say."""
    header = guess_header(table) if header is None else header
    body, titles = table.body(header), table.column_names(header)
    columns = [columns] if isinstance(columns, str | int) else columns
    chosen = None if columns is None else [find(name, titles, "column", "columns") for name in columns]
    naming = None if names is None else _find_or_none(names, titles, "names")
    others = [j for j in range(body.width) if j not in (naming, table.names)]
    usable = [j for j in others if reason_to_leave_out(table, body, j) is None]

    if label is None:
        free = sorted(set(others) - set(chosen or ()))
        place = table.label if table.label not in (*(chosen or ()), naming) else None
        if place is None and (labelled or not square_shape(body.cells.values)):  # a pixel is no label
            place = LabelRules(body, free, usable).guess(labelled, prefer_two, classes)
        usable = [j for j in usable if not is_unused_label(body, j)]
    else:
        place = _find_or_none(label, titles, "label")
    if chosen is None:
        chosen = [j for j in usable if j != place]
        # In a narrow table an identifier is better than nothing: it may be all that the user meant to plot.
        spare = [j for j in others if body.numeric[j] and j != place] if not chosen else []
        chosen += [j for j in spare if body.width < 4 or not _is_identifier(body, j)]
        if names is None:  # whoever chooses the columns means to leave out all the rest
            naming = table.names if table.names not in (None, place) else _guess_names(body, {place, *chosen})
    return Layout(header, tuple(chosen), place, naming)


def _find_or_none(wanted: ColumnName, titles: Sequence[str], option: str) -> int | None:
    return None if str(wanted).lower() == "none" and wanted not in titles else find(wanted, titles, "column", option)


def _guess_names(body: Body, used: set[int | None]) -> int | None:
    """The first unused column of words that hardly repeat."""
    for j in np.flatnonzero(~body.numeric & ~body.sparse & (body.filled > 0)).tolist():
        sample = list(body.cells[:200, j])
        if j not in used and not _holds_several_numbers(body, j) and len(set(sample)) > 0.9 * len(sample):
            return int(j)
    return None


def is_unused_label(body: Body, j: int) -> bool:
    """It is called `class` or the like, but has too many values for a classifier. It is no measurement either."""
    return label_rank(body.titles[j]) == 0 and bool(body.numeric[j]) and not body.whole_numbers(j, FEW)


def reason_to_leave_out(table: Table, body: Body, j: int) -> str | None:
    """Why a column is no feature unless the user asks for it."""
    if not body.filled[j]:
        return "empty"
    if not body.numeric[j] and body.answers(j) is None:
        if _holds_several_numbers(body, j):
            return "several numbers in one cell; use the same separator throughout"
        return "mostly text" if body.numbers[j] else "text"
    if j in table.not_features or (j in table.categories and body.numeric[j]):
        return "declared as not a measurement"
    if body.sparse[j]:
        return "mostly empty"
    if body.numeric[j] and body.numbers[j] < body.filled[j] and _is_mixed(body, j):
        return "codes of letters and numbers"
    if _is_identifier(body, j):
        return "row numbers or ids"
    if body.titles[j].lower() == "year" and body.width > 3 and body.whole_numbers(j, 5):
        return "a few calendar years"
    return None


def _holds_several_numbers(body: Body, j: int) -> bool:
    parts = re.split("[ ,;]+", body.cells[0, j].strip("()[]"))
    return len(parts) > 1 and all(map(is_number, parts))


def _is_mixed(body: Body, j: int) -> bool:
    """Many different words among the numbers, as in ticket codes. Footnotes under them do not count."""
    rows = int(np.flatnonzero(~np.isnan(body.cells.values[:1000, j])).max(initial=0))
    cells = body.cells[:rows, j]
    return len(set(cells[cells.are(WORD)])) > max(5, rows // 10)


def _is_identifier(body: Body, j: int) -> bool:
    name = body.titles[j]
    named_id = body.header and bool(ID_NAME.fullmatch(name)) and bool(name or j == 0)
    if not (named_id or name == "X" or _COUNTER_NAME.fullmatch(name) or (j == 0 and not body.header)):
        return False
    sample = body.sample(j)
    if not len(sample) or (sample % 1).any():
        return False
    distinct = len(np.unique(sample)) > 0.85 * len(sample)
    counts_up = body.width > 2 and len(sample) > 2 and sample[0] in (0, 1) and bool((np.diff(sample) == 1).all())
    if named_id:
        return name.lower().endswith("id") or (distinct and (j == 0 or counts_up or name.lower() != "number"))
    if body.header:
        return counts_up and not (name == "X" and "Y" in body.titles)  # X is R's name for a column that had none
    if len(sample) < (5 if body.width > 3 else 10):
        return False
    # Case numbers have six digits or more, and dwarf the measurements beside them.
    others = (np.median(np.abs(rest)) for rest in map(body.sample, range(1, min(body.width, 500))) if len(rest))
    dwarfs = body.width > 5 and distinct and np.median(sample) >= max([1e5, *(100 * size for size in others)])
    return counts_up or bool(dwarfs)
