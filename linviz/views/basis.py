"""The axes that PCA has at a moment, and what they keep of the data."""

from __future__ import annotations

import numpy as np

from linviz.algorithms.parts.cloud import Cloud, without
from linviz.data.dataset import Floats, counted
from linviz.views.view import Moment


def direction(vector: Floats) -> Floats:
    """At length 1; or zero, if it has no direction or is not finite."""
    largest = np.abs(vector).max()
    if not 1e-150 < largest < np.inf:
        return np.zeros(len(vector))
    return np.asarray(vector / largest / np.linalg.norm(vector / largest))


def signed_like(axis: Floats, w: Floats) -> Floats:
    """w and −w are the same axis: this is the one that is nearer to w."""
    return -axis if axis @ w < 0 else axis


def present_axis(moment: Moment) -> Floats:
    """The axis that is being sought. It eases within a component, but not from one to the next."""
    return moment.weights if moment.before.epoch == moment.state.epoch else np.asarray(moment.shown.weights)


def basis(moment: Moment) -> Floats:
    """The finished axes, and last the part of the present one that is at right angles to them."""
    found = moment.shown.components[: moment.shown.epoch - 1]
    new = without(direction(present_axis(moment)), found)
    return np.vstack([found, direction(new * (np.abs(new).max() > 1e-9))])


def kept_by(axes: Floats, cloud: Cloud) -> str:
    total = cloud.whole.measured_total
    share = float(cloud.whole.variance(axes).sum()) / total if total else 1.0
    return f"{counted(len(axes), 'axis keeps', 'axes keep')} {share:.1%}"
