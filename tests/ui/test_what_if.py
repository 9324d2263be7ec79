from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

import linviz
from linviz.document.changes import with_options
from linviz.document.demo import Demo
from linviz.document.pinning import PIN_COLOURS
from linviz.views.marks import Path, Rings

SQUARE = Demo.example(linviz.Perceptron())
ORIGINAL = linviz.Perceptron().run(SQUARE.data)


def pin_marks(app, kind=Path):
    return [mark for mark in app.plot.figure.marks if isinstance(mark, kind) and mark.colour == PIN_COLOURS["A"]]


def lies_on(xy, weights):
    return len(xy) == 2 and np.allclose(weights[0] + xy @ weights[1:], 0, atol=1e-9)


def fork(drive, **settings):
    app = drive(replace(SQUARE, step=10))
    app.press("Ctrl+K")
    app.session.change(with_options(app.session.demo, settings))
    app.settle()
    return app


def test_a_fork_plays_in_time_with_its_parent_and_can_be_undone(drive):
    app = fork(drive, rate=0.1)
    assert "forked from A at step 10" in app.window.compare.fork_note.text()
    assert app.session.run[0].weights.tolist() == ORIGINAL[10].weights.tolist()
    app.press("Right", "Right")
    assert lies_on(pin_marks(app)[0].xy, ORIGINAL[12].weights)
    app.press("End")
    assert lies_on(pin_marks(app)[0].xy, ORIGINAL[-1].weights)
    assert app.window.compare.runs.cells[1:] == [
        ("A", "rate 1", str(len(ORIGINAL) - 1), "0", "converged"),
        ("Now", "rate 0.1, forked from A at step 10", str(app.session.known), "0", "converged"),
    ]
    app.press("Ctrl+Z", "Ctrl+Z")
    assert (app.session.demo.pins, app.session.demo.fork, app.session.step, pin_marks(app)) == ((), None, 10, [])


def test_a_moved_point_leaves_the_original_alone_and_shows_where_it_was(drive):
    app = fork(drive)
    point = SQUARE.data.X[0]
    app.drag(point, point + 0.05, point + 0.1)
    assert app.session.demo.fork.step == 10 and app.session.demo.pins[0].demo.data is SQUARE.data
    np.testing.assert_allclose(pin_marks(app, Rings)[0].xy, [point])


def test_a_pin_is_drawn_in_the_units_of_the_plot(drive):
    app = drive(SQUARE)
    app.press("Ctrl+P")
    app.session.change(with_options(app.session.demo, {"standardise": True}))
    app.settle()
    app.press("End")
    problem = app.session.run.stepper.problem
    assert lies_on(pin_marks(app)[0].xy * problem.scale + problem.shift, ORIGINAL[-1].weights)


def test_a_longer_pin_plays_on_after_the_end(drive):
    app = fork(drive, order="shuffle")
    together, player = app.window.compare.pins, app.window.player
    player.motion = True
    player.set_speed(float("inf"))
    player.toggle()
    app.qtbot.waitUntil(lambda: not player.direction)
    end = 10 + app.session.known
    app.qtbot.waitUntil(lambda: end < together.runs.time(app.session.moment()) < len(ORIGINAL) - 1)


def test_side_by_side_and_back(drive):
    app = fork(drive, rate=0.1)
    width = app.plot.width()
    app.press("Ctrl+D", "Right")
    (chart,) = app.window.compare.beside.charts
    (boundary,) = (mark for mark in chart.figure.marks if getattr(mark, "label", "") == "boundary")
    assert lies_on(boundary.xy, ORIGINAL[11].weights) and not pin_marks(app) and app.plot.width() < 0.6 * width
    app.qtbot.mouseClick(chart, Qt.MouseButton.LeftButton)
    app.settle()
    assert (app.session.demo.algorithm.rate, app.session.step, len(app.session.demo.pins)) == (1, 11, 2)
    app.press("Ctrl+D")
    assert app.plot.isVisible() and app.plot.width() == width


def test_a_presentation_overlays_what_was_side_by_side(drive):
    app = fork(drive, rate=0.1)
    app.press("Ctrl+D")
    app.window.menus.actions["present"].trigger()
    assert app.plot.isVisible() and pin_marks(app) and not app.window.compare.beside.charts
    app.window.menus.actions["present"].trigger()
    assert app.plot.isVisible() and not pin_marks(app) and len(app.window.compare.beside.charts) == 1


def test_a_seed_sweep_offers_to_shuffle_and_a_click_opens_a_run(drive):
    app = drive(SQUARE)
    app.press("Ctrl+Shift+W")
    page = app.window.compare.sweep
    assert "no randomness" in page.remark.text() and not page.trials
    page.fields["To"].setText("29")
    page.mend.click()
    app.settle()
    counts = [trial.result.numbers["Corrections"] for trial in page.trials]
    assert len(counts) == 30 and f"from {min(counts)} to {max(counts)}" in page.summary.text()
    app.qtbot.mouseClick(page.chart, Qt.MouseButton.LeftButton, pos=QPoint(page.chart.width() - 14, 60))
    app.settle()
    assert (app.session.demo.algorithm.order, app.session.step) == ("shuffle", max(counts))
    page._copy()
    assert QApplication.clipboard().text().splitlines()[1] == f"0\t{counts[0]}\t0\tconverged"


def test_too_many_runs_are_refused_beside_the_field(drive):
    app = drive(SQUARE)
    app.window.compare._turn_to("sweep", show=True)
    page = app.window.compare.sweep
    app.type(page.fields["Runs"], "2001")
    assert page.error.text() == "“Runs” must be a whole number from 2 to 2,000."


def test_every_option_can_be_swept_and_painted(drive):
    app = drive(SQUARE)
    app.window.compare._turn_to("sweep", show=True)
    page = app.window.compare.sweep
    for index in range(1, page.option.count()):
        page.option.activated.emit(index)
        page.fields["Runs"].setText("3")
        page.fields["Seeds"].setText("1")
        page.start.click()
        app.settle()
        assert page.chart.isVisible() and not page.chart.grab().isNull() and len(page.trials) in (2, 3, 4)


def test_the_plot_keeps_the_keys_when_it_goes_side_by_side_and_back(drive):
    app = fork(drive, rate=0.1)
    app.plot.setFocus()
    for _ in range(2):
        app.press("Ctrl+D")
        assert app.plot.hasFocus()
