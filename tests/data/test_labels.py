import numpy as np
import pytest

import linviz
from linviz import Dataset, InputError, Perceptron
from linviz.data import edits

POINTS = [[3, 3], [4, 3], [1, 1]]
SIGNS = [("+", "-"), ("+", "−"), ("+", "–"), ("Positive", "negative"), ("POS", "neg"), ("Yes", "no"), ("TRUE", "false")]


def loaded(folder, lines, **options):
    (folder / "data.csv").write_text("\n".join(lines), "utf-8")
    return linviz.load(folder / "data.csv", **options)


@pytest.mark.parametrize(("plus", "minus"), SIGNS)
def test_labels_that_mean_a_sign_take_it(tmp_path, plus, minus):
    typed = edits.blank()
    for point, label in zip(POINTS, [plus, plus, minus], strict=True):
        typed = edits.tidied(edits.add(typed, np.array([point], float), label))
    from_file = loaded(tmp_path, ["a,b,class", f"3,3,{plus}", f"4,3,{plus}", f"1,1,{minus}"])
    for data in (Dataset.of(POINTS, [plus, plus, minus]), from_file, typed):
        assert Perceptron().run(data).result()["weights"] == [-3, 1, 1]


def test_chosen_classes_win_over_signs_and_letters_are_only_letters():
    assert Perceptron().run(POINTS, ["+", "+", "-"], classes=["+", "-"]).result()["weights"] == [3, -1, -1]
    assert Dataset.of(POINTS, ["Y", "a", "n"]).classes == ("Y", "a", "n")


def test_a_name_that_looks_like_a_gap_is_a_class():
    assert Dataset.of(POINTS, ["Nat", "Nan", "None"]).classes == ("Nan", "Nat", "None")


def test_labels_that_come_with_a_data_set_replace_its_own():
    data = Dataset.of(POINTS, [0, 1, 1], columns=["a", "b"])
    result = Perceptron().run(data, [1, 1, -1]).result()
    assert (result["weights"], result["columns"]) == ([-3, 1, 1], ["a", "b"])
    with pytest.raises(InputError, match="one label a row"):
        Perceptron().run(data, [0, 1])


@pytest.mark.parametrize("gap", [float("nan"), None, ""])
@pytest.mark.parametrize("form", [list, np.array, lambda labels: np.array(labels, object)])
def test_a_gap_among_text_labels_is_no_class(form, gap):
    with pytest.raises(InputError, match="row 2 is missing"):
        Dataset.of(POINTS, form(["cat", gap, "dog"]))


def test_masked_values_are_not_used():
    masked = np.ma.masked_equal(POINTS, 4)
    for X in (masked, list(masked)):
        with pytest.raises(InputError, match="Row 2 of X has a masked value"):
            linviz.PCA().run(X)
    with pytest.raises(InputError, match="row 3 is masked"):
        Perceptron().run(POINTS, np.ma.masked_equal([0, 1, -99], -99))
    with pytest.raises(InputError, match="Row 2 of weights"):
        linviz.replay(masked, POINTS)
    assert Dataset.of(np.ma.masked_equal(POINTS, 99)).X.tolist() == POINTS


@pytest.mark.parametrize("classes", [[k % 150 for k in range(300)], range(300), [0.5, 1.5] * 150])
def test_a_class_column_is_the_label_whatever_it_holds(tmp_path, classes):
    data = loaded(tmp_path, ["a,class,b", *(f"{k / 7},{code},{k * k / 9}" for k, code in enumerate(classes))])
    assert (data.columns, data.label, len(data.classes)) == (["a", "b"], "class", len(set(classes)))
    if len(data.classes) > 100:
        with pytest.raises(InputError, match="the limit is 100"):
            linviz.Kesler().run(data)


def test_a_target_of_measurements_is_left_out_with_a_note(tmp_path):
    lines = ["a,b,target", *(f"{k / 7},{k * k / 9},{k / 3}" for k in range(200))]
    data = loaded(tmp_path, lines)
    assert (data.columns, data.y, data.notes) == (["a", "b"], None, ["Left out (named like a label): “target”."])
    assert loaded(tmp_path, lines, label="none").columns == ["a", "b", "target"]
