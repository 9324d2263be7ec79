"""Predicting and projecting rows that were not learned from."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import linviz
from linviz.cli import main
from linviz.data import edits
from linviz.data.generators import Blobs, ManyClasses, Rings
from linviz.data.reading import guess_layout, to_dataset
from linviz.data.reading.arrays import table_from_dataset
from linviz.errors import InputError

THREE = linviz.Perceptron().run([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"])  # ends at x₁ + x₂ = 3
FRUIT = "name,width,height,kind\nAda,3,3,pear\nBo,4,3,pear\nCy,1,1,fig\nDi,0,1,fig\nEd,5,1,\nFlo,,2,\nGus,0,2,?\n"


@pytest.fixture
def fruit(tmp_path):
    (tmp_path / "fruit.csv").write_text(FRUIT)
    return tmp_path / "fruit.csv"


def test_classes_come_back_by_name_from_the_last_step_or_another():
    assert THREE.predict([[0, 2], [2, 2]]).tolist() == ["no", "yes"]
    assert THREE.predict([0, 2], step=1).tolist() == ["yes"]


@pytest.mark.parametrize(("ties", "wanted"), [("mistake", 0), ("negative", 0), ("positive", 1)])
def test_a_point_on_the_boundary_gets_the_first_class_unless_ties_are_positive(ties, wanted):
    run = linviz.Perceptron(ties=ties, start=[-0.3, 1, 1]).run([[0, 0], [1, 1]], [0, 1])
    assert run.predict([0.1, 0.2]).tolist() == [wanted]


@pytest.mark.parametrize("name", [name for name, rule in linviz.ALGORITHMS.items() if rule.needs_labels])
def test_the_training_rows_in_their_own_units_get_the_models_own_answers(name):
    rule = linviz.ALGORITHMS[name](standardise=True, lift=True, scores=2)
    data = (ManyClasses if rule.many_classes else Blobs)(points=40).make()
    run = rule.run(X := data.X * (1000, 0.01) + 77, data.y)
    assert np.count_nonzero(run.predict(X) != data.y) == run.result()["errors"]


def test_a_kernel_predicts_new_rows_as_scikit_learn_does():
    data, new = Rings().make(), Rings(seed=2, noise=0.1).make().X
    ours = linviz.SVM(kernel="rbf", gamma=0.5, C=10).run(data).predict(new)
    assert ours.tolist() == SVC(gamma=0.5, C=10).fit(data.X, data.y).predict(new).tolist()


def test_new_rows_are_centred_and_scaled_as_the_old_ones_were():
    X = linviz.load("wine").X
    ours = linviz.PCA(standardise=True, components=3).run(X[::2]).transform(X[1::2])
    theirs = make_pipeline(StandardScaler(), PCA(3)).fit(X[::2]).transform(X[1::2])
    np.testing.assert_allclose(ours * np.sign(ours[0] * theirs[0]), theirs, atol=1e-8)


def test_named_columns_are_matched_by_name_and_a_flat_list_suits_the_width():
    frame = pd.DataFrame({"a": [0, 1], "b": [5, 5]})
    run = linviz.Perceptron().run(frame, [0, 1])
    assert run.predict(frame[["b", "a"]]).tolist() == [0, 1]
    assert linviz.Perceptron().run([-1, 1], [0, 1]).predict([-3, 2, 5]).tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: THREE.predict([[1, 2, 3]]), "needs 2 numbers, for x₁ and x₂, but has 3"),
        (lambda: THREE.predict([[1, np.nan]]), "column 2 is NaN"),
        (lambda: THREE.predict([["a", "b"]]), "table of numbers"),
        (lambda: THREE.predict([[1.7e308, 1.7e308]]), "overflows"),
        (lambda: THREE.transform([[1, 2]]), "Use predict"),
        (lambda: linviz.PCA().run([[0, 1], [2, 3]]).predict([[1, 2]]), "Use transform"),
    ],
)
def test_what_cannot_be_answered_is_refused_with_its_cause(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_rows_that_lack_only_a_label_are_kept_to_be_predicted(fruit):
    data = linviz.load(fruit, label="kind")
    asked = data.unlabelled
    assert len(data.X) == 4 and "2 rows with no label will be predicted: 5 and 7." in data.notes
    assert (asked.X.tolist(), asked.numbers.tolist(), list(asked.row_names)) == (
        [[5, 1], [0, 2]],
        [5, 7],
        ["Ed", "Gus"],
    )
    assert linviz.SVM().run(data).predict(asked).tolist() == ["pear", "fig"]
    assert edits.add(data, np.zeros((1, 2)), "fig").numbers[-1] == 8


def test_choosing_columns_again_keeps_those_rows_with_just_the_chosen_columns(fruit):
    table = table_from_dataset(linviz.load(fruit, label="kind"))
    asked = to_dataset(table, guess_layout(table, columns=["height"])).unlabelled
    assert (asked.X.tolist(), asked.columns, asked.row_names) == ([[1], [2]], ["height"], None)


def test_the_command_line_gives_their_classes_or_scores(fruit, capsys):
    main(["run", "svm", str(fruit), "--label", "kind", "--json"])
    assert json.loads(capsys.readouterr().out)["unlabelled"] == [
        {"row": 5, "class": "pear"},
        {"row": 7, "class": "fig"},
    ]
    main(["run", "svm", str(fruit), "--label", "kind"])
    assert "Row  Predicted\n5    pear\n7    fig" in capsys.readouterr().out
    main(["run", "pca", str(fruit), "--label", "kind", "--json"])
    scores = json.loads(capsys.readouterr().out)["unlabelled"][0]["scores"]
    assert np.hypot(*scores) == pytest.approx(np.hypot(5 - 2, 1 - 2))
