import numpy as np
import pytest
from scipy import optimize, special
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from linviz import Gaussian, Huber, LeastSquares, Logistic, OneHot
from linviz.data.builtin import builtin
from linviz.data.generators import Blobs, BlobsWithOutliers, ClassesInARow, SeparableSquare
from linviz.narration import narrator
from linviz.narration.numbers import Numbers
from tests.samples import sample

write = Numbers()
UNITS = np.array([1, 1, 100, 0.01, 1])  # of (1, x), on top of the columns' own


def augmented(X):
    return np.c_[np.ones(len(X)), X]


@pytest.fixture(scope="module")
def iris():
    """Two overlapping classes of unequal size: the rows as published, the same in uneven units, and ±1."""
    data = builtin("iris")
    X = data.X[60:]
    return X, X * UNITS[1:], np.where(data.codes[60:] == 2, 1.0, -1.0)


def fitted(rule, X, y):
    result = rule.run(X, y).result()
    assert result["outcome"] == "converged"
    return np.array(result["weights"])


def test_least_squares_is_lstsq(iris):
    X, raw, y = iris
    assert fitted(LeastSquares(), raw, y) * UNITS == pytest.approx(np.linalg.lstsq(augmented(X), y)[0])


def test_one_hot_is_lstsq_on_raw_wine():
    wine = builtin("wine")
    expected = np.linalg.lstsq(augmented(wine.X), np.eye(3)[wine.codes])[0].T
    assert fitted(OneHot(), wine.X, wine.y) == pytest.approx(expected)


@pytest.mark.parametrize("delta", [1, 0.1, 0.001])
def test_huber_is_scipys(iris, delta):
    X, raw, y = iris
    A = augmented(X)
    oracle = optimize.least_squares(
        lambda w: A @ w - y, np.zeros(5), loss="huber", f_scale=delta, ftol=1e-15, max_nfev=5000
    )
    found = fitted(Huber(delta=delta), raw, y) * UNITS
    assert special.huber(delta, A @ found - y).sum() <= oracle.cost * (1 + 1e-9)
    assert found == pytest.approx(oracle.x, abs=1e-3)


@pytest.mark.parametrize("start", ["auto", "zeros", "random", [1e6, -1e6, 1e6, 0, 1e6]])
def test_logistic_is_scikit_learns_from_any_start(iris, start):
    X, raw, y = iris
    oracle = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X, y)
    expected = np.r_[oracle.intercept_, oracle.coef_[0]]
    assert fitted(Logistic(start=start), raw, y) * UNITS == pytest.approx(expected, rel=1e-5)


def test_gaussian_is_linear_discriminant_analysis(iris):
    X, raw, y = iris
    oracle = LinearDiscriminantAnalysis(solver="lsqr", store_covariance=True).fit(X, y)
    assert fitted(Gaussian(), raw, y) * UNITS == pytest.approx(np.r_[oracle.intercept_, oracle.coef_[0]])
    run = Gaussian().run(X, y)
    assert [state.event for state in run] == ["start", "priors", "means", "covariance", "boundary"]
    bell = narrator(run).hints(run[2], run[3])[1]
    assert bell.mean == pytest.approx(oracle.means_[1]) and bell.covariance == pytest.approx(oracle.covariance_)


def test_gaussian_uses_a_direction_in_which_no_class_varies():
    run = Gaussian().run([[0, 0], [0, 5], [1, 1], [1, 4]], [0, 0, 1, 1])
    assert run.result()["errors"] == 0 and "no inverse" in narrator(run).findings(run[-1])[0].text


@pytest.mark.parametrize("rule", [LeastSquares, Huber, Logistic, Gaussian])
def test_far_origins_and_redundant_columns_change_no_score(rule):
    X, y = sample(Blobs())
    awkward = np.c_[X + 1e6, np.full(len(X), 7), 2 * (X[:, 0] + 1e6)]
    expected = augmented(X) @ fitted(rule(), X, y)
    assert augmented(awkward) @ fitted(rule(), awkward, y) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("rule", "slope"),
    [
        (LeastSquares, lambda s, y: 2 * (s - y)),
        (Huber, lambda s, y: np.clip(s - y, -1, 1)),
        (Logistic, lambda s, y: -y * special.expit(-s * y)),
    ],
)
def test_descents(rule, slope):
    X, codes = sample(Blobs())
    A, y, w = augmented(X), 2.0 * codes - 1, np.zeros(3)
    for state in rule(rate=0.001).run(X, y)[1:10]:
        w = w - 0.001 * slope(A @ w, y) @ A
        assert state.weights == pytest.approx(w)
    run = rule().run(X, y)
    criteria = np.array([state.criterion for state in run])
    assert criteria == pytest.approx([state.criterion for state in run]) and (np.diff(criteria) < 1e-9).all()
    assert narrator(run).hints(run[0], run[0])[0].model.parameters == pytest.approx(run[-1].weights)


def test_huber_resists_the_outliers_that_mislead_least_squares():
    data = BlobsWithOutliers().make()
    assert Huber().run(data).result()["errors"] == 0 < LeastSquares().run(data).result()["errors"]


def test_too_large_a_rate_diverges():
    run = LeastSquares(rate=1).run(Blobs().make())
    assert run.outcome == "diverged" and np.isfinite(run[-1].weights).all()
    assert narrator(run, write).explain(run[1], run[2]).headline.startswith("Overshot")


def test_logistic_stops_on_separable_data_and_says_why():
    for data in (SeparableSquare().make(), builtin("penguins").with_classes(["Adelie", "Gentoo"])):
        run = Logistic().run(data)
        assert (run.outcome, run.result()["errors"]) == ("limit", 0)
        assert "grow for ever" in narrator(run, write).ending(run[-1]).text


def test_logistic_notices_rows_that_can_be_split_off():
    run = Logistic().run([[0], [0], [0], [1], [2]], [0, 1, 0, 1, 1])
    assert "grow for ever" in narrator(run).findings(run[-1])[0].text


def test_one_hot_notices_a_masked_class():
    run = OneHot().run(ClassesInARow(points=300).make())
    assert "class 1 are lost" in narrator(run).findings(run[-1])[0].text
