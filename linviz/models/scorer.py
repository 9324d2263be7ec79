"""What every classifier's model can do."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from linviz.data import Bools, Floats, Ints, Problem
from linviz.errors import InputError
from linviz.models.weight_space import WeightSpace
from linviz.numerics.disagreement import square_grid
from linviz.numerics.vectors import in_parts


@dataclass(frozen=True, eq=False)
class Scorer(ABC):
    space: WeightSpace
    parameters: Floats  # the bias comes first

    @property
    def scores_every_class(self) -> bool:
        return True

    @abstractmethod
    def scores(self, X: Floats) -> Floats:
        """A row for each class, in which the largest wins; or one row, whose sign decides."""

    def predict(self, X: Floats) -> Ints:
        """Class codes, with −1 for a tie."""
        return np.asarray(in_parts(self._predict, X, max(4, len(np.atleast_2d(self.parameters)))))

    def _predict(self, X: Floats) -> Ints:
        scores = self.scores(X)
        if len(scores) == 1:
            return np.where(scores[0] == 0, np.int8(self.space.tie_class), (scores[0] > 0).view(np.int8))
        # Sums of small integers are several times quicker than argmax across so few rows.
        winners = (scores == scores.max(axis=0)).view(np.int8)
        codes = (winners * np.arange(len(scores), dtype=np.int8)[:, None]).sum(axis=0, dtype=np.int8)
        return np.where(winners.sum(axis=0, dtype=np.int8) == 1, codes, np.int8(-1))

    def scores_of(self, raw: Floats) -> Floats:
        """Like `scores`, of rows in the data's own units."""
        return self.scores(self.problem.features(self.problem.place(raw)))

    def classify(self, raw: Floats) -> Ints:
        """The class code of each row in the data's own units. A tie goes to the first of the classes that tie.

        It is −1 where a team that cannot yet score every class has no answer.
        """
        if not self.scores_every_class:
            return self.predict(self.problem.features(self.problem.place(raw)))

        def codes(rows: Floats) -> Ints:
            scores = self.scores_of(rows)
            if not np.isfinite(scores.max(axis=0)).all():
                raise InputError("A score overflows: the values, or the weights, are too large to predict with.")
            if len(scores) > 1:
                return np.asarray(scores.argmax(axis=0))
            return np.where(scores[0] == 0, max(self.space.tie_class, 0), scores[0] > 0)

        with np.errstate(all="ignore"):
            return np.asarray(in_parts(codes, raw, self.problem.X.shape[1] + len(self.problem.classes)))

    @property
    def problem(self) -> Problem:
        return self.space.problem

    @property
    def parameter_names(self) -> list[str]:
        """Of one row of `parameters`."""
        return ["bias", *self.problem.names]

    @property
    def wrong(self) -> Bools:
        """Which of the training rows it misclassifies."""
        if "_wrong" not in vars(self):  # in Python 3.11, cached_property would make the window wait for a worker
            vars(self)["_wrong"] = self.predict(self.problem.X) != self.problem.codes
        return np.asarray(vars(self)["_wrong"])

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @property
    def test_errors(self) -> int:
        assert self.problem.test is not None and self.problem.test_X is not None
        return int(np.count_nonzero(self.predict(self.problem.test_X) != self.problem.test.codes))

    @property
    def true_error(self) -> float:
        """The share of all possible points on which it differs from the data's target line. Here, of a grid of them."""
        target = self.problem.data.target
        assert target is not None
        grid = square_grid()
        predicted = self.predict(self.problem.features(self.problem.place(grid)))
        return float(np.mean(predicted != (grid @ target[1:] + target[0] > 0)))

    def in_own_units(self) -> Floats | None:
        """Weights that give the same scores on the columns of `problem.own_names`, if there are any."""
        return None


class TwoClasses(Scorer):
    """One score, which is linear in the parameters. The boundary is where it is 0."""

    degree: float = math.inf  # of the score as a polynomial in x

    @property
    def bias(self) -> float:
        return float(self.parameters[0])

    @property
    def has_boundary(self) -> bool:
        return bool(self.parameters[1:].any() and np.isfinite(self.parameters).all())

    @property
    def size(self) -> float:
        return float(np.abs(self.parameters).max()) or 1.0

    def with_weights(self, parameters: Floats) -> Self:
        return replace(self, parameters=parameters)

    def scaled_down(self) -> Self:
        """The same boundary, from numbers that cannot overflow."""
        return self.with_weights(self.parameters / self.size)

    def shifted(self, by: float) -> Self:
        """With every score raised."""
        return self.with_weights(np.r_[self.bias + by, self.parameters[1:]]) if by else self

    def toward(self, other: Self, share: float) -> Self:
        if share == 1 or not np.isfinite(other.parameters).all():
            return other
        return self.with_weights(self.parameters + (other.parameters - self.parameters) * share) if share else self

    def on_grid(self, origin: Floats, axes: Floats, x: Floats, y: Floats) -> Floats:
        """The score at origin + (x, y)·axes, among `problem.points`, with a row for each y."""
        degree = self.degree * (2 if self.problem.lift else 1)
        if degree >= 20:
            return self._at_nodes(origin, axes, x, y)
        from numpy.polynomial import chebyshev

        # A polynomial follows from a few of its values.
        nodes, count = chebyshev.chebpts2(int(degree) + 1), len(x)
        basis = chebyshev.chebvander(np.linspace(-1, 1, count), int(degree))
        basis = basis @ np.linalg.inv(chebyshev.chebvander(nodes, int(degree)))
        few_x, few_y = (np.interp(nodes, (-1, 1), edge[[0, -1]]) for edge in (x, y))
        return np.asarray(basis @ self._at_nodes(origin, axes, few_x, few_y) @ basis.T)

    def _at_nodes(self, origin: Floats, axes: Floats, x: Floats, y: Floats) -> Floats:
        xy = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        return self.scores(self.problem.features(origin + xy @ axes)).reshape(len(y), len(x))
