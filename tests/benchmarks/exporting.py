"""Each export, and the usual way to make a GIF or a CSV."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas
from data_sets import barely_separable
from matplotlib.animation import PillowWriter
from matplotlib.figure import Figure
from measuring import ms, row, table, timed
from PIL import Image

import linviz
from linviz.data.generators import NoisyLine
from linviz.document.demo import Demo
from linviz.export.request import Options, Steps
from linviz.export.writing import export
from linviz.ui.app import application
from linviz.ui.export.painter import QtPainter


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


def compare(folder):
    def ours(demo, kind, last):
        return timed(lambda: export(demo, folder / f"out.{kind}", Options(), Steps(0, last), painter=QtPainter()))

    small, large = Demo.example(linviz.Perceptron()), Demo(NoisyLine(points=1_000_000).make(), linviz.PCA())
    long = Demo(barely_separable(), linviz.Perceptron())
    ours(small, "png", 1), ours(long, "csv", 50_000)  # so that importing and compiling are not timed
    table("Export of steps 0 to 10, ms", "format", "PCA, 1,000,000 points", "perceptron, 100 points")
    for kind in ("png", "svg", "pdf", "gif", *["mp4"] * bool(shutil.which("ffmpeg"))):
        row(kind, *(ms(ours(demo, kind, 10)) for demo in (large, small)))

    table("Export against the usual way, ms", "file", "linviz", "peer", "ratio")
    with Image.open(folder / "out.gif") as film:
        frames = film.n_frames
    mine, theirs = ours(small, "gif", 10), timed(lambda: matplotlib_gif(folder / "peer.gif", small, frames))
    row(f"a GIF of {frames} frames; matplotlib draws no formula", ms(mine), ms(theirs), f"{theirs / mine:.1f}×")
    mine, trace = ours(long, "csv", 200_000), pandas.read_csv(folder / "out.csv")
    theirs = timed(lambda: trace.to_csv(folder / "peer.csv"))
    row("200,000 steps as CSV; pandas only writes them", ms(mine), ms(theirs), f"{theirs / mine:.1f}×")


def main():
    application()
    with TemporaryDirectory() as folder:
        compare(Path(folder))
