"""What a sweep can vary: one of the algorithm's options, or the seed or the size of generated data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from linviz.data import Bools, Floats, Generator, counted
from linviz.debug.rules import RecordedRule
from linviz.debug.sweeps import MOST_RUNS, Trial, spaced, sweep, sweep_data, sweepable, usual_range
from linviz.document import END, Demo, Session
from linviz.document.changes import with_data, with_earlier_run, with_options
from linviz.errors import InputError, Progress
from linviz.options import Choice, Number, Option
from linviz.views.charts import ByValue, Histogram, MeanByValue, SweepChart

SEEDS = Number(1, MOST_RUNS // 2, whole=True)


@dataclass(frozen=True)
class Varied:
    """An option of the demo's algorithm."""

    demo: Demo
    name: str
    option: Option
    averages: ClassVar[bool] = False  # over several seeds for each value

    def usual_range(self) -> tuple[float, float, int]:
        data = self.demo.data
        return usual_range(self.demo.algorithm, self.name, data.row_number(len(data.X) - 1) if len(data.X) > 1 else 2)

    def values(self, kind: Number, first: float, last: float, runs: int, seeds: int = 1) -> list[Any]:
        return spaced(kind, first, last, runs)

    def trials(self, values: list[Any], progress: Progress) -> Iterator[Trial]:
        return sweep(self.demo.algorithm, self.demo.chosen_data(), self.name, values, progress)

    def chart(self, measure: str, values: list[Any], results: Floats, converged: Bools) -> SweepChart:
        if self.name == "seed":
            return Histogram(measure, results)
        kind = self.option.kind
        titles = kind.titles if isinstance(kind, Choice) else {False: "Off", True: "On"}
        names = [] if isinstance(kind, Number) else [titles[value] for value in values]
        x = np.array(range(len(names)) if names else values, float)
        return ByValue(self.option.label, x, results, converged, isinstance(kind, Number) and kind.positive, names)

    def value_in(self, shown: Demo) -> Any:
        """None unless this demo is a run that the sweep could have made."""
        if type(shown.algorithm) is not type(self.demo.algorithm):
            return None
        value = getattr(shown.algorithm, self.name)
        return value if shown.same_run(with_options(self.demo, {self.name: value})) else None

    def open(self, session: Session, value: Any, then: Callable[[], object]) -> None:
        wanted = with_options(with_earlier_run(session.demo, self.demo), {self.name: value})
        session.change(replace(wanted, step=END), about=(self.name,), then=then)

    def describe(self, value: Any) -> str:
        return f"{self.option.label} {self.option.kind.text(value)}"

    def cells(self, value: Any) -> dict[str, Any]:
        """For a spreadsheet, by heading."""
        return {self.name: value}


class DataSeed(Varied):
    """Its values are generators."""

    @property
    def generator(self) -> Generator:
        assert self.demo.generator is not None
        return self.demo.generator

    def usual_range(self) -> tuple[float, float, int]:
        return 0, 999, 1000

    def values(self, kind: Number, first: float, last: float, runs: int, seeds: int = 1) -> list[Any]:
        return [self.generator.changed({"seed": seed}) for seed in spaced(kind, first, last, runs)]

    def trials(self, values: list[Any], progress: Progress) -> Iterator[Trial]:
        return sweep_data(self.demo.algorithm, values, self.demo.classes or None, progress)

    def chart(self, measure: str, values: list[Any], results: Floats, converged: Bools) -> SweepChart:
        return Histogram(measure, results)

    def value_in(self, shown: Demo) -> Any:
        return shown.generator if (shown.algorithm, shown.classes) == (self.demo.algorithm, self.demo.classes) else None

    def open(self, session: Session, value: Any, then: Callable[[], object]) -> None:
        present, swept = session.demo, self.demo

        def made(progress: Progress) -> Demo:
            demo = with_data(present, value.make(), value)
            return replace(demo, algorithm=swept.algorithm, classes=swept.classes, step=END)

        session.change(made, then=then)

    def describe(self, value: Any) -> str:
        return f"{counted(value.points, 'point')} from seed {value.seed}"

    def cells(self, value: Any) -> dict[str, Any]:
        return {"points": value.points, "data seed": value.seed}


class DataSize(DataSeed):
    averages = True

    def usual_range(self) -> tuple[float, float, int]:
        return 10, 1000, 7

    def values(self, kind: Number, first: float, last: float, runs: int, seeds: int = 1) -> list[Any]:
        sizes = spaced(replace(kind, positive=True), first, last, runs)  # in equal ratios
        if len(sizes) * seeds > MOST_RUNS:
            total = f"{counted(len(sizes), 'size')} with {counted(seeds, 'seed')} each make {len(sizes) * seeds:,} runs"
            raise InputError(f"{total}, and the limit is {MOST_RUNS:,}.")
        return [self.generator.changed({"points": size, "seed": seed}) for size in sizes for seed in range(seeds)]

    def chart(self, measure: str, values: list[Any], results: Floats, converged: Bools) -> SweepChart:
        return MeanByValue("points", np.array([value.points for value in values], float), results, converged)


def variables(demo: Demo) -> dict[str, Varied]:
    """By name, in the menu's order. A recording is of one data set, so its data cannot be varied."""
    found = {name: Varied(demo, name, option) for name, option in sweepable(demo.algorithm).items()}
    if demo.generator is not None and not isinstance(demo.algorithm, RecordedRule):
        options = demo.generator.options()
        found["data seed"] = DataSeed(demo, "data seed", replace(options["seed"], label="The data's seed"))
        found["data size"] = DataSize(demo, "data size", replace(options["points"], label="The data's size"))
    return found
