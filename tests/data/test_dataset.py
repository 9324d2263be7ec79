import numpy as np
import pytest

from linviz import Dataset, InputError


@pytest.mark.parametrize(
    ("y", "classes"),
    [(["10", "9", "10"], ("9", "10")), (["b", "a", "c"], ("a", "b", "c")), ([1.0, -1.0, 1.0], (-1, 1))],
)
def test_classes_are_sorted_as_numbers_if_they_are_numbers(y, classes):
    data = Dataset.of([1, 2, 3], y)
    assert data.classes == classes and data.y.tolist() == y


def test_chosen_classes_keep_their_order_and_row_numbers():
    data = Dataset.of([1, 2, 3, 4], ["a", "b", "c", "a"])
    chosen = data.with_classes(["C", "a"])
    assert chosen.codes.tolist() == [1, 0, 1] and [chosen.row_number(row) for row in range(3)] == [1, 3, 4]
    assert Dataset.of(chosen.X, chosen.y).classes == ("c", "a")
    assert data.with_classes(["rest", "b"]).codes.tolist() == [0, 1, 0, 0]
    with pytest.raises(InputError, match="no class “d”"):
        data.with_classes(["a", "d"])


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[1, 2], [3]], None, "equal length"),
        ([[1j]], None, "complex"),
        (np.zeros((2, 2, 2)), None, "3 dimensions"),
        ([[1, 2], [3, np.nan]], None, "Row 2, column 2 is NaN"),
        ([1, 2], [1], "one label a row"),
        ([1, 2], ["a", None], "row 2 is missing"),
    ],
)
def test_bad_arrays_are_named(X, y, cause):
    with pytest.raises(InputError, match=cause):
        Dataset.of(X, y)
