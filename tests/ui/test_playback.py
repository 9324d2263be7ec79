import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

import linviz
from linviz import PCA, Dataset, Perceptron
from linviz.algorithms import ALGORITHMS
from linviz.data.generators import SeparableSquare
from linviz.document.demo import Demo
from linviz.ui.drawing.theme import Theme
from linviz.ui.widgets import current_theme

LI_HANG = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


def colour_at(app, xy):
    place = app.plot.place(np.array(xy, float))
    return app.plot.viewport().grab().toImage().pixelColor(int(place.x()), int(place.y()))


def is_near(colour, role):
    return np.abs(np.subtract(colour.getRgb(), current_theme().colour(role).getRgb())).max() < 70


def test_the_first_window_has_an_example_far_from_its_answer(drive):
    app = drive()
    assert app.window.windowTitle() == "linviz"
    assert app.session.step == 0
    assert app.session.run[0].angle > 60
    assert app.window.minimumSizeHint().width() <= 1280 and app.window.minimumSizeHint().height() <= 690


def test_keys_step_and_jump(drive):
    app = drive(Demo.example(Perceptron()))
    run, steps = app.session.run, []
    for key in (
        "Right",
        "PgDown",
        "PgDown",
        "Left",
        "PgUp",
        "Shift+Right",
        "Shift+Left",
        "End",
        "Right",
        "Home",
        "Left",
    ):
        app.press(key)
        steps.append(app.session.step)
    second_epoch = next(state.step for state in run if state.epoch == 2)
    assert steps == [1, 2, 3, 2, 1, second_epoch, 0, len(run) - 1, len(run) - 1, 0, 0]


def test_quick_presses_each_move_one_step_even_while_easing(drive):
    app = drive(Demo.example(Perceptron()))
    app.window.player.motion = True
    app.press("Right", "Right", "Right", "Left")
    assert app.session.step == 2
    app.qtbot.waitUntil(lambda: not app.session.moment().hurried)
    assert (app.session.moment().state.step, app.session.moment().t) == (2, 1)


def test_the_line_is_drawn_where_the_weights_put_it(drive):
    app = drive(Demo(LI_HANG, Perceptron()))
    app.press("End")  # x₁ + x₂ = 3
    assert all(is_near(colour_at(app, (x, 3 - x)), "ink") for x in (0.6, 1, 2.2))
    above, below = colour_at(app, (4.4, 1)), colour_at(app, (0.4, 0.6))
    assert above.red() > above.blue() and below.blue() > below.red()
    assert "Converged after 7 corrections" in app.window.timeline.status.text()


def test_weights_with_no_line_shade_the_whole_plot(drive):
    app = drive(Demo(LI_HANG, Perceptron()))
    app.window.seek(4)  # (−2, 0, 0)
    assert colour_at(app, (4.4, 1.3)) == colour_at(app, (0.4, 3.4))
    assert ("Boundary", "none") in app.window.explain.story.facts


def test_the_axis_is_drawn_along_the_line_of_points(drive):
    app = drive(Demo(Dataset.of([[0, 0], [4, 3], [8, 6], [16, 12]]), PCA(components=1)))
    app.session.set_look(exact=False)
    app.press("End")
    assert is_near(colour_at(app, (-5.6, -4.2)), "accent")
    assert is_near(colour_at(app, (4.8, 6.4)), "paper")


def test_the_formula_has_this_steps_numbers(drive):
    app = drive(Demo(LI_HANG, Perceptron()))
    app.press("Right", "Right")
    assert app.window.explain.headline.text() == "Point 3 is still on the wrong side"
    assert [f"{line.left} {line.right}" for line in app.window.explain.story.formula] == [
        "w ← w + η y₃ x₃ = (3, 3) − (1, 1) = (2, 2)",
        "b ← b + η y₃ = 1 − 1 = 0",
    ]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_plays_to_the_end_and_back(drive, name):
    app = drive(Demo.example(ALGORITHMS[name]()))
    player, last = app.window.player, len(app.session.run) - 1
    player.motion = True
    player.set_speed(10_000)
    for key, goal in (("Space", last), ("Shift+Space", 0)):
        app.press(key)
        app.qtbot.waitUntil(lambda: not player.direction, timeout=30_000)
        assert app.session.step == goal


def test_a_click_on_the_timeline_or_a_by_step_plot_goes_there(drive):
    app = drive(Demo.example(Perceptron()))
    scrubber, plot = app.window.timeline.scrubber, app.window.small_cards[0].plot
    app.qtbot.mouseClick(scrubber, Qt.MouseButton.LeftButton, pos=QPoint(scrubber.width() - 2, 12))
    assert app.session.step == app.session.known
    app.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.place(np.array([40, 30])).toPoint())
    assert app.session.step == 40


def test_large_data_is_binned_with_each_class_in_its_place(drive):
    app = drive(Demo(SeparableSquare(points=60_000).make(), Perceptron(start=[-0.5, 0.7, 0.4])))
    image = app.plot.viewport().grab().toImage()

    def warmth(xy):
        at = app.plot.place(np.array(xy)).toPoint()
        patch = [image.pixelColor(at + QPoint(dx, dy)) for dx in range(8) for dy in range(8)]
        return np.mean([colour.red() - colour.blue() for colour in patch])

    assert warmth((0.15, 0.15)) < -50 and warmth((0.85, 0.85)) > 50


def test_show_opens_a_run_at_any_step(qtbot):
    run = Perceptron().run(LI_HANG)
    window = linviz.show(run, block=False)
    qtbot.addWidget(window)
    window.seek(5)
    assert window.session.moment().state == run[5]
    window.seek(-1)
    assert window.step == 7


def test_the_menu_of_views_has_room_for_its_names_at_launch(drive):
    listing = drive().window.main_card.chooser.view()
    listing.ensurePolished()
    assert listing.minimumWidth() > listing.sizeHintForColumn(0)


@pytest.mark.parametrize("dark", [False, True])
def test_ten_classes_have_ten_colours(dark):
    assert len({Theme(dark).hex(code) for code in range(10)}) == 10
