"""The covariance matrix C beside its ellipse, and w beside Cw as they come into line."""

from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from linviz.data import Floats, subscripted
from linviz.models import Subspace
from linviz.numerics.covariance import Covariance
from linviz.numerics.vectors import degrees_from, directions, without
from linviz.views.geometry import circle, in_sight, widened
from linviz.views.marks import Arrow, Colour, Mark, Path, Picture, Points, Segments, Text
from linviz.views.principal_plane import FIRST_PLANE, Places, plane_of
from linviz.views.scatter import column_axes
from linviz.views.scores import present_axis
from linviz.views.text_widths import fitted, text_width
from linviz.views.view import Coordinates, Memo, Moment, View, Viewport, sentences

# The cloud is scaled to fill the square from −1 to 1, and the matrix stands to the left of it.
_BOX = (-3.3, 1.05, -1.05, 1.05)
_LEFT, _RIGHT, _TOP, _MOST_HEIGHT = -2.65, -1.15, 0.78, 1.05  # of the matrix
_ORIGIN = np.zeros(2)
_MOST_POINTS, _MOST_COLUMNS = 600, 64
_IN_LINE = 0.01  # degrees


class _Scene(NamedTuple):
    """What stays the same while one axis is sought."""

    C: Covariance
    places: Places
    axes: Floats  # of the plane
    points: Floats
    ellipse: Floats
    radius: float  # its longer half
    largest: float  # the variance along that
    matrix: Floats


class CovarianceView(View[Subspace]):
    needs, uses_overview = Subspace, False
    offers: ClassVar = {"covariance": "Covariance, w and C w"}

    def prepare(self) -> None:
        X = self.run.data.X
        self._rows, self._width = self.model.cloud.place(X[:: len(X) // _MOST_POINTS + 1]), X.shape[1]
        self._scenes: Memo[_Scene] = Memo()

    def scene(self, moment: Moment) -> _Scene:
        """At the end, the axes that were taken out are put back."""
        model, whole = self.at(moment.shown), moment.shown.outcome is not None
        return self._scenes.get(1 if whole else model.number, lambda: self._set(self.model if whole else model))

    def _set(self, model: Subspace) -> _Scene:
        C, width = model.covariance, self._width
        places = plane_of(model) if width > 2 else FIRST_PLANE
        axes = model.cloud.whole.exact_axes[list(places)] if width > 2 else column_axes(places[:width], width)
        variances, ways = np.linalg.eigh(C.times_each(axes) @ axes.T)
        halves, points = 2 * np.sqrt(variances.clip(min=0)), without(self._rows, model.earlier) @ axes.T
        # In two columns the scale stays as it was, so that deflation is seen to flatten the cloud.
        kept = self._rows if width <= 2 or C.used_up else points
        extent = max(float(np.abs(kept).max()), float(halves[1])) or 1.0
        entries = C.times_each(np.eye(min(width, _MOST_COLUMNS), width))[:, :_MOST_COLUMNS]
        entries[np.abs(entries) < 1e-12 * np.abs(entries).max()] = 0
        ellipse = circle() * halves @ ways.T / extent
        return _Scene(C, places, axes, points / extent, ellipse, halves[1] / extent, variances[1], entries)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        scene, notes = (
            self.scene(moment),
            [self.spell(moment, "The ellipse is at two deviations. w and C w are not to one scale.")],
        )
        if self._width > 2:
            notes.append(f"All are seen on exact axes {scene.places[0] + 1} and {scene.places[1] + 1}.")
        if self._width > _MOST_COLUMNS:
            notes.append(f"Of C, the first {_MOST_COLUMNS} columns are shown.")
        return Coordinates(widened(_BOX, aspect), equal=True, note=sentences(*notes), x_ticks=(), y_ticks=())

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        scene, model = self.scene(moment), self.at(moment.shown)
        vectors = {subscripted("w", model.number) if model.number > 1 else "w": directions(present_axis(moment))}
        if moment.shown.outcome and len(model.components):
            vectors = {subscripted("w", k): axis for k, axis in enumerate(model.components[:2], 1)}
        vectors = {self.spell(moment, name): vector for name, vector in vectors.items()}
        return [
            Segments(-np.eye(2), np.eye(2), "faint"),
            Points(scene.points, colour="muted", size=0.7 * viewport.marker_size(len(scene.points)), alpha=0.5),
            Path(scene.ellipse, "accent", 1.6, fill=0.08, label="the ellipse of C"),
            *self._matrix(scene, moment, viewport),
            *self._arrows(scene, vectors, moment, viewport),
            *self._numbers(scene, vectors, moment, viewport),
        ]

    def _arrows(self, scene: _Scene, vectors: dict[str, Floats], moment: Moment, viewport: Viewport) -> list[Mark]:
        """At its longest, Cw reaches the end of the ellipse. w is drawn shorter, so that both can be seen in line."""
        reach = max(scene.radius, 0.7)
        arrows = []
        for name, w in vectors.items():
            stretched = scene.axes @ scene.C.times_each(w[None])[0] / (scene.largest or 1)
            if not moment.concealed:
                arrows.append(Arrow(_ORIGIN, stretched * reach, "cause", 3.6, text=f"C {name}", maths=True))
            arrows.append(Arrow(_ORIGIN, scene.axes @ w * 0.6 * reach, "ink", 2, text=name, maths=True))
        return [arrow if viewport.roomy else replace(arrow, text="") for arrow in arrows]

    def _matrix(self, scene: _Scene, moment: Moment, viewport: Viewport) -> list[Mark]:
        count, names = len(scene.matrix), self.run.data.columns
        cell = np.array([_RIGHT - _LEFT, min(0.3 * count, _MOST_HEIGHT)]) / count
        shades = 0.45 * scene.matrix / (np.abs(scene.matrix).max() or 1)
        marks: list[Mark] = [Picture(shades, (_LEFT, _RIGHT, _TOP - count * cell[1], _TOP), "signed")]
        across, up = cell / viewport.pixel
        if up < 13:
            return marks
        x, y = _LEFT + (np.arange(count) + 0.5) * cell[0], _TOP - (np.arange(count) + 0.5) * cell[1]
        rows, columns = in_sight(y, *viewport.box[2:], cell[1]), in_sight(x, *viewport.box[:2], cell[0])
        texts = {(i, j): moment.write(scene.matrix[i, j]) for i in rows for j in columns}
        if max(map(text_width, texts.values()), default=0) < across - 2:
            marks += [Text((x[j], y[i]), text, "ink") for (i, j), text in texts.items()]
        if viewport.roomy:
            room = int((_LEFT - _BOX[0]) / viewport.pixel[0]) - 6
            marks += [Text((_LEFT - 0.03, y[i]), fitted(names[i], room), align=(1, 0.5)) for i in rows]
            marks += [Text((x[j], _TOP), fitted(names[j], int(across) - 4), align=(0.5, 1.1)) for j in columns]
        return marks

    def _numbers(self, scene: _Scene, vectors: dict[str, Floats], moment: Moment, viewport: Viewport) -> list[Mark]:
        """A title over the matrix, and under it how Cw stands to w."""
        write, whole = moment.write, scene.C is self.model.covariance
        lines: list[tuple[str, Colour, bool]] = []
        for name, w in vectors.items():
            if moment.concealed:
                lines.append((f"{name} = {write.vector(w)}", "ink", False))
                continue
            stretched = scene.C.times_each(w[None])[0]
            if len(vectors) == 1 and viewport.roomy:
                lines.append((f"{name} = {write.vector(w)}", "ink", False))
                lines.append((f"C{name} = {write.vector(stretched)}", "cause", False))
            variance = float(scene.C.variance(w))
            angle = degrees_from(stretched, w[None]) if np.abs(stretched).max() > 1e-12 * scene.C.norm else 0
            verdict = f"= {write(variance)} {name}" if angle < _IN_LINE else f"is {write.degrees(angle)} from {name}"
            lines.append((f"C{name} {verdict}", "ink", True))
        top, room = _TOP - min(0.3 * len(scene.matrix), _MOST_HEIGHT), int((-0.9 - _BOX[0]) / viewport.pixel[0])
        marks: list[Mark] = [
            Text((_RIGHT, top - (6 + 18 * place) * viewport.pixel[1]), fitted(text, room, bold), colour, (1, 0), bold)
            for place, (text, colour, bold) in enumerate(lines)
        ]
        kind = "covariance" if self.model.cloud.centred else "mean products, not centred"
        title = f"C: the {kind}" + ("" if whole else " of what is left")
        above = max(1.05, _TOP + 32 * viewport.pixel[1])  # clear of the columns' names, however narrow the plot
        return [*marks, Text((_RIGHT, above), title, "ink", (1, 0), True)] if viewport.roomy else marks
