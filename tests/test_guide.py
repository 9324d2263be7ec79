"""The example in docs/adding-an-algorithm.md, added just as the guide says."""

import re
import runpy
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

import linviz
from linviz.engine import Descent
from linviz.narration import NARRATORS, narrator
from linviz.numerics.row_arithmetic import add, score
from linviz.views import offered_views
from tests.algorithms import test_contract as contract
from tests.algorithms import test_lead_up as lead_up
from tests.views import test_every_view as every_view

GUIDE = Path(__file__).parents[1] / "docs/adding-an-algorithm.md"


@pytest.fixture
def delta(tmp_path, monkeypatch):
    mathematics, words = re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    monkeypatch.setitem(sys.modules, "delta", module := ModuleType("delta"))
    exec(mathematics, vars(module))
    (tmp_path / "words.py").write_text(words, "utf-8")
    monkeypatch.setitem(linviz.ALGORITHMS, "delta", module.Delta)
    monkeypatch.setitem(NARRATORS, "delta", runpy.run_path(tmp_path / "words.py")["DeltaNarrator"])
    return module.Delta


def test_it_keeps_the_contract(delta):
    contract.test_declaration_fits_the_menu(delta)
    contract.test_docstring_example_is_true(delta)
    contract.test_example_starts_far_from_its_answer(delta)
    contract.test_bad_options_are_named(delta)
    lead_up.test_every_rule_has_lines_that_fit(delta)
    for settings, change in contract.VARIANTS.values():
        if set(settings) <= set(delta.options()):
            contract.test_contract(delta, settings, change)
    run = delta(max_steps=7).run(delta.example.make())
    assert (len(run), run.outcome) == (8, "limit")


@pytest.mark.parametrize("case", every_view.CASES)
def test_it_can_be_drawn_in_every_view(delta, case):
    every_view.test_every_offered_view_gives_a_frame_and_finite_marks("delta", case)


def test_the_driver_ends_a_rule_that_blows_up(delta):
    run = delta(rate=1000).run(delta.example.make())
    assert run.outcome == "diverged" and len(run) < 100 and np.isfinite(run[-1].weights).all()


def relax(w, X, y, i, rule):
    """Just far enough to give the row a score of 1, which is no whole number of anything."""
    signed_score = y[i] * score(w, X, i)
    if signed_score > 0:
        return False
    add(w, rule.rate, y[i] * (1 - signed_score) / (1 + X[i, 0] ** 2), X, i)
    return True


class Relaxed(linviz.Perceptron):
    visit = staticmethod(relax)


def test_a_new_update_inherits_neither_whole_numbers_nor_the_proof():
    run = Relaxed().run([[0.5], [-0.25]], [1, -1])
    assert run[1].weights == pytest.approx([0.8, 0.4])
    assert "proof" not in offered_views(run)
    assert not narrator(halved := Relaxed(rate=0.5).run(run.data)).findings(halved[-1])  # nor that rates are all alike


@pytest.mark.parametrize("rows", [4, 30_000], ids=["plain", "compiled"])
def test_a_new_update_that_blows_up_ends_at_the_same_step_by_any_strides(rows):
    run = Relaxed(rate=100).run(np.resize([1.0, 2, 3, 4], (rows, 1)), np.arange(rows) % 2)
    assert run.outcome == "diverged" and list(run)[-1] == run[-1]
    assert abs(run[-2].weights).max() < 1e140 < abs(run[-1].weights).max() < np.inf
    assert narrator(run).ending(run[-1]).text.startswith("Diverged")


def test_a_new_loss_that_always_falls_claims_no_minimum():
    class Exponential(Descent):
        def loss(self, scores, y):
            return np.exp(-scores * y)

        def slope(self, scores, y):
            return -y * self.loss(scores, y)

        curvature = loss

    assert Exponential().run([[0], [1], [2], [3]], [0, 0, 1, 1]).outcome == "limit"
    assert Exponential().run([[0], [1], [2], [3]], [0, 1, 0, 1]).outcome == "converged"
