"""Whatever is offered can be drawn: at the start, part of the way through a step, and at the end."""

from dataclasses import fields, replace

import numpy as np
import pytest

from linviz import replay
from linviz.algorithms import ALGORITHMS
from linviz.data.builtin import builtin
from linviz.data.dataset import Dataset
from linviz.views import chosen_views, offered_views
from linviz.views.look import Look
from linviz.views.marks import Path, Still
from linviz.views.scatter import Scatter
from linviz.views.view import Moment, Viewport


def blobs(width, classes, gap=4.0):
    codes = np.arange(24) % classes
    return Dataset.of(np.random.default_rng(width).normal(size=(24, width)) + gap * codes[:, None], codes)


CASES = {
    "one column": lambda classes: (blobs(1, classes), {}),
    "two columns": lambda classes: (blobs(2, classes), {}),
    "many columns, held out": lambda classes: (replace(blobs(6, classes, 0.5), image_shape=(2, 3)), {"held_out": 0.25}),
    "lifted": lambda classes: (blobs(2, classes), {"lift": True, "standardise": True}),
    "no bias, not centred": lambda classes: (blobs(3, classes), {"bias": False, "centre": False}),
    "one point twice": lambda classes: (Dataset.of(np.zeros((2, 3)), [0, 1]), {}),
    "a constant column": lambda classes: (Dataset.of([[1e6, 5], [2e6, 5], [3e6, 5]], [0, 1, 1]), {}),
}


def assert_finite(marks):
    for mark in marks:
        if isinstance(mark, Still):
            assert_finite(mark.marks)
            continue
        for field in fields(mark):
            value = getattr(mark, field.name)
            if isinstance(mark, Path) and field.name == "xy":
                value = value[~np.isnan(value).all(axis=1)]  # gaps
            if isinstance(value, np.ndarray | float) or field.name in ("xy", "tail", "tip"):
                assert np.isfinite(value).all(), (type(mark).__name__, field.name)


def assert_drawable(run, overflows=False):
    """The painter skips what is not finite, so a run that overflows needs only a sound frame."""
    last = len(run) - 1
    overview, look = run.sample(12), Look(row=1)
    moments = [
        Moment(run[max(step - 1, 0)], run[step], look, overview, t, t < 1)
        for step, t in ((0, 1), (min(1, last), 0.4), (last // 2, 0.8), (last, 1))
    ]
    for name, (_, kind) in offered_views(run).items():
        view = kind(name, run, look, overview)
        for moment, (width, height) in zip(moments, [(600, 400), (600, 400), (260, 100), (600, 400)], strict=True):
            with np.errstate(all="ignore"):
                box = view.coordinates(moment, width / height).box
                assert np.isfinite(box).all() and box[0] < box[1] and box[2] < box[3], name
                viewport = Viewport(box, width, height, height > 200)
                marks = view.marks(moment, viewport)
            if overflows:
                continue
            assert marks, name
            try:
                assert_finite(marks)
            except AssertionError as error:
                raise AssertionError(f"{name} at step {moment.state.step}: {error}") from None
        assert isinstance(view.step_at(moment, np.array(box[::2]), viewport), int | None)
        if isinstance(view, Scatter):
            assert view.positions(moment).shape == (len(view.data.X), 2), name
            assert overflows or view.tip(moment, 0).startswith("Row ")


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_offered_view_gives_a_frame_and_finite_marks(name, case):
    algorithm = ALGORITHMS[name]()
    data, options = CASES[case](3 if algorithm.many_classes else 2)
    options |= {"max_epochs": 4}
    assert_drawable(algorithm.changed({k: v for k, v in options.items() if k in algorithm.options()}).run(data))


def test_a_diverging_descent_can_be_drawn():
    run = ALGORITHMS["least-squares"](rate=50.0).run(blobs(2, 2))
    assert run.outcome == "diverged"
    assert_drawable(run)


@pytest.mark.parametrize("width", [1, 2, 3])
@pytest.mark.parametrize("labelled", [False, True])
def test_a_rule_whose_weights_overflow_can_be_drawn(width, labelled):
    data = blobs(width, 2)
    weights = np.outer([1, -1e80, 1e160, -1e300, np.inf, np.nan], np.ones(width + labelled))
    assert_drawable(replay(weights, data.X, data.codes if labelled else None), overflows=True)


@pytest.mark.parametrize(
    ("name", "options", "data", "wanted"),
    [
        ("pca", {}, builtin("digits"), {"left": "axis-images", "right": "rebuilt-images"}),
        ("pca", {}, blobs(2, 2), {"main": "data", "left": "hill", "right": "variance"}),
        ("pca", {}, blobs(3, 2), {"main": "3d"}),
        ("perceptron", {}, blobs(2, 2), {"main": "data", "left": "errors", "right": "epochs"}),
        ("perceptron", {"held_out": 0.25}, blobs(2, 2), {"right": "test"}),
        ("kesler", {}, blobs(2, 3), {"left": "bars", "right": "confusion"}),
        ("one-vs-one", {}, blobs(2, 3), {"left": "errors", "right": "confusion"}),
    ],
)
def test_the_usual_views_suit_the_run(name, options, data, wanted):
    assert wanted.items() <= chosen_views(ALGORITHMS[name](**options).run(data), Look()).items()
