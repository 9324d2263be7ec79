"""The longest time for which each action keeps the GUI thread from its events."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from data_sets import barely_separable, blobs
from driving import settle, wait, window_on
from measuring import ms, row, table
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linviz import PCA, Dataset, Perceptron
from linviz.algorithms import ALGORITHMS
from linviz.data.generators import SeparableSquare
from linviz.document.changes import with_data, with_options
from linviz.document.demo import Demo
from linviz.export.request import Steps
from linviz.views import Look
from tests.ui.code_samples import UNIT


def report(window, title, action, linger=0.15):
    began = time.perf_counter()
    QTimer.singleShot(5, action)
    longest = max(wait(0.02), settle(window))
    seconds = time.perf_counter() - began
    row(title, ms(max(longest, wait(linger))), ms(seconds))


def small(window):
    press = {name: action.trigger for name, action in window.menus.actions.items()}
    report(window, "switch to the perceptron", press["perceptron"])
    report(window, "XOR, which loads scipy", lambda: window.sidebar.choose_data("xor"))
    report(window, "lift", lambda: window.session.change(with_options(window.session.demo, {"lift": True})))
    report(window, "change the theme", press["theme:dark"])
    report(window, "digits", lambda: window.sidebar.choose_data("digits"))
    report(window, "ten classes, one against one", press["one-vs-one"])
    report(window, "go to its end", press["end"])


def classroom(window, folder):
    press = {name: action.trigger for name, action in window.menus.actions.items()}
    window.session.change(Demo.example(Perceptron()))
    settle(window)
    report(window, "the export dialog", press["export"])
    QApplication.activeModalWidget().reject()
    for name, scale in (("film.gif", "auto"), ("pages.pdf", "auto"), ("scale 8.png", 8)):
        window.exports.options = window.exports.options.changed({"scale": scale})
        report(window, f"export {name}", lambda name=name: window.exports.write(folder / name, Steps(0, 10)))
    report(window, "the gallery of lessons", press["gallery"])
    QApplication.activeModalWidget().reject()
    report(window, "present", press["present"])
    report(window, "stop presenting", press["present"])


def courses(window):
    session, press = window.session, {name: action.trigger for name, action in window.menus.actions.items()}
    for style in ("theta", "wb"):
        report(window, f"the notation {style}", press[f"notation:{style}"])
    for view in ("novikoff", "flip"):
        report(window, f"the view {view}", partial(session.set_look, main=view))
    report(window, "predict a point", press["predict"])
    report(window, "an SVM", press["svm"])
    rows = np.random.default_rng(0).normal(size=(50, 4)) * (3, 2, 1, 1)
    named = Dataset.of(rows, row_names=[f"Province {number}" for number in range(50)])
    report(
        window, "a biplot of 50 names", lambda: session.change(Demo(named, PCA(), step=-1, look=Look(main="biplot")))
    )
    report(window, "play it", press["play"], linger=2)
    report(window, "pause", press["play"])
    for view in ("circle", "contributions", "covariance"):
        report(window, f"the view {view}", partial(session.set_look, main=view))
    report(window, "the tables of results", press["results"])
    window.results.tables.close()


def code(window, folder):
    (path := folder / "unit.py").write_text(UNIT)
    report(window, "open code, check it and find its line", lambda: window.files.open(path))
    for name in ("go to mistake", "reveal", "next line", "step into", "reveal", "apply fix", "close code"):
        action = window.menus.actions[name]
        report(window, action.text().lower(), action.trigger)


def long(window):
    data = barely_separable()
    report(window, "run millions of steps", lambda: window.session.change(Demo(data, Perceptron(), step=-1)))
    report(window, "jump into them", lambda: window.seek(window.session.known // 3))
    report(window, "next epoch", window.menus.actions["next epoch"].trigger)


def large(window, folder):
    session, plot = window.session, window.main_card.plot
    press = {name: action.trigger for name, action in window.menus.actions.items()}
    data = SeparableSquare(points=1_000_000, noise=0.02).make()
    np.savetxt(folder / "big.csv", np.column_stack([data.X, data.y]), "%.6g", ",", header="a,b,class", comments="")
    report(window, "open a million rows", lambda: window.files.open(folder / "big.csv"))
    report(window, "preview them", window.files.review)
    for dialog in window.findChildren(type(window.files.review())):
        dialog.reject()
    report(window, "go to the end", press["end"])
    report(window, "play", press["play"], linger=1)
    report(window, "pause", press["play"])
    report(window, "standardise", lambda: session.change(with_options(session.demo, {"standardise": True})))
    for tool in ("draw", "erase"):
        press[f"tool:{tool}"]()
        at = plot.place(np.zeros(2)).toPoint()
        report(window, tool, lambda at=at: QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=at))
    report(window, "undo", press["undo"])
    report(window, "the table of points", press["table"])
    report(window, "save", lambda: window.files.save_to(folder / "big.linviz"))
    report(window, "reopen", lambda: window.files.open(folder / "big.linviz"))
    for index in range(1, window.tabs.count()):
        report(window, f"the {window.tabs.tabText(index)} tab", lambda index=index: window.tabs.setCurrentIndex(index))
        report(window, "a step with it open", press["back"], linger=0.5)
    window.tabs.setCurrentIndex(0)
    for name in ("pca", "logistic", "one-vs-rest"):
        report(window, f"switch to {name}", press[name])
        report(window, "play it", press["play"], linger=1.5)
    window.player.pause()


def wide(window):
    for shape in ((100_000, 50), (2_000, 2_000)):
        data = blobs(*shape)
        for algorithm in (PCA(), ALGORITHMS["perceptron"](max_epochs=5)):
            demo = with_data(Demo.example(algorithm), data)
            report(window, f"{algorithm.name} on {data.name}", lambda demo=demo: window.session.change(demo))
            report(window, "play it", window.player.toggle, linger=3)
            window.player.pause()


def main():
    table("Stalls", "action", "longest stall, ms", "until done, ms")
    with window_on() as window, tempfile.TemporaryDirectory() as folder:
        small(window)
        classroom(window, Path(folder))
        courses(window)
        code(window, Path(folder))
        long(window)
        large(window, Path(folder))
        wide(window)
