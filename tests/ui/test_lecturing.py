"""Questions in the window, the stop's form, the pen, and a second screen."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pypdfium2
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from linviz.algorithms import named
from linviz.data.dataset import Dataset
from linviz.document.demo import Demo, Stop
from linviz.document.saving import open_demo
from linviz.ui.export.dialog import ExportDialog
from tests.pictures.outputs import pixels_of

THREE = Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), named("perceptron"))
QUIZ = replace(
    THREE,
    stops=(
        Stop(replace(THREE, step=2), "Subtract.", "weights", notes="Wait {step} minutes."),
        Stop(replace(THREE, step=2), "Pick.", "choice", choices=("No", "Yes"), correct=1),
        Stop(replace(THREE, step=2), "Count.", "final_updates"),
        Stop(replace(THREE, step=3), "At {step}.", headline="Mine"),
    ),
)


def test_answers_are_checked_at_once_and_only_the_first_is_scored(drive):
    user = drive(QUIZ)
    lessons = user.window.lessons
    panel = lessons.question_panel
    user.type(panel.field, "2")
    assert lessons.tour.asking and "Type 2 numbers" in panel.problem.text()
    user.type(panel.field, "(4/2; 2,0)")
    assert panel.verdict.text() == "Right! Now w = (2, 2)." and "− (1, 1)" in panel.formula.accessibleDescription()
    user.press("Ctrl+PgDown")
    for choice in panel.choices[:2]:
        choice.click()
        user.settle()
        user.press("Ctrl+PgUp")
    lessons.tour.go(3)
    user.settle()
    assert lessons.bar.score.text() == "Score: 1 of 3 right, and 1 not answered" and user.window.tabs.isVisible()


def test_nothing_in_the_window_tells_while_a_question_is_open(drive):
    user = drive(replace(QUIZ, stops=QUIZ.stops[2:]))
    window = user.window
    assert not window.tabs.isVisible() and all(card.plot.figure is None for card in window.small_cards)
    assert (window.timeline.counter.text(), window.timeline.status.text()) == ("Step 2", "")
    assert "score" not in user.plot.view.tip(user.session.moment(), 0)
    assert window.lessons.question_panel.field.hasFocus()
    user.press("PgDown")  # leaving the question's step gives the window back
    assert window.tabs.isVisible() and window.timeline.counter.text() == "Step 3 of 7"
    user.press("Ctrl+PgUp")
    assert user.session.concealed
    window.lessons.close_lesson()
    window.notice.remedy.click()
    assert not user.session.concealed and window.tabs.isVisible()


def test_the_class_answers_on_the_slide(drive, qtbot):
    user = drive(QUIZ)
    user.press("F5", "Return")
    slide = user.window.lessons.presenter.slide
    assert slide.field.hasFocus()
    qtbot.keyClicks(slide.field, "2, -2")
    user.press("Return")
    assert slide.content.headline == "Now w = (2, 2). You said (2, −2)."
    user.press("Right")
    QTest.mouseClick(slide, Qt.MouseButton.LeftButton, pos=(slide._layout.choices[1].center() * slide.scale).toPoint())
    assert user.window.lessons.tour.verdict.right


def test_a_key_steps_the_run_and_the_stops_words_give_way_to_true_ones(drive):
    user = drive(replace(QUIZ, stops=QUIZ.stops[3:] * 2))
    user.press("F5", "N")
    lessons = user.window.lessons
    slide = lessons.presenter.slide
    assert (user.session.step, lessons.tour.index) == (4, 0)
    assert slide.content.headline == user.window.explain.story.headline and slide.content.story.formula
    user.press("Shift+N")
    assert (slide.content.headline, slide.content.caption, slide.content.has_side) == ("Mine", "At 3.", False)


def test_the_pen_writes_on_its_own_stop_and_moves_no_point(drive):
    user = drive(replace(THREE, stops=(Stop(THREE, "One"), Stop(replace(THREE, step=1), "Two"))))
    user.press("F5", "W")
    slide, native = user.window.lessons.presenter.slide, user.window.windowHandle()
    clean, start = slide.grab().toImage(), user.plot.mapTo(user.window, user.plot.place((3, 3)).toPoint())
    for offset in (QPoint(60, 0), QPoint(0, 60)):
        QTest.mousePress(native, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(native, start + offset)
        QTest.mouseRelease(native, Qt.MouseButton.LeftButton, pos=start + offset)
    assert slide.grab().toImage() != clean and user.session.shown.data is THREE.data
    user.press("PgDown")
    assert not slide.ink.strokes
    user.press("PgUp")
    user.press("Backspace")
    assert len(slide.ink.strokes) == 1
    user.press("Shift+W")
    assert not slide.ink.strokes


def test_a_teacher_writes_a_choice_with_notes_as_text_alone(drive, qtbot, tmp_path):
    user = drive(replace(THREE, step=1))
    user.press("Ctrl+Shift+A")
    form = user.window.lessons.form
    form.question.activated.emit(form.question.findData("choice"))
    user.settle()
    for field, text in ((form.headline, "Why?"), *zip(form.choices, "xyz", strict=False), (form.notes, "Hush")):
        assert field.isVisible()
        qtbot.keyClicks(field, text)
    form.marks[2].click()
    form.parts["plot"].click()
    user.window.files.save_to(tmp_path / "mine.linviz")
    user.settle()
    (stop,) = open_demo(tmp_path / "mine.linviz").stops
    assert (stop.headline, stop.choices, stop.correct, stop.notes) == ("Why?", ("x", "y", "z"), 2, "Hush")
    assert not form.preview.shot.slide().plots and form.preview.shot.slide().choices == stop.choices


def test_the_preview_of_a_worksheet_is_its_page(drive, tmp_path):
    user = drive(QUIZ)
    user.window.files.ask_path = lambda *asked: tmp_path / "a.pdf"
    user.window.exports.options = user.window.exports.options.changed({"worksheet": True})
    user.window.exports.kind = "pdf"
    user.press("Ctrl+E")
    dialog = user.window.findChild(ExportDialog)
    previews = [pixels_of(picture((595, 842))).mean(axis=2) for picture in dialog.preview.pages.pictures]
    dialog.go.click()
    user.settle()
    pages = []
    for name in ("a.pdf", "a-key.pdf"):
        with pypdfium2.PdfDocument(tmp_path / name) as document:
            pages += [np.array(page.render().to_pil().convert("L"), float)[:842, :595] for page in document]
    assert len(pages) == len(previews) == 3
    for preview, page in zip(previews, pages, strict=True):
        assert np.corrcoef(preview.mean(axis=1), page.mean(axis=1))[0, 1] > 0.9


def lecture_on_two_screens():
    from PySide6.QtWidgets import QApplication

    from linviz.ui.app import open_window
    from tests.driver import close_windows

    application = QApplication([])
    window = open_window(QUIZ)
    window.player.motion = False

    def act(name):
        window.menus.actions[name].trigger()
        QTest.qWait(20)
        while window.session.workers.jobs:
            QTest.qWait(10)

    act("present")
    presenter, (laptop, wall) = window.lessons.presenter, application.screens()
    desk = presenter.desk
    assert (window.geometry(), presenter.projector.geometry()) == (laptop.geometry(), wall.geometry())
    assert desk.notes.isVisible() and desk.notes.text() == "Wait 2 minutes." and desk.next.shot.verdict is not None
    act("step")
    seen, own = presenter.projector.grab().toImage(), presenter.slide.grab().toImage()
    seen, own = (
        pixels_of(image.scaled(128, 96, mode=Qt.TransformationMode.SmoothTransformation)) for image in (seen, own)
    )
    assert np.corrcoef(seen.ravel(), own.ravel())[0, 1] > 0.95
    act("swap screens")
    assert (window.geometry(), presenter.projector.geometry()) == (wall.geometry(), laptop.geometry())
    act("second screen")
    assert presenter.projector is None and not desk.notes.isVisible() and window.lessons.tour.verdict is not None
    close_windows(window)


def test_a_second_screen_gets_the_slide_and_the_laptop_the_notes(tmp_path):
    """Qt's screens are fixed when it starts, so this needs a process of its own."""
    sizes = {"laptop": (0, 1280, 720), "wall": (1280, 1024, 768)}
    screens = [
        {"name": name, "x": x, "y": 0, "width": width, "height": height} for name, (x, width, height) in sizes.items()
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    code = "from tests.ui.test_lecturing import lecture_on_two_screens as lecture; lecture()"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr


def test_no_key_of_the_presenter_is_another_actions_too(drive):
    actions = drive().window.menus.actions
    keys = [key.toString() for action in actions.values() for key in action.shortcuts()]
    own = ("next update", "last update", "answer", "pen", "wipe", "unwrite", "swap screens")
    assert {keys.count(key.toString()) for name in own for key in actions[name].shortcuts()} == {1}
