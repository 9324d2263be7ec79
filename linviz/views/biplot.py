"""The columns as arrows in the plane of two axes: among the rows, or alone in the correlation circle."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from linviz.data import Floats, Ints
from linviz.models import Subspace
from linviz.numerics.contributions import column_figures, row_figures
from linviz.views.axis_pair import AxisPair
from linviz.views.geometry import axis_lines, circle, widened
from linviz.views.marks import Arrow, Labels, Mark, Path, Rings
from linviz.views.scores import ScoresView, basis
from linviz.views.text_widths import fitted
from linviz.views.view import Coordinates, Memo, Moment, View, Viewport, caption, sentences

_ORIGIN = np.zeros(2)
_MOST_ARROWS = 20
_MOST_NAMES = 120  # of rows, that are tried in one picture
_CROWD = 70  # with more rows than this, some names are sure to be hidden
_LONGEST_NAME = 170  # pixels


def _longest(tips: Floats) -> Ints:
    """The columns that get an arrow, the longest first."""
    return np.argsort(-np.hypot(*tips.T), kind="stable")[:_MOST_ARROWS]


def _arrows(tips: Floats, names: list[str], viewport: Viewport) -> list[Mark]:
    room, width = (_LONGEST_NAME, 1.8) if viewport.roomy else (80, 1.2)
    return [Arrow(_ORIGIN, tips[j], "cause", width, text=fitted(names[j], room, True)) for j in _longest(tips).tolist()]


def _some_arrows(width: int) -> str:
    return f"Only the {_MOST_ARROWS} longest of {width:,} are drawn." if width > _MOST_ARROWS else ""


class BiplotView(ScoresView):
    offers: ClassVar = {"biplot": "Biplot"}

    def _lay_out(self) -> None:
        super()._lay_out()
        exact = self.pair.among(self.cloud.whole.exact_axes[: self.model.count])
        # One round factor for the whole run, with which the final arrows fill most of the plot.
        room = 0.9 / max(np.abs(exact).max(axis=1) / self._box[1::2])
        power = 10.0 ** np.floor(np.log10(room))
        self.stretch = float(np.floor(2 * room / power) / 2 * power)
        self._drawn: Memo[list[Mark]] = Memo()

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        coordinates, labels = super().coordinates(moment, aspect), self.pair.labels(self.mapping(moment), "score on")
        arrows = f"An arrow is a column's loadings × {moment.write(self.stretch)}."
        note = sentences(arrows, _some_arrows(self.width), coordinates.note)
        across, up = (self.spell(moment, label) for label in labels[:2])
        return replace(coordinates, x_label=across, y_label=up, note=note)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        # Most steps turn an axis too little to be seen, and the names need not be placed again while those play.
        axes = self.mapping(moment).round(3) if moment.hurried and not moment.look.row else self.mapping(moment)
        key = axes.tobytes(), viewport, moment.hurried, moment.look.row, moment.look.digits
        return [*self._drawn.get(key, lambda: self._marks(moment, viewport))]

    def _marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        dots = self._dots(moment, viewport)
        dots = replace(dots, size=min(dots.size, 6)) if self.data.row_names else dots
        marks = [*axis_lines(viewport.box), dots]
        if (row := self.data.row_of(moment.look.row)) is not None:
            scores = self.mapping(moment) @ self.cloud.place(self.data.X[row])
            name = fitted(self.data.row_names[row] if self.data.row_names else "", _LONGEST_NAME)
            text = f"{name or f'Row {moment.look.row:,}'}: {moment.write.vector(scores[: len(self.columns)])}"
            marks += [Rings(scores[None], "guess", 6, 2), caption(viewport, text, "guess", right=False)]
        marks += _arrows(self.mapping(moment).T * self.stretch, self.data.columns, viewport)
        return [*marks, self._names(dots.xy, moment, viewport)] if self.data.row_names and viewport.roomy else marks

    def _names(self, xy: Floats, moment: Moment, viewport: Viewport) -> Labels:
        """If not all can be tried, the rows furthest out have their names: they are the ones that shape the axes."""
        assert self.data.row_names is not None
        seen = np.flatnonzero(((xy > viewport.box[::2]) & (xy < viewport.box[1::2])).all(axis=1))
        tried = seen[np.argsort(np.hypot(*(xy[seen] / viewport.pixel).T))[-_MOST_NAMES:]]
        # Where all may fit, the crowded middle needs the first choice. Otherwise the edge should have it.
        tried = tried if len(seen) <= _CROWD else tried[::-1]
        rows, names = range(len(self.data.X))[self._few], self.data.row_names
        texts = [fitted(names[rows[at]], _LONGEST_NAME) for at in tried.tolist()]
        far = len(seen) <= _CROWD and not moment.hurried  # lines that jumped about would only distract
        return Labels(xy[tried], texts, "ink", 5.5, optional=True, far=far, size=11, out_of=len(seen))

    def describe(self, moment: Moment, row: int) -> str:
        figures = row_figures(self.cloud, self.mapping(moment), self.data.X, [row])
        write, by_axis = moment.write, zip(self.pair.names, *(values[:, 0] for values in figures), strict=False)
        return "\n".join(
            f"{self.spell(moment, name)}: score {write(score)}, contribution {write(contribution)}%, cos² {write(cos2)}"
            for name, score, contribution, cos2 in by_axis
        )


class ColumnsView(View[Subspace]):
    """Of the columns and a pair of axes. It offers the choice of axes as a plot of the rows offers its columns."""

    needs, uses_overview = Subspace, False

    def prepare(self) -> None:
        self.pair = AxisPair(self.model, self.look)
        self.columns, self.column_names = self.pair.places, self.pair.choices

    def axes(self, moment: Moment) -> Floats:
        return self.pair.among(basis(moment, self.at(moment.shown)))


class CircleView(ColumnsView):
    offers: ClassVar = {"circle": "Correlation circle"}

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        labels = self.pair.labels(self.axes(moment), "correlation with")
        meaning = "An arrow is a column. It reaches the circle if these axes hold all its variance."
        note = sentences(meaning, _some_arrows(len(self.model.axis)), self.pair.remark(self.at(moment.state)))
        across, up, note = (self.spell(moment, text) for text in (*labels[:2], note))
        return Coordinates(widened((-1.15, 1.15, -1.15, 1.15), aspect), across, up, True, note)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        tips = column_figures(self.model.cloud, self.axes(moment)).correlation.T
        arrows = _arrows(tips, self.run.data.columns, viewport)
        return [*axis_lines(viewport.box), Path(circle(), "muted", 1.2, alpha=0.6), *arrows]
