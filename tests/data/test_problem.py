import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linviz import Dataset, InputError
from linviz.data.builtin import builtin
from linviz.data.problem import Problem
from linviz.models.linear import Linear
from linviz.models.weight_space import WeightSpace

IRIS = builtin("iris")


@given(centre=st.booleans(), standardise=st.booleans(), lift=st.booleans(), scores=st.integers(0, 4))
def test_weights_in_own_units_give_the_same_scores(**transforms):
    problem = Problem(IRIS, **transforms)
    w = np.random.default_rng(0).normal(size=problem.X.shape[1] + 1)
    own = Linear(WeightSpace(problem), w).in_own_units()
    assert len(own) == len(problem.own_names) + 1
    assert problem.features(IRIS.X) @ own[1:] + own[0] == pytest.approx(problem.X @ w[1:] + w[0])


def test_held_out_rows_are_a_share_of_each_class_and_shape_no_transform():
    problem = Problem(IRIS, held_out=0.2, standardise=True, seed=4)
    assert np.bincount(problem.test.codes).tolist() == [10, 10, 10]
    assert sorted([*problem.rows, *problem.test_rows]) == list(range(150))
    assert problem.shift == pytest.approx(IRIS.X[problem.rows].mean(axis=0))
    assert np.array_equal(problem.rows, Problem(IRIS, held_out=0.2, seed=4).rows)


@pytest.mark.parametrize(
    ("data", "transforms", "cause"),
    [
        (Dataset.of([1, 2]), {}, "needs labels"),
        (IRIS, {"scores": 5}, "at most 4"),
        (Dataset.of(np.eye(2, 70), [0, 1]), {"lift": True}, "too many"),
        (Dataset.of([1, 2], [0, 1]), {"held_out": 0.5}, "too few rows"),
    ],
)
def test_impossible_transforms_are_named(data, transforms, cause):
    with pytest.raises(InputError, match=cause):
        Problem(data, **transforms)
