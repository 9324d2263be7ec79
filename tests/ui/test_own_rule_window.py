from dataclasses import replace

import pytest

import linviz
from linviz.data import edits
from linviz.debug.rules import RecordedRule, template
from linviz.document.changes import with_edit
from linviz.document.demo import Demo
from linviz.ui.own_rule import own_rule
from linviz.views.marks import Text

SQUARE = Demo.example(linviz.Perceptron())
RIGHT = template("classifier")
NO_BIAS = RIGHT.replace("w + rate * z", "w + rate * np.r_[0, z[1:]]").replace("10_000", "5")


@pytest.fixture
def opened(drive, tmp_path):
    def start(text, demo=SQUARE):
        app = drive(demo)
        app.path, app.rule = tmp_path / "rule.py", app.window.own_rule
        app.path.write_text(text)
        app.window.files.open(app.path)
        app.settle()
        return app

    return start


def save(app, text):
    """As most editors do: write another file, and move it into place."""
    with app.qtbot.waitSignal(app.session.workers.changed):
        app.path.with_suffix(".new").write_text(text)
        app.path.with_suffix(".new").replace(app.path)
    app.settle()


def move_a_point(app):
    demo = app.session.demo
    app.session.change(with_edit(demo, edits.put(demo.data, 0, [0], [-0.5])), "edit")
    app.settle()


def test_a_mistake_is_shown_and_goes_when_the_file_is_mended(opened):
    app = opened(NO_BIAS)
    card = app.rule.card
    assert card.title.text() == "rule.py: the bias never moves"
    assert card.numbers.accessibleDescription().splitlines()[1:] == [
        "Your step 1  (0, −0.0856, −0.237)",
        "Reference  (−1, −0.0856, −0.237)",
    ]
    card.go.click()
    assert app.session.step == 1
    assert any(isinstance(mark, Text) and "reference" in mark.text for mark in app.plot.figure.marks)
    save(app, "def steps(X, y)\n")
    assert card.error.text().startswith("Line 1: SyntaxError") and card.error.text().endswith("def steps(X, y)")
    save(app, RIGHT)
    assert (card.title.text(), card.error.isVisible(), app.session.step) == ("rule.py: correct", False, 1)
    move_a_point(app)
    assert app.session.run[-1].weights.tolist() == linviz.Perceptron().run(app.session.demo.data)[-1].weights.tolist()


def test_an_exception_keeps_the_steps_and_the_prints(opened):
    app = opened("def steps(X, y):\n    yield [0, 1, 1]\n    print('<b>hello')\n    yield [1, 1, 1]\n    1 / 0\n")
    card = app.rule.card
    assert card.error.text().startswith("Line 5: ZeroDivisionError") and card.error.text().endswith("1 / 0")
    assert (app.session.known, card.printed.toPlainText()) == (1, "<b>hello\n")


def test_a_mistake_that_this_data_hides_is_shown_on_test_data(opened):
    app = opened(RIGHT.replace("<= 0", "< 0").replace("np.zeros", "np.ones"))
    assert "on test data" in app.rule.card.go.text()
    app.rule.card.go.click()
    app.settle()
    assert len(app.session.demo.data.X) < 10 and app.rule.attempt.diagnosis.diagnosis == "strict-inequality"
    app.rule.card.back.click()
    app.settle()
    assert app.session.demo.data is SQUARE.data and isinstance(app.session.demo.algorithm, RecordedRule)


def test_a_rule_that_is_still_going_can_be_run_for_longer(opened):
    app = opened("def steps(X, y):\n    w = (0, 1, 1)\n    yield from [w] * (21_000 if len(X) == 100 else 1)\n")
    assert (app.session.known, app.rule.card.longer.isVisible()) == (20_000, True)
    app.rule.card.longer.click()
    app.settle()
    assert (app.session.known, app.rule.card.longer.isVisible()) == (20_999, False)


def test_a_saved_demo_never_runs_the_code(opened, tmp_path):
    runs = tmp_path / "runs.txt"
    app = opened(f"{RIGHT}\nopen({str(runs)!r}, 'a').write('x')\n")
    app.window.files.save_to(tmp_path / "demo.linviz")
    app.settle()
    count, steps = runs.read_text(), app.session.known
    app.window.files.open(tmp_path / "demo.linviz")
    app.settle()
    assert (app.session.known, app.rule.card.title.text()) == (steps, "rule.py: a recording")
    app.path.write_text(app.path.read_text() + "\n")
    app.qtbot.wait(250)
    app.press("Ctrl+R")
    move_a_point(app)
    assert app.session.demo.algorithm == linviz.Perceptron() and "built-in rule" in app.window.notice.text.text()
    app.press("Ctrl+Z")
    assert (app.rule.card.title.text(), app.rule.path, runs.read_text()) == ("rule.py: a recording", None, count)


def test_a_classifier_gets_an_example_when_the_data_has_no_classes(opened):
    app = opened(RIGHT, replace(Demo.example(linviz.PCA()), generator=None))
    assert app.session.demo.generator == linviz.Perceptron.example and "Undo" in app.window.notice.text.text()


def test_a_new_rule_is_saved_run_and_handed_to_the_editor(drive, tmp_path, monkeypatch):
    app, path, edited = drive(), tmp_path / "mine.py", []
    monkeypatch.setattr(own_rule, "open_in_editor", edited.append)
    monkeypatch.setattr(app.window.files, "ask_path", lambda *arguments: path)
    app.window.menus.actions["new pca rule"].trigger()
    app.settle()
    assert (path.read_text(), edited) == (template("pca"), [path])
    assert app.window.own_rule.card.title.text() == "mine.py: correct"
