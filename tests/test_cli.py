import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from linviz import resources, show
from linviz.cli import main
from linviz.cli.meter import Meter


def printed(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_classifiers_result(capsys, tmp_path):
    (tmp_path / "li.csv").write_text("x,y,class\n3,3,1\n4,3,1\n1,1,-1\n")
    result = printed(capsys, "run", "perceptron", tmp_path / "li.csv", "--set", "rate=0.5")
    del result["notes"]
    expected = {"rows": 3, "columns": ["x", "y"], "outcome": "converged", "updates": 7, "classes": [-1, 1]}
    assert result == expected | {"weights": [-1.5, 0.5, 0.5], "errors": 0}


def test_raschkas_perceptron_with_options_in_any_order(capsys):
    words = ["--classes=setosa,versicolor", "iris", "--columns", "1,3", "--set", "rate=0.2", "--set", "ties=positive"]
    assert np.allclose(printed(capsys, "run", "perceptron", *words)["weights"], [-0.4, -0.68, 1.82])


def test_the_penguins_published_deviations(capsys):
    result = printed(capsys, "run", "pca", "penguins", "--set", "standardise=true", "--set", "components=4")
    assert np.allclose(np.sqrt(result["variances"]), [1.6594442, 0.8789293, 0.6043475, 0.3293816], atol=1e-7)


def test_the_result_in_words_uses_the_algorithms_own_example(capsys):
    assert main(["run", "pca"]) == 0
    assert "Noisy line: 100 rows" in (text := capsys.readouterr().out) and "Converged" in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run forest", "no algorithm"),
        ("run", "required"),
        ("run pca nowhere.csv", "nowhere.csv"),
        ("run pca --set speed=2", "no option"),
        ("run pca --set rate", "NAME=VALUE"),
        ("run pca --set rate=-1", "above 0"),
        ("run perceptron iris", "setosa, versicolor and virginica"),
        ("run perceptron iris --classes setosa,tulip", "tulip"),
        ("run perceptron noisy-line", "no label"),
        ("nowhere.linviz", "nowhere.linviz"),
        ("pca", "linviz run pca"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, words, cause):
    assert main(words.split()) == 2
    out, error = capsys.readouterr()
    assert not out and error.count("\n") == 1 and cause in error


def test_running_small_data_imports_neither_qt_nor_the_compiler():
    code = "import linviz.cli, sys; linviz.cli.main(['run', 'perceptron']); print(*sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, cwd=Path(__file__).parents[1]
    )
    assert not {b"PySide6", b"numba", b"scipy"} & set(output.stdout.split())


def test_resources_are_found_beside_the_package_and_inside_it(tmp_path, monkeypatch):
    assert resources.resource("style.qss").is_file()
    (tmp_path / "_resources").mkdir()
    monkeypatch.setattr(resources, "_PACKAGE", tmp_path)
    assert resources.resource("style.qss") == tmp_path / "_resources" / "style.qss"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_a_message_and_not_an_abort(capsys, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 2 and "no display" in capsys.readouterr().err
    with pytest.raises(ValueError, match="no display"):
        show()


def test_a_slow_run_says_why_and_how_far_it_has_got(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(Meter, "due", True)
    (tmp_path / "far.csv").write_text("x,class\n300,0\n301,1\n")
    assert main(["run", "perceptron", str(tmp_path / "far.csv"), "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["outcome"] == "converged"
    assert "far from the origin" in err and "--set standardise=true" in err and "epoch" in err
