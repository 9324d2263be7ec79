"""Breakpoint searches, sweeps and the check of a user's rule."""

import subprocess
import sys

from data_sets import barely_separable, blobs
from measuring import ms, row, table, timed

from linviz import Perceptron
from linviz.data.generators import SeparableSquare
from linviz.debug.breakpoints import Breakpoint, trigger
from linviz.debug.search import Place, Search
from linviz.debug.sweeps import sweep
from linviz.resources import resource


def searches():
    table("Searching a run for `errors < 5`, ms", "rows × columns", "steps", "the last hit", "every hit")
    million = SeparableSquare(points=1_000_000).make()
    for run in (Perceptron().run(barely_separable()), Perceptron(max_epochs=1).run(million)):
        steps = len(run)

        def search(run=run):
            return Search(run, [trigger(Breakpoint(value="errors < 5"), run)])

        last = timed(lambda steps=steps, search=search: search().next_hit(Place(steps - 1), -1))
        every = timed(lambda search=search: list(search().tallies()))
        row(" × ".join(f"{size:,}" for size in run.data.X.shape), f"{steps:,}", ms(last), ms(every))


def sweeps():
    table("Sweeping the seed of a shuffled perceptron", "data", "runs", "ms")
    for data, runs in ((Perceptron.example.make(), 2_000), (blobs(1_000, 5), 200), (blobs(10_000, 5), 200)):
        trials = sweep(Perceptron(order="shuffle"), data, "seed", range(runs))
        row(data.name, f"{runs:,}", ms(timed(lambda trials=trials: list(trials))))


def checks():
    table("`linviz check`, from start to exit", "rule", "ms")
    for path in sorted(resource("rules").glob("*.py")):
        command = [sys.executable, "-m", "linviz", "check", path]
        row(path.name, ms(timed(lambda command=command: subprocess.run(command, check=True, capture_output=True))))


def main():
    searches()
    sweeps()
    checks()
