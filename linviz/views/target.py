"""The line that gave generated points their labels, and where a model differs from it."""

from typing import Any

from linviz.data import Floats
from linviz.models import Linear
from linviz.views.boundary import BoundaryView
from linviz.views.geometry import clip, corners, joined
from linviz.views.marks import Mark, Path
from linviz.views.other_run import model_at
from linviz.views.view import Moment, View, Viewport, caption

_SQUARE = corners((-1, 1, -1, 1))


def _cut(line: Linear) -> tuple[Floats, Floats]:
    """The square's positive side, and the ends of the line in it. The line is in the data's own units."""
    return clip(_SQUARE, line.weights, line.bias)


def target_marks(view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
    """It is the exact answer, and is hidden with that."""
    if not isinstance(view, BoundaryView) or view.name != "data" or not moment.look.exact:
        return []
    problem, target = view.problem, view.data.target
    if target is None or not problem.knows_target or view.width != 2:
        return []

    def seen(raw: Floats) -> Floats:
        return view.plane.project(problem.place(raw))

    positive, ends = _cut(Linear(view.space, target))
    marks: list[Mark] = [Path(seen(_SQUARE[[0, 1, 2, 3, 0]]), "muted", 1, alpha=0.5)]
    marks.append(Path(seen(ends), "exact", 2.6, "dash", label="target"))
    if isinstance(model := view.at(moment.shown), Linear) and not problem.lift and model.has_boundary:
        predicted, _ = _cut(Linear(view.space, model_at(view.run, moment).scaled_down().in_own_units()))
        # Where two outlines overlap nothing is filled, which leaves just the part in dispute.
        marks.append(Path(seen(joined([positive, predicted])), "error", 0, fill=0.18))
        marks.append(caption(viewport, f"true error {moment.write(100 * model.true_error)}%", "error"))
    return marks
