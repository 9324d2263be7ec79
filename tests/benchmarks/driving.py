"""Open and watch the real window."""

import contextlib
import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from linviz.cli.window import keep_the_window_responsive
from linviz.document.demo import Demo
from linviz.numerics.compiling import no_compiling
from linviz.ui.app import open_window


def spin(until):
    """Run the event loop until a condition holds, and return its longest stall in seconds."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    last, longest = time.perf_counter(), 0.0

    def beat():
        nonlocal last, longest
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        if until():
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    with no_compiling():
        loop.exec()
    timer.stop()
    return longest


def settle(window):
    return spin(lambda: not window.session.workers.jobs)


def wait(seconds):
    end = time.perf_counter() + seconds
    return spin(lambda: time.perf_counter() > end)


@contextlib.contextmanager
def window_on(algorithm=None, generator=None):
    keep_the_window_responsive()
    window = open_window()
    window.resize(1440, 900)
    if algorithm is not None:
        window.session.change(Demo(generator.make(), algorithm, generator))
    settle(window)
    wait(0.2)
    yield window
    window.files.may_close = lambda: True
    window.close()
    window.deleteLater()
    QApplication.processEvents()
