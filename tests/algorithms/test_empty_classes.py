"""Erasing points can leave a class with no rows."""

import numpy as np
import pytest

from linviz import Dataset, InputError, Kesler, OneVsOne, OneVsRest, Stacking

DATA = Dataset(np.arange(4.0)[:, None], ["x"], np.array([2, 3, 2, 3]), ("a", "b", "c", "d"))


@pytest.mark.parametrize("rule", [OneVsRest, OneVsOne, Stacking])
def test_a_team_names_the_empty_class(rule):
    with pytest.raises(InputError, match="“a” has no rows"):
        rule().run(DATA)
    assert rule().run(DATA, classes=["c", "d"]).outcome == "not separable"


def test_kesler_judges_only_the_classes_that_have_rows():
    assert Kesler().run(DATA).outcome == "not separable"
