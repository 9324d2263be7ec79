"""Unedited code is followed and judged, and its bug is located."""

import csv
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

import linviz
from linviz.cli import main
from linviz.data.generators import SeparableSquare
from linviz.debug.rules import locating
from linviz.debug.rules.diagnosis import diagnose
from linviz.debug.rules.failures import CannotFollow
from linviz.debug.rules.program import Program
from linviz.debug.rules.source import Source
from tests.debug.programs import PROGRAMS, SLIPS, Right

CLASS = PROGRAMS["class"]


def opened(path, **options):
    return Program(Source.read(path), **options)


@pytest.mark.parametrize("name", PROGRAMS)
def test_right_code_is_followed_and_passes(tmp_path, name):
    program = PROGRAMS[name]
    verdict = linviz.check(program.saved(tmp_path))
    assert (verdict.correct, verdict.family, verdict.fix) == (True, program.family, None), verdict.message
    assert (verdict.following, verdict.followed.sure) == (f"Following {program.following}", True)
    assert [path.name for path in tmp_path.iterdir()] == [f"homework{program.suffix}"]


@pytest.mark.parametrize(("name", "right", "slip", "mistake"), SLIPS, ids=[f"{s[0]}: {s[2]}" for s in SLIPS])
def test_a_slip_is_located(tmp_path, monkeypatch, name, right, slip, mistake):
    monkeypatch.setattr(locating, "SECONDS", 120)  # so that a slow computer finds the same
    wanted = Source.read(PROGRAMS[name].saved(tmp_path))
    path = PROGRAMS[name].saved(tmp_path, right, slip)
    saved, verdict = path.read_bytes(), linviz.check(path)
    (line,) = (
        k for k, pair in enumerate(zip(wanted.lines, Source.read(path).lines, strict=True), 1) if len({*pair}) > 1
    )
    assert (verdict.correct, verdict.family) == (False, PROGRAMS[name].family), verdict.message
    assert mistake in (None, verdict.diagnosis)
    assert (verdict.fix.cell, verdict.fix.line) == wanted.place(line), verdict.fix
    assert path.read_bytes() == saved


def test_the_steps_are_the_perceptrons_and_a_skip_is_shown_where_it_happens(tmp_path):
    with opened(CLASS.saved(tmp_path)) as program:
        followed = program.record(None)
    reference = linviz.Perceptron(rate=0.5).run(followed.data)
    assert followed.recording.weights.tolist() == [state.weights.tolist() for state in reference]
    assert set(followed.recording.lines[1:]) == {15}

    verdict = diagnose(CLASS.saved(tmp_path, "<= 0", "<= 0 and x[0] != 1"))
    assert verdict.headline == f"Your code skips point {verdict.row + 1}, which is on the wrong side"
    # The first row makes the weights (0.5, 1, 1.5). The second, (1, −2), then scores −1.5 though its label is +1.
    assert (verdict.row, verdict.yours.tolist(), verdict.expected.tolist()) == (1, [0.5, 1, 1.5], [1, 1.5, 0.5])
    trail = verdict.followed.trail
    assert (trail.step_at(verdict.event), trail.lines[verdict.event]) == (1, 14)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_code_with_its_own_data_runs_on_other_data(tmp_path, width):
    X = np.random.default_rng(width).integers(-9, 9, (21, width))
    data = linviz.Dataset.of(X, X[:, 0] > 1)
    with opened(CLASS.saved(tmp_path)) as program:
        assert program.has_own_data() and program.takes_data()
        weights = program.record(data).recording.weights
    reference = linviz.Perceptron(rate=0.5).run(data)
    assert weights[:6].tolist() == [reference[step].weights.tolist() for step in range(len(weights[:6]))]


def test_a_script_takes_other_rows_but_not_other_columns(tmp_path):
    with opened(PROGRAMS["three numbers"].saved(tmp_path)) as program:
        square = SeparableSquare(points=15).make()
        assert program.record(square).data is square
        with pytest.raises(CannotFollow, match="only on data with 2 columns"):
            program.record(linviz.Dataset.of(np.eye(3), [0, 1, 1]))


def test_lines_are_stepped_both_ways_with_their_variables(tmp_path):
    with opened(CLASS.saved(tmp_path)) as program:
        followed = program.record(None)
        trail = followed.trail
        test = trail.next_at(0, [14], 1)
        details = program.details(followed, test, test + 5)
    assert trail.lines[[trail.into(test, 1), trail.over(test, 1), trail.over(test, -1)]].tolist() == [8, 15, 13]
    assert trail.out(test + 1, 1) == trail.over(test, 1) and trail.out(test + 1, -1) == test
    assert (details[2].stack, details[2].returned, details[2].row) == ([("train", 14), ("margin", 8)], "0.0", 0)
    unit = {variable.name: variable for variable in details[4].variables}["self"]
    assert (unit.text, [part[:2] for part in unit.children]) == (
        "Unit",
        [("step", "0.5"), ("w", "[1.0, 1.5]"), ("b", "0.0")],
    )


def test_the_guess_can_be_changed(tmp_path):
    path = PROGRAMS["pocket"].saved(tmp_path)
    with opened(path) as program:
        other = next(choice for choice in program.record(None).choices if "best_w" in choice)
    with opened(path, choice=other) as program:
        followed = program.record(None)
    assert (followed.following, followed.sure) == (f"Following {other}", True)


def test_a_loop_index_is_not_taken_for_weights(tmp_path):
    path = tmp_path / "homework.py"
    path.write_text(
        "import numpy as np\n"
        "x, y, w = [[1, 2], [2, 1], [-1, -2], [-2, 1]], [1, 1, -1, -1], np.zeros(2)\n"
        "for j in range(4):\n"
        "    pass\n"
        "for j in range(4):\n"
        "    w = w + y[j] * np.sin(x[j])\n"
    )
    with opened(path) as program:
        choices = program.record(None).choices
    assert choices
    assert not [choice for choice in choices if "weights j" in choice]


def test_an_unknown_method_is_not_called_wrong(tmp_path, monkeypatch):
    monkeypatch.setattr(locating, "SECONDS", 3)
    adaptive = "w -= lr * np.sign(X[batch].T @ error) / (1 + epoch)"
    path = PROGRAMS["mini-batches"].saved(tmp_path, "w -= lr * (X[batch].T @ error / len(batch) + 0.01 * w)", adaptive)
    verdict = linviz.check(path)
    assert (verdict.correct, verdict.diagnosis, verdict.fix) == (None, None, None)


def test_no_run_changes_a_file(tmp_path):
    meddling = """
        import os, pathlib, shutil
        def meddle():
            open("notes.txt", "a").write(" more")
            assert open("notes.txt").read() == "mine more"
            pathlib.Path("new.txt").write_text("x")
            os.makedirs("plots/first")
            os.remove("notes.txt")
            for change in lambda: os.rename("notes.txt", "b"), lambda: os.system("echo > c"), lambda: os.open("d", 65):
                try:
                    change()
                except PermissionError:
                    print("refused")
    """
    (tmp_path / "notes.txt").write_text("mine")
    path = Right("", "", meddling + CLASS.text).saved(tmp_path, "for sweep", "meddle()\n        for sweep")
    verdict = linviz.check(path)
    assert (verdict.correct, verdict.recording.printed) == (True, "refused\n" * 3)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["homework.py", "notes.txt"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_endless_statement_before_the_learner_is_left_behind(tmp_path):
    path = CLASS.saved(tmp_path, "Unit().train", "while True: cloud = cloud + 0\nUnit().train")
    with opened(path, limits=linviz.debug.rules.Limits(loading=0.5)) as program:
        assert len(program.record(None).recording.weights) > 2


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for an interpreter is a shell script")
def test_a_virtual_environment_beside_the_file_is_used(tmp_path):
    (libraries := tmp_path / ".venv/lib/python3/site-packages/numpy").mkdir(parents=True)
    (libraries.parent.with_name("only_here.py")).write_text("STEP = 0.25")
    (python := tmp_path / ".venv/bin/python").parent.mkdir()
    python.write_text(f'#!/bin/sh\nPYTHONPATH="{libraries.parents[1]}" exec "{sys.executable}" "$@"\n')
    python.chmod(0o700)
    path = CLASS.saved(tmp_path, "Unit().train", "from only_here import STEP\nUnit(STEP).train")
    assert "rate 0.25" in linviz.check(path).settings


def test_a_folder_is_marked_whatever_is_in_it(tmp_path, capsys):
    for student, slip in {
        "ann": (),
        "bo": ("<= 0", "< 0"),
        "cy": ("<= 0", "< 0"),
        "=di": ("def train", "def ("),
    }.items():
        (tmp_path / student).mkdir()
        CLASS.saved(tmp_path / student, *slip)
    (tmp_path / "empty.py").write_text("print('to do')")
    (tmp_path / "torn.ipynb").write_text('{"cells": [')
    (tmp_path / "gone.py").write_text("import os\nos._exit(9)\ndef fit(X, y, w):\n  for x in X: w += x * os.sep")
    home = Path.cwd()
    os.chdir(tmp_path)
    try:
        assert main(["check", ".", "-o", "marks.csv"]) == 1
    finally:
        os.chdir(home)
    printed = capsys.readouterr().out
    assert "A score of 0 passes as right, 2 files: bo" in printed
    assert "homework.py: correct, a perceptron" in printed
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        marks = {Path(row["file"]).parts[0]: (row["verdict"], row["line"]) for row in csv.DictReader(file)}
    unknown = dict.fromkeys(["empty.py", "gone.py", "torn.ipynb"], ("cannot tell", ""))
    assert marks == unknown | {
        "'=di": ("wrong", ""),
        "ann": ("right", ""),
        "bo": ("wrong", "14"),
        "cy": ("wrong", "14"),
    }


def test_what_cannot_be_told_has_its_own_status_and_a_line_of_json(tmp_path, capsys):
    (path := tmp_path / "old.py").write_text("print 'hello'")
    assert main(["check", str(path), "--json"]) == 3
    printed = json.loads(capsys.readouterr().out)
    assert (printed["file"], printed["correct"], printed["fix"]) == (str(path), None, None)
    assert "Python 2" in printed["message"]


def test_an_edited_notebook_keeps_all_but_the_changed_cell(tmp_path):
    path = PROGRAMS["notebook"].saved(tmp_path)
    source, before = Source.read(path), json.loads(path.read_text("utf-8"))
    source.write(source.text.replace("0.05", "0.5"))
    after = json.loads(path.read_text("utf-8"))
    assert [old == new for old, new in zip(before["cells"], after["cells"], strict=True)] == [*[True] * 5, False, True]
    with pytest.raises(linviz.InputError, match="must stay"):
        source.write(source.text.replace("# %% cell 3\n", ""))


def test_an_edited_script_keeps_its_encoding_and_line_ends(tmp_path):
    (path := tmp_path / "old.py").write_bytes(b"# coding: latin-1\r\nx = '\xe9'\r\n")
    source = Source.read(path)
    source.write(source.text + "y = 1\n")
    assert path.read_bytes() == b"# coding: latin-1\r\nx = '\xe9'\r\ny = 1\r\n"


RATE = 0.5


def is_wrong(score):
    return score < 0


class Neuron:
    def fit(self, X, y):
        self.calls = getattr(self, "calls", 0) + 1
        self.w, self.b = np.zeros(X.shape[1]), 0
        for _ in range(300):
            for x, label in zip(X, y, strict=True):
                if label * (x @ self.w + self.b) <= 0:
                    self.w, self.b = self.w + RATE * label * x, self.b + RATE * label


def hasty(X, y):
    w = np.zeros(X.shape[1])
    for _ in range(20):
        for k in range(len(X)):
            if is_wrong(y[k] * (X[k] @ w)):
                w += y[k] * X[k]
    return w


def test_a_call_in_this_process_is_followed_once():
    X, y, neuron = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, -1]), Neuron()
    run = linviz.follow(neuron.fit, X, y)
    assert [state.weights.tolist() for state in run] == [
        s.weights.tolist() for s in linviz.Perceptron(rate=0.5).run(X, y)
    ]
    assert (run.outcome, neuron.calls, sys.gettrace()) == ("converged", 1, None)
    assert run.algorithm.title == "Following Neuron.fit: weights self.w, bias self.b"


def test_a_function_with_no_source_is_followed():
    typed = {"np": np}
    exec("def first(X):\n    return np.linalg.svd(X - X.mean(0)).Vh[0]", typed)
    X = np.random.default_rng(0).normal(size=(30, 3)) * [5, 2, 1]
    assert linviz.follow(typed["first"], X).outcome == "converged"


def test_live_classes_and_functions_are_checked_with_what_they_use():
    assert (linviz.check(Neuron).correct, linviz.check(Neuron).family) == (True, "perceptron")
    verdict = linviz.check(hasty)
    assert verdict.diagnosis == "strict-inequality"
    assert (verdict.fix.line, verdict.fix.new) == (is_wrong.__code__.co_firstlineno + 1, "    return score <= 0")


def test_followed_code_is_exported_like_an_algorithm(tmp_path, capsys):
    path, table = PROGRAMS["dual"].saved(tmp_path), tmp_path / "trace.csv"
    assert main(["export", str(path), "-o", str(table)]) == 0
    assert "Following dual" in capsys.readouterr().err
    *_, last = csv.reader(table.read_text().splitlines())
    assert (last[0], last[4:7]) == ("7", ["-3", "1", "1"])


def test_a_followed_regression_predicts_numbers():
    def fit(x, y):
        slope = offset = 0.0
        for _ in range(400):
            error = slope * x + offset - y
            slope, offset = slope - 0.2 * np.mean(error * x), offset - 0.2 * np.mean(error)

    x = np.array([0.0, 1, 2, 3])
    np.testing.assert_allclose(linviz.follow(fit, x, 2 * x + 1).predict([[10]]), [21])


def test_a_bug_is_located_when_the_given_data_has_other_columns_than_the_probes(tmp_path):
    data = linviz.Dataset.of(np.random.default_rng(0).normal(size=(40, 3)) * [1, 5, 2])
    verdict = linviz.check(PROGRAMS["eigh"].saved(tmp_path, "[::-1]", ""), data)
    assert (verdict.correct, verdict.data, verdict.fix.line) == (False, data, 10)
