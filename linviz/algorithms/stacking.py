"""Stacking: the answers of two-class perceptrons become the inputs of a second classifier, Kesler's.

    aⱼ = sign(wⱼ·(1, x));  class(x) = the k with the largest vₖ·(1, a)

>>> Stacking().run([[0], [1], [2]], ["a", "b", "c"]).result()["errors"]
0
"""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.algorithms.kesler import Kesler
from linviz.algorithms.one_vs_one import in_pairs
from linviz.algorithms.one_vs_rest import against_the_rest
from linviz.algorithms.pocket import Pocket
from linviz.data import Dataset, Floats, Problem, subscripted
from linviz.data.generators import ClassesInARow
from linviz.engine import Outcome, RowState, RowStepper
from linviz.engine.team import Team, TeamState, TeamStepper
from linviz.models import ManyClasses
from linviz.options import Choice, option

_MEMBERS = Choice({"pairs": "Each pair", "rest": "Each class"})


class Stacking(Team):
    name, title = "stacking", "Stacking"
    example = ClassesInARow(seed=2)
    member = Pocket

    members: str = option(
        "pairs", "Members", _MEMBERS, "A perceptron for each pair of classes, or for each class against the rest."
    )

    def code_words(self, problem: Problem) -> Floats:
        return in_pairs(problem) if self.members == "pairs" else against_the_rest(problem)

    def model(self, team: Any, state: TeamState, W: Floats) -> ManyClasses:
        if state.epoch < team.size:  # a tie: nothing is known until the combiner learns
            return ManyClasses(team.space, W, lambda W, X: np.zeros((2, len(X))), unfinished=True)
        second, V = team.at_work(state).space, team.combiner(state)
        return ManyClasses(team.space, W, lambda W, X: second.class_scores(V, team.answers(W, X).T))

    def stepper(self, data: Dataset) -> StackingStepper:
        return StackingStepper(self, self.problem(data))


class StackingStepper(TeamStepper):
    later_learners = 1
    _second: RowStepper | None = None

    def stepper_after(self, finished: tuple[RowState, ...]) -> RowStepper:
        if len(finished) < len(self.members):
            return super().stepper_after(finished)
        if self._second is None:
            W, rule = np.array([model.parameters for model in self.joined(finished)]), self.rule
            answers, names = self.answers(W, self.X).T.copy(), [subscripted("a", j + 1) for j in range(len(W))]
            data = Dataset(answers, names, self.problem.codes, self.problem.classes, row_numbers=self.data.row_numbers)
            shared = ("rate", "order", "first_row", "max_epochs", "seed")
            kesler = Kesler(**{name: getattr(rule, name) for name in shared})
            problem = Problem(data)
            self._second = RowStepper(kesler, problem, kesler.units(problem, by_class=True), self.size)
        return self._second

    def shown_weights(self, number: int, own: Floats) -> Floats:
        """The learning member's weights, then the combiner's. The part that is not learning is zero."""
        if number < self.size:
            return np.concatenate([own, np.zeros(len(self.problem.classes) * self.size)])
        return np.concatenate([np.zeros(self.X.shape[1] + 1), own])

    def combiner(self, state: TeamState) -> Floats:
        return state.weights[self.X.shape[1] + 1 :].reshape(-1, self.size)

    def outcome(self, finished: tuple[RowState, ...]) -> Outcome:
        """The combiner may get every row right although its members could not. If it cannot, they are asked first."""
        if finished[-1].outcome == "converged":
            return "converged"
        of_members = super().outcome(finished[:-1])
        return super().outcome(finished) if of_members == "converged" else of_members

    def report(self, last: TeamState) -> dict[str, Any]:
        return super().report(last) | {"combiner": self.combiner(last).tolist()}
