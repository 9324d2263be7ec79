"""From starting Python to the first drawn plot, against an empty pyqtgraph window."""

import subprocess
import sys

from measuring import best, ms, row, table

# Each program ends as soon as its first graphics view has been painted.
STOP_AFTER_PAINTING = """
import os, pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
pyqtgraph.GraphicsView.paintEvent = lambda view, event: (paint(view, event), os._exit(0))
"""
PROGRAMS = {
    "an empty pyqtgraph window": "pyqtgraph.plot(); pyqtgraph.exec()",
    "linviz": "import linviz.cli; linviz.cli.main([])",
}


def main():
    table("Launch", "program", "ms", "ratio")
    times = {
        title: best(lambda code=code: subprocess.run([sys.executable, "-c", STOP_AFTER_PAINTING + code], check=True), 9)
        for title, code in PROGRAMS.items()
    }
    for title, seconds in times.items():
        row(title, ms(seconds), f"{seconds / min(times.values()):.2f}×")
