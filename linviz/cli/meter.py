"""Progress on standard error, for work that turns out to take more than a second."""

import sys
import time


class Meter:
    """On a terminal it is one line that is rewritten. Elsewhere it is silent, unless `to_log` asks for lines."""

    def __init__(self) -> None:
        self._terminal = bool(sys.stderr and sys.stderr.isatty())
        self._due = time.monotonic() + 1
        self._width = 0

    @property
    def due(self) -> bool:
        return time.monotonic() > self._due

    def show(self, text: str, to_log: bool = False) -> None:
        if not self.due:
            return
        self._due = time.monotonic() + (0.2 if self._terminal else 5)
        if self._terminal:
            line = f"{text}  (Ctrl+C cancels)"
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = max(self._width, len(line))
        elif to_log:
            print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
