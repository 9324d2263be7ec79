"""Take the chosen columns out of a table, and say what was left behind."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from linviz.data.dataset import ROWS_NAMED, Bools, Dataset, Ints, Label, counted, listed
from linviz.data.reading.decimals import Decimals
from linviz.data.reading.labels import read_labels
from linviz.data.reading.layout import Layout, is_unused_label, reason_to_leave_out
from linviz.data.reading.spelling import is_number, quoted
from linviz.data.reading.table import RowNames, Table
from linviz.errors import InputError, OptionError

_BATCH_CELLS = 100_000


def to_dataset(table: Table, layout: Layout, *, classes: Sequence[Label] | None = None) -> Dataset:
    """A row is skipped only for a gap or a word in a column that is used."""
    _check(table, layout)
    body, names = table.body(layout.header), table.column_names(layout.header)
    decimals = Decimals(table, layout.header)
    features = [decimals.values(body[j], names[j]) for j in layout.features]
    notes = [*table.notes, *_layout_notes(table, layout)]

    gaps = np.zeros(len(features[0]), np.bool_)
    words = gaps.copy()
    word_notes = []

    def skip(j: int, unread: Bools) -> None:
        if unread.any():
            strays = unread & ~body[j].missing
            gaps[unread & ~strays] = True
            if strays.any():
                words[strays] = True
                example = quoted(body[j].text(int(strays.argmax())))
                word_notes.append(_skipped(strays, f"text such as {example} in {quoted(names[j])}"))

    for j in layout.features:
        if body[j].number_count < len(gaps):
            skip(j, np.isnan(body[j].values))

    measured = ~(gaps | words)
    codes, found, label = None, tuple[Label, ...](), "class"
    if layout.label is not None:
        column, name = body[layout.label], names[layout.label]
        values = decimals.values(column, name) if column.numeric else column.values
        codes, found, label_notes = read_labels(column, values, name)
        label = name if layout.header else label
        skip(layout.label, codes < 0)
        notes += label_notes
    skips = ([_skipped(gaps, "missing values")] if gaps.any() else []) + word_notes[:10]
    notes += [*decimals.notes, *skips]

    complete = ~(gaps | words)
    rows = int(np.count_nonzero(complete))
    if not rows:
        raise InputError(f"No row is complete. {skips[0]} Choose other columns.")
    X = np.empty((rows, len(features)))
    step = max(1, _BATCH_CELLS // len(features), 500)
    filled = 0
    for start in range(0, len(complete), step):  # in strips, to stay in the cache
        strip = slice(start, start + step)
        count = int(np.count_nonzero(complete[strip]))
        kept = slice(None) if count == len(complete[strip]) else complete[strip]
        for j, feature in enumerate(features):
            X[filled : filled + count, j] = feature[strip][kept]
        filled += count
    if codes is not None and rows < len(codes):
        codes = codes[complete]
        # A class may have gone with the skipped rows. Usually the first rows show that none has.
        if len(np.unique(codes[:1000])) < len(found):
            present = np.bincount(codes, minlength=len(found)) > 0
            codes = (np.cumsum(present, dtype=np.int32) - 1)[codes]
            found = tuple(name for name, used in zip(found, present, strict=True) if used)
    numbers = None
    if rows < len(complete):
        numbers = np.flatnonzero(complete)
        numbers += 1
    columns, row_names = [names[j] for j in layout.features], _row_names(table, layout, numbers)
    unlabelled = None
    if len(asked := np.flatnonzero(measured & ~complete & ~words)):
        values, asked_names = np.column_stack([f[asked] for f in features]), _row_names(table, layout, asked + 1)
        unlabelled = Dataset(values, columns, row_numbers=asked + 1, row_names=asked_names, name=table.name)
        notes.append(f"{counted(len(asked), 'row')} with no label will be predicted: {listed(asked + 1)}.")
    data = Dataset(X, columns, codes, found, label, numbers, row_names, table.name, notes, unlabelled=unlabelled)
    return data if classes is None else data.with_classes(classes)


def _check(table: Table, layout: Layout) -> None:
    body, names = table.body(layout.header), table.column_names(layout.header)
    if not len(body[0].values):
        raise InputError(f"There are no rows of data under the first line, {quoted(' '.join(names))}.")
    if not layout.features:
        if any(column.numeric for j, column in enumerate(body) if j != layout.label):
            raise OptionError("columns", "Choose at least one column of numbers.")
        example = quoted(" | ".join(table.preview(layout.header, 1)[0]))
        raise InputError(f"There is no column of numbers to learn from. The first row is {example}.")
    if len(set(layout.features)) < len(layout.features):
        raise OptionError("columns", "Name each column once.")
    if layout.names is not None and layout.names in (*layout.features, layout.label):
        role = "the label" if layout.names == layout.label else "a feature"
        raise OptionError("names", f"{quoted(names[layout.names])} cannot both name the rows and be {role}.")
    for j in layout.features:
        if j == layout.label:
            raise OptionError("columns", f"{quoted(names[j])} cannot be both the label and a feature.")
        if not body[j].number_count:
            example = quoted(body[j].text(0))
            raise OptionError("columns", f"{quoted(names[j])} holds no numbers: its first cell is {example}.")


def _skipped(rows: Bools, cause: str) -> str:
    numbers = np.flatnonzero(rows) + 1
    return f"{counted(len(numbers), 'row')} skipped for {cause}: {listed(numbers)}."


def _layout_notes(table: Table, layout: Layout) -> list[str]:
    body = table.body(layout.header)
    names = [quoted(name) for name in table.column_names(layout.header)]
    notes = []
    if table.header is None:
        if not layout.header:
            names = [f"column {j + 1}" for j in range(len(names))]
            notes.append("The first row was read as data, not as column names.")
        elif any(map(is_number, table.first_row())):
            notes.append("The first row was read as column names, though it has numbers in it.")
    if layout.label is not None and layout.label != table.label:
        notes.append(f"The label is {names[layout.label]}.")
    if layout.names is not None:
        notes.append(f"{ROWS_NAMED} {names[layout.names]}. Saved demos and exported tables hold these names.")
    left_out = defaultdict(list)
    for j in sorted(set(range(len(body))) - {*layout.features, layout.label, layout.names}):
        reason = reason_to_leave_out(table, layout.header, j)
        if reason is None and is_unused_label(table, layout.header, j):
            reason = "named like a label"
        if reason and (reason != "empty" or table.columns[j].text(0)):
            left_out[reason].append(names[j])
    notes += [f"Left out ({reason}): {listed(group)}." for reason, group in left_out.items()]
    if with_units := [names[j] for j in layout.features if body[j].has_units]:
        notes.append(f"In {listed(with_units)}, a currency sign is dropped and 50% is read as 0.5.")
    return notes


def _row_names(table: Table, layout: Layout, numbers: Ints | None) -> RowNames | None:
    if layout.names is None:
        return None
    column = table.body(layout.header)[layout.names]
    return RowNames(column, range(len(column.values)) if numbers is None else numbers - 1)
