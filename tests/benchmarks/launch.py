"""From starting Python to the first drawn plot, against an empty pyqtgraph window."""

import subprocess
import sys

from measuring import best, ms, row, table

# Each program ends as soon as its first graphics view has been painted.
STOP = """
import os, pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
pyqtgraph.GraphicsView.paintEvent = lambda view, event: (paint(view, event), os._exit(0))
"""
PROGRAMS = {
    "an empty pyqtgraph window": f"{STOP}pyqtgraph.plot(); pyqtgraph.exec()",
    "linviz": f"import linviz.cli.window{STOP}linviz.cli.main([])",
}


def main():
    table("Launch", "program", "ms", "ratio")
    times = {
        title: best(lambda code=code: subprocess.run([sys.executable, "-c", code], check=True), 9)
        for title, code in PROGRAMS.items()
    }
    for title, seconds in times.items():
        row(title, ms(seconds), f"{seconds / min(times.values()):.2f}×")
