"""Data whose labels come from a known line, and the true error that follows."""

import numpy as np
import pytest

import linviz
from linviz.data import edits
from linviz.data.generators import TargetLine
from linviz.numerics.disagreement import disagreement

MANY = np.random.default_rng(0).uniform(-1, 1, (400_000, 2))


def sides(weights, X=MANY):
    return X @ weights[1:] + weights[0] > 0


@pytest.mark.parametrize("seed", range(8))
def test_the_target_gives_the_labels_and_both_classes_occur(seed):
    data = TargetLine(points=3, seed=seed).make()
    assert data.classes == (-1, 1) and np.abs(data.X).max() <= 1
    assert (sides(data.target, data.X) == (data.y == 1)).all()


@pytest.mark.parametrize(
    ("first", "second", "share"),
    [
        ((0, 1, 0), (0, 0, 1), 0.5),
        ((0, 1, 0), (-0.5, 1, -0.0), 0.25),
        ((0, 1, 0), (-0.5, -1, 0), 0.75),
        ((0, 1, 1), (0, -2, -2), 1),
        ((0, 1, 1), (-1, 1, 1), 0.375),
        ((5, 1, 1), (-1, 1, 1), 0.875),
        ((0.3, 1, 2), (0.3, 1, 2), 0),
    ],
)
def test_the_share_between_two_lines_is_exact(first, second, share):
    assert disagreement(np.array(first, float), np.array(second, float)) == pytest.approx(share)


@pytest.mark.parametrize(
    "rule",
    [
        linviz.Perceptron(),
        linviz.Perceptron(standardise=True, lift=True),
        linviz.Logistic(scores=1),
        linviz.SVM(kernel="rbf"),
        linviz.Kesler(),
    ],
)
@pytest.mark.parametrize("classes", [None, [1, -1], [1, "rest"], ["rest", 1]])
def test_the_true_error_is_what_many_new_points_would_show(rule, classes):
    data = TargetLine(points=12, seed=5).make()
    run = rule.run(data, classes=classes)
    counted = np.mean((run.predict(MANY).astype(str) == "1") != sides(data.target))
    assert counted > 0.02 and run.result()["true_error"] == pytest.approx(counted, abs=0.004)


def test_it_is_a_measure_of_every_step():
    run = linviz.Perceptron().run(TargetLine(points=20).make())
    measure = run.stepper.measures()["true_error"]
    errors = np.concatenate([measure(block) for block in run.blocks(0, len(run))])
    assert len(errors) == len(run) and errors[0] == 1 and errors[-1] == run.result()["true_error"]


def test_other_labels_have_no_target():
    data = TargetLine(points=20).make()
    assert "true_error" not in linviz.Pocket().run(data, np.arange(20) % 2).result()
    assert "true_error" not in linviz.Kesler().run(edits.relabel(data, np.array([0]), 2)).result()
