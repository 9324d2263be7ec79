from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt

from linviz import PCA, Perceptron
from linviz.data.builtin import dozen
from linviz.document import Demo, Stop
from linviz.document.saving import open_demo, save_demo

DOZEN = Demo(dozen(), Perceptron())
MISTAKE, CHANGE = "Point 7 is on the wrong side", "The line swung past point 7"


def headline(user):
    return user.window.explain.headline.text()


def choose(user, action):
    user.window.menus.actions[action].trigger()
    user.settle()


def test_the_first_perceptron_has_twelve_points_and_the_square_stays_in_the_list(drive):
    user = drive()
    user.press("Ctrl+2")
    sidebar = user.window.sidebar
    assert (sidebar.sources.currentText(), user.session.known) == ("Twelve points", 6)
    assert not user.window.notice.isVisible()
    user.press("Ctrl+1")
    assert user.session.demo.generator == PCA.example
    user.press("Ctrl+2")
    sidebar.choose_data("square")
    user.settle()
    assert user.session.known == 137


def test_the_beat_keys_go_both_ways_and_step_finishes_a_correction(drive):
    user = drive(replace(DOZEN, step=1))
    seen = []
    for key in (".", ".", ",", ",", ".", "Right", ",", "Left"):
        user.press(key)
        seen.append((user.session.step, headline(user)))
    first = "Point 1 gives a first line"
    assert seen == [
        (2, MISTAKE),
        (2, CHANGE),
        (2, MISTAKE),
        (1, first),
        (2, MISTAKE),
        (2, CHANGE),
        (2, MISTAKE),
        (1, first),
    ]


def test_a_clicker_can_stop_between_the_beats_and_the_ending_waits(drive, qtbot):
    user = drive(replace(DOZEN, step=5))
    user.window.player.motion = True
    choose(user, "by beats")
    user.press("F5", "PgDown")
    slide = user.window.lessons.presenter.slide
    qtbot.waitUntil(lambda: user.session.between_beats)
    assert slide.content.headline == MISTAKE
    user.press("PgDown")
    qtbot.waitUntil(lambda: slide.content.headline.startswith("Converged"))
    assert drive(DOZEN).window.player.by_beats


def test_playing_tells_both_beats_of_a_correction_in_turn(drive, qtbot):
    user = drive(replace(DOZEN, step=1))
    user.window.player.motion, told = True, []
    user.window.explain.told.connect(lambda story: told.append(story.headline))
    user.press(".")
    qtbot.waitUntil(lambda: user.session.between_beats)
    user.press("Space")
    qtbot.waitUntil(lambda: user.session.step == 3)
    assert list(dict.fromkeys(told))[:3] == [MISTAKE, "Point 7 pulls on the line", CHANGE]


def test_a_stop_between_the_beats_is_saved_and_comes_back(drive, tmp_path):
    user = drive(replace(DOZEN, step=1))
    user.press(".")
    choose(user, "add stop")
    user.window.player.beat(1)
    choose(user, "add stop")
    save_demo(user.session.shown, tmp_path / "a.linviz")
    user.session.change(open_demo(tmp_path / "a.linviz"), "document")
    user.settle()
    assert headline(user) == MISTAKE
    choose(user, "next stop")
    assert headline(user) == CHANGE


def test_one_choice_changes_everything_and_is_remembered(drive):
    user = drive(replace(DOZEN, step=2))
    explain, run = user.window.explain, user.session.run
    assert explain.chooser.text() == "Notation: w and b"
    choose(user, "notation:theta")
    choose(user, "rate_letter:α")
    assert explain.story.formula[1][:2] == ("θ₀", "← θ₀ + α y₇ = 1 + 1 = 2") and user.session.run is run
    assert explain.code.accessibleDescription().strip() == "θ ← θ + α y x; θ₀ ← θ₀ + α y"
    assert {"θ", "+α y₇ x₇"} < {getattr(mark, "text", "") for mark in user.plot.figure.marks}
    user.press("Ctrl+3")
    sheet = user.window.debugger.inspect.table.sheet
    assert ("θ₀", 2, 1) in sheet.rows(0, sheet.length)
    user.press("Ctrl+1", "Ctrl+2", "Ctrl+Z")
    look = drive(DOZEN).session.look
    assert (user.session.look.notation, look.notation, look.rate_letter) == ("theta", "theta", "α")


def test_a_file_keeps_its_own_notation_and_a_lesson_has_one_throughout(drive):
    user = drive(DOZEN)
    choose(user, "notation:theta")
    user.session.change(open_demo(Path(__file__).parents[1] / "document/version_1_lesson.linviz"), "document")
    user.settle()
    caption = user.window.lessons.bar.caption
    assert user.session.look.notation == "flipped" and caption.text().startswith(
        r"Pay $x$ or \$5, or $$: w = (0, 2, 2)"
    )
    choose(user, "notation:wb")
    assert "w = (2, 2)" in caption.text()
    choose(user, "next stop")
    assert user.session.look.notation == "wb"


def test_a_courses_tie_rule_is_offered_and_never_taken_unasked(drive, qtbot):
    user = drive(DOZEN)
    box = user.window.explain.custom
    assert not box.isVisible()
    choose(user, "notation:error")
    assert box.isVisible() and not box.isChecked() and user.session.demo.algorithm == Perceptron()
    for ties in ("positive", "mistake"):
        qtbot.keyClick(box, Qt.Key.Key_Space)
        user.settle()
        assert user.session.demo.algorithm.ties == ties and box.isChecked() == (ties == "positive")


def test_a_tall_formula_in_a_caption_gets_its_room(drive):
    captions = "Plain.", r"$\begin{bmatrix}1\\2\\3\end{bmatrix}$ is a column."
    user = drive(replace(DOZEN, stops=tuple(Stop(DOZEN, caption) for caption in captions)))
    label, heights = user.window.lessons.bar.caption, []
    for _ in captions:
        heights.append(label.heightForWidth(label.width()))
        assert not user.window.grab().isNull()
        choose(user, "next stop")
    assert heights[1] > 2.5 * heights[0] and label.height() >= heights[1]


def test_the_timeline_gives_its_room_to_the_turns_that_can_be_seen(drive, qtbot):
    user = drive()
    scrubber = user.window.timeline.scrubber
    qtbot.mouseClick(scrubber, Qt.MouseButton.LeftButton, pos=scrubber.rect().center() / 2)
    assert 8 < user.session.step < 18 < user.session.known / 4


def test_the_status_line_waits_for_the_last_correction_and_lines_follow_the_notation(drive):
    user = drive(replace(DOZEN, step=5))
    choose(user, "notation:theta")
    user.press("Down")
    assert user.window.explain.story.formula[0].left == "y₃ (θ · x₃ + θ₀)"
    user.press(".")
    assert user.window.timeline.status.text().endswith("3 of 12 misclassified")
    user.press(".")
    assert user.window.timeline.status.text().startswith("Converged")
