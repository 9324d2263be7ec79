"""The process in which the user's code runs. It takes plans from a folder, and appends lines of JSON to a report there.

Files need no console and never block, and each line is written at once, so it outlasts any kind of death.
The process stays for the next plan, since libraries take far longer to import than a learner takes to run.
"""

from __future__ import annotations

import _thread
import faulthandler
import io
import math
import os
import shutil
import signal
import socket
import sys
import threading
import time
import warnings
from pathlib import Path
from time import sleep
from typing import Any

from .guards import Guards, is_importing
from .memory import limit_memory
from .plan import REPORT, SCRATCH, STACK, Plan, decode, encode
from .running import OUT_OF_MEMORY, Overdue, Run

MOST_PRINTED = 20_000  # characters that are kept
IDLE = 600  # seconds without a plan, after which the parent is taken to have gone; on Windows nothing else tells
_MOST_IMPORTING = 20  # seconds past a deadline
_GRACE = 1.0  # seconds past a deadline, for code that cannot be interrupted


class _Printed(io.RawIOBase):
    """Passes on the first of what is printed, and drops the rest."""

    def __init__(self, server: _Server) -> None:
        self._server, self.room = server, MOST_PRINTED

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1  # the null device, for libraries that ask

    def write(self, data: Any) -> int:
        if self.room > 0:
            self._server.send({"printed": bytes(data[: self.room]).decode(errors="replace")})
            self.room -= len(data)
        return len(data)

    def close(self) -> None:
        """The next run needs it."""


class _Server:
    def __init__(self, folder: Path) -> None:
        self.folder, self.settings = folder, decode((folder / "0.json").read_text())
        self._report, self._stack = (folder / REPORT).open("ab", buffering=0), (folder / STACK).open("wb")
        self._guards = Guards(folder / SCRATCH)
        self._deadline, self._parent = math.inf, os.getppid()

    def send(self, message: object) -> None:
        self._report.write(encode(message).encode() + b"\n")

    def serve(self) -> None:
        home = Path(self.settings["path"]).parent
        sys.path.append(str(home))  # last, so that a classmate's random.py hides nothing
        sys.dont_write_bytecode = True
        socket.setdefaulttimeout(5)
        limit_memory(self.settings["memory"], self._out_of_memory)
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._keep_time, daemon=True).start()
        self._guards.install()
        number = 1
        while (plan := self._next_plan(number)) is not None:
            os.chdir(home)
            self._perform(plan)
            number += 1
        self._guards.lifted = True
        shutil.rmtree(self.folder, ignore_errors=True)  # nobody else will

    def _next_plan(self, number: int) -> Plan | None:
        path, began = self.folder / f"{number}.json", time.monotonic()
        while not path.exists():
            waited = time.monotonic() - began
            if waited > IDLE or os.getppid() != self._parent or not self.folder.exists():
                return None
            sleep(min(0.0003 + waited / 20, 0.03))
        return Plan(**decode(path.read_text()))

    def _perform(self, plan: Plan) -> None:
        printed: Any = _Printed(self)
        sys.argv, sys.stdin = [self.settings["path"], *plan.arguments], io.TextIOWrapper(io.BytesIO())
        sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", "\n", write_through=True)
        self._guards.reset()
        self._importing = 0.0
        run = Run(plan, self.settings["path"], self.send, self._guards.after_imports, self._allow)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                end = run.perform()
        except Overdue:
            end = "hung", "", 0, ""
        self._deadline = math.inf
        faulthandler.cancel_dump_traceback_later()
        run.watcher.report_lines()
        self.send({"end": [*end, bool(run.watcher.began), self._guards.prompts]})

    def _allow(self, seconds: float) -> None:
        """Interrupt the code after this long. If it goes on, as C code will, die and say where."""
        self._deadline = time.monotonic() + seconds
        faulthandler.dump_traceback_later(seconds + _GRACE, exit=True, file=self._stack)

    def _keep_time(self) -> None:
        while True:
            sleep(0.03)
            if self._deadline < time.monotonic():
                _thread.interrupt_main()

    def _interrupt(self, *_: Any) -> None:
        if self._deadline >= time.monotonic():
            return None
        # A library may load more of itself in the middle of learning, which on a busy computer looks like a hang.
        if is_importing() and self._importing < _MOST_IMPORTING:
            self._importing += _GRACE
            return self._allow(_GRACE)
        raise Overdue

    def _out_of_memory(self) -> None:
        self.send({"end": ["failed", OUT_OF_MEMORY, 0, "MemoryError", True, 0]})
        os._exit(1)


def serve(folder: Path) -> None:
    _Server(folder).serve()
    os._exit(0)  # without waiting for threads that the code left behind
