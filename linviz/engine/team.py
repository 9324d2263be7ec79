"""The driver for a team of two-class learners that learn one after another, and then predict together."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from linviz.data import REST, Dataset, Floats, Problem
from linviz.engine.classifier import ClassifierStepper
from linviz.engine.row_by_row import RowByRow, RowState, RowStepper
from linviz.engine.state import Outcome, State
from linviz.engine.stepper import Measure, Stepper
from linviz.errors import InputError
from linviz.models import Linear, ManyClasses, Scorer, TwoClasses, WeightSpace
from linviz.numerics.units import Units


class Team(RowByRow):
    many_classes = True
    member: ClassVar[type[RowByRow]]  # the rule by which each learns

    def code_words(self, problem: Problem) -> Floats:
        """A row for each class, which says what each member should answer to it: ±1, or 0 if it never sees it."""
        raise NotImplementedError

    def model(self, team: TeamStepper, state: TeamState, W: Floats) -> ManyClasses:
        """How the team predicts, given a row of W for each member that has begun."""
        raise NotImplementedError

    def stepper(self, data: Dataset) -> Stepper[Any]:
        return TeamStepper(self, self.problem(data))


@dataclass(frozen=True, eq=False, kw_only=True)
class TeamState(State):
    """Its events: a member "begin"s, makes each "update", and then "join"s the team."""

    inner: RowState = field(repr=False)  # the state of the member that is learning
    finished: tuple[RowState, ...] = field(repr=False)  # the last states of those that have joined


class Member(RowStepper):
    def __init__(self, rule: RowByRow, whole: Problem, units: Units, answers: Floats, learners: int) -> None:
        """`answers` is this member's column of the code words."""
        wanted = answers[whole.codes]
        sides = [np.flatnonzero(answers == side) for side in (-1, 1)]
        names = tuple(whole.classes[side[0]] if len(side) == 1 else REST for side in sides)
        data = Dataset(whole.X, whole.names, (wanted > 0).astype(np.int32), names, row_numbers=whole.data.row_numbers)
        self.rows = None if answers.all() else np.flatnonzero(wanted)  # of the team's data; None for all
        self.class_code = int(sides[1][0])
        if self.rows is not None:
            data, units = data.take(self.rows), units.take(self.rows)
        super().__init__(rule, Problem(data), units, learners)

    def learned(self, state: RowState) -> Scorer:
        """A member falls back on what it remembers only if it has had to give up."""
        return super().learned(state) if state.gave_up else Linear(self.space, state.weights)


class TeamStepper(ClassifierStepper[TeamState]):
    rule: Team
    chapter, restarts, predicts_with_weights = "member", True, False
    later_learners = 0  # that come after the members

    def __init__(self, rule: Team, problem: Problem) -> None:
        self.code_words = rule.code_words(problem)
        super().__init__(rule, problem)
        sizes = np.bincount(problem.codes, minlength=len(problem.classes))
        if not sizes.all():  # its points were all erased or relabelled
            empty = problem.classes[sizes.argmin()]
            raise InputError(f"Class “{empty}” has no rows to learn from. Leave it out with “classes”.")
        own = rule.member(**{name: getattr(rule, name) for name in RowByRow.options()})
        self.size, units = self.code_words.shape[1] + self.later_learners, own.units(problem)
        self.space = WeightSpace(problem, rule.bias, resolution=units.resolution, precision=units.precision)
        self.members = [Member(own, problem, units, answers, self.size) for answers in self.code_words.T]

    def answers(self, W: Floats, X: Floats) -> Floats:
        """±1 for each row of W and each x. A score of 0 gives 0, unless `ties` says otherwise."""
        scores = self.space.scores(W, X)
        above = scores >= 0 if self.rule.tie_class == 1 else scores > 0
        below = scores <= 0 if self.rule.tie_class == 0 else scores < 0
        return np.subtract(above, below, dtype=np.float64)

    def stepper_after(self, finished: tuple[RowState, ...]) -> RowStepper:
        """The learner whose turn it is once these have joined."""
        return self.members[len(finished)]

    def at_work(self, state: TeamState) -> RowStepper:
        return self.stepper_after(state.finished[: state.epoch - 1])

    def member(self, state: TeamState) -> Member | None:
        return self.members[state.epoch - 1] if state.epoch <= len(self.members) else None

    def shown_weights(self, number: int, own: Floats) -> Floats:
        """`State.weights`, from those of one learner."""
        return own

    def start(self) -> TeamState:
        return self._begin(0, 0, ())

    def _begin(self, step: int, updates: int, finished: tuple[RowState, ...]) -> TeamState:
        event, number, inner = "begin" if step else "start", len(finished) + 1, self.stepper_after(finished).first
        weights = self.shown_weights(number, inner.weights)
        return TeamState(
            step=step, event=event, weights=weights, epoch=number, updates=updates, inner=inner, finished=finished
        )

    def advance(self, state: TeamState, steps: int) -> TeamState:
        if state.event == "join":
            return self._begin(state.step + 1, state.updates, state.finished)
        learner, member = self.at_work(state), self.member(state)
        if state.inner.outcome:
            finished = (*state.finished, state.inner)
            weights = self.shown_weights(state.epoch, learner.model(state.inner).parameters.ravel())
            outcome = self.outcome(finished) if len(finished) == self.size else None
            return state.then("join", weights=weights, outcome=outcome, finished=finished)
        inner = learner.advance(state.inner, steps)
        row = inner.cursor.row if member is None or member.rows is None else int(member.rows[inner.cursor.row])
        weights = self.shown_weights(state.epoch, inner.weights)
        return state.then("update", inner.step - state.inner.step, weights=weights, sample=row, inner=inner)

    def outcome(self, finished: tuple[RowState, ...]) -> Outcome:
        outcomes = {last.outcome for last in finished}
        return "not separable" if "not separable" in outcomes else "limit" if "limit" in outcomes else "converged"

    def joined(self, finished: tuple[RowState, ...]) -> list[Linear]:
        return [member.model(last) for member, last in zip(self.members, finished, strict=False)]

    def learned(self, state: TeamState) -> Scorer:
        rows = [model.parameters for model in self.joined(state.finished)]
        if self.member(state) and state.event != "join":
            rows.append(state.inner.weights)
        return self.rule.model(self, state, np.array(rows))

    def learner(self, state: TeamState) -> TwoClasses | None:
        learning = self.member(state) and not state.outcome
        return Linear(self.space, state.weights[: self.X.shape[1] + 1]) if learning else None

    def measures(self) -> dict[str, Measure]:
        return super().measures() | {"member": lambda block: block.epoch.astype(float)}

    def as_start(self, state: TeamState) -> Floats:
        raise InputError("All the members of a team share one start, so it cannot be forked. Pin it instead.")

    def visible_change(self, before: TeamState, state: TeamState) -> float:
        if not before.event == state.event == "update" or before.epoch != state.epoch:
            return 1.0
        return self.at_work(state).visible_change(before.inner, state.inner)

    def report(self, last: TeamState) -> dict[str, Any]:
        outcomes = zip(self.members, last.finished, strict=False)
        members = [{"classes": list(member.problem.classes), "outcome": end.outcome} for member, end in outcomes]
        return super().report(last) | {"members": members, "code_words": self.code_words.astype(int).tolist()}
