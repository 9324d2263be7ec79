import csv
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA as ReferencePCA

import linviz
from linviz.data.dataset import Dataset
from linviz.document.demo import Demo
from linviz.export.request import Options, Steps
from linviz.export.tables import inert
from linviz.export.writing import export


@pytest.fixture
def rows(tmp_path):
    def exported(demo, steps=None, table="trace"):
        export(demo, tmp_path / "out.csv", Options(table=table), steps)
        with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return exported


@pytest.mark.parametrize("name", linviz.ALGORITHMS)
def test_the_trace_holds_every_state_to_the_bit(name, rows):
    demo = Demo.example(linviz.ALGORITHMS[name]())
    states = demo.algorithm.run(demo.data)[:41]
    for row, state in zip(rows(demo, Steps(0, 40)), states, strict=True):
        assert (int(row["step"]), row["event"]) == (state.step, state.event)
        assert row["row"] == ("" if state.sample is None else str(state.sample + 1))
        assert [float(value) for key, value in row.items() if key.startswith("w_")] == state.weights.ravel().tolist()


def test_a_trace_in_many_parts_keeps_its_order(rows, monkeypatch):
    monkeypatch.setattr("linviz.export.tables._PART_CELLS", 1)
    demo = Demo.example(linviz.Perceptron())
    assert [int(row["step"]) for row in rows(demo)] == list(range(len(demo.algorithm.run(demo.data))))


def test_scores_agree_with_scikit_learn(rows):
    iris = linviz.load("iris")
    ours = [[float(row["PC1"]), float(row["PC2"])] for row in rows(Demo(iris, linviz.PCA()), table="scores")]
    assert np.abs(ours) == pytest.approx(np.abs(ReferencePCA(2).fit_transform(iris.X)), abs=1e-6)


def test_predictions_cover_training_and_test_rows(rows):
    rule = linviz.Pocket(standardise=True, held_out=0.3, max_epochs=2)
    demo = Demo(linviz.load("iris"), rule, classes=("versicolor", "virginica"))
    written, result = rows(demo, table="predictions"), rule.run(demo.chosen_data()).result()
    assert [int(row["row"]) for row in written] == list(range(51, 151))
    wrong = [row["test"] for row in written if row["predicted"] != row["species"]]
    assert (wrong.count("false"), wrong.count("true")) == (result["errors"], result["test_errors"])
    scores = demo.chosen_data().X @ result["weights"][1:] + result["weights"][0]
    assert [float(row["score"]) for row in written] == pytest.approx(scores)


def test_no_name_from_a_file_becomes_a_formula(rows):
    data = Dataset.of([[1, 1], [3, 3]], ["=A1", "-1"], columns=["=B1", "@x"], label="+y", row_names=["-a", "b;=c"])
    written = rows(Demo(data, linviz.Perceptron()), table="predictions")
    assert [(row["name"], row["'+y"], row["predicted"]) for row in written] == [
        ("'-a", "'=A1", "'=A1"),
        ("b;'=c", "-1", "-1"),
    ]
    assert "w_=B1" in rows(Demo(data, linviz.Perceptron()))[0]


@given(st.text("=+-@;\t\r\n a'"))
def test_no_cell_of_inert_text_starts_a_formula(text):
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in re.split("[;\t\r\n]", inert(text)))
