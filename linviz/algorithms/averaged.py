"""The averaged perceptron: learn as usual, but predict with the mean of the weights over all visits.

    w̄ = Σ cₖwₖ / Σ cₖ, where wₖ lasted for cₖ visits

>>> Averaged(max_epochs=1).run([[1], [2]], [0, 1]).result()["weights"]
[-0.5, 0.0]
"""

from typing import Any, NamedTuple

import numpy as np

from linviz.algorithms.perceptron import Perceptron
from linviz.data import Floats
from linviz.data.generators import Blobs
from linviz.engine import RowState, RowStepper, Settings


class Sums(NamedTuple):
    total: Floats  # Σ cₖwₖ, of the weights that have been replaced
    last: Floats  # the weights that are still lasting


def after_update(w: Any, X: Any, y: Any, rule: Settings, sums: Sums, lasted: int) -> int:
    for j in range(len(w)):
        sums.total[j] += lasted * sums.last[j]
        sums.last[j] = w[j]
    return 0


class Averaged(Perceptron):
    name, title = "averaged", "Averaged perceptron"
    example = Blobs(seed=1)
    after_update = staticmethod(after_update)

    def first_memory(self, w: Floats) -> Sums:
        return Sums(np.zeros_like(w), w)

    def remembered(self, stepper: RowStepper, state: RowState) -> Floats:
        sums, visits = state.memory, stepper.visits(state)
        total = sums.total + (visits - state.cursor.visit) * sums.last
        return stepper.weights_of(total) / visits if visits else state.weights
