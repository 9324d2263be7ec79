"""The hill that PCA climbs: the variance in each direction of a plane."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.algorithms.parts.axes import AxisStepper
from linviz.algorithms.parts.cloud import unit
from linviz.data.dataset import Floats
from linviz.engine.stepper import Stepper
from linviz.views.geometry import circle
from linviz.views.marks import Mark, Path, Points
from linviz.views.view import Frame, Moment, View, Viewport

_HALF_CIRCLE = circle(120)[:61]
_DEGREES = np.linspace(0, 180, 61)


class AngleView(View):
    """With more than two columns, the plane is the one through w and the exact axis, so w stays on the curve."""

    uses_survey = False

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        return {"hill": "Variance by angle"} if isinstance(stepper, AxisStepper) and stepper.data.X.shape[1] > 1 else {}

    def frame(self, moment: Moment, aspect: float) -> Frame:
        spread, flat = moment.shown.spread, len(moment.state.weights) == 2
        top = max(spread.size, spread.exact_variances[spread.sought]) if flat else spread.exact_variances[spread.sought]
        top = max(top, np.nan_to_num(moment.shown.variance, posinf=0)) or 1.0
        ticks = tuple((angle, f"{angle if flat else angle - 90}°".replace("-", "−")) for angle in range(0, 181, 45))
        label = "direction of w" if flat else "angle from the exact axis"
        return Frame((-8, 188, -0.05 * top, 1.12 * top), label, x_ticks=ticks)

    def _angles(self, W: Floats, plane: Floats) -> Floats:
        across, up = plane @ W.T
        return np.asarray(np.degrees(np.arctan2(up, across)) % 180)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state, survey = moment.shown, moment.survey
        w = moment.weights if moment.state.event == "update" else state.weights
        if not np.isfinite(w).all() or not w.any():
            return []
        w, spread, plane = unit(w), state.spread, np.eye(2)
        if len(w) > 2:
            best = spread.best_axes[0] * np.copysign(1, spread.best_axes[0] @ w)
            aside = w - (w @ best) * best
            if np.abs(aside).max() < 1e-11:
                aside = spread.exact_axes[(spread.sought + 1) % len(spread.exact_axes)]
            plane = np.array([unit(aside), best])
        form = plane @ np.array([spread.size * spread.pull(axis) for axis in plane]).T
        hill = np.column_stack([_DEGREES, (_HALF_CIRCLE @ form * _HALF_CIRCLE).sum(axis=1)])
        marks: list[Mark] = [Path(hill, "muted", 1.6)]
        if len(w) == 2 and survey is not None:
            earlier = survey.weights[(survey.step < state.step) & (survey.epoch == state.epoch)][-40:]
            trail = np.column_stack([self._angles(earlier, plane), spread.variance(earlier)])
            marks.append(Points(trail, colour="accent", size=5.5, alpha=0.4))
        here = np.array([[self._angles(w[None], plane)[0], spread.variance(w)]])
        return [*marks, Points(here, colour="accent", size=10)]
