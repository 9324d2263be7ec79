"""Text files in the forms in which people save and type them."""

import subprocess
import sys

import numpy as np
import pytest

from linviz.data.reading import Layout, guess_layout, load, table_from_text, to_dataset
from linviz.errors import InputError, OptionError

CLEAN = "len,mass,kind\n1.5,1200,cat\n-2.25,30,dog\n0.5,4500.5,cat\n4,6,dog\n"
X = [[1.5, 1200], [-2.25, 30], [0.5, 4500.5], [4, 6]]
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "uneven tabs": CLEAN.replace(",", "\t").replace("\t30", "\t\t\t30").replace("\tmass", "\t\tmass"),
    "aligned": each_line(lambda line: "".join(f"{cell:>9}" for cell in line.split(",")) + " "),
    "spaces after commas": each_line(lambda line: ",  ".join(f'"{cell}"' for cell in line.split(","))),
    "decimal commas": EUROPEAN,
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "quoted decimal commas": each_line(lambda line: '"' + line.replace(";", '","') + '"', EUROPEAN),
    "grouped by commas": CLEAN.replace("1200", '"1,200"').replace("4500.5", '"4,500.5"'),
    "grouped by points": EUROPEAN.replace("1200", "1.200").replace("4500", "4.500"),
    "grouped by spaces": EUROPEAN.replace("1200", "1\u202f200").replace("4500", "4 500"),
    "true minus": CLEAN.replace("-", "−"),
    "accountant": CLEAN.replace("-2.25", "(2.25)").replace("1200", "$1200"),
    "per cent": CLEAN.replace("0.5,4", "50%,4"),
    "closing minus": CLEAN.replace("-2.25", "2.25-"),
    "full width": CLEAN.replace("1.5", "１．５"),
    "Fortran": CLEAN.replace("1200", "1.2D+03").replace("30", "+3E1"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + " \n,,\n,,\n",
    "comments": '# a "note\n% 1,2,3\n' + CLEAN.replace("4,6", "# 9,9,cat\n4,6"),
    "banner": "# " * 50 + "\n" + CLEAN,
    "header in a comment": "# made today\n# " + CLEAN,
    "title": "Pets, spring 2024\n\n" + CLEAN,
    "padded title": "Pets,,\nRows:,4,\n,,\n" + CLEAN,
    "title over spaces": "The pets of our street in 2024\n" + CLEAN.replace(",", " "),
    "group names": "size,size,\n" + CLEAN,
    "units": f"{HEADER}\ncm,g,\n{BODY}",
    "total": CLEAN + "3.75,5736.5,Total\n",
    "sep line": "sep=;\n" + EUROPEAN,
    "closing separator": each_line(lambda line: line + ","),
    "Markdown": each_line(lambda line: f"| {line.replace(',', ' | ')} |", f"{HEADER}\n---,---,---\n{BODY}"),
    "pandas index": f",{HEADER}\n" + "".join(f"{i},{row}\n" for i, row in enumerate(BODY.split())),
    "R row names": f"{HEADER}\n" + "".join(f'"r{i}",{row}\n' for i, row in enumerate(BODY.split())),
    "ids": f"PetId,{HEADER}\n" + "".join(f"{70 - 3 * i},{row}\n" for i, row in enumerate(BODY.split())),
    "label first": each_line(lambda line: ",".join(np.roll(line.split(","), 1))),
    "label spellings": CLEAN.replace("6,dog", "6, DOG "),
    "ARFF": "% pets\n@relation p\n@attribute 'len' real\n@ATTRIBUTE mass numeric\n@attribute kind {cat,dog}\n"
    "@data\n%\n" + BODY.replace("cat", "'cat'"),
    "Orange": f"{HEADER}\nc,c,d\n,,class\n{BODY}".replace(",", "\t"),
    "Orange prefixes": "C#len,C#mass,cD#kind\n" + BODY,
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "pets.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path, **options)

    return read


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_file(read, form):
    data = read(FORMS[form])
    assert data.X.tolist() == X
    assert data.y.tolist() == ["cat", "dog", "cat", "dog"]
    assert (data.columns, data.label, data.name) == (["len", "mass"], "kind", "pets.csv")
    assert data.row_number(3) == 4


LONG_FORMS = ["clean", "aligned", "uneven tabs", "decimal commas", "grouped by points", "spaces after commas"]


@pytest.mark.parametrize("form", [*LONG_FORMS, "blank rows", "true minus", "Markdown"])
def test_the_rest_of_a_long_file_reads_like_its_top(read, form):
    header, body = FORMS[form].lstrip("\n").split("\n", 1)
    times = 100 if form == "Markdown" else 50_000
    data = read(header + "\n" + body * times)
    assert np.array_equal(data.X, np.tile(X, (times, 1)))
    assert np.array_equal(data.codes, [0, 1] * 2 * times)
    assert data.row_numbers is None


@pytest.mark.parametrize(("encoding", "label"), [("cp1252", "Möwe größer"), ("utf-8", "猫"), ("utf-8", "Zoë Müçô")])
def test_letters_that_first_appear_late(read, encoding, label):
    text = CLEAN + BODY * 5_000 + f"1,2,{label}\n" * 200
    assert label in read(text.encode(encoding)).classes


def test_floats_are_exact(read):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(2_000, 2)) * 10.0 ** rng.integers(-300, 300, size=(2_000, 2))
    text = "".join(f"{a!r};{b!r}\n" for a, b in numbers.tolist())
    assert np.array_equal(read(text).X, numbers)
    assert np.array_equal(read(text.replace(".", ",")).X, numbers)


@pytest.mark.parametrize("gap", ["", "NA", "?", " n/a", "NaN", "#N/A"])
def test_a_gap_skips_its_row_only_in_a_used_column(read, gap):
    text = CLEAN.replace("-2.25", gap)
    data = read(text)
    assert data.row_numbers.tolist() == [1, 3, 4]
    assert "1 row skipped for missing values: 2." in data.notes
    assert len(read(text, columns=["mass"]).X) == 4


@pytest.mark.parametrize("word", ["oops", "inf", "1e999", "#DIV/0!", "1.2.3", "10²"])
@pytest.mark.parametrize("header", [HEADER + "\n", ""])
def test_a_stray_word_costs_a_row_and_not_a_column(read, word, header):
    data = read(header + BODY.replace("1.5", word))
    assert data.X.tolist() == X[1:]
    assert data.row_number(0) == 2
    assert any(word in note for note in data.notes)


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [("a\tb\n1,234\t7\n", 1234, 1.234), ("a;b\n1.234;7\n", 1.234, 1234), ("a\n1,234\n7\n", 1234, 1.234)],
)
def test_an_ambiguous_mark_is_asked_about(read, text, point, comma):
    with pytest.raises(OptionError, match="234” in row 1") as refusal:
        read(text)
    assert refusal.value.option == "decimal"
    assert read(text, decimal="point").X[0, 0] == point
    assert read(text, decimal="comma").X[0, 0] == comma


@pytest.mark.parametrize(
    ("text", "shape", "classes"),
    [
        ("3,3,1\n4,3,1\n1,1,-1\n", (3, 2), (-1, 1)),
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0\n", (4, 2), (0, 1)),
        ("1.5 2 1.0e+00\n2.5 3 0.0e+00\n4 4 1\n", (3, 2), (0, 1)),
        ("1,2,+\n3,4,-\n5,6,+\n7,8,-\n", (4, 2), ("-", "+")),
        ("".join(f"{i // 4 + 1},{i}.5,{i * i}\n" for i in range(12)), (12, 2), (1, 2, 3)),
        ("x,y\n1.5,0\n2.5,1\n3.5,1\n4.5,0\n", (4, 2), ()),
        ("x1,x2,y\n1.5,2,0\n2.5,3,1\n3.5,4,1\n", (3, 2), (0, 1)),
        ("q1,q2,q3\n" + "1,2,3\n2,3,1\n3,1,2\n" * 4, (12, 3), ()),
        ("2.5\n3.5\n", (2, 1), ()),
        ("1,2\n3,4\n", (2, 2), ()),
        ("0,1,2\n" + "0.5,1.5,2.5\n" * 6, (6, 3), ()),
        ("0,1,target\n0.5,1.5,0\n2.5,3.5,1\n", (2, 2), (0, 1)),
        ("land,2019,2020\nPeru,1,2\nChad,3,4\n", (2, 2), ()),
        ("#,a,b\n1,5,6.5\n2,7,8\n3,9,1\n", (3, 2), ()),
        ("a  b c  kind\n1  2  big cat\n3  4  dog\n5  6  dog\n", (3, 2), ("big cat", "dog")),
        ("Ann,1.5\nBo,2.5\nCy,?\nDi,oops\nEd,3\n", (3, 1), ()),
    ],
)
def test_guessed_layouts(read, text, shape, classes):
    data = read(text)
    assert (data.X.shape, data.classes) == (shape, classes)


def rows_of(cells, count=60):
    return "".join(",".join(map(str, cells(i))) + "\n" for i in range(count))


def scores(i):
    return [(i * k + k) % 10 + 1 for k in (1, 3, 7, 9, 11)]


TEACHING = {
    "case numbers, then the label": (rows_of(lambda i: [842_000 + 7 * i, "MB"[i % 2], *scores(i)]), 5, ("B", "M")),
    "classes 2 and 4 beside scores": (rows_of(lambda i: [10**6 + i * i, *scores(i), 2 + i % 2 * 2]), 5, (2, 4)),
    "a class number is unused": (rows_of(lambda i: [i + 1, i / 7, i / 9, (1, 2, 5)[i // 20]]), 2, (1, 2, 5)),
    "words first, classes last": (rows_of(lambda i: [f"A{i % 4}", i / 7, i * i, i % 2 + 1]), 2, (1, 2)),
    "large measurements first": (rows_of(lambda i: [30_000 + 91 * i, *scores(i), i % 2]), 6, (0, 1)),
    "a few numbered rows": (rows_of(lambda i: [i + 1, i / 7, i / 9, "ab"[i % 2]], 6), 2, ("a", "b")),
    "X counts up beside Y": ("X,Y,Z\n1,2,3\n2,4,1.5\n3,1,0\n", 3, ()),
    "X from R": ("X,a,b\n1,2,3\n2,4,1.5\n3,1,0\n", 2, ()),
    "ticket codes": ("a,ticket\n" + rows_of(lambda i: [i / 7, 900 + i if i % 4 else f"PC {i}"]), 1, ()),
    "pairs": ("(3, 3), 1\n(4,3) +1\n(1,1),-1\n", 2, (-1, 1)),
    "lists": ("[0, 0, 0],\n[0, 1, 0],\n[1, 0, 0],\n[1, 1, 1]\n", 2, (0, 1)),
}


@pytest.mark.parametrize("form", TEACHING)
def test_teaching_sets_keep_every_row_and_only_their_measurements(read, form):
    text, width, classes = TEACHING[form]
    data = read(text)
    assert (data.X.shape[1], data.classes, data.row_numbers) == (width, classes, None)


def test_prose_above_a_table_is_not_its_header(read):
    prose = "A geyser\n\nlength  numeric  Time in mins\nwait  numeric  Time to next\nSee the manual\nSource:\n\n"
    data = read(prose + "   length wait\n1    3.6    79\n2    1.8    54\n3    3.3    74\n")
    assert (data.columns, data.X[0].tolist(), data.row_numbers) == (["length", "wait"], [3.6, 79], None)


def test_a_separator_that_closes_only_the_header_makes_no_row_short(read):
    assert read(f"{HEADER},\n{BODY}").notes == read(CLEAN).notes


def test_german_excel(read):
    text = "Größe;Umsatz;Geschlecht\n" + "1,5;1.200,50 €;männlich\n2,5;900,00 €;weiblich\n" * 60
    data = read(text.encode("cp1252"))
    assert (data.X[0].tolist(), data.classes) == ([1.5, 1200.5], ("männlich", "weiblich"))


@pytest.mark.parametrize("word", ["oops", "inf"])
def test_a_stray_word_among_class_numbers_is_no_class(read, word):
    data = read(rows_of(lambda i: [i / 7, i / 9, word if i == 7 else i % 2]))
    assert data.classes == (0, 1)
    assert data.notes[-1] == f"1 row skipped for text such as “{word}” in “x₃”: 8."


def test_a_count_among_measurements_is_not_taken_for_a_label(read):
    assert read(rows_of(lambda i: [800 + 13 * i, i % 5 + 1, 9_000 + i * i]), labelled=True).y is None


@pytest.mark.parametrize("gap", ["", "NA", "?", "-", "oops"])
def test_gaps_and_one_letter_labels_far_down_a_file(read, gap):
    data = read(rows_of(lambda i: [gap if i == 900 else i / 8, i * i, "+-"[i % 2]], 1_000))
    kept = np.delete(np.arange(1_000), 900)
    assert np.array_equal(data.X[:, 0], kept / 8)
    assert np.array_equal(data.codes, 1 - kept % 2)
    assert np.array_equal(data.row_numbers, kept + 1)


def test_uneven_rows_far_down_a_file_keep_their_numbers(read):
    short = (7_000, 7_001, 19_999)
    data = read(rows_of(lambda i: [i / 8] if i in short else [i / 8, i * i, '"a\nb"' if i % 999 else "c"], 20_000))
    kept = np.delete(np.arange(20_000), short)
    assert np.array_equal(data.X[:, 0], kept / 8)
    assert np.array_equal(data.row_numbers, kept + 1)


def test_a_point_in_a_word_says_nothing_of_the_decimal_mark(read):
    with pytest.raises(OptionError, match="could be"):
        read("a;b\n1.234;7\nn.a.;8\n2.345;9\n")


def test_a_classifier_permits_a_weaker_guess(read):
    text = "a,b,c\n1.5,2,4\n2.5,3,2\n3.5,5,4\n4.5,7,2\n"
    assert read(text).y is None
    data = read(text, labelled=True)
    assert data.classes == (2, 4)
    assert "The label is “c”." in data.notes


def test_options(read):
    data = read(CLEAN, label=3, columns=["MASS", "1"], classes=["dog"])
    assert data.X.tolist() == [[30, -2.25], [6, 4]]
    assert data.row_numbers.tolist() == [2, 4]
    assert read(CLEAN, label="none").y is None
    assert read("1,2\n3,4\n", header=True).columns == ["1", "2"]
    assert list(read(FORMS["R row names"]).row_names) == ["r0", "r1", "r2", "r3"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        ("a,b\nx,y\nz,w\n", {}, "no column of numbers"),
        (CLEAN.replace("0.5,4", "0,5,4"), {}, "Row 3 has 4 cells"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", {}, "header has 2 names"),
        ("a,b\n1,5,2\n1,6,4\n", {}, "header has 2 names"),
        (CLEAN.replace("30,dog", '30,"dog'), {}, "never closed"),
        (CLEAN + BODY * 100 + '1,2,"cat\n' + BODY, {}, "never closed"),
        ("x,y\n1,2\n3,4,5\n6,7,8\n", {}, "header has 2 names"),
        ("+1 1:0.5 2:0.3\n-1 1:x\n", {}, "Row 2 is not a label"),
        ("<!DOCTYPE html>\n<html>", {}, "web page"),
        (bytes(range(256)) * 4, {}, "not a table"),
        ("a,b\n1,\n,2\n", {}, "No row is complete"),
        (CLEAN, {"label": "colour"}, "no column “colour”"),
        (CLEAN, {"columns": [0]}, "from 1 to 3"),
        (CLEAN, {"columns": ["kind"]}, "no numbers"),
        (CLEAN, {"columns": [1], "label": 1}, "both"),
        (CLEAN, {"sheet": 1}, "not a workbook"),
        (CLEAN, {"decimal": "dot"}, "point"),
    ],
    ids=lambda value: ascii(value)[:25],
)
def test_refusals_name_the_cause(read, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **options)


def test_a_short_row_between_spaces_is_not_shifted(read):
    data = read("a b c\n1.5 2 3\n4 6\n7 8 9\n", columns=["a", "b"])
    assert data.row_numbers.tolist() == [1, 3]


def test_mixed_separators_are_pointed_out(read):
    assert any("same separator" in note for note in read("1.5 2.5 3.5;1\n4.5 5.5 6.5;2\n").notes)


def test_sparse_arff(read):
    top = "@relation s\n@attribute a real\n@attribute b real\n@attribute c {n,y}\n@data\n"
    data = read(top + "{1 2.5, 2 y}\n{0 1}\n")
    assert (data.X.tolist(), data.y.tolist()) == ([[0, 2.5], [1, 0]], ["y", "n"])


def test_pasted_cells_can_be_previewed_and_rearranged():
    table = table_from_text(CLEAN.replace(",", "\t").replace("\n", "\r\n"))
    assert table.column_names(True) == ["len", "mass", "kind"]
    assert table.preview(True, 1) == [["1.5", "1200", "cat"]]
    assert table.preview(False, 1) == [["len", "mass", "kind"]]
    assert guess_layout(table) == Layout(True, (0, 1), 2)
    assert to_dataset(table, Layout(True, (1,), None)).X.ravel().tolist() == [1200, 30, 4500.5, 6]


def test_importing_is_cheap():
    code = "import sys, linviz.data.reading as r; r.load('iris', columns=[1, 2]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"pandas", "charset_normalizer", "python_calamine"}.isdisjoint(modules.split())


@pytest.mark.parametrize("header", ["name\ta\tb\tclass\n", ""])
def test_numbered_names_between_tabs_stay_whole(tmp_path, header):
    rows = "".join(f"plant {i}\t{i}.5\t{i * i}.25\tgroup {i % 2}\n" for i in range(12))
    (tmp_path / "t.tsv").write_text(header + rows)
    data = load(tmp_path / "t.tsv")
    assert (data.X[3].tolist(), data.classes) == ([3.5, 9.25], ("group 0", "group 1"))
