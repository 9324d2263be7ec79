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
        if self.name == "rbf":
            return self.of_distances(self._squared_distances(A, B))
        K = A @ B.T.copy()  # numpy takes twice as long over a matrix and its own transpose
        if self.name == "polynomial":  # in place, since a Gram matrix is large
            K *= self.gamma
            K += 1
            K **= self.degree
        return K

    def of_distances(self, squares: Floats) -> Floats:
        squares *= -self.gamma
        return np.exp(squares, out=squares)

    def _squared_distances(self, A: Floats, B: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        if A.shape[1] > 8 and len(B):
            # ‖a‖² − 2 a·b + ‖b‖² is far quicker for wide rows, and loses few digits if they are short.
            a, b = A - B[0], B - B[0]
            aa, bb = (a * a).sum(axis=1), (b * b).sum(axis=1)
            if self.gamma * bb.max() < 100:
                return np.asarray(np.c_[aa, -2 * a, np.ones(len(a))] @ np.c_[np.ones(len(b)), b, bb].T)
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
    def support(self) -> tuple[Floats, Floats]:
        """The rows that count, and αy for each."""
        rows = np.flatnonzero(self.parameters[1:])
        return self.problem.X[rows], self.parameters[1:][rows] * self.problem.signs[rows]

    def scores(self, X: Floats) -> Floats:
        if X is self.problem.X:
            scores = self.gram @ (self.parameters[1:] * self.problem.signs) + self.bias
            terms = np.abs(self.parameters).sum() * self.gram.diagonal().max()
            scores[np.abs(scores) < min(self.space.resolution, self.space.precision * terms)] = 0  # a tie
        else:
            rows, shares = self.support
            scores = in_parts(lambda part: self.kernel(part, rows) @ shares, X, len(rows) + 1) + self.bias
        return np.asarray(scores)[None]

    def on_grid(self, origin: Floats, axes: Floats, x: Floats, y: Floats) -> Floats:
        if self.kernel.name != "rbf" or self.problem.lift:
            return super().on_grid(origin, axes, x, y)
        # exp(−γ‖·‖²) is a product of three parts: across the plane, up it, and off it. So no grid of kernels is needed.
        rows, shares = self.support
        seen = (rows - origin) @ axes.T
        off = ((rows - origin - seen @ axes) ** 2).sum(axis=1)
        across = self.kernel.of_distances((x[:, None] - seen[:, 0]) ** 2)
        up = self.kernel.of_distances(
            (y[:, None] - seen[:, 1]) ** 2 if axes[1].any() else np.zeros((len(y), len(rows)))
        )
        return np.asarray(up * (shares * self.kernel.of_distances(off)) @ across.T + self.bias)
