"""A run as CSV: its trace, its PCA scores or its predictions, with every number at full precision."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from linviz.data import Dataset
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.models import Scorer, Subspace

Columns = list[tuple[str, Any]]  # names may repeat, since users choose some of them
Part = tuple[float, Columns]  # the fraction done, and some rows

_PART_CELLS = 250_000
_MEASURE_WORK = 2_000_000_000  # steps × cells of data up to which a classifier's trace has its measures
# A spreadsheet may start a new cell at a semicolon, a tab or a line break, even inside quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?\d+(\.\d*)?([eE][+-]?\d+)?", re.ASCII)
_PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def inert(value: object) -> str:
    """Text that no spreadsheet takes for a formula."""
    text = str(value)
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)


def write_csv(path: Path, parts: Iterable[Part], progress: Progress) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for index, (fraction, columns) in enumerate(parts):
            progress(fraction)
            if not index:
                file.write(",".join(_quoted(inert(name)) for name, _ in columns) + "\n")
            cells: list[list[str]] = []
            for kind, alike in groupby((values for _, values in columns), _kind):
                group = list(alike)
                cells += [_numbers(np.column_stack(group))] if kind in "iufb" else map(_texts, group)
            file.writelines(",".join(row) + "\n" for row in zip(*cells, strict=True))


def _kind(values: Any) -> str:
    return values.dtype.kind if isinstance(values, np.ndarray) else "O"


def _numbers(block: Any) -> list[str]:
    """Each row as text. orjson writes the shortest exact digits ten times quicker than Python, but has no NaN."""
    text = orjson.dumps(np.ascontiguousarray(block), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    rows = text.replace(".0,", ",").replace(".0]", "]")[2:-2].split("],[")
    for row in np.flatnonzero(~np.isfinite(block).all(axis=1)):
        rows[row] = ",".join(map(repr, block[row].tolist()))
    return rows


def _texts(values: Iterable[object]) -> list[str]:
    """None is an empty cell."""
    return ["" if value is None else _quoted(value) if isinstance(value, str) else str(value) for value in values]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def trace(run: Run, first: int, last: int) -> Iterator[Part]:
    """A row for each state."""
    stepper, names, numbers = run.stepper, _weight_names(run), run.stepper.data.numbers
    affordable = isinstance(run.first_model, Subspace) or (last - first) * stepper.data.X.size <= _MEASURE_WORK
    measures = stepper.measures() if affordable else {}
    for block in run.blocks(first, last, max(16, _PART_CELLS // len(names))):
        events = [state.event for state in block.states] or ["update"] * len(block.step)
        columns: Columns = [("step", block.step), ("event", events), ("epoch", block.epoch)]
        columns.append(("row", np.ma.masked_array(numbers[block.sample], block.sample < 0).tolist()))
        columns += zip(names, block.weights.reshape(len(block.step), -1).T, strict=True)
        with np.errstate(all="ignore"):  # a diverging run overflows, and its trace shows that
            columns += [(name, measure(block)) for name, measure in measures.items()]
        yield (block.step[-1] - first) / (last - first + 1), columns


def _weight_names(run: Run) -> list[str]:
    model, size = run.first_model, run[0].weights.size
    names = run.data.columns if isinstance(model, Subspace) else model.parameter_names
    if size != len(names):
        names = [f"{label}_{name}" for label in model.problem.classes for name in names]
    if size != len(names):
        names = [str(index) for index in range(size)]
    return [f"w_{name}".translate(_PLAIN_DIGITS) for name in names]


def _rows(data: Dataset) -> Iterator[tuple[slice, Columns]]:
    """The data in parts, each with the columns that say which rows it holds."""
    numbers, size = data.numbers, max(1, _PART_CELLS // data.X.shape[1])
    labels = np.array([*map(inert, data.classes)], object)
    for first in range(0, len(data.X), size):
        rows = slice(first, first + size)
        columns: Columns = [("row", numbers[rows])]
        if data.row_names is not None:
            columns.append(("name", [inert(name) for name in data.row_names[rows]]))
        if data.codes is not None:
            columns.append((data.label, labels.take(data.codes[rows])))
        yield rows, columns


def scores(run: Run, step: int) -> Iterator[Part]:
    """Each row's place along the axes that are finished at this step."""
    if not isinstance(model := run.model(run[step]), Subspace):
        raise InputError(f"Only PCA has scores. {run.algorithm.title} has a trace and predictions.")
    if not len(model.components):
        raise InputError(f"No axis is finished at step {step:,}, so there are no scores yet. Choose a later step.")
    for rows, columns in _rows(run.data):
        along = model.transform(run.data.X[rows]).T
        columns += [(f"PC{number}", values) for number, values in enumerate(along, 1)]
        yield rows.start / len(run.data.X), columns


def predictions(run: Run, step: int) -> Iterator[Part]:
    """What the model of this step says of each row. A tie predicts nothing."""
    if not isinstance(model := run.model(run[step]), Scorer):
        raise InputError(f"Only a classifier makes predictions. {run.algorithm.title} has a trace and scores.")
    data, problem = run.data, model.problem
    assert data.codes is not None
    labels = np.array([*map(inert, problem.classes), None], object)  # a tie's code is −1
    held_out = np.zeros(len(data.X), bool)
    if problem.test_rows is not None:
        held_out[problem.test_rows] = True
    for rows, columns in _rows(data):
        X = problem.features(problem.place(data.X[rows]))
        with np.errstate(all="ignore"):
            codes, values = model.predict(X), model.scores(X)
        columns.append(("predicted", labels.take(codes)))
        columns.append(("correct", codes == data.codes[rows]))
        if problem.test_rows is not None:
            columns.append(("test", held_out[rows]))
        names = ["score"] if len(values) == 1 else [f"score_{label}" for label in problem.classes]
        columns += zip(names, values, strict=True)
        yield rows.start / len(data.X), columns
