"""The children that run the user's code. Each is lent to one worker, so stepping never waits for a check."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from linviz.debug.rules.source import Source

if TYPE_CHECKING:
    from linviz.debug.rules.program import Program

_MOST_IDLE = 2


@dataclass(frozen=True, eq=False)
class Code:
    """One version of a file that the user opened, and how to run it."""

    source: Source
    python: Path | None = None
    choice: str | None = None  # what to follow; None leaves it to the guess


class Programs:
    """Starting one can take seconds, so those of the code in use are kept."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wanted: tuple[Code | None, ...] = ()
        self._idle: list[tuple[Code, Program]] = []

    @contextmanager
    def lend(self, code: Code) -> Iterator[Program]:
        from linviz.debug.rules.program import Program

        with self._lock:
            entry = next((entry for entry in self._idle if entry[0] is code), None)
            if entry is not None:
                self._idle.remove(entry)
        entry = entry or (code, Program(code.source, code.python, code.choice))
        try:
            yield entry[1]
        finally:
            with self._lock:
                self._idle.append(entry)
            self._end_unwanted()

    def keep_only(self, *wanted: Code | None) -> None:
        """One that is on loan ends when it comes back."""
        self._wanted = wanted
        self._end_unwanted()

    def _end_unwanted(self) -> None:
        with self._lock:
            kept = [entry for entry in self._idle if entry[0] in self._wanted][-_MOST_IDLE:]
            unwanted, self._idle = [entry for entry in self._idle if entry not in kept], kept
        for _, program in unwanted:
            program.close()
