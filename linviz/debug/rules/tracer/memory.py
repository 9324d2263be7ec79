"""Limit the memory of this process. Each system has its own way."""

from __future__ import annotations

import sys
from collections.abc import Callable

if sys.platform == "win32":
    import ctypes
    import struct

    _EXTENDED_LIMITS, _PROCESS_MEMORY, _KILL_ON_CLOSE = 9, 0x100, 0x2000

    def limit_memory(most: int, exceeded: Callable[[], None]) -> None:
        """A job object refuses further memory, and ends any process that the rule starts when this one ends."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION: the basic limits, six counters, then four sizes.
        limits = struct.pack("qqLNNLNLL6Q4N", 0, 0, _PROCESS_MEMORY | _KILL_ON_CLOSE, *[0] * 12, most, 0, 0, 0)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # −1 is this process

elif sys.platform == "darwin":
    import resource
    import threading
    import time

    def limit_memory(most: int, exceeded: Callable[[], None]) -> None:
        """macOS does not enforce its memory limits, so a thread watches."""

        def watch() -> None:
            while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < most:
                time.sleep(0.02)
            exceeded()

        threading.Thread(target=watch, daemon=True).start()

else:
    import resource

    def limit_memory(most: int, exceeded: Callable[[], None]) -> None:
        """Further allocations raise MemoryError."""
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(resource.RLIMIT_DATA, (most, ceiling))
