"""A run as CSV: its trace, its PCA scores or its predictions, with every number at full precision."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.csv

from linviz.data import Dataset
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.models import Scorer, Subspace

Columns = list[tuple[str, Any]]  # names may repeat, since users choose some of them
Part = tuple[float, Columns]  # the fraction done, and some rows

_PART_CELLS = 250_000
_MEASURE_WORK = 2_000_000_000  # steps × cells of data up to which a classifier's trace has its measures
_WRITERS = 3
# A spreadsheet may start a new cell at a semicolon, a tab or a line break, even inside quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?\d+(\.\d*)?([eE][+-]?\d+)?", re.ASCII)
_PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def inert(value: object) -> str:
    """Text that no spreadsheet takes for a formula."""
    text = str(value)
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)


def write_csv(path: Path, parts: Iterable[Part], progress: Progress) -> None:
    """Writing numbers as text is the slow part, so several threads share it."""
    waiting: deque[Future[Any]] = deque()
    with path.open("wb") as file, ThreadPoolExecutor(_WRITERS) as pool:
        for index, (fraction, columns) in enumerate(parts):
            progress(fraction)
            waiting.append(pool.submit(_as_text, columns, header=not index))
            if len(waiting) > _WRITERS:
                file.write(waiting.popleft().result())
        for text in waiting:
            file.write(text.result())


def _as_text(columns: Columns, header: bool) -> Any:
    table = pyarrow.table([values for _, values in columns], [inert(name) for name, _ in columns])
    text = pyarrow.BufferOutputStream()
    pyarrow.csv.write_csv(table, text, pyarrow.csv.WriteOptions(include_header=header))
    return text.getvalue()


def trace(run: Run, first: int, last: int) -> Iterator[Part]:
    """A row for each state."""
    stepper, names, numbers = run.stepper, _weight_names(run), run.stepper.data.numbers
    affordable = isinstance(run.first_model, Subspace) or (last - first) * stepper.data.X.size <= _MEASURE_WORK
    measures = stepper.measures() if affordable else {}
    for block in run.blocks(first, last, max(16, _PART_CELLS // len(names))):
        events = [state.event for state in block.states] or pyarrow.repeat("update", len(block.step))
        columns: Columns = [("step", block.step), ("event", events), ("epoch", block.epoch)]
        columns.append(("row", pyarrow.array(numbers[block.sample], mask=block.sample < 0)))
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
    labels = pyarrow.array(map(inert, data.classes), pyarrow.string())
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
    labels = pyarrow.array(map(inert, problem.classes), pyarrow.string())
    held_out = np.zeros(len(data.X), bool)
    if problem.test_rows is not None:
        held_out[problem.test_rows] = True
    for rows, columns in _rows(data):
        X = problem.features(problem.place(data.X[rows]))
        with np.errstate(all="ignore"):
            codes, values = model.predict(X), model.scores(X)
        columns.append(("predicted", labels.take(pyarrow.array(codes, mask=codes < 0))))
        columns.append(("correct", codes == data.codes[rows]))
        if problem.test_rows is not None:
            columns.append(("test", held_out[rows]))
        names = ["score"] if len(values) == 1 else [f"score_{label}" for label in problem.classes]
        columns += zip(names, values, strict=True)
        yield rows.start / len(data.X), columns
