"""PCA's picture of wide data, in the plane where the axis that is being sought can be seen to turn."""

from dataclasses import replace

import numpy as np

from linviz.data import Floats
from linviz.engine import Run, State
from linviz.models import Subspace
from linviz.views.axis import AxisView
from linviz.views.geometry import blend, eased
from linviz.views.marks import Box, Mark
from linviz.views.scatter import PLANES
from linviz.views.view import Coordinates, Memo, Moment, Viewport

Places = tuple[int, int]  # of the exact axes that go across and up, from 0
FIRST_PLANE = (0, 1)


def plane_of(model: Subspace) -> Places:
    """The exact axis that is sought, and the next. Odd ones go across, so each plane keeps a side of the last."""
    first = min(model.number, len(model.cloud.whole.exact_axes) - 1) - 1
    return (first + 1, first) if first % 2 else (first, first + 1)


class PrincipalPlaneView(AxisView):
    """Each call first turns the view to its moment's plane, so `axes` is always that of the frame being drawn."""

    @classmethod
    def titles(cls, run: Run, model: Subspace) -> dict[str, str]:
        return {"principal": PLANES["principal"]} if len(model.axis) > 2 else {}

    def _lay_out(self) -> None:
        super()._lay_out()
        self._exact = self.cloud.whole.exact_axes[: self.model.count + 1]
        self._extents = 1.12 * np.abs(self._few_placed @ self._exact.T).max(axis=0)
        self._extents[self._extents <= 1e-9 * self._extents[0]] = self._extents[0] or 1
        self._first = self._placed, self._box, self._equal
        self._facing = FIRST_PLANE, FIRST_PLANE, 1.0
        self._all_rows: Memo[Floats] = Memo()

    def _places(self, state: State) -> Places:
        """A deflation is seen in the old plane, where the cloud collapses. The result is seen in the first."""
        if state.outcome:
            return FIRST_PLANE
        return plane_of(self.at(self.run[state.step - 1] if state.event == "deflate" else state))

    def _box_of(self, places: Places) -> Box:
        across, up = self._extents[list(places)]
        return self._first[1] if places == FIRST_PLANE else (-across, across, -up, up)

    def _face(self, moment: Moment) -> Places:
        """Turn to this moment's plane, and say which is the nearer."""
        old, new, share = self._places(moment.before), self._places(moment.state), eased(moment.t, 0, 0.5)
        facing = (new, new, 1.0) if old == new or share == 1 else (old, new, share)
        if facing != self._facing:
            old, new, share = self._facing = facing
            self.axes = self._exact[list(old)] * (1 - share) + self._exact[list(new)] * share
            self._left = Memo()
            if old == new == FIRST_PLANE:
                self._placed, self._box, self._equal = self._first
            else:  # here the rows as placed are only the ghosts of what is left, so a sample will do
                self._placed = self._few_placed @ self.axes.T
                self._box = blend(self._box_of(old), self._box_of(new), share)
                self._equal = self.look.wants_equal(self._box_of(new))
        return new if share > 0.5 else old

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        across, up = (f"exact axis {place + 1}" for place in self._face(moment))
        return replace(super().coordinates(moment, aspect), x_label=across, y_label=up)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        self._face(moment)
        return super().marks(moment, viewport)

    def positions(self, moment: Moment) -> Floats:
        self._face(moment)
        if len(self._placed) < len(self.data.X):
            return self._all_rows.get(self._facing, lambda: self._seen(self.axes))
        return super().positions(moment)
