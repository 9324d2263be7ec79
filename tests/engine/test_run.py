import numpy as np
import pytest

from linviz import Perceptron
from linviz.data.generators import Blobs
from tests.samples import sample


@pytest.fixture
def run():
    return Perceptron(order="shuffle", max_epochs=40).run(Blobs().make())


def test_a_run_is_lazy():
    run = Perceptron(max_epochs=10**12).run(Blobs().make())
    assert run and run.known == 0
    assert [state.step for state in run[3:6]] == [3, 4, 5] and not run.finished


def test_any_step_in_any_order(run):
    states = list(run)
    for step in np.random.default_rng(0).integers(-len(states), len(states), 50):
        assert run[step] == states[step]
    assert run[::-40] == states[::-40]
    with pytest.raises(IndexError, match=f"ends at step {len(states) - 1}"):
        run[len(states)]


def test_later_edits_of_the_data_do_not_reach_a_run():
    X, y = sample(Blobs())
    expected, run = Perceptron().run(X, y)[20], Perceptron().run(X, y)
    X[:] = 0
    assert run[20] == expected


def test_blocks_samples_and_epochs_agree_with_the_states(run):
    states = list(run)
    blocks = list(run.blocks(5, 60, size=16))
    for name in ("step", "sample", "epoch"):
        assert np.concatenate([getattr(b, name) for b in blocks]).tolist() == [getattr(s, name) for s in states[5:61]]
    assert len(run) == len(states)
    assert run.sample(7).step[[0, -1]].tolist() == [0, len(states) - 1]
    assert run.epoch_start(17) == next(state.step for state in states if state.epoch >= 17)
    assert run.epoch_start(99) == len(states)
