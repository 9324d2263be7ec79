"""The main picture of PCA: the cloud, the axis turning uphill, and the collapse along it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.data import Floats, subscripted
from linviz.engine import Run, State
from linviz.models import Subspace
from linviz.narration.axes import spread_name
from linviz.narration.story import Change
from linviz.numerics.vectors import directions, in_parts, unit, without
from linviz.views.geometry import axis_lines, blend, box_around, circle, corners, eased, line_through, size, widened
from linviz.views.marks import MOST_MARKERS, Arrow, Box, Colour, Mark, Path, Points, Rings, Segments, Spread
from linviz.views.scatter import PLANES, UNEQUAL, Scatter, Surface, class_labels, column_axes, thinned
from linviz.views.view import Coordinates, Memo, Moment, Viewport

_ORIGIN = np.zeros(2)
_NOWHERE = np.empty((0, 2))
FOUND = Path(_NOWHERE, "ink", 1.6, label="found")
_TRAIL = 9
_MOST_DROPS = 400  # lines from points to their projections
_MOST_IN_STRIP = 150


class AxisView(Scatter[Subspace]):
    """In a fixed plane: two of the columns, or the principal plane."""

    needs = Subspace

    @classmethod
    def titles(cls, run: Run, model: Subspace) -> dict[str, str]:
        wide = len(model.axis) > 2
        return cls.offers or (PLANES if wide else {"data": "Data and axis"})

    def prepare(self) -> None:
        self.data, self.cloud = self.run.stepper.data, self.model.cloud
        self.width = self.guess_size = self.data.X.shape[1]
        self._few = thinned(*self.data.X.shape)
        self._few_placed = self.cloud.place(self.data.X[self._few])
        self._strip_rows = self._few_placed[:: len(self._few_placed) // _MOST_IN_STRIP + 1]
        self._reach = 1.05 * float(np.abs(self._strip_rows @ self.cloud.whole.exact_axes[:2].T).max()) or 1.0
        self._left: Memo[Floats] = Memo()
        self._lay_out()

    def _lay_out(self) -> None:
        self.columns = self.look.columns(self.width) if self.name == "data" else ()
        self.axes = column_axes(self.columns, self.width) if self.columns else self.cloud.whole.exact_axes[:2]
        self._placed = self._seen(self.axes)
        if self.columns:
            self._raw = self.data.X if self.columns == (0, 1) and self.width == 2 else self.data.X @ self.axes.T
        else:
            self._raw = self._placed + self.axes @ (self.cloud.shift / self.cloud.scale)
        box = box_around(self._placed, 0.06 if len(self._placed) > 20 else 0.2)
        across, up = max(-box[0], box[1]), max(-box[2], box[3])
        with_origin = box_around(np.vstack([corners(box), _ORIGIN]), 0.05)
        self._box: Box = (-across, across, -up, up) if self.cloud.shift.any() else with_origin
        self._equal = self.width > 1 and self.look.wants_equal(self._box)
        self._raw_box = box_around(self._raw)
        both = box_around(np.vstack([corners(self._raw_box), corners(self._box)]), 0)
        self._far_mean = self._raw[0] - self._placed[0] * (self.axes @ self.cloud.scale if self.columns else 1)
        if (size(both) < 3.5 * size(self._raw_box)).all() and (size(both) < 6 * size(self._box)).all():
            self._raw_box, self._far_mean = both, _ORIGIN  # near enough for the slide to be seen whole
        self._raw_equal = self.width > 1 and self.look.wants_equal(self._raw_box)

    def pivot(self, moment: Moment) -> Floats:
        """Where the axis is drawn through. While the origin is out of sight, that is the mean."""
        return np.asarray(self._far_mean * (1 - self._slid(moment)))

    def _seen(self, axes: Floats) -> Floats:
        """Every placed row times each of `axes`, with no placed copy of wide data."""
        return np.asarray(in_parts(lambda rows: self.cloud.place(rows) @ axes.T, self.data.X, self.width))

    def _slid(self, moment: Moment) -> float:
        """0 while the cloud is as it was loaded, and 1 once it is centred."""
        if moment.state.event == "centre":
            return eased(moment.t, 0.1)
        if not self.run.algorithm.preamble:  # the user's own code has no step for it
            return 1.0
        return float(moment.state.step > 0 or not (self.cloud.shift.any() or (self.cloud.scale != 1).any()))

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        slid = self._slid(moment)
        raw = widened(self._raw_box, aspect) if self._raw_equal else self._raw_box
        box = blend(raw, widened(self._box, aspect) if self._equal else self._box, slid**2)
        equal = self._equal if slid > 0.5 else self._raw_equal
        names = ["exact first axis", "exact second axis"]
        if self.columns:
            names = [(self.cloud.names if slid > 0.5 else self.data.columns)[column] for column in self.columns] + [""]
        notes = [UNEQUAL] if not equal and self.width > 1 else []
        if self.width > 2:
            notes.append(f"A shadow of {self.width:,} dimensions: w looks short when it leans out of this plane.")
        note, y_ticks = self.spell(moment, " ".join(notes)), () if self.width == 1 else None
        return Coordinates(box, names[0], names[1], equal, note, y_ticks=y_ticks, strip_rows=min(2, self.model.count))

    def spreads(self, moment: Moment) -> list[Spread]:
        """Of the axis that is being sought and, once that is a later one, of the first."""
        model, w = self.at(moment.shown), directions(self.axis(moment))
        if not w.any():
            return []
        variance = float(model.covariance.variance(w))
        axes = [(self._name(model), without(w, model.earlier[::-1]), variance)]
        if len(model.earlier):
            axes.insert(0, ("w₁", model.earlier[0], float(model.variances[0])))
        spreads = []
        for name, axis, variance in axes:
            places, deviation = self._strip_rows @ axis / self._reach, np.sqrt(max(variance, 0)) / self._reach
            words = f"{spread_name(self.cloud)} {moment.write(variance if deviation > 1e-7 else 0)}"
            colour: Colour = "accent" if name == axes[0 if moment.ended else -1][0] else "muted"
            spreads.append(
                Spread(self.spell(moment, name), places, deviation, "" if moment.concealed else words, colour)
            )
        return spreads

    def _removed(self, state: State) -> Floats:
        """The axes that have been taken out of the cloud. The last step puts them back, to show the result."""
        return self.at(state).earlier[: 0 if state.outcome else None]

    def _deflated_axes(self, state: State) -> Floats:
        """What to multiply a placed row by, to get the plot position of what is left of it."""
        return without(self.axes, self._removed(state)[::-1])

    def _cloud(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        slid, state, few = self._slid(moment), moment.state, self._few
        codes, dot = self.data.codes, viewport.marker_size(len(self._raw))
        labels = class_labels(self.data) or ("points",)
        few_codes = None if codes is None else codes[few]
        if slid == 0:
            return [Points(self._raw, codes, size=dot, labels=labels)]
        if slid < 1:
            xy = self._raw[few] + (self._placed[few] - self._raw[few]) * slid
            return [Points(xy, few_codes, size=dot, labels=labels)]
        removed, was_removed = len(self._removed(state)), len(self._removed(moment.before))
        if not removed and (not was_removed or moment.t == 1):
            return [Points(self._placed, codes, size=dot, labels=labels)]
        ghosts = Points(self._placed, colour="muted", size=dot * 0.8, alpha=0.22, labels=("before deflation",))
        if removed != was_removed and moment.t < 1:
            old, new = self._deflated_axes(moment.before), self._deflated_axes(state)
            xy = self._few_placed @ (old + (new - old) * eased(moment.t, 0.1)).T
            return [ghosts, Points(xy, few_codes, size=dot, labels=labels)]
        left = self._left.get(removed, lambda: self._few_placed @ self._deflated_axes(state).T)
        return [ghosts, Points(left, few_codes, size=dot, labels=labels)]

    def axis(self, moment: Moment) -> Floats:
        """The unit vector as it is in this frame. A finished one has lost what it shared with the earlier axes."""
        if moment.t == 1 and (model := self.at(moment.state)).done and directions(model.components[-1]).any():
            return unit(model.components[-1])
        if moment.state.event in ("update", "complete") and moment.weights.any() and np.isfinite(moment.weights).all():
            return unit(moment.weights)
        return np.asarray(moment.shown.weights)

    def stretched(self, moment: Moment, weights: Floats, back: bool = False) -> Floats:
        slid, shown = self._slid(moment), list(self.columns)
        if slid == 1 or not weights[shown].any() or not np.isfinite(weights).all():
            return weights
        stretch = self.cloud.scale[shown] * (1 - slid) + slid
        drawn = weights.astype(float)
        drawn[shown] = unit(drawn[shown] / stretch if back else drawn[shown] * stretch) * np.linalg.norm(drawn[shown])
        return drawn

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        state, box, w = moment.state, viewport.box, self.stretched(moment, self.axis(moment))
        radius, pivot = self._radius(moment, viewport), self.pivot(moment)
        marks = axis_lines(box)
        if radius:
            marks.append(Path(pivot + circle() * radius, "faint", 1.4))
        marks += self._trail(moment, box)
        cloud = self._cloud(moment, viewport)
        finite = bool(np.isfinite(w).all())
        settled = state.step > 0 and self._settled(moment)
        drops, feet = self._projections(moment, w, viewport) if finite and settled else ([], [])
        marks += drops + cloud
        marks += [self._shadow(_ORIGIN, axis, box, FOUND) for axis in self.at(state).earlier[:6]]
        marks += [self._shadow(pivot, axis, box, style) for axis, style in self._axes_shown(moment, w)]
        marks += feet + (self._arrows(moment, w, radius, viewport) if finite else [])
        if state.sample is not None:
            xy = self.cloud.place(self.data.X[[state.sample]]) @ self._deflated_axes(state).T
            marks.append(Rings(xy, text=f"point {self.data.row_number(state.sample):,}" if viewport.roomy else ""))
        return marks + self.picked(moment)

    def _settled(self, moment: Moment) -> bool:
        """Whether the cloud stands still, so that it can be projected."""
        collapsing = moment.t < 1 and len(self._removed(moment.state)) != len(self._removed(moment.before))
        return self._slid(moment) == 1 and not collapsing

    def _axes_shown(self, moment: Moment, w: Floats) -> Iterator[tuple[Floats, Path]]:
        """The axis, the exact answer and the guess, each with its style."""
        if np.isfinite(w).all():
            yield w, Path(_NOWHERE, "accent", 2.8, label="axis")
        if moment.look.exact and (exact := self.at(moment.state).exact_axis) is not None:
            yield self.stretched(moment, exact), Path(_NOWHERE, "exact", 2.2, "dot", label="exact answer")
        if (guess := self.guess(moment)) is not None:
            yield self.stretched(moment, guess), Path(_NOWHERE, "guess", 3, "dash", label="your guess")

    def _shadow(self, pivot: Floats, axis: Floats, box: Box, style: Path) -> Path:
        """An axis's line. It fades as the axis turns square to the plane, where its direction means nothing."""
        seen = self.axes @ axis
        alpha = style.alpha * min(1.0, 8 * float(np.linalg.norm(seen) / np.linalg.norm(axis)))
        return replace(style, xy=line_through(pivot, seen, box), alpha=alpha)

    def _name(self, model: Subspace) -> str:
        return subscripted("w", model.number) if model.number > 1 or model.done else "w"

    def _radius(self, moment: Moment, viewport: Viewport) -> float:
        """Of the unit circle as drawn: it is enlarged to be seen. 0 where the scales would squash it."""
        across, up = viewport.pixel
        return float(0.27 * min(size(viewport.box))) if abs(across / up - 1) < 0.02 else 0.0

    def _tip(self, vector: Floats, w: Floats, radius: float, viewport: Viewport) -> Floats:
        """Where a vector ends, on the scale on which w has length 1."""
        seen = self.axes @ vector
        if radius:
            return np.asarray(seen * radius)
        return np.asarray(seen * 0.27 * viewport.height / (np.hypot(*self.axes @ w / viewport.pixel) or np.inf))

    def _trail(self, moment: Moment, box: Box) -> list[Mark]:
        overview, state = moment.overview, moment.state
        if overview is None or state.event != "update" or state.outcome or moment.bare:
            return []
        earlier = overview.weights[(overview.step < state.step) & (overview.epoch == state.epoch)][::-1][:_TRAIL]
        styles = (Path(_NOWHERE, "muted", 1.1, alpha=0.55 * 0.72**age) for age in range(_TRAIL))
        return [self._shadow(_ORIGIN, w, box, style) for w, style in zip(earlier, styles, strict=False)]

    def _projections(self, moment: Moment, w: Floats, viewport: Viewport) -> tuple[list[Mark], list[Mark]]:
        """The drop from each point to the axis, and its foot. At the end they are the result: those on the first."""
        state, label = moment.state, "projections"
        if state.outcome and len(earlier := self.at(state).earlier):
            w, label = earlier[0], self.spell(moment, "projections on w₁")
        rows = self._few_placed[:: len(self._few_placed) // _MOST_DROPS + 1]
        feet = np.outer(rows @ without(w, self._removed(state)[::-1]), self.axes @ w)
        dots = Points(feet, colour="accent", size=5 if viewport.roomy else 3, labels=(label,))
        if len(self._raw) > MOST_MARKERS:
            return [], [dots]
        return [Segments(rows @ self._deflated_axes(state).T, feet, "accent", 1, 0.2)], [dots]

    def _arrows(self, moment: Moment, w: Floats, radius: float, viewport: Viewport) -> list[Mark]:
        model = self.at(moment.state)

        def tip(vector: Floats) -> Floats:
            return self._tip(vector, w, radius, viewport)

        marks: list[Mark] = []
        for number, axis in enumerate(model.earlier[:6], 1):
            marks.append(self.arrow(moment, _ORIGIN, self._tip(axis, axis, radius, viewport), subscripted("w", number)))
        if model.number == 2 and self.width == 2 and radius and abs(model.earlier[0] @ w) < 0.01:
            first, second = 0.13 * tip(model.earlier[0]), 0.13 * tip(w)
            marks.append(Path(np.array([first, first + second, second]), "ink", 1.6))
        if model.unnormalised is None or model.done or moment.bare or not np.isfinite(model.unnormalised).all():
            marks.append(self.arrow(moment, self.pivot(moment), self.pivot(moment) + tip(w), self._name(model)))
            if (handle := self.handle(moment, viewport)) is not None:
                marks.append(Rings(handle[1][None], "accent", 9, 2))
            return marks
        # A step far longer than w would leave the plot, so only its direction is kept.
        change = model.unnormalised - moment.before.weights
        if np.abs(change).max() > 1e3:
            change = 1e3 * unit(change)
        old, new = tip(moment.before.weights), tip(moment.before.weights + change)
        labels = [hint.label for hint in self.narrator.hints(moment.before, moment.state) if isinstance(hint, Change)]
        text = self.spell(moment, "".join(labels)) if moment.added else ""
        marks.append(Arrow(_ORIGIN, old, "muted"))
        marks.append(Arrow(old, old + (new - old) * moment.added, "cause", text=text, root=_ORIGIN, maths=True))
        if moment.moved > 0:
            # Out to where the step led, then back to the circle.
            swing, shrink = eased(moment.t, 0.5, 0.75), eased(moment.t, 0.75)
            end = old + (new - old) * swing if shrink == 0 else new + (tip(model.axis) - new) * shrink
            if shrink > 0:
                marks.append(Path(np.array([end, new]), "ink", 1.2, "dot"))
            marks.append(Arrow(_ORIGIN, end))
        return marks

    def positions(self, moment: Moment) -> Floats:
        return self._placed if self._slid(moment) else self._raw

    def describe(self, moment: Moment, row: int) -> str:
        model = self.at(moment.state)
        projection = model.projections(self.data.X[[row]])[0]
        words = f"projection on w: {moment.write(projection)}" if directions(model.axis).any() else ""
        return self.spell(moment, words)

    def surface(self, moment: Moment) -> Surface | None:
        if not self.fixed_plane or not self.columns:
            return None
        if self._slid(moment):
            return Surface.of(self.columns, self.cloud.shift, self.cloud.scale)
        return Surface.of(self.columns, np.zeros(self.width), np.ones(self.width))

    def handle(self, moment: Moment, viewport: Viewport) -> tuple[Floats, Floats] | None:
        movable = self.fixed_plane and moment.live and "start" in self.run.algorithm.options()
        if moment.state.updates or moment.state.epoch > 1 or not movable:
            return None
        w, pivot = self.stretched(moment, moment.state.weights), self.pivot(moment)
        return pivot, pivot + self._tip(w, w, self._radius(moment, viewport), viewport)

    def aimed(self, tail: Floats, tip: Floats) -> Floats | None:
        return unit(w) if self.fixed_plane and (w := (tip - tail) @ self.axes).any() else None

    def sketched(self, start: Floats, end: Floats) -> Floats | None:
        return self.aimed(_ORIGIN, end - start)

    def judge(self, moment: Moment, guess: Floats) -> str:
        variance = float(self.cloud.whole.variance(unit(guess)))
        share = variance / (self.cloud.total or 1)
        return f"Your axis has {spread_name(self.cloud)} {moment.write(variance)}, which is {share:.1%} of all."
