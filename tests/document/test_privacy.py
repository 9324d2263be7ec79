"""What was left out is in no file that linviz writes."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

import linviz
from linviz.cli import main
from linviz.data import edits
from linviz.data.generators import Blobs
from linviz.data.reading import guess_layout, to_dataset
from linviz.data.reading.arrays import table_from_dataset
from linviz.debug.rules import RecordedRule, Recording
from linviz.document.changes import with_data, with_earlier_run, with_edit
from linviz.document.demo import Demo, Stop
from linviz.document.pinning import pinned
from linviz.document.privacy import anonymous, personal_contents
from linviz.document.saving import open_demo, save_demo

CLINIC = """secret title
who,mass,pulse,secret heading,ward
secret-a,61.5,70,secret,east
secret-b,80.5,mass” secret,secret,east
secret-c,72.5,64,secret,west
secret-d,90.5,81,secret,west
secret-e,55.5,77,secret,east
secret-f,66.5,60,secret,Secret
secret-g,67.5,62,secret,secret
"""


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes().lower()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).lower()


@pytest.fixture
def clinic(tmp_path):
    (tmp_path / "clinic.csv").write_text(CLINIC, "utf-8")
    return tmp_path / "clinic.csv"


@pytest.mark.parametrize("choice", ["--columns mass,pulse", "--names none", "--anonymous"])
@pytest.mark.parametrize("output", ["out.linviz", "out.csv --table scores", "out.svg"])
def test_nothing_that_is_left_out_is_written(clinic, monkeypatch, capsys, qapp, choice, output):
    monkeypatch.chdir(clinic.parent)
    assert main(f"export pca clinic.csv --label ward --classes east,west {choice} -o {output}".split()) == 0
    assert b"secret" not in contents(clinic.with_name(output.split()[0])) and not capsys.readouterr().err


def test_naming_rows_is_a_role_that_is_said(clinic, capsys):
    for options in ({}, {"columns": ["mass"], "names": "who"}):
        data = linviz.load(clinic, **options)
        assert data.row_names[0] == "secret-a" and any(
            note.startswith("Rows are named by “who”") for note in data.notes
        )
    by_mass = linviz.load(clinic, names="mass")
    assert (by_mass.columns, by_mass.row_names[0]) == (["pulse"], "61.5")
    with pytest.raises(linviz.InputError, match="cannot both name the rows and be a feature"):
        linviz.load(clinic, columns=["mass"], names="mass")
    assert main(["export", "pca", str(clinic), "-o", str(clinic.with_suffix(".linviz"))]) == 0
    assert "holds the names of rows. Add --anonymous" in capsys.readouterr().err


def test_a_demos_names_can_be_left_out_in_the_preview(clinic):
    table = table_from_dataset(linviz.load(clinic))
    assert to_dataset(table, guess_layout(table)).row_names[0] == "secret-a"
    assert to_dataset(table, guess_layout(table, names="none")).row_names is None


def test_an_anonymous_demo_keeps_every_step_and_nothing_personal(clinic, tmp_path):
    recording = Recording(
        title="secret.py",
        kind="pca",
        weights=np.eye(2),
        lines=np.array([1, 2]),
        source="# secret\nyield w",
        histories={"secret": [(0, "secret")]},
        ending="failed",
        error="secret",
        printed="secret",
    )
    inner = Demo(linviz.load(clinic, label="none"), RecordedRule.of(recording))
    lesson = replace(Demo.example(linviz.PCA()), stops=(Stop(pinned(inner)[0]),))
    assert personal_contents(lesson) == ["the names of rows", "a rule's source code"]
    save_demo(anonymous(lesson), tmp_path / "out.linviz")
    stop = open_demo(tmp_path / "out.linviz").stops[0].demo
    assert b"secret" not in contents(tmp_path / "out.linviz") and not personal_contents(stop)
    assert [state.weights.tolist() for state in stop.algorithm.run(stop.data)] == [[1, 0], [0, 1]]
    assert stop.pins[0].demo.same_run(stop)


def test_a_pin_stays_behind_when_another_file_of_the_same_name_is_opened():
    first, second = (linviz.Dataset.of(X, name="marks.csv") for X in ([1, 2, 4], [5, 7, 8]))
    demo = pinned(Demo(first, linviz.PCA()))[0]
    assert not with_data(demo, second).pins and not with_earlier_run(demo, Demo(second, linviz.PCA())).pins
    generated = pinned(Demo(Blobs().make(), linviz.PCA(), Blobs()))[0]
    assert with_data(generated, Blobs(seed=7).make(), Blobs(seed=7)).pins == generated.pins


def test_a_lesson_says_so_if_it_carries_a_file_that_was_edited_and_left(clinic):
    example = Demo.example(linviz.PCA())
    demo = with_data(replace(example, stops=(Stop(example),)), linviz.load(clinic, names="none"))
    demo = with_data(with_edit(demo, edits.erase(demo.data, np.array([0]))), example.data)
    assert personal_contents(demo) == ["the points of “clinic.csv” that you edited earlier"]
    assert anonymous(demo).as_saved().data.name == example.data.name
