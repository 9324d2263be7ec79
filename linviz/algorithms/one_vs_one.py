"""One against one: a perceptron for each pair of classes, whose answers correct each other's errors.

    class(x) = the k whose code word cₖ is nearest to the answers a, which is the largest cₖ·a

>>> OneVsOne().run([[0], [1], [2]], ["a", "b", "c"]).result()["code_words"]
[[-1, -1, 0], [1, 0, -1], [0, 1, 1]]
"""

from itertools import combinations

import numpy as np

from linviz.algorithms.pocket import Pocket
from linviz.data import Floats, Problem
from linviz.data.generators import ClassesInARow
from linviz.engine.team import Team, TeamState, TeamStepper
from linviz.errors import InputError
from linviz.models import ManyClasses

MOST_PAIRED_CLASSES = 30
MOST_PAIRED_CELLS = 100_000_000  # each pair keeps a copy of its rows


def in_pairs(problem: Problem) -> Floats:
    k = len(problem.classes)
    if k > MOST_PAIRED_CLASSES or (k - 1) * problem.X.size > MOST_PAIRED_CELLS:
        raise InputError(
            f"{k} classes make {k * (k - 1) // 2:,} pairs, which is too many for data of this size. "
            "Choose fewer with “classes”, or use one-vs-rest."
        )
    return np.column_stack([np.eye(k)[second] - np.eye(k)[first] for first, second in combinations(range(k), 2)])


class OneVsOne(Team):
    name, title = "one-vs-one", "One against one"
    example = ClassesInARow(seed=2)
    member = Pocket
    code_words = staticmethod(in_pairs)

    def model(self, team: TeamStepper, state: TeamState, W: Floats) -> ManyClasses:
        return ManyClasses(team.space, W, lambda W, X: team.code_words[:, : len(W)] @ team.answers(W, X))
