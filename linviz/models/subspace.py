"""PCA's model: the axes that have been found, and the one that is being sought."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from linviz.data import Floats
from linviz.numerics.covariance import Cloud, Covariance
from linviz.numerics.vectors import directions, in_parts, without


@dataclass(frozen=True, eq=False)
class Subspace:
    cloud: Cloud
    starts: Floats  # a row for each axis that the run will seek
    covariance: Covariance  # of what the earlier axes have left
    axis: Floats  # the one that is being sought, which some rules do not keep at length 1
    number: int  # of that axis, from 1
    components: Floats  # the finished axes, which may include it
    variances: Floats  # along them
    angles: tuple[float, ...]  # in degrees, from each to its exact answer
    variance: float  # along `axis`
    unnormalised: Floats | None  # where a plain update led, before w was brought back to length 1

    @property
    def count(self) -> int:
        return len(self.starts)

    @property
    def earlier(self) -> Floats:
        return self.components[: self.number - 1]

    @property
    def done(self) -> bool:
        return len(self.components) == self.number

    @property
    def exact_axis(self) -> Floats | None:
        """What `axis` should become, if there is one answer."""
        best = self.covariance.best_axes
        return best[0] if len(best) == 1 and not self.covariance.used_up else None

    def with_weights(self, axis: Floats) -> Self:
        return replace(self, axis=axis)

    def transform(self, raw: Floats) -> Floats:
        """The scores, on the finished axes, of rows in the data's own units."""
        return (self.components @ self.cloud.place(raw).T).T

    def projections(self, raw: Floats) -> Floats:
        """The place along `axis` of what the earlier axes leave of each row."""
        w = without(directions(self.axis), self.earlier[::-1])  # the same as deflating every row, and quicker
        return np.asarray(in_parts(lambda rows: self.cloud.place(rows) @ w, raw, len(w)))
