"""The lines of pseudo-code that the debugger steps through between two states."""

from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linviz import ALGORITHMS, PCA, Kesler, OneVsOne, Perceptron, Pocket, Power
from linviz.data.generators import Blobs, ManyClasses
from linviz.narration import narrator
from linviz.narration.classifier import RowNarrator
from linviz.narration.narrator import Narrator
from tests.samples import sample


def lines_of(run, step):
    before, state = run[step - 1], run[step]
    return [*narrator(run).lead_up(before, state), narrator(run).explain(before, state)]


def visits_of(run):
    """Every row that is tested, with None at the end of each pass."""
    return [line.row for before, state in pairwise(run) for line in narrator(run).lead_up(before, state)]


@pytest.mark.parametrize("rule", ALGORITHMS.values(), ids=ALGORITHMS)
def test_every_rule_has_lines_that_fit(rule):
    run = rule().run(replace(rule.example, points=30).make())
    words, lines = narrator(run), []
    assert not words.lead_up(run[0], run[0])
    for before, state in [*islice(pairwise(run), 40), (run[-2], run[-1])]:
        made = words.lead_up(before, state)
        assert bool(made) == (state.event == "update" and type(words).earlier_lines is not Narrator.earlier_lines)
        lines += [made[index] for index in (0, len(made) // 2, -1) if made]
    for line in lines:
        assert 0 < len(line.headline) < 38 and line.detail and line.status
        assert line.line in words.code and (line.row is None or 0 <= line.row < 30)


def test_li_hangs_example_line_by_line():
    run = Perceptron().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert [(line.line, line.row) for line in lines_of(run, 3)] == [
        ("until", None),
        ("test", 0),
        ("test", 1),
        ("test", 2),
        ("update", None),
    ]
    assert [line.formula[-1].right for line in lines_of(run, 3)[1:4]] == [
        "= (+1) ((2, 2) · (3, 3) + 0) = 12 > 0",
        "= (+1) ((2, 2) · (4, 3) + 0) = 14 > 0",
        "= (−1) ((2, 2) · (1, 1) + 0) = −4 ≤ 0",
    ]


@given(seed=st.integers(0, 10**6), order=st.sampled_from(["cyclic", "restart"]))
def test_visits_are_those_of_a_plain_loop(seed, order):
    X, y = np.random.default_rng(seed).integers(-3, 4, (6, 2)), np.arange(6) % 2
    run = Perceptron(order=order, max_epochs=8).run(X, y)
    Z, w = np.c_[np.ones(6), X] * (2 * y[:, None] - 1), np.zeros(3)
    expected, row, corrections = [], 0, 0
    while corrections < run[-1].updates:
        if row == len(X):
            expected.append(None)
            row = 0
        expected.append(row)
        mistake = w @ Z[row] <= 0
        w, corrections = w + mistake * Z[row], corrections + mistake
        row = len(X) if mistake and order == "restart" else row + 1
    assert visits_of(run) == expected


@pytest.mark.parametrize(("rule", "data"), [(Perceptron, Blobs(points=20)), (Kesler, ManyClasses(points=20, noise=2))])
def test_shuffled_visits_are_in_the_loops_own_order(rule, data):
    # With a huge margin every visit is a correction, so the states spell out the order.
    spelt = [state.sample for state in rule(order="shuffle", margin=1e9, max_epochs=6).run(data.make())[1:]]
    visits = visits_of(rule(order="shuffle", max_epochs=6).run(data.make()))
    assert len(visits) > 60 and set(visits[20::21]) == {None}
    del visits[20::21]
    assert visits == spelt[: len(visits)]


def test_a_long_lead_up_is_made_only_where_it_is_read(monkeypatch):
    X = np.r_[np.ones(5000), -1.0]
    run = Perceptron(start=[1, 0]).run(X, X)
    read = []
    monkeypatch.setattr(RowNarrator, "signed_score", lambda self, state, row: read.append(row) or 0.0)
    lines = narrator(run).lead_up(run[0], run[1])
    assert (len(lines), lines[-1].row, lines[1234].row, read) == (5001, 5000, 1234, [5000, 1234])


def test_a_member_visits_only_its_own_rows():
    X, y = sample(ManyClasses(points=30, noise=1.2))
    run = OneVsOne(max_epochs=3).run(X, y)
    for before, state in pairwise(run):
        if state.epoch == 2 and state.event == "update":
            rows = [line.row for line in narrator(run).lead_up(before, state) if line.row is not None]
            assert rows[-1] == state.sample and 1 not in y[rows]


def test_the_pocket_is_tested_after_the_correction():
    run = Pocket(max_epochs=3).run(Blobs().make())
    kept = {run.stepper.errors(run[step]) < run.stepper.errors(run[step - 1]): step for step in range(1, len(run))}
    assert [line.line for line in lines_of(run, kept[True])[-4:]] == ["test", "update", "compare", "keep"]
    assert [line.line for line in lines_of(run, kept[False])[-3:]] == ["test", "update", "compare"]


@pytest.mark.parametrize(
    ("name", "step", "code"),
    [
        ("pca", 2, ["g ← ∇f(w)", "w ← w + η g", "w ← w / ‖w‖"]),
        ("power", 2, ["v ← C w", "w ← v / ‖v‖"]),
        ("oja", 2, ["s ← w · x", "w ← w + η s (x − s w)"]),
        ("batch", 1, ["M ← those with y (w · x + b) ≤ 0", "w ← w + η Σ y x; b ← b + η Σ y"]),
        ("logistic", 1, ["g ← −Σ σ(−y (w · x + b)) y (1, x)", "(b, w) ← (b, w) − η P g"]),
    ],
)
def test_an_update_lights_its_lines_in_turn(name, step, code):
    run = ALGORITHMS[name]().run(ALGORITHMS[name].example.make())
    assert [narrator(run).code[line.line].strip() for line in lines_of(run, step)] == code


@pytest.mark.parametrize("rule", [PCA, Power])
def test_leaps_from_a_start_square_to_the_best_axis_stall(rule):
    X = np.diag([3, 1, 0.9999])
    run = rule(components=1, start=[0, 1, 1]).run(np.r_[X, -X])
    assert run.outcome == "stalled" and np.isfinite(run[-1].components).all()
    assert len(lines_of(run, len(run) - 1)) == 2
