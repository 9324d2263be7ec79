"""Try a built app with no Python on PATH: python resources/packaging/try_app.py dist/linviz/linviz"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pandas
import rdata
import scipy.io
from PIL import Image

RULES = Path(__file__).resolve().parents[1] / "rules"
_WINDOW_SECONDS = 8


def main(app: Path, folder: Path) -> None:
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
    clean |= {"PATH": str(folder), "LINVIZ_HOME": str(folder), "NUMBA_CACHE_DIR": str(folder / "compiled")}

    def linviz(*words: str | Path) -> str:
        began = time.perf_counter()
        printed = subprocess.check_output([app, *words], cwd=folder, env=clean, timeout=300)
        print(f"{time.perf_counter() - began:5.1f} s  linviz", *words)
        return printed.decode()

    book = openpyxl.Workbook()
    for row in (("a", "b", "class"), (3, 3, "yes"), (4, 3, "yes"), (1, 1, "no")):
        book.worksheets[0].append(row)
    book.save(folder / "points.xlsx")
    assert json.loads(linviz("run", "perceptron", "points.xlsx", "--json"))["weights"] == [-3, 1, 1]
    points = pandas.DataFrame({"a": [3, 4, 1], "b": [3, 3, 1], "label": [1, 1, -1]})
    points.rename(columns={"a": "Débit"}).to_csv(folder / "points.csv", index=False, encoding="cp1252")
    points.to_stata(folder / "points.dta", write_index=False)
    rdata.write_rds(folder / "points.rds", points)
    scipy.io.savemat(folder / "points.mat", {"X": points[["a", "b"]].to_numpy(), "y": points["label"].to_numpy()})
    for kind in ("csv", "dta", "rds", "mat"):
        assert json.loads(linviz("run", "perceptron", f"points.{kind}", "--json"))["weights"] == [-3, 1, 1]

    for _ in ("compiles", "reads the cache"):
        assert json.loads(linviz("run", "perceptron", "digits", "--classes", "8,rest", "--json"))["updates"] > 1000
    assert list(folder.glob("compiled/**/*.nbc")), "the loop was not compiled and cached"

    for name in (line.split()[0] for line in linviz("options").splitlines()):
        assert json.loads(linviz("run", name, "--json"))["outcome"] != "diverged"
    for rule in ("classifier.py", "pca.py"):
        assert json.loads(linviz("check", RULES / rule, "--json"))["correct"]

    for kind in ("gif", "png", "svg", "pdf", "html", "csv", "linviz"):
        linviz("export", "perceptron", "points.xlsx", "-o", f"out.{kind}")
    with Image.open(folder / "out.gif") as film:
        assert getattr(film, "n_frames", 1) > 50
    linviz("export", "pca", "out.csv", "--label", "none", "-o", "again.png")

    with subprocess.Popen([app, "out.linviz"], cwd=folder, env=clean) as window:
        time.sleep(_WINDOW_SECONDS)
        stayed_open = window.poll() is None
        window.kill()
    assert stayed_open, "the window closed by itself"
    assert not (errors := (folder / "linviz.log").read_text("utf-8")), errors
    print("The window stayed open, and logged no error.")


if __name__ == "__main__":
    with TemporaryDirectory(prefix="linviz-try-") as name:
        main(Path(sys.argv[1]).resolve(), Path(name))
