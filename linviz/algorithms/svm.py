"""The support vector machine: the widest margin, with a penalty C for each point that is inside it.

    maximise Σ αᵢ − ½ ΣΣ αᵢαⱼ yᵢyⱼ K(xᵢ, xⱼ), where 0 ≤ αᵢ ≤ C and Σ αᵢyᵢ = 0

The last condition means that one α cannot move alone, so each step changes two (sequential minimal optimisation).
Row k lies on its margin if b equals its residual, yₖ − Σ αⱼyⱼK(xⱼ, xₖ). The best α let one b satisfy every row.

>>> SVM().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])[-1].weights
array([-2. ,  0.5,  0.5])
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Dataset, Floats, Ints, Problem, frozen
from linviz.data.generators import Blobs
from linviz.engine import Measure
from linviz.engine.kernel_method import KernelMethod, KernelStepper
from linviz.engine.whole_batch import BatchState, WholeBatchStepper
from linviz.numerics.row_arithmetic import copy_into
from linviz.numerics.whitening import NOISE
from linviz.options import Number, limit_option, option

TOLERANCE = 1e-6  # in scores, where the margin is 1
MOST_WORK = 5_000_000_000  # steps × rows
_FLAT = 1e-12  # stands in for the distance between two rows in the same place
_NEARLY = 1 - 1e-12  # or else rounding would leave an α of 10⁻¹⁷, and make its row a support vector


class Rows(NamedTuple):
    y: Floats
    diagonal: Floats  # of K, which is quicker to read from a copy


class Multipliers(NamedTuple):
    alpha: Floats
    residual: Floats
    pair: Ints  # the rows whose α change next,
    last_pair: Ints  # and those that changed last
    bounds: Floats  # the least b that some row needs, and the most that some row allows


def change_pair(K: Any, rows: Rows, C: float, v: Multipliers) -> None:
    """Raise αᵢyᵢ and lower αⱼyⱼ by the same amount: to the top of the parabola, or until one meets 0 or C."""
    i, j, y = v.pair[0], v.pair[1], rows.y
    room_i, room_j = room(v.alpha[i], y[i], C), room(v.alpha[j], -y[j], C)
    step = min((v.residual[i] - v.residual[j]) / distance(K, rows, i, j), room_i, room_j)
    v.alpha[i] = v.alpha[i] + y[i] * step if step < _NEARLY * room_i else (C if y[i] > 0 else 0.0)
    v.alpha[j] = v.alpha[j] - y[j] * step if step < _NEARLY * room_j else (0.0 if y[j] > 0 else C)
    for k in range(len(y)):
        v.residual[k] -= step * (K[i, k] - K[j, k])
    copy_into(v.last_pair, v.pair)


def choose_pair(K: Any, rows: Rows, C: float, v: Multipliers) -> bool:
    """Row i needs the largest b. Of the rows that allow less, row j is the one with which the step gains most."""
    alpha, residual, y = v.alpha, v.residual, rows.y
    i, needed = 0, -math.inf
    for k in range(len(y)):
        if residual[k] > needed and room(alpha[k], y[k], C) > 0:
            i, needed = k, residual[k]
    j, allowed, best = 0, math.inf, 0.0
    for k in range(len(y)):
        if room(alpha[k], -y[k], C) > 0:
            allowed, gap = min(allowed, residual[k]), needed - residual[k]
            if gap > 0 and gap * gap > best * distance(K, rows, i, k):
                j, best = k, gap * gap / distance(K, rows, i, k)
    v.pair[0], v.pair[1], v.bounds[0], v.bounds[1] = i, j, needed, allowed
    return bool(needed - allowed > TOLERANCE)


def room(alpha: float, way: int, C: float) -> float:
    """How far α can rise, or fall."""
    return C - alpha if way > 0 else alpha


def distance(K: Any, rows: Rows, i: int, j: int) -> Any:
    """‖xᵢ − xⱼ‖², as the kernel sees it."""
    return max(rows.diagonal[i] + rows.diagonal[j] - 2 * K[i, j], _FLAT)


class SVM(KernelMethod):
    name, title = "svm", "Support vector machine"
    example = Blobs(points=40, seed=1)
    look, update = staticmethod(choose_pair), staticmethod(change_pair)

    C: float = option(1.0, "Penalty C", Number(positive=True, most=1e12), "The price of a point inside the margin.")
    max_steps: int | str = limit_option("Step limit", "auto is some seconds of work.", 10**12)

    def stepper(self, data: Dataset) -> SVMStepper:
        return SVMStepper(self, self.problem(data))


class SVMStepper(KernelStepper[BatchState], WholeBatchStepper):
    def __init__(self, rule: SVM, problem: Problem) -> None:
        super().__init__(rule, problem)
        self.kernel, gram = rule.gram(self.X)
        self.gram, y, m = gram, problem.signs, len(gram)
        self.space.resolution = self.space.precision = NOISE / 10
        if rule.kernel == "linear":  # moving all rows alike changes no α, and far from the origin it saves digits
            gram = frozen(self.kernel(*[self.X - problem.column_moments[0]] * 2))
        self.inputs, self.cost = (gram, Rows(y, gram.diagonal().copy()), rule.C), 10 * m
        self.first_variables = Multipliers(np.zeros(m), y, np.zeros(2, int), np.zeros(2, int), np.zeros(2))
        self.most_steps = rule.max_steps if isinstance(rule.max_steps, int) else MOST_WORK // max(m, 100)

    def alphas(self, state: BatchState) -> Floats:
        return np.asarray(state.variables.alpha)

    def weights_of(self, variables: Multipliers) -> Floats:
        """With the linear kernel these are b and w = Σ αᵢyᵢxᵢ. With another there is no w, and they are b and α."""
        alpha, mean = variables.alpha, self.problem.column_moments[0]
        on_margin = (alpha > 0) & (alpha < self.rule.C)
        b = (variables.residual[on_margin] if on_margin.any() else variables.bounds).mean()
        if self.rule.kernel != "linear":
            return np.asarray(np.r_[b, alpha])
        terms = (alpha * self.problem.signs)[alpha > 0], self.X[alpha > 0] - mean
        w = terms[0] @ terms[1]
        w[np.abs(w) <= 1e-12 * (np.abs(terms[0]) @ np.abs(terms[1]))] = 0  # rounding would be drawn as a line
        return np.asarray(np.r_[b - w @ mean, w])

    def objective(self, state: BatchState) -> float:
        alpha, y = state.variables.alpha, self.problem.signs
        return float(alpha.sum() - alpha * y @ (y - state.variables.residual) / 2)

    def measures(self) -> dict[str, Measure]:
        return super().measures() | {
            "criterion": lambda block: np.array([self.objective(state) for state in block.states]),
            "support": lambda block: np.array([np.count_nonzero(self.alphas(state)) for state in block.states]),
        }

    def variables(self, state: BatchState) -> dict[str, Any]:
        return {"alpha": self.alphas(state), "residual": state.variables.residual}
