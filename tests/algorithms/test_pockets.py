"""A team tests its pockets only now and then on large data. It must still find the good state of a cycle."""

import numpy as np
import pytest

from linviz import Kesler, OneVsOne, OneVsRest, Pocket, Stacking
from linviz.engine import row_by_row


def noisy(rows, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 2)) * [2, 1]
    return X, (X.sum(axis=1) + random.normal(size=rows) > 0).astype(int)


@pytest.mark.parametrize("seed", range(3))
def test_stacking_is_as_good_as_its_only_member(seed, monkeypatch):
    monkeypatch.setattr(Pocket, "work_limits", Pocket.work_limits._replace(patience=50_000_000))
    X, y = noisy(20_000, seed)
    result = Stacking().run(X, y).result()
    member = ((np.c_[np.ones(len(X)), X] @ result["weights"][0] > 0) != y).sum()
    assert result["errors"] == member < 3_000


@pytest.mark.parametrize("rule", [Kesler, OneVsRest, OneVsOne, Stacking])
@pytest.mark.parametrize("seed", range(4))
def test_a_pocket_that_is_seldom_tested_ends_as_well_as_one_that_always_is(rule, seed, monkeypatch):
    X, y = noisy(400, seed)
    X = np.sign(X)  # four different points make short cycles

    def fewest_errors():
        last = rule(max_epochs=3).run(X, y)[-1]
        return getattr(last, "finished", [last])[0].memory.errors[0]

    always = fewest_errors()
    monkeypatch.setattr(row_by_row, "_AFTER_UPDATE_WORK", 1)
    assert fewest_errors() == always


def test_the_review_does_not_depend_on_the_strides(monkeypatch):
    monkeypatch.setattr(row_by_row, "_AFTER_UPDATE_WORK", 100)
    monkeypatch.setattr(row_by_row, "_REVIEWED_STEPS", 50)
    X, y = noisy(700, 0)
    one_by_one = list(Kesler(max_epochs=5).run(X, y))[-1]
    run = Kesler(max_epochs=5).run(X, y)
    assert run[-1] == one_by_one and run.result()["errors"] == one_by_one.memory.errors[0]
