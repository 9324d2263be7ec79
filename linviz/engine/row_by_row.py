"""The driver for rules that visit one row at a time, and learn only from mistakes."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from linviz.data import Dataset, Floats, Ints, Problem
from linviz.engine.mistakes import PATIENCE, MistakeDriven, MistakeStepper, Settings, WorkLimits
from linviz.engine.row_loop import RANDOM_MODULUS, Cursor, first_order, row_loop
from linviz.engine.state import HUGE, Block, State
from linviz.engine.stepper import Measure, Stepper
from linviz.errors import OptionError
from linviz.models import Linear, ManyClasses, Scorer, TwoClasses
from linviz.numerics.row_arithmetic import copies
from linviz.numerics.units import Units
from linviz.options import Choice, Number, option

ORDERS = {"cyclic": "As listed", "shuffle": "Shuffled", "restart": "Restart", "random": "Random"}
BY_CHANCE = ("shuffle", "random")  # the orders that follow the seed
TIES = {"mistake": "A mistake", "negative": "Negative", "positive": "Positive"}

# For a rule of many classes, shared among its learners. It is enough for wine in its own units.
_SHARED_WORK, _SHARED_WORK_IN_DOUBT = 150_000_000_000, 6_000_000_000
_AFTER_UPDATE_WORK = 200_000  # what such a rule spends on `after_update` for each correction, at most
_REVIEWED_STEPS, _REVIEWED_WEIGHTS = 4096, 1_000_000  # at most, when it gives up
_ENDLESS = 2**62


def _do_nothing(w: Any, X: Any, y: Any, rule: Settings, memory: Any, lasted: int) -> int:
    return 0


class RowByRow(MistakeDriven):
    """`visit` and `after_update` are compiled, so they use only loops, numbers and arrays, and make no array."""

    # visit(w, X, y, i, settings): if row i is a mistake, correct w in place. Say whether it was.
    visit: ClassVar[Callable[..., bool]]
    # after_update(w, X, y, settings, memory, visits that the old w lasted): change `memory`. Return the rows read.
    after_update: ClassVar[Callable[..., int]] = staticmethod(_do_nothing)
    adds_z: ClassVar[bool] = False  # every correction is w ← w + ηz, so the perceptron's proof holds

    order: str = option(
        "cyclic",
        "Order",
        Choice(ORDERS),
        "As listed, shuffled for each pass, from the first row after each correction, or a mistake chosen at random.",
    )
    first_row: int = option(
        1, "First row", Number(1, whole=True), "Each pass begins at this row, and goes round to the one before.", "more"
    )
    ties: str = option("mistake", "Score of 0", Choice(TIES), "What a score of exactly 0 counts as.", "more")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "visit" in vars(cls):  # what is true of an inherited update need not be true of a new one
            cls.adds_z, cls.adds_rows = vars(cls).get("adds_z", False), vars(cls).get("adds_rows", False)

    def first_memory(self, w: Floats) -> Any:
        """A named tuple of arrays, for a rule that predicts with something other than its last weights."""
        return ()

    def remembered(self, stepper: RowStepper, state: RowState) -> Floats:
        """The weights with which such a rule predicts."""
        raise NotImplementedError

    def reviewed(self, stepper: RowStepper, memory: Any, recent: Floats) -> Any:
        """For a learner that gives up, when `after_update` has seen only some of the recent weights."""
        return memory

    @property
    def tie_class(self) -> int:
        return list(TIES).index(self.ties) - 1

    @property
    def breaks_off(self) -> bool:
        """A correction ends the pass, and a new one begins."""
        return self.order in ("restart", "random")

    def problem(self, data: Dataset) -> Problem:
        problem = super().problem(data)
        if self.first_row > (last := data.row_number(len(data.X) - 1)):
            raise OptionError("first_row", f"first_row must be at most {last:,}, the number of the last row.")
        if self.first_row > 1 and self.order in BY_CHANCE:
            raise OptionError(
                "first_row", f"first_row must be 1 with the order “{self.order}”, which has no set start."
            )
        return problem

    def stepper(self, data: Dataset) -> Stepper[Any]:
        problem = self.problem(data)
        return RowStepper(self, problem, self.units(problem, self.many_classes), learners=int(self.many_classes))


@dataclass(frozen=True, eq=False, kw_only=True)
class RowState(State):
    cursor: Cursor = field(repr=False)
    w: Floats = field(repr=False)  # the weights in the loop's units
    memory: Any = field(repr=False, compare=False)

    @property
    def corrections(self) -> int:
        return self.cursor.corrections

    @property
    def corrections_before(self) -> int:
        return self.cursor.corrections_before


class RowStepper(MistakeStepper[RowState]):
    counts_corrections = True

    def __init__(self, rule: RowByRow, problem: Problem, units: Units, learners: int = 0) -> None:
        """A rule of many classes says how many `learners` share its work."""
        super().__init__(rule, problem, units)
        m, d = units.X.shape
        self._loop = row_loop(type(rule).visit, type(rule).after_update, not rule.adds_rows, rule.order == "random")
        self._first_memory = rule.first_memory(units.start)
        self._cost = (d + 8) * (len(units.start) if self.by_class else 1)  # of a visit
        self._first_key = self._key()
        self._spare_orders: list[Ints] = []  # a call borrows one, which saves making, copying or shuffling it again
        self._no_trail = np.empty((0, *units.start.shape)), np.empty((0, 2), np.int64)
        self._every, self._every_epochs = 1, _ENDLESS  # how often `after_update` runs, and for how long
        if learners:
            in_doubt = _SHARED_WORK_IN_DOUBT // learners
            self.limits = WorkLimits(min(self.limits.patience, in_doubt), in_doubt, _SHARED_WORK // learners)
            # A learner that outlasts its patience will converge, so once an epoch is then enough.
            self._every, self._every_epochs = math.ceil(m * self._cost / _AFTER_UPDATE_WORK), PATIENCE
        self._reviewed_steps = max(16, min(_REVIEWED_WEIGHTS // units.start.size, _REVIEWED_STEPS))
        self._waypoints: tuple[RowState, ...] = ()  # the newest two, at least that many steps apart
        self.predicts_with_weights = not self._first_memory
        self.rate_and_margin = (rule.rate, rule.margin) if rule.adds_z else None

    def _key(self) -> int:
        """See `Cursor.key`. If the first row is not learned from, the next that is takes its place."""
        if self.rule.order in BY_CHANCE:
            return int(np.random.default_rng([self.rule.seed, 2]).integers(1, RANDOM_MODULUS))
        first = self.rule.first_row
        return int(np.searchsorted(self.data.numbers, first)) % len(self.X) if first > 1 else 0

    def start(self) -> RowState:
        w, memory, cursor = self.units.start, self._first_memory, Cursor(key=self._first_key)
        return self._correct(RowState.after(0, w, None, w=w, cursor=cursor, memory=memory), 0)

    def advance(self, state: RowState, steps: int) -> RowState:
        after = self._correct(state, steps)
        if self._every == 1 and after.epoch <= self._every_epochs:
            return after
        if not self._waypoints or state.step >= self._waypoints[-1].step + self._reviewed_steps:
            self._waypoints = (*self._waypoints[-1:], state)
        if not after.gave_up:
            return after
        return replace(after, memory=self.rule.reviewed(self, after.memory, self._recent_weights(after)))

    def _recent_weights(self, last: RowState) -> Floats:
        first = max(0, last.step - self._reviewed_steps)
        state = next((state for state in reversed(self._waypoints) if state.step <= first), self.first)
        while state.step < first:
            state = self._correct(state, first - state.step, remember=False)
        trails = []
        while state.step < last.step:
            trail, _, state = self._trail(state, last.step - state.step)
            trails.append(trail)
        return np.concatenate(trails)

    def trace(self, state: RowState, steps: int) -> tuple[Block, RowState]:
        if not self.weights_are_a_line or self.problem.test is not None:
            return super().trace(state, steps)
        trail, causes, after = self._trail(state, min(steps, 1 + _REVIEWED_WEIGHTS // state.w.size))
        return Block(np.arange(state.step, after.step) + 1, self.weights_of(trail), causes[:, 0], causes[:, 1]), after

    def _trail(self, state: RowState, steps: int) -> tuple[Floats, Ints, RowState]:
        """Each w on the way, with the row and the epoch that caused it."""
        trail, causes = np.empty((steps, *state.w.shape)), np.empty((steps, 2), np.int64)
        after = self._correct(state, steps, (trail, causes), remember=False)
        return trail[: after.step - state.step], causes[: after.step - state.step], after

    def _correct(self, state: RowState, steps: int, trail: Any = None, remember: bool = True) -> RowState:
        m, cursor = len(self.X), state.cursor
        if isinstance(self.rule.max_epochs, int):
            last_visit, most_work = min(self.rule.max_epochs * m, _ENDLESS), _ENDLESS
        else:  # the loop must return wherever `outcome` has a say
            last_visit = PATIENCE * m if cursor.next_visit < PATIENCE * m else _ENDLESS
            next_limit = min(mark for mark in (*self.limits, _ENDLESS) if mark > cursor.work * self._cost)
            most_work = -(-next_limit // self._cost)
        every = self._every if remember else 0
        plan = (
            self.rule.breaks_off,
            self.rule.order == "shuffle",
            every,
            self._every_epochs,
            steps,
            last_visit,
            most_work,
        )
        w, order, memory = state.w.copy(), self._borrow_order(), copies(state.memory)
        arrays = (w, np.empty_like(w), order, *(trail or self._no_trail))
        made, at = self._loop(self.units.X, self.y, self.settings, plan, tuple(cursor), arrays, memory)
        self._spare_orders.append(order)
        cursor = Cursor(*at)
        outcome = self.outcome(cursor.next_row < 0, cursor.next_visit // m + 1, cursor.work * self._cost)
        outcome = outcome if self.rule.adds_rows or np.abs(w).max() < HUGE else "diverged"
        step, weights, row = state.step + made, self.weights_of(w).ravel(), cursor.row if made else None
        return RowState.after(step, weights, outcome, sample=row, epoch=cursor.epoch, cursor=cursor, w=w, memory=memory)

    def _borrow_order(self) -> Ints:
        try:
            return self._spare_orders.pop()
        except IndexError:  # this is the first call, or another thread has it
            return first_order(self.rule.order, len(self.X), self._first_key)

    def cycle(self, steps: int) -> tuple[int, int] | None:
        """Two steps with the same weights after the same row, which can only lead round again."""
        if self.rule.order in BY_CHANCE:
            return None
        seen: dict[tuple[bytes, int], int] = {}
        state = self.first
        while state.step < steps and state.cursor.work * self._cost < 50_000_000:
            block, state = self.trace(state, min(1000, steps - state.step))
            for step, weights, row in zip(block.step.tolist(), block.weights, block.sample.tolist(), strict=True):
                if (first := seen.setdefault((weights.tobytes(), row), step)) != step:
                    return first, step
        return None

    def weights_of(self, w: Floats) -> Floats:
        """From the loop's units, for one state or many."""
        return self.units.weights(w)

    def visits(self, state: RowState) -> int:
        """All before the next correction, or before the run's end."""
        visits, m = state.cursor.next_visit, len(self.X)
        if isinstance(self.rule.max_epochs, int):
            return min(visits, self.rule.max_epochs * m)
        return min(visits, PATIENCE * m) if state.outcome == "not separable" else visits

    def learned(self, state: RowState) -> Scorer:
        weights = state.weights if self.predicts_with_weights else self.rule.remembered(self, state)
        return (ManyClasses if self.by_class else Linear)(self.space, weights.reshape(*state.w.shape[:-1], -1))

    def learner(self, state: RowState) -> TwoClasses | None:
        if self.predicts_with_weights or self.by_class:
            return super().learner(state)
        return Linear(self.space, state.weights)

    def measures(self) -> dict[str, Measure]:
        if self.predicts_with_weights or self.by_class:
            return super().measures()
        return super().measures() | {"own_errors": lambda block: self.space.count_errors(block.weights)}
