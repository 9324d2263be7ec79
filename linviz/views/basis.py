"""The axes that PCA has at a moment, and what they keep of the data."""

import numpy as np

from linviz.data.dataset import Floats, counted
from linviz.models.subspace import Subspace
from linviz.numerics.covariance import Cloud
from linviz.numerics.vectors import directions, without
from linviz.views.view import Moment


def signed_like(axis: Floats, w: Floats) -> Floats:
    """w and −w are the same axis: this is the one that is nearer to w."""
    return -axis if axis @ w < 0 else axis


def present_axis(moment: Moment) -> Floats:
    """The axis that is being sought. It eases within a component, but not from one to the next."""
    return moment.weights if moment.before.epoch == moment.state.epoch else np.asarray(moment.shown.weights)


def basis(moment: Moment, model: Subspace) -> Floats:
    """The finished axes of the model that is shown, and last the part of the present one that is square to them."""
    new = without(directions(present_axis(moment)), model.earlier)
    return np.vstack([model.earlier, directions(new * (np.abs(new).max() > 1e-9))])


def kept_by(axes: Floats, cloud: Cloud) -> str:
    total = cloud.whole.measured_total
    share = float(cloud.whole.variance(axes).sum()) / total if total else 1.0
    return f"{counted(len(axes), 'axis keeps', 'axes keep')} {share:.1%}"
