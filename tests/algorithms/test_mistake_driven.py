import math
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import SGDClassifier

from linviz import Averaged, Batch, InputError, Kesler, Perceptron, Pocket
from linviz.data.builtin import builtin
from linviz.data.generators import Blobs, SeparableSquare, Xor
from linviz.engine.mistakes import MistakeDriven, WorkLimits
from linviz.narration import narrator
from linviz.numerics.separability import decide, flipped, widest_margin
from tests.samples import sample

seeds = st.integers(0, 10**6)


def small_integers(seed, classes=2):
    """Whole numbers make ties common and every sum exact."""
    random = np.random.default_rng(seed)
    m = random.integers(classes, 9)
    return random.integers(-3, 4, (m, random.integers(1, 7))).astype(float), random.permutation(m) % classes


def uneven_penguins():
    """Body mass varies over 10,000 times as much as bill depth in decimetres."""
    data = builtin("penguins").with_classes(["Adelie", "Gentoo"])
    return data.X * [1, 0.01, 1, 1], data.codes


def test_li_hangs_example():
    run = Perceptron().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    path = [[1, 3, 3], [0, 2, 2], [-1, 1, 1], [-2, 0, 0], [-1, 3, 3], [-2, 2, 2], [-3, 1, 1]]
    assert [state.weights.tolist() for state in run[1:]] == path


def test_raschkas_iris():
    iris = builtin("iris")
    run = Perceptron(rate=0.2, ties="positive").run(iris.X[:100, [0, 2]], iris.y[:100])
    assert run[-1].weights == pytest.approx([-0.4, -0.68, 1.82])


@given(
    seed=seeds,
    rate=st.sampled_from([1, 0.5]),
    order=st.sampled_from(["cyclic", "restart"]),
    ties=st.sampled_from(["mistake", "negative", "positive"]),
    bias=st.booleans(),
    margin=st.sampled_from([0, 2]),
    first=st.sampled_from([0, 1]),
)
def test_every_option_matches_a_plain_loop(seed, rate, order, ties, bias, margin, first):
    X, y = small_integers(seed)
    Z, w = flipped(X, 2.0 * y - 1, bias), np.r_[first * bias, np.full(X.shape[1], first)].astype(float)
    run = Perceptron(rate=rate, order=order, ties=ties, bias=bias, margin=margin, start=w, max_epochs=6).run(X, y)
    path, row = [], 0
    for _ in range(6 * len(X)):
        excused = not margin and w @ Z[row] == 0 and ties == ("negative", "positive")[y[row]]
        mistake = w @ Z[row] <= margin and not excused
        if mistake:
            w = w + rate * Z[row]
            path.append((row, w.tolist()))
        row = 0 if mistake and order == "restart" else (row + 1) % len(X)
    assert [(state.sample, state.weights.tolist()) for state in run[1:]] == path


def test_shuffling_visits_each_row_once_a_pass_in_a_new_order():
    run = Perceptron(order="shuffle", margin=1e9, max_epochs=3).run(Blobs(points=12).make())
    passes = np.array([state.sample for state in run[1:]]).reshape(3, 12)
    assert (np.sort(passes) == np.arange(12)).all() and len(set(map(tuple, passes))) == 3


@given(seed=seeds, rate=st.sampled_from([1, 0.3]), start=st.sampled_from(["zeros", "random"]))
def test_each_correction_keeps_the_proofs_promise(seed, rate, start):
    X = np.random.default_rng(seed).normal(size=(20, 3))
    signs = np.where(X[:, 0] > np.median(X[:, 0]), 1.0, -1.0)
    X[:, 0] += 0.1 * signs
    Z = flipped(X, signs)
    best = widest_margin(Z).separator
    beta2, gamma = (Z**2).sum(axis=1).max(), (Z @ best).min()
    run = Perceptron(rate=rate, start=start, seed=seed).run(X, signs)
    distances = np.array([((state.weights / rate - beta2 / gamma * best) ** 2).sum() for state in run])
    assert (np.diff(distances) <= -beta2 * (1 - 1e-9)).all()
    assert run.outcome == "converged" and run[-1].updates <= distances[0] / beta2


@given(seeds)
def test_separability_comes_with_evidence(seed):
    X, y = small_integers(seed)
    Z, found = flipped(X, 2.0 * y - 1), decide(X, 2.0 * y - 1)
    if found.impossible:
        assert len(found.witnesses) <= X.shape[1] + 2 and widest_margin(Z[found.witnesses]).impossible
    else:
        assert (Z @ found.separator > 0).all()


def test_outcomes_are_honest():
    xor = Perceptron().run(Xor().make())
    assert (xor.outcome, xor[-1].epoch) == ("not separable", 100)
    assert "cycle of 4 corrections" in narrator(xor).findings(xor[-1])[0].text
    slow = Perceptron().run([[10], [11]], [0, 1])
    assert slow.outcome == "converged" and slow[-1].epoch > 200
    assert Perceptron(max_epochs=5).run([[10], [11]], [0, 1]).outcome == "limit"
    assert Batch().run(Xor().make()).outcome == "not separable"
    with pytest.raises(InputError, match=r"setosa, versicolor and virginica.*one-vs-rest"):
        Perceptron().run(builtin("iris"))


@pytest.mark.parametrize("rule", [Perceptron, Batch, Pocket])
def test_the_work_limit_falls_on_the_same_step_whatever_the_strides(rule, monkeypatch):
    monkeypatch.setattr(MistakeDriven, "work_limits", WorkLimits(30_000, 30_000, 30_000))
    monkeypatch.setattr(Pocket, "work_limits", WorkLimits(9_000, 30_000, 30_000))
    run = rule().run([[1000], [1001]], [0, 1])
    assert run.outcome == "limit" and list(run)[-1] == run[-1]


@given(seeds, st.sampled_from([0, 2]))
def test_batch_adds_the_sum_of_the_mistakes(seed, margin):
    X, y = small_integers(seed)
    Z, w = flipped(X, 2.0 * y - 1), np.zeros(X.shape[1] + 1)
    run = Batch(rate=0.5, margin=margin, max_epochs=8).run(X, y)
    for state in run[1:]:
        w = w + 0.5 * Z[Z @ w <= margin].sum(axis=0)
        assert state.weights.tolist() == w.tolist()
    assert (run.outcome == "converged") == (Z @ w > margin).all()


def test_batch_separates_raw_separable_data():
    iris = builtin("iris").with_classes(["setosa", "rest"])
    for X, y in ((iris.X * [1, 1, 1000, 0.1], iris.y), sample(SeparableSquare())):
        result = Batch().run(X, y).result()
        assert (result["outcome"], result["errors"]) == ("converged", 0)


@pytest.mark.parametrize("data", [sample(Blobs()), uneven_penguins()], ids=["blobs", "penguins"])
def test_the_pocket_is_the_best_step_seen(data):
    run = Pocket(max_epochs=10).run(*data)
    assert [state.weights.tolist() for state in run] == [
        s.weights.tolist() for s in Perceptron(max_epochs=10).run(*data)
    ]
    Z = flipped(data[0], 2.0 * data[1] - 1)
    fewest = np.minimum.accumulate([(Z @ state.weights <= 0).sum() for state in run])
    assert [(Z @ run.stepper.model(state).parameters <= 0).sum() for state in run] == fewest.tolist()


@pytest.mark.parametrize(
    ("data", "limit", "epochs"), [(sample(Blobs()), "auto", 100), (sample(Blobs()), 3, 3), (uneven_penguins(), 7, 7)]
)
def test_the_average_is_scikit_learns(data, limit, epochs):
    settings = {"penalty": None, "learning_rate": "constant", "eta0": 1, "shuffle": False, "tol": None}
    oracle = SGDClassifier(loss="perceptron", average=True, max_iter=epochs, **settings).fit(*data)
    weights = Averaged(max_epochs=limit).run(*data).result()["weights"]
    assert weights == pytest.approx(np.r_[oracle.intercept_, oracle.coef_[0]])


def test_the_average_ends_with_the_clean_pass():
    # (−1, 1) for the first visit, and then (0, 2) for the second and for the clean pass.
    assert Averaged().run([[-1], [1]], [0, 1]).result()["weights"] == pytest.approx([-0.25, 1.75])


@given(seeds)
def test_kesler_matches_a_plain_loop(seed):
    X, y = small_integers(seed, classes=3)
    A, W, path = np.c_[np.ones(len(X)), X], np.zeros((3, X.shape[1] + 1)), []
    for x, code in [*zip(A, y, strict=True)] * 5:
        rival = np.where(np.arange(3) == code, -math.inf, W @ x).argmax()
        if W[code] @ x <= W[rival] @ x:
            W[code] += x
            W[rival] -= x
            path.append(W.ravel().tolist())
    assert [state.weights.tolist() for state in islice(Kesler(max_epochs=5).run(X, y), 1, None)] == path
