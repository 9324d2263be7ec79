"""Points that were not learned from, drawn over any plot of the rows: those with no label, and one placed by hand."""

from contextlib import suppress
from typing import Any

import numpy as np

from linviz.data import Dataset, Floats
from linviz.data.moments import deviations
from linviz.errors import InputError
from linviz.narration.prediction import arithmetic
from linviz.numerics.vectors import directions
from linviz.views.axis import AxisView
from linviz.views.boundary import BoundaryView
from linviz.views.geometry import middle
from linviz.views.look import Look
from linviz.views.marks import Mark, Points, Rings, Segments, Text
from linviz.views.scores import ScoresView
from linviz.views.text_widths import fitted
from linviz.views.view import Moment, View, Viewport

_OF_THE_ROWS = ("data", "principal", "across", "margin", "3d", "scores", "biplot")
_MOST_DRAWN = 400  # rows with no label: each is predicted afresh in every frame
_LINE = 18  # pixels


def placed_point(look: Look, data: Dataset) -> Floats | None:
    """The look's new point, if it suits the data."""
    point = look.point
    return None if isinstance(point, str) or len(point) != len(data.columns) else np.array(point)


def drawn_unlabelled(view: View[Any]) -> Floats:
    data = view.run.data
    return data.X[:0] if data.unlabelled is None else data.unlabelled.X[:: len(data.unlabelled.X) // _MOST_DRAWN + 1]


def _axes(view: AxisView, moment: Moment) -> Floats | None:
    """What a placed row is multiplied by, once the plot shows the rows so."""
    if isinstance(view, ScoresView):
        return view.mapping(moment)
    centred = moment.before.step >= view.run.algorithm.preamble or (moment.state.step > 0 and moment.t == 1)
    return view.axes if centred and view.fixed_plane else None


def positions(view: View[Any], moment: Moment, raw: Floats) -> Floats | None:
    """Where rows in the data's own units are drawn, if this frame has a place for them."""
    if view.name not in _OF_THE_ROWS:
        return None
    if isinstance(view, BoundaryView):
        return view.plane_at(moment).project(view.problem.place(raw))
    if not isinstance(view, AxisView):
        return None
    if (axes := _axes(view, moment)) is not None:
        return view.cloud.place(raw) @ axes.T
    return raw @ view.axes.T if view.name == "data" and not moment.state.step else None


def row_at(view: View[Any], moment: Moment, xy: Floats) -> Floats | None:
    """The row that lies in the plot's plane at this place, rounded to a few digits of each column's spread."""
    if view.name not in _OF_THE_ROWS or view.turnable:
        return None
    if isinstance(view, BoundaryView):
        plane, problem = view.plane_at(moment), view.problem
        placed = plane.origin + xy @ plane.axes
        raw = (placed if problem.axes is None else placed @ problem.axes) * problem.scale + problem.shift
    elif isinstance(view, AxisView) and (axes := _axes(view, moment)) is not None:
        raw = xy @ axes * view.cloud.scale + view.cloud.shift
    else:
        return None
    return rounded(raw, view.run.data.X)


def rounded(row: Floats, X: Floats) -> Floats:
    spreads = deviations(X[:: len(X) // 200 + 1].var(axis=0))
    decimals = (2 - np.floor(np.log10(spreads))).astype(int).tolist()
    return np.array([round(value, places) + 0.0 for value, places in zip(row.tolist(), decimals, strict=True)])


def new_point_marks(view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
    if view.name not in _OF_THE_ROWS or not isinstance(view, BoundaryView | AxisView):
        return []
    marks: list[Mark] = []
    if len(rows := drawn_unlabelled(view)):
        size = viewport.marker_size(len(view.data.X) + len(rows))
        marks += _markers(view, moment, rows, size, 1.4, "no label")
    if (point := placed_point(moment.look, view.data)) is not None:
        marks += _markers(view, moment, point[None], 12 if viewport.roomy else 7, 2.6, "new point")
        marks += _working(view, moment, viewport, point) if viewport.roomy and not moment.concealed else []
    return marks


def _markers(
    view: BoundaryView | AxisView, moment: Moment, raw: Floats, size: float, width: float, label: str
) -> list[Mark]:
    """Ringed, and in the shape and colour of the class that is predicted, or else with a drop to the axis."""
    if (xy := positions(view, moment, raw)) is None:
        return []
    marks: list[Mark] = []
    codes = np.full(len(xy), -1)  # for no class
    if isinstance(view, BoundaryView):
        with suppress(InputError):  # the run has diverged
            codes = codes if moment.concealed else view.at(moment.shown).classify(raw).astype(int)
    elif view.fixed_plane and _axes(view, moment) is not None:
        w = directions(view.axis(moment))
        feet = np.outer(view.at(moment.state).with_weights(w).projections(raw), view.axes @ w)
        marks.append(Segments(xy, feet, "guess", 0.6 * width))
    known = codes >= 0
    marks += [Points(xy[~known], None, "guess", size)] if not known.all() else []
    marks += [Points(xy[known], codes[known], size=size)] if known.any() else []
    return [*marks, Rings(xy, "guess", 0.5 * size + 3.5, width, label=label)]


def _working(view: View[Any], moment: Moment, viewport: Viewport, point: Floats) -> list[Mark]:
    """The arithmetic, on the left, and at the top or the bottom: whichever is further from the point."""
    lines, xy = arithmetic(view.at(moment.shown), point, moment.write), positions(view, moment, point[None])
    below = xy is None or xy[0, 1] > middle(viewport.box)[1]
    top = 6 + _LINE * len(lines) if below else viewport.height - 6
    marks: list[Mark] = []
    for place, line in enumerate(lines):
        at, last = viewport.box[::2] + viewport.pixel * (9, top - _LINE * place), place == len(lines) - 1
        start, equals, result = line.rpartition(" = ")  # a line that is too long loses terms, and not its result
        text = fitted(start, int(viewport.width) - 30 - 8 * len(result), last) + equals + result
        marks.append(Text(at, fitted(text, int(viewport.width), last), "ink", (0, 0), bold=last, plate=True))
    return marks
