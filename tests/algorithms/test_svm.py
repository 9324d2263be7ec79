"""The support vector machine, against the textbook and scikit-learn."""

import numpy as np
import pytest
from sklearn.svm import SVC

from linviz import SVM
from linviz.data.builtin import builtin
from linviz.narration import narrator

KERNELS = ["linear", "polynomial", "rbf"]


def overlapping(width=2):
    y = np.tile([-1, 1], 25)
    return np.random.default_rng(width).normal(size=(50, width)) + y[:, None] / width, y


def fixes(run):
    return [finding.fix.settings for finding in narrator(run).findings(run[-1])]


def test_li_hangs_example():
    result = SVM().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).result()
    assert result["weights"] == pytest.approx([-2, 0.5, 0.5])
    assert result["alphas"] == pytest.approx([0.25, 0, 0.25])


@pytest.mark.parametrize("width", [2, 12])
@pytest.mark.parametrize("C", [0.05, 1, 20])
@pytest.mark.parametrize("kernel", KERNELS)
def test_it_agrees_with_scikit_learn(kernel, C, width):
    (X, y), gamma = overlapping(width), "scale" if kernel == "rbf" else 1
    peer = SVC(kernel=kernel.replace("polynomial", "poly"), C=C, gamma=gamma, degree=2, coef0=1, tol=1e-7).fit(X, y)
    run = SVM(kernel=kernel, C=C).run(X, y)
    assert run.outcome == "converged"
    assert np.flatnonzero(run.result()["alphas"]).tolist() == sorted(peer.support_)
    for rows in (run.stepper.X, X[:10] + 0.3):  # its own rows are scored from the Gram matrix
        # scikit-learn keeps its kernel in single precision.
        np.testing.assert_allclose(run.model(run[-1]).scores(rows)[0], peer.decision_function(rows), atol=2e-3)


def test_gamma_and_degree_mean_what_they_do_in_scikit_learn():
    X, y = overlapping()
    run, peer = (
        SVM(kernel="polynomial", gamma=0.5, degree=3).run(X, y),
        SVC(kernel="poly", gamma=0.5, coef0=1, tol=1e-7),
    )
    np.testing.assert_allclose(run.model(run[-1]).scores(X)[0], peer.fit(X, y).decision_function(X), atol=2e-3)


@pytest.mark.parametrize("kernel", KERNELS)
def test_each_step_moves_two_alphas_within_the_constraints_and_uphill(kernel):
    X, y = overlapping()
    run = SVM(kernel=kernel, C=2, max_steps=60).run(X, y)
    alphas = np.array([run.stepper.alphas(state) for state in run])
    assert (np.count_nonzero(np.diff(alphas, axis=0), axis=1) == 2).all()
    assert alphas.min() == 0 and alphas.max() == 2
    np.testing.assert_allclose(alphas @ y, 0, atol=1e-12)
    objective = [a.sum() - (a * y) @ run.stepper.gram @ (a * y) / 2 for a in alphas]
    assert [run.stepper.objective(state) for state in run] == pytest.approx(objective)
    assert (np.diff(objective) > -1e-12).all()


def test_rounding_leaves_no_alpha_just_short_of_a_bound():
    for seed in range(100):
        X = np.random.default_rng(seed).integers(-3, 4, (8, 2))
        alphas = np.array(SVM(C=0.1).run(X, [0, 1] * 4).result()["alphas"])
        room = np.minimum(alphas, 0.1 - alphas)
        assert not ((room > 0) & (room < 1e-14)).any(), seed


def test_data_far_from_the_origin_gives_the_same_w():
    X, y = overlapping()
    near, far = (SVM().run(X + offset, y)[-1].weights[1:] for offset in (0, 1e7))
    np.testing.assert_allclose(far, near, atol=1e-4)


@pytest.mark.parametrize("kernel", ["polynomial", "rbf"])
@pytest.mark.parametrize("name", ["xor", "rings"])
def test_a_kernel_separates_xor_and_rings(name, kernel):
    assert SVM(kernel=kernel, C=10).run(builtin(name)).result()["errors"] == 0


def test_a_step_limit_ends_the_run_and_offers_to_go_on():
    run = SVM(max_steps=3).run(*overlapping())
    assert (run.outcome, len(run)) == ("limit", 4)
    assert narrator(run).ending(run[-1]).fix.settings == {"max_steps": "auto"}


def test_a_poor_result_comes_with_the_likely_remedy():
    xor, (X, y) = SVM().run(builtin("xor")), overlapping()
    assert "no direction helps" in narrator(xor).ending(xor[-1]).text
    assert fixes(SVM().run(builtin("rings"))) == [{"kernel": "rbf"}]
    assert fixes(SVM(kernel="polynomial").run(builtin("xor"))) == [{"C": 10}]
    assert fixes(SVM(kernel="rbf").run(X * (1, 1000), y))[0] == {"standardise": True}
