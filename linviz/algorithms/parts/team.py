"""A team of two-class perceptrons that learn one after another, and then predict together."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from linviz.algorithms.parts.classifier import ClassifierStepper, in_parts
from linviz.algorithms.parts.correcting import CorrectingStepper, CorrectionState, RowByRow
from linviz.algorithms.parts.units import Units
from linviz.algorithms.perceptron import PerceptronStepper
from linviz.data.dataset import Dataset, Floats, Ints
from linviz.data.problem import Problem
from linviz.engine.state import Outcome, State
from linviz.errors import InputError
from linviz.explain.hints import Boundary, Hint, Ignored

MOST_PAIRED_CLASSES = 30
MOST_PAIRED_CELLS = 100_000_000  # each pair keeps a copy of its rows


def against_the_rest(problem: Problem) -> Floats:
    """Code words: a row for each class, which says what each member should answer to it."""
    return 2 * np.eye(len(problem.classes)) - 1


def in_pairs(problem: Problem) -> Floats:
    """Code words in which 0 marks a class that the member never sees."""
    k = len(problem.classes)
    if k > MOST_PAIRED_CLASSES or (k - 1) * problem.X.size > MOST_PAIRED_CELLS:
        raise InputError(
            f"{k} classes make {k * (k - 1) // 2:,} pairs, which is too many for data of this size. "
            "Choose fewer with “classes”, or use one-vs-rest."
        )
    return np.column_stack([np.eye(k)[second] - np.eye(k)[first] for first, second in combinations(range(k), 2)])


@dataclass(frozen=True, eq=False, kw_only=True)
class TeamState(State):
    """Its events: a member "begin"s, makes each "update", and then "join"s the team."""

    inner: CorrectionState = field(repr=False)  # the state of the member that is learning
    finished: tuple[CorrectionState, ...] = field(repr=False)  # the last states of those that have joined


class Member(PerceptronStepper):
    keeps_pocket = True

    def __init__(self, rule: RowByRow, whole: Problem, units: Units, answers: Floats, team: int) -> None:
        """`answers` is this member's column of the code words."""
        wanted = answers[whole.codes]
        sides = [np.flatnonzero(answers == side) for side in (-1, 1)]
        names = tuple(whole.classes[side[0]] if len(side) == 1 else "rest" for side in sides)
        data = Dataset(whole.X, whole.names, (wanted > 0).astype(np.int32), names, row_numbers=whole.data.row_numbers)
        self.rows = None if answers.all() else np.flatnonzero(wanted)  # of the team's data; None for all
        self.class_code = int(sides[1][0])
        self.title = f"{names[1]} against {names[0]}"
        if self.rows is not None:
            data, units = data.take(self.rows), units.take(self.rows)
        super().__init__(rule, Problem(data), units, team)


class TeamStepper(ClassifierStepper[TeamState]):
    chapter = "member"
    predicts_with_weights = False

    def __init__(self, rule: RowByRow, problem: Problem, code_words: Floats, later: int = 0) -> None:
        """`later` counts the learners that come after the members."""
        super().__init__(problem)
        sizes = np.bincount(problem.codes, minlength=len(problem.classes))
        if not sizes.all():  # its points were all erased or relabelled
            empty = problem.classes[sizes.argmin()]
            raise InputError(f"Class “{empty}” has no rows to learn from. Leave it out with “classes”.")
        self.rule, self.code_words, self.bias = rule, code_words, rule.bias
        self.size = code_words.shape[1] + later
        units = rule.units(problem)
        self.resolution, self.precision = units.resolution, units.precision
        self.members = [Member(rule, problem, units, answers, self.size) for answers in code_words.T]

    @abstractmethod
    def combine(self, state: TeamState, scores: Floats) -> Floats:
        """A row for each class, from a row of scores for each member that has begun."""

    def answers(self, scores: Floats) -> Floats:
        """±1 for each member's score. A score of 0 gives 0, unless `ties` says otherwise."""
        above = scores >= 0 if self.rule.tie_class == 1 else scores > 0
        below = scores <= 0 if self.rule.tie_class == 0 else scores < 0
        return np.subtract(above, below, dtype=np.float64)

    def learner(self, number: int, finished: tuple[CorrectionState, ...]) -> CorrectingStepper:
        """Counting from 1, as `State.epoch` does."""
        return self.members[number - 1]

    def member(self, state: TeamState) -> Member | None:
        return self.members[state.epoch - 1] if state.epoch <= len(self.members) else None

    def shown_weights(self, number: int, own: Floats) -> Floats:
        """`State.weights`, from those of one learner."""
        return own

    def start(self) -> TeamState:
        return self._begin(0, 0, ())

    def _begin(self, step: int, updates: int, finished: tuple[CorrectionState, ...]) -> TeamState:
        number = len(finished) + 1
        inner = self.learner(number, finished).start()
        return TeamState(
            step=step,
            event="begin" if step else "start",
            weights=self.shown_weights(number, inner.weights),
            epoch=number,
            updates=updates,
            inner=inner,
            finished=finished,
        )

    def advance(self, state: TeamState, steps: int) -> TeamState:
        if state.event == "join":
            return self._begin(state.step + 1, state.updates, state.finished)
        learner = self.learner(state.epoch, state.finished)
        if state.inner.outcome:
            finished = (*state.finished, state.inner)
            return TeamState(
                step=state.step + 1,
                event="join",
                weights=self.shown_weights(state.epoch, learner.kept(state.inner).ravel()),
                epoch=state.epoch,
                updates=state.updates,
                outcome=self.outcome(finished) if len(finished) == self.size else None,
                inner=state.inner,
                finished=finished,
            )
        inner, member = learner.advance(state.inner, steps), self.member(state)
        made, row = inner.step - state.inner.step, inner.cursor.row
        return TeamState(
            step=state.step + made,
            event="update",
            weights=self.shown_weights(state.epoch, inner.weights),
            sample=row if member is None or member.rows is None else int(member.rows[row]),
            epoch=state.epoch,
            updates=state.updates + made,
            inner=inner,
            finished=state.finished,
        )

    def outcome(self, finished: tuple[CorrectionState, ...]) -> Outcome:
        outcomes = {last.outcome for last in finished}
        return "not separable" if "not separable" in outcomes else "limit" if "limit" in outcomes else "converged"

    def model(self, state: TeamState) -> Floats:
        """A row for each member that has begun."""
        rows = [member.kept(last)[0] for member, last in zip(self.members, state.finished, strict=False)]
        return np.array([*rows, state.inner.weights] if self.member(state) and state.event != "join" else rows)

    def line(self, state: TeamState) -> Floats | None:
        return state.weights[: self.X.shape[1] + 1] if self.member(state) and not state.outcome else None

    def class_scores(self, state: TeamState, X: Floats) -> Floats:
        return self.combine(state, self.scores(self.model(state), X))

    def predict(self, state: TeamState, X: Floats) -> Ints:
        whole = super().predict
        if len(X) * len(self.members) <= 2**17:
            return whole(state, X)
        return in_parts(lambda part: whole(state, part), X, len(self.members))  # type: ignore[return-value]

    def hints(self, before: TeamState, state: TeamState) -> list[Hint]:
        earlier = zip(self.members[: state.epoch - (not state.outcome)], state.finished, strict=False)
        hints: list[Hint] = [Boundary(m.kept(last)[0], m.title, "member", m.class_code) for m, last in earlier]
        if (member := self.member(state)) and not state.outcome:
            if member.rows is not None:
                hints.append(Ignored(np.flatnonzero(self.code_words[self.problem.codes, state.epoch - 1] == 0)))
            if state.event == "update" and before.epoch == state.epoch:
                hints += member.hints(before.inner, state.inner)
        return hints

    def visible_change(self, before: TeamState, state: TeamState) -> float:
        if not before.event == state.event == "update" or before.epoch != state.epoch:
            return 1.0
        return self.learner(state.epoch, state.finished).visible_change(before.inner, state.inner)

    def report(self, last: TeamState) -> dict[str, Any]:
        outcomes = zip(self.members, last.finished, strict=False)
        members = [{"classes": list(member.problem.classes), "outcome": end.outcome} for member, end in outcomes]
        return super().report(last) | {"members": members, "code_words": self.code_words.astype(int).tolist()}
