"""The user's own code in the window: following it, stepping it, and the verdict."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

import linviz
from linviz.data import edits
from linviz.debug.rules import RecordedRule, program, template
from linviz.debug.rules.program import Program
from linviz.debug.rules.source import Source
from linviz.debug.rules.ways import Followed
from linviz.document.changes import with_edit
from linviz.document.demo import Demo
from linviz.errors import unwatched
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.labels import places
from linviz.ui.drawing.theme import Theme
from linviz.ui.files import questions
from linviz.ui.own_rule import drafts
from linviz.ui.own_rule.giving import what_it_gives
from linviz.ui.own_rule.line_map import LineMap
from linviz.views.marks import Path, Rings, Segments
from tests.ui.code_samples import (
    LINE_FIT,
    MENDED,
    RETURN_LINE,
    RIGHT_UNIT,
    SLIP,
    TEST_LINE,
    UNIT,
    UPDATE_LINE,
    notebook,
)

SQUARE = Demo.example(linviz.Perceptron())
RIGHT = template("classifier")
NO_BIAS = RIGHT.replace("w + rate * z", "w + rate * np.r_[0, z[1:]]").replace("10_000", "5")


def with_panes(app):
    app.rule, app.actions = app.window.own_rule, app.window.menus.actions
    app.bench, app.source, app.card = app.rule.bench, app.rule.workspace.source, app.rule.workspace.verdict.card
    app.editor = app.source.editor
    return app


@pytest.fixture
def opened(drive, tmp_path):
    def start(text, demo=SQUARE, name="rule.py"):
        app = drive(demo)
        app.path = tmp_path / name
        if text is not None:
            app.path.write_text(text)
        app.window.files.open(app.path)
        app.settle()
        return with_panes(app)

    return start


def save_elsewhere(app, text):
    """As most editors do: write another file, and move it into place."""
    with app.qtbot.waitSignal(app.bench.file.saved):
        app.path.with_suffix(".new").write_text(text)
        app.path.with_suffix(".new").replace(app.path)
    app.settle()


def type_at_the_top(app, line):
    app.press("Ctrl+Shift+E", "Ctrl+Home")
    app.qtbot.keyClicks(app.editor, line)
    app.press("Return")


def click_number(app, line):
    app.editor.reveal(line)
    band = next(band for number, _, band in app.editor.rows() if number == line)
    app.qtbot.mouseClick(app.editor.gutter, Qt.MouseButton.LeftButton, pos=QPoint(8, int(band.center().y())))


def answer(app, text):
    next(made for made in app.source.card.banner.findChildren(QPushButton) if made.text() == text).click()
    app.settle()


def pick(app, keys, item):
    app.press(keys)
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    next(action for action in menu.actions() if item in action.text()).trigger()
    menu.close()
    app.settle()


def variables(app):
    def walk(parent, above):
        for item in map(parent.child, range(parent.childCount())):
            yield above + item.text(0), item.text(1)
            yield from walk(item, f"{above}{item.text(0)}.")

    return dict(walk(app.source.variables.tree.invisibleRootItem(), ""))


def marks(app, kind):
    return [mark for mark in app.plot.figure.marks if isinstance(mark, kind)]


def labels(app):
    figure = app.plot.figure
    return places(Canvas(QPainter(), Theme(), figure.area, figure.viewport.box), figure.marks)


def numbers(app):
    return app.card.numbers.accessibleDescription().splitlines()


def move_a_point(app):
    demo = app.session.demo
    app.session.change(with_edit(demo, edits.put(demo.data, 0, [0], [-0.5])), "edit")
    app.settle()


def test_code_has_a_layout_of_its_own_and_the_usual_one_comes_back(drive, tmp_path):
    app = drive(SQUARE)
    window, path = app.window, tmp_path / "unit.py"
    path.write_text(RIGHT_UNIT)
    app.press("F3")
    before = window.main_card.geometry(), window.sidebar.geometry()
    window.files.open(path)
    app.settle()
    with_panes(app)
    assert app.editor.isVisible() and app.card.isVisible() and not window.sidebar.isVisible()
    guess = app.source.card.guess.text()
    assert all(part in guess for part in ("Unit.learn", "self.w", "self.b", "the file's own data"))
    assert app.session.demo.data.X.shape == (6, 2)
    app.press("F2")
    assert window.sidebar.isVisible()
    app.press("Ctrl+W")
    assert (window.main_card.geometry(), window.sidebar.geometry()) == before
    assert not app.editor.isVisible() and not window.small_plots.isVisible()
    assert app.session.demo.algorithm == linviz.Perceptron() and window.timeline.buttons["play"].isVisible()
    app.press("Ctrl+Z")
    assert app.editor.isVisible() and app.rule.path == path


def test_lines_are_stepped_into_out_and_back(opened):
    app = opened(RIGHT_UNIT)
    click_number(app, TEST_LINE)
    app.press("F8", "F8")
    assert (app.editor.lights.line, app.session.step, variables(app)["x"]) == (TEST_LINE, 1, "[1.0, -2.0]")
    assert list(variables(app).items())[:2] == [("self.w", "[2.0, 1.0]"), ("self.b", "1.0")]
    assert [ring.text for ring in marks(app, Rings)] == ["visiting 2"]
    app.press("F7")
    assert (app.editor.lights.line, app.editor.lights.callers) == (RETURN_LINE, {TEST_LINE})
    assert app.source.card.stack.text().endswith("margin") and "learn" in app.source.card.stack.text()
    app.press("F7")
    assert app.editor.lights.returned == "-1.0"
    app.press("F6")
    assert (app.editor.lights.line, app.window.timeline.counter.text()) == (UPDATE_LINE, "After update 1 · line 13")
    app.press("Up")
    assert app.editor.lights.line == TEST_LINE
    app.press("Left")
    assert (app.session.step, app.source.stepping.at_update) == (1, True)
    app.press("Right", "Shift+F8")
    assert (app.session.step, app.editor.lights.line) == (1, TEST_LINE)


def test_play_stops_at_a_breakpoint_in_both_directions(opened):
    app = opened(RIGHT_UNIT)
    app.window.player.set_speed(1000)
    click_number(app, UPDATE_LINE)
    stops = []
    for key in ("Space", "Space", "Space", "Shift+Space"):
        app.press(key)
        app.qtbot.waitUntil(lambda: not app.window.player.direction and not app.source.stepping.at_update)
        stops.append((app.session.step, app.editor.lights.line))
    assert stops == [(step, UPDATE_LINE) for step in (0, 1, 2, 1)]


def test_a_mistake_is_revealed_in_stages_and_the_file_changes_only_when_asked(opened):
    app = opened(UNIT)
    assert app.bench.attempt.diagnosis.correct is False
    assert [line.split("  ")[0] for line in numbers(app)] == ["should be", "yours"]
    app.card.buttons["go to mistake"].click()
    app.settle()
    written = [place.label.text for place in labels(app)]
    row = app.bench.attempt.diagnosis.row + 1
    assert {"a right rule, after this point", f"point {row}"} <= set(written) and str(row) not in written
    assert app.editor.lights.faulty is None and "line 6" not in app.card.hint.text()
    app.card.buttons["reveal"].click()
    app.settle()
    assert (app.editor.lights.faulty, app.card.change.isVisible()) == (RETURN_LINE, False)
    assert numbers(app) == ["should be  y (w · x + b) = (−1) (0 + 1) = −1", "line 6 gives  1"]
    assert (app.editor.lights.line, app.editor.lights.returned) == (RETURN_LINE, "1.0")
    app.actions["notation:theta"].trigger()
    assert numbers(app)[0].startswith("should be  y (θ · x + θ₀) = ")
    app.card.buttons["reveal"].click()
    assert SLIP in app.card.change.accessibleDescription() and app.path.read_text() == UNIT
    app.card.buttons["apply fix"].click()
    app.settle()
    assert MENDED in app.path.read_text() and app.bench.attempt.diagnosis.correct
    app.press("Ctrl+Shift+E", "Ctrl+Z", "Ctrl+S")
    assert app.path.read_text() == UNIT


@pytest.mark.parametrize(
    ("old", "new", "giving"),
    [
        ("self.b + side", "self.b - side", ("self.b", "-1.0", "1.0")),
        ("side) <= 0", "side) < 0", ("", "False", "True")),
    ],
)
def test_the_line_at_fault_is_held_against_the_mended_one(tmp_path, old, new, giving):
    (path := tmp_path / "unit.py").write_text(RIGHT_UNIT.replace(old, new))
    with Program(Source.read(path)) as code:
        assert what_it_gives(code, code.locate(code.diagnose()), unwatched)[:3] == giving


def test_saving_returns_to_the_same_line_of_the_same_update(opened):
    app = opened(RIGHT_UNIT)
    click_number(app, TEST_LINE)
    app.press("F8", "F8", "F8", "F8")
    moment = app.session.step, variables(app)
    type_at_the_top(app, "# a note")
    assert (app.editor.lights.line, app.path.read_text()) == (TEST_LINE + 1, RIGHT_UNIT)
    app.press("Ctrl+S")
    assert app.path.read_text() == "# a note\n" + RIGHT_UNIT == app.bench.recording.source
    assert (app.session.step, variables(app), app.editor.lights.line) == (*moment, TEST_LINE + 1)
    save_elsewhere(app, "\n\n\n" + RIGHT_UNIT)
    assert (app.session.step, variables(app), app.editor.lights.line) == (*moment, TEST_LINE + 3)
    assert app.editor.lights.dots == {TEST_LINE + 3}


def test_a_steps_file_survives_a_broken_save_and_follows_the_data(opened):
    app = opened(NO_BIAS)
    assert numbers(app) == [
        "before  w = (0, 0),  b = 0",
        "should be  w = (−0.0856, −0.237),  b = −1",
        "yours  w = (−0.0856, −0.237),  b = 0",
    ]
    app.press("Right")
    save_elsewhere(app, "def steps(X, y)\n")
    assert "SyntaxError" in app.card.message.text() and app.editor.lights.faulty == 1
    save_elsewhere(app, RIGHT)
    assert (app.bench.attempt.diagnosis.correct, app.card.error.isVisible(), app.session.step) == (True, False, 1)
    move_a_point(app)
    assert app.session.run[-1].weights.tolist() == linviz.Perceptron().run(app.session.demo.data)[-1].weights.tolist()


def test_code_that_cannot_be_followed_stays_editable_and_hides_the_unrelated_plot(opened):
    app = opened("total = 1 + 1\n")
    assert app.card.headline.text() == "linviz could not follow this code"
    assert app.editor.text() == "total = 1 + 1\n" and not app.plot.isVisible()
    app.press("Ctrl+Shift+E", "Ctrl+A")
    app.editor.insertPlainText(RIGHT_UNIT)
    app.press("Ctrl+S")
    assert app.plot.isVisible() and app.bench.attempt.diagnosis.correct


def test_an_exception_keeps_the_steps_and_the_prints(opened):
    app = opened("def steps(X, y):\n    yield [0, 1, 1]\n    print('<b>hello')\n    yield [1, 1, 1]\n    1 / 0\n")
    assert "ZeroDivisionError" in app.card.error.text() and app.card.error.text().endswith("1 / 0")
    assert (app.session.known, app.source.variables.printed.toPlainText()) == (1, "<b>hello\n")


def test_a_mistake_that_this_data_hides_is_shown_on_test_data(opened):
    app = opened(RIGHT.replace("<= 0", "< 0").replace("np.zeros", "np.ones"))
    assert "on test data" in app.card.buttons["go to mistake"].text()
    app.press("Ctrl+G")
    assert len(app.session.demo.data.X) < 10 and app.bench.attempt.diagnosis.diagnosis == "strict-inequality"
    app.card.buttons["leave probe"].click()
    app.settle()
    assert app.session.demo.data is SQUARE.data and isinstance(app.session.demo.algorithm, RecordedRule)


def test_other_data_and_the_files_own_are_a_menu_away(opened):
    app = opened(RIGHT_UNIT)
    pick(app, "Ctrl+Shift+D", linviz.Perceptron.example.title)
    assert len(app.session.demo.data.X) == 100 and "own data" not in app.source.card.guess.text()
    app.press("Ctrl+R")
    assert len(app.session.demo.data.X) == 100
    pick(app, "Ctrl+Shift+D", "own data")
    assert len(app.session.demo.data.X) == 6 and app.bench.attempt.on_own_data


def test_an_unsure_guess_is_asked_about_and_can_be_changed(opened, monkeypatch):
    monkeypatch.setattr(Followed, "sure", False)
    app = opened(RIGHT_UNIT)
    assert app.source.card.banner.isVisible() and "not sure" in app.source.card.question.text()
    answer(app, "Yes")
    assert not app.source.card.banner.isVisible()
    other = next(choice for choice in app.bench.attempt.followed.choices if choice != app.bench.choice)
    pick(app, "Ctrl+Shift+F", other)
    assert app.bench.code.choice == other == app.bench.attempt.followed.choice


def test_a_rule_that_is_still_going_can_be_run_for_longer(opened, monkeypatch):
    monkeypatch.setattr(program, "FIRST_STEPS", 50)
    app = opened("def steps(X, y):\n    w = (0, 1, 1)\n    yield from [w] * (300 if len(X) == 100 else 1)\n")
    assert (app.session.known, app.card.buttons["run longer"].isVisible()) == (50, True)
    app.card.buttons["run longer"].click()
    app.settle()
    assert (app.session.known, app.card.buttons["run longer"].isVisible()) == (299, False)


def test_a_notebook_is_edited_cell_by_cell(opened):
    app = opened(notebook(*RIGHT_UNIT.split("\n\n\n")), name="week 3.ipynb")
    app.press("Right")
    assert "cell 3, line" in app.window.timeline.counter.text()
    app.press("Ctrl+Shift+E", "Ctrl+Home", "Down")
    app.qtbot.keyClicks(app.editor, "import math; ")
    app.press("Ctrl+S")
    cells = json.loads(app.path.read_text())["cells"]
    assert [cells[0]["source"], cells[1]["source"]] == [["# Week 3"], ["import math; import numpy as np"]]


def test_a_saved_demo_shows_its_source_and_never_runs_it(opened, tmp_path, monkeypatch):
    app = opened(RIGHT)
    click_number(app, 5)
    app.window.files.save_to(tmp_path / "demo.linviz")
    app.settle()
    click_number(app, 5)
    steps, started = app.session.known, []
    monkeypatch.setattr(Program, "__init__", lambda *given, **named: started.append(given))
    app.window.files.open(tmp_path / "demo.linviz")
    app.settle()
    assert (app.session.known, app.card.headline.text(), app.editor.text()) == (steps, "A recording", RIGHT)
    assert app.editor.lights.dots == {5}
    app.path.write_text(RIGHT + "\n")
    app.qtbot.wait(250)
    app.press("Ctrl+R", "Ctrl+Shift+E", "Down", "F7")
    assert (app.editor.isReadOnly(), app.session.step) == (True, 2)
    assert "yield" in RIGHT.split("\n")[app.editor.lights.line - 1]
    move_a_point(app)
    assert app.session.demo.algorithm == linviz.Perceptron() and "built-in rule" in app.window.notice.text.text()
    app.press("Ctrl+Z")
    assert (app.card.headline.text(), app.rule.path, started) == ("A recording", None, [])
    assert app.window.files.recent() == [str(tmp_path / "demo.linviz")]


def test_a_classifier_gets_an_example_when_the_data_has_no_classes(opened):
    app = opened(RIGHT, replace(Demo.example(linviz.PCA()), generator=None))
    assert app.session.demo.generator == linviz.Perceptron.example and "Undo" in app.window.notice.text.text()


def test_a_new_rule_is_saved_run_and_ready_to_edit(drive, tmp_path, monkeypatch):
    app, path = drive(), tmp_path / "mine.py"
    monkeypatch.setattr(app.window.files, "ask_path", lambda *arguments: path)
    app.window.menus.actions["new pca rule"].trigger()
    app.settle()
    with_panes(app)
    assert (path.read_text(), app.editor.editing, app.bench.attempt.diagnosis.correct) == (template("pca"), True, True)


def test_the_chosen_python_is_used_and_remembered_but_not_saved_in_a_demo(opened, tmp_path, monkeypatch):
    app = opened(RIGHT)
    monkeypatch.setattr(app.window.files, "ask_program", lambda title: tmp_path / "no python")
    app.actions["python:chosen"].trigger()
    app.settle()
    assert "no python" in app.card.message.text()
    assert opened(RIGHT).bench.code.python == tmp_path / "no python"
    monkeypatch.setattr(app.window.files, "ask_program", lambda title: tmp_path.joinpath(sys.executable))
    app.actions["python:chosen"].trigger()
    app.settle()
    assert (str(app.bench.attempt.code.python), app.bench.failure) == (sys.executable, None)
    assert sys.executable not in repr(app.session.demo.algorithm.to_saved())


def test_edits_outlive_opening_something_else(opened):
    app = opened(RIGHT_UNIT)
    type_at_the_top(app, "# mine")
    app.window.menus.actions["pca"].trigger()
    app.settle()
    assert not app.editor.isVisible() and "unsaved edits" in app.window.notice.text.text()
    app.window.notice.remedy.click()
    app.settle()
    assert (app.editor.text(), app.path.read_text()) == ("# mine\n" + RIGHT_UNIT, RIGHT_UNIT)


def test_edits_outlive_a_crash_and_recovery_runs_nothing(opened, drive):
    app = opened(RIGHT_UNIT)
    type_at_the_top(app, "# mine")
    app.qtbot.waitUntil(lambda: (draft := drafts.kept(app.path)) is not None and draft.text.startswith("# mine\n"))
    later = drive()  # as after a crash: the first window has done nothing to close
    later.window.own_rule.mention_draft()
    later.settle()
    assert "rule.py" in later.window.notice.text.text() and later.window.own_rule.path is None
    later.window.notice.remedy.click()
    later.settle()
    assert with_panes(later).editor.text() == "# mine\n" + RIGHT_UNIT


@pytest.mark.parametrize("reply, stays, written", [(None, True, False), (True, False, True), (False, False, False)])
@pytest.mark.parametrize("how", ["close code", "quit"])
def test_leaving_asks_about_unsaved_edits(opened, monkeypatch, how, reply, stays, written):
    app = opened(RIGHT)
    type_at_the_top(app, "# mine")
    monkeypatch.setattr(questions, "save_first", lambda parent, what: reply)
    app.actions[how].trigger()
    app.settle()
    assert (app.editor.isVisible(), app.path.read_text().startswith("# mine")) == (stays, written)
    assert stays or drafts.kept(app.path) is None


@pytest.mark.parametrize(
    "reply, winner, loser", [("Save mine", "# mine", "# other"), ("Use the other", "# other", "# mine")]
)
def test_a_change_from_elsewhere_never_replaces_unsaved_edits(opened, own_folder, reply, winner, loser):
    app = opened(RIGHT)
    type_at_the_top(app, "# mine")
    save_elsewhere(app, "# other\n" + RIGHT)
    app.press("Ctrl+S")
    assert app.editor.text().startswith("# mine") and app.path.read_text().startswith("# other")
    answer(app, reply)
    assert app.editor.text() == app.path.read_text() == f"{winner}\n{RIGHT}"
    assert [copy.read_text() for copy in (own_folder / "unsaved").iterdir()] == [f"{loser}\n{RIGHT}"]


def test_a_read_only_file_keeps_its_edits_and_offers_a_copy(opened, tmp_path, monkeypatch):
    app = opened("total = 1\n")
    app.path.chmod(0o444)
    type_at_the_top(app, "# mine")
    app.press("Ctrl+S")
    assert app.window.notice.isVisible() and "read-only" in app.window.notice.text.text()
    assert app.bench.file.unsaved and app.path.read_text() == "total = 1\n"
    monkeypatch.setattr(app.window.files, "ask_path", lambda *given: tmp_path / "copy.py")
    app.window.notice.remedy.click()
    app.settle()
    assert (app.rule.path.name, app.rule.path.read_text()) == ("copy.py", "# mine\ntotal = 1\n")


def test_typing_indents_and_leaves_the_windows_keys_alone(opened):
    app = opened("total = 1\n")
    app.press("Ctrl+Shift+E", "Ctrl+End")
    app.qtbot.keyClicks(app.editor, "if total - 1:")
    app.press("Return", "Tab", "X", "Shift+Backtab", "Esc", "D")
    assert app.editor.text().lower() == "total = 1\nif total - 1:\n    x" and app.window.main_card.tools.tool == "draw"


def test_a_fit_to_real_numbers_shows_residuals_and_never_classes(opened):
    app = opened(LINE_FIT)
    app.press("F3", "F4", "End")
    x, targets = app.session.demo.data.X[:, 0], app.bench.recording.targets
    (residuals,), (line,) = marks(app, Segments), [path for path in marks(app, Path) if path.label == "fit"]
    assert residuals.starts.tolist() == np.column_stack([x, targets]).tolist()
    assert residuals.ends[:, 1] == pytest.approx(np.interp(x, *line.xy.T))
    assert np.polyfit(*line.xy.T, 1) == pytest.approx(np.polyfit(x, targets, 1), abs=0.02)
    story, chooser = app.window.explain.story, app.window.main_card.chooser
    said = f"{story} {app.window.timeline.status.text()} {[chooser.itemText(n) for n in range(chooser.count())]}"
    assert "squared error" in said and "misclassified" not in said.lower() and "boundary" not in said.lower()


def test_a_folder_is_marked_grouped_saved_and_opened(drive, tmp_path, monkeypatch):
    (folder := tmp_path / "class").mkdir()
    for name, text in {"ann.py": NO_BIAS, "bo.py": RIGHT, "cy.py": "\n" + NO_BIAS}.items():
        (folder / name).write_text(text)
    app = drive()
    monkeypatch.setattr(app.window.files, "ask_folder", lambda title: folder)
    monkeypatch.setattr(app.window.files, "ask_path", lambda *given: tmp_path / "marks.csv")
    app.press("Ctrl+Shift+M")
    window = app.window.own_rule.marks
    assert window.status.text() == "3 files: 1 right, 2 with a fault, 0 unsure"
    groups = map(window.table.topLevelItem, range(window.table.topLevelItemCount()))
    items = {tuple(group.child(n).text(0) for n in range(group.childCount())): group.child(0) for group in groups}
    assert set(items) == {("ann.py", "cy.py"), ("bo.py",)}
    window.save.click()
    window.table.itemActivated.emit(items["bo.py",], 0)
    app.settle()
    assert len((tmp_path / "marks.csv").read_text().splitlines()) == 4 and app.window.own_rule.path.name == "bo.py"


@pytest.mark.parametrize("busy", [False, True])
def test_no_child_outlives_its_window(opened, monkeypatch, busy):
    children, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *given, **named: children.append(start(*given, **named)) or children[-1]
    )
    app = opened(RIGHT_UNIT)
    if busy:
        count = len(children)
        app.path.write_text(RIGHT_UNIT.replace("\n\n", "\nwhile True: pass\n", 1))
        app.qtbot.waitUntil(lambda: len(children) > count)
    app.window.close()
    assert children and all(child.poll() is not None for child in children)


def test_lines_are_found_again_in_another_version():
    moved = LineMap("a\nb\nc\nd\ne", "new\na\n    b\nC!\ne")
    assert [moved(line) for line in range(1, 7)] == [2, 3, 4, 4, 5, None]
    assert LineMap("a\nb\nc", "a\nc")(2) is None
