"""Time each export, and the usual way to make a GIF or a CSV: python tests/benchmarks/exporting.py [LONG_RUN.csv]"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas
from matplotlib.animation import PillowWriter
from matplotlib.figure import Figure
from PIL import Image

import linviz
from linviz.demo.document import Demo
from linviz.ui.app import application
from linviz.ui.export.request import Options, Steps
from linviz.ui.export.writing import export


def timed(title, path, work):
    began = time.perf_counter()
    work()
    print(f"{title:44}{time.perf_counter() - began:7.2f} s{path.stat().st_size / 1e6:10.2f} MB", flush=True)


def matplotlib_gif(path, demo, frames):
    figure, writer, run = Figure(figsize=(9.6, 5.4)), PillowWriter(25), demo.algorithm.run(demo.data)
    axes = figure.subplots()
    axes.scatter(*demo.data.X.T, c=demo.data.codes)
    [line] = axes.plot([0, 1], [0, 1])
    with writer.saving(figure, path, 100):
        for share in np.linspace(0, 1, frames):
            b, a1, a2 = run[10].weights * share + run[2].weights * (1 - share)
            line.set_ydata([-b / a2, -(b + a1) / a2])
            axes.set_title(f"{share:.3f}")
            writer.grab_frame()


def main(folder):
    def ours(title, demo, kind, steps):
        path = folder / f"out.{kind}"
        timed(f"{title}, {kind}", path, lambda: export(demo, path, Options(), steps))
        return path

    small = Demo.example(linviz.Perceptron())
    large = Demo(linviz.Dataset.of(np.random.default_rng(0).normal(size=(10**6, 2)) * (3, 1)), linviz.PCA())
    for kind in ("png", "csv"):  # so that imports are not timed
        export(small, folder / f"out.{kind}", Options(), Steps(0, 1))
    for title, demo in (("1,000,000 points", large), ("100 points", small)):
        for kind in ("png", "svg", "pdf", "gif", "mp4"):
            ours(f"{title}, steps 0:10", demo, kind, Steps(0, 10))
    with Image.open(folder / "out.gif") as film:
        frames, path = film.n_frames, folder / "peer.gif"
    timed(f"matplotlib, {frames} frames, no formula", path, lambda: matplotlib_gif(path, small, frames))
    for name in sys.argv[1:]:
        demo = Demo(linviz.load(name), linviz.Perceptron())
        demo.algorithm.run(demo.data)[200_000]  # so that compiling is not timed
        table = pandas.read_csv(ours("200,000 steps", demo, "csv", Steps(0, 200_000)))
        timed("pandas, the same table", folder / "peer.csv", lambda table=table: table.to_csv(folder / "peer.csv"))
        ours("the whole run", demo, "csv", None)


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    with TemporaryDirectory() as name:
        main(Path(name))
