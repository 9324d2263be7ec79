"""Check many files at once, and gather their verdicts for a class."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

import numpy as np

from linviz.data import Dataset
from linviz.debug.rules.diagnosis import MISTAKES, Diagnosis
from linviz.debug.rules.failures import CannotFollow
from linviz.debug.rules.program import Program, unfollowed
from linviz.debug.rules.source import SUFFIXES, Kind, Source
from linviz.errors import Cancelled, InputError, Progress, unwatched

MOST_FILES = 2000
VERDICTS = {True: "right", False: "wrong", None: "cannot tell"}
_NOT_SUBMISSIONS = ("__pycache__", "__MACOSX", "venv", "env", "site-packages", "node_modules")

Data = Dataset | dict[Kind, Dataset | InputError] | None  # for all files, or as each kind of learner reads it


def code_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and the scripts and notebooks in the folders and under them."""
    files: list[Path] = []
    for path in paths:
        before = len(files)
        for folder, inner, names in os.walk(path):
            inner[:] = sorted(name for name in inner if name[0] != "." and name not in _NOT_SUBMISSIONS)
            files += [
                Path(folder, name) for name in sorted(names) if name[0] != "." and name.lower().endswith(SUFFIXES)
            ]
            if len(files) > MOST_FILES:
                raise InputError(f"“{path}” holds over {MOST_FILES:,} scripts and notebooks. Choose a smaller folder.")
        if not path.is_dir():
            files.append(path)
        elif len(files) == before:
            raise InputError(f"“{path}” holds no .py or .ipynb file.")
    return list(dict.fromkeys(files))


def check_source(
    source: Source,
    data: Data = None,
    python: Path | None = None,
    choice: str | None = None,
    progress: Progress = unwatched,
) -> Diagnosis:
    """The verdict, with a fix if there is one."""
    with Program(source, python, choice) as program:
        if isinstance(data, dict):
            try:
                chosen = data[program.kind(progress)]
            except CannotFollow:
                chosen = None
            if isinstance(chosen, InputError):
                raise chosen
            data = chosen
        try:
            return program.locate(program.diagnose(data, progress), progress)
        except (ArithmeticError, LookupError, np.linalg.LinAlgError, RecursionError) as problem:
            # Code can put anything in its variables. That is no reason to give it no verdict.
            return unfollowed(source.path, InputError(f"linviz could not make sense of its numbers: {problem!r}."))


def mark(
    files: Sequence[Path],
    data: Data = None,
    python: Path | None = None,
    progress: Progress = unwatched,
    choice: str | None = None,
) -> Iterator[Diagnosis]:
    """A verdict for each file, in order, whatever happens to it."""
    given_up = threading.Event()

    def go_on(fraction: float) -> None:
        if given_up.is_set():
            raise Cancelled

    def one(path: Path) -> Diagnosis:
        try:
            found = check_source(Source.read(path), data, python, choice, go_on)
        except InputError as problem:
            found = unfollowed(path, problem)
        except Exception as problem:  # one file must not stop the rest
            found = unfollowed(path, InputError(f"linviz could not follow it: {problem!r}."))
        return replace(found, file=str(path))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8) + 1) as pool:
        jobs = [pool.submit(one, path) for path in files]
        try:
            for job in jobs:
                while not wait([job], 0.1).done:
                    progress(sum(other.done() for other in jobs) / len(jobs))
                yield job.result()
        finally:
            given_up.set()
            pool.shutdown(cancel_futures=True)


def mistake_of(found: Diagnosis) -> str:
    """Words that are the same for submissions with the same mistake, whatever their variables are called."""
    if found.correct is not False:
        return VERDICTS[found.correct].capitalize()
    if found.diagnosis != "unknown" or found.recording.error:
        return "It does not run to its end" if found.diagnosis == "unknown" else MISTAKES[found.diagnosis or ""]
    if found.fix is not None:
        return f"Needs {found.fix.change}"
    return "A wrong step, not located"


def groups(verdicts: Iterable[Diagnosis]) -> list[tuple[str, list[Diagnosis]]]:
    """Mistakes first, and of those the commonest."""
    grouped = defaultdict(list)
    for found in verdicts:
        grouped[mistake_of(found)].append(found)
    return sorted(grouped.items(), key=lambda pair: ([False, None, True].index(pair[1][0].correct), -len(pair[1])))
