"""Make a recording an algorithm, so that it plays in the same views as a built-in one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linviz.algorithms import Perceptron
from linviz.data import Problem
from linviz.data.dataset import Dataset, check_unmasked, counted, listed
from linviz.debug.rules.played import PlayedAxis, PlayedClassifier, PlayedFit
from linviz.debug.rules.process import Limits
from linviz.debug.rules.recording import Ending, Recording
from linviz.debug.rules.source import Kind
from linviz.engine import Algorithm, AxisFinder, Run
from linviz.errors import InputError
from linviz.options import Option


def check_data(kind: Kind, data: Dataset) -> None:
    """Refuse data that this kind of rule cannot learn from."""
    if kind == "pca":
        if len(data.X) < 2:
            raise InputError("The data has only one row. PCA needs at least two, to have any variance.")
    elif len(Problem(data).classes) > 2:
        raise InputError(
            f"Your rule separates two classes, but the data has {len(data.classes):,}: {listed(data.classes)}. "
            "Choose two with “classes”."
        )


class RecordedRule(Algorithm):
    """It has no options and is not in the menu. Make one with `of`."""

    name = "recorded"

    recording: Recording

    @staticmethod
    def of(recording: Recording) -> RecordedRule:
        if not len(recording.weights):
            raise InputError(f"“{recording.title}” made no step. {recording.error}")
        return (RecordedAxis if recording.kind == "pca" else RecordedClassifier)(recording=recording)

    @classmethod
    def options(cls) -> dict[str, Option]:  # type: ignore[override]
        return {}

    @property
    def title(self) -> str:  # type: ignore[override]
        return self.recording.title

    def to_saved(self) -> dict[str, Any]:
        """JSON values, and the arrays “weights” and “lines”."""
        return self.recording.to_saved()

    @staticmethod
    def from_saved(saved: Mapping[str, Any]) -> RecordedRule:
        return RecordedRule.of(Recording.from_saved(saved))

    def stepper(self, data: Dataset) -> PlayedClassifier | PlayedAxis | PlayedFit:
        if (targets := self.recording.targets) is None:
            check_data("classifier" if self.needs_labels else "pca", data)
        elif len(targets) != len(data.X):
            raise InputError(f"The steps fit {counted(len(targets), 'target')}, but the data has {len(data.X):,} rows.")
        width, columns = self.recording.weights.shape[1], data.X.shape[1]
        if width != columns + self.needs_labels:
            wanted = f"{columns + 1}, the bias first" if self.needs_labels else f"{columns} for PCA"
            if not self.needs_labels and width == columns + 1:
                wanted += ". A classifier's weights need the labels, y"
            has, needs = counted(width, "weight"), f"data with {counted(columns, 'column')} needs {wanted}"
            raise InputError(f"Each step has {has}, but {needs}.")
        if targets is not None and self.needs_labels:
            return PlayedFit(self.recording, data)
        return PlayedClassifier(self.recording, data) if self.needs_labels else PlayedAxis(self.recording, data)


class RecordedClassifier(RecordedRule):
    example, needs_labels = Perceptron.example, True


class RecordedAxis(RecordedRule):
    example = AxisFinder.example


def replay(weights: ArrayLike | Iterator[ArrayLike], X: ArrayLike | Dataset, y: ArrayLike | None = None) -> Run:
    """A run with one state for each row of `weights`: a classifier's, bias first, if there are labels, or else
    the first principal axis. A row with NaN or infinity ends it as "diverged"."""
    data = Dataset.given(X, y)
    cut = False
    if isinstance(weights, Iterator):  # such as steps(X, y), which may change its weights in place, and never end
        copies: list[Any] = [deepcopy(row) for row in islice(weights, Limits.steps + 2)]
        weights, cut = copies[: Limits.steps + 1], len(copies) > Limits.steps + 1
    try:
        if np.iscomplexobj(weights):
            raise TypeError
        rows = np.array(weights, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("weights must be a table of real numbers, with a row of equal length for each step.") from None
    check_unmasked(weights, "weights")
    if rows.ndim == 3 and 1 in rows.shape[1:]:  # column vectors, or scikit-learn's coef_
        rows = rows.reshape(len(rows), rows.shape[1] * rows.shape[2])
    if rows.ndim != 2 or not rows.size:
        raise InputError(f"weights must have a row for each step, but it has shape {rows.shape}.")
    broken = np.flatnonzero(~np.isfinite(rows).all(axis=1))
    rows = rows[: broken[0] + 1] if len(broken) else rows
    # A loaded file may have labels that PCA had no use for.
    labelled = y is not None or (data.codes is not None and rows.shape[1] != data.X.shape[1])
    kind: Kind = "classifier" if labelled else "pca"
    ending: Ending = "overflowed" if len(broken) else "cut" if cut else "finished"
    lines = np.zeros(len(rows), int)
    recording = Recording(title="Recorded weights", kind=kind, weights=rows, lines=lines, ending=ending)
    return RecordedRule.of(recording).run(data)
