from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel

from linviz.algorithms.pca import PCA
from linviz.algorithms.perceptron import Perceptron
from linviz.data.dataset import Dataset
from linviz.debug.breakpoints import Breakpoint
from linviz.debug.sheets import Sheet
from linviz.document.demo import Demo
from linviz.ui.debugger.copying import copied_rows
from linviz.ui.panels.listing import Listing
from linviz.views.marks import Rings

LEFT = Qt.MouseButton.LeftButton


def textbook(labels=(1, 1, -1), **parts):
    """Rows 1, 3, 3, 3, 1, 3 and 3 cause its seven corrections."""
    return Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], labels), Perceptron(), **parts)


def rings(user, colour):
    return [mark.xy.tolist() for mark in user.plot.figure.marks if isinstance(mark, Rings) and mark.colour == colour]


def click_gutter(user, line):
    user.qtbot.mouseClick(user.window.explain.code, LEFT, pos=QPoint(8, 20 * line + 10))
    user.settle()


def test_down_and_up_walk_the_same_lines(drive):
    user = drive(textbook(step=1))
    seen = []
    for key in ["Down"] * 3 + ["Up"] * 3:
        user.press(key)
        seen.append((user.session.step, user.window.explain.story.line, rings(user, "accent")))
    assert seen[:3] == [(1, "test", [[[4, 3]]]), (1, "test", [[[1, 1]]]), (2, "update", [])]
    assert seen[3:] == [seen[1], seen[0], (1, "update", [])]


def test_a_condition_is_typed_marked_and_continued_to(drive):
    user = drive(textbook())
    user.press("Ctrl+B")
    panel = user.window.debugger.panel
    user.type(panel.field, "erors == 2")
    assert "The names are errors" in panel.entry.error.text() and not user.session.demo.breakpoints
    user.type(panel.field, "w[0] == -2")
    assert user.window.timeline.scrubber.hits == (4, 6)
    steps = []
    for key in ("F8", "F8", "F8", "End", "Shift+F8", "Shift+F8"):
        user.press(key)
        steps.append(user.session.step)
    assert steps == [4, 6, 6, 7, 6, 4]
    assert panel.status.text() == "Stopped at step 4  ·  w[0] == -2"
    next(iter(panel.boxes.values())).click()
    assert user.window.timeline.scrubber.hits == ()
    user.press("Ctrl+Z")
    assert user.window.timeline.scrubber.hits == (4, 6)


@pytest.mark.parametrize(("speed", "motion"), [(float("inf"), False), (16, True)])
def test_playback_pauses_at_each_hit_both_ways(drive, speed, motion):
    user = drive(textbook(breakpoints=(Breakpoint(value="step == 2 or step == 3"),)))
    player, places = user.window.player, []
    player.speed, player.motion = speed, motion
    click_gutter(user, 5)
    assert user.window.explain.code.dots == {"until": True}
    for key in ("Space", "Space", "Space", "Space", "Shift+Space", "Shift+Space", "Shift+Space"):
        with user.qtbot.waitSignal(player.barred):
            user.press(key)
        places.append((user.session.step, user.window.explain.story.line))
    there = [(2, "update"), (2, "until"), (3, "update"), (3, "until")]
    assert places == there + there[2::-1]
    click_gutter(user, 5)
    assert len(user.session.demo.breakpoints) == 1


def test_a_click_on_a_point_sets_a_breakpoint_only_while_the_tab_is_open(drive):
    user = drive(textbook())
    user.drag((3, 3))
    assert not user.session.demo.breakpoints
    user.press("Ctrl+4")
    user.drag((3, 3))
    assert rings(user, "error") == [[[3, 3]]]
    assert user.window.timeline.scrubber.hits == (1, 5)
    user.press("B")
    assert not user.session.demo.breakpoints


def test_what_does_not_suit_is_shown_and_kept(drive):
    demo = textbook(breakpoints=(Breakpoint(value="errors < 1"),), watches=("errors", "variance"))
    user = drive(replace(demo, algorithm=PCA()))
    user.press("Ctrl+4", "F8")
    panel = user.window.debugger.panel
    remarks = [each.text() for each in panel.findChildren(QLabel) if each.text().startswith("Not in force")]
    assert len(remarks) == 2 and user.session.step == 0
    assert list(panel.watches.values) == ["variance"]
    user.session.change(demo)
    user.settle()
    user.press("F8")
    assert user.session.step == 7


def test_a_watch_has_its_value_and_its_plot(drive):
    user = drive(textbook())
    user.press("Ctrl+4")
    watches = user.window.debugger.panel.watches
    user.type(watches.field, "w[1] / 2")
    user.press("Right")
    assert watches.values == {"w[1] / 2": 1.5}
    assert watches.plot.figure.marks[-1].xy.tolist() == [[1, 1.5]]


def click_line(user, table, line):
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(line, 0)).center())
    user.settle()


def test_inspect_is_linked_to_the_plot_and_the_timeline(drive):
    user = drive(textbook(("a", "a", "=1+1"), step=1))
    user.press("Ctrl+3")
    panel = user.window.debugger.inspect
    panel.buttons["Rows"].click()
    user.settle()
    panel.table.horizontalHeader().sectionClicked.emit(2)
    user.settle()
    click_line(user, panel.table, 0)
    lowest = min(panel.table.sheet.rows(0, 3), key=lambda line: line[2])
    assert user.session.look.row == lowest[0]
    user.drag((3, 3))
    assert panel.table.currentIndex().row() == 1
    user.press("Ctrl+C")
    cells = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert cells[0] == ["Row", "Class", "Score", "Predicted"]
    assert {line[1] for line in cells[1:]} == {"a", "'=1+1"}
    panel.buttons["Steps"].click()
    user.settle()
    click_line(user, panel.table, 5)
    assert user.session.step == 5
    user.press("Left")
    assert panel.table.currentIndex().row() == 4


def test_a_users_rule_shows_its_locals_and_stops_where_it_yields(drive, tmp_path):
    source = "def steps(X, y):\n    yield [0, 0, 0]\n    for turn in range(3):\n        yield [turn, 1, 1]\n"
    (tmp_path / "rule.py").write_text(source)
    user = drive(textbook())
    user.window.files.open(tmp_path / "rule.py")
    user.qtbot.waitUntil(lambda: user.session.run.stepper.source_lines is not None, timeout=30_000)
    user.settle()
    click_gutter(user, 0)
    assert "never yields" in user.window.notice.text.text()
    click_gutter(user, 3)
    user.press("Home", "F8", "F8", "Ctrl+3")
    sheet = user.window.debugger.inspect.table.sheet
    assert ("turn (yours)", "1", "0") in sheet.rows(0, sheet.length)


def test_a_table_too_long_to_copy_is_copied_from_where_it_is_scrolled():
    sheet = Sheet(("a",), 3_000_000)
    assert copied_rows(sheet, 7) == range(7, 1_000_007)
    assert copied_rows(sheet, 2_999_999) == range(2_000_000, 3_000_000)


def test_a_long_listing_keeps_its_lit_line_in_sight(qtbot):
    listing = Listing()
    qtbot.addWidget(listing)
    for lit in (250, 3, 299, 0):
        listing.show_code(dict.fromkeys(map(str, range(300)), "pass"), str(lit))
        assert listing.top <= lit < listing.top + listing.height() / 20 <= listing.top + 12
