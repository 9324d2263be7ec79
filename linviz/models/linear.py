"""Models that are made of weight vectors."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linviz.data import Floats
from linviz.data.problem import lifted_pairs
from linviz.models.scorer import Scorer, TwoClasses
from linviz.models.weight_space import WeightSpace
from linviz.numerics.disagreement import disagreement


class Linear(TwoClasses):
    """score(x) = weights·x + bias."""

    degree = 1

    @property
    def weights(self) -> Floats:
        return self.parameters[1:]

    def scores(self, X: Floats) -> Floats:
        return self.space.scores(self.parameters[None], X)

    @property
    def true_error(self) -> float:
        """Exact, if the boundary is straight."""
        if self.problem.lift or not self.has_boundary:
            return super().true_error
        assert self.problem.data.target is not None
        return disagreement(self.scaled_down().in_own_units(), self.problem.data.target)

    def in_own_units(self) -> Floats:
        problem, width = self.problem, self.problem.points.shape[1]
        if not problem.moved:
            return self.parameters

        def back(vectors: Floats) -> Floats:
            return (vectors if problem.axes is None else vectors @ problem.axes) / problem.scale

        linear, shift = back(self.weights[:width]), problem.shift
        bias = self.bias - float(linear @ shift)
        if not problem.lift:
            terms = abs(self.bias) + np.abs(linear) @ np.abs(shift)
            return np.array([_tidy(bias, terms), *(_tidy(slope, abs(slope)) for slope in linear)])
        form = np.zeros((width, width))
        form[lifted_pairs(width)] = self.weights[width:]
        form = back(back((form + form.T) / 2).T)
        first, second = lifted_pairs(len(form))
        products = form[first, second] * np.where(first == second, 1, 2)
        return np.asarray(np.r_[bias + shift @ form @ shift, linear - 2 * form @ shift, products])

    def moved_to(self, space: WeightSpace) -> Linear:
        """Unlifted weights that give the same scores where the same rows are transformed in another way."""
        own, target = Linear(space, self.in_own_units()), space.problem
        weights = own.weights * target.scale
        weights = weights if target.axes is None else target.axes @ weights
        return Linear(space, np.r_[own.bias + own.weights @ target.shift, weights])


def _tidy(value: float, terms: float) -> float:
    """The short decimal that only rounding parts it from, if there is one. A row on the line then stays on it."""
    if not 0 < terms < math.inf:
        return value
    short = round(float(value), 9 - math.floor(math.log10(terms)))
    return short if abs(short - value) < 1e-14 * terms else value


@dataclass(frozen=True, eq=False)
class ManyClasses(Scorer):
    """A weight vector in each row of `parameters`: one for each class, unless `combine` gives the classes' scores."""

    combine: Callable[[Floats, Floats], Floats] | None = None  # from the parameters and X
    unfinished: bool = False  # then the last two scores are no class's: they make a tie where nothing is known yet

    @property
    def scores_every_class(self) -> bool:
        return not self.unfinished

    @property
    def by_class(self) -> bool:
        return self.combine is None

    @property
    def parts(self) -> list[Linear]:
        return [Linear(self.space, row) for row in self.parameters]

    def scores(self, X: Floats) -> Floats:
        return (self.combine or self.space.class_scores)(self.parameters, X)

    def in_own_units(self) -> Floats:
        return np.array([part.in_own_units() for part in self.parts])
