"""python tests/benchmarks [PART...]: print the figures of docs/performance.md, each part from a fresh process."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = (
    "engine",
    "kernels",
    "reading",
    "frames",
    "launch",
    "stalls",
    "memory",
    "breadth",
    "searching",
    "exporting",
    "pages",
)

parts = sys.argv[1:] or PARTS
if unknown := set(parts) - set(PARTS):
    sys.exit(f"There is no part {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x900x24"] if shutil.which("xvfb-run") else []
folder = Path(__file__).resolve().parent
for part in parts:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"LINVIZ_HOME": home, "PYTHONPATH": str(folder.parents[1])}
        command = [*screen, sys.executable, "-c", f"import {part}; {part}.main()"]
        subprocess.run(command, cwd=folder, env=environment, check=True)
