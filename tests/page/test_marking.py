import csv
import json
from dataclasses import replace

import pytest

import linviz
from linviz.cli import main
from linviz.document.saving import open_demo, save_demo
from linviz.export.homework import fingerprint
from linviz.typesetting.linear import in_plain_text
from tests.page.pages import QUIZ, answers_file

RIGHT = ["7", "3", "(0, 0)", "B", "0, 4, 4, 0"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_demo(QUIZ, tmp_path / "quiz.linviz")
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def marked(capsys):
    assert main(["mark", "quiz.linviz", "in", "-o", "marks.csv"]) == 0
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file)), *capsys.readouterr()


def test_a_class_is_marked_and_its_mistakes_are_counted(folder, capsys):
    answers_file(folder / "a.json", "Student A", RIGHT)
    answers_file(folder / "b.json", "=1+1", ["7,0", "1", "1,1", "A", ""])
    answers_file(folder / "c.json", "Étudiante", ["seven", "", "w = (1; 1)", "B", "0, 9, 9, 0"], encoding="utf-16")
    rows, out, err = marked(capsys)
    assert [(row["name"], row["score"], row["out_of"]) for row in rows] == [
        ("'=1+1", "1", "5"),
        ("Student A", "5", "5"),
        ("Étudiante", "1", "5"),
    ]
    assert rows[2]["notes"] == "The answer to q1 cannot be read." and rows[0]["q3_answer"] == "1,1"
    assert "1 right, 2 wrong, 0 blank. Now w = (0, 0). But 2 said (1, 1)." in out and not err


def test_a_file_that_cannot_be_marked_is_named_and_stops_nothing(folder, capsys):
    answers_file(folder / "good.json", "A", RIGHT)
    answers_file(folder / "good (1).json", "A", RIGHT)
    answers_file(folder / "early.json", "a", ["1"] * 5, saved="2000")
    answers_file(folder / "namesake.json", "A", [""] * 5, sitting="2")
    answers_file(folder / "foreign.json", "B", RIGHT, lesson="0")
    answers_file(folder / "short.json", "C", RIGHT[1:])
    answers_file(folder / "nameless.json", " ", RIGHT)
    (folder / "cut.json").write_bytes((folder / "good.json").read_bytes()[:60])
    (folder / "deep.json").write_text("[" * 100_000)
    (folder / "list.json").write_text(json.dumps([1]))
    (folder / "photo.jpg").write_bytes(bytes(range(256)))
    (folder / ".DS_Store").touch()
    rows, _, err = marked(capsys)
    assert [(row["file"], row["score"]) for row in rows] == [("good.json", "5"), ("namesake.json", "0")]
    said = dict(line.removeprefix("linviz: “").split("” ", 1) for line in err.splitlines())
    assert {name.removesuffix(".json"): " ".join(text.split()[:3]) for name, text in said.items()} == {
        "good (1)": "repeats “good.json”, so",
        "early": "is an earlier",
        "namesake": "repeats the name",
        "foreign": "answers another lesson,",
        **dict.fromkeys(["short", "nameless", "cut", "deep"], "is damaged."),
        **dict.fromkeys(["list", "photo.jpg"], "is not a"),
    }


def test_answers_are_read_in_the_notation_of_their_page(folder, capsys):
    answers_file(folder / "a.json", "A", [*RIGHT[:2], "-2, 0, 0", *RIGHT[3:]], notation="augmented")
    assert marked(capsys)[0][0]["score"] == "5"


def test_a_questions_mathematics_is_listed_as_plain_text():
    caption = r"For \$5, is $\frac{\eta}{m+1} \mathbf{x}_i^2 \le \sqrt{2}$?"
    assert in_plain_text(caption) == "For $5, is η/(m + 1)x_i^2 ≤ √2?"


def test_no_answers_leave_earlier_marks_alone(folder, capsys):
    (marks := folder.with_name("marks.csv")).write_text("earlier")
    assert main(["mark", "quiz.linviz", "in", "missing.json", "-o", "marks.csv"]) == 2
    assert "“missing.json” was not found" in capsys.readouterr().err and marks.read_text() == "earlier"


def test_a_lesson_may_be_mended_but_not_asked_of_another_run(folder):
    def changed(place, **fields):
        stops = list(QUIZ.stops)
        stops[place] = replace(stops[place], **fields)
        return fingerprint(replace(QUIZ, stops=tuple(stops)))

    same = fingerprint(open_demo(folder.with_name("quiz.linviz")))
    assert same == changed(4, correct=0) == changed(1, caption="Mended") == changed(0, headline="")
    assert same != changed(1, demo=replace(QUIZ.stops[1].demo, algorithm=linviz.Perceptron(rate=2)))
