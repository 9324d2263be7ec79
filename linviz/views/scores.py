"""What PCA makes of the rows: the axes that it has at a moment, the scores, and the rows rebuilt from those."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from linviz.data import Floats, counted
from linviz.models import Subspace
from linviz.narration.axes import spread_name
from linviz.numerics.covariance import Cloud
from linviz.numerics.vectors import directions, without
from linviz.views.axis import AxisView
from linviz.views.axis_pair import AxisPair
from linviz.views.geometry import axis_lines, blend, box_around, widened
from linviz.views.marks import Mark, Points, Segments
from linviz.views.scatter import UNEQUAL, class_labels, column_axes
from linviz.views.view import Coordinates, Memo, Moment, Viewport, caption, sample_note, sentences

_MOST_LINKS = 300  # lines from rows to their rebuilt places


def signed_like(axis: Floats, w: Floats) -> Floats:
    """w and −w are the same axis: this is the one that is nearer to w."""
    return -axis if axis @ w < 0 else axis


def present_axis(moment: Moment) -> Floats:
    """The axis that is being sought. It eases within a component, but not from one to the next."""
    return moment.weights if moment.before.epoch == moment.state.epoch else np.asarray(moment.shown.weights)


def basis(moment: Moment, model: Subspace) -> Floats:
    """The finished axes of the model that is shown, and last the part of the present one that is square to them."""
    new = without(directions(present_axis(moment)), model.earlier)
    return np.vstack([model.earlier, directions(new * (np.abs(new).max() > 1e-9))])


def kept_by(axes: Floats, cloud: Cloud) -> str:
    total = cloud.whole.measured_total
    share = float(cloud.whole.variance(axes).sum()) / total if total else 1.0
    return f"{counted(len(axes), 'axis keeps', 'axes keep')} {share:.1%}"


class _MappedView(AxisView):
    """Each placed row is drawn at its product with two vectors, which change as the run goes on."""

    fixed_plane = False

    def basis(self, moment: Moment) -> Floats:
        return basis(moment, self.at(moment.shown))

    def _lay_out(self) -> None:
        self.guess_size = 0
        self._seen_few: Memo[Floats] = Memo()
        self._positions: Memo[Floats] = Memo()

    def mapping(self, moment: Moment) -> Floats:
        raise NotImplementedError

    def _dots(self, moment: Moment, viewport: Viewport) -> Points:
        mapping = self.mapping(moment)
        xy = self._seen_few.get(mapping.tobytes(), lambda: self._few_placed @ mapping.T)
        codes = None if self.data.codes is None else self.data.codes[self._few]
        return Points(xy, codes, size=viewport.marker_size(len(xy)), labels=class_labels(self.data))

    def _note(self, words: str, equal: bool) -> str:
        unequal = UNEQUAL if not equal and self.width > 1 else ""
        return sentences(words, unequal, sample_note(len(self._few_placed), len(self.data.X)))

    def positions(self, moment: Moment) -> Floats:
        mapping = self.mapping(moment)
        return self._positions.get(mapping.tobytes(), lambda: self._seen(mapping))


class ScoresView(_MappedView):
    offers: ClassVar = {"scores": "Scores"}

    @property
    def column_names(self) -> list[str]:
        return self.pair.choices

    def _lay_out(self) -> None:
        super()._lay_out()
        self.pair = AxisPair(self.model, self.look)
        self.columns, self._flat = self.pair.places, self.model.count == 1
        rows, exact = self._few_placed, self.cloud.whole.exact_axes
        if not self.cloud.shift.any():  # uncentred, the first axis heads for the mean
            exact = np.linalg.svd(rows[:: len(rows) // 200 + 1], full_matrices=False).Vh
        extent = 1.15 * np.abs(rows @ exact.take([0, self.columns[0], self.columns[-1]], 0, mode="clip").T).max(axis=0)
        wide = float(extent.max()) or 1.0
        across, up = (float(side) if side > 1e-9 * wide else wide for side in extent[1:])
        # Until the earlier axes are taken out, a score can be as large as the first.
        self._wide_box, self._box = (-wide, wide, -wide, wide), (-across, across, -up, up)
        self._equal = not self._flat and self.look.wants_equal(self._box)

    def mapping(self, moment: Moment) -> Floats:
        return self.pair.among(self.basis(moment))

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        was, now = self.pair.all_begun(moment.before.epoch), self.pair.all_begun(moment.state.epoch)
        box = blend(self._wide_box, self._box, was + (now - was) * moment.moved)
        box = widened(box, aspect) if self._equal else box
        if self._flat:
            return Coordinates(box, self.spell(moment, "score on w₁"), note=self._note("", True), y_ticks=())
        across, up = (self.spell(moment, f"score on {name}") for name in self.pair.names)
        remark = self.spell(moment, self.pair.remark(self.at(moment.state)))
        return Coordinates(box, across, up, self._equal, self._note(remark, self._equal))

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        return [*axis_lines(viewport.box), self._dots(moment, viewport), *self.picked(moment)]

    def describe(self, moment: Moment, row: int) -> str:
        return f"scores: {moment.write.vector(self.basis(moment) @ self.cloud.place(self.data.X[row]))}"


class ReconstructionView(_MappedView):
    """From the axes that the run has so far, so the timeline chooses k."""

    offers: ClassVar = {"reconstruction": "Rows rebuilt from the axes"}

    def _lay_out(self) -> None:
        super()._lay_out()
        self.columns = self.look.columns(self.width)
        self.axes = column_axes(self.columns, self.width)
        self._originals = self._few_placed @ self.axes.T
        self._box = box_around(self._originals, 0.15)
        self._equal = self.width > 1 and self.look.wants_equal(self._box)

    def mapping(self, moment: Moment) -> Floats:
        def rebuilding(at: Moment) -> Floats:
            axes = self.basis(at)
            return np.asarray(self.axes @ axes.T @ axes)

        if moment.before.epoch == moment.state.epoch:
            return rebuilding(moment)
        old, new = (rebuilding(Moment(state, state, moment.look, None)) for state in (moment.before, moment.state))
        return old + (new - old) * moment.moved

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        names = [*(self.cloud.names[column] for column in self.columns), ""]
        note = self._note("Each row is rebuilt from its scores on the axes so far.", self._equal)
        box = widened(self._box, aspect) if self._equal else self._box
        return Coordinates(box, names[0], names[1], self._equal, note, y_ticks=() if self.width == 1 else None)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        dots, some = self._dots(moment, viewport), slice(None, None, len(self._originals) // _MOST_LINKS + 1)
        kept = kept_by(self.basis(moment), self.cloud)
        return [
            Segments(self._originals[some], dots.xy[some], "muted", 1, 0.25),
            Points(self._originals, colour="muted", size=0.75 * dots.size, alpha=0.35, labels=("as given",)),
            replace(dots, labels=dots.labels or ("rebuilt",)),
            caption(viewport, f"{kept} of the {spread_name(self.cloud)}" if viewport.roomy else kept, right=False),
            *self.picked(moment),
        ]

    def describe(self, moment: Moment, row: int) -> str:
        lost = without(self.cloud.place(self.data.X[row]), self.basis(moment))
        return f"distance from its rebuilt self: {moment.write(float(np.linalg.norm(lost)))}"
