"""Two settings of the whole interpreter that workers need. The process may be someone else's, so they are put back."""

import gc
import sys
import threading

_SWITCH_INTERVAL = 0.0003

_lock = threading.Lock()
_borrowers = 0
_collecting, _interval = False, 0.0  # as they were found


def borrow() -> None:
    global _borrowers, _collecting, _interval
    with _lock:
        if not _borrowers:
            _collecting, _interval = gc.isenabled(), sys.getswitchinterval()
        _borrowers += 1
        # The collector runs on whichever thread wakes it, and Qt objects must die on the GUI thread.
        gc.disable()
        # A worker that runs Python would otherwise keep each of the GUI thread's many calls waiting for 5 ms.
        sys.setswitchinterval(min(_interval, _SWITCH_INTERVAL))


def give_back() -> None:
    """A worker does this itself, and last: the GUI thread's loop may not be running. Nothing is allocated after it."""
    global _borrowers
    _lock.acquire()
    _borrowers -= 1
    if not _borrowers:
        sys.setswitchinterval(_interval + 1e-7)  # Python cuts it to whole microseconds, and must not lose one
        if _collecting:
            gc.enable()
    _lock.release()
