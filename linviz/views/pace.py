"""Where each step lies along a timeline. Steps in which an axis cannot be seen to turn are squeezed together."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from linviz.data import Floats
from linviz.engine import Block, Run
from linviz.models import Subspace
from linviz.numerics.vectors import directions
from linviz.views.geometry import Ticks

_VISIBLE = np.radians(0.1)  # a turn
_UNSEEN_SHARE = 0.12  # of the room that the visible steps take


@dataclass(frozen=True, eq=False)
class Pace:
    """A step that can be seen is one unit long. So is every step beyond the last of `steps`."""

    steps: Floats
    places: Floats

    @classmethod
    def of(cls, run: Run | None, overview: Block | None) -> Self:
        if run is None or overview is None or not isinstance(run.first_model, Subspace):
            return cls(np.zeros(1), np.zeros(1))
        with np.errstate(all="ignore"):
            turns = np.linalg.norm(np.diff(directions(overview.weights), axis=0), axis=1)
        counts = np.diff(overview.step)
        prepares = np.array([state.event != "update" for state in overview.states[1:]], bool)
        seen = np.where(prepares | np.isnan(turns), 1.0, np.minimum(turns / _VISIBLE, counts))
        unseen = counts - seen
        lengths = seen + unseen * min(1, _UNSEEN_SHARE * max(seen.sum(), 1) / max(unseen.sum(), 1))
        return cls(overview.step.astype(float), np.r_[0, lengths.cumsum()])

    def place(self, step: Any) -> Any:
        return np.interp(step, self.steps, self.places) + np.maximum(step - self.steps[-1], 0)

    def step(self, place: float) -> int:
        return round(float(np.interp(place, self.places, self.steps) + max(place - self.places[-1], 0)))

    @property
    def squeezed(self) -> list[tuple[float, float]]:
        """The stretches whose steps have less than half their room."""
        tight = np.r_[False, np.diff(self.places) < 0.5 * np.diff(self.steps), False]
        edges = self.places[np.flatnonzero(np.diff(tight))].tolist()
        return list(zip(edges[::2], edges[1::2], strict=True))

    def ticks(self, most: int) -> Ticks:
        """The roundest steps that keep their distance."""
        last, apart = int(self.steps[-1]), self.places[-1] / most
        found = {0: 0.0, last: float(self.places[-1])}
        units = [multiple * 10**power for power in range(len(str(last))) for multiple in (1, 5)]
        for unit in units[::-1]:
            for step in range(unit, min(last, 100 * unit), unit):
                place = float(self.place(step))
                if all(abs(place - other) >= apart for other in found.values()):
                    found[step] = place
        return tuple((place, f"{step:,}") for step, place in sorted(found.items()))
