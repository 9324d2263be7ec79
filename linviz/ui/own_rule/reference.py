"""The built-in rule, drawn over a faulty one."""

from typing import Any

from linviz.numerics.compiling import no_compiling
from linviz.ui.own_rule.attempts import Attempt
from linviz.views.marks import Mark
from linviz.views.other_run import other_run_marks
from linviz.views.view import Moment, View, Viewport


def reference_marks(attempt: Attempt | None, view: View[Any], moment: Moment, viewport: Viewport) -> list[Mark]:
    """Where it is at this step. At the first difference, what it does from the user's step before."""
    if attempt is None or attempt.needs_probe or moment.state is None:
        return []
    found = attempt.diagnosis
    if found is None or found.correct or found.reference is None:
        return []
    reference, step, name = found.reference, moment.shown.step, "reference"
    stopped_short = moment.shown.outcome is not None and step + 1 == found.first_difference
    if attempt.is_evidence and found.expected is not None and (step == found.first_difference or stopped_short):
        weights, name = found.expected, "reference, next step" if stopped_short else name
    else:
        with no_compiling():
            last = reference.epoch_start(2) - 1 if reference.stepper.restarts else reference.known
            weights = reference[min(step + reference.algorithm.preamble, last)].weights
    model = reference.first_model.with_weights(weights)
    return other_run_marks(view, moment, viewport, reference, model, name, "guess", 1)
