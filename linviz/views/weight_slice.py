"""A plane through the origin of weight space, with the path of w on it."""

import numpy as np

from linviz.data import Floats
from linviz.engine import Block
from linviz.models import Linear
from linviz.numerics.vectors import unit, without
from linviz.views.geometry import box_around
from linviz.views.marks import Arrow, Mark, Path, Points, Rings, Still
from linviz.views.scatter import thinned
from linviz.views.view import Memo, Moment, View, Viewport

_LIVE = 48  # the newest pieces of the path, at most, are drawn afresh; the rest is kept as an image
_NEAR = 16  # pixels from the path within which a click leads to a step


class SliceView(View[Linear]):
    """With two weights the plane is all of weight space. With more, it holds the answer and most of the path."""

    needs = Linear

    def prepare(self) -> None:
        self.space, self.problem = self.model.space, self.model.problem
        sound = np.abs(self.overview.weights).max(axis=1) < 1e140
        self.steps, W = self.overview.step[sound], self.overview.weights[sound]
        self.optimum = None if self.run.stepper.optimum is None else self.run.stepper.optimum.parameters
        Z = self.space.flipped(thinned(*self.problem.X.shape))
        free = list(range(not self.space.has_bias, W.shape[1]))
        self.whole = len(free) <= 2
        if self.whole:
            # The bias is up, as in the picture of the flip.
            places = [1, 0] if W.shape[1] == 2 else free
            self.axes = np.eye(W.shape[1])[places]
            self.labels = [f"weight of {self.problem.names[place - 1]}" if place else "bias" for place in places]
            self.where = "This is all of weight space."
        else:
            goal, aim = self._goal(self.overview, W)
            self.axes = _plane_through(aim, W, Z)
            self.labels = [f"along {goal}", "across it"]
            off = np.abs(W - W @ self.axes.T @ self.axes).max(initial=0) > 1e-6 * np.abs(W).max(initial=0)
            self.where = f"A slice of the {len(free):,} weights through 0 and {goal}, with "
            self.where += "only the path's shadow on it." if off else "the whole path in it."
        self.path, self.rows = W @ self.axes.T, Z @ self.axes.T
        left, right, bottom, top = box_around(self._landmarks(), 0.12)
        self.box = (left, right, bottom - 0.12 * (top - bottom), top)  # with room for the note
        self._future = (Path(self.path, "muted", 1, alpha=0.35),)
        self._past: Memo[tuple[Mark, ...]] = Memo()

    def _goal(self, overview: Block, W: Floats) -> tuple[str, Floats]:
        if self.optimum is not None and self.optimum.any():
            return "the optimum", self.optimum
        model = self.at(overview.states[-1]).parameters
        if 0 < np.abs(model).max() < 1e140:
            return "the last weights" if self.run.stepper.predicts_with_weights else "the last model", model
        if W.any():
            return "the longest weights", W[np.abs(W).max(axis=1).argmax()]
        return "the last weight's axis", np.eye(1, W.shape[1], W.shape[1] - 1)[0]

    def _landmarks(self) -> Floats:
        """What the box must hold: the path, the origin, and enough to each side for the scores to change."""
        known = np.vstack([self.path, np.zeros(2), *([] if self.optimum is None else [self.axes @ self.optimum])])
        pull = np.abs(self.rows).mean(axis=0)
        scores = float((np.abs(known) * pull).max()) or 1.0
        with np.errstate(all="ignore"):
            room = np.fmin(0.25 * scores / pull, 0.25 * (np.abs(known).max() or np.inf))
        room = np.where(np.isfinite(room), room, 1)
        centre = (known.min(axis=0) + known.max(axis=0)) / 2
        return np.vstack([known, centre - room, centre + room])

    def path_marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        """The way so far, the change that this step adds to its tip, and w."""
        old, new, now = (self.axes @ w for w in (moment.before.weights, moment.state.weights, moment.weights))
        done = int(np.searchsorted(self.steps, moment.before.step))
        kept = done - done % _LIVE
        width, alpha = (1.5, 0.75) if len(self.path) < 120 and viewport.roomy else (1, 0.5)
        marks: list[Mark] = [Still(self._future)] if moment.look.future else []
        if kept:
            past = self._past.get((kept, width), lambda: (Path(self.path[:kept], "ink", width, alpha=alpha),))
            marks.append(Still(past))
        recent = np.vstack([self.path[max(kept - 1, 0) : done], old])
        name = self.spell(moment, self.terms(moment).parameters)
        marks.append(Path(recent, "ink", width, alpha=alpha, label=f"path of {name}"))
        if self.optimum is not None and moment.look.exact:
            marks.append(Rings((self.axes @ self.optimum)[None], "exact", 8, 2.2, label="exact optimum"))
        if np.abs([old, new]).max() < 1e140:
            marks.append(Arrow(old, old + (new - old) * moment.added, "cause", 2.4 if viewport.roomy else 1.5))
            marks.append(Points(now[None], colour="ink", size=10 if viewport.roomy else 7, labels=(name,)))
        return marks

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int | None:
        distances = np.hypot(*((self.path - xy) / viewport.pixel).T)
        if not moment.look.future:
            distances = distances[self.steps <= moment.state.step]
        return int(self.steps[distances.argmin()]) if distances.min(initial=np.inf) < _NEAR else None


def _plane_through(aim: Floats, W: Floats, Z: Floats) -> Floats:
    """Orthonormal rows: along `aim`, and the main direction of the path across it, or else of the rows."""
    along = unit(aim)[None]
    for vectors in (W, Z, np.eye(2, len(aim), len(aim) - 2)):
        some = vectors[:: len(vectors) // 64 + 1]
        left = without(some / (np.abs(some).max(initial=0) or 1), along)
        if np.abs(left).max(initial=0) > 1e-9:
            break
    across = unit(without(np.linalg.svd(left, full_matrices=False).Vh[0], along))
    return np.vstack([along, across * np.copysign(1, across[np.abs(across).argmax()])])
