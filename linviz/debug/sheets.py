"""What Inspect shows, as tables whose rows are made only when they are asked for."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from linviz.data import Dataset, Ints
from linviz.debug.expressions import row_numbers
from linviz.debug.search import page_size, stretch
from linviz.engine import Block, Model, Run, State
from linviz.models import Regression, Scorer, Subspace, TwoClasses
from linviz.narration import Numbers, narrator
from linviz.narration.notation import Terms
from linviz.numerics.vectors import in_parts

Cell = str | int | float | None
Row = tuple[Cell, ...]

_MOST_CHECKED = 20  # entries of a gradient
_USUAL = Numbers()


@dataclass(frozen=True, eq=False)
class Sheet:
    header: tuple[str, ...] = ()
    length: int = 0
    rows: Callable[[int, int], list[Row]] = lambda first, end: []
    note: str = ""
    marked: Callable[[Row], bool] = lambda row: False
    place_of: Callable[[int], int | None] = lambda number: None  # where to find a row or a step, by its number
    batch: int = 2000  # rows that take a few hundredths of a second


def _whole(value: float) -> float:
    """Counts come out of measures as floats."""
    return int(value) if float(value).is_integer() and abs(value) < 1e15 else float(value)


@np.errstate(all="ignore")
def _variables(run: Run, state: State) -> dict[str, Any]:
    stepper, model, block = run.stepper, run.model(state), Block.of([state])
    found: dict[str, Any] = {"step": state.step, "event": state.event} | stepper.own_variables(state)
    if stepper.chapter and stepper.source_lines is None:
        found[stepper.chapter] = state.epoch
    found["row"] = None if state.sample is None else stepper.data.row_number(state.sample)
    found |= {name: _whole(measure(block)[0]) for name, measure in stepper.measures().items()}
    found |= {"updates": state.updates, "w": state.weights}
    if state.sample is not None and isinstance(model, Scorer):
        found["x"] = np.r_[float(model.space.has_bias), model.problem.X[state.sample]]  # so that x[j] meets w[j]
    if name := narrator(run).model_name:
        found[name] = model.parameters
    return found | stepper.variables(state)


class _Entries:
    """Which entries of a run's weights, and of arrays like them, the notation shows, and under what names.

    The numbers in brackets are those that expressions use, so they stay the same whatever is left out.
    """

    def __init__(self, run: Run, write: Numbers) -> None:
        self._words, model = narrator(run, write), run.first_model
        self._like_weights = (
            {"w", "x", "total", "gradient", self._words.model_name} if isinstance(model, Scorer) else set()
        )
        if run.stepper.source_lines is not None:  # the others may be the user's own
            self._like_weights &= {"w", "x"}
        self._terms = Terms(write.notation.style, not isinstance(model, Scorer) or model.space.has_bias)
        self._period = np.atleast_2d(model.parameters).shape[1] if isinstance(model, Scorer) else 1

    def places(self, name: str, size: int) -> Ints:
        places = np.arange(size)
        hidden = name in self._like_weights and (not self._terms.bias or (name == "x" and self._terms.apart))
        return places[places % self._period > 0] if hidden else places

    def name(self, array: str, at: tuple[int, ...], size: int) -> str:
        if array != "w":
            return f"{array}[{', '.join(map(str, at))}]"
        if self._like_weights and self._terms.apart and not at[0] % self._period:
            return self._words.spell("b" if size <= self._period else f"b[{at[0] // self._period}]")
        return self._words.spell(f"w[{at[0]}]")

    def of_weights(self, size: int) -> dict[int, str]:
        return {place: self.name("w", (place,), size) for place in self.places("w", size).tolist()}


def variables_sheet(run: Run, step: int, write: Numbers = _USUAL) -> Sheet:
    """Each entry of an array has a row. The third column holds the value at the step before, if it differs."""
    now, before, entries = _variables(run, run[step]), _variables(run, run[max(step - 1, 0)]), _Entries(run, write)
    names, places = list(now), [entries.places(name, np.size(value)) for name, value in now.items()]
    starts = list(accumulate(map(len, places), initial=0))

    def row(index: int) -> Row:
        which = bisect_right(starts, index) - 1
        name = names[which]
        new, old = now[name], before.get(name)
        if isinstance(new, np.ndarray):
            at = tuple(map(int, np.unravel_index(places[which][index - starts[which]], new.shape)))
            had = isinstance(old, np.ndarray) and all(i < size for i, size in zip(at, old.shape, strict=True))
            name, new, old = entries.name(name, at, new.size), new[at].item(), old[at].item() if had else None  # type: ignore[index]
        return name, new, None if str(new) == str(old) else "none" if old is None else old

    header, note = ("Name", "Value", "Was"), "Values that this step changed are marked."
    return Sheet(header, starts[-1], lambda *span: list(map(row, range(*span))), note, lambda row: row[2] is not None)


_Column = tuple[Any, Callable[[Any], Cell]]  # a value for each row, and the cell that shows one


def _row_columns(data: Dataset, model: Model) -> dict[str, _Column]:
    columns: dict[str, _Column] = {"Row": (data.numbers, int)}

    def class_name(code: int) -> Cell:
        return "neither" if code < 0 else data.classes[code]

    if data.row_names is not None:
        columns["Name"] = (np.arange(len(data.X)), data.row_names.__getitem__)
    if isinstance(model, Regression):
        return columns | {"Target": (model.targets, float), "Predicted": (model.predict(data.X), float)}
    if data.codes is not None:
        columns["Class"] = (data.codes, class_name)
    if isinstance(model, Subspace):
        return columns | {"Projection": (model.projections(data.X), float)}
    best = in_parts(lambda X: model.scores(X).max(axis=0), model.problem.X, len(data.classes))
    columns["Score" if isinstance(model, TwoClasses) else "Top score"] = (best, float)
    return columns | {"Predicted": (model.predict(model.problem.X), class_name)}


@np.errstate(all="ignore")
def rows_sheet(run: Run, step: int, by: int = 0, falling: bool = False) -> Sheet:
    """Sorted by the column in place `by`."""
    columns = _row_columns(run.stepper.data, model := run.model(run[step]))
    title = list(columns)[by if by < len(columns) else 0]
    keys = np.array(run.stepper.data.row_names, np.dtypes.StringDType()) if title == "Name" else columns[title][0]
    order: Ints = np.argsort(keys, kind="stable")[:: -1 if falling else 1]

    def rows(first: int, end: int) -> list[Row]:
        chosen = order[first:end]
        return list(zip(*(map(cell, values[chosen].tolist()) for values, cell in columns.values()), strict=True))

    def place_of(number: int) -> int | None:
        row = run.stepper.data.row_of(number)
        return None if row is None else int(np.argmax(order == row))

    judged, note = isinstance(model, Scorer), "Click a row to find it on the plot, or a heading to sort."
    note = f"Misclassified rows are marked. {note}" if judged else note
    return Sheet(tuple(columns), len(order), rows, note, lambda row: judged and row[-1] != row[-3], place_of)


def steps_sheet(run: Run, whole: bool = False, write: Numbers = _USUAL) -> Sheet:
    """With the first measure; or, if `whole`, with every measure and the weights."""
    stepper, size = run.stepper, page_size(run)
    measures = dict(list(stepper.measures().items())[: None if whole else 1])
    weights = _Entries(run, write).of_weights(run.newest.weights.size if whole else 0)

    @np.errstate(all="ignore")
    def rows(first: int, end: int) -> list[Row]:
        made: list[Row] = []
        for start in range(first, end, size):
            block = stretch(run, start, min(start + size, end) - 1, lambda: None)
            events = [state.event for state in block.states] or ["update" if step else "start" for step in block.step]
            causes = [int(number) or None for number in row_numbers(stepper, block).tolist()]
            values = [map(_whole, measure(block).tolist()) for measure in measures.values()]
            entries = block.weights.reshape(len(causes), -1).T[list(weights)].tolist() if whole else []
            made += zip(block.step.tolist(), events, block.epoch.tolist(), causes, *values, *entries, strict=True)
        return made

    header = (
        "Step",
        "Event",
        (stepper.chapter or "run").capitalize(),
        "Row",
        *map(str.capitalize, measures),
        *weights.values(),
    )
    return Sheet(header, run.known + 1, rows, "Click a step to go there.", place_of=lambda step: step, batch=size)


@np.errstate(all="ignore")
def gradient_sheet(run: Run, step: int, write: Numbers = _USUAL) -> Sheet:
    if not (checks := run.stepper.gradient_check(state := run[step], _MOST_CHECKED)):
        return Sheet(note="This algorithm has no gradient check. PCA and the descents, such as logistic, have one.")
    rows: list[Row] = [(name, analytic, numerical, analytic - numerical) for name, analytic, numerical in checks]
    if isinstance(run.first_model, Scorer):
        names = _Entries(run, write).of_weights(state.weights.size)
        rows = [(names[place], *row[1:]) for place, row in enumerate(rows) if place in names]
    note = "The gradient at this step's weights, by its formula and by central differences."
    if len(checks) < state.weights.size:
        note += f" These are its first {len(rows)} entries."
    return Sheet(("Entry", "Analytic", "Numerical", "Gap"), len(rows), lambda first, end: rows[first:end], note)
