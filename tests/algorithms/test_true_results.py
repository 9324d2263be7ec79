"""Results and sentences on the inputs where they are easiest to get wrong."""

from itertools import permutations

import numpy as np
import pytest
from sklearn import decomposition, preprocessing

from linviz import PCA, Gaussian, Huber, Kesler, LeastSquares, Logistic, Oja, OneHot, Perceptron, Power
from linviz.data.builtin import builtin
from linviz.narration import narrator
from linviz.narration.numbers import Numbers

write = Numbers(7)
GATE, XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
FITS = [LeastSquares, Huber, Logistic, Gaussian]


def words(run):
    last = run[-1]
    return " ".join(found.text for found in [narrator(run, write).ending(last), *narrator(run).findings(last)])


def one_huge_column(size):
    random = np.random.default_rng(0)
    return random.normal(size=(60, 3)) @ [[size, 0, 0], [0, 4, 0.1], [0, 0, 0.3]] + [3 * size, 20, 1]


@pytest.mark.parametrize("size", [1e7, 1e10])
@pytest.mark.parametrize("rule", [Oja, PCA, Power])
def test_a_huge_column_does_not_hide_the_second_axis(rule, size):
    X = one_huge_column(size)
    rest = X[:, 1:] - X[:, 1:].mean(axis=0)
    first = X[:, :1] - X[:, 0].mean()
    rest -= first @ np.linalg.lstsq(first, rest)[0]
    run = rule().run(X)
    assert run.outcome == "converged" and "tie" not in words(run)
    assert run[-1].variances[1] == pytest.approx(np.linalg.eigvalsh(rest.T @ rest / len(X))[-1], rel=1e-3)


@pytest.mark.parametrize("rule", [Oja(max_epochs=300), Oja(centre=False, max_epochs=300), PCA(centre=False)], ids=repr)
def test_a_second_axis_that_is_missed_beside_a_huge_column_is_not_called_found(rule):
    run = rule.run(one_huge_column(1e10) + np.array([0, 0, 50]))
    exact = PCA().run(run.data)[-1].components[1]
    off = np.degrees(np.arccos(abs(run[-1].components[1] @ exact)))
    assert off > 1 and run[-1].results[1].angle == pytest.approx(off, abs=0.01) == run[-1].angle
    assert run.outcome != "converged" and "tie" not in words(run)


@pytest.mark.parametrize("rule", FITS)
@pytest.mark.parametrize("X", [GATE, GATE * [0.1, 0.7] + [0.2, 1000.1]], ids=["gate", "decimals"])
def test_no_direction_helps_on_xor_in_any_order(rule, X):
    for order in list(permutations(range(4)))[::3]:
        run = rule().run(X[list(order)], XOR[list(order)])
        assert (run.result()["weights"], run.result()["errors"]) == ([0, 0, 0], 4)
        assert "no direction helps" in words(run)


@pytest.mark.parametrize("rule", [*FITS, OneHot])
def test_with_equal_means_only_the_bias_is_left(rule):
    run = rule().run([[0.1], [0.2], [0.3]], [0, 1, 0])
    assert not np.array(run.result()["weights"])[..., 1].any() and run.result()["errors"] == 1


@pytest.mark.parametrize("rule", [*FITS, OneHot])
def test_rows_on_a_fitted_line_tie_in_any_order(rule):
    X, y = np.array([[0.1], [0.2], [0.2], [0.3], [0.1], [0.3], [0.1], [0.3]]), np.array([0, 0, 1, 1, 0, 1, 1, 0])
    orders = [np.random.default_rng(seed).permutation(8) for seed in range(8)]
    assert {rule().run(X[order], y[order]).result()["errors"] for order in orders} == {4}


@pytest.mark.parametrize("rule", [PCA, Power, Oja])
def test_the_divisor_applies_to_standardising_and_to_variances(rule):
    X = builtin("iris").X[::10]
    plain, scaled = (rule(divisor="m-1", standardise=on).run(X) for on in (False, True))
    assert plain.result()["variances"] == pytest.approx(np.linalg.eigvalsh(np.cov(X.T))[:1:-1], rel=1e-4)
    assert scaled.result()["variances"] == pytest.approx(np.linalg.eigvalsh(np.corrcoef(X.T))[:1:-1], rel=1e-4)
    scores = scaled.stepper.cloud.place(X) @ scaled[-1].components.T
    assert scores.var(axis=0, ddof=1) == pytest.approx(scaled.result()["variances"], rel=1e-4)


@pytest.mark.parametrize("divisor", ["m", "m-1"])
@pytest.mark.parametrize("standardise", [False, True])
def test_a_tool_is_named_under_just_the_numbers_that_it_gives(standardise, divisor):
    X = builtin("iris").X[::10]
    in_r = np.linalg.eigvalsh((np.corrcoef if standardise else np.cov)(X.T))[-1]
    prepared = preprocessing.StandardScaler(with_std=standardise).fit_transform(X)
    gives = {"R": [in_r, in_r**0.5], "sklearn": [decomposition.PCA(1).fit(prepared).explained_variance_[0]]}
    run = PCA(standardise=standardise, divisor=divisor).run(X)
    first, *_, tools = narrator(run, write).tables(run[-1])[1].rows
    for number, named in zip(first[1:4], tools[1:4], strict=True):
        assert named == ", ".join(tool for tool, values in gives.items() if number in map(write, values))


def test_no_tool_is_named_for_an_answer_that_none_gives():
    run = PCA(centre=False).run(builtin("iris"))
    assert "R" not in repr(narrator(run, write).tables(run[-1])[1])


def story(run, step):
    told = narrator(run, write).explain(run[step - 1], run[step])
    return f"{told.headline}. {told.detail}"


def test_a_leap_does_not_claim_that_the_variances_are_close():
    run = PCA().run(builtin("iris"))
    leaps = [story(run, state.step) for state in run if state.repeats > 1]
    assert leaps and not any("close" in leap for leap in leaps)
    assert "had not settled" in leaps[0] and "is found" in leaps[-1]


@pytest.mark.parametrize(
    ("rule", "X", "y", "false", "true"),
    [
        (Perceptron(ties="negative"), GATE, [0, 1, 1, 1], "own side", "score of 0"),
        (PCA(centre=False, start=[0, 1]), [[-2, 0], [2, 0], [0, 1], [0, -1]], None, "mean", "lesser axis"),
        (PCA(), [[-1, 0], [1, 0], [0, 1], [0, -1]], None, "vary most", "tie"),
        (PCA(), [[1, 2], [1, 2]], None, "100.0%", "no variance"),
        (Oja(max_epochs=1), builtin("iris").X, None, "close", "Out of epochs"),
        (Kesler(bias=False), [[1], [2], [3]], [0, 1, 2], "scores separate", "without a bias"),
    ],
)
def test_an_ending_fits_its_run(rule, X, y, false, true):
    said = words(rule.run(X, y))
    assert true in said and false not in said


@pytest.mark.parametrize(
    ("rule", "X", "y", "false"),
    [
        (PCA(centre=False, standardise=True), [[1, 2], [3, 5], [4, 4]], None, "subtracted"),
        (Perceptron(bias=False), GATE, [0, 1, 1, 1], "moves the score"),
        (Kesler(margin=100, start=[9, 0, 0, 0]), [[1], [2]], [0, 1], "barely"),
    ],
)
def test_a_first_step_fits_its_run(rule, X, y, false):
    assert false not in story(rule.run(X, y), 1)
