import numpy as np
import pytest

from linviz import PCA, Perceptron
from linviz.errors import OptionError


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("rate", "0,5", 0.5),
        ("rate", np.float32(2), 2.0),
        ("max_epochs", "10,000", 10_000),
        ("max_epochs", None, "auto"),
        ("start", "(1, −2, 3e0)", (1, -2, 3)),
        ("start", "1,5; 2; 3", (1.5, 2, 3)),
        ("start", np.array([1, 2]), (1, 2)),
        ("order", " Shuffle", "shuffle"),
        ("bias", "off", False),
    ],
)
def test_values_are_read_as_people_type_them(name, typed, value):
    assert getattr(Perceptron().changed({name: typed}), name) == value
    kind = Perceptron.options()[name].kind
    assert kind.parse(kind.text(value)) == value


@pytest.mark.parametrize(
    ("name", "typed", "wanted"),
    [
        ("rate", "1,000", "above 0"),
        ("rate", True, "above 0"),
        ("rate", 10**400, "finite"),
        ("max_epochs", 2.5, "whole number"),
        ("start", "1, nan", "finite numbers"),
        ("order", "back\nwards", "cyclic or shuffle or restart"),
        ("bias", "perhaps", "true or false"),
        ("speed", 1, "no option"),
    ],
)
def test_a_bad_value_gets_one_line_that_names_it(name, typed, wanted):
    with pytest.raises(OptionError, match=wanted) as caught:
        Perceptron().changed({name: typed})
    assert caught.value.option == name and name in str(caught.value) and "\n" not in str(caught.value)


def test_settings_rebuild_the_same_algorithm():
    rule = PCA(rate=0.1, start=[1, 2])
    assert PCA(**rule.settings()) == rule != PCA()
