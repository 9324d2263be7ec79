"""Where a perceptron keeps its best weights, or the average of them all."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.debug.rules.cases import Kept
from linviz.debug.rules.guess import DETAILED, Guess
from linviz.debug.rules.names import suggests
from linviz.debug.rules.report import Report
from linviz.debug.rules.tracer.plan import RETURNED

# Patterns for the name of the method, of its variable, and of one that is made only at the end.
_NAMES: dict[Literal["pocket", "average"], tuple[str, str, str]] = {
    "pocket": ("pocket", "pocket|best|opt", "pocket"),
    "average": ("averag|avg", "averag|avg", r"(w|weights?|theta)_?(avg|average)|(avg|averaged?)_?(w|theta)"),
}
_MOST_VARIABLES = 8


@dataclass(frozen=True)
class Keeper:
    kind: Literal["pocket", "average"]
    paths: tuple[str, ...]  # the variables that may hold it
    is_claimed: bool  # the code calls it by that name; `best_w` may be best by some other measure
    is_optional: bool  # a switch turns it off

    def read(self, report: Report, guess: Guess, rows: int) -> Kept | None:
        turns, weights = guess.turns(report, rows)
        is_whole = report.ending == "finished" and turns.max(initial=0) < DETAILED
        turns, weights = turns[turns < DETAILED], weights[turns < DETAILED]
        if len(turns) < 3:
            return None
        _, loops, entries, counts = report.turns[turns].T
        # A function that makes one pass shows the end of each only by being called again.
        is_pass = (loops == guess.loops[0]) & ((counts == 0) | (entries[0] == entries[-1]))
        peers = report.peers(guess.loops[0])
        held = {path: report.series(path, guess.size, peers)[turns] for path in self.paths}
        left = {path: np.array(numbers) for path, numbers in report.returned.items() if numbers and is_whole}
        return Kept(
            self.kind,
            self.is_claimed,
            self.is_optional,
            weights,
            guess.size,
            steps=np.r_[0, np.cumsum(np.diff(weights, axis=0).any(axis=1))],
            is_visit=(loops == guess.loops[-1]) & (counts > 0),
            is_pass=is_pass,
            held={path: values for path, values in held.items() if np.isfinite(values[-1]).all()},
            returned=[numbers for path, numbers in left.items() if path.startswith(RETURNED)],
            attributes=[numbers for path, numbers in left.items() if not path.startswith(RETURNED)],
        )


def keeper_of(report: Report, guess: Guess, title: str, text: str) -> Keeper | None:
    """`text` is the source of the learner, and of all that it calls."""
    if guess.kind != "classifier" or guess.dual or len(guess.weights) > 1 or guess.size < 2:
        return None
    alike = [path for path in report.paths() if path not in guess.paths and (report.sizes(path) == guess.size).any()]
    alike = [path for path in alike if not suggests(path, "points")]
    for kind, (method, variable, result) in _NAMES.items():
        named = [path for path in alike if re.search(variable, path, re.IGNORECASE)]
        is_claimed = bool(re.search(method, " ".join([title, *named]), re.IGNORECASE))
        is_claimed |= any(re.search(result, name, re.IGNORECASE) for names in report.reads.values() for name in names)
        if named or is_claimed:
            switch = re.search(rf"\bif\s+(not\s+)?[\w.]*({method})\w*\s*(:|==|is\b|else\b)", text, re.IGNORECASE)
            return Keeper(kind, tuple(named or alike)[:_MOST_VARIABLES], is_claimed, bool(switch))
    return None
