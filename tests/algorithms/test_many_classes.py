import numpy as np
import pytest

from linviz import InputError, Kesler, OneHot, OneVsOne, OneVsRest, Perceptron, Pocket, Stacking
from linviz.data.builtin import builtin
from linviz.data.generators import ClassesInARow, ManyClasses
from linviz.narration import narrator
from linviz.narration.numbers import Numbers
from linviz.narration.story import Ignored
from tests.samples import sample

write = Numbers()


@pytest.mark.parametrize("rule", [OneVsRest, OneVsOne, Kesler, Stacking])
def test_standardised_wine_is_learned_without_error(rule):
    result = rule(standardise=True).run(builtin("wine")).result()
    assert (result["outcome"], result["errors"]) == ("converged", 0)


def test_a_member_is_a_perceptron_or_else_its_pocket():
    X, y = sample(ClassesInARow())
    run = OneVsRest().run(X, y)
    alone = [rule().run(X, y == code).result()["weights"] for code, rule in enumerate([Perceptron, Pocket, Perceptron])]
    assert run.result()["weights"] == alone and run.outcome == "not separable"
    joining = run[run.epoch_start(3) - 1]
    assert narrator(run, write).explain(joining, joining).headline == "Member 2 uses its pocket"
    assert "1 against rest" in narrator(run, write).ending(run[-1]).text


def test_a_pair_sees_only_its_own_rows():
    X, y = sample(ManyClasses())
    run = OneVsOne().run(X, y)
    assert run.result()["weights"][1] == Perceptron().run(X[y != 1], y[y != 1]).result()["weights"]
    for state in run:
        if state.epoch == 2 and state.event == "update":
            before = run[state.step - 1]
            (ignored,) = (hint for hint in narrator(run).hints(before, state) if isinstance(hint, Ignored))
            assert np.array_equal(ignored.rows, np.flatnonzero(y == 1))
            assert abs(state.weights - before.weights) == pytest.approx(abs(np.r_[1, X[state.sample]]))


def test_an_unclaimed_point_is_unknown_until_every_class_has_a_member():
    X, y = sample(ManyClasses())
    run = OneVsRest().run(X, y)
    first_done = next(state for state in run if state.event == "join")
    assert np.array_equal(run.stepper.model(first_done).predict(X), np.where(y == 0, 0, -1))


def test_stacking_learns_what_its_members_cannot():
    data = ClassesInARow(noise=0.3).make()
    assert OneVsRest().run(data).outcome == "not separable"
    result = Stacking(members="rest").run(data).result()
    assert (result["outcome"], result["errors"]) == ("converged", 0)


def test_stacking_blames_the_limit_when_its_members_met_it():
    assert Stacking().run([10, 11, 12], [0, 1, 2]).outcome == "converged"
    assert Stacking(max_epochs=3).run([10, 11, 12], [0, 1, 2]).outcome == "limit"


def test_kesler_falls_back_on_its_pocket():
    run = Kesler().run(builtin("iris"))
    assert run.outcome == "not separable" and "pocket" in narrator(run, write).ending(run[-1]).text
    assert run.result()["errors"] == min(run.stepper.errors(state) for state in run)


def test_kesler_can_fail_where_every_pair_is_separable():
    """Three long bars in a pinwheel."""
    bar = np.array([[-1.5, 1], [30, 1]])
    turns = [np.array([[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]]) for a in np.radians([0, 120, 240])]
    X, y = np.vstack([bar @ turn for turn in turns]), [0, 0, 1, 1, 2, 2]
    assert (OneVsOne().run(X, y).outcome, Kesler().run(X, y).outcome) == ("converged", "not separable")


def test_a_large_grid_is_predicted_like_its_parts():
    run = OneVsOne().run(ManyClasses(classes=12, points=60).make())
    grid = np.random.default_rng(0).normal(0, 8, (20_000, 2))
    parts = [run.stepper.model(run[-1]).predict(part) for part in np.split(grid, 4)]
    assert np.array_equal(run.stepper.model(run[-1]).predict(grid), np.concatenate(parts))


@pytest.mark.parametrize(("rule", "classes", "cause"), [(OneVsOne, 31, "465 pairs"), (OneHot, 101, "limit is 100")])
def test_too_many_classes_are_refused(rule, classes, cause):
    with pytest.raises(InputError, match=cause):
        rule().run(np.arange(classes), np.arange(classes))
