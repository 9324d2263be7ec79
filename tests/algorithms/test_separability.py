import numpy as np
import pytest
import scipy.optimize

from linviz import Kesler, Perceptron
from linviz.numerics.separability import decide


def test_a_solver_that_wrongly_reports_no_residual_is_not_believed(monkeypatch):
    monkeypatch.setattr(scipy.optimize, "nnls", lambda system, *_, **__: (np.ones(system.shape[1]) / 3, 0.0))
    assert not decide(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, -1])).impossible


@pytest.mark.parametrize("far", [1e13, 1e20])
def test_a_far_outlier_does_not_close_a_gap(far):
    X = np.array([[0.0], [1], [2], [3], [far]])
    assert decide(X, np.array([-1.0, -1, 1, 1, 1])).separator is not None
    assert not Kesler().run(X, [0, 1, 2, 2, 2]).stepper.separation.impossible
    assert decide(X, np.array([-1.0, 1, -1, 1, 1])).impossible


def test_decimals_in_a_line_are_not_parted_by_their_rounding():
    assert Perceptron().run([[100.1, 0.3], [100.2, 0.6], [100.3, 0.9], [0, 5]], [0, 1, 0, 1]).outcome == "not separable"
