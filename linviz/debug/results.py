"""The few numbers by which finished runs are compared."""

from __future__ import annotations

from dataclasses import dataclass

from linviz.algorithms.parts.axes import AxisState
from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.algorithms.parts.correcting import CorrectingStepper
from linviz.engine.run import Run
from linviz.engine.state import Outcome
from linviz.errors import Progress, unwatched


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    numbers: dict[str, float]  # by title; the count of updates comes first


def result_of(run: Run, progress: Progress = unwatched) -> Result:
    """Runs it to its end."""
    while run.extend():
        progress(0)
    stepper, last = run.stepper, run.newest
    numbers: dict[str, float] = {"Corrections" if isinstance(stepper, CorrectingStepper) else "Updates": last.updates}
    if isinstance(stepper, ClassifierStepper):
        numbers["Rows wrong"] = stepper.errors(last)
        if stepper.problem.test is not None:
            numbers["Test rows wrong"] = stepper.test_errors(last)
    elif isinstance(last, AxisState):
        numbers["Degrees off"] = max((verdict.angle for verdict in last.verdicts), default=90)
    return Result(run.outcome, numbers)
