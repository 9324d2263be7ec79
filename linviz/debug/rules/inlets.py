"""How to put other points and labels in the place of a classifier's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from linviz.data import Floats
from linviz.debug.rules.layouts import Layout, Sample, Swap, latest
from linviz.debug.rules.names import suggests
from linviz.debug.rules.report import Report, Table
from linviz.debug.rules.variants import signs_of


@dataclass(frozen=True, eq=False)
class Inlet:
    """The tables through which the file's data reaches the loop, and what each of their columns is."""

    line: int
    tables: list[tuple[Table, bool]]  # each with its orientation
    layout: Layout
    own: Sample

    def _is_label(self, table: Table, place: int, column: Floats) -> bool:
        label, targets = self.layout.label, self.own.targets
        if table.path == label.moment[0] and table.numbers.size > len(column):
            return place == label.places[0]
        if table.numbers.size > len(column) and not np.array_equal(column, targets):
            return False
        if self._holds(table):
            return False
        return (
            table.path == label.moment[0]
            or len(np.unique(column)) <= len(np.unique(targets)) < len(targets)
            or (_alike(column, targets))
        )

    @property
    def has_labels(self) -> bool:
        pairs = (
            (table, place, column) for table, across in self.tables for place, column in enumerate(table.rows(across).T)
        )
        return any(np.ptp(column) and self._is_label(table, place, column) for table, place, column in pairs)

    def swaps(self, X: Floats, signs: Floats) -> tuple[Swap, ...]:
        """These points and labels, in the place and form of the file's own."""
        swaps, unmatched = [], 0
        for table, across in self.tables:
            if (gram := self._gram(table, X, signs)) is not None:
                swaps.append((table.path, self.line, gram))
                continue
            columns = []
            for place, old in enumerate(table.rows(across).T):
                if not np.ptp(old):
                    columns.append(np.full(len(X), old[0]))
                elif self._is_label(table, place, old):
                    columns.append(self._labels(old, X, signs))
                elif (
                    table.numbers.ndim == 1
                    and np.array_equal(np.sort(old), np.arange(len(old)))
                    and not self._holds(table)
                ):
                    columns.append(np.arange(len(X), dtype=float))  # an order of visits
                else:
                    feature = self._feature(table, place, old)
                    unmatched += feature is None
                    new = X[:, (unmatched - 1) % X.shape[1] if feature is None else feature]
                    new = np.full(len(X), old[0]) if str(place) in table.words else new
                    columns.append(new * signs if self.layout.signed else new)
            rows = np.column_stack(columns)
            swaps.append((table.path, self.line, rows[:, 0] if table.numbers.ndim == 1 else rows.T if across else rows))
        return tuple(swaps)

    def _gram(self, table: Table, X: Floats, signs: Floats) -> Floats | None:
        """The dual form works out the products of the rows beforehand, with or without their labels."""
        old, old_signs = self.own.data.X, signs_of(self.own.data)
        if table.numbers.shape == (len(old), len(old)) and not self._holds(table):
            for is_signed, constant in product((0, 1), repeat=2):
                if np.allclose(table.numbers, (old @ old.T + constant) * np.outer(old_signs, old_signs) ** is_signed):
                    return np.asarray((X @ X.T + constant) * np.outer(signs, signs) ** is_signed)
        return None

    def _holds(self, table: Table) -> bool:
        return any(table.path == columns.moment[0] for columns in self.layout.features)

    def _feature(self, table: Table, place: int, old: Floats) -> int | None:
        seen = self.own.data.X.T * (self.own.targets if self.layout.signed else 1)
        # Wide tables keep their order, and are too slow to search.
        near = [k for k in (place, place - 1) if 0 <= k < len(seen)]
        return next((k for k in (*near, *range(min(len(seen), 20))) if _alike(old, seen[k])), None)

    def _labels(self, old: Floats, X: Floats, signs: Floats) -> Floats:
        if self.own.is_regression:
            return np.asarray(X @ np.linspace(2, -1, X.shape[1]).round() + 3 * signs + 1)
        values, positive = np.unique(old), self.layout.positive or 0
        positive = positive if len(values) == len(np.unique(self.own.targets)) else -1
        return np.asarray(np.where(signs > 0, values[positive], np.delete(values, positive)[0]))


def _alike(first: Floats, second: Floats) -> bool:
    """Whether one column is the other, shifted and scaled."""
    return bool(np.ptp(first) and np.ptp(second) and np.corrcoef(first, second)[0, 1] > 1 - 1e-6)


def _with_rows(tables: list[Table], layout: Layout, rows: int, weights: Sequence[str]) -> Iterator[tuple[Table, bool]]:
    """Those that have an entry for each row, each with its orientation. Weights may have as many by chance."""
    used = {columns.moment[0]: columns.across for columns in (*layout.features, layout.label)}
    for table in tables:
        fitting = [across for across in (False, True) if len(table.rows(across)) == rows]
        fitting = [across for across in fitting if across == used.get(table.path, across)]
        is_weights = table.path in weights or (suggests(table.path, "weights") and table.path not in used)
        if fitting and not is_weights:
            yield table, fitting[0]


def inlets(report: Report, layout: Layout, own: Sample, weights: Sequence[str], loop: int) -> Iterator[Inlet]:
    """Where the learner begins, if the data is there by then; and at the head of its loop."""
    began, rows = int(report.turns[report.turns[:, 1] == loop][0, 0]), len(own.targets)
    at_loop = [table for table in latest(report.tables, began) if table.function == report.loops[loop].function]
    for line, tables in ((next(iter(report.reads)), latest(report.tables, 0)), (loop, at_loop)):
        inlet = Inlet(line, list(_with_rows(tables, layout, rows, weights)), layout, own)
        if inlet.has_labels and sum(table.numbers.size for table, _ in inlet.tables) > rows:
            yield inlet
