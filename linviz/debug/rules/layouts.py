"""Where a classifier's points and labels are among its variables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from linviz.data import Dataset, Floats, Label
from linviz.data.dataset import subscripted
from linviz.debug.rules.names import suggests
from linviz.debug.rules.report import Moment, Report, Table

OWN_DATA = "The file's data"
_MOST_CLASSES = 10  # whole-numbered targets with no more values than this may be classes
_NARROW = 6  # of a table with no more columns than this, the code may use only some

Swap = tuple[str, int, Floats]


class Columns(NamedTuple):
    moment: Moment
    across: bool
    places: tuple[int, ...]

    def of(self, report: Report) -> Floats:
        """Raises LookupError if this run has no such table."""
        if (table := report.table(self.moment)) is None:
            raise LookupError
        return table.rows(self.across)[:, self.places]


@dataclass(frozen=True, eq=False)
class Sample:
    """The data as the loop sees it."""

    data: Dataset
    targets: Floats  # the labels as the code has them
    is_regression: bool
    forms: list[Floats]  # the rows, in each form in which a variable may hold one


@dataclass(frozen=True)
class Layout:
    features: tuple[Columns, ...]
    label: Columns
    constant: float = 0  # of a column that stands for the bias; 0 if there is none
    constant_first: bool = True
    signed: bool = False  # each row has been multiplied by its label, which is the constant column
    positive: int | None = -1  # which of the labels, in order, is class +1; None for a regression

    @property
    def width(self) -> int:
        return sum(len(columns.places) for columns in self.features)

    @property
    def moments(self) -> tuple[Moment, ...]:
        return tuple(dict.fromkeys(columns.moment for columns in (*self.features, self.label)))

    def read(self, report: Report, name: str) -> Sample | None:
        """None if this run did not have such data."""
        try:
            X, y = np.hstack([columns.of(report) for columns in self.features]), self.label.of(report)[:, 0]
            values = np.unique(y)
            codes = y > np.median(y) if self.positive is None else y == values[self.positive]
        except (LookupError, ValueError):
            return None
        codes = codes if codes.any() else y == y.max()
        if len(y) != len(X) or len(values) < 2 or not (np.isfinite(X).all() and np.isfinite(y).all()):
            return None
        first, labels = report.table(self.features[0].moment), report.table(self.label.moment)
        assert first is not None and labels is not None
        whole, ones = first.rows(self.features[0].across), np.ones((len(X), 1))
        forms = [whole, X, np.c_[whole, y], np.c_[ones, X], np.c_[X, ones], np.c_[-ones, X], np.c_[X, -ones]]
        X = X * y[:, None] if self.signed else X
        names = [first.names[place] for place in self.features[0].places] if first.names else []
        classes = self._classes(values, labels.words.get(str(self.label.places[0])))
        data = Dataset(np.ascontiguousarray(X), column_names(names, X.shape[1]), codes.astype(int), classes, name=name)
        return Sample(data, y, self.positive is None, forms)

    def _classes(self, values: Floats, words: list[str] | None) -> tuple[Label, ...]:
        if self.positive is None:
            return "lower half", "upper half"
        names: list[Label] = [words[int(x)] if words else int(x) if x == int(x) else float(x) for x in values]
        positive = names.pop(self.positive)
        return (names[0], positive) if len(names) == 1 else ("rest", str(positive))


def column_names(own: list[str], width: int) -> list[str]:
    """A data frame's, unless they are only numbers."""
    if len(own) == width and any(map(str.isalpha, "".join(own))):
        return own
    return [subscripted("x", place + 1) for place in range(width)]


def latest(tables: Sequence[Table], event: int) -> list[Table]:
    """Each variable as it was at an event."""
    return list({(table.function, table.path): table for table in tables if table.event <= event}.values())


def _orientations(table: Table) -> list[bool]:
    return [across for across in (False, True) if len(table.rows(across)) > 1]


def layouts(tables: Sequence[Table], size: int) -> Iterator[tuple[float, Layout]]:
    """Every way to find data for `size` weights, of which one may be the bias. Each comes with how usual it is."""
    shapes = [(table, across) for table in tables for across in _orientations(table)]
    vectors = [(table, across) for table, across in shapes if table.rows(across).shape[1] == 1]
    for table, across in shapes:
        rows = table.rows(across)
        m, k = rows.shape
        if k > max(size + 2, _NARROW):
            continue
        usual = suggests(table.path, "points") - 0.5 * across - (m < k)
        labels = [(v, Columns(v.moment, a, (0,))) for v, a in vectors if v is not table and len(v.rows(a)) == m]
        labels += [(table, Columns(table.moment, across, (place,))) for place in (k - 1, 0) if k > 1]
        for holder, label in labels:
            inside = holder is table
            places = [place for place in range(k) if not inside or place != label.places[0]]
            bonus = usual + (0.3 * (label.places[0] > 0) if inside else 0.4 + suggests(holder.path, "labels"))
            bonus -= 1.5 * suggests(holder.path, "by-product") + 1.5 * suggests(table.path, "by-product")
            bare = Layout((Columns(table.moment, across, tuple(places)),), label)
            y = holder.rows(label.across)[:, label.places[0]]
            others = [
                Columns(v.moment, a, (0,)) for v, a in vectors if len(v.rows(a)) == m and v not in (table, holder)
            ]
            for more, layout in _features(bare, rows, y, others if k == 1 else [], size):
                yield from ((bonus + more + odd, each) for odd, each in _polarities(layout, y))


def _features(
    bare: Layout, rows: Floats, y: Floats, others: list[Columns], size: int
) -> Iterator[tuple[float, Layout]]:
    (columns,) = bare.features
    places = columns.places
    constants = [p for p in (places[0], places[-1]) if len(places) > 1 and rows[0, p] and not np.ptp(rows[:, p])]
    if constants and len(places) == size:
        kept = columns._replace(places=tuple(place for place in places if place != constants[0]))
        yield (
            0.5,
            replace(bare, features=(kept,), constant=rows[0, constants[0]], constant_first=constants[0] == places[0]),
        )
    if len(places) in (size, size - 1) and np.ptp(rows[:, places], axis=0).any():
        yield -1.5 * bool(constants and len(places) == size), bare
    if bare.label.moment == columns.moment and len(places) == size - 1 and set(np.unique(y)) == {-1, 1}:
        yield -0.5, replace(bare, constant=1, constant_first=bare.label.places[0] == 0, signed=True)
    for width in (size, size - 1):
        if 0 < width < len(places) <= _NARROW:
            yield from (
                (-2, replace(bare, features=(columns._replace(places=p),))) for p in combinations(places, width)
            )
        if 1 < width <= 4:  # a list for each feature
            yield from (
                (-0.5, replace(bare, features=(columns, *more))) for more in combinations(others[:5], width - 1)
            )


def _polarities(layout: Layout, y: Floats) -> Iterator[tuple[float, Layout]]:
    values = np.unique(y)
    if len(values) == 2:
        yield 1, layout
        if values.tolist() != [-1, 1]:
            yield -0.5, replace(layout, positive=0)
    elif len(values) > 2:
        yield 0, replace(layout, positive=None)
        if len(values) <= _MOST_CLASSES and 2 * len(values) < len(y) and (values % 1 == 0).all():
            yield from ((-0.5, replace(layout, positive=place)) for place in range(len(values)))
