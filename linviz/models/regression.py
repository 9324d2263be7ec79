"""A linear fit to real numbers, which the user's own code may learn."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from linviz.data import Dataset, Floats


@dataclass(frozen=True, eq=False)
class Regression:
    """prediction(x) = bias + weights·x. The data's classes mean nothing to it."""

    data: Dataset
    targets: Floats
    parameters: Floats  # the bias comes first

    @property
    def parameter_names(self) -> list[str]:
        return ["bias", *self.data.columns]

    def with_weights(self, parameters: Floats) -> Self:
        return replace(self, parameters=parameters)

    @np.errstate(all="ignore")
    def predict(self, X: Floats) -> Floats:
        return np.asarray(self.parameters[0] + X @ self.parameters[1:])

    @np.errstate(all="ignore")
    def squared_errors(self, W: Floats) -> Floats:
        """The mean squared error of each row of parameters."""
        return np.array([np.mean((self.with_weights(w).predict(self.data.X) - self.targets) ** 2) for w in W])

    @property
    def squared_error(self) -> float:
        return float(self.squared_errors(self.parameters[None])[0])

    def best(self) -> Self:
        """The least-squares fit. Centring keeps columns far from the origin from spoiling it."""
        mean, level = self.data.X.mean(axis=0), self.targets.mean()
        centred = self.data.X - mean
        scale = np.abs(centred).max(axis=0)
        scale[scale == 0] = 1
        slopes = np.linalg.lstsq(centred / scale, self.targets - level)[0] / scale
        return self.with_weights(np.r_[level - mean @ slopes, slopes])
