"""The few numbers by which finished runs are compared, and a run for each value of one option or for other data."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Dataset, Generator, Label
from linviz.engine import Algorithm, Outcome, Run
from linviz.engine.row_by_row import BY_CHANCE
from linviz.errors import InputError, OptionError, Progress, unwatched
from linviz.models import Scorer, Subspace
from linviz.narration import Finding, Fix
from linviz.options import Choice, Number, Option, Switch, Vector

MOST_RUNS = 2_000
RUNS = Number(2, MOST_RUNS, whole=True)


class Result(NamedTuple):
    outcome: Outcome
    numbers: dict[str, float]  # by title; the count of updates comes first


def result_of(run: Run, progress: Progress = unwatched) -> Result:
    """Runs it to its end."""
    last = run.finish(progress)
    model = run.model(last)
    numbers: dict[str, float] = {"Corrections" if run.stepper.counts_corrections else "Updates": last.updates}
    if isinstance(model, Scorer):
        numbers["Rows wrong"] = model.errors
        if model.problem.test is not None:
            numbers["Test rows wrong"] = model.test_errors
        if model.problem.knows_target:
            numbers["True error"] = model.true_error
    elif isinstance(model, Subspace):
        numbers["Degrees off"] = max(model.angles, default=90)
    return Result(run.outcome, numbers)


class Trial(NamedTuple):
    value: Any
    result: Result | None  # None if the algorithm refused the value,
    refusal: str = ""  # for this reason


def sweepable(algorithm: Algorithm) -> dict[str, Option]:
    """The seed comes first, and then the rate."""
    options = {n: o for n, o in algorithm.options().items() if isinstance(o.kind, Number | Choice | Switch)}
    return dict(sorted(options.items(), key=lambda item: (item[0] != "seed", item[0] != "rate")))


def usual_range(algorithm: Algorithm, name: str, last_row: int = 20) -> tuple[float, float, int]:
    """From, to and how many runs, around the option's present value."""
    kind, value = algorithm.options()[name].kind, getattr(algorithm, name)
    assert isinstance(kind, Number)
    if name == "seed":
        return 0, MOST_RUNS - 1, MOST_RUNS
    if name == "first_row":
        return 1, last_row, min(last_row, MOST_RUNS)
    if kind.positive:
        middle = 0.1 if isinstance(value, str) else value
        return float(f"{middle / 100:.6g}"), min(float(f"{middle * 10:.6g}"), kind.most), 13
    most = 2 * value if not isinstance(value, str) and value else 20 if kind.whole else 2
    return kind.least, min(most, kind.most), 21


def every_value(option: Option) -> list[Any]:
    return list(option.kind.titles) if isinstance(option.kind, Choice) else [False, True]


def spaced(kind: Number, first: float, last: float, runs: int) -> list[float]:
    """Evenly, or in equal ratios for an option such as a rate, which has no zero."""
    values = (np.geomspace if kind.positive else np.linspace)(float(first), float(last), runs)
    return sorted({round(value) if kind.whole else float(f"{value:.6g}") for value in values.tolist()})


def without_chance(algorithm: Algorithm, data: Dataset, progress: Progress = unwatched) -> Finding | None:
    """Says so if the seed makes no difference to this run, and offers to make it matter."""
    settings, options = algorithm.settings(), algorithm.options()
    if settings.get("order") in BY_CHANCE or settings.get("start") == "random" or settings.get("held_out"):
        return None

    def opening(seed: int) -> bytes:
        progress(0)
        run = algorithm.changed({"seed": seed}).run(data)
        run.finish(progress, until=8)
        early = [state.weights.tobytes() for state in islice(run, 8)]
        if isinstance(run.first_model, Subspace):  # a typed start sets the first axis, and the seed sets the rest
            run.finish(progress)
            early.append(run[min(run.epoch_start(2), run.known)].weights.tobytes())
        return b"".join(early)

    if len({opening(seed) for seed in range(3)}) > 1:
        return None
    order, start = (options[name].kind if name in options else None for name in ("order", "start"))
    fix = None
    if isinstance(order, Choice) and "shuffle" in order.titles:
        fix = Fix("Shuffle the rows and sweep", {"order": "shuffle"})
    elif isinstance(start, Vector) and "random" in start.words:
        fix = Fix("Start at random and sweep", {"start": "random"})
    return Finding("This run uses no randomness, so every seed would give the same result.", fix)


def sweep(
    algorithm: Algorithm, data: Dataset, name: str, values: Sequence[Any], progress: Progress = unwatched
) -> Iterator[Trial]:
    return _trials(lambda value: algorithm.changed({name: value}).run(data), values, progress, OptionError)


def sweep_data(
    algorithm: Algorithm,
    generators: Sequence[Generator],
    classes: Sequence[Label] | None = None,
    progress: Progress = unwatched,
) -> Iterator[Trial]:
    """A run on the data of each generator, which is its trial's `value`."""
    return _trials(lambda made: algorithm.run(made.make(), classes=classes), generators, progress, InputError)


def _trials(
    start: Callable[[Any], Run], values: Sequence[Any], progress: Progress, refusal: type[InputError]
) -> Iterator[Trial]:
    for done, value in enumerate(values):

        def report(fraction: float, share: float = done / len(values)) -> None:
            progress(share)

        report(0)
        try:
            yield Trial(value, result_of(start(value), report))
        except refusal as error:
            yield Trial(value, None, str(error))
