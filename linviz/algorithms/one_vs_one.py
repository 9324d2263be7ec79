"""One against one: a perceptron for each pair of classes, whose answers correct each other's errors.

    class(x) = the k whose code word cₖ is nearest to the answers a, which is the largest cₖ·a

>>> OneVsOne().run([[0], [1], [2]], ["a", "b", "c"]).result()["code_words"]
[[-1, -1, 0], [1, 0, -1], [0, 1, 1]]
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.algorithms.parts.classifier import MANY_CLASSES
from linviz.algorithms.parts.correcting import RowByRow
from linviz.algorithms.parts.team import TeamState, in_pairs
from linviz.algorithms.parts.team_words import PAIR_CODE, ExplainedTeamStepper
from linviz.data.dataset import Dataset, Floats
from linviz.data.generators import ClassesInARow
from linviz.explain.numbers import Numbers
from linviz.explain.story import Fix, Table


@dataclass(frozen=True, kw_only=True)
class OneVsOne(RowByRow):
    name, title, group = "one-vs-one", "One against one", MANY_CLASSES
    summary = "A perceptron for each pair of classes; they vote"
    example = ClassesInARow(seed=2)

    def stepper(self, data: Dataset) -> OneVsOneStepper:
        problem = self.problem(data)
        return OneVsOneStepper(self, problem, in_pairs(problem))


class OneVsOneStepper(ExplainedTeamStepper):
    code = (*PAIR_CODE, "predict the nearest code word")
    question = "A perceptron for each pair"
    purpose = (
        "Each member sees only two classes. A class's code word lists the answers that it should get, "
        "and a point goes to the class whose word is nearest to its own answers."
    )
    remedy = Fix("Try Stacking", algorithm="stacking")

    def combine(self, state: TeamState, scores: Floats) -> Floats:
        return np.asarray(self.code_words[:, : len(scores)] @ self.answers(scores))

    def tables(self, state: TeamState, write: Numbers) -> list[Table]:
        words = (
            " ".join("−·+"[int(answer) + 1] for answer in word[:15]) + " …" * (len(word) > 15)
            for word in self.code_words
        )
        rows = tuple(zip(map(str, self.problem.classes), words, strict=True))
        note = "One mark for each member. A dot means that the member never saw the class."
        return [*super().tables(state, write), Table("Code words", ("Class", "Answers"), rows, note)]
