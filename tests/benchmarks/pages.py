"""Every shipped example and lesson as a web page, and matplotlib's to_jshtml on the same frames."""

import base64
import gzip
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib import rcParams
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure
from measuring import row, table

import linviz
from linviz.data.builtin import dozen
from linviz.document import Demo
from linviz.document.lessons import shipped_lessons
from linviz.document.saving import save_demo
from linviz.export.request import Options
from linviz.export.writing import export
from linviz.ui.app import application
from linviz.ui.export.painter import QtPainter


def cpu_seconds(work):
    began = time.process_time()
    return work(), time.process_time() - began


def children_seconds():
    return os.times().children_user + os.times().children_system


def frames_of(page):
    """Each stored frame, as its place in the run."""
    packed = re.search(r'application/gzip">([^<]*)', page.read_text("utf-8"))[1]
    scenes = json.loads(gzip.decompress(base64.b64decode(packed)))["tracks"][0]["scenes"]
    return [scene["step"] - 1 + frame["at"] for scene in scenes for frame in scene["frames"] if frame["at"]]


def with_matplotlib(demo, places):
    """The points, the line and a title, as large as the page's plot."""
    run, figure = demo.algorithm.run(demo.data), Figure(figsize=(7, 4.8))
    axes, X = figure.subplots(), demo.data.X
    is_pca = len(run[0].weights) == 2
    axes.scatter(*(X - is_pca * X.mean(axis=0)).T, c=demo.data.codes)
    axes.autoscale(False)
    [line], xs = axes.plot([], []), np.array(axes.get_xlim())

    def draw(place):
        step = int(np.ceil(place))
        w = run[step].weights + (step - place) * (run[max(step - 1, 0)].weights - run[step].weights)
        line.set_data(xs, xs * w[1] / (w[0] or 1e-9) if is_pca else -(w[0] + w[1] * xs) / (w[2] or 1e-9))
        axes.set_title(f"Step {step}: w = {w.round(3)}")

    rcParams["animation.embed_limit"] = 1000
    return FuncAnimation(figure, draw, places).to_jshtml()


def against_matplotlib(page):
    table("A page against to_jshtml", "run", "frames", "linviz, kB", "peer, kB", "linviz, s", "peer, s")
    demos = {
        "perceptron, 12 points": Demo(dozen(), linviz.Perceptron()),
        "perceptron, 100 points": Demo.example(linviz.Perceptron()),
        "PCA, 100 points": Demo.example(linviz.PCA()),
    }
    for name, demo in demos.items():
        _, ours = cpu_seconds(lambda demo=demo: export(demo, page, Options(), painter=QtPainter()))
        places = frames_of(page)
        text, theirs = cpu_seconds(lambda demo=demo, places=places: with_matplotlib(demo, places))
        row(name, len(places), page.stat().st_size // 1000, f"{len(text) // 1000:,}", f"{ours:.1f}", f"{theirs:.1f}")


def shipped(page):
    table("linviz export to a page, in a fresh process", "of", "kB", "s", "CPU s")
    sources = {name: name for name in linviz.ALGORITHMS}
    for lesson in shipped_lessons():
        sources[lesson.title] = page.with_name(f"{lesson.name}.linviz")
        save_demo(lesson.demo(), sources[lesson.title])
    for name, source in sources.items():
        began, used = time.perf_counter(), children_seconds()
        subprocess.run([sys.executable, "-m", "linviz", "export", source, "-o", page], check=True)
        seconds = time.perf_counter() - began, children_seconds() - used
        row(name, page.stat().st_size // 1000, *(f"{each:.1f}" for each in seconds))


def main():
    application()
    with TemporaryDirectory() as folder:
        against_matplotlib(Path(folder, "page.html"))
        shipped(Path(folder, "page.html"))
