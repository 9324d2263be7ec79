"""The picture of a fit to real numbers: the targets, what is predicted for them, and the residuals between."""

from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.engine import Run
from linviz.models import Regression
from linviz.views.geometry import box_around, size
from linviz.views.marks import MOST_MARKERS, Box, Colour, Mark, Path, Points, Rings, Segments
from linviz.views.scatter import Scatter
from linviz.views.view import Coordinates, Moment, Viewport, caption, sample_note

_MOST_RESIDUALS = 400


class FitView(Scatter[Regression]):
    """With one column, the target against it and the fitted line. With more, the target against the prediction."""

    needs, fixed_plane = Regression, False

    @classmethod
    def titles(cls, run: Run, model: Regression) -> dict[str, str]:
        line = {"fit": "Data and fitted line"} if model.data.X.shape[1] == 1 else {}
        return line | {"predicted": "Target against prediction"}

    def prepare(self) -> None:
        self.data, self._targets = self.model.data, self.model.targets
        self._best, self._is_line = self.run.stepper.best_fit, self.name == "fit"
        self._some = slice(None, None, -(-len(self._targets) // MOST_MARKERS))
        if self._is_line:
            self._box = box_around(np.column_stack([self.data.X[:, 0], self._targets]), 0.12)
        else:
            # Room for the first predictions too, unless they are so far off that the targets would be a speck.
            ends = np.array([self._targets.min(), self._targets.max()])
            reach = ends + np.array([-2, 2]) * np.ptp(ends)
            first = np.clip(np.nan_to_num(self.model.predict(self.data.X[self._some])), *reach)
            across = np.r_[ends, first.min(), first.max()]
            self._box = box_around(np.column_stack([across, np.tile(ends, 2)]), 0.08)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        note = sample_note(len(self._targets[self._some]), len(self._targets))
        return Coordinates(self._box, self.data.columns[0] if self._is_line else "prediction", "target", note=note)

    def _placed(self, model: Regression, rows: Any) -> tuple[Floats, Floats]:
        """Where these rows are drawn, and where the other ends of their residuals are."""
        predicted = _drawable(model.predict(self.data.X[rows]), self._box)
        across = self.data.X[rows, 0] if self._is_line else predicted
        return np.column_stack([across, self._targets[rows]]), np.column_stack([across, predicted])

    def positions(self, moment: Moment) -> Floats:
        return self._placed(self.at(moment.shown), slice(None))[0]

    def describe(self, moment: Moment, row: int) -> str:
        predicted, target = self.at(moment.state).predict(self.data.X[[row]])[0], self._targets[row]
        values = {"target": target, "predicted": predicted, "residual": target - predicted}
        return "\n".join(f"{name}: {moment.write(value)}" for name, value in values.items())

    def tip(self, moment: Moment, row: int) -> str:
        """Without the class, which only stands in for the target."""
        tip, codes = super().tip(moment, row), self.data.codes
        return tip if codes is None else tip.replace(f"\n{self.data.label}: {self.data.classes[codes[row]]}", "", 1)

    def line(self, model: Regression, viewport: Viewport, colour: Colour, *style: Any, **words: Any) -> list[Mark]:
        """Where the plot is of the data's one column."""
        x = np.array(viewport.box[:2])
        y = model.predict(x[:, None]) if self._is_line else np.full(2, np.nan)
        if not np.isfinite(y).all():
            return []
        # A diverging line is cut to the plot, which keeps its slope true where its ends could not be drawn.
        reach = np.array(viewport.box[2:]) + np.array([-1, 1]) * size(viewport.box)[1]
        cut = np.clip(y, *reach)
        if y[0] != y[1]:
            x = x[0] + (cut - y[0]) / (y[1] - y[0]) * (x[1] - x[0])
        return [Path(np.column_stack([_drawable(x, viewport.box), cut]), colour, *style, **words)]

    @np.errstate(all="ignore")
    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        model, state = self.model.with_weights(moment.weights), moment.state
        xy, fitted = self._placed(model, self._some)
        marks: list[Mark] = []
        if np.isfinite(model.parameters).all():
            few = slice(None, None, -(-len(xy) // _MOST_RESIDUALS))
            marks.append(Segments(xy[few], fitted[few], "cause", 1, 0.4))
        if self._is_line or np.isfinite(model.parameters).all():
            marks.append(Points(xy, size=viewport.marker_size(len(xy)), labels=("targets",)))
        if not self._is_line:
            diagonal = np.column_stack([viewport.box[:2], viewport.box[:2]])
            marks.append(Path(diagonal, "ink", 2, label="prediction = target"))
        if moment.look.exact and self._best is not None:
            marks += self.line(self._best, viewport, "exact", 2.2, "dot", label="least squares")
        if moment.before is not state:
            marks += self.line(self.at(moment.before), viewport, "muted", 1.6, "dash", label="before")
        marks += self.line(model, viewport, "ink", 2.8 if viewport.roomy else 2, label="fit")
        if state.sample is not None:
            text = f"point {self.data.row_number(state.sample):,}" if viewport.roomy else ""
            marks.append(Rings(self._placed(model, [state.sample])[0], "cause", 14 if viewport.roomy else 7, text=text))
        error = moment.write(self.at(moment.shown).squared_error)
        if self._is_line and not _crosses(model, viewport):
            marks.append(caption(viewport, "The fit is out of view", "muted", 1, right=False))
        return [*marks, caption(viewport, f"mean squared error {error}", right=False), *self.picked(moment)]


def _crosses(model: Regression, viewport: Viewport) -> bool:
    ends = model.predict(np.array(viewport.box[:2])[:, None])
    return bool(ends.min() <= viewport.box[3] and ends.max() >= viewport.box[2])


def _drawable(values: Floats, box: Box) -> Floats:
    """Far outside the plot, but not so far that a painter overflows."""
    far = 1e3 * float(size(box).max()) + max(map(abs, box))
    return np.clip(np.nan_to_num(values, nan=far), -far, far)
