import numpy as np
import pytest

from linviz.data.generators import GENERATORS, And, ExactLine, Or, SeparableSquare, Xor


@pytest.mark.parametrize("generator", GENERATORS.values(), ids=GENERATORS)
def test_size_noise_and_seed(generator):
    data, same, other = (generator(points=24, noise=0.2, seed=seed).make() for seed in (1, 1, 2))
    assert len(data.X) == 24 and (len(data.classes) > 1) == generator.labelled
    assert np.array_equal(data.X, same.X) and not np.array_equal(data.X, other.X)


def test_the_examples_follow_their_definitions():
    line, square = ExactLine().make(), SeparableSquare().make()
    assert line.X[:, 1] == pytest.approx(0.75 * line.X[:, 0] + 3)
    assert np.array_equal(square.y, square.X @ [0.7, 0.4] > 0.5)
    for gate, function in ((And, np.logical_and), (Or, np.logical_or), (Xor, np.logical_xor)):
        data = gate().make()
        assert np.array_equal(data.y, function(*data.X.T))
