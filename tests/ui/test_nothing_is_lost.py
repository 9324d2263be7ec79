"""Saving and closing: no work is lost, and nothing personal goes out unasked."""

import gc
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import linviz
from linviz.document.demo import Demo, Stop
from linviz.document.saving import open_demo, save_demo

THREE = Demo(linviz.Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), linviz.Perceptron())
LESSON = replace(THREE, stops=tuple(Stop(replace(THREE, step=step)) for step in range(3)))
NAMED = Demo(linviz.Dataset.of([[1, 2], [3, 5], [4, 4]], row_names=["Utah", "Iowa", "Ohio"]), linviz.PCA())


def answering(title, action):
    """Do something that asks a question, and press this button. Returns the question and the action's result."""
    asked = []

    def press():
        if box := QApplication.activeModalWidget():
            asked.append(box.text())
            next(button for button in box.buttons() if title in button.text()).click()

    QTimer.singleShot(0, press)
    result = action()
    QApplication.processEvents()
    return "".join(asked), result


def opened(drive, path, demo=None):
    if demo is not None:
        save_demo(demo, path)
    app = drive()
    app.window.files.open(path)
    app.settle()
    return app


def draw(app, points):
    app.press("Ctrl+N", "D")
    for place in range(points):
        app.drag((place, 1))
    assert len(app.session.demo.data.X) == points


@pytest.mark.parametrize("leave", ["next stop", "other data"])
def test_a_drawing_made_during_a_lesson_is_asked_about_kept_safe_and_saved(drive, tmp_path, own_folder, leave):
    app = opened(drive, path := tmp_path / "lesson.linviz", LESSON)
    draw(app, 2)
    app.press("Ctrl+PgDown") if leave == "next stop" else app.window.sidebar.choose_data("iris")
    app.settle()
    app.press("Ctrl+PgDown")
    assert app.session.demo.data.X.tolist() == THREE.data.X.tolist()
    assert answering("Cancel", app.window.close) == ("Save your drawing before closing?", False)
    app.qtbot.waitUntil(
        lambda: [len(open_demo(copy).data.X) for copy in own_folder.glob("recovery/[!.]*.linviz")] == [2]
    )
    app.window.files.save()
    app.settle()
    assert (len(open_demo(path).data.X), len(open_demo(path).stops)) == (2, 3) and app.window.files.may_close()

    again = opened(drive, path)
    again.press("Ctrl+PgDown", "Ctrl+S")
    assert again.window.notice.text.text() == "Saved “lesson.linviz”. It opens on your drawing."
    assert (len(open_demo(path).data.X), len(open_demo(path).stops)) == (2, 3)


@pytest.mark.parametrize("saved", [False, True])
def test_a_second_drawing_puts_the_first_among_the_recent_files(drive, tmp_path, saved):
    app = opened(drive, tmp_path / "lesson.linviz", LESSON)
    draw(app, 2)
    app.press(*["Ctrl+S"] if saved else [], "Ctrl+PgDown")
    draw(app, 1)
    assert len(open_demo(tmp_path / app.window.files.recent()[0]).data.X) == 2


def test_a_drag_that_was_undone_is_not_unsaved_work(drive, tmp_path):
    app = opened(drive, tmp_path / "lesson.linviz", LESSON)
    app.drag((3, 3), (2, 3))
    assert app.window.files.autosave.is_unsaved(app.session.demo)
    app.press("Ctrl+Z", "Ctrl+PgDown")
    assert app.window.files.may_close()


def test_two_windows_on_one_file_keep_both_versions(drive, tmp_path):
    first = opened(drive, path := tmp_path / "shared.linviz", THREE)
    second = opened(drive, path)
    for app, step in ((first, 2), (first, 3), (second, 5), (second, 6)):
        app.window.seek(step)
        app.window.files.save()
        app.settle()
        if step == 5:
            assert "changed elsewhere" in app.window.notice.text.text()
    steps = {file.name: open_demo(file).step for file in tmp_path.glob("*.linviz")}
    assert steps == {"shared.linviz": 3, "shared (2).linviz": 6}


def test_a_read_only_file_is_left_as_it_is(drive, tmp_path):
    app = opened(drive, path := tmp_path / "handout.linviz", THREE)
    path.chmod(0o444)
    app.press("Right", "Ctrl+S")
    assert "read-only" in app.window.notice.text.text() and app.window.notice.remedy.text() == "Save demo as…"
    assert open_demo(path).step == 0


@pytest.mark.parametrize(("answer", "written"), [("when it is done", True), ("without it", False), ("Stay", True)])
def test_quitting_during_an_export_asks(drive, tmp_path, monkeypatch, answer, written):
    app, may_end = drive(THREE), threading.Event()

    def slow_export(demo, path, options, steps, run, progress, painter):
        while not may_end.wait(0.01):
            progress(0)
        path.touch()
        return []

    monkeypatch.setattr("linviz.export.writing.export", slow_export)
    app.window.exports.write(tmp_path / "film.gif", None)
    question, closed = answering(answer, app.window.close)
    assert "film.gif" in question and closed == (not written)
    may_end.set()
    app.settle()
    assert (tmp_path / "film.gif").exists() == written and app.window.isVisible() == (answer == "Stay")


@pytest.mark.parametrize(("answer", "names"), [("Leave", None), ("Keep", ["Utah", "Iowa", "Ohio"])])
@pytest.mark.parametrize("way", ["save", "export"])
def test_saving_offers_to_leave_out_the_names(drive, tmp_path, way, answer, names):
    app, path = drive(NAMED), tmp_path / "out.linviz"
    app.window.files.ask_path = lambda *words: path
    save = app.window.files.save if way == "save" else lambda: app.window.exports.write(path, None)
    assert "names of rows" in answering("Cancel", save)[0] and not app.session.workers.jobs and not path.exists()
    answering(answer, save)
    app.settle()
    assert open_demo(path).data.row_names == names
    if way == "save":  # the answer holds for that file
        assert answering("Cancel", save)[0] == ""
        app.settle()
        assert open_demo(path).data.row_names == names


def test_the_preview_shows_who_names_the_rows_and_can_leave_them_out(drive, tmp_path):
    (tmp_path / "t.csv").write_text("state,a,b\nUtah,1,2\nIowa,3,5\nOhio,4,4\n")
    app = opened(drive, tmp_path / "t.csv")
    preview = app.window.files.review()
    app.settle()
    assert preview.cells.model().index(0, 0).data() == "Row names"
    for role, names in (("unused", None), ("names", ["Utah", "Iowa", "Ohio"])):
        preview.roles[role].click()
        app.settle()
        assert (preview.chosen.row_names and list(preview.chosen.row_names)) == names


@pytest.mark.parametrize("collecting", [False, True])
def test_show_leaves_the_interpreter_as_it_was(qapp, collecting):
    interval = sys.getswitchinterval()
    try:
        gc.enable() if collecting else gc.disable()
        window = linviz.show(linviz.Perceptron().run(linviz.load("xor")), block=False)
        window.session.workers.start("", lambda job: None, None, print)
        for thread in threading.enumerate():  # with no event loop, as in a script that goes on
            if thread.name.startswith("linviz"):
                thread.join()
        assert (gc.isenabled(), sys.getswitchinterval()) == (collecting, interval)
        window.close()
        assert (gc.isenabled(), sys.getswitchinterval()) == (collecting, interval)
    finally:
        gc.enable()
