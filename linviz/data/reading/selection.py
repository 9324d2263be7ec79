"""Take the chosen columns out of a table, and say what was guessed, what was left behind and what looks wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.data.dataset import ROWS_NAMED, Bools, Dataset, Floats, Label, counted, listed
from linviz.data.limits import check_size
from linviz.data.names import quoted
from linviz.data.pictures import square_shape
from linviz.data.reading.decimals import Decimals
from linviz.data.reading.header import seems_transposed
from linviz.data.reading.labels import read_labels
from linviz.data.reading.layout import Layout, is_unused_label, reason_to_leave_out
from linviz.data.reading.spelling import ABSENT, UNIT, WORD, is_number
from linviz.data.reading.table import Body, Table
from linviz.errors import InputError, OptionError

_GAP_CODES = [sign * nines for nines in (9, 99, 99.9, 999, 999.9, 9999, 99999, 999999) for sign in (-1, 1)]


def to_dataset(table: Table, layout: Layout, *, classes: Sequence[Label] | None = None) -> Dataset:
    """A row is skipped only for a gap or a word in a column that is used."""
    body, names = table.body(layout.header), table.column_names(layout.header)
    _check(layout, body, names)
    decimals, used = Decimals(table, body), [*layout.features, *layout.indicators]
    X, columns, unread = _features(layout, body, names, decimals)
    notes = [*table.notes, *_role_notes(table, layout, names), *_value_notes(body, layout, names)]
    labels: dict[str, Any] = {}
    kept = measured = np.asarray(~unread.any(axis=1))
    if (j := layout.label) is not None:
        column = replace(body.cells[:, j], values=decimals.settled(j, names[j]))
        if not measured.all():  # so that a class goes when its rows do
            column = replace(column, values=np.where(measured, column.values, np.nan), codes=column.codes * measured)
        asked = {str(name).strip() for name in classes or ()} | set(table.classes if j == table.label else ())
        codes, found, label_notes = read_labels(column, names[j], asked, table.value_names.get(names[j], {}))
        kept, notes = codes >= 0, notes + label_notes
        labels = {"codes": codes if kept.all() else codes[kept], "classes": found}
        labels["label"] = names[j] if layout.header else "class"
        unread, used = np.vstack([unread.T, measured & ~kept & column.are(WORD)]).T, [*used, j]
    notes += [*decimals.notes, *_row_notes(body, kept, unread, used, names)]
    if not kept.any():
        raise InputError(f"No row is complete. {notes[-1]} Choose other columns.")

    def rows(chosen: Bools) -> Dataset:
        named = None if layout.names is None else body.cells[slice(None) if chosen.all() else chosen, layout.names]
        some, numbers = (X, None) if chosen.all() else (X.compress(chosen, axis=0), np.flatnonzero(chosen) + 1)
        return Dataset(some, columns, row_numbers=numbers, row_names=named, name=table.name)

    data, to_predict = rows(kept), ~kept & ~unread.any(axis=1)
    shape = table.image_shape if np.prod(table.image_shape or 0) == len(columns) else square_shape(data.X)
    unlabelled = rows(to_predict) if to_predict.any() else None
    data = replace(data, notes=notes, unlabelled=unlabelled, image_shape=shape, **labels)
    return data if classes is None else data.with_classes(classes)


def _check(layout: Layout, body: Body, names: list[str]) -> None:
    if not body.rows:
        raise InputError(f"There are no rows of data under the first line, {quoted(' '.join(names))}.")
    if not layout.features and not layout.indicators:
        if np.delete(body.numeric, [0, layout.label or 0]).any():
            raise OptionError("columns", "Choose at least one column of numbers.")
        advice = f"The first row is {quoted(' | '.join(body.cells[0]))}. The window can turn categories into numbers."
        raise InputError(f"There is no column of numbers to learn from. {advice}")
    if len(set(layout.features)) < len(layout.features):
        raise OptionError("columns", "Name each column once.")
    if layout.names is not None and layout.names in (*layout.features, layout.label):
        role = "the label" if layout.names == layout.label else "a feature"
        raise OptionError("names", f"{quoted(names[layout.names])} cannot both name the rows and be {role}.")
    if layout.label is not None and layout.label in layout.features:
        raise OptionError("columns", f"{quoted(names[layout.label])} cannot be both the label and a feature.")
    check_size(body.rows, len(layout.features))


def _features(layout: Layout, body: Body, names: list[str], decimals: Decimals) -> tuple[Floats, list[str], Bools]:
    """X and its columns' names; and for each feature and category, the rows in which it has no value."""
    values, columns = [], [names[j] for j in layout.features]
    for j in layout.features:
        values.append(decimals.settled(j, names[j]) if body.numbers[j] else body.answers(j))
        if values[-1] is None:
            example = quoted(body.cells[0, j])
            raise OptionError("columns", f"{quoted(names[j])} holds no numbers: its first cell is {example}.")
    unread = [np.isnan(column) for column in values]
    for j in layout.indicators:
        codes, categories, _ = read_labels(body.cells[:, j], names[j], set(), {})
        check_size(body.rows, len(columns) + len(categories))
        for code in range(len(categories) == 2, len(categories)):  # of two, the first would only mirror the second
            values.append(codes == code)
            columns.append(f"{names[j]} = {categories[code]}")
        unread.append(codes < 0)
    return np.stack(values or unread, axis=1, dtype=np.float64), columns, np.array(unread).T


def _row_notes(body: Body, kept: Bools, unread: Bools, used: list[int], names: list[str]) -> list[str]:
    """Each row is in one note at most, under the first thing that is wrong with it."""
    rows, short = np.flatnonzero(~kept), body.cells[:, -1].are(ABSENT)
    words = body.cells[rows][:, used].are(WORD) & unread[rows]
    only_gaps, lacks_label = unread[rows].any(axis=1) & ~words.any(axis=1), ~unread[rows].any(axis=1)
    groups = {"with too few cells": np.flatnonzero(short & kept)}
    groups["skipped for too few cells"] = rows[only_gaps & short[rows]]
    groups["skipped for missing values"] = rows[only_gaps & ~short[rows]]
    for k in np.flatnonzero(words.any(axis=0))[:10]:
        if len(some := rows[words[:, k] & (words.argmax(axis=1) == k)]):
            example = f"{quoted(body.cells[some[0], used[k]])} in {quoted(names[used[k]])}"
            groups[f"skipped for text such as {example}"] = some
    groups["with no label will be predicted"] = rows[lacks_label]
    notes = [f"{counted(len(some), 'row')} {what}: {listed(some + 1)}." for what, some in groups.items() if len(some)]
    if "NA" in set(body.cells[rows[lacks_label][:100], used[-1]]):
        notes[-1] += " If NA is a class, name it with --classes."
    return notes


def _role_notes(table: Table, layout: Layout, names: list[str]) -> list[str]:
    body, notes, left_out = table.body(layout.header), [], defaultdict(list)

    def named(*columns: int) -> str:
        return listed([quoted(names[j]) if layout.header else f"column {j + 1}" for j in columns])

    if table.header is None and not layout.header:
        notes.append("The first row was read as data, not as column names.")
    elif table.header is None and any(map(is_number, body.titles)):
        notes.append("The first row was read as column names, though it has numbers in it.")
    if table.header is None and seems_transposed(body):
        notes.append("The samples seem to be in the columns. If so, transpose the table (--transpose).")
    if layout.label is not None and layout.label != table.label:
        notes.append(f"The label is {named(layout.label)}.")
    if layout.names is not None:
        notes.append(f"{ROWS_NAMED} {named(layout.names)}. Saved demos and exported tables hold these names.")
    for j in sorted(set(range(body.width)) - {*layout.features, *layout.indicators, layout.label, layout.names}):
        reason = reason_to_leave_out(table, body, j) or ("named like a label" if is_unused_label(body, j) else None)
        if reason and (reason != "empty" or body.titles[j]):
            left_out[reason].append(j)
    notes += [f"Left out ({reason}): {named(*group)}." for reason, group in left_out.items()]
    if body.width - 1 in left_out["empty"]:
        notes.append("The header has more names than the rows have cells. Check that each is over the right column.")
    return notes


def _value_notes(body: Body, layout: Layout, names: list[str]) -> list[str]:
    features, notes, suspects = np.array(layout.features, int), [], defaultdict(list)
    if answers := [quoted(names[j]) for j in features[body.numbers[features] == 0]]:
        notes.append(f"In {listed(answers)}, yes or true is read as 1, and no or false as 0.")
    top = body.cells[:1000][:, features]
    units = [k for k in np.unique(top.codes)[:5_000] if UNIT.search(top.words[k]) and is_number(top.words[k])]
    if priced := [quoted(names[j]) for j in features[np.isin(top.codes, units).any(axis=0)]]:
        notes.append(f"In {listed(priced)}, a currency sign is dropped and 50% is read as 0.5.")
    # A likely code for a gap is nines at one end of a column: far from the rest, or its only value below zero.
    for ends in (np.fmin.reduce(body.cells.values), np.fmax.reduce(body.cells.values)):
        for j in features[np.isin(ends[features], _GAP_CODES)][:200]:
            code, values = ends[j], body.cells.values[:, j]
            rest = values[~np.isnan(values) & (values != code)]
            if len(rest) > 3 and (np.abs(rest - code).min() > 2 * np.ptp(rest) > 0 or (code < -9 and rest.min() >= 0)):
                suspects[f"{code:g}"].append(quoted(names[j]))
    for text, columns in suspects.items():
        notes.append(f"{text} stands out in {listed(columns)}. If it means a gap, say so (--missing {text}).")
    return notes
