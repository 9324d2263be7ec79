"""How the columns and the rows take part in principal axes. Each result has a row for each axis."""

from typing import NamedTuple

import numpy as np

from linviz.data import Floats
from linviz.numerics.covariance import Cloud
from linviz.numerics.vectors import in_parts

_ROUNDING = 1e-13  # a variance under this share of what its columns could give it is none


def _ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to divide by, as for a constant column."""
    return np.asarray(np.divide(above, below, out=np.zeros(np.broadcast(above, below).shape), where=below > 0))


class ColumnFigures(NamedTuple):
    loading: Floats  # its entry in the axis
    correlation: Floats  # with the scores on the axis
    contribution: Floats  # the loading squared, in per cent: those of all columns add up to 100
    cos2: Floats  # the correlation squared: the share of its variance that the axis accounts for


def column_figures(cloud: Cloud, axes: Floats) -> ColumnFigures:
    covariances, deviations = cloud.about_mean.times_each(axes), np.sqrt(cloud.column_variances)
    variances = (covariances * axes).sum(axis=1)
    variances[variances < _ROUNDING * (np.abs(axes) @ deviations) ** 2] = 0
    correlation = _ratio(covariances, np.outer(np.sqrt(variances), deviations)).clip(-1, 1)
    return ColumnFigures(axes, correlation, 100 * axes**2, correlation**2)


class RowFigures(NamedTuple):
    score: Floats
    contribution: Floats  # its share of the sum of all squared scores, in per cent
    cos2: Floats  # the share of its squared distance from the centre that lies along the axis


def row_figures(cloud: Cloud, axes: Floats, raw: Floats, rows: slice | list[int] = slice(None)) -> RowFigures:
    """For some of the rows of `raw`, which is all the data in its own units."""

    def measured(part: Floats) -> Floats:
        placed = cloud.place(part)
        return np.column_stack([placed @ axes.T, (placed**2).sum(axis=1)])

    measures = in_parts(measured, raw[rows], raw.shape[1]).T
    scores, squares = measures[:-1], cloud.whole.variance(axes)[:, None] * len(raw) / cloud.correction
    return RowFigures(scores, 100 * _ratio(scores**2, squares), _ratio(scores**2, measures[-1]))
