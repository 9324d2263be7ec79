"""Whole-window frames, against matplotlib blitting the same recoloured points."""

import time

import numpy as np
from driving import settle, spin, window_on
from measuring import ms, row, table, typical
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linviz import PCA, Perceptron
from linviz.data.generators import NoisyLine, SeparableSquare


def frame(window, step, t):
    window.session.seek(step, (step, t))
    QApplication.processEvents()


def matplotlib_frame(X):
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasQTAgg(Figure())
    canvas.resize(820, 540)  # the size of the large plot alone
    axes = canvas.figure.add_subplot()
    points = axes.scatter(*X.T, s=4, linewidths=0, animated=True)
    (line,) = axes.plot([0, 1], [0, 1], animated=True)
    canvas.show()
    QApplication.processEvents()
    canvas.draw()
    background = canvas.copy_from_bbox(axes.bbox)
    colours = np.array([[0, 0.45, 0.7, 1], [0.9, 0.6, 0, 1]])

    def draw(k):
        canvas.restore_region(background)
        points.set_facecolors(colours[(X[:, 0] > X[k, 0]).view(np.int8)])
        line.set_ydata([k / 10, 1])
        axes.draw_artist(points)
        axes.draw_artist(line)
        canvas.blit(axes.bbox)
        QApplication.processEvents()

    seconds = typical(draw, range(5 if len(X) > 500_000 else 15))
    canvas.close()
    return seconds


def frames_a_second(window, act, seconds=2.0):
    """Counts the large plot's paints while `act` is called as often as the event loop allows."""
    plot, painted = window.main_card.plot, set()
    plot.overlays.append(lambda view, moment, viewport: painted.add((id(view.run), moment.step, moment.t)) or [])
    end = time.perf_counter() + seconds
    spin(lambda: act() or time.perf_counter() > end)
    plot.overlays.pop()
    return len(painted) / seconds


def playing():
    table("Frames", "run", "points", "a new step, ms", "easing, ms", "matplotlib, ms", "ratio", "playing, frames/s")
    for size in (1_000, 100_000, 1_000_000):
        runs = [(Perceptron(max_epochs=3), SeparableSquare(points=size, noise=0.02)), (PCA(), NoisyLine(points=size))]
        for algorithm, generator in runs:
            with window_on(algorithm, generator) as window:
                stepping = typical(lambda step, window=window: frame(window, step, 0.9), range(2, 32))
                easing = typical(lambda t, window=window: frame(window, 8, t), np.linspace(0.05, 0.95, 30))
                window.seek(2)
                window.player.toggle()
                rate = frames_a_second(window, lambda: None, 4)
                window.player.pause()
                peer = matplotlib_frame(window.session.run.data.X)
            cells = ms(stepping), ms(easing), ms(peer), f"{peer / stepping:.1f}×", f"{rate:.0f}"
            row(algorithm.name, f"{size:,}", *cells)


def moving():
    table("Moving 1,000,000 points", "action", "ms a frame")
    with window_on(PCA(), NoisyLine(points=1_000_000)) as window:
        plot, times = window.main_card.plot, np.linspace(0.15, 0.95, 20)
        window.seek(5)
        box = plot.figure.viewport.box

        def show(box):
            window.session.set_look(zoom=box)
            QApplication.processEvents()

        row("pan", ms(typical(lambda t: show(tuple(np.add(box, 20 * t))), times)))
        row("zoom", ms(typical(lambda t: show(tuple((1.2 - t) * np.array(box))), times)))
        window.session.set_look(zoom="fit")
        row("centring", ms(typical(lambda t: frame(window, 1, t), times)))
        deflation = window.session.run.epoch_start(2)
        row("deflation", ms(typical(lambda t: frame(window, deflation, t), times)))


def dragging():
    table("Dragging a point among 1,000", "run", "new runs shown a second")
    for algorithm, generator in [(PCA(), NoisyLine(points=1000)), (Perceptron(), SeparableSquare(points=1000))]:
        with window_on(algorithm, generator) as window:
            plot = window.main_card.plot
            start = plot.place(plot.view.positions(window.session.moment())[0]).toPoint()
            QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)

            def move(plot=plot, start=start):
                turn = 3 * time.perf_counter()
                QTest.mouseMove(plot.viewport(), start + type(start)(int(80 * np.cos(turn)), int(80 * np.sin(turn))))

            frames_a_second(window, move, 3)  # the loop is compiled during the first drag
            runs = []
            plot.overlays.append(lambda view, *_, runs=runs: runs.append(view.run) or [])
            frames_a_second(window, move, 3)
            QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
            settle(window)
            row(algorithm.name, f"{len(set(runs)) / 3:.0f}")


def main():
    playing()
    moving()
    dragging()
