import numpy as np
import pytest
from sklearn import datasets

import linviz
from linviz.data.builtin import BUILTIN, builtin
from linviz.data.reading import load
from linviz.errors import InputError


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_numbers_are_the_publishers(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    data = builtin(name)
    assert np.array_equal(data.X, X)
    assert np.array_equal(data.codes, y)


def test_penguins_have_their_published_standard_deviations():
    data = builtin("penguins")
    assert data.X.shape == (342, 4)
    deviations = np.sqrt(np.linalg.eigvalsh(np.corrcoef(data.X.T)))[::-1]
    assert deviations == pytest.approx([1.6594442, 0.8789293, 0.6043475, 0.3293816], abs=1e-7)


@pytest.mark.parametrize("name", BUILTIN)
def test_each_has_a_credit_and_keeps_it_when_columns_are_chosen(name):
    whole, part = load(name), load(name, columns=[3, 1])
    assert "CC" in whole.credit
    assert (part.credit, part.name, part.classes) == (whole.credit, BUILTIN[name], whole.classes)
    assert np.array_equal(part.X, whole.X[:, [2, 0]])
    assert np.array_equal(part.codes, whole.codes)


def test_only_whole_digits_are_pictures():
    assert load("digits", classes=[3, 8]).image_shape == (8, 8)
    assert load("digits", label="none").image_shape == (8, 8)
    assert load("digits", columns=[10, 11]).image_shape is None


def test_a_file_wins_over_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "iris").write_text("a,b\n1,2\n")
    assert load("iris").X.tolist() == [[1, 2]]


@pytest.mark.parametrize("get", [builtin, load])
def test_an_unknown_name_lists_the_known_ones(get):
    with pytest.raises(InputError, match="penguins"):
        get("pengiuns")


def test_generated_sets_load_by_name():
    assert linviz.load("xor").y.tolist() == [0, 1, 1, 0]
    assert linviz.load("pancake", columns=[3, 1]).X.shape == (100, 2)
