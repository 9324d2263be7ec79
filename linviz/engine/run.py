"""An algorithm, and its run: every state on some data, computed when asked for and never all kept."""

from __future__ import annotations

import operator
import sys
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linviz.data import Dataset, Floats, Generator, Label
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Stepper
from linviz.errors import InputError, Progress, unwatched
from linviz.models import Regression, Scorer, Subspace
from linviz.options import Configurable

_step_of = operator.attrgetter("step")
_epoch_of = operator.attrgetter("epoch")


class Algorithm(Configurable):
    """A declaration: a name, options, example data, and a way to make its stepper."""

    name: ClassVar[str]  # on the command line and in demos
    title: ClassVar[str]
    example: ClassVar[Generator]
    needs_labels: ClassVar[bool] = False
    many_classes: ClassVar[bool] = False  # or else a classifier takes just two

    @property
    def preamble(self) -> int:
        """How many steps come before the first that can move the weights."""
        return 0

    def stepper(self, data: Dataset) -> Stepper[Any]:
        raise NotImplementedError

    def run(self, X: ArrayLike | Dataset, y: ArrayLike | None = None, *, classes: Sequence[Label] | None = None) -> Run:
        """A lazy run on arrays, or on what `linviz.load` returned. `classes` picks and orders the classes."""
        data = Dataset.given(X, y)
        if classes is not None:
            data = data.with_classes(classes)
        return Run(self, data, self.stepper(data))


class Run:
    """A sequence of states. Checkpoints lie a few milliseconds of work apart, and the rest is replayed.

    One thread may extend the run while others read the steps that are already `known`.
    """

    def __init__(self, algorithm: Algorithm, data: Dataset, stepper: Stepper[Any]) -> None:
        self.algorithm = algorithm
        self.data = data
        self.stepper = stepper
        self._checkpoints: list[State] = [stepper.first]  # only ever appended to
        self._recent = self._checkpoints[0]
        self._extending = threading.Lock()

    @property
    def newest(self) -> State:
        return self._checkpoints[-1]

    @property
    def known(self) -> int:
        """The last step that has been computed so far."""
        return self.newest.step

    @property
    def finished(self) -> bool:
        return self.newest.outcome is not None

    def extend(self) -> bool:
        """Do a few more milliseconds of work. Say whether there is still more to do."""
        with self._extending:
            if not self.finished:
                self._checkpoints.append(self.stepper.advance(self.newest, sys.maxsize))
        return not self.finished

    def finish(self, progress: Progress = unwatched, until: int = sys.maxsize) -> Any:
        """Run to the end, or at least as far as a step. Return the newest state."""
        while self.known < until and self.extend():
            progress(0)
        return self.newest

    @property
    def outcome(self) -> Outcome:
        outcome: Outcome = self.finish().outcome
        return outcome

    def model(self, state: State) -> Any:
        """What has been learned by this state: one of the kinds in `linviz.models`."""
        return self.stepper.model(state)

    @cached_property
    def first_model(self) -> Any:
        """It is of the same kind as every later one, so it tells what can be asked of this run."""
        return self.stepper.learned(self._checkpoints[0])

    def predict(self, X: ArrayLike | Dataset, step: int = -1) -> NDArray[Any]:
        """The class of each new row, which is in the data's own units. By default the last step's model decides."""
        if isinstance(self.first_model, Regression):  # followed code may fit numbers
            return np.asarray(self.model(self[step]).predict(self.data.new_rows(X)))
        if not isinstance(self.first_model, Scorer):
            raise InputError(f"{self.algorithm.title} finds axes, not classes. Use transform for the scores.")
        rows = self.data.new_rows(X)
        if ((codes := self.model(self[step]).classify(rows)) < 0).any():
            raise InputError(
                f"At step {step:,} the team has no class for row {codes.argmin() + 1:,}. Use a later step."
            )
        return np.asarray(np.array(self.data.classes)[codes])

    def transform(self, X: ArrayLike | Dataset, step: int = -1) -> Floats:
        """The scores of each new row, which is in the data's own units, on the axes that are finished by a step."""
        if not isinstance(self.first_model, Subspace):
            raise InputError(f"{self.algorithm.title} finds classes, not axes. Use predict for the classes.")
        rows = self.data.new_rows(X)
        return np.asarray(self.model(self[step]).transform(rows))

    def result(self) -> dict[str, Any]:
        """What `linviz run --json` prints."""
        last = self[-1]
        summary = {"rows": len(self.data.X), "columns": self.data.columns, "notes": self.data.notes}
        if (asked := self.data.unlabelled) is not None and last.outcome != "diverged":
            summary["unlabelled"] = self._answers(asked)
        return summary | {"outcome": last.outcome, "updates": last.updates} | self.stepper.report(last)

    def _answers(self, asked: Dataset) -> list[dict[str, Any]]:
        key, answer = ("class", self.predict) if isinstance(self.first_model, Scorer) else ("scores", self.transform)
        pairs = zip(asked.numbers.tolist(), answer(asked.X).tolist(), strict=True)
        return [{"row": number, key: value} for number, value in pairs]

    def __len__(self) -> int:
        self.finish()
        return self.known + 1

    def __bool__(self) -> bool:
        return True  # without running to the end

    def __iter__(self) -> Iterator[Any]:
        state = self._checkpoints[0]
        yield state
        while not state.outcome:
            state = self.stepper.advance(state, 1)
            yield state

    @overload
    def __getitem__(self, index: SupportsIndex) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            forward = (index.start or 0) >= 0 and (index.step or 1) > 0
            bounded = forward and index.stop is not None and index.stop >= 0 and self._has_step(index.stop)
            return [self[step] for step in range(index.stop if bounded else len(self))[index]]
        step = operator.index(index)
        if step < 0:
            step += len(self)
        if step < 0 or not self._has_step(step):
            raise IndexError(f"There is no step {index}: the run ends at step {self.known}.")
        state = self._checkpoints[bisect_right(self._checkpoints, step, key=_step_of) - 1]
        recent = self._recent
        if state.step < recent.step <= step:
            state = recent
        while state.step < step:
            state = self.stepper.advance(state, step - state.step)
        self._recent = state
        return state

    def _has_step(self, step: int) -> bool:
        self.finish(until=step)
        return self.known >= step

    def blocks(self, first: int, last: int, size: int = 4096) -> Iterator[Block]:
        """Every state from `first` to `last`, or to the end, in blocks of at most `size`."""
        state = self[first]
        yield Block.of([state])
        while state.step < last and not state.outcome:
            block, state = self.stepper.trace(state, min(size, last - state.step))
            yield block

    def sample(self, most: int, progress: Progress = unwatched) -> Block:
        """All the known states, or `most` of them spread evenly."""
        steps = np.linspace(0, self.known, min(most, self.known + 1)).round().astype(int).tolist()
        states: list[State] = []
        for step in steps:
            progress(len(states) / len(steps))
            states.append(self[step])
        return Block.of(states)

    def epoch_start(self, epoch: int) -> int:
        """The first known step in this epoch or a later one; one past `known` if there is none."""
        checkpoints = self._checkpoints[:]
        after = bisect_left(checkpoints, epoch, key=_epoch_of)
        if after in (0, len(checkpoints)):
            return checkpoints[-1].step + 1 if after else 0
        steps = range(checkpoints[after - 1].step + 1, checkpoints[after].step + 1)
        return steps[bisect_left(steps, epoch, key=lambda step: self[step].epoch)]

    def _repr_html_(self) -> str:
        """What a notebook shows: a player. This run is computed no further for it."""
        from linviz.notebook import displayed

        return displayed((self.algorithm, self.data), repr(self))

    def __repr__(self) -> str:
        progress = f"{self.newest.outcome} at step" if self.finished else "computed up to step"
        return f"<Run of {self.algorithm.name} on {len(self.data.X):,} rows: {progress} {self.known:,}>"
