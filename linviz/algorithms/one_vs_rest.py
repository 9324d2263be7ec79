"""One against the rest: a perceptron for each class tells it from all the others.

    class(x) = the k with the largest wₖ·(1, x)

>>> OneVsRest().run([[0, 0], [1, 0], [0, 1]], ["a", "b", "c"]).result()["errors"]
0
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.algorithms.parts.classifier import MANY_CLASSES
from linviz.algorithms.parts.correcting import RowByRow
from linviz.algorithms.parts.team import TeamState, against_the_rest
from linviz.algorithms.parts.team_words import REST_CODE, ExplainedTeamStepper
from linviz.data.dataset import Dataset, Floats
from linviz.data.generators import ManyClasses
from linviz.explain.story import Fix


@dataclass(frozen=True, kw_only=True)
class OneVsRest(RowByRow):
    name, title, group = "one-vs-rest", "One against the rest", MANY_CLASSES
    summary = "A perceptron for each class; the top score wins"
    example = ManyClasses(seed=2)

    def stepper(self, data: Dataset) -> OneVsRestStepper:
        problem = self.problem(data)
        return OneVsRestStepper(self, problem, against_the_rest(problem))


class OneVsRestStepper(ExplainedTeamStepper):
    code = (*REST_CODE, "predict the largest score")
    question = "A perceptron for each class"
    purpose = "Each member learns to tell one class from all the rest. A point then goes to the highest score."
    remedy = Fix("Try One against one", algorithm="one-vs-one")

    def combine(self, state: TeamState, scores: Floats) -> Floats:
        scores = self.levelled(scores, self.model(state))
        if len(scores) == len(self.members):
            return scores
        # Until every class has a member, a point that none of them claims is a tie between these two rows.
        return np.vstack([scores, np.zeros((2, scores.shape[1]))])
