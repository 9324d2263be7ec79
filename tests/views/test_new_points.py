"""New points and the target line, as they are drawn over the views of the rows."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path as Outline

import linviz
from linviz.data import Dataset
from linviz.data.builtin import builtin
from linviz.data.generators import ManyClasses, TargetLine
from linviz.errors import InputError
from linviz.narration import Numbers
from linviz.narration.prediction import arithmetic
from linviz.views import offered_views
from linviz.views.marks import Path, Points, Rings, Text
from linviz.views.new_points import positions, row_at
from tests.views.shown import Frames

THREE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


def worth(text):
    return eval(text.replace("×", "*").replace("−", "-"))


def test_the_arithmetic_is_that_of_the_step_on_show():
    shown = Frames(linviz.Perceptron(), THREE, "data", point=(-1, 2.5))
    assert shown.texts()[-3:] == [
        "x = (−1, 2.5)",
        "w · x + b = 1 × (−1) + 1 × 2.5 − 3 = −1.5",
        "−1.5 < 0, so it is class −1",
    ]
    assert shown.texts(1)[-2:] == ["w · x + b = 3 × (−1) + 3 × 2.5 + 1 = 5.5", "5.5 > 0, so it is class 1"]
    assert [shown.marks(Points, step)[-1].codes.tolist() for step in (1, -1)] == [[1], [0]]
    assert Frames(linviz.Perceptron(), THREE, "data", point=(1, 2)).texts()[-1] == "0 is a tie, which goes to class −1"


@pytest.mark.parametrize(
    ("rule", "data"),
    [
        (linviz.Logistic(standardise=True), THREE),
        (linviz.Dual(kernel="polynomial"), THREE),
        (linviz.SVM(kernel="rbf", centre=True), THREE),
        (linviz.Kesler(scores=1), ManyClasses(points=12).make()),
        (linviz.OneVsRest(), ManyClasses(points=12).make()),
        (linviz.PCA(standardise=True), THREE),
    ],
)
def test_each_sum_comes_to_its_result_which_is_the_models_own(rule, data):
    run, point = rule.run(data), np.array([2.5, -1.0])
    model = run.model(run[-1])
    lines = arithmetic(model, point, Numbers(12))
    sums = [line.split(": ")[-1].split(" = ")[-2:] for line in lines if " × " in line]
    wanted = sorted(model.scores_of(point[None])[:, 0], reverse=True) if rule.needs_labels else run.transform(point)[0]
    assert [worth(terms) for terms, _ in sums] == pytest.approx(wanted)
    assert [worth(result) for _, result in sums] == pytest.approx(wanted)
    assert not rule.needs_labels or lines[-1].replace("−", "-").endswith(f"class {run.predict(point)[0]}")


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("name", linviz.ALGORITHMS)
def test_a_copy_of_a_row_is_drawn_on_that_row_in_every_view_that_draws_it(name, width):
    rule = linviz.ALGORITHMS[name](standardise=True)
    rule = rule.changed({"max_epochs": 3} if "max_epochs" in rule.options() else {})
    iris = builtin("iris").take(np.arange(0, 150 if rule.many_classes else 100, 7))
    data = Dataset.of(iris.X[:, :width], iris.codes, unlabelled=Dataset.of(iris.X[:2, :width]))
    for view in set(offered_views(rule.run(data))) & {
        "data",
        "principal",
        "across",
        "margin",
        "3d",
        "scores",
        "biplot",
    }:
        shown = Frames(rule, data, view, point=data.X[3])
        for step in (0, 2, -1):
            assert any(text.startswith("x = (") for text in shown.texts(step))
            rings = [ring.xy for label in ("no label", "new point") for ring in shown.marks(Rings, step, label=label)]
            if rings or (step and (rule.needs_labels or view != "3d")):
                wanted = shown.view.positions(shown.stage.moment(step))[[0, 1, 3]]
                np.testing.assert_allclose(np.vstack(rings), wanted, atol=1e-9, err_msg=f"{view} at {step}")


@pytest.mark.parametrize(
    ("rule", "view"),
    [(linviz.Perceptron(), "across"), (linviz.Perceptron(scores=2), "data"), (linviz.PCA(), "biplot")],
)
def test_a_place_in_a_plane_through_wide_data_is_a_row_that_is_drawn_there(rule, view):
    shown = Frames(replace(rule, standardise=True), builtin("iris").with_classes(["setosa", "virginica"]), view)
    moment = shown.stage.moment(-1)
    row = row_at(shown.view, moment, np.array([1.5, -0.7]))
    np.testing.assert_allclose(positions(shown.view, moment, row[None]), [[1.5, -0.7]], atol=0.02)


def test_a_point_that_cannot_be_answered_says_why_and_one_of_other_data_is_ignored():
    assert "overflows" in Frames(linviz.Perceptron(), THREE, "data", point=(1.7e308, 1.7e308)).texts()[-1]
    assert not Frames(linviz.Perceptron(), THREE, "data", point=(1, 2, 3)).marks(Rings, label="new point")


@pytest.mark.parametrize("rule", [linviz.OneVsRest(), linviz.Stacking()])
def test_a_team_that_has_not_met_every_class_makes_none_up(rule):
    data = ManyClasses(points=30).make()
    shown = Frames(rule, data, "data", point=(point := data.X[data.codes == 2][0]))
    joined = shown.run.epoch_start(2) - 1
    assert (
        shown.texts(joined)[-1] == "The team has no class for it yet" and shown.marks(Points, joined)[-1].codes is None
    )
    with pytest.raises(InputError, match="no class for row 1"):
        shown.run.predict(point, step=joined)
    assert shown.texts()[-1] == "The highest wins: class 2"


def test_a_sum_that_is_too_long_keeps_its_result():
    data = builtin("iris").with_classes(["setosa", "virginica"])
    shown = Frames(linviz.Perceptron(), data, "data", (260, 300), point=(5, 3, 4, 1))
    score = shown.run.model(shown.run[-1]).scores_of(np.array([[5, 3, 4, 1]]))[0, 0]
    assert shown.texts()[-2].endswith(f"… = {Numbers()(score)}")


@pytest.mark.parametrize("standardise", [False, True])
def test_the_target_is_drawn_and_the_shaded_part_is_the_true_error(standardise):
    data = TargetLine(points=10, seed=5).make()
    shown = Frames(linviz.Perceptron(standardise=standardise), data, "data")
    problem, error = shown.view.problem, shown.run.result()["true_error"]
    ends = shown.marks(Path, label="target")[0].xy * problem.scale + problem.shift
    np.testing.assert_allclose(ends @ data.target[1:], -data.target[0])
    shaded = shown.marks(Path, colour="error")[0].xy
    gap = np.flatnonzero(np.isnan(shaded[:, 0]))[0]
    probes = problem.place(np.random.default_rng(0).uniform(-1, 1, (100_000, 2)))
    first, second = (Outline(part).contains_points(probes) for part in (shaded[:gap], shaded[gap + 1 : -1]))
    assert np.mean(first ^ second) == pytest.approx(error, abs=0.005)
    assert f"true error {100 * error:.3g}%" in shown.texts() and shown.stage.views["right"].name == "true_error"


def test_the_target_is_hidden_with_the_exact_answer():
    shown = Frames(linviz.Perceptron(), TargetLine().make(), "data", exact=False)
    assert not shown.marks(Path, label="target") and not shown.marks(Text, colour="error")
