"""Take the chosen columns out of a table, and skip the rows that cannot be used."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linviz.data.dataset import Bools, Dataset, Floats, Ints, Label, counted, listed
from linviz.data.limits import check_size
from linviz.data.pictures import square_shape
from linviz.data.reading.decimals import Decimals
from linviz.data.reading.labels import read_labels
from linviz.data.reading.layout import Layout
from linviz.data.reading.notes import layout_notes
from linviz.data.reading.spelling import ABSENT, GAP, WORD, folded, quoted
from linviz.data.reading.table import Body, Table
from linviz.errors import InputError, OptionError

_MOST_CATEGORIES = 100


def to_dataset(table: Table, layout: Layout, *, classes: Sequence[Label] | None = None) -> Dataset:
    """A row is skipped only for a gap or a word in a column that is used."""
    body, names = table.body(layout.header), table.column_names(layout.header)
    _check(layout, body, names)
    decimals = Decimals(table, body)
    X, columns, unread = _features(layout, body, names, decimals)
    notes = [*table.notes, *layout_notes(table, layout)]

    measured = ~unread.any(axis=1)
    complete, checked = measured, [*layout.features, *layout.indicators]
    codes, found, label = None, tuple[Label, ...](), "class"
    if (j := layout.label) is not None:
        column = replace(body.cells[:, j], values=body.cells.values[:, j].copy())
        if body.numeric[j]:
            decimals.settle(j, column.values, names[j])
        codes, found, label_notes = read_labels(column, names[j], classes or (), table.value_names.get(names[j], {}))
        label, notes = names[j] if layout.header else label, notes + label_notes
        complete, checked = measured & (codes >= 0), [*checked, j]
        unread = np.column_stack([unread, codes < 0]) if not complete.all() else unread
        measured = measured & ~column.are(WORD)

    asked = measured & ~complete  # they lack only a label
    skips = _skips(body, ~complete & ~asked, unread, checked, names)
    if not complete.any():
        raise InputError(f"No row is complete. {skips[0] if skips else 'None has a label.'} Choose other columns.")
    notes += [*decimals.notes, *skips]
    if len(short := np.flatnonzero(body.cells[:, -1].are(ABSENT) & complete)):
        notes.append(f"{counted(len(short), 'row')} with too few cells: {listed(short + 1)}.")

    row_names = None if layout.names is None else body.cells[:, layout.names]
    whole = Dataset(X, columns, row_names=row_names, name=table.name)
    unlabelled = _rows(whole, asked) if asked.any() else None
    if unlabelled is not None:
        notes.append(
            f"{counted(len(unlabelled.X), 'row')} with no label will be predicted: {listed(unlabelled.numbers)}."
        )
        if "NA" in set(body.cells[unlabelled.numbers[:100] - 1, layout.label]):
            notes[-1] += " If NA is a class, name it with --classes."
    data = whole if complete.all() else _rows(whole, complete)
    if codes is not None and not complete.all():
        codes, found = _present(codes[complete], found)
    fits = table.image_shape and table.image_shape[0] * table.image_shape[1] == len(columns)
    shape = table.image_shape if fits else square_shape(data.X)
    data = replace(data, codes=codes, classes=found, label=label, notes=notes, unlabelled=unlabelled, image_shape=shape)
    return data if classes is None else data.with_classes(classes)


def _features(layout: Layout, body: Body, names: list[str], decimals: Decimals) -> tuple[Floats, list[str], Bools]:
    """X and its columns' names; and for each feature and category, the rows in which it has no value."""
    features = list(layout.features)
    check_size(body.rows, len(features))
    X = np.stack([body.cells.values[:, j] for j in features] or [np.zeros(body.rows)], axis=1)[:, : len(features)]
    columns = [names[j] for j in features]
    unread = body.cells.kinds[:, features] & (WORD | GAP) != 0
    for k, j in enumerate(features):
        if yes := body.yes_word(j):
            codes = body.cells.codes[:, j]
            ones = [code for code in np.unique(codes) if folded(body.cells.words[code]).strip("'") == yes]
            X[:, k], unread[:, k] = np.isin(codes, ones), body.cells[:, j].are(GAP)
        else:
            decimals.settle(j, X[:, k], names[j])
    for j in layout.indicators:
        codes, categories, _ = read_labels(body.cells[:, j], names[j])
        if len(categories) > _MOST_CATEGORIES:
            raise OptionError("columns", f"{quoted(names[j])} has over {_MOST_CATEGORIES} categories: too many.")
        shown = range(len(categories) == 2, len(categories))  # of two, the first would only mirror the second
        check_size(body.rows, len(columns) + len(shown))
        X, unread = np.column_stack([X, codes[:, None] == shown]), np.column_stack([unread, codes < 0])
        columns += [f"{names[j]} = {categories[code]}" for code in shown]
    return X, columns, unread


def _skips(body: Body, skipped: Bools, unread: Bools, checked: list[int], names: list[str]) -> list[str]:
    """Each skipped row is in one note, under the first thing that is wrong with it."""
    rows = np.flatnonzero(skipped)
    if not len(rows):
        return []
    words = body.cells[np.ix_(rows, checked)].are(WORD) & unread[rows]
    is_short, has_word, first_word = body.cells[rows, -1].are(ABSENT), words.any(axis=1), words.argmax(axis=1)
    causes = {"too few cells": rows[is_short & ~has_word], "missing values": rows[~is_short & ~has_word]}
    for k in np.unique(first_word[has_word])[:10]:
        some = rows[has_word & (first_word == k)]
        causes[f"text such as {quoted(body.cells[some[0], checked[k]])} in {quoted(names[checked[k]])}"] = some
    return [
        f"{counted(len(some), 'row')} skipped for {why}: {listed(some + 1)}."
        for why, some in causes.items()
        if len(some)
    ]


def _rows(data: Dataset, kept: Bools) -> Dataset:
    names = None if data.row_names is None else data.row_names[kept]  # type: ignore[call-overload]
    return replace(data, X=data.X.compress(kept, axis=0), row_numbers=np.flatnonzero(kept) + 1, row_names=names)


def _present(codes: Ints, classes: tuple[Label, ...]) -> tuple[Ints, tuple[Label, ...]]:
    """A class may have gone with the skipped rows. Usually the first rows show that none has."""
    if len(np.unique(codes[:1000])) == len(classes):
        return codes, classes
    present = np.bincount(codes, minlength=len(classes)) > 0
    return (np.cumsum(present, dtype=np.int32) - 1)[codes], tuple(classes[code] for code in np.flatnonzero(present))


def _check(layout: Layout, body: Body, names: list[str]) -> None:
    if not body.rows:
        raise InputError(f"There are no rows of data under the first line, {quoted(' '.join(names))}.")
    if not layout.features and not layout.indicators:
        if any(j != layout.label for j in np.flatnonzero(body.numeric)):
            raise OptionError("columns", "Choose at least one column of numbers.")
        raise InputError(
            f"There is no column of numbers to learn from. The first row is {quoted(' | '.join(body.cells[0]))}. "
            "The window's preview can turn categories into indicator columns."
        )
    if len(set(layout.features)) < len(layout.features):
        raise OptionError("columns", "Name each column once.")
    if layout.names is not None and layout.names in (*layout.features, layout.label):
        role = "the label" if layout.names == layout.label else "a feature"
        raise OptionError("names", f"{quoted(names[layout.names])} cannot both name the rows and be {role}.")
    for j in layout.features:
        if j == layout.label:
            raise OptionError("columns", f"{quoted(names[j])} cannot be both the label and a feature.")
        if not body.numbers[j] and not body.yes_word(j):
            example = quoted(body.cells[0, j])
            raise OptionError("columns", f"{quoted(names[j])} holds no numbers: its first cell is {example}.")
