import shutil

import pytest
from PySide6.QtCore import QMimeData, Qt, QTimer, QUrl
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from linviz import Perceptron
from linviz.document.demo import Demo
from linviz.document.saving import open_demo


def opened(app, path, text):
    path.write_text(text, "utf-8")
    app.window.files.open(path)
    app.settle()


def with_drawing(drive):
    app = drive(Demo.example(Perceptron()))
    app.press("D")
    app.drag((0.1, 0.1))
    return app


def test_a_file_opens_with_its_notes_and_joins_the_recent_list(drive, tmp_path):
    app = drive()
    opened(app, tmp_path / "größe & co.csv", "a;b\n1,5;2\nNA;3\n2,5;7\n4;4\n")
    assert app.session.run.data.X.tolist() == [[1.5, 2], [2.5, 7], [4, 4]]
    assert "skipped" in app.window.sidebar.notes.text()
    assert app.window.files.recent() == [str(tmp_path / "größe & co.csv")]


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("a,b\n1,2\n", "one row"), ("a,b\n", "no ")])
def test_a_bad_file_is_explained_and_the_last_run_stays(drive, tmp_path, text, cause):
    app = drive()
    run = app.session.run
    opened(app, tmp_path / "bad.csv", text)
    assert app.session.run is run
    assert app.window.notice.isVisible() and cause in app.window.notice.text.text()


def test_cells_can_be_pasted_and_files_dropped(drive, tmp_path):
    app = drive()
    QApplication.clipboard().setText("x\ty\n1\t2\n3\t5\n")
    app.press("Ctrl+V")
    assert app.session.run.data.columns == ["x", "y"]
    (tmp_path / "dropped.txt").write_text("1 2\n3 4.5\n5 9\n")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(tmp_path / "dropped.txt"))])
    app.window.files.take(dropped)
    app.settle()
    assert app.session.run.data.name == "dropped.txt"


def test_the_preview_changes_roles_and_classes(drive, tmp_path):
    app = drive()
    opened(app, tmp_path / "t.csv", "a,b,c,kind\n1.5,2,9,p\n2.5,7,1,q\n4,4,2,r\n5,1,4,p\n6,1,3,q\n7,2,3,r\n")
    preview = app.window.files.review()
    app.settle()
    preview.cells.selectColumn(1)
    preview.roles["unused"].click()
    app.settle()
    preview.classes.item(2).setCheckState(Qt.CheckState.Unchecked)
    app.settle()
    preview.use.click()
    app.settle()
    assert (app.session.run.data.columns, app.session.run.data.classes) == (["a", "c"], ("p", "q"))


def test_names_from_a_file_stay_plain_text(drive, tmp_path):
    app = drive(Demo.example(Perceptron()))
    opened(app, tmp_path / "t.csv", "<i>x</i>,y,class\n1,2,<b>a</b>\n2,1,<b>a</b>\n5,6,<img src=z>\n6,4,<img src=z>\n")
    app.press(".")
    assert "<b>a</b>" in app.window.explain.detail.text()
    assert {label.textFormat() for label in app.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_saved_demo_reopens_at_the_same_step(drive, tmp_path):
    app = with_drawing(drive)
    app.window.seek(9)
    app.window.files.save_to(tmp_path / "mine.linviz")
    app.settle()
    assert app.window.windowTitle() == "mine.linviz – linviz" and app.window.files.may_close()
    other = drive()
    other.window.files.open(tmp_path / "mine.linviz")
    other.settle()
    assert other.session.moment().state == app.session.run[9]


def test_a_failed_save_is_reported_and_the_drawing_is_still_unsaved(drive, tmp_path):
    app = with_drawing(drive)
    app.window.files.save_to(tmp_path / "no such folder" / "mine.linviz")
    app.settle()
    assert "Could not write" in app.window.notice.text.text()
    assert app.window.files.autosave.is_unsaved(app.session.demo)


@pytest.mark.parametrize(("answer", "closes"), [("Cancel", False), ("Discard", True)])
def test_closing_asks_about_an_unsaved_drawing(drive, answer, closes):
    app = with_drawing(drive)
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(QMessageBox.StandardButton[answer]).click())
    assert app.window.close() == closes


def test_a_drawing_comes_back_after_a_crash(drive, own_folder):
    app = with_drawing(drive)
    app.qtbot.waitUntil(lambda: any(own_folder.glob("recovery/[!.]*.linviz")))
    other = drive()
    other.window.files.recover(reopen=True)
    assert not other.session.workers.jobs  # its window is alive, so it is not taken
    shutil.copy(next(own_folder.glob("recovery/[!.]*.linviz")), own_folder / "recovery" / "crashed.linviz")
    other.window.files.recover(reopen=True)
    other.settle()
    assert len(other.session.run.data.X) == 101


def test_a_drawing_that_other_data_replaces_is_kept_among_the_recent_files(drive, tmp_path):
    app = with_drawing(drive)
    app.window.sidebar.choose_data("iris")
    app.settle()
    assert len(open_demo(tmp_path / app.window.files.recent()[0]).data.X) == 101


def test_a_home_that_cannot_be_written_and_damaged_settings_do_no_harm(drive, own_folder, monkeypatch):
    own_folder.mkdir()
    (own_folder / "settings.ini").write_bytes(
        b"[General]\ngeometry=@ByteArray(\\1\\2)\nplots=7\ntheme=\xff\x00\nrecent=a, b\n[["
    )
    assert drive().session.run is not None
    monkeypatch.setenv("LINVIZ_HOME", str(own_folder / "settings.ini" / "below a file"))
    app = with_drawing(drive)
    app.qtbot.waitUntil(lambda: "no safety copy" in app.window.notice.text.text())


def test_the_preview_turns_a_table_and_takes_gaps_indicators_and_na(drive, tmp_path):
    app = drive()
    rows = "gene,a,b,c,d,e\nclass,EU,NA,EU,NA,EU\nsex,f,m,m,f,f\ng1,1.5,2,3,4,-99\ng2,5,6.5,7,9,1\n"
    opened(app, tmp_path / "genes.csv", rows)
    preview = app.window.files.review()
    app.settle()
    preview.transpose.click()
    app.settle()
    preview.missing.setText("-99")
    preview.missing.editingFinished.emit()
    app.settle()
    preview.cells.selectColumn(2)
    preview.roles["indicators"].click()
    app.settle()
    preview.classes.item(1).setCheckState(Qt.CheckState.Checked)
    app.settle()
    preview.use.click()
    app.settle()
    data = app.session.run.data
    assert (data.columns, data.y.tolist()) == (["g1", "g2", "sex = m"], ["EU", "NA"] * 2)


def test_files_dropped_together_are_classes_and_the_preview_changes_the_encoding(drive, tmp_path):
    app, dropped = drive(), QMimeData()
    for name, row in (("cats", "1,2"), ("dogs", "5,7")):
        (tmp_path / f"{name}.csv").write_text(f"Długość,b\n{row}\n3,4\n", "cp1250")
    dropped.setUrls([QUrl.fromLocalFile(str(tmp_path / name)) for name in ("cats.csv", "dogs.csv")])
    app.window.files.take(dropped)
    app.settle()
    assert app.session.run.data.classes == ("cats", "dogs")
    preview = app.window.files.review()
    app.settle()
    preview.encodings.activated.emit(preview.encodings.findData("cp1250"))
    app.settle()
    assert preview.chosen.columns == ["Długość", "b"]
    preview.reject()
