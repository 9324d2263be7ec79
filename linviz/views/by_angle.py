"""The hill that PCA climbs: the variance in each direction of a plane."""

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Subspace
from linviz.numerics.vectors import unit
from linviz.views.geometry import circle
from linviz.views.marks import Mark, Path, Points
from linviz.views.view import Coordinates, Moment, View, Viewport

_HALF_CIRCLE = circle(120)[:61]
_DEGREES = np.linspace(0, 180, 61)


class AngleView(View[Subspace]):
    """With more than two columns, the plane is the one through w and the exact axis, so w stays on the curve."""

    needs, uses_overview, title_names_x = Subspace, False, True

    @classmethod
    def titles(cls, run: Run, model: Subspace) -> dict[str, str]:
        return {"hill": "Variance by angle"} if len(model.axis) > 1 else {}

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        model, flat = self.at(moment.shown), len(self.model.axis) == 2
        top = max(model.covariance.best_variance, model.covariance.norm if flat else 0)
        top = max(top, np.nan_to_num(model.variance, posinf=0)) or 1.0
        ticks = tuple((angle, f"{angle if flat else angle - 90}°".replace("-", "−")) for angle in range(0, 181, 45))
        label = self.spell(moment, "direction of w") if flat else "angle from the exact axis"
        return Coordinates((-8, 188, -0.05 * top, 1.12 * top), label, x_ticks=ticks)

    def _angles(self, W: Floats, plane: Floats) -> Floats:
        across, up = plane @ W.T
        return np.asarray(np.degrees(np.arctan2(up, across)) % 180)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state, overview = moment.shown, moment.overview
        w = moment.weights if moment.state.event == "update" else state.weights
        if not np.isfinite(w).all() or not w.any():
            return []
        w, C, plane = unit(w), self.at(state).covariance, np.eye(2)
        if len(w) > 2:
            best = C.best_axes[0] * np.copysign(1, C.best_axes[0] @ w)
            across = w - (w @ best) * best
            if np.abs(across).max() < 1e-11:
                across = C.exact_axes[(C.sought + 1) % len(C.exact_axes)]
            plane = np.array([unit(across), best])
        form = plane @ np.array([C.times(axis) for axis in plane]).T
        hill = np.column_stack([_DEGREES, (_HALF_CIRCLE @ form * _HALF_CIRCLE).sum(axis=1)])
        marks: list[Mark] = [Path(hill, "muted", 1.6)]
        if len(w) == 2 and overview is not None:
            earlier = overview.weights[(overview.step < state.step) & (overview.epoch == state.epoch)][-40:]
            trail = np.column_stack([self._angles(earlier, plane), C.variance(earlier)])
            marks.append(Points(trail, colour="accent", size=5.5, alpha=0.4))
        here = np.array([[self._angles(w[None], plane)[0], C.variance(w)]])
        return [*marks, Points(here, colour="accent", size=10)]
