"""The longest time for which each action keeps the GUI thread from its events."""

import tempfile
import time
from pathlib import Path

import numpy as np
from data_sets import barely_separable, blobs
from driving import settle, wait, window_on
from measuring import ms, row, table
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linviz import PCA, Perceptron
from linviz.algorithms import ALGORITHMS
from linviz.data.generators import SeparableSquare
from linviz.document.changes import with_data, with_options
from linviz.document.demo import Demo
from linviz.export.request import Steps
from linviz.resources import resource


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
    report(window, "run and check a rule", lambda: window.files.open(resource("rules/classifier.py")))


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
        long(window)
        large(window, Path(folder))
        wide(window)
