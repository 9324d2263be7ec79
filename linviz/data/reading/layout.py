"""Guess the role of each column: feature, label, the rows' names, or none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from linviz.data.dataset import Floats, listed
from linviz.data.limits import MAX_CLASSES
from linviz.data.reading.labels import is_gap
from linviz.data.reading.spelling import folded, is_number, is_word, quoted
from linviz.data.reading.table import Table
from linviz.errors import OptionError

if TYPE_CHECKING:
    from linviz.data.reading.column import Column

ColumnName = str | int

_FEW = 100  # the most classes that a guessed label may have
_SAMPLE = 2_000
_LABEL_NAMES = (
    re.compile(r"(class|target|label)(es|s|label|name|id)?|species|klasse|classe|clase|标签|类别"),
    re.compile(r"outcome|diagnosis|category|variety|cultivar|survived|cluster|group|type|quality|y"),
)
_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|rownames?|(row|serial|sl|sr|s)?[ _.]*(no|nr|num|number)\.?|row"
    r"|obs|#|№|unnamed: 0(\.1)?|\.\.\.1|sample code number|编号|序号)|.*[a-z](Id|ID)|"
)
_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}")
_COUNTER_NAME = re.compile(r"(?i:n|i|case|sample|subject|observation|patient|student|item|point)")


@dataclass(frozen=True)
class Layout:
    """Columns are counted from 0."""

    header: bool
    features: tuple[int, ...]
    label: int | None
    names: int | None = None  # the column that names the rows


def guess_layout(
    table: Table,
    *,
    header: bool | None = None,
    label: ColumnName | None = None,
    columns: Sequence[ColumnName] | None = None,
    names: ColumnName | None = None,
    labelled: bool = False,
) -> Layout:
    """Fill in what the user did not say."""
    if header is None:
        header = _guess_header(table)
    titles = table.column_names(header)
    if isinstance(columns, str | int):
        columns = [columns]
    chosen = None if columns is None else [find(name, titles, "column", "columns") for name in columns]
    body = table.body(header)
    naming = None if names is None else _find_or_none(names, titles, "names")
    usable = [j for j in range(len(body)) if j != naming and reason_to_leave_out(table, header, j) is None]

    if label is None:
        free = [j for j in range(len(body)) if j not in (*(chosen or ()), naming, table.names)]
        place = table.label if table.label in free else _guess_label(table, header, free, usable, labelled)
        usable = [j for j in usable if not is_unused_label(table, header, j)]
    else:
        place = _find_or_none(label, titles, "label")
    if chosen is None:
        chosen = [j for j in usable if j != place]
        # An identifier is better than nothing: it may be all that the user meant to plot.
        chosen = chosen or [j for j, column in enumerate(body) if column.numeric and j not in (place, naming)]
        if names is None:  # whoever chooses the columns means to leave out all the rest
            naming = _guess_names(table, header, place)
    return Layout(header, tuple(chosen), place, naming)


def _find_or_none(wanted: ColumnName, titles: Sequence[str], option: str) -> int | None:
    return None if str(wanted).lower() == "none" and wanted not in titles else find(wanted, titles, "column", option)


def _guess_names(table: Table, header: bool, label: int | None) -> int | None:
    """The first unused column of words that hardly repeat."""
    if table.names is not None and table.names != label:
        return table.names
    for j, column in enumerate(table.body(header)):
        words = column.filled_count and not column.numeric and not column.sparse
        if j != label and words and not _holds_several_numbers(column):
            sample = column.texts(200)
            if len(set(sample)) > 0.9 * len(sample):
                return j
    return None


def is_unused_label(table: Table, header: bool, j: int) -> bool:
    """It is called `class` or the like, but has too many values for a classifier. It is no measurement either."""
    column = table.body(header)[j] if header and _label_rank(table.columns[j].text(0)) == 0 else None
    return column is not None and column.numeric and not _numeric_classes(column, _FEW)


def find(wanted: str | int, names: Sequence[str], noun: str, option: str) -> int:
    """Look a column or a sheet up by its name, else by its number from 1."""
    if isinstance(wanted, str):
        for key in (str, folded, _letters):
            places = [j for j, name in enumerate(names) if key(name) == key(wanted)]
            if len(places) == 1:
                return places[0]
    text = str(wanted).strip()
    if re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(names):
        return int(text) - 1
    raise OptionError(
        option,
        f"There is no {noun} {quoted(text)}. Give a number from 1 to {len(names)} "
        f"or one of the names {listed(map(quoted, names))}.",
    )


def _letters(name: str) -> str:
    return re.sub(r"(?<=\D)[_.-]|_", "", folded(name))


def reason_to_leave_out(table: Table, header: bool, j: int) -> str | None:
    """Why a column is no feature unless the user asks for it."""
    column = table.columns[j].below_header if header else table.columns[j]
    name = table.columns[j].text(0) if header else None
    if not column.filled_count:
        return "empty"
    if not column.numeric:
        if _holds_several_numbers(column):
            return "several numbers in one cell; use the same separator throughout"
        return "text" if not column.number_count else "mostly text"
    if j in table.not_features:
        return "declared as not a measurement"
    if column.sparse:
        return "mostly empty"
    if column.is_mixed:
        return "codes of letters and numbers"
    if _is_identifier(table, header, j):
        return "row numbers or ids"
    if name and folded(name) == "year" and len(table.columns) > 3 and _numeric_classes(column, 5):
        return "a few calendar years"
    return None


def _holds_several_numbers(column: Column) -> bool:
    parts = re.split("[ ,;]+", column.text(0).strip("()[]"))
    return len(parts) > 1 and all(map(is_number, parts))


def _is_identifier(table: Table, header: bool, j: int) -> bool:
    width, name = len(table.columns), table.columns[j].text(0)
    sample = _sample(table.columns[j].below_header if header else table.columns[j])
    if not len(sample) or (sample != np.round(sample)).any():
        return False
    distinct = len(np.unique(sample)) > 0.85 * len(sample)
    counts_up = width > 2 and len(sample) > 2 and sample[0] in (0, 1) and bool((np.diff(sample) == 1).all())
    if header:
        if _ID_NAME.fullmatch(name) and (name or j == 0):
            return name.lower().endswith("id") or distinct
        from_r = name == "X" and "Y" not in table.first_row()  # R's name for a column that had none
        return counts_up and (from_r or bool(_COUNTER_NAME.fullmatch(name)))
    if j > 0 or len(sample) < (5 if width > 3 else 10):
        return False
    # Case numbers have six digits or more, and dwarf the measurements beside them.
    others = (np.median(np.abs(rest)) for rest in map(_sample, table.columns[1:]) if len(rest))
    return counts_up or bool(width > 5 and distinct and np.median(sample) >= max([1e5, *(100 * m for m in others)]))


def _sample(column: Column) -> Floats:
    values = column.values[:_SAMPLE]
    return values[~np.isnan(values)]


def _guess_header(table: Table) -> bool:
    if table.header is not None:
        return table.header
    first, body = table.first_row(), table.body(True)
    over_numbers = [cell for cell, column in zip(first, body, strict=True) if column.numeric]
    if not over_numbers:
        return not any(map(is_number, first))
    words, numbers = sum(map(is_word, over_numbers)), sum(map(is_number, over_numbers))
    return words > numbers or _numbers_are_names(table, words)


def _numbers_are_names(table: Table, words: int) -> bool:
    """Years, wavelengths and pandas' 0, 1, 2 are names, though they look like a row of data."""
    pairs = list(zip(table.columns, table.body(True), strict=True))
    numeric = [(whole.values[0], rest) for whole, rest in pairs if rest.numeric and whole.values[0] >= 0]
    tops = np.array([top for top, _ in numeric])
    # A word that heads a column of a few repeated labels, and is not one of them, is that column's name.
    named = any(
        is_word(whole.text(0))
        and (not rest.numeric or _numeric_classes(rest, 10))
        and (classes := _text_classes(rest))
        and folded(whole.text(0)) not in classes
        and (len(rest.values) >= 5 * len(classes) or _label_rank(whole.text(0)) is not None)
        for whole, rest in pairs
    )
    steps = np.diff(tops)
    if len(tops) < 2 or not (steps > 0).all() or len(numeric) + words < sum(r.numeric for _, r in pairs) - 1:
        return any(_label_rank(whole.text(0)) == 0 for whole, _ in pairs) or (named and words > 0)
    samples = [_sample(rest) for _, rest in numeric]
    fractions = 2 * sum((sample != np.round(sample)).mean() > 0.5 for sample in samples) > len(samples)
    counting = tops[0] in (0, 1) and (steps == 1).all() and fractions and (len(tops) > 2 or tops[0] == 0)
    years = tops[0] >= 1800 and tops[-1] <= 2100 and (tops == np.round(tops)).all()
    apart = all(np.abs(sample - top).min() > 50 for top, sample in zip(tops, samples, strict=True) if len(sample))
    blank_corner = not table.columns[0].text(0) and not pairs[0][1].missing.any()
    return bool(named or words or blank_corner or (counting and len(samples[0]) > 4) or (years and apart))


def _label_rank(name: str) -> int | None:
    return next((rank for rank, names in enumerate(_LABEL_NAMES) if names.fullmatch(_letters(name))), None)


def _numeric_classes(column: Column, most: int) -> set[float]:
    """The values of a column that holds only a few whole numbers."""
    values = column.values[:_SAMPLE]
    if not column.numeric or len(np.unique(values)) > most + 1:
        return set()
    found = column.distinct(4 * most)
    if found is None:
        return set()
    values = found.words.values[found.uses > 0]
    classes = set(values[~np.isnan(values)].tolist())
    return classes if len(classes) <= most and all(value.is_integer() for value in classes) else set()


def _text_classes(column: Column) -> set[str]:
    found = column.distinct(_FEW)
    if found is None:
        return set()
    words = zip(found.words.texts(), found.uses, strict=True)
    return {folded(word) for word, uses in words if uses and not is_gap(word, among_numbers=False)}


def _guess_label(table: Table, header: bool, free: list[int], usable: list[int], needed: bool) -> int | None:
    body = table.body(header)
    filled = [j for j, column in enumerate(body) if not column.sparse and column.filled_count]
    free = [j for j in free if j in filled and set(usable) - {j}]
    if not free:
        return None
    ends = [j for j in (filled[-1], *[j for j in filled if j in usable or not body[j].numeric][:1]) if j in free]
    rows = len(body[0].values)
    customary = None if header else filled[-1]  # where files without names keep their label

    def count(j: int) -> int:
        return len(_numeric_classes(body[j], _FEW) if body[j].numeric else _text_classes(body[j]))

    def repeats(j: int) -> bool:
        return 2 <= count(j) <= max(2, rows // 2) and count(j) < rows

    def binary(j: int) -> bool:
        return _numeric_classes(body[j], 2) in ({0, 1}, {-1, 1})

    def coded(j: int) -> bool:
        """Small whole numbers beside measurements; in a table of ratings, every column is like that."""
        codes = _numeric_classes(body[j], 10)
        if not 2 <= len(codes) <= rows // 3 or min(codes) < 0 or max(codes) > 10:
            return False
        in_order = min(codes) <= 1 and max(codes) - min(codes) == len(codes) - 1
        others = [k for k in usable if k != j][:50]
        alike = sum(bool(_numeric_classes(body[k], min(2 * len(codes) - 1, 10))) for k in others)
        return (in_order or j == customary) and len(others) >= 2 and 2 * alike < len(others)

    def named(j: int, rank: int) -> bool:
        name = table.columns[j].text(0)
        if not header or _label_rank(name) != rank:
            return False
        if folded(name) == "y" and body[j].numeric:  # as often a coordinate as a label
            has_x = any(folded(other) == "x" for other in table.first_row())
            return not has_x and (binary(j) or (repeats(j) and count(j) <= 10 and len(usable) > 2))
        return repeats(j) or 1 <= count(j) <= (_FEW if rank == 0 and body[j].numeric else 3)

    def named_with_odd_classes(j: int) -> bool:
        """Too many for a classifier, which will say so; or a few that are not whole numbers."""
        if not header or _label_rank(table.columns[j].text(0)) != 0 or not (found := body[j].distinct(MAX_CLASSES)):
            return False
        return 2 * int(np.count_nonzero(found.uses)) <= rows or bool(_numeric_classes(body[j], MAX_CLASSES))

    words = [j for j in dict.fromkeys([*ends, *free]) if not body[j].numeric and not _DATE.match(body[j].text(0))]
    # Lazy, and in order of how much each sign says.
    guesses = [
        (j for rank in range(len(_LABEL_NAMES)) for j in reversed(free) if named(j, rank)),
        (j for j in reversed(free) if named_with_odd_classes(j)),
        (j for j in ends if j == filled[-1] and j in words and repeats(j)),
        (j for j in ends if j == filled[-1] and ((binary(j) and len(usable) > 2) or (j == customary and coded(j)))),
        (j for j in words if repeats(j) and (j in ends or (count(j) <= 20 and not body[j].missing.any()))),
        (j for j in ends if coded(j) or (binary(j) and len(usable) > 2)),
    ]
    if needed:
        guesses.append(j for j in ends if repeats(j) and count(j) <= 30)
        guesses.append(j for j in reversed(free) if header and repeats(j) and count(j) == 2)
        guesses.append(j for j in ends if 1 <= count(j) < min(max(rows, 3), 10))
    return next((j for guess in guesses for j in guess), None)
