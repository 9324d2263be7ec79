"""The child process that runs the user's code. What a run did is collected however that process ends."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import weakref
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from linviz.debug.rules.report import Report
from linviz.debug.rules.tracer import plan as protocol
from linviz.debug.rules.tracer.plan import Plan
from linviz.errors import InputError, Progress

MOST_WEIGHTS = 5_000_000  # numbers in one recording
_STARTING = 30  # seconds for the child to start, beyond its own limits
# BLAS neither takes every core nor reserves memory for each, and sets keep one order.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
_INTERPRETERS = ("bin/python", "Scripts/python.exe", "python.exe")


@dataclass(frozen=True)
class Limits:
    steps: int = 100_000
    seconds: float = 10  # of learning, on one set of data
    patience: float = 5  # seconds without a yield, or on one line; big data is allowed more
    loading: float = 15  # seconds for the file's imports and other top-level code
    memory: int = 2 * 2**30  # bytes; big data is allowed more


LIMITS = Limits()


def python_in(folder: Path) -> Path | None:
    return next((folder / name for name in _INTERPRETERS if (folder / name).is_file()), None)


def python_beside(path: Path) -> Path | None:
    """The interpreter of a virtual environment in the file's folder, if it has numpy, which the tracer needs."""
    for folder in (path.absolute().parent / name for name in (".venv", "venv")):
        if any(any(folder.glob(f"{lib}/site-packages/numpy")) for lib in ("lib/*", "Lib")) and (
            found := python_in(folder)
        ):
            return found
    return None


def chosen_python(given: str | Path) -> Path:
    """An interpreter, by its path, its environment's folder or its command. A link is not followed: it names a venv."""
    found = python_in(Path(given)) if Path(given).is_dir() else shutil.which(str(given))
    if found is None:
        raise InputError(f"There is no Python at “{given}”.")
    return Path(found).absolute()


class Child:
    """It is started when first needed, and again if it has died. One thread uses it at a time."""

    def __init__(self, path: Path, python: Path | None, memory: int) -> None:
        self._path, self._python, self.memory = path, python, memory
        self._process: subprocess.Popen[bytes] | None = None

    def _start(self) -> None:
        self.close()
        self._folder, self._plans, self._read = Path(mkdtemp(prefix="linviz-")), 0, 0
        (scratch := self._folder / protocol.SCRATCH).mkdir()
        (self._folder / "0.json").write_text(protocol.encode({"path": str(self._path), "memory": self.memory}))
        (self._folder / protocol.REPORT).touch()
        (self._folder / protocol.STACK).touch()
        # A packaged app is its own interpreter.
        packaged = self._python is None and getattr(sys, "frozen", False)
        program = protocol.COMMAND if packaged else str(Path(protocol.__file__).with_name("__main__.py"))
        try:
            with (self._folder / "errors.txt").open("wb") as errors:
                self._process = subprocess.Popen(
                    [str(self._python or sys.executable), program, str(self._folder)],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=errors,
                    env=os.environ | _ENVIRONMENT | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except OSError as error:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise InputError(f"“{self._python}” cannot be started: {error.strerror}.") from None
        self._end = weakref.finalize(self, _end, self._process, self._folder)

    def close(self) -> None:
        if self._process is not None:
            self._process = None
            self._end()

    def allow_memory(self, memory: int) -> None:
        if memory > self.memory * 1.1:
            self.memory = memory
            self.close()

    def perform(self, plan: Plan, progress: Progress) -> Report:
        if self._process is None or self._process.poll() is not None:
            self._start()
        self._plans += 1
        (draft := self._folder / "draft").write_text(protocol.encode(vars(plan)))
        draft.replace(self._folder / f"{self._plans}.json")
        try:
            return self._collect(plan, progress)
        except BaseException:
            self.close()
            raise

    def _collect(self, plan: Plan, progress: Progress) -> Report:
        assert self._process is not None
        report, unread, began = Report(), bytearray(), time.monotonic()
        allowed = _STARTING + plan.loading + plan.seconds + plan.patience  # even if the child's own limits fail
        with (self._folder / protocol.REPORT).open("rb", buffering=0) as file:
            file.seek(self._read)
            while not report.ending:
                spent, status = time.monotonic() - began, self._process.poll()
                progress(min(max(len(report) / (plan.steps + 1), spent / max(plan.seconds, 1)), 1))
                if more := file.read(2**17):  # small enough to leave the window its turn
                    unread += more
                    if b"\n" in more:
                        *messages, unread = unread.split(b"\n")
                        for message in protocol.decode(f"[{b','.join(messages).decode()}]"):
                            report.take(message)
                elif status is not None or spent > allowed:
                    self._died(report, status, silent=not file.tell())
                else:
                    time.sleep(min(0.0003 + spent / 30, 0.005))
            self._read = file.tell()
        if report.error_type == "MemoryError":
            self.close()
        return report

    def _died(self, report: Report, status: int | None, silent: bool) -> None:
        stack = (self._folder / protocol.STACK).read_text(errors="replace")
        errors = (self._folder / "errors.txt").read_text(errors="replace").strip()
        self.close()
        if stack or status is None:
            where = re.search(rf'"{protocol.RULE}", line (\d+)', stack)
            report.ending, report.error_line = "hung", int(where[1]) if where else 0
        elif silent and self._python and status:
            said = errors.rpartition("\n")[2][:200] or f"it ended with status {status}"
            raise InputError(f"“{self._python}” must be Python 3.9 or later, with numpy. It said: {said}.")
        else:
            report.ending = "failed"
            report.error = f"The code ended its own process, with status {status}. To stop, use return"
        report.began = len(report) > 0


def _end(process: "subprocess.Popen[bytes]", folder: Path) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):  # it has already gone
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    shutil.rmtree(folder, ignore_errors=True)
