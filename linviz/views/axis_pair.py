"""The two principal axes that a plot is of, whether or not the run has found them yet."""

import numpy as np

from linviz.data import Floats, listed, subscripted
from linviz.models import Subspace
from linviz.numerics.vectors import directions, without
from linviz.views.look import Look


class AxisPair:
    """The look's Across and Up choose among the run's axes. A run that seeks only one has only one here."""

    def __init__(self, model: Subspace, look: Look) -> None:
        self._model = model
        # Across and Up also choose columns, and a choice of columns need not make sense for axes.
        chosen = model.count > 2 and max(look.x, look.y) < model.count
        self.places = look.columns(model.count) if chosen else (0, 1)[: model.count]
        self.names = [subscripted("w", place + 1) for place in self.places]
        self.choices = [f"axis {place + 1}" for place in range(model.count)]

    def among(self, basis: Floats) -> Floats:
        """Two rows, given the axes so far. One that is not sought yet is its random start, square to the others."""
        for place in self.places:
            if place >= len(basis):
                waiting = self._model.starts[len(basis) : place + 1]
                square = np.linalg.qr(without(waiting, basis).T)
                basis = np.vstack([basis, directions((square.Q * np.sign(square.R.diagonal())).T)])
        return np.vstack([basis[list(self.places)], np.zeros((2 - len(self.places), basis.shape[1]))])

    def all_begun(self, number: int) -> bool:
        """Whether, while the axis of this number is sought, both are sought or found."""
        return number > max(self.places)

    def remark(self, model: Subspace) -> str:
        """What is not yet final."""
        named = list(zip(self.names, self.places, strict=True))
        turning = [f"{name} is still turning." for name, at in named if at + 1 == model.number and not model.done]
        if waiting := [name for name, at in named if at >= model.number]:
            verb = (
                "is not sought yet: its random start stands"
                if len(waiting) == 1
                else "are not sought yet: starts stand"
            )
            turning.append(f"{listed(waiting)} {verb} in.")
        return " ".join(turning)

    def labels(self, axes: Floats, measure: str) -> list[str]:
        """For the plot's two sides, each with its axis's share of the variance."""
        whole = self._model.cloud.whole
        shares = whole.variance(axes) / (whole.measured_total or 1)
        return [f"{measure} {name} ({share:.1%})" for name, share in zip(self.names, shares, strict=False)] + [""]
