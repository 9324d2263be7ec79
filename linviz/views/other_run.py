"""Another run's boundary or axis, drawn in the view of this one."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.algorithms.parts.axes import AxisStepper
from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.data.dataset import Floats
from linviz.data.problem import Problem
from linviz.engine.stepper import Stepper
from linviz.views.axis import AxisView
from linviz.views.boundary import BoundaryView
from linviz.views.geometry import line_through, middle, size
from linviz.views.marks import MOST_MARKERS, Colour, Mark, Path, Rings, Text
from linviz.views.plane import Plane
from linviz.views.view import Moment, View, Viewport

_OF_THE_DATA = ("data", "principal", "across", "margin")  # the views that are a plane through the rows


def can_overlay(view: View, other: Stepper[Any]) -> bool:
    if view.name not in _OF_THE_DATA or not isinstance(view, BoundaryView | AxisView):
        return False
    if other.data.columns != view.data.columns:
        return False
    if isinstance(view, AxisView):
        return isinstance(other, AxisStepper) and np.array_equal(other.cloud.scale != 1, view.cloud.scale != 1)
    if not isinstance(other, ClassifierStepper) or not other.one_line:
        return False
    return not other.problem.lift or _placed_alike(view.problem, other.problem)


def model_at(stepper: Stepper[Any], moment: Moment) -> Floats:
    """The weights that stand for a run in this frame."""
    if isinstance(stepper, ClassifierStepper) and not stepper.predicts_with_weights:
        return stepper.model(moment.shown)
    return np.asarray(moment.weights if moment.state.event == "update" else moment.shown.weights)


@np.errstate(all="ignore")
def other_run_marks(
    view: View,
    moment: Moment,
    viewport: Viewport,
    other: Stepper[Any],
    weights: Floats,
    name: str,
    colour: Colour,
    place: int = 0,
) -> list[Mark]:
    """A dashed line with its name on it. Lines with different `place` have their names apart."""
    if not can_overlay(view, other) or not np.isfinite(weights).all() or not weights.any():
        return []
    weights = weights / np.abs(weights).max()
    marks: list[Mark] = []
    if isinstance(view, AxisView):
        xy = line_through(np.zeros(2), view.axes @ view.stretched(moment, weights), viewport.box)
    else:
        assert isinstance(view, BoundaryView) and isinstance(other, ClassifierStepper)
        plane = view.plane_at(moment)
        if not _placed_alike(view.problem, other.problem):
            weights = _converted(weights, other.problem, view.problem)
        xy = Plane(other.problem, plane.origin, plane.axes).line(weights, viewport.box)
        ours, theirs = view.data.X, other.data.X
        if ours is not theirs and ours.shape == theirs.shape and len(ours) <= MOST_MARKERS:
            moved = theirs[(ours != theirs).any(axis=1)]
            if 0 < len(moved) <= 10:
                marks.append(Rings(plane.project(view.problem.place(moved)), colour, 6, 2, text=f"in {name}"))
    marks.append(Path(xy, colour, 2.4, "dash"))
    if len(xy) == 2:
        upper, lower = sorted(xy, key=lambda end: -(end / size(viewport.box)).sum())
        xy = np.linspace(upper, lower, 60)
    seen = xy[(np.abs(xy - middle(viewport.box)) < 0.45 * size(viewport.box)).all(axis=1)]
    if len(seen):
        marks.append(Text(seen[int(len(seen) * (0.03 + 0.09 * place))], name, colour, bold=True, plate=True))
    else:
        corner = viewport.box[1::2] - viewport.pixel * (8, 6 + 18 * place)
        why = "is out of view" if isinstance(view, AxisView) or weights[1:].any() else "has no boundary"
        marks.append(Text(corner, f"{name} {why}", colour, (1, 0), bold=True, plate=True))
    return marks


def _placed_alike(first: Problem, second: Problem) -> bool:
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in ("shift", "scale", "axes"))


def _converted(weights: Floats, source: Problem, target: Problem) -> Floats:
    """Unlifted weights that give the same scores on the target's points."""
    own = source.in_own_units(weights)
    slopes = own[1:] * target.scale
    return np.asarray(np.r_[own[0] + own[1:] @ target.shift, slopes if target.axes is None else target.axes @ slopes])
