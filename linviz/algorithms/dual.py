"""The perceptron's dual form: w = Σ αᵢyᵢxᵢ, so the rows are needed only in dot products. A kernel replaces those.

    score(x) = b + Σ αⱼ yⱼ K(xⱼ, x)

>>> Dual(order="restart").run([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).result()["alphas"]
[2.0, 0.0, 5.0]
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from linviz.algorithms.perceptron import is_mistake
from linviz.data import Dataset, Floats, Problem, frozen
from linviz.data.generators import SeparableSquare
from linviz.engine import RowByRow, RowState, RowStepper, Settings, WorkLimits
from linviz.engine.kernel_method import KernelMethod, KernelStepper
from linviz.numerics.row_arithmetic import score
from linviz.numerics.separability import Separation
from linviz.numerics.units import Units
from linviz.options import Number, option


def visit(b_and_alphas: Any, G: Any, y: Any, i: int, rule: Settings) -> bool:
    """G[i, j] is yⱼ K(xⱼ, xᵢ), so a score is again a dot product."""
    if is_mistake(y[i] * score(b_and_alphas, G, i), y[i], rule):
        b_and_alphas[1 + i] += rule.rate[1 + i]  # αᵢ ← αᵢ + η
        b_and_alphas[0] += rule.rate[0] * y[i]  # b ← b + η yᵢ
        return True
    return False


def _whole_scale(gram: Floats) -> int:
    """The least power of ten that makes every value a whole number but for rounding, or 0 if they are too long."""
    for scale in (10**power for power in range(12)):
        largest, parts = scale * gram.diagonal().max(), (K * scale for K in (gram.diagonal(), gram))
        if largest < 1e12 and all(np.abs(K - np.rint(K)).max() < 1e-14 * largest for K in parts):
            return int(scale)
    return 0


class Dual(KernelMethod, RowByRow):
    name, title = "dual", "Dual perceptron"
    example = SeparableSquare(points=10, seed=130)
    visit, adds_rows = staticmethod(visit), True

    rate: float = option(1.0, "Rate η", Number(positive=True), "How much each correction adds to an α.")
    start: ClassVar[str] = "zeros"  # type: ignore[misc]  # not an option here: every α starts at 0

    def stepper(self, data: Dataset) -> DualStepper:
        return DualStepper(self, self.problem(data))


class DualStepper(KernelStepper[RowState], RowStepper):
    """The loop counts each α in steps of η. So that ties are a pencil's, G is in whole numbers where it can be."""

    def __init__(self, rule: Dual, problem: Problem) -> None:
        self.kernel, gram = rule.gram(problem.X)
        self.gram, self.primal, ones = gram, rule.units(problem), np.ones(len(gram))
        if rule.kernel == "linear":  # in the perceptron's own units
            X, gains = self.primal.X.astype(float), self.primal.gains
            G = frozen(X * gains[1:] @ (X.T * problem.signs))
            units = replace(self.primal, X=G, gains=np.r_[gains[0], ones], start=np.r_[0, 0 * ones])
            super().__init__(rule, problem, units)
            self.rate_and_margin = rule.rate, rule.margin
            return
        scale = _whole_scale(gram) if rule.kernel == "polynomial" else 0
        G, margin, times = gram * problem.signs, rule.margin / rule.rate, scale or 1
        if scale:
            G, margin = np.rint(G * scale), round(margin * scale, 6)
        gains, worth = np.r_[rule.bias * times, ones], Fraction(rule.rate) / times
        units = Units(frozen(G), gains, 0 * gains, margin, worth, rule.rate, np.r_[times, ones])
        super().__init__(rule, problem, units)
        self.space.resolution = self.units.resolution if scale else 0
        self.space.known_separation = self._separation_in_features()
        self.limits = WorkLimits(*[self.limits.most // 10] * 3)  # less time, since nothing tells that it will ever stop

    def _separation_in_features(self) -> Separation:
        """No kernel tells apart two rows in the same place. Of other data, only running the rule can tell."""
        places = np.unique(self.X, axis=0, return_inverse=True)[1]
        shared = np.intersect1d(places[self.y < 0], places[self.y > 0])
        if not len(shared):
            return Separation()
        return Separation(witnesses=np.sort([np.argmax((places == shared[0]) & (self.y == sign)) for sign in (-1, 1)]))

    def alphas(self, state: RowState) -> Floats:
        return np.asarray(self.rule.rate * state.w[1:])

    def weights_of(self, w: Floats) -> Floats:
        """With the linear kernel these are b and w = Σ αᵢyᵢxᵢ. With another there is no w, and they are b and α."""
        if self.rule.kernel != "linear":
            return self.units.weights(w)
        # Unlike a matrix product, einsum adds in the same order for one state as for many.
        sums = np.einsum("...j,jk->...k", w[..., 1:] * self.problem.signs, self.primal.X) * self.primal.gains[1:]
        return self.primal.weights(np.concatenate([w[..., :1], sums], axis=-1))

    def variables(self, state: RowState) -> dict[str, Any]:
        return {"alpha": self.alphas(state)}
