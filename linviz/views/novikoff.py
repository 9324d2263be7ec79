"""Novikoff's proof, running live: w·ŵ climbs at least along a line, and ‖w‖ at most along a square root."""

import math
from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.views.by_step import Curve, curve_box
from linviz.views.geometry import GAP
from linviz.views.marks import Mark, Path, Rings
from linviz.views.proof import ProofView, in_proof
from linviz.views.view import Coordinates, Moment, Viewport, caption

_FURTHEST = 20  # times the run's length: a meeting that is further off would squeeze the run into a corner


class NovikoffView(ProofView):
    """Of u = w/η, from any start. A correction adds at least γ to u·ŵ, and at most β² + 2 × margin/η to ‖u‖²."""

    @classmethod
    def titles(cls, run: Run, model: Any) -> dict[str, str]:
        return {"novikoff": "Novikoff's proof"} if run.stepper.rate_and_margin else {}

    def _lay_out(self) -> None:
        assert self.margin is not None
        steps, (along, lengths) = self.overview.step.astype(float), self.measured(self.overview.weights)
        self._gamma, self._growth = self.margin.gamma, self.margin.beta_squared + 2 * self.least_score / self.rate
        self._first_along, self._first_length = float(along[0]), float(lengths[0])
        # The later root of (first_along + kγ)² = first_length² + k × growth.
        half = self._growth / (2 * self._gamma) - self._first_along
        across = math.sqrt(max(0, (lengths[0] - along[0]) * (lengths[0] + along[0])))
        self.bound = (half + math.hypot(half, across)) / self._gamma
        self._meets = self.bound <= _FURTHEST * max(steps[-1], 1)
        ends = np.array([0, 1.08 * self.bound if self._meets else max(steps[-1], 1)])
        self._box = curve_box(np.tile(ends, 2), np.r_[self.floor(ends), 1.12 * self.ceiling(ends)])
        self._curves = Curve(steps, along), Curve(steps, lengths, "ink")

    def measured(self, W: Floats) -> tuple[Floats, Floats]:
        """u·ŵ and ‖u‖ for each row of W."""
        assert self.margin is not None
        with np.errstate(over="ignore"):
            return W / self.rate @ self.margin.separator, np.linalg.norm(W / self.rate, axis=1)

    def floor(self, steps: Floats) -> Floats:
        return self._first_along + steps * self._gamma

    def ceiling(self, steps: Floats) -> Floats:
        return np.hypot(self._first_length, np.sqrt(steps * self._growth))

    def _names(self, moment: Moment) -> tuple[str, str, str, str]:
        """Of the four curves, from the lowest."""
        w = self.followed(moment)
        plain = not self._first_length and not self.least_score
        return "kγ" if plain else "floor", f"{w} · ŵ", f"‖{w}‖", "β√k" if plain else "ceiling"

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        if self.margin is None:
            return super().coordinates(moment, aspect)
        write, (floor, along, length, ceiling) = moment.write, self._names(moment)
        growth = "β² + 2 margin/η" if self.least_score else "β²"
        note = (
            f"A correction adds at least γ = {write(self._gamma)} to {along}, and at most {growth} = "
            f"{write(self._growth)} to {length}². Since {floor} ≤ {along} ≤ {length} ≤ {ceiling}, the run ends by "
            f"the time the bounds cross, at k = {'β²/γ² = ' if floor == 'kγ' else ''}{write(self.bound)}"
            f"{'' if self._meets else ', far to the right'}."
        )
        note = "" if moment.bare else in_proof(self, moment, note)  # a slide has its own words for the argument
        return Coordinates(self._box, "corrections k", note=note, whole_x=True)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        if self.margin is None:
            return super().marks(moment, viewport)
        floor, along, length, ceiling = (in_proof(self, moment, name) for name in self._names(moment))
        steps = max(viewport.box[1], 0) * np.linspace(0, 1, 60) ** 2  # close together where the root is steep
        marks: list[Mark] = [
            Path(np.column_stack([steps, self.floor(steps)]), "exact", 2, "dash", label=floor),
            Path(GAP, "accent", 2, label=along),
            Path(GAP, "ink", 2, label=length),
            Path(np.column_stack([steps, self.ceiling(steps)]), "exact", 2.4, "dot", label=ceiling),
            Rings(np.column_stack([[self.bound], self.floor(np.array([self.bound]))]), "exact", 6, 2),
        ]
        measured = self.measured(np.array([moment.before.weights, moment.state.weights]))
        for curve, (old, new) in zip(self._curves, measured, strict=True):
            marks += curve.marks(moment, moment.step, old + (new - old) * moment.moved)
        return [*marks, caption(viewport, self.count_and_bound(moment), right=False)]
