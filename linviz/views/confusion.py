"""How many rows of each class are taken for each class."""

from typing import Any

import numpy as np

from linviz.data import Ints
from linviz.engine import Run
from linviz.models import Scorer
from linviz.views.marks import Mark, Picture, Segments, Still, Text
from linviz.views.scatter import thinned
from linviz.views.view import FLAT, Coordinates, Memo, Moment, View, Viewport, named_ticks


class ConfusionView(View[Scorer]):
    needs, uses_overview = Scorer, False

    @classmethod
    def titles(cls, run: Run, model: Scorer) -> dict[str, str]:
        tested = {} if model.problem.test is None else {"test-confusion": "Confusion matrix of test rows"}
        return {"confusion": "Confusion matrix"} | tested

    def prepare(self) -> None:
        problem = self.model.problem
        self._X, self._classes = problem.X, problem.classes
        self._codes: Ints = problem.codes
        if self.name != "confusion":
            assert problem.test is not None and problem.test.codes is not None and problem.test_X is not None
            self._X, self._codes = problem.test_X, problem.test.codes
        self._few = thinned(*self._X.shape)
        self._counts: Memo[Ints] = Memo()
        self._table: Memo[tuple[Mark, ...]] = Memo()

    def counts(self, state: Any, rows: slice = slice(None)) -> Ints:
        """A row for each true class; a column for each predicted one, and the last for ties."""
        size = len(self._classes)
        predicted = self.at(state).predict(self._X[rows]).astype(np.intp) % (size + 1)
        return np.bincount(self._codes[rows] * (size + 1) + predicted, minlength=size * (size + 1)).reshape(size, -1)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        size = len(self._classes)
        across = named_ticks([*self._classes, "tie"], 13, 0.5)
        down = tuple((-place, name) for place, name in named_ticks(self._classes, 6 if aspect > FLAT else 20, 0.5))
        return Coordinates((0, size + 1, -size, 0), "predicted", "true", x_ticks=across, y_ticks=down)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state = moment.shown
        rows = self._few if moment.hurried else slice(None, None, 1)
        counts = self._counts.get((state.step, rows.step), lambda: self.counts(state, rows))
        key = (counts.tobytes(), viewport)
        return [Still(self._table.get(key, lambda: self._make_table(counts, rows.step, viewport)))]

    def _make_table(self, counts: Ints, every: int, viewport: Viewport) -> tuple[Mark, ...]:
        size = len(counts)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        marks: list[Mark] = [Picture(0.8 * np.sqrt(shares), (0, size + 1, -size, 0), "heat")]
        if size <= 30:
            places, zeros = np.arange(1.0, size + 1), np.zeros(size)
            starts = np.column_stack([np.r_[places, zeros], np.r_[zeros, -places]])
            ends = np.column_stack([np.r_[places, zeros + size + 1], np.r_[zeros - size, -places]])
            marks.append(Segments(starts, ends, "paper", 2 if 1 / viewport.pixel[1] > 14 else 1))
        about = "≈" if every > 1 else ""
        texts = {cell: f"{about}{counts[cell] * every:,}" for cell in zip(*counts.nonzero(), strict=True)}
        width, height = 1 / viewport.pixel
        if height >= 12 and width >= 7 * max(map(len, texts.values()), default=0):
            for (true, predicted), text in texts.items():
                marks.append(Text((predicted + 0.5, -true - 0.5), text, "ink", bold=bool(true == predicted)))
        return tuple(marks)
