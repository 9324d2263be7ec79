import html
import re

import numpy as np

import linviz
from linviz.ui.export import notebook
from linviz.ui.export.page_artist import PageArtist
from tests.page.pages import contents_of


def test_a_run_with_no_end_in_sight_shows_its_first_steps(monkeypatch):
    monkeypatch.setattr(notebook, "_MOST_STEPS", 50)
    monkeypatch.setattr(notebook, "_FIRST_STEPS", 3)
    X = np.random.default_rng(0).normal(size=(200, 2)) + 1e4  # which takes many millions of corrections
    data = linviz.Dataset.of(X, X[:, 0] > X[:, 1] + 0.5)
    frame = notebook.shown(PageArtist(), linviz.Perceptron(max_epochs=10**9), data)
    [track] = contents_of(html.unescape(re.search('srcdoc="([^"]*)', frame)[1]))["tracks"]
    assert [scene["position"] for scene in track["scenes"]] == [f"Step {step}" for step in range(4)]
    assert "steps 0 to 3 of a longer run" in track["note"]


def test_a_run_that_cannot_be_drawn_says_so_and_raises_nothing():
    class Local(linviz.Perceptron):
        pass

    shown = Local().run([[0], [1]], [0, 1])._repr_html_()
    assert shown.startswith("<pre>&lt;Run of perceptron") and "cannot be played here" in shown
