"""The two bounds of Novikoff's proof hold of every step, and meet where the picture says."""

import numpy as np
import pytest

from linviz import Dual, Perceptron
from linviz.data import Dataset
from linviz.data.generators import TargetLine, Xor
from linviz.views.marks import Labels, Path, Points, Rings
from tests.views.shown import Frames

THREE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


def test_from_zero_the_line_and_the_root_meet_at_beta_squared_over_gamma_squared():
    # The widest separator is (−4, 1, 1)/√18, so γ² = 2/9. The longest z is (1, 4, 3), so β² = 26.
    shown = Frames(Perceptron(), THREE, "novikoff")
    line, root = (shown.marks(Path, label=label)[0].xy for label in ("kγ", "β√k"))
    np.testing.assert_allclose(line[:, 1], line[:, 0] * 2**0.5 / 3)
    np.testing.assert_allclose(root[:, 1], np.sqrt(26 * root[:, 0]))
    assert shown.marks(Rings)[0].xy[0, 0] == pytest.approx(117) and shown.coordinates().box[1] > 117
    assert "7 corrections; the bound is 117" in shown.texts() and "β²/γ² = 117." in shown.coordinates().note
    np.testing.assert_allclose([dot.xy[0] for dot in shown.marks(Points)], [[7, 14 / 18**0.5], [7, 11**0.5]])


def test_the_margin_is_drawn_on_the_data_beside_it():
    assert Frames(Perceptron(), THREE, "novikoff").stage.views["left"].name == "margin"
    shown = Frames(Perceptron(), THREE, "margin")
    edges = shown.marks(Path, colour="exact", width=1)
    assert [pytest.approx(edge.xy.sum(axis=1)) for edge in edges] == [[6, 6], [2, 2]]
    assert shown.marks(Labels, texts=["β = 5.1"])[0].xy.tolist() == [[4, 3]]


@pytest.mark.parametrize(
    "rule",
    [
        Perceptron(order="random"),
        Perceptron(rate=0.1, start="random"),
        Perceptron(rate=2, margin=3, start=(5, -9, 4)),
        Dual(rate=0.5),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_every_step_lies_between_the_bounds(rule, seed):
    shown = Frames(rule, TargetLine(points=15, seed=seed).make(), "novikoff")
    view, steps = shown.view, np.arange(len(shown.run), dtype=float)
    along, lengths = view.measured(np.array([state.weights for state in shown.run]))
    assert (np.diff([view.floor(steps), along, lengths, view.ceiling(steps)], axis=0) > -1e-9).all()
    assert view.floor(view.bound) == pytest.approx(view.ceiling(view.bound)) and steps[-1] <= view.bound


def test_without_a_separator_it_promises_nothing():
    assert "So the proof promises nothing." in Frames(Perceptron(), Xor().make(), "novikoff").texts()
