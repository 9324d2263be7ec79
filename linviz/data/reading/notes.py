"""Say what was guessed about the columns, what was left out, and what looks wrong."""

from collections import defaultdict

import numpy as np

from linviz.data.dataset import ROWS_NAMED, listed
from linviz.data.reading.layout import Layout, is_unused_label, reason_to_leave_out, repeats_label
from linviz.data.reading.shapes import seems_transposed
from linviz.data.reading.spelling import UNIT, is_number, quoted
from linviz.data.reading.table import Body, Table

SEEMS_TRANSPOSED = "The samples seem to be in the columns. If so, transpose the table (--transpose)."
_GAP_CODES = [sign * nines for nines in (9, 99, 99.9, 999, 999.9, 9999, 99999, 999999) for sign in (-1, 1)]


def layout_notes(table: Table, layout: Layout) -> list[str]:
    body, titles, notes = table.body(layout.header), table.column_names(layout.header), []

    def named(columns: list[int]) -> str:
        return listed([quoted(titles[j]) if layout.header else f"column {j + 1}" for j in columns])

    if table.header is None and not layout.header:
        notes.append("The first row was read as data, not as column names.")
    elif table.header is None and any(map(is_number, body.titles)):
        notes.append("The first row was read as column names, though it has numbers in it.")
    if seems_transposed(body) and table.header is None:
        notes.append(SEEMS_TRANSPOSED)
    if layout.label is not None and layout.label != table.label:
        notes.append(f"The label is {named([layout.label])}.")
    if layout.names is not None:
        notes.append(f"{ROWS_NAMED} {named([layout.names])}. Saved demos and exported tables hold these names.")
    left_out = defaultdict(list)
    for j in sorted(set(range(body.width)) - {*layout.features, *layout.indicators, layout.label, layout.names}):
        reason = reason_to_leave_out(table, body, j) or ("named like a label" if is_unused_label(body, j) else None)
        reason = reason or ("the label in other words" if repeats_label(body, j, layout.label) else None)
        if reason and (reason != "empty" or body.titles[j]):
            left_out[reason].append(j)
    notes += [f"Left out ({reason}): {named(group)}." for reason, group in left_out.items()]
    if body.width - 1 in left_out["empty"]:
        notes.append("The header has more names than the rows have cells. Check that each is over the right column.")
    features = np.array(layout.features, int)
    if answers := features[body.numbers[features] == 0].tolist():
        notes.append(f"In {named(answers)}, yes or true is read as 1, and no or false as 0.")
    units = [code for code, word in enumerate(body.cells.words[:200_000]) if UNIT.search(word) and is_number(word)]
    if units and (priced := features[np.isin(body.cells.codes[:1000, features], units).any(axis=0)].tolist()):
        notes.append(f"In {named(priced)}, a currency sign is dropped and 50% is read as 0.5.")
    for code, columns in _likely_gap_codes(body, features).items():
        advice = f"If it stands for a gap, say so (--missing {code:g})."
        notes.append(f"{code:g} is far from the other values of {named(columns)}, and was used as it is. {advice}")
    return notes


def _likely_gap_codes(body: Body, features: np.ndarray) -> dict[float, list[int]]:
    """Nines at one end of a column, far from the rest of it or its only value below zero."""
    found = defaultdict(list)
    for ends in (np.fmin.reduce(body.cells.values), np.fmax.reduce(body.cells.values)):
        for j in features[np.isin(ends[features], _GAP_CODES)][:200].tolist():
            code, values = float(ends[j]), body.cells.values[:, j]
            rest = values[~np.isnan(values) & (values != code)]
            if len(rest) > 3 and (np.abs(rest - code).min() > 2 * np.ptp(rest) > 0 or (code < -9 and rest.min() >= 0)):
                found[code].append(j)
    return found
