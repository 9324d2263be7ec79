import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from linviz import PCA, Dataset, Perceptron
from linviz.data.generators import LineWithOutlier
from linviz.document.demo import Demo

SQUARE = Dataset.of([[0, 0], [0, 4], [4, 0], [4, 4]], ["a", "a", "b", "b"])


def test_drawn_xor_converges_once_it_is_lifted(drive):
    app = drive(Demo.example(Perceptron()))
    app.press("Ctrl+N")
    for place in ((1, 1), (4, 4)):
        app.drag(place)
    assert app.session.run is None and len(app.session.demo.data.X) == 2
    for place in ((1, 4), (4, 1)):
        app.drag(place, button=Qt.MouseButton.RightButton)
    assert app.session.run.data.X.tolist() == [[1, 1], [4, 4], [1, 4], [4, 1]]
    assert app.session.run.outcome == "not separable"
    app.window.sidebar.forms["transform"].fields["lift"].click()
    app.settle()
    assert app.session.run.outcome == "converged"


def test_a_dragged_outlier_pulls_the_axis_and_one_undo_takes_the_drag_back(drive):
    data = LineWithOutlier().make()
    app = drive(Demo(data, PCA(components=1), step=-1))
    before, mean = app.session.run[-1].weights, data.X.mean(axis=0)
    app.drag(data.X[-1] - mean, (0, 100), (100, 0), (150, -40))
    assert np.allclose(app.session.run.data.X[-1], np.add(mean, (150, -40)), atol=2)
    assert abs(app.session.run[-1].weights @ before) < 0.99
    app.press("Ctrl+Z")
    assert app.session.run.data is data


def test_points_are_drawn_in_the_datas_own_units_under_a_transform(drive):
    app = drive(Demo(SQUARE, Perceptron(standardise=True)))
    app.press("D")
    app.drag((0.5, -0.5))
    assert app.session.demo.data.X[-1].tolist() == [3, 1]


def test_spraying_erasing_and_relabelling(drive):
    app = drive(Demo(SQUARE, Perceptron()))
    app.press("L")
    app.drag((4, 0))
    assert app.session.demo.data.y.tolist() == ["a", "a", "a", "b"]
    app.press("E")
    app.drag((0, 4))
    assert app.session.demo.data.row_numbers.tolist() == [1, 3, 4]
    app.press("S")
    app.drag((1, 2), (2, 2), (3, 2))
    assert len(app.session.demo.data.X) == 3 + 9


def test_a_textbooks_points_can_be_typed(drive):
    app = drive(Demo.example(Perceptron()))
    app.press("Ctrl+N", "Ctrl+T")
    app.qtbot.waitUntil(
        lambda: QApplication.focusWidget() is not None and QApplication.activeWindow() is not app.window
    )
    for cell in ["3", "3", "+1", "4", "3", "+1", "1", "1", "-1"]:
        for letter in cell:
            app.qtbot.keyClick(QApplication.focusWidget(), letter)
        app.press("Return")
    assert app.session.run[-1].weights.tolist() == [-3, 1, 1]
    app.press("Up", "Ctrl+D")
    assert len(app.session.demo.data.X) == 3
    app.press("Del")
    assert len(app.session.demo.data.X) == 2


def test_the_start_can_be_dragged(drive):
    app = drive()
    tip = app.plot.view.handle(app.session.moment(), app.plot.figure.viewport)[1]
    app.drag(tip, (0, 30), (-30, 30))
    assert np.allclose(app.session.run[0].weights, [-0.707, 0.707], atol=0.02)
    app.press("End", "Home")
    assert np.allclose(app.session.moment().state.weights, [-0.707, 0.707], atol=0.02)


def test_a_guess_is_judged_and_can_be_the_start(drive):
    app = drive(Demo(SQUARE, Perceptron()))
    app.press("G")
    app.drag((2, 0), (2, 4))
    assert "misclassifies 0 rows" in app.window.main_card.remark.text()
    app.window.main_card.adopt.click()
    app.settle()
    assert len(app.session.run) == 1


def test_a_points_tip_has_its_row_values_and_score(drive):
    app = drive(Demo(SQUARE.take(np.array([0, 2, 3])), Perceptron(start=[-2, 1, 0])))
    tip = app.plot.view.tip(app.session.moment(), 1)
    assert tip.splitlines() == ["Row 3", "x₁: 4", "x₂: 0", "class: b", "score: 2", "predicted: b"]


def test_dragging_the_background_pans_and_fit_comes_back(drive):
    app = drive(Demo(SQUARE, Perceptron(start=[-9, 1, 1])))
    home = app.plot.figure.viewport.box
    app.drag((1, 2), (1.5, 2), (2, 2))
    assert np.allclose(np.subtract(app.plot.figure.viewport.box, home), [-1, -1, 0, 0], atol=0.05)
    app.press("F")
    assert app.plot.figure.viewport.box == home


def test_a_new_drawing_gives_the_textbooks_numbers_whatever_the_last_data_needed(drive):
    wide = Dataset.of(np.arange(24.0).reshape(6, 4) ** 2, [0, 0, 0, 1, 1, 1])
    app = drive(Demo(wide, Perceptron(rate=0.5, standardise=True, scores=3, start=(1, 2, 3, 4))))
    app.press("Ctrl+N")
    app.drag((1, 1))
    for place in ((3, 3), (4, 3)):
        app.drag(place, button=Qt.MouseButton.RightButton)
    assert app.session.run.algorithm == Perceptron(rate=0.5)
    assert app.session.run[-1].weights.tolist() == [-1.5, 0.5, 0.5]


def test_other_data_is_fitted_to_the_plot_after_a_zoom(drive):
    app = drive(Demo(SQUARE, PCA()))
    app.press("+")
    assert app.session.look.zoom != "fit"
    app.window.sidebar.choose_data("iris")
    app.settle()
    assert app.session.look.zoom == "fit"


def test_before_standardising_the_axes_and_a_guess_are_drawn_in_the_datas_own_units(drive):
    app = drive(Demo(Dataset.of([[10, 1000], [11, 1200], [12, 1100], [13, 1300]]), PCA(standardise=True)))

    def slope(label):
        (line,) = [mark for mark in app.plot.figure.marks if getattr(mark, "label", "") == label]
        across, up = line.xy[1] - line.xy[0]
        return up / across

    assert np.isclose(slope("exact answer"), 100)
    app.press("G")
    app.drag((10.5, 1050), (12.5, 1250))
    assert np.isclose(slope("your guess"), 100, rtol=0.05)
    assert np.allclose(app.session.look.guess, 0.5**0.5, atol=0.02)


def test_every_line_of_the_textbooks_example_is_in_sight(drive):
    app = drive(Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), Perceptron()))
    for step in (1, 2, 3, 5, 6, 7):  # at step 4 only the bias is left, so there is no line
        app.window.seek(step)
        app.settle()
        (line,) = [mark for mark in app.plot.figure.marks if getattr(mark, "label", "") == "boundary"]
        assert len(line.xy) == 2


def test_the_view_box_holds_the_range_and_the_aspect_lock(drive):
    user = drive(Demo.example(Perceptron()))
    box = user.plot.box
    assert user.plot.figure.viewport.box == tuple(np.ravel(box.viewRange()))
    assert box.state["aspectLocked"] == 1 and len(box.addedItems) == 1
    width = np.ptp(box.viewRange()[0])
    user.press("+")
    assert user.plot.figure.viewport.box == pytest.approx(user.session.look.box)
    assert np.ptp(box.viewRange()[0]) == pytest.approx(0.8 * width)
    user.session.set_look(scales="free", zoom="fit")
    user.settle()
    assert user.plot.figure is not None and not box.state["aspectLocked"]
