"""Work that follows the present step, off the GUI thread."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from linviz.document.session import Session
from linviz.document.workers import Job


class LatestJob:
    """One job at a time. Of those asked for meanwhile only the last is done, so playback builds up no queue."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._job: Job | None = None
        self._waiting: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        session.workers.changed.connect(self._go_on)

    def ask(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        self._waiting = work, done
        self._go_on()

    def _go_on(self) -> None:
        workers = self._session.workers
        if self._waiting is not None and self._job not in workers.jobs:
            (work, done), self._waiting = self._waiting, None
            self._job = workers.start("", lambda job: work(), done, self._session.refuse)

    def drop(self) -> None:
        self._waiting = None
        if self._job is not None:
            self._job.cancel()
