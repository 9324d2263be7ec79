"""Short decimals give the steps that a pencil gives. Here the pencil is `fractions.Fraction`."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linviz import Averaged, Batch, Kesler, OneVsOne, OneVsRest, Perceptron, Pocket, Stacking
from linviz.narration import narrator
from linviz.narration.numbers import Numbers
from linviz.numerics.whole_numbers import as_fractions

EPOCHS = 6
GATE, AND = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]

thorough = settings(max_examples=150)
set_ups = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 10**6),
        "unit": st.sampled_from(["1", "0.1", "0.3", "0.05", "0.007"]),
        "rate": st.sampled_from(["1", "0.1", "0.2", "0.3", "0.015"]),
        "start": st.sampled_from(["0", "0.1", "0.3"]),
        "margin": st.sampled_from(["0", "0", "0.1", "0.3"]),
        "bias": st.booleans(),
        "transform": st.sampled_from([None, None, "centre", "lift"]),
    }
)
tie_rules = st.sampled_from(["mistake", "negative", "positive"])


class Pencil:
    """A few points on a small grid, where ties are common."""

    def __init__(self, seed, unit, rate, start, margin, bias, transform, classes=2, vectors=1):
        random = np.random.default_rng(seed)
        m = random.integers(classes + 1, 8)
        X = random.integers(-2, 4, (m, random.integers(1, 3))).astype(object) * Fraction(unit)
        self.X, self.y = X.astype(float), random.permutation(m) % classes
        if transform == "centre":
            X = X - X.sum(axis=0) / int(m)
        if transform == "lift":
            X = np.column_stack([X, *(X[:, i] * X[:, j] for i, j in combinations(range(X.shape[1]), 2)), X * X])
        self.rows = np.column_stack([np.full(m, Fraction(bias)), X])
        self.start = random.integers(-2, 3, (vectors, self.rows.shape[1])).astype(object) * Fraction(start)
        self.start[:, 0] *= int(bias)
        self.rate, self.margin = Fraction(rate), Fraction(margin)
        self.options = {"rate": rate, "margin": margin, "bias": bias, "start": self.start.astype(float).ravel()}
        self.options |= {"max_epochs": EPOCHS} | ({transform: True} if transform else {})

    def perceptron(self, signs, ties="mistake", order="cyclic"):
        """The weights after each visit. Rows whose sign is 0 are not looked at."""
        w, visited, place, rows = self.start[0], [], 0, np.flatnonzero(signs)
        for _ in range(EPOCHS * len(rows)):
            z = int(signs[rows[place]]) * self.rows[rows[place]]
            excused = w @ z == 0 == self.margin and ties == ("positive" if signs[rows[place]] > 0 else "negative")
            mistake = w @ z <= self.margin and not excused
            w = w + self.rate * z if mistake else w
            visited.append((mistake, w))
            place = 0 if mistake and order == "restart" else (place + 1) % len(rows)
        return visited

    def errors(self, w, ties="mistake"):
        tie_class = {"mistake": -1, "negative": 0, "positive": 1}[ties]
        return sum((tie_class if x @ w == 0 else int(x @ w > 0)) != c for x, c in zip(self.rows, self.y, strict=True))

    def errors_of_many(self, scores):
        return sum((row >= row[code]).sum() > 1 for row, code in zip(scores, self.y, strict=True))


def floats(path):
    return [[float(value) for value in np.ravel(w)] for w in path]


def corrections(visited):
    return [w for mistake, w in visited if mistake]


def updates(run):
    return [state.weights.tolist() for state in run if state.event == "update"]


@thorough
@given(set_ups, tie_rules, st.sampled_from(["cyclic", "restart"]))
def test_the_perceptron(set_up, ties, order):
    pencil = Pencil(**set_up)
    path = corrections(pencil.perceptron(2 * pencil.y - 1, ties, order))
    run = Perceptron(ties=ties, order=order, **pencil.options).run(pencil.X, pencil.y)
    assert updates(run) == floats(path)
    errors = [pencil.errors(w, ties) for w in [pencil.start[0], *path]]
    assert [run.stepper.errors(state) for state in run] == errors
    assert [count for block in run.blocks(0, 999) for count in run.stepper.measures()["errors"](block)] == errors


@thorough
@given(set_ups, tie_rules)
def test_the_pocket_and_the_average(set_up, ties):
    pencil = Pencil(**set_up)
    visited = pencil.perceptron(2 * pencil.y - 1, ties)
    pocket = Pocket(ties=ties, **pencil.options).run(pencil.X, pencil.y)
    assert pocket.result()["errors"] == min(pencil.errors(w, ties) for w in [pencil.start[0], *corrections(visited)])
    averaged = Averaged(ties=ties, **pencil.options).run(pencil.X, pencil.y)
    assert updates(pocket) == updates(averaged) == floats(corrections(visited))
    if averaged.outcome == "limit":
        assert averaged.result()["errors"] == pencil.errors(sum(w for _, w in visited), ties)


@thorough
@given(set_ups)
def test_the_batch_rule(set_up):
    pencil = Pencil(**set_up)
    Z, w, path, culprits = pencil.rows * (2 * pencil.y - 1).astype(object)[:, None], pencil.start[0], [], []
    while len(path) < EPOCHS and (wrong := Z @ w <= pencil.margin).any():
        path.append(w := w + pencil.rate * Z[wrong].sum(axis=0))
        culprits.append(np.flatnonzero(wrong).tolist())
    run = Batch(**pencil.options).run(pencil.X, pencil.y)
    assert updates(run) == floats(path)
    assert [narrator(run).hints(run[k], run[k + 1])[-2].rows.tolist() for k in range(len(path))] == culprits
    assert run.result()["errors"] == pencil.errors(w)


@thorough
@given(set_ups)
def test_kesler(set_up):
    pencil = Pencil(**set_up, classes=3, vectors=3)
    W, path = pencil.start, []
    for x, code in [*zip(pencil.rows, pencil.y, strict=True)] * EPOCHS:
        rival = max((k for k in range(3) if k != code), key=lambda k: W[k] @ x)
        if W[code] @ x - W[rival] @ x <= pencil.margin:
            W = W.copy()
            W[code] += pencil.rate * x
            W[rival] -= pencil.rate * x
            path.append(W)
    run = Kesler(**pencil.options).run(pencil.X, pencil.y)
    assert updates(run) == floats(path)
    errors = [pencil.errors_of_many(pencil.rows @ W.T) for W in [pencil.start, *path]]
    assert [run.stepper.errors(state) for state in run] == [*errors[:-1], min(errors)]


@given(set_ups, st.sampled_from([OneVsRest, OneVsOne, Stacking]))
def test_teams(set_up, rule):
    pencil = Pencil(**set_up, classes=3)
    run = rule(**pencil.options).run(pencil.X, pencil.y)
    result = run.result()
    paths = [corrections(pencil.perceptron(answers[pencil.y])) for answers in np.transpose(result["code_words"])]
    steps = floats(w for path in paths for w in path)
    assert [w[: pencil.rows.shape[1]] for w in updates(run)[: len(steps)]] == steps

    def exactly(weights):
        return np.array([[Fraction(str(value)) for value in row] for row in weights])

    if set_up["transform"] != "centre":  # thirds have no decimals
        scores = pencil.rows @ exactly(result["weights"]).T
        answers = (scores > 0).astype(int) - (scores < 0)
        if rule is OneVsOne:
            scores = answers @ np.transpose(result["code_words"])
        if rule is Stacking:
            scores = np.c_[np.ones(len(answers), int), answers] @ exactly(result["combiner"]).T
        assert result["errors"] == pencil.errors_of_many(scores)


@thorough
@given(set_ups)
def test_standardised_columns_tie_too(set_up):
    """Each column is irrational, but a product of two of its values is not."""
    pencil = Pencil(**set_up | {"transform": "centre", "start": "0", "bias": True})
    variances = np.array([value or 1 for value in (pencil.rows**2).sum(axis=0) / len(pencil.rows)])
    Z, w, rows = pencil.rows * (2 * pencil.y - 1).astype(object)[:, None], pencil.start[0], []
    for row in [*range(len(Z))] * EPOCHS:
        if w @ Z[row] <= pencil.margin:
            w = w + pencil.rate * Z[row] / variances
            rows.append(row)
    run = Perceptron(standardise=True, **pencil.options).run(pencil.X, pencil.y)
    assert [state.sample for state in run[1:]] == rows
    assert run.result()["errors"] == pencil.errors(w)


@pytest.mark.parametrize(
    ("options", "count", "weights"),
    [({"rate": 0.1}, 18, [-0.4, 0.3, 0.2]), ({"rate": 0.2, "start": [0.1, 0.3, 0.6]}, 5, [-0.5, 0.3, 0.4])],
)
def test_the_and_gate(options, count, weights):
    result = Perceptron(**options).run(GATE, AND).result()
    assert (result["updates"], result["weights"], result["errors"]) == (count, weights, 0)


@pytest.mark.parametrize("transform", ["centre", "standardise"])
@pytest.mark.parametrize("rate", [0.1, 0.3, 0.7])
def test_the_reported_weights_give_the_reported_errors_in_the_datas_own_units(transform, rate):
    X = np.array(GATE, object) * Fraction(1, 10) + Fraction(3, 10)
    for y in (AND, [0, 1, 1, 0], [0, 0, 1, 1]):
        result = Perceptron(rate=rate, ties="positive", **{transform: True}).run(X.astype(float), y).result()
        bias, *slopes = (Fraction(str(weight)) for weight in result["weights"])
        assert result["errors"] == ((X @ slopes + bias >= 0) != y).sum()


@given(set_ups, st.sampled_from(["centre", "standardise"]))
def test_a_start_taken_from_a_run_keeps_its_ties(set_up, transform):
    pencil = Pencil(**set_up)
    rule = Perceptron(rate=pencil.options["rate"], order="restart", max_epochs=EPOCHS, **{transform: True})
    path = updates(rule.run(pencil.X, pencil.y))
    assert updates(rule.changed({"start": path[0]}).run(pencil.X, pencil.y))[: len(path) - 1] == path[1:]


def test_the_formula_shows_a_tie_as_zero():
    run = Perceptron(rate=0.1).run(GATE, AND)
    assert "10⁻" not in repr([narrator(run, Numbers(17)).explain(run[k - 1], run[k]) for k in range(1, len(run))])


@pytest.mark.parametrize("copies", [3_000, 70_000])
def test_the_compiled_loop_ties_as_the_plain_one_does(copies):
    X, y = np.tile(np.multiply(GATE, 0.1), (copies, 1)), np.tile(AND, copies)
    many, few = Perceptron(rate=0.3).run(X, y), Perceptron(rate=0.3).run(X[:4], y[:4])
    assert many.outcome == "converged" and updates(many) == updates(few)


def test_a_longer_decimal_is_noticed_in_the_last_row():
    values = np.r_[np.full(50_000, 0.5), 0.125, 0.1]
    numerators, denominator = as_fractions(values)
    assert denominator == 40 and numerators[[0, -2, -1]].tolist() == [20, 5, 4]
    assert as_fractions(np.r_[values, 4194304.1], compact=True)[0][-1] == 167772164
    assert as_fractions(np.r_[values, 1 / 3]) is None and as_fractions(np.array([1e300, 0.5])) is None
