import sys
import threading

import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

import linviz
from linviz.document.demo import Demo
from linviz.ui.app import FinderFiles
from linviz.ui.export.dialog import ExportDialog
from linviz.ui.help_menu.errors import ErrorReporter, log_path
from linviz.ui.help_menu.pages import HelpWindow


@pytest.fixture
def driver(drive):
    return drive(Demo.example(linviz.Perceptron()))


def dialog_of(driver, path=None):
    driver.window.files.ask_path = lambda title, kinds, name: path
    driver.press("Ctrl+E")
    return driver.window.findChild(ExportDialog)


def test_the_dialog_writes_at_the_scale_just_typed(driver, tmp_path, qtbot):
    dialog = dialog_of(driver, tmp_path / "a.png")
    scale = dialog.forms["scale"].fields["scale"]
    qtbot.waitUntil(dialog.isActiveWindow)
    for text, accepted in (("99", False), ("1.5", True)):
        scale.setFocus()
        scale.selectAll()
        qtbot.keyClicks(scale, text)
        dialog.go.click()
        assert dialog.isVisible() != accepted
    driver.settle()
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (1440, 810)
    assert "Exported “a.png”" in driver.window.notice.text.text()


def test_a_long_run_asks_for_a_range(drive):
    rule = linviz.Perceptron(max_epochs=300)
    dialog = dialog_of(drive(Demo(linviz.Dataset.of([[0], [1], [2], [3]] * 3, [0, 1, 0, 1] * 3), rule)))
    dialog.choose_format("pdf")
    assert not dialog.go.isEnabled() and "Choose a range" in dialog.problem.text()
    dialog.last.setValue(9)
    assert dialog.go.isEnabled() and dialog.summary.text().startswith("10 pages")


def test_a_film_can_be_cancelled_while_the_window_goes_on(driver, tmp_path, qtbot):
    dialog = dialog_of(driver, tmp_path / "a.gif")
    dialog.choose_format("gif")
    dialog.go.click()
    [job] = driver.session.workers.jobs
    qtbot.waitUntil(lambda: job.fraction > 0)
    driver.window.seek(5)
    driver.window.timeline.cancel()
    qtbot.waitUntil(lambda: not list(tmp_path.glob("*.gif")))
    assert driver.window.step == 5 and job.fraction < 1


def test_the_picture_is_copied(driver):
    driver.press("Right", "Ctrl+Shift+C")
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)
    QApplication.clipboard().clear()


def test_help_lists_every_key_and_the_licences(driver):
    driver.press("F1")
    pages = driver.window.findChild(HelpWindow)
    listed = pages.shortcuts.toPlainText()
    keys = [key for action in driver.window.menus.actions.values() for key in action.shortcuts()]
    assert not [key for key in keys if key.toString(key.SequenceFormat.NativeText) not in listed]
    assert all(word in pages.credits.toPlainText() for word in ("Kristen Gorman", "LGPL", "OPEN FONT LICENSE"))


def test_a_repeated_error_is_told_once_and_the_work_stays(driver, monkeypatch, qtbot):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    monkeypatch.setattr("faulthandler.enable", lambda file: file.close())
    ErrorReporter(driver.window).take_over()
    for _ in range(50):
        QTimer.singleShot(0, lambda: {}["<b>key"])
    qtbot.waitUntil(driver.window.notice.isVisible)
    assert "KeyError: '<b>key'" in driver.window.notice.text.text() and driver.window.notice.height() > 40
    assert log_path().read_text().count("Traceback") == 1
    driver.press("Right")
    assert driver.window.step == 1


def test_a_file_from_the_finder_is_opened(driver, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b,class\n1,2,x\n3,5,y\n2,2,x\n")
    finder = FinderFiles(driver.window, driver.window.files.open)
    assert finder.eventFilter(QApplication.instance(), QFileOpenEvent(str(tmp_path / "mine.csv")))
    driver.settle()
    assert driver.session.shown.data.columns == ["a", "b"]


def test_the_export_dialog_closes_if_the_run_goes_away(drive):
    app = drive()
    app.window.sidebar.draw()
    app.window.exports.ask()
    app.settle()
    assert app.session.run is None and QApplication.activeModalWidget() is None
