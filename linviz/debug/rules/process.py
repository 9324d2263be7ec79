"""Run a rule in a child process, and collect what it did however that process ends."""

import json
import math
import os
import re
import signal
import subprocess
import sys
import time
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from linviz.data import Dataset, Ints
from linviz.debug.rules import child
from linviz.debug.rules.recording import Ending, History, Recording
from linviz.debug.rules.source import Kind, Source
from linviz.errors import Progress

MOST_WEIGHTS = 5_000_000  # numbers in one recording
_STARTING = 30  # seconds for the child to start, beyond its own limits
# Plots open no window, BLAS neither takes every core nor reserves memory for each, and sets keep one order.
_ENVIRONMENT = {"MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


@dataclass(frozen=True)
class Limits:
    steps: int = 100_000
    seconds: float = 10  # of yielding, on one set of data
    patience: float = 5  # seconds without a yield; big data is allowed more
    loading: float = 15  # seconds for the file's imports and other top-level code
    memory: int = 2 * 2**30  # bytes; big data is allowed more


@dataclass(frozen=True, eq=False)
class Trial:
    """One run of the rule. Without data, the file is only loaded."""

    data: Dataset | None
    steps: int = 0
    variables: bool = False
    share: float = 1  # of the time limit
    moving: float = math.inf  # after this many steps, it is followed only while it stands still


def signs_of(data: Dataset) -> Ints:
    assert data.codes is not None
    return np.where(data.codes > 0, 1, -1)


class _Collector:
    """Turns the child's messages into recordings."""

    def __init__(self, source: Source, kind: Kind | None) -> None:
        self.source, self.kind = source, kind
        self.recordings: list[Recording] = []
        self.loaded = False
        self._unread = b""
        self._begin()

    def _begin(self) -> None:
        # Not lists: turning millions of floats into an array, or freeing them, would stall the window.
        self.weights, self.lines = array("d"), array("q")
        self.histories: dict[str, History] = {}
        self.printed = ""

    def read(self, more: bytes) -> None:
        *messages, self._unread = (self._unread + more).split(b"\n")
        for message in json.loads(b"[" + b",".join(messages) + b"]"):
            if isinstance(message, list):
                line, weights, changes = message
                for name, text in changes.items():
                    self.histories.setdefault(name, []).append((len(self.lines), text))
                self.lines.append(line)
                self.weights.fromlist(weights)
            elif "printed" in message:
                self.printed += message["printed"]
            elif "end" in message:
                self.end(*message["end"])
            elif message["arguments"] < 0:
                raise self.source.no_steps()
            else:
                self.kind, self.loaded = self.source.kind_with(message["arguments"]), True

    def end(self, ending: Ending, error: str, line: int) -> None:
        last_line = self.source.text.count("\n") + 1
        line = min(line, last_line)
        steps = np.array(self.weights, float).reshape(len(self.lines), -1 if self.lines else 0)
        error = error and (f"Line {line}: " if line else "") + error.removesuffix(".") + "."
        made = Recording(title=self.source.path.name, kind=self.kind, weights=steps, lines=np.array(self.lines, int))
        made = replace(made, source=self.source.text, histories=self.histories, printed=self.printed)
        self.recordings.append(replace(made, ending=ending, error=error, error_line=line))
        self.loaded = False
        self._begin()

    def died(self, stack: str, status: int | None) -> None:
        if stack or status is None:
            where = re.search(rf'"{child.RULE}", line (\d+)', stack)
            what = "The rule stopped yielding, but did not end" if self.loaded else "The file never finished loading"
            self.end("hung", f"{what}. Look for a loop with no way out", int(where[1]) if where else 0)
        else:
            self.end("failed", f"The rule ended its own process, with status {status}. To stop, use return", 0)


def perform(
    source: Source, kind: Kind | None, trials: Sequence[Trial], limits: Limits, progress: Progress
) -> list[Recording]:
    """A recording for each trial, up to the one in which the process died."""
    collector = _Collector(source, kind)
    with TemporaryDirectory(prefix="linviz-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        allowed = _write_job(folder, source, kind, trials, limits)
        with (folder / child.REPORT).open("w+b", buffering=0) as report, _child(folder) as process:
            began, done = time.monotonic(), 0
            while len(collector.recordings) < len(trials):
                if done < len(collector.recordings):
                    began, done = time.monotonic(), len(collector.recordings)
                spent, status = time.monotonic() - began, process.poll()
                share = max(len(collector.lines) / (trials[done].steps + 1), spent / limits.seconds)
                progress((done + min(share, 1)) / len(trials))
                if more := report.read(2**17):  # small enough to leave the window its turn
                    collector.read(more)
                elif status is not None or spent > allowed:
                    stack = (folder / child.STACK).read_text(errors="replace")
                    collector.died(stack, status)
                    break
                else:
                    time.sleep(0.005)
    return collector.recordings


def _write_job(folder: Path, source: Source, kind: Kind | None, trials: Sequence[Trial], limits: Limits) -> float:
    """Return the seconds after which a trial is over even if the child's own limits have failed."""
    arrays: dict[str, Any] = {}
    entries: list[dict[str, Any]] = []
    for number, trial in enumerate(trials):
        entry: dict[str, Any] = {"given": "", "patience": limits.patience, "seed": 0}
        if trial.data is not None:
            arrays[f"X{number}"] = trial.data.X
            if kind == "classifier":
                arrays[f"y{number}"] = signs_of(trial.data)
            width = trial.data.X.shape[1] + (kind == "classifier")
            entry = {
                "given": "Xy" if kind == "classifier" else "X",
                "width": width,
                "steps": min(trial.steps, MOST_WEIGHTS // width),
                "seconds": limits.seconds * trial.share,
                "patience": limits.patience * (1 + trial.data.X.size / 200_000),
                "variables": trial.variables,
                "moving": trial.moving,
                "seed": zlib.crc32(trial.data.X[:100].tobytes()),
            }
        entries.append(entry)
    memory = limits.memory + 10 * sum(given.nbytes for given in arrays.values())
    job = {"path": str(source.path), "source": source.text, "loading": limits.loading, "memory": memory}
    (folder / child.JOB).write_text(json.dumps(job | {"trials": entries}))
    (folder / child.STACK).touch()
    np.savez(folder / child.ARRAYS, **arrays)
    return float(_STARTING + limits.loading + limits.seconds + max(entry["patience"] for entry in entries))


@contextmanager
def _child(folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    # A packaged app is its own interpreter. Otherwise “-m” finds this very linviz in the working folder.
    packaged = getattr(sys, "frozen", False)
    process = subprocess.Popen(
        [sys.executable, *([] if packaged else ["-m", "linviz"]), child.COMMAND, str(folder.absolute())],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=None if packaged else Path(__file__).parents[3],
        env=os.environ | _ENVIRONMENT,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    try:
        yield process
    finally:
        if sys.platform == "win32":
            process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):  # it has already gone
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
