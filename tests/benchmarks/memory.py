"""Memory with a million rows open and playing, and the processor's use when paused. Linux only."""

import os
import re
import time
from pathlib import Path

from driving import wait, window_on
from measuring import row, table
from PySide6.QtCore import QEventLoop, QTimer

from linviz import PCA, Perceptron
from linviz.data.generators import NoisyLine, SeparableSquare

MINUTES = float(os.environ.get("PLAY_MINUTES", 0.5))


def megabytes(field="VmRSS"):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1000


def main():
    table(
        f"Memory, 1,000,000 × 2, playing for {MINUTES:g} min",
        "run",
        "open, MB",
        "early",
        "at the end",
        "peak",
        "CPU when paused",
    )
    for algorithm, generator in [(PCA(), NoisyLine), (Perceptron(), SeparableSquare)]:
        with window_on(algorithm, generator(points=1_000_000)) as window:
            sizes = [megabytes()]
            window.player.set_speed(4)
            for tenth in range(10):
                end = time.monotonic() + 6 * MINUTES
                while time.monotonic() < end:
                    if not window.player.direction:
                        window.player.toggle()
                    wait(0.5)
                sizes += [megabytes()] * (tenth in (1, 9))
            window.player.pause()
            wait(1)
            began = time.process_time()
            loop = QEventLoop()
            QTimer.singleShot(3000, loop.quit)
            loop.exec()
            row(algorithm.name, *sizes, megabytes("VmHWM"), f"{(time.process_time() - began) / 3:.1%}")
