"""Another run's boundary or axis, drawn in the view of this one."""

from typing import Any

import numpy as np

from linviz.data import Problem
from linviz.engine import Run
from linviz.models import Linear, ManyClasses, Subspace, TwoClasses
from linviz.numerics.vectors import directions
from linviz.views.axis import AxisView
from linviz.views.boundary import BoundaryView
from linviz.views.geometry import line_through, middle, size
from linviz.views.marks import MOST_MARKERS, Colour, Labels, Mark, Path, Rings, Text
from linviz.views.plane import Plane
from linviz.views.view import Moment, View, Viewport

_OF_THE_DATA = ("data", "principal", "across", "margin")  # the views that are a plane through the rows


def can_overlay(view: View[Any], other: Run) -> bool:
    if view.name not in _OF_THE_DATA or not isinstance(view, BoundaryView | AxisView):
        return False
    if other.data.columns != view.data.columns:
        return False
    model = other.first_model
    if isinstance(view, AxisView):
        return isinstance(model, Subspace) and np.array_equal(model.cloud.scale != 1, view.cloud.scale != 1)
    movable = isinstance(model, Linear) and not model.problem.lift
    return movable or (isinstance(model, TwoClasses) and _placed_alike(view.problem, model.problem))


def model_at(run: Run, moment: Moment) -> Any:
    """The model that stands for a run in this frame."""
    model = run.model(moment.shown)
    eases = run.stepper.predicts_with_weights and moment.state.event == "update" and not isinstance(model, ManyClasses)
    return model.with_weights(moment.weights) if eases else model


@np.errstate(all="ignore")
def other_run_marks(
    view: View[Any], moment: Moment, viewport: Viewport, other: Run, model: Any, name: str, colour: Colour, place: int
) -> list[Mark]:
    """A dashed line with its name on it. Lines with different `place` have their names apart."""
    numbers = model.axis if isinstance(model, Subspace) else model.parameters
    if not can_overlay(view, other) or not directions(numbers).any():
        return []
    marks: list[Mark] = []
    if isinstance(view, AxisView):
        xy = line_through(np.zeros(2), view.axes @ view.stretched(moment, directions(model.axis)), viewport.box)
    else:
        assert isinstance(view, BoundaryView)
        plane, problem, model = view.plane_at(moment), model.problem, model.scaled_down()
        model = model if _placed_alike(view.problem, problem) else model.moved_to(view.space)
        xy = Plane(problem, plane.origin, plane.axes).contour(model, viewport.box)
        ours, theirs = view.data.X, problem.data.X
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
        marks.append(Labels(seen[[int(len(seen) * (0.03 + 0.09 * place))]], [name], colour, 5, bold=True))
    else:
        corner = viewport.box[1::2] - viewport.pixel * (8, 6 + 18 * place)
        why = "is out of view" if isinstance(view, AxisView) or model.has_boundary else "has no boundary"
        marks.append(Text(corner, f"{name} {why}", colour, (1, 0), bold=True, plate=True))
    return marks


def _placed_alike(first: Problem, second: Problem) -> bool:
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in ("shift", "scale", "axes"))
