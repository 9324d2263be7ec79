"""A mistake chosen at random, and a pass that begins at another row."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import chisquare

import linviz
from linviz.data.generators import Blobs, ManyClasses, SeparableSquare
from linviz.engine.row_loop import Visits
from linviz.errors import OptionError
from linviz.numerics import compiling

SQUARE = SeparableSquare(points=30, seed=3).make()
THROUGH_THE_ORIGIN = [[-1, -1], [1, 0], [-1, 1.5]], [1, -1, 1]


def test_the_first_row_decides_the_mistakes_of_an_example_through_the_origin():
    X, y = THROUGH_THE_ORIGIN
    assert [state.weights[1:].tolist() for state in linviz.Perceptron(bias=False).run(X, y)[1:]] == [
        [-1, -1],
        [-2, 0.5],
    ]
    assert [state.sample for state in linviz.Perceptron(bias=False, first_row=2).run(X, y)[1:]] == [1]
    assert linviz.Perceptron(bias=False).run([*X[:2], [-1, 10]], y)[-1].updates == 6


@pytest.mark.parametrize("order", ["cyclic", "restart"])
@pytest.mark.parametrize("name", ["perceptron", "averaged", "dual", "kesler", "one-vs-one", "stacking"])
def test_a_first_row_is_the_same_as_moving_the_rows_before_it_to_the_end(name, order):
    rule = linviz.ALGORITHMS[name](order=order)
    data = ManyClasses(points=30).make() if rule.many_classes else SQUARE
    rolled = rule.run(np.roll(data.X, -11, axis=0), np.roll(data.codes, -11))
    begun_later = rule.changed({"first_row": 12}).run(data)
    assert [state.sample for state in begun_later] == [
        None if state.sample is None else (state.sample + 11) % 30 for state in rolled
    ]
    np.testing.assert_allclose(begun_later.result()["weights"], rolled.result()["weights"])


def test_the_first_row_is_counted_as_on_screen():
    two = linviz.load("iris", classes=["versicolor", "virginica"])
    assert two.row_number(linviz.Perceptron(first_row=120).run(two)[1].sample) == 120
    assert two.row_number(linviz.Perceptron(first_row=7).run(two)[1].sample) == 51


@pytest.mark.parametrize(
    ("settings", "words"), [({"first_row": 31}, "at most 30"), ({"first_row": 2, "order": "random"}, "order “random”")]
)
def test_a_first_row_that_cannot_be_is_refused(settings, words):
    with pytest.raises(OptionError, match=words):
        linviz.Perceptron(**settings).run(SQUARE)


def test_every_mistake_is_as_likely_to_be_chosen_whatever_was_chosen_before():
    # The rows are at right angles, so a correction puts just its own row right. Rows 0 and 1 start right.
    X, y, start = np.eye(6), [1, 1, 1, -1, -1, 1], [5, 5, 0, 0, 0, 0]
    runs = (linviz.Perceptron(order="random", bias=False, start=start, seed=seed).run(X, y) for seed in range(1200))
    orders = Counter(tuple(state.sample for state in run[1:]) for run in runs)
    assert len(orders) == 24 and all(sorted(order) == [2, 3, 4, 5] for order in orders)
    assert chisquare(list(orders.values())).pvalue > 0.001


@pytest.mark.parametrize("settings", [{"order": "random"}, {"first_row": 9}, {"first_row": 9, "order": "restart"}])
def test_the_visits_that_are_told_pass_only_right_rows_and_end_at_the_mistake(settings):
    run = linviz.Perceptron(**settings).run(SQUARE)
    for before, state in pairwise(run):
        visits = Visits(before.cursor, 30, run.algorithm.order)
        *passed, last = [row for index in range(visits.count) if (row := visits.row(index)) is not None]
        wrong = run.model(before).wrong
        assert last == state.sample and wrong[last] and not wrong[passed].any() and len(set(passed)) == len(passed)
    assert run.outcome == "converged" and run.result()["errors"] == 0


def test_random_mistakes_are_the_same_compiled_or_not_and_whatever_the_strides(monkeypatch):
    rule, data = linviz.Perceptron(order="random", max_epochs=20, seed=4), Blobs(points=40).make()
    with compiling.no_compiling():
        one_by_one = list(rule.run(data))
    monkeypatch.setattr(compiling, "_PLAIN_CELLS", 0)
    run = rule.run(data)
    assert run[-1] == one_by_one[-1] and run[57] == one_by_one[57]


def test_random_mistakes_are_never_called_a_cycle():
    run = linviz.Perceptron(order="random").run([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert run.outcome == "not separable" and run.stepper.cycle(200) is None
