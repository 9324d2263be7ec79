"""Stacking: the answers of two-class perceptrons become the inputs of a second classifier, Kesler's.

    aⱼ = sign(wⱼ·(1, x));  class(x) = the k with the largest vₖ·(1, a)

>>> Stacking().run([[0], [1], [2]], ["a", "b", "c"]).result()["errors"]
0
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from linviz.algorithms.kesler import Kesler, KeslerStepper
from linviz.algorithms.parts.classifier import MANY_CLASSES
from linviz.algorithms.parts.correcting import CorrectingStepper, CorrectionState, RowByRow
from linviz.algorithms.parts.team import TeamState, against_the_rest, in_pairs
from linviz.algorithms.parts.team_words import PAIR_CODE, REST_CODE, ExplainedTeamStepper
from linviz.data.dataset import Dataset, Floats, subscripted
from linviz.data.generators import ClassesInARow
from linviz.data.problem import Problem
from linviz.engine.state import Outcome
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Fix, Story, Table
from linviz.options import Choice, option


@dataclass(frozen=True, kw_only=True)
class Stacking(RowByRow):
    name, title, group = "stacking", "Stacking", MANY_CLASSES
    summary = "A second classifier learns from perceptrons' answers"
    example = ClassesInARow(seed=2)

    members: str = option(
        "pairs",
        "Members",
        Choice({"pairs": "Each pair", "rest": "Each class"}),
        "A perceptron for each pair of classes, or for each class against the rest.",
    )

    def stepper(self, data: Dataset) -> StackingStepper:
        return StackingStepper(self, self.problem(data))


class StackingStepper(ExplainedTeamStepper):
    question = "Two layers of perceptrons"
    purpose = "First two-class perceptrons learn. Then a second classifier learns what their answers mean together."
    remedy = Fix("Add x₁x₂ and squares", {"lift": True})

    def __init__(self, rule: Stacking, problem: Problem) -> None:
        paired = rule.members == "pairs"
        super().__init__(rule, problem, in_pairs(problem) if paired else against_the_rest(problem), later=1)
        self.code = (*(PAIR_CODE if paired else REST_CODE), "a ← each point's answers, ±1", "run Kesler's rule on a")
        self._combiner: KeslerStepper | None = None
        self._combiner_shape = (len(problem.classes), len(self.members) + 1)

    def learner(self, number: int, finished: tuple[CorrectionState, ...]) -> CorrectingStepper:
        if number < self.size:
            return super().learner(number, finished)
        if self._combiner is None:
            W = np.vstack([member.kept(last) for member, last in zip(self.members, finished, strict=False)])
            answers = np.ascontiguousarray(self.answers(self.scores(W, self.X)).T)
            names = [subscripted("a", j + 1) for j in range(len(W))]
            data = Dataset(answers, names, self.problem.codes, self.problem.classes, row_numbers=self.data.row_numbers)
            rule = self.rule
            second = Kesler(rate=rule.rate, order=rule.order, max_epochs=rule.max_epochs, seed=rule.seed)
            self._combiner = KeslerStepper(second, Problem(data), self.size)
        return self._combiner

    def shown_weights(self, number: int, own: Floats) -> Floats:
        """The learning member's weights, then the combiner's. The part that is not learning is zero."""
        if number < self.size:
            return np.concatenate([own, np.zeros(np.prod(self._combiner_shape))])
        return np.concatenate([np.zeros(self.X.shape[1] + 1), own])

    def combiner(self, state: TeamState) -> Floats:
        return state.weights[self.X.shape[1] + 1 :].reshape(self._combiner_shape)

    def combine(self, state: TeamState, scores: Floats) -> Floats:
        if state.epoch < self.size:
            return np.zeros((2, scores.shape[1]))  # a tie: nothing is known until the combiner learns
        second, W = self.learner(state.epoch, state.finished), self.combiner(state)
        return second.levelled(second.scores(W, self.answers(scores).T), W)

    def outcome(self, finished: tuple[CorrectionState, ...]) -> Outcome:
        """The combiner may get every row right although its members could not. If it cannot, they are asked first."""
        if finished[-1].outcome == "converged":
            return "converged"
        of_members = super().outcome(finished[:-1])
        return super().outcome(finished) if of_members == "converged" else of_members

    def title_of(self, number: int) -> str:
        return super().title_of(number) if number < self.size else "the combiner"

    def beginning(self, state: TeamState, write: Numbers) -> Story:
        if state.epoch < self.size:
            return super().beginning(state, write)
        answers = self.learner(state.epoch, state.finished).X
        return Story(
            "The answers become the inputs",
            "Each point is now known only by which side of each line it lies on. A second classifier learns "
            "the classes from that.",
            (
                Equation("x", f"= {write.vector(self.X[0])} for point {self.data.row_number(0):,}"),
                Equation("a", f"= {write.vector(answers[0])}", "result"),
            ),
            line=len(self.code) - 2,
        )

    def tables(self, state: TeamState, write: Numbers) -> list[Table]:
        combiner = self.class_table("Combiner", self.combiner(state), write, "One weight for each member's answer.")
        return super().tables(state, write) + [combiner] * (state.epoch == self.size)

    def report(self, last: TeamState) -> dict[str, Any]:
        return super().report(last) | {"combiner": self.combiner(last).tolist()}
