from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from linviz.algorithms import named
from linviz.data import edits
from linviz.data.dataset import Dataset
from linviz.document.demo import END, Demo, Stop
from linviz.document.lessons import shipped_lessons
from linviz.document.saving import open_demo, save_demo

LESSONS = {lesson.name: lesson for lesson in shipped_lessons()}
THREE = Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), named("perceptron"))


def lesson(*steps, question=""):
    return replace(THREE, stops=tuple(Stop(replace(THREE, step=step), "At {step}.", question) for step in steps))


def captions(user):
    return [stop.caption for stop in user.session.demo.stops]


def test_page_down_alone_plays_every_stop_question_and_answer_of_every_lesson(drive):
    user = drive()
    user.press("F5")
    lessons = user.window.lessons
    tour, slide = lessons.tour, lessons.presenter.slide
    for shipped in LESSONS.values():
        lessons.open(shipped)
        user.settle()
        for index, stop in enumerate(user.session.demo.stops):
            assert tour.index == index and user.session.shown.same_run(stop.demo)
            assert user.session.step == (user.session.known if stop.demo.step == END else stop.demo.step)
            assert slide.content.caption[:2] == stop.caption[:2]
            assert not user.window.grab().isNull()
            if stop.question:
                assert slide.content.headline == tour.question.prompt
                assert user.session.moment().concealed
                user.press("PgDown")
                assert tour.verdict is not None and user.session.step == tour.question.answer_step
            user.press("PgDown")
        assert not tour.can_go_on and not user.window.files.autosave.is_unsaved(user.session.demo)


def test_presenting_fills_the_screen_and_gives_the_window_back(drive):
    user = drive(THREE)
    window, size = user.window, user.window.size()
    user.press("F5", "PgDown", "PgDown", "PgUp")
    assert window.geometry() == window.screen().geometry() and not window.sidebar.isVisible()
    assert user.session.step == 1 and user.plot.isVisible() and user.plot.magnify > 1
    slide = window.lessons.presenter.slide
    scale = slide.scale
    user.press("Ctrl++", "H", "O")
    assert slide.scale > scale and not user.session.look.exact and not user.session.look.future
    QTest.mouseMove(window.windowHandle(), QPoint(200, 210))
    assert window.lessons.presenter.slide.spotlight.centre == QPoint(200, 210)
    user.press("H", "Esc")
    assert user.session.look.exact and user.session.look.future
    assert window.size() == size and window.sidebar.isVisible() and not slide.spotlight.isVisible()
    assert user.plot.magnify == 1 and window.main_card.isAncestorOf(user.plot)


def test_closing_while_presenting_is_not_remembered(drive):
    user = drive(THREE)
    user.press("F5")
    user.window.close()
    assert not drive(THREE).window.isFullScreen()


@pytest.mark.parametrize(("place", "right"), [((3, 3), True), ((4, 3), False)])
def test_a_click_answers_a_question_and_moves_no_point(drive, place, right):
    user = drive(lesson(4, question="point"))
    user.press("F5")
    user.drag((2, 2), place)
    user.press("PgDown")
    assert user.window.lessons.tour.verdict.right is right
    assert user.session.step == 5 and user.session.shown.data is THREE.data
    user.press("PgUp")
    assert user.window.lessons.tour.asking and (user.session.step, user.session.look.row) == (4, 0)


def test_the_axis_is_dragged_to_where_it_will_end(drive):
    user = drive(LESSONS["turning-axis"].demo())
    user.press("F5", "PgDown", "PgDown")
    user.drag((-15, 30), (40, 31))
    user.press("PgDown", "Esc")
    assert user.window.lessons.question_panel.verdict.text().startswith("Right!")


def test_quick_presses_lose_no_stop(drive):
    user = drive(lesson(1, 2, 3, question="point"))
    user.press("F5", *["PgDown"] * 5)
    tour = user.window.lessons.tour
    assert (tour.index, user.session.step) == (2, 4) and tour.verdict is not None


def test_stops_in_one_run_are_joined_by_motion(drive, qtbot):
    user = drive(lesson(1, 2, 4))
    user.window.player.motion, user.window.player.speed = True, 4
    seen = []
    user.session.moved.connect(lambda: seen.append((user.session.step, user.session.moment().t)))
    for goal in (2, 4):
        user.press("Ctrl+PgDown")
        qtbot.waitUntil(lambda goal=goal: seen[-1] == (goal, 1))
    assert {step for step, t in seen if t < 1} == {2, 3, 4}


def test_a_teacher_makes_edits_and_hands_out_a_lesson(drive, qtbot, tmp_path):
    user = drive(THREE)
    for caption in ("Start <b>here</b>", "Hold {weights} of ", "Third"):
        user.plot.setFocus()
        user.press("Right", "Ctrl+Shift+A")
        editor = user.window.lessons.bar.editor
        assert editor.caption.hasFocus()
        qtbot.keyClicks(editor.caption, caption)
    editor.buttons["Earlier"].click()
    assert captions(user) == ["Start <b>here</b>", "Third", "Hold {weights} of "]
    editor.buttons["Delete"].click()
    user.settle()
    editor.caption.moveCursor(editor.caption.textCursor().MoveOperation.End)
    editor.numbers.activated.emit(editor.numbers.findData("final_updates"))
    (form := user.window.lessons.form).question.activated.emit(form.question.findData("point"))
    user.type(editor.title, "Mine")
    assert editor.preview.text() == "Reads: Hold (2, 2) of 7"
    user.window.files.save_to(tmp_path / "mine.linviz")
    user.settle()

    student = drive()
    student.window.files.open(tmp_path / "mine.linviz")
    student.settle()
    bar = student.window.lessons.bar
    assert bar.isVisible() and (bar.title.text(), bar.caption.text()) == ("Mine", "Start <b>here</b>")
    assert bar.caption.textFormat() == Qt.TextFormat.PlainText and student.session.step == 1
    student.press("Ctrl+PgDown")
    assert bar.next.text() == "Reveal" and student.session.step == 2


def test_what_a_question_hides_stays_out_of_the_next_stop(drive):
    user = drive(lesson(1, question="point"))
    user.drag((1, 1))
    user.press("End", "Ctrl+Shift+A")
    assert user.session.demo.stops[1].demo.look == user.session.look == replace(THREE.look, notation="wb")


def test_the_editor_says_what_will_not_work(drive, qtbot):
    user = drive(replace(THREE, step=END))
    user.press("Ctrl+Shift+A")
    editor = user.window.lessons.bar.editor
    (form := user.window.lessons.form).question.activated.emit(form.question.findData("end"))
    user.settle()
    assert "has ended" in editor.problem.text() and not user.window.lessons.tour.can_go_on
    qtbot.keyClicks(editor.caption, "{variance}")
    assert "no number called {variance}" in editor.problem.text()


def test_a_deleted_stop_comes_back_and_a_retaken_one_keeps_its_words(drive):
    user = drive(lesson(1, 2))
    tour = user.window.lessons.tour
    tour.delete()
    user.settle()
    user.press("Ctrl+Z")
    assert [stop.demo.step for stop in tour.stops] == [1, 2]
    user.window.seek(5)
    tour.retake()
    user.settle()
    assert tour.caption == "At 5."


def test_a_caption_keeps_its_own_numbers_while_the_user_explores(drive):
    user = drive(replace(THREE, stops=(Stop(replace(THREE, step=1), "{weights}"),)))
    user.session.change(replace(user.session.demo, algorithm=THREE.algorithm.changed({"rate": 2})))
    user.settle()
    tour = user.window.lessons.tour
    assert tour.away and tour.caption == "(3, 3)"
    tour.go(0)
    user.settle()
    assert not tour.away
    user.press("Ctrl+Z")
    assert user.session.demo.algorithm.rate == 2


def test_a_drawing_that_no_stop_shows_is_not_lost_on_opening(drive):
    drawing = edits.add(THREE.data, np.array([[0.0, 2.0]]), -1)
    user = drive(replace(lesson(1), data=drawing))
    assert user.session.shown.data is drawing and user.window.lessons.bar.isVisible()


def test_closing_a_lesson_never_costs_work(drive, tmp_path):
    path = tmp_path / "lesson.linviz"
    save_demo(lesson(1, 2), path)
    user = drive()
    user.window.files.open(path)
    user.settle()
    user.window.lessons.tour.edit(caption="New")
    user.window.lessons.close_lesson()
    assert captions(user)[0] == "New" and "not saved" in user.window.notice.text.text()
    user.window.notice.remedy.click()
    assert not captions(user) and not user.window.lessons.bar.isVisible()
    assert user.window.files.path is None and len(open_demo(path).stops) == 2


def test_the_gallery_draws_every_cover_and_opens_a_lesson(drive):
    user = drive()
    user.press("Ctrl+L")
    cards = list(user.window.lessons.gallery.cards.values())
    for card in cards:
        picture = card.thumbnail.grab().toImage()
        assert len({picture.pixel(x, y) for x in range(0, picture.width(), 2) for y in range(0, 110, 2)}) > 10
    cards[7].click()
    user.settle()
    assert user.window.lessons.bar.title.text() == "A first perceptron, by hand"
