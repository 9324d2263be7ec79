from linviz.ui.export.dialog import ExportDialog
from linviz.ui.export.homework_marks import HomeworkMarks
from tests.page.pages import QUIZ, answers_file, contents_of


def test_homework_is_set_and_marked_from_the_menus(drive, tmp_path):
    driver = drive(QUIZ)
    window, page, marks = driver.window, tmp_path / "homework.html", tmp_path / "marks.csv"
    window.files.ask_path = lambda title, kinds, name: page if name.endswith("homework.html") else marks
    driver.press("Ctrl+E")
    dialog = window.findChild(ExportDialog)
    dialog.choose_format("html")
    assert not dialog.forms["variants"].isVisible()
    dialog.forms["homework"].fields["homework"].click()
    dialog.go.click()
    driver.settle()
    assert "Stop 7 gives away" in window.notice.text.text()

    (folder := tmp_path / "answers").mkdir()
    answers_file(folder / "a.json", "<b>A", ["7", "1", "", "B", ""], lesson=contents_of(page)["lesson"])
    (folder / "b.json").touch()
    window.files.ask_folder = lambda title: folder
    window.menus.actions["mark homework"].trigger()
    driver.settle()
    shown = window.findChild(HomeworkMarks)
    assert [shown.students.topLevelItem(0).text(place) for place in range(5)] == ["<b>A", "2", "✓", "✗", "–"]
    assert shown.questions.topLevelItem(1).text(3) == "1" and "b.json" in shown.problems.topLevelItem(0).text(0)
    shown.save.click()
    assert "<b>A,2,5," in marks.read_text("utf-8-sig")
