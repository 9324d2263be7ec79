from dataclasses import replace

import numpy as np
import pytest

import linviz
from linviz.data.builtin import builtin
from linviz.document.changes import with_data, with_options
from linviz.document.demo import Demo, Fork
from linviz.document.pinning import PinnedRuns, differences, forked, origin, pinned, unpinned, with_pin_opened
from linviz.document.staging import final_stage, start_run
from linviz.errors import InputError

TEAMS = ("one-vs-rest", "one-vs-one", "stacking")
FORKABLE = [name for name, rule in linviz.ALGORITHMS.items() if "start" in rule.options() and name not in TEAMS]


def fork_at(demo, step):
    return forked(demo, run := start_run(demo), run[step])


@pytest.mark.parametrize("name", FORKABLE)
def test_a_fork_has_its_parents_weights_at_the_same_time(name):
    parent = Demo.example(linviz.ALGORITHMS[name]())
    fork = fork_at(parent, 2)
    assert fork.pins[0].demo.same_run(parent) and fork.step + origin(fork) == 2
    weights = start_run(parent)[2].weights
    length = 1 if parent.algorithm.needs_labels else np.linalg.norm(weights)  # every axis starts at length 1
    np.testing.assert_allclose(start_run(fork)[fork.step].weights * length, weights, 1e-9, 1e-12)


@pytest.mark.parametrize("algorithm", [linviz.PCA(rate=1e-4), linviz.Batch(), linviz.Perceptron(order="restart")])
def test_an_unchanged_fork_of_a_fork_keeps_in_step_with_the_first_run(algorithm):
    first = Demo.example(algorithm)
    last = fork_at(fork_at(first, 3), 2)
    for step in range(1, 4):
        np.testing.assert_allclose(start_run(last)[step].weights, start_run(first)[step + origin(last)].weights)


def test_what_cannot_be_forked_says_why():
    with pytest.raises(InputError, match="takes no start"):
        fork_at(Demo.example(linviz.Gaussian()), 1)
    for name in TEAMS:
        with pytest.raises(InputError, match="share one start"):
            fork_at(Demo.example(linviz.ALGORITHMS[name]()), 1)
    with pytest.raises(InputError, match="before the first deflation"):
        fork_at(Demo.example(linviz.PCA()), -1)


def four_pins():
    demo = Demo.example(linviz.Perceptron())
    for rate in (2, 3, 4, 5):
        demo = with_options(pinned(demo)[0], {"rate": rate})
    return demo


def test_a_fifth_pin_is_refused_and_opening_a_pin_loses_no_run():
    demo = four_pins()
    with pytest.raises(InputError, match="Four runs"):
        pinned(demo)
    opened = with_pin_opened(demo, demo.pins[1])
    assert (opened.algorithm.rate, sorted(pin.demo.algorithm.rate for pin in opened.pins)) == (2, [1, 3, 4, 5])


def test_a_fork_does_not_name_a_pin_that_has_gone():
    fork = fork_at(Demo.example(linviz.Perceptron()), 4)
    assert unpinned(fork, "A").fork == Fork("", 4, 4)


def test_opening_the_parent_keeps_the_time():
    fork = replace(fork_at(Demo.example(linviz.Perceptron()), 4), step=3)
    parent = with_pin_opened(fork, fork.pins[0])
    assert (parent.step, parent.fork, parent.pins[1].demo.fork) == (7, None, fork.fork)


def test_pins_keep_time_with_no_window():
    fork = with_options(fork_at(Demo.example(linviz.Perceptron()), 4), {"order": "shuffle"})
    moment = PinnedRuns.of(fork).moment(fork.pins[0], final_stage(fork).moment(3, t=0.5))
    assert (moment.before.step, moment.state.step, moment.t) == (6, 7, 0.5)


def test_other_data_ends_the_fork_and_drops_the_pins():
    demo = with_data(fork_at(Demo.example(linviz.Perceptron()), 4), builtin("iris"))
    assert (demo.fork, demo.pins, demo.algorithm.start) == (None, (), "zeros")


def test_runs_are_told_apart_by_what_differs():
    parent = Demo.example(linviz.Perceptron())
    fork = with_options(fork_at(parent, 4), {"rate": 0.5})
    assert differences(parent, [fork]) == "rate 1"
    assert differences(fork, [parent]) == "rate 0.5, forked from A at step 4"
