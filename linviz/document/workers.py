"""Long work, off the GUI thread, with progress and cancel."""

from __future__ import annotations

import gc
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from linviz.document.events import EventLoop, Signal
from linviz.errors import Cancelled, InputError

_SWITCH_INTERVAL = 0.0003

_lock = threading.Lock()
_borrowers = 0
_collecting, _interval = False, 0.0  # as they were found


def borrow_interpreter() -> None:
    """Workers need two of its settings changed. The process may be someone else's, so they are put back."""
    global _borrowers, _collecting, _interval
    with _lock:
        if not _borrowers:
            _collecting, _interval = gc.isenabled(), sys.getswitchinterval()
        _borrowers += 1
        # The collector runs on whichever thread wakes it, and Qt objects must die on the GUI thread.
        gc.disable()
        # A worker that runs Python would otherwise keep each of the GUI thread's many calls waiting for 5 ms.
        sys.setswitchinterval(min(_interval, _SWITCH_INTERVAL))


def give_interpreter_back() -> None:
    """A worker does this itself, and last: the GUI thread's loop may not be running. Nothing is allocated after it."""
    global _borrowers
    _lock.acquire()
    _borrowers -= 1
    if not _borrowers:
        sys.setswitchinterval(_interval + 1e-7)  # Python cuts it to whole microseconds, and must not lose one
        if _collecting:
            gc.enable()
    _lock.release()


class Job:
    def __init__(self, title: str, workers: Workers, must_finish: bool) -> None:
        self.title = title  # shown beside the progress bar; empty for work that the user need not know of
        self.fraction = 0.0  # 0 while there is no telling
        self.began = time.monotonic()
        self.cancelled = False
        self.must_finish = must_finish  # a save: neither Cancel nor closing the window stops it
        self._workers = workers

    def cancel(self) -> None:
        self.cancelled = not self.must_finish

    def progress(self, fraction: float) -> None:
        """The `Progress` callback for the work."""
        self.fraction = fraction
        if self.cancelled:
            raise Cancelled

    def post(self, action: Callable[..., object], *arguments: Any) -> None:
        """Have the GUI thread do something, unless the job is cancelled by then."""
        self._workers.deliver(lambda: self.cancelled or action(*arguments))


Work = Callable[[Job], Any]
Done = Callable[[Any], object]
Failed = Callable[[InputError], object]


class Workers:
    def __init__(self, loop: EventLoop) -> None:
        self.changed = Signal()  # a job began or ended
        self._loop, self._open = loop, True
        self._threads: dict[Job, threading.Thread] = {}
        self._closing = threading.Lock()

    @property
    def jobs(self) -> list[Job]:
        return [job for job in self._threads if not job.cancelled]

    def start(self, title: str, work: Work, done: Done | None, failed: Failed, must_finish: bool = False) -> Job:
        """`work` must touch no widget. `done` gets its result and `failed` its refusal, on the GUI thread."""
        job = Job(title, self, must_finish)

        def run() -> None:
            try:
                result = work(job)
                if done is not None:
                    job.post(done, result)
            except Cancelled:
                pass
            except InputError as error:
                job.post(failed, error)
            except MemoryError:
                job.post(failed, InputError("There is not enough memory for that."))
            except Exception as error:
                job.post(_raise, error)
            self.deliver(lambda: self._forget(job))
            give_interpreter_back()

        borrow_interpreter()
        self._threads[job] = threading.Thread(target=run, name=f"linviz: {title}", daemon=True)
        self._threads[job].start()
        self.changed.emit()
        return job

    def deliver(self, action: Callable[[], object]) -> None:
        with self._closing:
            if self._open:
                self._loop.post(lambda: self._open and action())

    def _forget(self, job: Job) -> None:
        if self._threads.pop(job, None) is not None:
            self.changed.emit()

    def close(self) -> None:
        """Cancel everything, and wait briefly so that half-written files are cleared away."""
        with self._closing:
            self._open = False
        for job in self._threads:
            job.cancel()
        deadline = time.monotonic() + 3
        for job, thread in list(self._threads.items()):
            thread.join(None if job.must_finish else max(0, deadline - time.monotonic()))
            self._forget(job)


class JobSlot:
    """Holds one job. Starting another cancels it."""

    def __init__(self, workers: Workers, failed: Failed) -> None:
        self._workers, self._failed = workers, failed
        self.job: Job | None = None

    @property
    def busy(self) -> bool:
        return self.job in self._workers.jobs

    def start(self, title: str, work: Work, done: Done | None = None) -> None:
        self.cancel()
        self.job = self._workers.start(title, work, done, self._failed)

    def cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()


class LatestJob(JobSlot):
    """Of the work that is asked for while it is busy, only the last is done. So playback builds up no queue."""

    def __init__(self, workers: Workers, failed: Failed) -> None:
        super().__init__(workers, failed)
        self._waiting: tuple[Callable[[], Any], Done] | None = None
        workers.changed.connect(self._go_on)

    def ask(self, work: Callable[[], Any], done: Done) -> None:
        self._waiting = work, done
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting is not None and not self.busy:
            (work, done), self._waiting = self._waiting, None
            self.job = self._workers.start("", lambda job: work(), done, self._failed)

    def cancel(self) -> None:
        self._waiting = None
        super().cancel()


def _raise(error: Exception) -> None:
    raise error
