"""One run of the user's code, as it is asked for, and the JSON in which plans and reports travel."""

from __future__ import annotations

import base64
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

COMMAND = "rule-child"
REPORT, STACK, SCRATCH = "report.jsonl", "stack.txt", "scratch"
RULE = "<rule>"  # the file name in tracebacks
END = 0  # in place of a line: the moment at which the learner has finished
RETURNED, PROJECTED = "_returned", "_projected"  # variables that exist only then


@dataclass(frozen=True)
class Plan:
    """A variable is named by its path, such as `self.w`, and a moment by the line that is first about to run."""

    source: str = ""
    statements: tuple[int, ...] = ()  # the lines of the top-level statements to run
    # The learner is a function, by its name and first line, or else the statements within a span of lines.
    function: tuple[str, int] | None = None
    span: tuple[int, int] = (0, 0)
    call: str = ""  # an expression that calls the learner, if the file is not to do so
    setup: str = ""  # assignments that are made before any statement, for data that the file cannot load
    given: dict[str, Any] = field(default_factory=dict)  # arrays for those two
    swaps: tuple[tuple[str, int, Any], ...] = ()  # a path, a moment, and the numbers to put there
    projection: tuple[str, str] | None = None  # the path of the data, and an expression that projects `_X` at the end
    arguments: tuple[str, ...] = ()  # of its command line
    seed: int = 0

    tables: tuple[tuple[str, int], ...] | None = ()  # the path and moment of each to report; None for all
    loops: tuple[int, ...] | None = ()  # the lines of those at whose heads to report; None for all
    weights: tuple[str, ...] = ()  # if known: a change of these is a step
    others: tuple[str, ...] | None = ()  # to report beside them; None for all
    thinned: bool = False  # only a few turns of each loop are reported
    yields: int = 0  # for `steps`: how many numbers it must yield
    variables: bool = False  # describe the local variables at each step
    trail: bool = False  # report every line that ran
    details: tuple[int, int] | None = None  # describe these events of the trail, and then stop

    steps: int = 0
    turns: int = 10**9  # of the loops in `loops`
    events: int = 10**12  # lines; unlike seconds, these cut a run at the same place on any computer
    detailed: int = 3000  # after this many turns, only steps are reported
    moving: int = 10**9  # after this many steps, `steps` is followed only while it stands still
    to_the_end: bool = False  # past these limits the learner goes on unwatched, for its results
    seconds: float = 1  # for the learner
    patience: float = 5  # seconds without a yield or a line
    loading: float = 15  # seconds for what comes before the learner


def _packed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return {"shape": value.shape, "type": value.dtype.str, "bytes": base64.b64encode(value.tobytes()).decode()}


def _unpacked(entries: dict[str, Any]) -> Any:
    if entries.keys() != {"shape", "type", "bytes"}:
        return entries
    return np.frombuffer(base64.b64decode(entries["bytes"]), entries["type"]).reshape(entries["shape"]).copy()


encode = json.JSONEncoder(check_circular=False, separators=(",", ":"), default=_packed).encode
decode = json.JSONDecoder(object_hook=_unpacked).decode
