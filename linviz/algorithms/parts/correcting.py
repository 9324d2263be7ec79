"""Rules that correct mistakes: their options, when they stop, and the stepper around the loop."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from linviz.algorithms.parts.classifier import Classifier, ClassifierStepper, in_parts, start_weights
from linviz.algorithms.parts.correction_loop import RANDOM_MODULUS, Cursor, lead, run_corrections
from linviz.algorithms.parts.shortlist import fewest_errors
from linviz.algorithms.parts.units import Units, choose_units
from linviz.algorithms.parts.visits import Visits
from linviz.data.dataset import Floats, Ints, counted, listed
from linviz.data.problem import Problem
from linviz.engine.state import Block, Outcome, State
from linviz.engine.stepper import Measure, S
from linviz.errors import OptionError
from linviz.explain.lines import Lines
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story
from linviz.options import Choice, Number, Switch, Vector, option

PATIENCE = 100  # epochs before an automatic run asks whether it can ever stop
MOST_WORK = 30_000_000_000  # visits × (columns + 8): enough for the sonar returns, and for wine in its own units
POCKET_PATIENCE = 1_000_000_000  # a pocket is tested on every row, so 100 epochs of large data would take hours
TEAM_WORK = 150_000_000_000  # for a rule of many classes, shared among its members; again enough for wine
TEAM_WORK_IN_DOUBT = 6_000_000_000  # likewise, while nothing proves that a learner can ever stop
_POCKET_TEST_WORK = 200_000  # what such a rule spends on its pocket for each correction, at most
_REVIEWED_STEPS, _REVIEWED_WEIGHTS = 4096, 1_000_000  # at most, when such a rule gives up
_ENDLESS = 2**62
_TEST_LINE = 3  # of the pseudo-code

ORDERS = {"cyclic": "As listed", "shuffle": "Shuffled", "restart": "Restart"}
TIES = {"mistake": "A mistake", "negative": "Negative", "positive": "Positive"}


@dataclass(frozen=True, kw_only=True)
class MistakeDriven(Classifier):
    rate: float = option(1.0, "Rate η", Number(positive=True), "How much of z each correction adds.")
    start: str | tuple[float, ...] = option(
        "zeros", "Start", Vector(("zeros", "random")), "zeros, random, or numbers with the bias first."
    )
    bias: bool = option(True, "Bias", Switch(), "Without it, the boundary passes through the origin.", "more")
    margin: float = option(0.0, "Margin", Number(most=1e140), "Correct a row until w·z exceeds this.", "more")
    max_epochs: int | str = option(
        "auto",
        "Epoch limit",
        Number(1, 10**12, whole=True, words=("auto",)),
        "auto goes on while a line exists, and stops after 100 epochs if none does.",
        "more",
    )

    def units(self, problem: Problem, vectors: int = 1) -> Units:
        """The data and these options as the loop counts them, for so many weight vectors."""
        start = start_weights(self.start, vectors * (problem.X.shape[1] + 1), self.seed, self.bias).reshape(vectors, -1)
        start[:, 0] *= self.bias
        reach = 1 + problem.magnitude
        if not math.isfinite(self.rate * reach * reach * 1e12):
            raise OptionError("rate", f"rate {self.rate:g} is so large that the scores would overflow.")
        return choose_units(problem, self.rate, start, self.margin, self.bias, random=self.start == "random")


@dataclass(frozen=True, kw_only=True)
class InOrder(MistakeDriven):
    order: str = option(
        "cyclic",
        "Order",
        Choice(ORDERS),
        "As listed, shuffled for each pass, or from row 1 after each correction.",
    )

    @property
    def tie_class(self) -> int:
        return -1


@dataclass(frozen=True, kw_only=True)
class RowByRow(InOrder):
    ties: str = option("mistake", "Score of 0", Choice(TIES), "What a score of exactly 0 counts as.", "more")

    @property
    def tie_class(self) -> int:
        return list(TIES).index(self.ties) - 1


class MistakeStepper(ClassifierStepper[S]):
    """The stopping rule and its words, for one row at a time or all at once."""

    most_work = MOST_WORK
    work_in_doubt = MOST_WORK  # the limit, unless a separator is known to exist
    patient_work = MOST_WORK  # before an automatic run asks whether it can ever stop, if 100 epochs take longer
    remedy: Fix | None = Fix("Try Pocket", algorithm="pocket")  # for data that no line separates

    def __init__(self, rule: MistakeDriven, problem: Problem, units: Units) -> None:
        super().__init__(problem)
        self.rule, self.units, self.bias = rule, units, rule.bias
        self._shape = units.start.shape
        self.resolution, self.precision = units.resolution, units.precision

    def verdict(self, clean: bool, next_epoch: int, work: int) -> Outcome | None:
        """How the run ends, given what its next correction would be, or None if it goes on."""
        if clean:
            return "converged"
        if isinstance(self.rule.max_epochs, int):
            return "limit" if next_epoch > self.rule.max_epochs else None
        if (next_epoch > PATIENCE or work >= self.patient_work) and self.separation.impossible:
            return "not separable"
        in_doubt = work >= self.work_in_doubt and self.separation.separator is None
        return "limit" if in_doubt or work >= self.most_work else None

    def status(self, state: S) -> str:
        known = self.known_separation
        if known is None or not (known.impossible or known.separator is not None):
            return super().status(state)
        if state.outcome == "converged" and known.impossible:  # `ties` has let rows on the line pass
            return super().status(state)
        verdict = "not separable" if known.impossible else "separable"
        return f"{super().status(state)}  ·  {verdict}"

    def opening_headline(self, start: S) -> str:
        return "A first guess at the boundary" if start.weights[1:].any() else "There is no boundary yet"

    def ending(self, last: S, write: Numbers) -> Finding:
        if last.outcome == "converged":
            if not last.updates:
                return Finding("The start already gets every row right, so there is nothing to correct.")
            return Finding(f"Converged after {counted(last.updates, 'correction')}: {self.where_the_rows_are(last)}.")
        if self.separation.witnesses is not None:
            return self.no_line_exists(last)
        awkward = self.awkward_units()
        text = f"Stopped at the limit, after {counted(last.epoch, 'epoch')}."
        if self.separation.separator is not None:
            text += " A line exists, so the rule would stop in the end."
        if awkward:
            return Finding(f"{text} {awkward.text}", awkward.fix)
        return Finding(text, Fix("Go on", {"max_epochs": "auto"}) if self.rule.max_epochs != "auto" else None)

    def where_the_rows_are(self, last: S) -> str:
        """Once the rule has converged."""
        if self.tie_class >= 0 and (tied := int((self.leads(last.weights[None]) == 0).sum())):
            return f"no row is wrong, and the {tied:,} with a score of 0 {'counts' if tied == 1 else 'count'} as right"
        return "every row is on its own side"

    def no_line_exists(self, last: S) -> Finding:
        assert self.separation.witnesses is not None
        rows = listed(f"{self.data.row_number(row):,}" for row in self.separation.witnesses)
        if not self.bias:
            text = f"No line through the origin separates these classes: see rows {rows}."
            return Finding(text, Fix("Turn the bias on", {"bias": True}))
        text = f"No line separates these classes: the hulls of rows {rows} meet."
        return Finding(text, self.remedy)

    def findings(self, state: S) -> list[Finding]:
        found = []
        if state.epoch > 10 and state.outcome != "limit" and (awkward := self.awkward_units()):
            found.append(awkward)
        if self.rule.rate != 1 and not self.rule.margin and self.rule.start == "zeros":
            text = "From a zero start the rate only rescales w: the boundaries are those of rate 1."
            found.append(Finding(text, Fix("Start at random", {"start": "random"})))
        return found

    def why_slow(self) -> Finding | None:
        return self.awkward_units()

    def measures(self) -> dict[str, Measure]:
        criterion = Measure(self.criterion_name, lambda block: self.criterion(block.weights))
        return super().measures() | {"criterion": criterion}

    def automatic(self, state: S, write: Numbers) -> dict[str, str]:
        return {"start": write.vector(self.units.start)} if self.rule.start == "random" else {}


@dataclass(frozen=True, eq=False, kw_only=True)
class CorrectionState(State):
    cursor: Cursor = field(repr=False)
    V: Floats = field(repr=False)  # the weights in the loop's units, a row for each vector
    pocket: Floats = field(repr=False)  # the best weights so far; empty unless the rule keeps them
    total: Floats = field(repr=False)  # the sum of the earlier weights over their visits, in the loop's units; likewise

    @property
    def corrections(self) -> int:
        """In this epoch so far."""
        return self.cursor.corrections


class CorrectingStepper(MistakeStepper[CorrectionState]):
    rule: InOrder
    keeps_pocket = False
    keeps_total = False

    def __init__(self, rule: InOrder, problem: Problem, units: Units, team: int = 0) -> None:
        """`units` has one weight vector for two classes, or one for each class in Kesler's stacked vector.

        A rule of many classes gives in `team` how many learners share its work.
        """
        super().__init__(rule, problem, units)
        vectors = len(units.start)
        self.tie_class = rule.tie_class
        walk = list(ORDERS).index(rule.order)
        self.pocket_every = math.ceil(len(self.X) * (self.X.shape[1] + 8) * vectors / _POCKET_TEST_WORK) if team else 1
        if team:
            self.most_work, self.work_in_doubt = TEAM_WORK // team, TEAM_WORK_IN_DOUBT // team
        if self.keeps_pocket:
            self.patient_work = POCKET_PATIENCE
        self.patient_work = min(self.patient_work, self.work_in_doubt)
        # A learner that outlasts its patience will converge, so its pocket is then tested only once an epoch.
        self._pocket_epochs = PATIENCE if team else _ENDLESS
        self._settings = (units.margin, self.tie_class, walk, self.pocket_every, self._pocket_epochs)
        self._reviewed_steps = int(np.clip(_REVIEWED_WEIGHTS // units.start.size, 16, _REVIEWED_STEPS))
        self._waypoints: tuple[CorrectionState, ...] = ()  # the newest two, at least that many steps apart
        self._order = np.zeros(len(self.X) + 2 if rule.order == "shuffle" else 0, np.int64)
        self._no_trail = np.empty((0, *self._shape)), np.empty((0, 2), np.int64)

    def start(self) -> CorrectionState:
        key = int(np.random.default_rng([self.rule.seed, 2]).integers(1, RANDOM_MODULUS))
        unplaced = CorrectionState(
            step=0,
            event="start",
            weights=np.empty(0),
            V=self.units.start,
            cursor=Cursor(key=key),
            pocket=np.zeros(self._shape if self.keeps_pocket else (0, 0)),
            total=np.zeros(self._shape[1] * self.keeps_total),
        )
        return self._correct(unplaced, 0, *self._no_trail)

    def advance(self, state: CorrectionState, steps: int) -> CorrectionState:
        after = self._correct(state, steps, *self._no_trail)
        if not self.keeps_pocket or (self.pocket_every == 1 and after.epoch <= self._pocket_epochs):
            return after
        if not self._waypoints or state.step >= self._waypoints[-1].step + self._reviewed_steps:
            self._waypoints = (*self._waypoints[-1:], state)
        return after if after.outcome in (None, "converged") else self._with_pocket_reviewed(after)

    def _with_pocket_reviewed(self, last: CorrectionState) -> CorrectionState:
        """A pocket that is tested only now and then can miss the good state of a cycle every time round.

        So before it is used, each of the last few thousand states gets its chance.
        """
        first = max(0, last.step - self._reviewed_steps)
        state = next((state for state in reversed(self._waypoints) if state.step <= first), None) or self.start()
        state, blocks = replace(state, pocket=np.empty((0, 0))), []  # with no pocket, the loop tests none
        while state.step < first:
            state = self._correct(state, first - state.step, *self._no_trail)
        while state.step < last.step:
            block, state = self._trail(state, last.step - state.step)
            blocks.append(block.weights)
        best, errors = fewest_errors(np.vstack(blocks), self._errors_among, len(self.X))
        if errors >= last.cursor.fewest:
            return last
        return replace(last, pocket=best.reshape(self._shape), cursor=last.cursor._replace(fewest=errors))

    def _errors_among(self, candidates: Floats, rows: Ints) -> Floats:
        X, codes = self.X[rows], self.problem.codes[rows]

        def errors(part: Floats) -> Floats:
            W = part.reshape(-1, self._shape[1])
            scores = self.scores(W, X).reshape(len(part), -1, len(X))
            if self._shape[0] == 1:
                right = np.where(scores[:, 0] == 0, self.tie_class, scores[:, 0] > 0) == codes
            else:  # the true class must beat all the others
                own = scores[:, codes, np.arange(len(X))][:, None]
                right = (scores >= own - self.tie_width(W)).sum(axis=1) == 1
            return np.asarray(len(X) - right.sum(axis=1))

        return in_parts(errors, candidates, len(X) * self._shape[0])

    def trace(self, state: CorrectionState, steps: int) -> tuple[Block, CorrectionState]:
        if not self.predicts_with_weights or self.problem.test is not None:
            return super().trace(state, steps)
        return self._trail(state, steps)

    def _trail(self, state: CorrectionState, steps: int) -> tuple[Block, CorrectionState]:
        trail, causes = np.empty((steps, *self._shape)), np.empty((steps, 2), np.int64)
        after = self._correct(state, steps, trail, causes)
        made = after.step - state.step
        weights = self.units.weights(trail[:made]).reshape(made, -1)
        return Block(np.arange(made) + state.step + 1, weights, causes[:made, 0], causes[:made, 1]), after

    def _correct(self, state: CorrectionState, steps: int, trail: Floats, causes: Any) -> CorrectionState:
        m = len(self.X)
        if isinstance(self.rule.max_epochs, int):
            limits = (steps, min(self.rule.max_epochs * m, _ENDLESS), _ENDLESS)
        else:
            last_visit = PATIENCE * m if state.cursor.next_visit < PATIENCE * m else _ENDLESS
            marks = (self.patient_work, self.work_in_doubt, self.most_work)  # at each, `verdict` has its say
            limits = (steps, last_visit, min(mark for mark in (*marks, _ENDLESS) if mark > state.cursor.work))
        V = state.V.copy()
        order, pocket, total = self._order.copy(), state.pocket.copy(), state.total.copy()
        inputs = (self.units.X, self.problem.codes, self.units.gains, self._settings, limits, tuple(state.cursor))
        made, at = run_corrections(self.X.size, *inputs, V, order, pocket, total, trail, causes)
        self._order = order  # saves shuffling again if the next call is in the same pass
        cursor = Cursor(*at)
        return CorrectionState(
            step=state.step + made,
            event="update" if made else "start",
            weights=self.units.weights(V).ravel(),
            sample=cursor.row if made else None,
            epoch=cursor.epoch,
            updates=state.step + made,
            outcome=self.verdict(cursor.next_row < 0, cursor.next_visit // m + 1, cursor.work),
            cursor=cursor,
            V=V,
            pocket=self.units.weights(pocket) if cursor.fewest < state.cursor.fewest else state.pocket,
            total=total,
        )

    def kept(self, state: CorrectionState) -> Floats:
        """A row for each vector: the weights, or the pocket's once the rule has had to give up."""
        return state.pocket if state.outcome not in (None, "converged") else state.weights.reshape(self._shape)

    def lead(self, state: CorrectionState, row: int) -> float:
        """w·z, just as the loop sees it."""
        return self.units.true_score(lead(state.V, self.units.X, row, int(self.problem.codes[row]))[0])

    def lead_up(self, before: CorrectionState, state: CorrectionState, write: Numbers) -> Lines:
        visits = Visits(before.cursor, len(self.X), self.rule.order)
        length = len(visits) if state.step > before.step else 0
        return Lines(length, lambda index: self._visit(before, visits.row(index), index == length - 1, write))

    def _visit(self, before: CorrectionState, row: int | None, fails: bool, write: Numbers) -> Story:
        status = self.status(before)
        if row is None:
            detail = "This pass made a correction, so the points are visited again."
            return Story("The pass ends", detail, line=len(self.code) - 1, status=status)
        value, margin = self.lead(before, row), self.rule.margin
        relation = "≤" if fails else ">" if value > margin else "="  # `ties` may let a score of 0 pass
        return Story(
            f"Point {self.data.row_number(row):,} {'fails the test' if fails else 'is already right'}",
            "So w must be corrected." if fails else "So w stays as it is, and the next point is visited.",
            (
                Equation("x", f"= {write.vector(self.X[row])}"),
                Equation("w", f"= {write.vector(before.weights)}"),
                Equation("w · z", f"= {write(value)}  {relation} {write(margin)}", "cause" if fails else "result"),
            ),
            line=_TEST_LINE,
            status=status,
            row=row,
        )

    @property
    def visiting(self) -> str:
        """How pseudo-code qualifies "for each point"."""
        return {"cyclic": "", "shuffle": ", shuffled", "restart": ", from row 1"}[self.rule.order]
