"""The few numbers by which finished runs are compared."""

from __future__ import annotations

from dataclasses import dataclass

from linviz.engine.run import Run
from linviz.engine.state import Outcome
from linviz.errors import Progress, unwatched
from linviz.models.scorer import Scorer


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    numbers: dict[str, float]  # by title; the count of updates comes first


def result_of(run: Run, progress: Progress = unwatched) -> Result:
    """Runs it to its end."""
    last = run.finish(progress)
    model = run.model(last)
    numbers: dict[str, float] = {"Corrections" if run.stepper.counts_corrections else "Updates": last.updates}
    if isinstance(model, Scorer):
        numbers["Rows wrong"] = model.errors
        if model.problem.test is not None:
            numbers["Test rows wrong"] = model.test_errors
    else:
        numbers["Degrees off"] = max(model.angles, default=90)
    return Result(run.outcome, numbers)
