"""Models that know the rows only through a kernel K(x, x′), which stands in for their dot product."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linviz.data import Floats
from linviz.models.scorer import TwoClasses
from linviz.numerics.vectors import in_parts

MOST_KERNEL_ROWS = 3_000  # the Gram matrix has a number for each pair of rows


@dataclass(frozen=True)
class Kernel:
    name: str  # "linear", "polynomial" or "rbf"
    gamma: float
    degree: int

    def __call__(self, A: Floats, B: Floats) -> Floats:
        """K(a, b) for each row of A and each row of B."""
        if self.name == "linear":
            return A @ B.T
        if self.name == "polynomial":
            return np.asarray((self.gamma * (A @ B.T) + 1) ** self.degree)
        return self.of_distances(squared_distances(A, B))

    def of_distances(self, squares: Floats) -> Floats:
        squares *= -self.gamma
        return np.exp(squares, out=squares)


def squared_distances(A: Floats, B: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(A, B, "sqeuclidean"))


@dataclass(frozen=True, eq=False)
class KernelModel(TwoClasses):
    """score(x) = b + Σ αᵢ yᵢ K(xᵢ, x). The parameters are b, and then α for each row."""

    kernel: Kernel
    gram: Floats

    @property
    def degree(self) -> float:  # type: ignore[override]
        return self.kernel.degree if self.kernel.name == "polynomial" else math.inf

    @property
    def parameter_names(self) -> list[str]:
        return ["bias", *(f"alpha{number}" for number in self.problem.data.numbers)]

    @cached_property
    def _support(self) -> tuple[Floats, Floats]:
        """The rows that count, and αy for each."""
        rows = np.flatnonzero(self.parameters[1:])
        return self.problem.X[rows], self.parameters[1:][rows] * self.problem.signs[rows]

    def scores(self, X: Floats) -> Floats:
        if X is self.problem.X:
            sums = self.gram @ (self.parameters[1:] * self.problem.signs)
        else:
            rows, shares = self._support
            sums = in_parts(lambda part: self.kernel(part, rows) @ shares, X, len(rows) + 1)
        return np.asarray(sums + self.bias)[None]

    def on_grid(self, origin: Floats, axes: Floats, x: Floats, y: Floats) -> Floats:
        if self.kernel.name != "rbf" or self.problem.lift:
            return super().on_grid(origin, axes, x, y)
        # exp(−γ‖·‖²) is a product of three parts: across the plane, up it, and off it. So no grid of kernels is needed.
        rows, shares = self._support
        seen = (rows - origin) @ axes.T
        off = ((rows - origin - seen @ axes) ** 2).sum(axis=1)
        across = self.kernel.of_distances((x[:, None] - seen[:, 0]) ** 2)
        up = self.kernel.of_distances(
            (y[:, None] - seen[:, 1]) ** 2 if axes[1].any() else np.zeros((len(y), len(rows)))
        )
        return np.asarray(up * (shares * self.kernel.of_distances(off)) @ across.T + self.bias)
