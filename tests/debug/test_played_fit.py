"""A recording of a fit to real numbers, as it is played, drawn and told."""

import numpy as np
import pytest

from linviz.data import Dataset
from linviz.debug.rules import RecordedRule, Recording
from linviz.debug.sheets import rows_sheet
from linviz.document import Demo
from linviz.document.saving import open_demo, save_demo
from linviz.document.staging import final_stage
from linviz.errors import InputError
from linviz.narration import narrator
from linviz.views import Viewport, offered_views
from linviz.views.marks import Points, Text

RANDOM = np.random.default_rng(4)
X = RANDOM.normal(size=(12, 2))
TARGETS = 3 + X @ [2, -1] + RANDOM.normal(size=12) / 4
Z = np.column_stack([np.ones(12), X])


def descent(rate, rows_of_step, steps):
    W = [np.zeros(3)]
    for rows in map(rows_of_step, range(steps)):
        W.append(W[-1] + rate * Z[rows].T @ (TARGETS[rows] - Z[rows] @ W[-1]))
    return np.array(W)


def demo_of(W, columns=slice(None), targets=TARGETS, **details):
    lines = np.zeros(len(W), int)
    recording = Recording(title="fit.py", kind="classifier", weights=W, lines=lines, targets=targets, **details)
    return Demo(Dataset.of(X[:, columns], np.median(TARGETS) < TARGETS), RecordedRule.of(recording))


def marks_at(stage, step):
    view, moment = stage.views["main"], stage.moment(step)
    return view.marks(moment, Viewport(view.coordinates(moment, 1.5).box, 600, 400))


def test_several_columns_show_the_target_against_the_prediction_and_survive_saving(tmp_path):
    W = descent(0.03, lambda step: slice(None), 300)
    save_demo(demo_of(W), tmp_path / "fit.linviz")
    stage = final_stage(open_demo(tmp_path / "fit.linviz"))
    assert list(offered_views(stage.run)) == ["predicted", "squared_error", "norm"]
    (points,) = [mark for mark in marks_at(stage, 5) if isinstance(mark, Points)]
    assert points.xy == pytest.approx(np.column_stack([Z @ W[5], TARGETS]))
    least = np.linalg.lstsq(Z, TARGETS)[1][0] / 12
    assert stage.run.outcome == "converged" and f"squared error is {least:.3g}" in stage.ending.text
    assert rows_sheet(stage.run, 5).header == ("Row", "Target", "Predicted")


def test_only_a_descent_that_goes_row_by_row_blames_a_point():
    by_row = final_stage(demo_of(descent(0.05, lambda step: [step % 12], 30))).run
    assert [by_row[step].sample for step in range(1, 31)] == [step % 12 for step in range(30)]
    assert narrator(by_row).explain(by_row[2], by_row[3]).headline == "Point 3 moves the fit"
    whole = final_stage(demo_of(descent(0.03, lambda step: slice(None), 300))).run
    assert {whole[step].sample for step in range(301)} == {None}


@pytest.mark.filterwarnings("error")
def test_a_diverging_line_is_said_to_be_out_of_view():
    stage = final_stage(demo_of(np.array([[3, 2], [1e200, 1], [np.inf, np.nan]]), slice(1), ending="overflowed"))
    said = [any(isinstance(m, Text) and "out of view" in m.text for m in marks_at(stage, step)) for step in range(3)]
    assert said == [False, True, True] and "Diverged" in stage.ending.text


def test_targets_for_other_rows_are_refused():
    with pytest.raises(InputError, match="5 targets, but the data has 12 rows"):
        final_stage(demo_of(np.zeros((2, 3)), targets=TARGETS[:5]))
