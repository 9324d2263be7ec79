"""PCA in three columns, which can be turned."""

from dataclasses import replace

import numpy as np

from linviz.data import Floats, subscripted
from linviz.engine import Run
from linviz.models import Subspace
from linviz.views.axis import FOUND, AxisView
from linviz.views.cube import Cube, bounds_around
from linviz.views.marks import Arrow, Mark, Points, Rings, Segments
from linviz.views.scatter import column_axes
from linviz.views.view import Coordinates, Memo, Moment, Viewport, sample_note, sentences


class AxisView3D(AxisView):
    """The flat view works out the cloud with three axes in place of two, and the cube puts it on screen."""

    fixed_plane, turnable = False, True

    @classmethod
    def titles(cls, run: Run, model: Subspace) -> dict[str, str]:
        return {"3d": "Three columns, in 3-D"} if len(model.axis) > 2 else {}

    def _lay_out(self) -> None:
        self.columns = self.look.columns(self.width, 3)
        self.axes = column_axes(self.columns, self.width)
        self._placed, self._raw = self._seen(self.axes), self.data.X[:, self.columns]
        self._bounds, self._raw_bounds = bounds_around(self._placed), bounds_around(self._raw)
        if self.cloud.shift.any():
            self._bounds = np.abs(self._bounds).max(axis=0) * np.array([[-1], [1]])
        else:
            self._bounds = np.array([np.minimum(self._bounds[0], 0), np.maximum(self._bounds[1], 0)])
        both = bounds_around(np.vstack([self._bounds, self._raw_bounds]))
        if (np.ptp(both, axis=0) < 3.5 * np.ptp(self._raw_bounds, axis=0)).all():
            self._raw_bounds = both  # near enough for the slide to be seen whole
        self._positions: Memo[Floats] = Memo()

    def _cube(self, moment: Moment) -> Cube:
        share = self._slid(moment) ** 2
        return Cube(self._raw_bounds * (1 - share) + self._bounds * share, moment.look)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        shadow = f"A shadow of {self.width:,} dimensions: w looks short when it leans out of these three."
        shadow = self.spell(moment, shadow) if self.width > 3 else ""
        note = sentences(shadow, sample_note(len(self._few_placed), len(self._raw)))
        return self._cube(moment).coordinates(moment, aspect, note)

    def _on_screen(self, mark: Mark, cube: Cube) -> Mark:
        if isinstance(mark, Segments):
            return replace(mark, starts=cube.screen(mark.starts), ends=cube.screen(mark.ends))
        assert isinstance(mark, Points)
        mark = mark.take(self._few) if len(mark.xy) == len(self._raw) else mark
        return replace(mark, xy=cube.screen(mark.xy))

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state, cube, slid = moment.state, self._cube(moment), self._slid(moment)
        w = self.stretched(moment, self.axis(moment))
        names = self.cloud.names if slid > 0.5 else self.data.columns
        marks = cube.marks([names[column] for column in self.columns], viewport) + cube.origin_lines()
        finite = bool(np.isfinite(w).all())
        settled = self._settled(moment)
        drops, feet = self._projections(moment, w, viewport) if finite and settled and viewport.roomy else ([], [])
        marks += [self._on_screen(mark, cube) for mark in drops + self._cloud(moment, viewport)]
        axes = [*((axis, FOUND) for axis in self.at(state).earlier[:6]), *self._axes_shown(moment, w)]
        marks += [replace(style, xy=cube.chord(self.axes @ axis)) for axis, style in axes]
        marks += [self._on_screen(mark, cube) for mark in feet]
        if finite and viewport.roomy:
            marks += self._vectors(moment, w, cube)
        if state.sample is not None:
            left = self.cloud.place(self.data.X[[state.sample]]) @ self._deflated_axes(state).T
            marks.append(Rings(cube.screen(left), radius=13 if viewport.roomy else 6))
        return marks + self.picked(moment)

    def _vectors(self, moment: Moment, w: Floats, cube: Cube) -> list[Mark]:
        model, origin = self.at(moment.state), cube.screen(np.zeros(3))

        def tip(vector: Floats, like: Floats) -> Floats:
            """On the scale on which `like`, if it lay in these three columns, would reach half across the box."""
            length = max(float(np.linalg.norm(self.axes @ like / cube.scale)), 1 / cube.scale.max())
            return cube.screen(self.axes @ vector * (0.55 / length))

        found = enumerate(model.earlier[:6], 1)
        marks: list[Mark] = [self.arrow(moment, origin, tip(axis, axis), subscripted("w", k)) for k, axis in found]
        if model.unnormalised is not None and moment.t < 1:
            old, new = tip(moment.before.weights, w), tip(model.unnormalised, w)
            marks.append(Arrow(origin, old, "muted"))
            marks.append(Arrow(old, old + (new - old) * moment.added, "cause", alpha=1 - moment.moved))
        return [*marks, self.arrow(moment, origin, tip(w, w), self._name(model))]

    def positions(self, moment: Moment) -> Floats:
        cube, xyz = self._cube(moment), super().positions(moment)
        return self._positions.get((cube.turn.tobytes(), cube.centre.tobytes()), lambda: cube.screen(xyz))
