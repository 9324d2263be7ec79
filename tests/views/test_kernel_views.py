"""What the plots show of a rule with a kernel."""

import numpy as np
import pytest

from linviz import SVM, Dual, Perceptron
from linviz.data.builtin import builtin
from linviz.data.dataset import Dataset
from linviz.data.generators import Blobs
from linviz.views import offered_views
from linviz.views.look import Look
from linviz.views.marks import Labels, Path, Picture, Points, Rings, Text
from linviz.views.view import Moment, Viewport
from tests.views.test_every_view import assert_drawable

LI_HANG = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


def drawn(run, name="data", step=None):
    """The view, and its marks at a step or else at the end."""
    step, look, overview = len(run) - 1 if step is None else step, Look(), run.sample(4)
    view = offered_views(run)[name][1](name, run, look, overview)
    moment = Moment(run[max(step - 1, 0)], run[step], look, overview, 1, False)
    return view, view.marks(moment, Viewport(view.coordinates(moment, 1.5).box, 600, 400, True))


def places(marks, kind, label):
    xy = np.vstack([mark.xy for mark in marks if isinstance(mark, kind) and mark.label == label])
    return xy[~np.isnan(xy).any(axis=1)]


def test_each_point_shows_its_alpha():
    _, marks = drawn(Dual(order="restart").run(LI_HANG))
    labels = [mark for mark in marks if isinstance(mark, Labels)]
    named = (pair for mark in labels for pair in zip(mark.xy.tolist(), mark.texts, strict=True) if "α" in pair[1])
    nearest = {LI_HANG.X.tolist().index(xy): text for xy, text in named}
    assert nearest == {0: "α = 2", 1: "α = 0", 2: "α = 5"}
    discs = {tuple(mark.xy[0]): mark.size for mark in marks if isinstance(mark, Points) and mark.labels == ("α > 0",)}
    assert len(discs) == 2 and discs[1, 1] > discs[3, 3]


def test_the_gram_matrix_has_its_numbers_and_frames_the_rows_in_use():
    _, marks = drawn(Dual(order="restart").run(LI_HANG), "gram", 2)
    assert [mark.text for mark in marks if isinstance(mark, Text)] == ["18", "21", "6", "21", "25", "7", "6", "7", "2"]
    assert [mark.values.shape for mark in marks if isinstance(mark, Picture)] == [(3, 3)]
    assert [-mark.xy[:, 1].max() for mark in marks if isinstance(mark, Path)] == [2]
    run = SVM().run(SVM.example.make())
    framed = [-mark.xy[:, 1].max() for mark in drawn(run, "gram", 1)[1] if isinstance(mark, Path)]
    assert sorted(framed) == np.flatnonzero(run.stepper.alphas(run[1])).tolist()


def test_the_gram_matrix_is_offered_for_small_data_and_a_kernel():
    small, large = Blobs(points=300).make(), Blobs(points=301).make()
    runs = SVM().run(small), SVM().run(large), Perceptron().run(small)
    assert ["gram" in offered_views(run) for run in runs] == [True, False, False]


@pytest.mark.parametrize("kernel", ["polynomial", "rbf"])
@pytest.mark.parametrize("kind", [Dual, SVM])
@pytest.mark.parametrize(("data", "options"), [("rings", {}), ("rings", {"lift": True}), ("cube", {})])
def test_the_curve_lies_where_the_score_is_zero(kind, kernel, data, options):
    run = kind(kernel=kernel, **options).run(builtin(data))
    (view, marks), model = drawn(run), run.model(run[-1])
    curve = places(marks, Path, "boundary")
    assert len(curve) > 40
    assert np.abs(model.scores(view.plane.features(curve))).max() < 0.02 * np.abs(model.scores(run.stepper.X)).mean()


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
def test_the_margins_lie_at_one_and_the_support_vectors_are_ringed(kernel):
    run = SVM(kernel=kernel).run(data := SVM.example.make())
    marks = drawn(run)[1]
    scores = run.model(run[-1]).scores(places(marks, Path, "margin"))[0]
    np.testing.assert_allclose(np.abs(scores), 1, atol=0.01)
    assert scores.min() < 0 < scores.max()
    support = data.X[np.flatnonzero(run.result()["alphas"])]
    assert sorted(places(marks, Rings, "support vectors").tolist()) == sorted(support.tolist())


@pytest.mark.parametrize("width", [1, 2, 12])
@pytest.mark.parametrize("kernel", ["polynomial", "rbf"])
@pytest.mark.parametrize("rule", [Dual(max_epochs=3, held_out=0.2), SVM(max_steps=20)], ids=["dual", "svm"])
def test_every_view_that_a_kernel_is_offered_can_be_drawn(rule, kernel, width):
    X = np.random.default_rng(0).normal(size=(20, width))
    assert_drawable(rule.changed({"kernel": kernel}).run(X, [0, 1] * 10))
