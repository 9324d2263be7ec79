"""What the user's code adds to the large plot: the reference line, and a ring round the row that the loop is on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from linviz.numerics.compiling import no_compiling
from linviz.views import Mark, Moment, Scatter, View, Viewport
from linviz.views.boundary import BoundaryView
from linviz.views.fit import FitView
from linviz.views.other_run import other_run_marks
from linviz.views.view import caption

if TYPE_CHECKING:
    from linviz.debug.rules.diagnosis import Diagnosis


def row_marks(row: int | None, at_fault: bool, view: View[Any], moment: Moment) -> list[Mark]:
    if row is None or not isinstance(view, Scatter) or row == moment.state.sample or row >= len(view.data.X):
        return []  # the view has ringed the row that made the update
    number = view.data.row_number(row)
    if at_fault:
        return view.rings(moment, [number], "cause", 14, 3, text=f"point {number:,}")
    return view.rings(moment, [number], "accent", 16, 3, text=f"visiting {number:,}")


def lost_boundary(view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
    """Wrong code often throws its line far off, and the plot would seem to have none."""
    if not isinstance(view, BoundaryView) or view.turnable or not view.fixed_plane or moment.hurried:
        return []
    learner = view.learners(moment)[1]
    lost = learner is not None and learner.has_boundary and not len(view.plane.contour(learner, viewport.box))
    return [caption(viewport, "your boundary is out of view", right=False)] if lost else []


def reference_marks(
    found: Diagnosis, is_evidence: bool, at_fault: bool, view: View[Any], moment: Moment, viewport: Viewport
) -> list[Mark]:
    """A right rule, over a faulty one. At the first difference: what it does from the user's step before."""
    step, name, reference = (
        moment.shown.step,
        "a known rule" if found.correct is None else "a right rule",
        found.reference,
    )
    one_short = (at_fault or moment.shown.outcome is not None) and step + 1 == found.first_difference
    if is_evidence and found.expected is not None and (step == found.first_difference or one_short):
        weights = found.expected
        if one_short:
            name += ", after this point" if at_fault and found.row is not None else ", one step on"
    elif found.correct is False and reference is not None:
        with no_compiling():
            last = reference.epoch_start(2) - 1 if reference.stepper.restarts else reference.known
            weights = reference[min(step + reference.algorithm.preamble, last)].weights
    else:
        return []
    if np.array_equal(weights, moment.shown.weights):
        return []  # it would only hide the user's own line
    if isinstance(view, FitView):
        return view.line(view.model.with_weights(weights), viewport, "guess", 2.4, "dash", label=name)
    run = reference or view.run  # a descent has no built-in twin, only the one step that was expected
    return other_run_marks(view, moment, viewport, run, run.first_model.with_weights(weights), name, "guess", 1)
