"""The dual perceptron, against the textbook, the perceptron and exact fractions."""

from fractions import Fraction

import numpy as np
import pytest

from linviz import SVM, Dual, InputError, Perceptron
from linviz.data.builtin import builtin
from linviz.data.dataset import Dataset
from linviz.models.kernels import Kernel
from linviz.narration import narrator

LI_HANG = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]


def tenths(seed, rows=8):
    """Few values, so that scores of exactly 0 are common."""
    random = np.random.default_rng(seed)
    return random.integers(-3, 4, (rows, 2)) / 10, np.r_[-1, 1, random.choice([-1, 1], rows - 2)]


def test_li_hangs_example():
    run = Dual(order="restart").run(*LI_HANG)
    result = run.result()
    assert (result["alphas"], result["bias"], result["weights"]) == ([2, 0, 5], -3, [-3, 1, 1])
    assert [state.sample for state in run[1:]] == [0, 2, 2, 2, 0, 2, 2]
    (table,) = narrator(run).tables(run[0])
    assert [row[1:] for row in table.rows] == [("18", "21", "6"), ("21", "25", "7"), ("6", "7", "2")]


@pytest.mark.parametrize("order", ["cyclic", "shuffle", "restart"])
@pytest.mark.parametrize(
    "options",
    [{}, {"rate": 0.1, "margin": 0.02}, {"bias": False}, {"ties": "positive"}, {"standardise": True}, {"lift": True}],
    ids=str,
)
def test_the_linear_kernel_takes_the_perceptrons_steps_on_decimals(order, options):
    for seed in range(5):
        runs = (
            kind(order=order, max_epochs=12, seed=seed, **options).run(*tenths(seed)) for kind in (Dual, Perceptron)
        )
        ours, theirs = ([(s.sample, s.epoch, s.outcome, s.weights.tolist()) for s in run] for run in runs)
        assert ours == theirs


@pytest.mark.parametrize("order", ["cyclic", "shuffle", "restart"])
def test_the_linear_kernel_takes_the_perceptrons_steps_on_long_numbers(order):
    X = np.random.default_rng(0).normal(size=(40, 5))
    ours, theirs = (list(kind(order=order).run(X, X.sum(axis=1) > 0.3)) for kind in (Dual, Perceptron))
    assert [state.sample for state in ours] == [state.sample for state in theirs]
    np.testing.assert_allclose([s.weights for s in ours], [s.weights for s in theirs], atol=1e-12)


@pytest.mark.parametrize("rate", ["1", "0.1"])
def test_the_polynomial_kernel_has_a_pencils_ties(rate):
    ties = 0
    for seed in range(30):
        X, y = tenths(seed, 5)
        exact = np.array([[Fraction(str(value)) for value in row] for row in X.tolist()])
        K, shares, rows = (exact @ exact.T + 1) ** 2, np.zeros(len(y), object), []
        for i in list(range(len(y))) * 10:
            if (value := int(y[i]) * (K[i] @ shares + shares.sum())) <= 0:
                shares[i] += Fraction(rate) * int(y[i])
                ties += bool(rows) and value == 0
                rows.append(i)
        run = Dual(kernel="polynomial", rate=float(rate), max_epochs=10).run(X, y)
        assert [state.sample for state in run[1:]] == rows
        assert all(run.model(run[step]).wrong[row] for step, row in enumerate(rows))  # the plot agrees
        assert run.result()["alphas"] == pytest.approx(abs(shares).astype(float))
        assert run.result()["bias"] == pytest.approx(float(shares.sum()))
    assert ties


@pytest.mark.parametrize("name", ["xor", "rings"])
def test_a_kernel_separates_what_no_line_does(name):
    line = Dual().run(builtin(name))
    assert line.outcome == "not separable"
    assert narrator(line).ending(line[-1]).fix.settings == {"kernel": "rbf"}
    for kernel in ("polynomial", "rbf"):
        result = Dual(kernel=kernel).run(builtin(name)).result()
        assert (result["outcome"], result["errors"], result["weights"]) == ("converged", 0, None)


def test_no_kernel_separates_rows_in_the_same_place():
    run = Dual(kernel="rbf").run([[0, 0], [1, 2], [1, 2]], [1, 1, -1])
    assert run.outcome == "not separable"
    assert "rows 2 and 3 lie in the same place" in narrator(run).ending(run[-1]).text


@pytest.mark.parametrize(("spread", "offset"), [(1, 0), (1, 1e8), (1e8, 0)])
def test_the_rbf_kernel_keeps_its_digits_on_wide_rows(spread, offset):
    X = np.random.default_rng(0).normal(size=(10, 12)) + offset
    X[5:] += spread
    wanted = np.exp(-0.1 * ((X[:, None] - X) ** 2).sum(axis=2))
    np.testing.assert_allclose(Kernel("rbf", 0.1, 2)(X, X), wanted, rtol=1e-12)


@pytest.mark.parametrize("kind", [Dual, SVM])
def test_too_many_rows_are_refused_before_any_kernel_is_computed(kind, monkeypatch):
    X, y = np.arange(3_001.0)[:, None], np.arange(3_001) % 2
    assert len(kind().problem(Dataset.of(X[1:], y[1:])).X) == 3_000
    monkeypatch.delattr(Kernel, "__call__")
    with pytest.raises(InputError, match=r"at most 3,000 rows.* has 3,001"):
        kind().run(X, y)


@pytest.mark.parametrize("kind", [Dual, SVM])
def test_a_kernel_that_would_overflow_is_refused(kind):
    with pytest.raises(InputError, match="overflow"):
        kind(kernel="polynomial", degree=9).run([[1e30], [2e30]], [0, 1])
