"""The process in which a rule runs. It reads a job from a folder, and appends lines of JSON to a report there.

Files need no console and never block, and each line is written at once, so it outlasts any kind of death.
A step is `[line, weights, changed variables]`. Other messages are objects with one key.
"""

import faulthandler
import inspect
import io
import json
import math
import os
import random
import sys
import time
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from linviz.data.dataset import counted
from linviz.debug.rules.confinement import limit_memory
from linviz.debug.rules.variables import described

COMMAND = "rule-child"
JOB, ARRAYS, REPORT, STACK = "job.json", "arrays.npz", "report.jsonl", "stack.txt"
RULE = "<rule>"  # the file name in tracebacks
MOST_PRINTED = 20_000  # characters that are kept
MOST_REPORTED = 100_000_000  # bytes for each trial
_OUT_OF_MEMORY = "The rule used too much memory"


class _BadYield(Exception):
    """The message says what was wrong with it."""


class _Report:
    def __init__(self, path: Path) -> None:
        self._file = path.open("ab", buffering=0)
        self._encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
        self.size = 0

    def send(self, message: object) -> None:
        self.size += self._file.write(self._encode(message).encode() + b"\n")

    def end(self, how: str, message: str = "", line: int = 0) -> None:
        self.send({"end": [how, " ".join(message.split())[:400], line]})
        self.size = 0


class _Printed(io.RawIOBase):
    """Passes on the first of what is printed, and drops the rest."""

    def __init__(self, report: _Report) -> None:
        self._report, self._room = report, MOST_PRINTED

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1  # the null device, for libraries that ask

    def write(self, data: Any) -> int:
        if self._room > 0:
            self._report.send({"printed": bytes(data[: self._room]).decode(errors="replace")})
            self._room -= len(data)
        return len(data)


class Runner:
    def __init__(self, folder: Path) -> None:
        self.job = json.loads((folder / JOB).read_bytes())
        self.arrays = np.load(folder / ARRAYS)
        self.report = _Report(folder / REPORT)
        self.stack = (folder / STACK).open("wb")
        self.line = 0

    def allow(self, seconds: float) -> None:
        """Die after this long, saying where. It works inside C code too, and when the parent has gone."""
        faulthandler.dump_traceback_later(seconds, exit=True, file=self.stack)

    def load(self) -> Any:
        """Run the file afresh, so that one trial's globals cannot spoil the next."""
        self.allow(self.job["loading"])
        module = sys.modules["linviz_rule"] = ModuleType("linviz_rule")
        module.__file__ = self.job["path"]
        exec(compile(self.job["source"], RULE, "exec", dont_inherit=True), module.__dict__)
        steps = module.__dict__.get("steps")
        self.report.send({"arguments": _needed_arguments(steps) if callable(steps) else -1})
        return steps

    def perform(self, number: int, trial: dict[str, Any]) -> None:
        self.line = 0
        _fix_chance(trial["seed"])
        try:
            steps = self.load()
            given = [self.arrays[f"{name}{number}"] for name in trial["given"]]
            self.allow(trial["patience"])
            self.report.end(self.follow(steps(*given), trial) if given else "finished")
        except _BadYield as error:
            self.report.end("misshapen", str(error), self.line)
        except BaseException as error:
            lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if _in_rule(frame)]
            if isinstance(error, SyntaxError) and error.filename == RULE:
                lines.append(error.lineno or 0)
            error.__traceback__ = None  # frees the rule's memory
            how = "overflowed" if isinstance(error, OverflowError | FloatingPointError) else "failed"
            self.report.end(how, _in_words(error), lines[-1] if lines else 0)

    def follow(self, steps: Any, trial: dict[str, Any]) -> str:
        if not isinstance(steps, Iterable) or (isinstance(steps, np.ndarray) and steps.ndim < 2):
            raise _BadYield("steps has no yield. Yield the weights at the start and after every update")
        began = renewed = time.monotonic()
        known: dict[str, str] = {}
        step = -1
        weights: list[float] = []
        for step, value in enumerate(steps):
            frame = _yielding_frame(steps)
            self.line = frame.f_lineno if frame else 0
            previous, weights = weights, _weights(value, trial["width"], len(trial["given"]) == 2)
            changes: dict[str, str | None] = {}
            if frame and trial["variables"]:
                before, known = known, described(frame.f_locals)
                changes = {name: known.get(name) for name in before | known if before.get(name) != known.get(name)}
            self.report.send([self.line, weights, changes])
            if not all(map(math.isfinite, weights)):
                return "overflowed"
            now = time.monotonic()
            if step >= trial["steps"] or now - began > trial["seconds"] or self.report.size > MOST_REPORTED:
                return "cut"
            if step > trial["moving"] and math.dist(previous, weights) > 1e-5 * math.hypot(*weights):
                return "cut"
            if now - renewed > 0.05:
                self.allow(trial["patience"])
                renewed = now
        if step < 0:
            raise _BadYield("steps ended without yielding anything. Yield the start first")
        return "finished"

    def out_of_memory(self) -> None:
        self.report.end("failed", _OUT_OF_MEMORY)
        os._exit(1)


def _fix_chance(seed: int) -> None:
    """A rule that sets no seed still takes the same steps, and so gets the same mark, every time."""
    random.seed(seed)
    np.random.seed(seed)
    # Where default_rng() and RandomState() get their entropy.
    vars(np.random.bit_generator)["randbits"] = random.Random(seed).getrandbits


def _needed_arguments(steps: Any) -> int:
    parameters = inspect.signature(steps).parameters.values()
    return sum(p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters)


def _in_rule(frame: FrameType) -> bool:
    return frame.f_code.co_filename == RULE


def _yielding_frame(generator: Any) -> FrameType | None:
    """The innermost frame in the rule's own file, through any `yield from`."""
    found = None
    while frame := getattr(generator, "gi_frame", None):
        found = frame if _in_rule(frame) else found
        generator = generator.gi_yieldfrom
    return found


def _weights(value: object, width: int, biased: bool) -> list[float]:
    try:
        array = np.asarray(value)
        if array.dtype.kind == "c" and not array.imag.any():
            array = array.real
        if value is None or array.dtype.kind not in "biufO":
            raise TypeError
        if array.size == width == max(array.shape, default=1):
            weights: list[float] = array.astype(float).ravel().tolist()
            return weights
        got = counted(array.size, "number") if array.ndim < 2 else f"an array of shape {array.shape}"
    except (TypeError, ValueError):
        got = described({"value": value}).get("value", "something else")[:80]
    wanted = "the bias, then one for each column" if biased else "one for each column"
    raise _BadYield(f"The rule yielded {got}, but it must yield one flat list of {counted(width, 'number')}: {wanted}")


def _in_words(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "The rule called exit. To stop, use return"
    if isinstance(error, MemoryError):
        return _OUT_OF_MEMORY
    if isinstance(error, EOFError):
        return "The rule waits for typed input, but it is given none. Put the value in the file"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return traceback.format_exception_only(error)[0]


def serve(folder: Path) -> None:
    runner = Runner(folder)
    home = Path(runner.job["path"]).parent
    os.chdir(home)
    sys.path.append(str(home))  # last, so that a classmate's random.py hides nothing
    sys.argv, sys.dont_write_bytecode = [runner.job["path"]], True
    sys.stdin = io.TextIOWrapper(io.BytesIO())
    printed: Any = _Printed(runner.report)
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", "\n", write_through=True)
    limit_memory(runner.job["memory"], runner.out_of_memory)
    for number, trial in enumerate(runner.job["trials"]):
        runner.perform(number, trial)
    os._exit(0)  # without waiting for threads that the rule left behind
