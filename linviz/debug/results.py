"""Whole tables of what a model says: of each column, of each row, and of the rows that have no label.

`letter` names the axes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from linviz.data import Dataset, Floats, Ints, subscripted
from linviz.debug.sheets import Row, Sheet
from linviz.engine import Run
from linviz.models import Subspace, TwoClasses
from linviz.numerics.contributions import ColumnFigures, RowFigures, column_figures, row_figures

_MOST_AXES = 10
_TITLES = {"contribution": "contribution %", "cos2": "cos²"}
_NO_AXES = Sheet(note="No axis is finished at this step. Press End to see them all.")


def _headings(figures: tuple[str, ...], axes: Floats, letter: str) -> list[str]:
    return [f"{subscripted(letter, k + 1)} {_TITLES.get(name, name)}" for k in range(len(axes)) for name in figures]


def _by_axis(figures: Any) -> Floats:
    """A line for each column or row, with all the figures of one axis before those of the next."""
    return np.concatenate(np.stack(figures, axis=-1), axis=1)


def _which_axes(model: Subspace) -> str:
    return f" These are the first {_MOST_AXES} axes." if len(model.components) > _MOST_AXES else ""


def _rows_of(data: Dataset, headings: list[str], cells: Callable[[Ints], Any], order: Ints, note: str) -> Sheet:
    """Each line begins with the row's number, and its name if it has one."""
    names = data.row_names

    def rows(first: int, end: int) -> list[Row]:
        chosen = order[first:end]
        lines = zip(chosen.tolist(), cells(chosen) if len(chosen) else (), strict=True)
        return [(data.row_number(row), *([names[row]] if names else []), *line) for row, line in lines]

    def place_of(number: int) -> int | None:
        row = data.row_of(number)
        return None if row is None else int(np.argmax(order == row))

    return Sheet(("Row", *(["Name"] if names else []), *headings), len(order), rows, note, place_of=place_of)


def columns_sheet(run: Run, step: int, letter: str = "w") -> Sheet:
    model = run.model(run[step])
    if not len(axes := model.components[:_MOST_AXES]):
        return _NO_AXES
    names, table = run.data.columns, _by_axis(column_figures(model.cloud, axes))

    def rows(first: int, end: int) -> list[Row]:
        return [(name, *line) for name, line in zip(names[first:end], table[first:end].tolist(), strict=True)]

    note = "A contribution is the loading squared, and cos² is the correlation squared." + _which_axes(model)
    return Sheet(("Column", *_headings(ColumnFigures._fields, axes, letter)), len(names), rows, note)


def scores_sheet(run: Run, step: int, by: int = 0, falling: bool = False, letter: str = "w") -> Sheet:
    """Sorted by the column in place `by`."""
    model, data = run.model(run[step]), run.data
    if not len(axes := model.components[:_MOST_AXES]):
        return _NO_AXES
    axis, figure = divmod(by - 1 - bool(data.row_names), len(RowFigures._fields))
    keys: Any = data.numbers
    if 0 <= axis < len(axes):
        keys = row_figures(model.cloud, axes[[axis]], data.X)[figure][0]
    elif by == 1 and data.row_names:
        keys = np.array(data.row_names, np.dtypes.StringDType())
    order = np.argsort(keys, kind="stable")[:: -1 if falling else 1]

    def cells(rows: Ints) -> Any:
        return _by_axis(row_figures(model.cloud, axes, data.X, rows.tolist())).tolist()

    note = "A contribution is a row's share of the axis's variance. cos² is how much of the row the axis shows."
    return _rows_of(data, _headings(RowFigures._fields, axes, letter), cells, order, note + _which_axes(model))


def predictions_sheet(run: Run, step: int, letter: str = "w") -> Sheet:
    if (asked := run.data.unlabelled) is None:
        return Sheet(note="Every row has a label. Leave a row's label empty in the file, and it is predicted here.")
    model, order = run.model(run[step]), np.arange(len(asked.X))
    note = "As the model stands at this step. Click a row to see its arithmetic on the plot."
    if isinstance(model, Subspace):
        if not len(axes := model.components[:_MOST_AXES]):
            return _NO_AXES
        headings = _headings(("score",), axes, letter)
        return _rows_of(
            asked, headings, lambda rows: model.transform(asked.X[rows])[:, : len(axes)].tolist(), order, note
        )

    def cells(rows: Ints) -> Any:
        classes = [
            "none yet" if code < 0 else run.data.classes[code] for code in model.classify(asked.X[rows]).tolist()
        ]
        return zip(model.scores_of(asked.X[rows]).max(axis=0).tolist(), classes, strict=True)

    return _rows_of(asked, ["Score" if isinstance(model, TwoClasses) else "Top score", "Predicted"], cells, order, note)
