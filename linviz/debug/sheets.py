"""What Inspect shows, as tables whose lines are made only when they are asked for."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import accumulate
from typing import Any

import numpy as np

from linviz.algorithms.parts.axes import AxisStepper
from linviz.algorithms.parts.classifier import ClassifierStepper, in_parts
from linviz.algorithms.parts.cloud import without
from linviz.algorithms.parts.descent import DescentState, DescentStepper
from linviz.data.dataset import Floats, Ints
from linviz.debug.expressions import row_numbers
from linviz.debug.rules.moves import directions
from linviz.debug.search import page_size, stretch
from linviz.engine.run import Run
from linviz.engine.state import Block, State
from linviz.engine.stepper import Stepper
from linviz.explain.numbers import Numbers

Cell = str | int | float | None
Line = tuple[Cell, ...]

_MOST_CHECKED, _NUDGE = 20, 1e-5


@dataclass(frozen=True, eq=False)
class Sheet:
    header: tuple[str, ...] = ()
    length: int = 0
    lines: Callable[[int, int], list[Line]] = lambda first, stop: []
    note: str = ""
    marked: Callable[[Line], bool] = lambda line: False
    line_of: Callable[[int], int | None] = lambda number: None  # the line of a row or a step, by its number
    batch: int = 2000  # lines that take a few hundredths of a second


class _Exact(Numbers):
    def __call__(self, value: float) -> str:
        return repr(float(value))


def _whole(value: float) -> float:
    """Counts come out of measures as floats."""
    return int(value) if float(value).is_integer() and abs(value) < 1e15 else float(value)


@np.errstate(all="ignore")
def _variables(run: Run, state: State) -> dict[str, Any]:
    stepper = run.stepper
    found: dict[str, Any] = {"step": state.step, "event": state.event}
    if hasattr(stepper, "variables"):
        found |= {f"{name} (yours)": text for name, text in stepper.variables(state).items()}
    elif stepper.chapter != "run":
        found[stepper.chapter] = state.epoch
    found["row"] = None if state.sample is None else stepper.data.row_number(state.sample)
    block = Block.of([state])
    found |= {name: _whole(measure.of(block)[0]) for name, measure in stepper.measures().items()}
    found |= {"updates": state.updates, "w": state.weights}
    if state.sample is not None and isinstance(stepper, ClassifierStepper):
        found["x"] = np.r_[float(stepper.bias), stepper.X[state.sample]]  # so that x[j] meets w[j]
    common = {field.name for field in fields(State)}
    for name, value in vars(state).items():
        if name not in common and isinstance(value, int | float | np.ndarray):
            found.setdefault(name, value)
    return found


def variables_sheet(run: Run, step: int) -> Sheet:
    """Each entry of an array has a line. The third column holds the value at the step before, if it differs."""
    now, before = _variables(run, run[step]), _variables(run, run[max(step - 1, 0)])
    names = list(now)
    starts = list(accumulate((np.size(value) for value in now.values()), initial=0))

    def line(index: int) -> Line:
        which = bisect_right(starts, index) - 1
        name = names[which]
        new, old = now[name], before.get(name)
        if isinstance(new, np.ndarray):
            at = np.unravel_index(index - starts[which], new.shape)
            had = isinstance(old, np.ndarray) and all(i < size for i, size in zip(at, old.shape, strict=True))
            name, new, old = f"{name}[{', '.join(map(str, at))}]", new[at].item(), old[at].item() if had else None  # type: ignore[index]
        return name, new, None if str(new) == str(old) else "none" if old is None else old

    return Sheet(
        ("Name", "Value", "Was"),
        starts[-1],
        lambda first, stop: [line(index) for index in range(first, stop)],
        "Values that this step changed are marked.",
        lambda line: line[2] is not None,
    )


_Column = tuple[Any, Callable[[Any], Cell]]  # a value for each row, and the cell that shows one


def _row_columns(stepper: Stepper[Any], state: Any) -> dict[str, _Column]:
    data = stepper.data
    numbers = np.arange(len(data.X)) + 1 if data.row_numbers is None else data.row_numbers
    columns: dict[str, _Column] = {"Row": (numbers, int)}

    def class_name(code: int) -> Cell:
        return "neither" if code < 0 else data.classes[code]

    if data.row_names is not None:
        columns["Name"] = (np.arange(len(data.X)), data.row_names.__getitem__)
    if data.codes is not None:
        columns["Class"] = (data.codes, class_name)
    if isinstance(stepper, AxisStepper):
        # Deflating w, in the opposite order, gives the projections of the deflated rows.
        w = without(directions(state.weights), state.components[: state.epoch - 1][::-1])
        columns["Projection"] = (in_parts(lambda X: stepper.cloud.place(X) @ w, data.X, len(w)), float)
    elif isinstance(stepper, ClassifierStepper):

        def best(X: Floats) -> Floats:
            return np.asarray(stepper.class_scores(state, X).max(axis=0))

        columns["Score" if stepper.one_line else "Top score"] = (in_parts(best, stepper.X, len(data.classes)), float)
        columns["Predicted"] = (stepper.predict(state, stepper.X), class_name)
    return columns


@np.errstate(all="ignore")
def rows_sheet(run: Run, step: int, by: int = 0, falling: bool = False) -> Sheet:
    """Sorted by the column in place `by`."""
    columns = _row_columns(run.stepper, run[step])
    title = list(columns)[by if by < len(columns) else 0]
    keys = np.array(run.stepper.data.row_names, np.dtypes.StringDType()) if title == "Name" else columns[title][0]
    order: Ints = np.argsort(keys, kind="stable")[:: -1 if falling else 1]

    def lines(first: int, stop: int) -> list[Line]:
        rows = order[first:stop]
        return list(zip(*(map(cell, values[rows].tolist()) for values, cell in columns.values()), strict=True))

    def line_of(number: int) -> int | None:
        row = run.stepper.data.row_of(number)
        return None if row is None else int(np.argmax(order == row))

    judged = "Predicted" in columns
    note = "Misclassified rows are marked. " * judged + "Click a row to find it on the plot, or a heading to sort."
    return Sheet(tuple(columns), len(order), lines, note, lambda line: judged and line[-1] != line[-3], line_of)


def steps_sheet(run: Run, whole: bool = False) -> Sheet:
    """With the first measure; or, if `whole`, with every measure and the weights."""
    stepper, size = run.stepper, page_size(run)
    measures = dict(list(stepper.measures().items())[: None if whole else 1])
    weights = [f"w[{index}]" for index in range(run.newest.weights.size * whole)]

    @np.errstate(all="ignore")
    def lines(first: int, stop: int) -> list[Line]:
        made: list[Line] = []
        for start in range(first, stop, size):
            block = stretch(run, start, min(start + size, stop) - 1, lambda: None)
            events = [state.event for state in block.states] or ["update" if step else "start" for step in block.step]
            rows = [int(number) or None for number in row_numbers(stepper, block).tolist()]
            values = [map(_whole, measure.of(block).tolist()) for measure in measures.values()]
            entries = block.weights.reshape(len(rows), -1).T.tolist() if whole else []
            made += zip(block.step.tolist(), events, block.epoch.tolist(), rows, *values, *entries, strict=True)
        return made

    header = ("Step", "Event", stepper.chapter.capitalize(), "Row", *map(str.capitalize, measures), *weights)
    return Sheet(header, run.known + 1, lines, "Click a step to go there.", line_of=lambda step: step, batch=size)


def _descent_check(stepper: DescentStepper, state: DescentState) -> list[tuple[str, float, float]]:
    def criterion(weights: Floats) -> float:
        W = weights.reshape(-1, stepper.X.shape[1] + 1)
        return float(stepper.loss(W[:, 1:] @ stepper.X.T + W[:, :1]).sum())

    checks = []
    for index, analytic in enumerate(state.gradient[:_MOST_CHECKED].tolist()):
        column = index % (stepper.X.shape[1] + 1)
        reach = np.abs(stepper.X[:, column - 1]).max() if column else 1
        nudge = np.zeros(state.weights.size)
        nudge[index] = _NUDGE / (reach or 1)  # so that no score moves by more than _NUDGE, in any units
        up, down = (criterion(state.weights + way * nudge) for way in (1, -1))
        checks.append((f"w[{index}]", analytic, (up - down) / float(2 * nudge[index])))
    return checks


@np.errstate(all="ignore")
def gradient_sheet(run: Run, step: int) -> Sheet:
    stepper, state = run.stepper, run[step]
    if hasattr(stepper, "gradient_check"):
        checks = [(name, float(a), float(b)) for name, a, b in stepper.gradient_check(state, _Exact()).rows]
    elif isinstance(stepper, DescentStepper):
        checks = _descent_check(stepper, state)
    else:
        return Sheet(note="This algorithm has no gradient check. PCA and logistic regression have one.")
    lines: list[Line] = [(name, analytic, numerical, analytic - numerical) for name, analytic, numerical in checks]
    note = "The gradient at this step's w, by its formula and by central differences."
    if len(lines) < state.weights.size:
        note += f" These are its first {len(lines)} entries."
    return Sheet(("Entry", "Analytic", "Numerical", "Gap"), len(lines), lambda first, stop: lines[first:stop], note)
