"""Every algorithm and view on shapes that nothing was tuned for, through Python, the window and the command line."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from data_sets import blobs
from driving import settle, window_on
from frames import frame
from measuring import ms, row, table, timed, typical

import linviz
from linviz.algorithms import ALGORITHMS
from linviz.document.changes import takes_two_classes
from linviz.document.demo import Demo
from linviz.views import offered_views

# rows, columns, and classes for the rules that take many
SHAPES = {"200 × 4": (200, 4, 3), "20,000 × 5": (20_000, 5, 3), "200,000 × 5": (200_000, 5, 3)}
SHAPES |= {"100 × 2,000": (100, 2_000, 3), "5,000 × 20, 20 classes": (5_000, 20, 20)}


def data_for(algorithm, rows, width, classes):
    return blobs(rows, width, 2 if takes_two_classes(algorithm) else classes)


def algorithms():
    table("Every algorithm to its end in Python, ms", "algorithm", *SHAPES)
    for name, kind in ALGORITHMS.items():
        if "kernel" in kind.options():  # these take few rows, and have a part of their own
            continue
        len(kind().run(data_for(kind(), 11_000, 2, 3)))  # compiles its loop
        data_sets = (data_for(kind(), *shape) for shape in SHAPES.values())
        row(name, *(ms(timed(lambda data=data, kind=kind: kind().run(data).result())) for data in data_sets))


def views():
    shapes = {"1,000 × 2": (1_000, 2, 3), "200,000 × 5": (200_000, 5, 3), "300 × 1,000": (300, 1_000, 3)}
    found = {}
    with window_on() as window:
        for title, shape in shapes.items():
            for name in ("pca", "perceptron", "logistic", "one-vs-rest"):
                algorithm = ALGORITHMS[name]()
                window.session.change(Demo(data_for(algorithm, *shape), algorithm))
                settle(window)
                for view in offered_views(window.session.run):
                    window.session.set_look(main=view)
                    opening = timed(lambda: settle(window))
                    steps = np.linspace(1, min(window.session.known, 40), 9).astype(int).tolist()
                    drawing = typical(lambda step: frame(window, step, 0.9), steps)
                    found[view, title] = np.maximum(found.get((view, title), 0), (opening, drawing))
    table("Every view in the window: ms to open / ms for a frame, with the slowest of four rules", "view", *shapes)
    for view in dict.fromkeys(view for view, _ in found):
        row(view, *(" / ".join(map(ms, found.get((view, title), ()))) or "–" for title in shapes))


def commands():
    with tempfile.TemporaryDirectory() as folder:
        files = {}
        for rows in (200, 100_000, 1_000_000):
            data, files[rows] = blobs(rows, 3), Path(folder, f"{rows}.csv")
            np.savetxt(files[rows], np.column_stack([data.X, data.y]), "%.6g", ",", header="a,b,c,class", comments="")
        table("The command line, from start to exit, ms", "command", *(f"{rows:,} rows" for rows in files))
        exports = [
            f"export pca {{}} --steps 2:11 -o {folder}/out.{kind}" for kind in ("png", "svg", "pdf", "gif", "csv")
        ]
        for command in ("run pca {} --json", "run perceptron {} --json", "run logistic {} --json", *exports):
            words = ([sys.executable, "-m", "linviz", *command.format(path).split()] for path in files.values())
            times = (
                timed(lambda words=words: subprocess.run(words, check=True, capture_output=True)) for words in words
            )
            row(f"`{command.format('FILE').replace(f'{folder}/', '')}`", *map(ms, times))


def workbooks():
    import openpyxl

    table("Other readers, ms", "file", "10,000 rows × 5", "100,000 rows × 5")
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        for rows in (10_000, 100_000):
            X, book = blobs(rows, 5).X, openpyxl.Workbook(write_only=True)
            sheet = book.create_sheet()
            for values in X.tolist():
                sheet.append(values)
            book.save(Path(folder, "a.xlsx"))
            np.save(Path(folder, "a.npy"), X)
            header = "@relation r\n" + "".join(f"@attribute x{j} numeric\n" for j in range(5)) + "@data"
            np.savetxt(Path(folder, "a.arff"), X, "%.6g", ",", header=header, comments="")
            for path in sorted(Path(folder).iterdir()):
                linviz.load(path)
                times.setdefault(path.suffix, []).append(ms(timed(lambda path=path: linviz.load(path))))
    for suffix, cells in times.items():
        row(suffix, *cells)


def main():
    algorithms()
    views()
    commands()
    workbooks()
