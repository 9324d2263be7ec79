"""Tables that are turned, split or wide, and the guesses about their columns."""

import json
import tracemalloc
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import linviz
from linviz import InputError, load
from linviz.cli import main
from linviz.data.reading import guess_layout, read_table, to_dataset
from linviz.document.changes import opening


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_text(content if isinstance(content, str) else lines(content), encoding)
        return tmp_path / name

    return saved


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def ran(capsys, *words):
    assert main(["run", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


GENES = "gene,m1,m2,m3,m4\nkind,ill,well,ill,well\nsite,w,w,w,w\nA1,1.5,2,3,4\nB2,5,6.5,7,8\nC3,9,1,2.5,4\n"


def test_samples_in_columns_are_noticed_and_can_be_turned(saved, capsys):
    path = saved(GENES.replace("kind,ill,well,ill,well\nsite,w,w,w,w\n", ""))
    assert any("--transpose" in note for note in load(path).notes)
    assert ran(capsys, "pca", path, "--transpose")["columns"] == ["A1", "B2", "C3"]
    data = load(saved(GENES), transpose=True)
    assert (data.X[1].tolist(), data.y.tolist(), data.label) == ([2, 6.5, 1], ["ill", "well"] * 2, "kind")
    assert list(data.row_names) == ["m1", "m2", "m3", "m4"]
    assert "Left out (text): “site”." in data.notes
    assert load(saved("1,2,3.5\n4,5,6\n"), transpose=True).X.tolist() == [[1, 4], [2, 5], [3.5, 6]]


@pytest.mark.parametrize("labels", ["u\nv\nu\n", "kind\nu\nv\nu\n", "u,v,u\n", "id,kind\nc,u\na,u\nb,v\nd,v\n"])
def test_labels_in_a_second_file(saved, labels):
    x, y = saved("name,p,q,r\na,1.5,2,0\nb,3,4,9\nc,5,6,7\n"), saved(labels, "y.txt")
    for data in (load(x, labels=y), load([y, x])):
        assert (data.X.shape, data.y.tolist()) == ((3, 3), ["u", "v", "u"])


@pytest.mark.parametrize("labels", ["1\n0\n", "1\n0\n1\n0\n"])
def test_labels_of_another_length_are_refused(saved, labels):
    with pytest.raises(InputError, match="labels, but the data has 3 rows"):
        load(saved("1.5,2\n3,4\n5,6\n"), labels=saved(labels, "y.txt"))


def test_joined_files_need_no_header(saved):
    x, y = saved("1.5,2\n3,4\n"), saved("1\n0\n", "y.txt")
    for data in (load(x, labels=y, header=False), load([x, saved("5,6\n7,8\n", "z.csv")], header=False)):
        assert (data.X[0].tolist(), data.row_numbers, len(data.classes)) == ([1.5, 2], None, 2)


def test_one_file_for_each_class(saved, capsys):
    files = saved("p,q\n3,3\n4,3\n", "plus.csv"), saved("p,q\n1,1\n", "minus.csv")
    assert load(files).y.tolist() == ["plus", "plus", "minus"]
    assert ran(capsys, "perceptron", *files)["weights"] == [-3, 1, 1]
    with pytest.raises(InputError, match="different columns"):
        load([files[0], saved("q,p\n1,1\n")])
    parts = [saved("p,q,class\n1,2,a\n3,4,b\n", name) for name in ("train.csv", "test.csv")]
    assert load(parts).y.tolist() == ["a", "b"] * 2


def test_answers_become_ones_and_zeros(saved):
    data = load(saved("cat,y,No,TRUE\ndog,n,Yes,false\ncat,?,no,true\ndog,y,yes,true\ncat,n,no,false\n"))
    assert (data.X.tolist(), data.classes) == ([[1, 0, 1], [0, 1, 0], [1, 1, 1], [0, 0, 0]], ("cat", "dog"))
    assert any("is read as 1" in note for note in data.notes)


def test_categories_become_indicators(saved):
    table = read_table(saved("a,sex,town,class\n1,f,Ely,p\n2,m,Rye,q\n3,f,Ayr,p\n4,m,,q\n"))
    data = to_dataset(table, replace(guess_layout(table), names=None, indicators=(1, 2)))
    assert data.columns == ["a", "sex = m", "town = Ayr", "town = Ely", "town = Rye"]
    assert data.X.tolist() == [[1, 0, 0, 1, 0], [2, 1, 0, 0, 1], [3, 0, 1, 0, 0]]


FIRST, SECOND = [["a", "b"], [1, 2.5], [3, 4], [5, 7]], [["a", "c"], [6, 1], [8, 2], [9, 3]]


@pytest.mark.parametrize(
    "rows", [[*FIRST, [], ["Part two"], *SECOND], [[*one, "", *two] for one, two in zip(FIRST, SECOND, strict=True)]]
)
def test_two_tables_are_kept_apart(saved, tmp_path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for path in (saved(rows), tmp_path / "a.xlsx"):
        assert load(path).X.tolist() == FIRST[1:]
        assert any("2 tables" in note for note in load(path).notes)
        assert load(path, sheet=read_table(path).sheets[-1]).X.tolist() == SECOND[1:]


def test_whole_lines_in_quotes(saved):
    data = load(saved('"a,b,class"\n"1,2,""x, y"""\n"3,4,z"\n'))
    assert (data.X.tolist(), data.classes) == ([[1, 2], [3, 4]], ("x, y", "z"))
    assert load(saved('"1,5"\n"2,5"\n')).X.tolist() == [[1.5], [2.5]]


@pytest.mark.parametrize("names", [(900, 925, 950, 975), (3999.6, 3997.7, 3995.8, 3993.9), (0, 5, 10, 15)])
def test_a_header_of_numbers(saved, names):
    rows = np.random.default_rng(0).random((7, 4)).round(3).tolist()
    assert load(saved([names, *rows])).columns == list(map(str, names))
    assert len(load(saved([sorted(rows[0]), *rows])).X) == 8


def test_a_name_that_was_split_in_two_is_joined(saved):
    data = load(saved([["User", "ID", "age", "pay", "class"], *([700 + i, 20 + i, i * i, i % 2] for i in range(8))]))
    assert (data.columns, data.classes) == (["age", "pay"], (0, 1))


def test_ids_are_told_from_counts_and_are_no_data_by_themselves(saved):
    assert load(saved("town,Number,idTown,a\nEly,80,7001,1.5\nRye,25,7020,2\nAyr,61,7005,4\n")).columns == [
        "Number",
        "a",
    ]
    with pytest.raises(InputError, match="column of numbers"):
        load(saved("id,a,b,c\n1,p,r,u\n2,q,s,v\n3,p,s,u\n"))


@pytest.mark.parametrize("ranks", [4, 2])
def test_a_rule_of_two_classes_takes_the_column_of_zeros_and_ones(saved, capsys, ranks):
    rows = [[i % 2, 400 + 9 * i, i / 7, i // 2 % ranks + 1] for i in range(16)]
    path = saved([["passed", "test", "mark", "rank"], *rows])
    assert ran(capsys, "least-squares", path)["columns"] == ["test", "mark", "rank"]
    assert load(path, labelled=True).label == "rank"


def test_messages_about_classes_name_the_column(saved):
    path = saved("a,b,kind\n1,2,p\n3,4,q\n5,6,r\n1,3,p\n3,5,q\n5,7,r\n")
    for classes in (None, ["p", "z"], ["p"]):
        with pytest.raises(InputError, match=r"“kind”.*“label”"):
            linviz.Perceptron().run(load(path, classes=classes))


def test_codes_for_a_gap(saved, capsys):
    path = saved("p,q\n1,2\n-99,3\n5,1\n2,999\n4,4\n3,5\n")
    assert [note.split()[0] for note in load(path).notes] == ["-99", "999"]
    assert load(path, missing=-99).row_numbers.tolist() == [1, 3, 4, 5, 6]
    assert ran(capsys, "pca", path, "--missing", "-99,999")["rows"] == 4


def test_a_class_may_be_called_na_however_far_down(saved):
    path = saved("a,b,region\n" + "1.5,2,EU\n3,NA,SA\n" * 500 + "5,6,NA\n")
    assert load(path).classes == ("EU",)
    assert load(path, classes=["EU", "NA"]).y[-1] == "NA"


def test_letter_case_parts_classes_when_it_must(saved):
    rows = "x,y,class\n1,2,BB\n2,3,Bb\n3,1,bb\n"
    assert load(saved(rows)).classes == ("BB", "Bb", "bb")
    assert len(load(saved(rows + "4,4,C\n")).classes) == 2
    assert load(saved(rows + "4,4,C\n"), classes=["bb", "BB"]).row_numbers.tolist() == [1, 3]


@pytest.mark.parametrize("rows_before", [0, 2_000])
def test_a_point_beside_hundreds_may_group_thousands(saved, rows_before):
    path = saved("price\tarea\n" + "980\t65\n" * rows_before + "1.250\t80\n980\t65\n")
    with pytest.raises(InputError, match=r"1\.25 or 1250"):
        load(path)
    assert load(path, decimal="comma").X.max() == 1250
    assert load(saved("a,b\n1.125,80\n2,65\n")).X[0, 0] == 1.125


@pytest.mark.parametrize("bad", ["x,y,z,p", "1", "x,,3,p", "1,2,3,", "NA,NA,NA,NA"])
@pytest.mark.parametrize("rows_before", [3, 400])
def test_one_bad_row_gives_one_note(saved, bad, rows_before):
    good = "1.5,2,3,p\n4,5,6,q\n" * rows_before
    notes = load(saved(f"a,b,c,class\n{good}{bad}\n{good}")).notes
    assert len(notes) == 2
    assert notes[1].endswith(f": {2 * rows_before + 1}.")


def test_a_code_page_is_named_and_can_be_changed(saved):
    data = load(saved("Débit;Durée;Réseau\n1,5;2;A\n3;4;B\n", encoding="cp1252"))
    assert (data.columns[:2], "cp1252" in data.notes[0]) == (["Débit", "Durée"], True)
    assert "Tö 👨‍💻 ✅" in load(saved("a,b,class\n" + "1,2,Tö 👨‍💻 ✅\n" * 50 + "3,4,x\n" * 100)).classes
    path = saved("Długość,Wysokość\n1,2\n3,4\n", encoding="cp1250")
    assert load(path, encoding="cp1250").columns == ["Długość", "Wysokość"]
    for wrong, cause in (("utf-8", "another encoding"), ("klingon", "no encoding"), ("zip", "no encoding")):
        with pytest.raises(InputError, match=cause):
            load(path, encoding=wrong)


def test_a_wide_file_with_names_and_a_gap(saved):
    X = np.random.default_rng(0).normal(size=(5, 3_000)).round(2)
    rows = [[f'"s{i}"', *row] for i, row in enumerate(X.tolist())]
    rows[3][9] = "NA"
    data = load(saved([["", *(f"g{j}" for j in range(3_000))], *rows]))
    assert (data.X.tolist(), list(data.row_names)) == (np.delete(X, 3, 0).tolist(), ["s0", "s1", "s2", "s4"])


def test_wide_pca_needs_no_square_matrix_and_classifiers_name_their_limit():
    X = np.random.default_rng(0).normal(size=(6, 10_000)) * np.arange(1, 7)[:, None]
    tracemalloc.start()
    variances = linviz.PCA().run(X).result()["variances"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert variances == pytest.approx(np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[:2] ** 2 / 6)
    assert peak < 40 * X.nbytes
    with pytest.raises(InputError, match="2,000 columns"):
        linviz.Perceptron().run(X, [0, 1] * 3)
    assert opening(linviz.Dataset.of(X, [0, 1] * 3)).algorithm.name == "pca"
    assert linviz.Perceptron(scores=5).run(X, [0, 1] * 3).stepper.problem.X.shape == (6, 5)


def test_square_pictures_are_told_from_spectra(saved):
    digits = load("digits").X[:40]
    assert load(saved(digits.tolist())).image_shape == linviz.Dataset.of(digits).image_shape == (8, 8)
    assert linviz.Dataset.of(np.random.default_rng(0).normal(size=(40, 100)).cumsum(axis=1)).image_shape is None


@pytest.mark.parametrize("rows", [3, 400])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("Débit,Durée,Réseau", "cp1252"),
        ("Größe,Höhe,Breite", "cp1252"),
        ("año,tamaño,señal", "cp1252"),
        ("Длина,Ширина,Вес", "cp1251"),
        ("密度,含糖率,重量", "gbk"),
        ("身長,体重,座高", "cp932"),
        ("Zoë,Müçô,José", "utf-8"),
        ("a,b,c", "utf-16-le"),
    ],
)
def test_a_header_keeps_its_letters_over_any_number_of_rows(saved, header, encoding, rows):
    text = header + "\n" + "".join(f"{i}.5,{i % 7}.25,{i % 13}.75\n" for i in range(rows))
    assert load(saved(text, encoding=encoding)).columns == header.split(",")
