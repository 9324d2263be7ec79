import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linviz import PCA, InputError, Oja, Power
from linviz.data.builtin import builtin
from linviz.data.generators import ExactLine, NoisyLine
from linviz.narration import narrator
from linviz.numerics.vectors import degrees_off

SMITH = np.c_[[2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2, 1, 1.5, 1.1], [2.4, 0.7, 2.9, 2.2, 3, 2.7, 1.6, 1.1, 1.6, 0.9]]


def worst_angle(X, axes):
    exact = np.linalg.svd(X - X.mean(axis=0), full_matrices=False).Vh
    return max(degrees_off(axis, best[None]) for axis, best in zip(axes, exact, strict=False))


@pytest.mark.parametrize("rule", [PCA, Power])
def test_published_answers(rule):
    last = rule().run(SMITH)[-1]
    assert last.variances * 10 / 9 == pytest.approx([1.28402771, 0.0490833989])
    assert abs(last.components[0]) == pytest.approx([0.677873399, 0.735178656])
    iris = rule(components=4).run(builtin("iris").X)[-1]
    assert iris.variances * 150 / 149 == pytest.approx([4.22824171, 0.24267075, 0.07820950, 0.02383509])
    penguins = rule(components=4, standardise=True).run(builtin("penguins").X)[-1]
    assert np.sqrt(penguins.variances) == pytest.approx([1.6594442, 0.8789293, 0.6043475, 0.3293816])


@given(
    rule=st.sampled_from([PCA, Power]),
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(40, 2, 2), (40, 6, 6), (40, 6, 3), (6, 30, 4), (3, 3, 2)]),
    units=st.sampled_from([1e-100, 1e-4, 1, 1e4, 1e100]),
    offset=st.sampled_from([0, 1e3, 1e6]),
)
def test_axes_match_the_svd_in_any_units_and_shape(rule, seed, shape, units, offset):
    (m, d, rank), random = shape, np.random.default_rng(seed)
    X = (random.normal(size=(m, rank)) @ random.normal(size=(rank, d)) + offset) * units
    count = min(d, rank + 2)
    run = rule(components=count, seed=seed).run(X)
    axes = run[-1].components
    assert worst_angle(X, axes[:rank]) < 1e-4
    assert np.abs(axes @ axes.T - np.eye(count)).max() < 1e-9
    assert run.outcome == "converged"


@pytest.mark.parametrize(("rule", "count", "degrees"), [(PCA, 13, 1e-4), (Power, 13, 1e-4), (Oja, 2, 0.2)])
def test_raw_wine(rule, count, degrees):
    X = builtin("wine").X * np.r_[np.ones(12), 10]
    run = rule(components=count).run(X)
    assert run.outcome == "converged" and worst_angle(X, run[-1].components) < degrees


@pytest.mark.parametrize("rule", [PCA, Power])
def test_close_variances_are_reached_by_leaps(rule):
    X = np.array([[1, 0], [-1, 0], [0, 1 - 1e-6], [0, 1e-6 - 1]])
    run = rule(components=1).run(X)
    assert worst_angle(X, run[-1].components) < 1e-4 and len(run) < 200 and run[-1].repeats > 10**6
    assert "plain steps at once" in narrator(run).lead_up(run[-2], run[-1])[-1].detail


def test_each_update_follows_its_formula():
    X = SMITH - SMITH.mean(axis=0)
    C = X.T @ X / len(X)
    for rule, step in (
        (PCA(rate=0.1), lambda w: w + 0.1 * 2 * C @ w),
        (PCA(rate=0.1, gradient="numerical"), lambda w: w + 0.1 * 2 * C @ w),
        (Power(), lambda w: C @ w),
    ):
        run = rule.run(SMITH)
        for k in range(1, 5):
            reach = step(run[k].weights)
            assert run[k + 1].weights == pytest.approx(reach / np.linalg.norm(reach))


def test_oja_with_a_typed_rate_is_the_plain_loop():
    X, w = SMITH - SMITH.mean(axis=0), np.array([1.0, 0])
    for t, state in enumerate(Oja(rate=0.05, start=w, components=1).run(SMITH)[2:27]):
        s = w @ X[t % 10]
        w = w + 0.05 * s * (X[t % 10] - s * w)
        assert state.weights == pytest.approx(w) and state.sample == t % 10


def test_oja_diverges_with_finite_weights():
    run = Oja(rate=0.05, start=[1, 1]).run([[10, 0], [-10, 0]])
    assert run.outcome == "diverged" and np.isfinite(run[-1].weights).all()
    assert narrator(run).explain(run[-2], run[-1]).headline == "w blows up"
    assert narrator(run).ending(run[-1]).fix.settings["rate"] == "auto"


@pytest.mark.parametrize("rule", [PCA, Power, Oja])
def test_no_variance_left_completes_the_basis(rule):
    run = rule().run(ExactLine().make())
    assert abs(run[-1].components) == pytest.approx(np.array([[0.8, 0.6], [0.6, 0.8]]), abs=2e-3)
    assert run.outcome == "converged"


@pytest.mark.parametrize("rule", [PCA, Power, Oja])
def test_a_start_on_a_lesser_axis_stalls(rule):
    assert rule(start=[0, 1]).run([[2, 0], [-2, 0], [0, 1], [0, -1]]).outcome == "stalled"
    with pytest.raises(InputError, match="zero"):
        rule(start=[0, 0]).run(SMITH)


def test_the_textbook_recipe_stalls_in_small_units():
    X = NoisyLine().make().X / 10_000
    assert (PCA(textbook=True).run(X).outcome, PCA().run(X).outcome) == ("stalled", "converged")


def test_without_centring_the_figures_are_still_possible():
    run = PCA(centre=False).run([[10, 1], [10, -1], [11, 0.5]])
    assert run.outcome == "stalled"
    assert np.isclose(run[-1].variances.sum(), run.stepper.cloud.total)
    assert np.isclose(run[-1].variances[0], run[0].covariance.exact_variances[0])
