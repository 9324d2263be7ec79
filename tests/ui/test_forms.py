import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit

from linviz import PCA, Dataset, Perceptron, load
from linviz.document.demo import Demo


def visible_errors(app):
    return [label.text() for label in app.window.sidebar.findChildren(QLabel, "error") if label.isVisible()]


def test_a_change_reruns_and_can_be_undone_and_redone(drive):
    app = drive(Demo.example(Perceptron()))
    first = app.session.run[1].weights
    app.type(app.window.sidebar.forms["main"].fields["rate"], "0,5")
    assert np.array_equal(app.session.run[1].weights, first / 2)
    app.press("Ctrl+Z")
    assert app.window.sidebar.forms["main"].fields["rate"].text() == "1"
    app.press("Ctrl+Shift+Z")
    assert app.session.run.algorithm.rate == 0.5


@pytest.mark.parametrize(
    ("algorithm", "option", "text", "cause"),
    [
        (Perceptron, "rate", "0", "above 0"),
        (Perceptron, "rate", "1e308", "overflow"),
        (Perceptron, "start", "1, 2", "needs 3 numbers"),
        (PCA, "start", "0, 0", "must not be zero"),
        (PCA, "components", "3", "at most 2"),
    ],
)
def test_a_bad_value_is_explained_beside_its_field_and_the_run_stays(drive, algorithm, option, text, cause):
    app = drive(Demo.example(algorithm()))
    run = app.session.run
    app.type(app.window.sidebar.forms["main"].fields[option], text)
    assert [cause in error for error in visible_errors(app)] == [True]
    app.press("Right")
    assert app.session.run is run and app.session.step == 1 and not app.session.history.past


def test_retyping_the_old_value_clears_the_error(drive):
    app = drive(Demo.example(Perceptron()))
    for text in ("-1", "1"):
        app.type(app.window.sidebar.forms["main"].fields["rate"], text)
    assert not visible_errors(app)


def test_the_two_main_algorithms_are_one_click_apart(drive):
    app = drive()
    app.qtbot.mouseClick(app.window.sidebar.quick["perceptron"], Qt.MouseButton.LeftButton)
    app.settle()
    assert app.session.run.algorithm == Perceptron() and app.session.run.outcome == "converged"


def test_real_data_stays_when_the_algorithm_changes_and_two_classes_are_chosen(drive):
    app = drive(Demo(load("iris"), PCA(standardise=True)))
    app.press("Ctrl+2")
    assert app.session.run.data.classes == ("setosa", "versicolor") and app.session.run.algorithm.standardise
    negative = app.window.sidebar.sides[0]
    negative.activated.emit(negative.findText("rest"))
    app.settle()
    assert app.session.run.data.classes == ("rest", "versicolor") and len(app.session.run.data.X) == 150


def test_scores_go_on_to_a_classifier(drive):
    app = drive(Demo(load("wine"), PCA(standardise=True)))
    app.window.menus.actions["scores"].trigger()
    app.settle()
    assert app.session.run.stepper.problem.names == ["PC1", "PC2"]


def test_a_start_left_over_from_other_data_is_reset_and_the_user_is_told(drive):
    app = drive(Demo(Dataset.of([[0, 1], [2, 5], [3, 3]]), PCA(start=[1, 0])))
    app.window.sidebar.choose_data("iris")
    app.settle()
    assert app.session.run.algorithm.start == "random" and "Start" in app.window.notice.text.text()


def test_an_endings_fix_is_one_click(drive):
    app = drive(Demo.example(Perceptron()))
    app.window.sidebar.choose_data("xor")
    app.settle()
    app.press("End")
    next(b for b in app.window.explain.findChildren(QAbstractButton) if b.text() == "Try Pocket").click()
    app.settle()
    assert (app.session.run.algorithm.name, app.session.run.data.name) == ("pocket", "XOR")


def test_every_control_has_a_name_and_every_shortcut_one_meaning(drive):
    window = drive().window
    controls = [w for kind in (QAbstractButton, QComboBox, QLineEdit) for w in window.findChildren(kind)]
    assert not [control for control in controls if control.isVisible() and not control.accessibleName()]
    keys = [key.toString() for action in window.menus.actions.values() for key in action.shortcuts()]
    assert sorted(keys) == sorted(set(keys))


@pytest.mark.parametrize("key", ["Tab", "Shift+Tab"])
def test_tab_goes_round_the_window_as_it_is_laid_out(drive, key):
    app = drive(Demo.example(PCA()))
    app.press("Ctrl+2", "Ctrl+3")
    first = app.window.sidebar.quick["pca"]
    first.setFocus()
    names = []
    for _ in range(60):
        app.press(key)
        if QApplication.focusWidget() is first:
            break
        names.append(QApplication.focusWidget().accessibleName())
    wanted = ["Algorithm", "Rate η", "More options", "Data", "Open…", "Move", "Rows", "Gradient", "Play"]
    assert [name for name in names if name in wanted] == (wanted if key == "Tab" else wanted[::-1])


def test_space_plays_after_the_field_with_the_focus_has_gone(drive):
    app = drive(Demo.example(PCA()))
    app.window.sidebar.forms["main"].fields["components"].setFocus()
    app.window.sidebar.quick["perceptron"].click()
    app.settle()
    assert app.plot.hasFocus()


def test_choosing_a_class_while_other_data_is_on_its_way_does_nothing(drive):
    app = drive(Demo(load("digits"), Perceptron(), classes=(0, 1)))
    app.session.change(Demo.example(Perceptron()))
    app.window.sidebar.sides[1].activated.emit(6)
    app.settle()
    assert app.session.run.data.classes == (0, 1) and app.session.run.data.name == "Separable square"
