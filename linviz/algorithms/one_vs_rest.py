"""One against the rest: a perceptron for each class tells it from all the others.

    class(x) = the k with the largest wₖ·(1, x)

>>> OneVsRest().run([[0, 0], [1, 0], [0, 1]], ["a", "b", "c"]).result()["errors"]
0
"""

import numpy as np

from linviz.algorithms.pocket import Pocket
from linviz.data import Floats, Problem, generators
from linviz.engine.team import Team, TeamState, TeamStepper
from linviz.models import ManyClasses


def against_the_rest(problem: Problem) -> Floats:
    return 2 * np.eye(len(problem.classes)) - 1


class OneVsRest(Team):
    name, title = "one-vs-rest", "One against the rest"
    example = generators.ManyClasses(seed=2)
    member = Pocket
    code_words = staticmethod(against_the_rest)

    def model(self, team: TeamStepper, state: TeamState, W: Floats) -> ManyClasses:
        def so_far(W: Floats, X: Floats) -> Floats:
            # Until every class has a member, a point that none of them claims is a tie between the last two rows.
            return np.vstack([team.space.class_scores(W, X), np.zeros((2, len(X)))])

        unfinished = len(W) < len(team.members)
        return ManyClasses(team.space, W, so_far if unfinished else None, unfinished)
