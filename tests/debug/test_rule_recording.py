"""A rule runs apart from linviz, and what it did plays as an ordinary run."""

import json
import os
import shlex
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import linviz
from linviz.cli import main
from linviz.data.generators import NoisyLine, SeparableSquare
from linviz.debug.rules import Limits, RecordedRule, record, rule_kind, template
from linviz.errors import Cancelled
from linviz.narration import narrator

SQUARE, LINE = SeparableSquare(seed=3, points=20).make(), NoisyLine().make()
SMALL = Limits(steps=50, patience=0.3, memory=2**29)
OPENING = "import os, sys\ndef steps(X, y):\n    yield [0, 0, 0]\n    yield [1, 2, 3]\n    "


@pytest.fixture
def write(tmp_path):
    def write(text, name="règle 1.py"):
        (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return str(tmp_path / name)

    return write


def explain_all(run):
    stepper, words = run.stepper, narrator(run)
    stories = []
    for state in run:
        before = run[max(state.step - 1, 0)]
        stories.append(words.explain(before, state))
        assert stories[-1].line in words.code
        assert np.isfinite(stepper.visible_change(before, state))
    for block in run.blocks(0, len(run)):
        for measure in stepper.measures().values():
            assert len(measure(block)) == len(block.step)
    assert words.ending(run[-1]).text
    assert run.result()["outcome"] == run.outcome
    return stories


@pytest.mark.parametrize(
    ("line", "ending", "words", "where"),
    [
        ("1 / 0", "failed", "Line 5: ZeroDivisionError", 5),
        ("while True: pass", "hung", "did not end", 5),
        ("while True: print('x' * 999)", "hung", "did not end", None),
        ("10 ** 10 ** 9", "hung", "did not end", 5),
        ("sys.exit(0)", "failed", "called exit", 5),
        ("os._exit(3)", "failed", "status 3", 0),
        ("yield [1, 2]", "misshapen", "yielded 2 numbers", 5),
        ("yield 1, [2, 3]", "misshapen", "one flat list of 3 numbers", 5),
        ("big = bytearray(2**30) + b'x'; os.times(); [0 for _ in range(10**7)]", "failed", "too much memory", None),
    ],
)
def test_steps_before_a_failure_are_kept(write, line, ending, words, where):
    recording = record(write(OPENING + line), SQUARE, limits=SMALL)
    assert recording.weights.tolist() == [[0, 0, 0], [1, 2, 3]]
    assert recording.ending == ending
    assert words in recording.error
    assert where in (None, recording.error_line)
    assert len(recording.printed) <= 20_000
    run = RecordedRule.of(recording).run(SQUARE)
    assert narrator(run).ending(run[-1]).text == recording.error


def test_endless_yields_are_cut_and_nan_diverges(write):
    cut = RecordedRule.of(record(write(OPENING + "while True: yield X[0, 0], 0, 1"), SQUARE, limits=SMALL)).run(SQUARE)
    assert (len(cut), cut.outcome) == (51, "limit")
    broken = RecordedRule.of(record(write(OPENING + "while True: yield [float('nan')] * 3"), SQUARE)).run(SQUARE)
    assert (len(broken), broken.outcome) == (3, "diverged")


def test_a_file_that_does_not_load(write):
    path = write("import numpy\ndef steps(X, y)\n    yield 1")
    recording = record(path, SQUARE)
    assert (rule_kind(path), recording.kind, recording.error_line) == (None, None, 2)
    with pytest.raises(linviz.InputError, match=r"made no step\. Line 2: SyntaxError"):
        RecordedRule.of(recording)


def test_the_kind_of_a_rule(write):
    assert rule_kind(write("def steps(X, rate=0.1): yield")) == "pca"
    assert rule_kind(write("class A:\n  def fit(self, X, y): yield\nsteps = A().fit")) == "classifier"


def test_cancelling_ends_the_child(write, monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])

    def progress(fraction):
        assert 0 <= fraction <= 1
        if fraction > 0.02:
            raise Cancelled

    with pytest.raises(Cancelled):
        record(write(OPENING + "while True: pass"), SQUARE, progress)
    assert [process.poll() is None for process in started] == [False]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for the app is a shell script")
def test_a_packaged_app_with_no_console_runs_rules(write, monkeypatch):
    home = str(linviz.resources.resource("").parent)
    lines = ["import sys", f"sys.path.insert(0, {home!r})", "sys.stdout = sys.stderr = None"]
    code = "\n".join([*lines, "from linviz.cli import main", "main()"])
    app = write(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-c", code])} "$@"\n', "app")
    os.chmod(app, 0o700)  # noqa: PTH101
    monkeypatch.setattr(sys, "executable", app)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    recording = record(write(OPENING + "print('η')"), SQUARE)
    assert (len(recording.weights), recording.printed) == (2, "η\n")


def test_the_template_plays_like_the_perceptron_and_is_saved_as_data(write):
    text = template("classifier").replace("w = w + rate * z", "w += rate * z")  # in place, so it must be copied
    saved = RecordedRule.of(record(write(text), SQUARE)).to_saved()
    arrays = {name: saved.pop(name) for name in ("weights", "lines")}
    saved = json.loads(json.dumps(saved, allow_nan=False)) | arrays
    algorithm = RecordedRule.from_saved(saved)
    run, reference = algorithm.run(SQUARE), linviz.Perceptron().run(SQUARE)
    assert (algorithm.title, algorithm.settings(), run.outcome) == ("règle 1.py", {}, "converged")
    assert [state.sample for state in run] == [state.sample for state in reference]
    np.testing.assert_array_equal([state.weights for state in run], [state.weights for state in reference])
    assert [narrator(run).code[story.line].split("# ")[1] for story in explain_all(run)[:2]] == [
        "the start",
        "after every update",
    ]
    assert list(run.algorithm.recording.variables(0)) == ["X", "y", "rate", "w"]
    variables = run.algorithm.recording.variables(3)
    assert (variables["row"], variables["w"]) == (str(run[3].sample), str(run[3].weights.tolist()))
    assert variables["X"].startswith("20 × 2 array")

    damage = [(name, bad) for name in saved for bad in (None, [[1]], np.zeros((2, 2, 2)))]
    damage = [(name, bad) for name, bad in damage if name != "targets" or bad is not None]
    damage += [("lines", arrays["lines"] + 99), ("weights", arrays["weights"] * np.nan), ("histories", {"w": [[0, 1]]})]
    for name, bad in damage:
        with pytest.raises(linviz.InputError, match="damaged"):
            RecordedRule.from_saved(saved | {name: bad})


def test_the_pca_template_finds_the_first_axis(write):
    run = RecordedRule.of(record(write(template("pca")), LINE)).run(LINE)
    exact = linviz.PCA(components=1).run(LINE)[-1]
    assert run.outcome == "converged"
    np.testing.assert_allclose(np.abs(run[-1].components), np.abs(exact.components), atol=1e-7)
    np.testing.assert_allclose(run[-1].variances, exact.variances)
    assert explain_all(run)[1].headline.startswith("The axis turns")


def test_replay_has_a_state_for_each_row():
    X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    reference = linviz.Perceptron().run(X, y)
    run = linviz.replay([state.weights for state in reference], X, y)
    assert [(s.weights.tolist(), s.sample) for s in run] == [(s.weights.tolist(), s.sample) for s in reference]
    assert run.outcome == "converged"
    assert linviz.replay([[0, 0, 0], [1, 1, 1]], X, y).outcome == "stalled"
    assert linviz.replay([[1, 0], [4, 3]], [[0, 0], [4, 3], [8, 6]])[-1].components.tolist() == [[0.8, 0.6]]


def test_replay_copies_what_a_generator_yields_and_cuts_an_endless_one():
    def steps(w):
        while True:
            yield w
            w[0] += 1

    run = linviz.replay(steps(np.zeros(3)), SQUARE)
    assert (len(run), run.outcome, run[2].weights.tolist()) == (100_001, "limit", [2, 0, 0])


def test_replay_asks_for_forgotten_labels():
    with pytest.raises(linviz.InputError, match="need the labels"):
        linviz.replay([[0, 1, 1]], SQUARE.X)


@pytest.mark.parametrize("last", [np.nan, np.inf])
@pytest.mark.parametrize("data", [SQUARE, LINE], ids=["classifier", "pca"])
def test_any_weights_are_safe_to_explain(data, last):
    width = 2 + (data is SQUARE)
    run = linviz.replay(np.outer([1, 0, 0, 5e-324, 1e200, -1.7e308, 1.7e308, last], np.ones(width)), data)
    assert (len(explain_all(run)), run.outcome) == (8, "diverged")


@pytest.mark.parametrize("weights", [[], [1, 2, 3], [[1, 2]], [[1, 2, 3], [1]], [["a", "b", "c"]], [[1j, 0, 0]]])
def test_replay_refuses_bad_weights(weights):
    with pytest.raises(linviz.InputError, match="weight"):
        linviz.replay(weights, SQUARE.X, SQUARE.y)


def test_check_exits_by_what_it_finds(write, capsys):
    assert main(["check", write(template("classifier")), "iris", "--classes", "setosa,rest", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["correct"], printed["first_difference"], printed["diagnosis"]) == (True, None, None)
    assert main(["check", write(template("classifier").replace("w + rate", "w - rate"))]) == 1
    assert "wrong-sign" in capsys.readouterr().out
    assert main(["check", write(OPENING + "print('hello'); sys.exit(0)"), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["correct"] is False


def test_check_refuses_bad_input(write, capsys):
    for words, cause in [
        (["absent.py"], "no file"),
        ([write("{", "a.ipynb")], "not a Jupyter notebook"),
        ([write(template("pca"), "b.py"), "--python", "nowhere"], "no Python"),
        ([write(template("pca"), "c.py"), "-o", "marks.txt"], "a .csv file"),
        ([write(template("classifier"), "d.py"), "iris"], "two classes"),
        ([write(template("classifier"), "e.py"), "--label", "x"], "none is given"),
    ]:
        assert main(["check", *words]) == 2
        assert cause in capsys.readouterr().err
