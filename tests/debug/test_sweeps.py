import pytest

import linviz
from linviz.debug.sweeps import every_value, spaced, sweep, sweepable, usual_range, without_chance
from linviz.errors import Cancelled
from linviz.options import SEED, Number

SQUARE = linviz.Perceptron.example.make()


def test_each_result_is_that_of_the_run_itself():
    trials = list(sweep(linviz.Perceptron(order="shuffle"), SQUARE, "seed", range(6)))
    counts = [len(linviz.Perceptron(order="shuffle", seed=seed).run(SQUARE)) - 1 for seed in range(6)]
    assert [trial.result.numbers for trial in trials] == [{"Corrections": n, "Rows wrong": 0} for n in counts]
    assert len(set(counts)) > 1


def test_a_refused_value_is_left_out_with_its_reason():
    trials = list(sweep(linviz.PCA(), SQUARE, "components", [2, 3]))
    assert trials[0].result.outcome == "converged"
    assert trials[1].result is None and "at most 2" in trials[1].refusal


def test_a_sweep_can_be_cancelled():
    def progress(fraction):
        if fraction >= 0.5:
            raise Cancelled

    done = []
    with pytest.raises(Cancelled):
        done.extend(sweep(linviz.Perceptron(), SQUARE, "rate", [1, 2, 3, 4], progress))
    assert [trial.value for trial in done] == [1, 2]


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        (linviz.Perceptron(), {"order": "shuffle"}),
        (linviz.Batch(), {"start": "random"}),
        (linviz.Logistic(rate=0.01), {"start": "random"}),
        (linviz.PCA(start=(1, 0), components=1), {"start": "random"}),
        (linviz.Gaussian(), None),
    ],
)
def test_a_run_without_randomness_is_noticed(algorithm, settings):
    fix = without_chance(algorithm, SQUARE).fix
    assert (fix and fix.settings) == settings


@pytest.mark.parametrize(
    "algorithm",
    [linviz.Perceptron(order="shuffle"), linviz.Gaussian(held_out=0.3), linviz.Logistic(), linviz.PCA(start=(1, 0))],
)
def test_a_run_with_randomness_is_let_through(algorithm):
    assert without_chance(algorithm, SQUARE) is None


def test_rates_go_by_ratios_and_whole_numbers_do_not_repeat():
    assert spaced(Number(positive=True), 0.01, 10, 4) == [0.01, 0.1, 1, 10]
    assert spaced(SEED, 3, 0, 50) == [0, 1, 2, 3]


@pytest.mark.parametrize("name", linviz.ALGORITHMS)
def test_every_suggested_value_is_one_that_the_option_takes(name):
    algorithm = linviz.ALGORITHMS[name]()
    for key, option in sweepable(algorithm).items():
        numeric = isinstance(option.kind, Number)
        values = spaced(option.kind, *usual_range(algorithm, key)) if numeric else every_value(option)
        assert len(values) > 1 and [option.kind.parse(value) for value in values] == values
