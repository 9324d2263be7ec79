"""The batch perceptron: gradient descent on Jp(w) = Σ −w·z over the misclassified rows, where z = y·(1, x).

    w ← w + ηΣz, summed over the rows with w·z ≤ 0

>>> Batch().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])[1].weights
array([1., 6., 5.])
"""

from typing import Any

from linviz.data import Dataset
from linviz.data.generators import SeparableSquare
from linviz.engine.mistakes import MistakeDriven, Settings
from linviz.engine.whole_batch import AllMistakesStepper, MistakeSums
from linviz.numerics.row_arithmetic import score


def sum_the_mistakes(X: Any, y: Any, rule: Settings, sums: MistakeSums) -> bool:
    w, total, mistakes = sums
    total[:], count = 0.0, 0
    for i in range(len(X)):
        if y[i] * score(w, X, i) <= rule.margin:
            total[0] += y[i] if rule.rate[0] else 0  # without a bias, z begins with 0
            for j in range(X.shape[1]):
                total[j + 1] += y[i] * X[i, j]
            count += 1
    mistakes[0] = count
    return count > 0


def correct(X: Any, y: Any, rule: Settings, sums: MistakeSums) -> None:
    for j in range(len(sums.w)):
        sums.w[j] += rule.rate[j] * sums.total[j]  # w ← w + ηΣz


class Batch(MistakeDriven):
    name, title = "batch", "Batch perceptron"
    example = SeparableSquare(points=40, seed=9)
    look, update, adds_rows = staticmethod(sum_the_mistakes), staticmethod(correct), True

    def stepper(self, data: Dataset) -> AllMistakesStepper:
        return AllMistakesStepper(self, self.problem(data))
