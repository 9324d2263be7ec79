"""The files of other programs: MATLAB, NumPy, R, SPSS, Stata, LIBSVM, JSON, Weka and Orange."""

import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
import scipy.io
import scipy.sparse

import linviz
from linviz import InputError, load
from linviz.data import limits
from linviz.data.reading import read_table
from linviz.errors import Cancelled

X = np.array([[0.5, 1.234], [-2, 0], [0.1 + 0.2, 7], [4, -1e-7], [3, 2], [1.5, 6]])
Y = np.array([1, -1, 1, -1, 1, -1])
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": Y})
PAIRS = list(zip(X.tolist(), Y.tolist(), strict=True))


def text(content):
    return lambda path: path.write_text(content)


def mat(**arrays):
    return lambda path: scipy.io.savemat(path, arrays, do_compression=True)


def npz(*unnamed, **arrays):
    return lambda path: np.savez_compressed(path, *unnamed, **arrays)


WRITERS = {
    "plain.mat": mat(X=X, y=Y[:, None]),
    "columns.mat": mat(data=X.T, labels=Y, rate=0.1),
    "validation.mat": mat(Xval=np.ones((9, 2)), yval=np.ones(9), X=X, y=Y),
    "struct.mat": mat(course={"fea": scipy.sparse.csc_array(X), "gnd": Y}),
    "vectors.mat": mat(a=X[:, 0], b=X[:, 1], label=Y),
    "octave.mat": text(
        "# Created by Octave 8.4.0\n# name: X\n# type: matrix\n# rows: 6\n# columns: 2\n"
        + "".join(f" {a!r} {b!r}\n" for a, b in X.tolist())
        + "\n\n# name: y\n# type: matrix\n# rows: 1\n# columns: 6\n 1 -1 1 -1 1 -1\n"
    ),
    "plain.npz": npz(X=X, y=Y),
    "unnamed.npz": npz(X, Y),
    "split.npz": npz(x_test=X + 1, y_test=-Y, x_train=X, y_train=Y),
    "frame.rda": lambda path: rdata.write_rda(path, {"points": FRAME}),
    "frame.rds": lambda path: rdata.write_rds(path, FRAME, compression="xz"),
    "list.rda": lambda path: rdata.write_rda(path, {"set": {"x": X, "y": Y.astype(float)}}, compression="bzip2"),
    "frame.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "frame.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "new.dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "rows.libsvm": text("".join(f"{y:+} 1:{a!r}{f' 2:{b!r}' * bool(b)} # row\n" for (a, b), y in PAIRS)),
    "from_zero.txt": text("# made today\n" + "".join(f"{y} qid:1 0:{a!r} 1:{b!r}\n" for (a, b), y in PAIRS)),
    "records.json": text(json.dumps(FRAME.to_dict("records"), indent=1)),
    "lines.jsonl": text("\n".join(map(json.dumps, FRAME.to_dict("records")))),
    "columns.json": text(json.dumps(FRAME.to_dict("list"))),
    "pandas.json": text(json.dumps(FRAME.to_dict())),
    "index.json": text(json.dumps(FRAME.to_dict("index"))),
    "split.json": text(json.dumps(FRAME.to_dict("split"))),
    "arrays.json": text(json.dumps({"about": "points", "X": X.tolist(), "y": Y.tolist()})),
    "nested.json": text(json.dumps({"rows": [{"point": x, "class": y} for x, y in PAIRS]})),
    "lists.json": text(json.dumps([[*x, y] for x, y in PAIRS])),
}


def written(folder, name, writer=None):
    (writer or WRITERS[name])(folder / name)
    return folder / name


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_points(tmp_path, name):
    data = load(written(tmp_path, name), labelled=True)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


ONE_OF_EACH = ["plain.mat", "plain.npz", "frame.rda", "frame.sav", "frame.dta", "rows.libsvm", "records.json"]


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_every_format_can_be_packed_cancelled_damaged_and_too_large(tmp_path, monkeypatch, name):
    content = written(tmp_path, name).read_bytes()
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
        archive.writestr(name, content)
    assert load(tmp_path / "packed.zip", labelled=True).X.tolist() == X.tolist()

    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        load(tmp_path / name, progress=cancel)
    (tmp_path / "cut").write_bytes(content[: len(content) * 2 // 3] + b"::")
    with pytest.raises(InputError):
        load(tmp_path / "cut")
    monkeypatch.setattr(limits, "MAX_CELLS", 11)
    with pytest.raises(InputError, match="11 cells"):
        load(tmp_path / name)


def test_an_array_is_refused_by_its_header_alone(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**5)})
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("X.npy", header.getvalue())
    with pytest.raises(InputError, match="50,000,000 cells"):
        load(tmp_path / "a.npz")
    with pytest.raises(InputError, match="100,000 columns"):
        load(written(tmp_path, "a.svm", text("1 1:2 999999999:1\n")))


def test_several_arrays_are_offered_as_sheets_are(tmp_path):
    path = written(tmp_path, "split.npz")
    assert (read_table(path).sheets, read_table(path).sheet) == (("x_test", "x_train"), "x_train")
    assert "“x_test”" in load(path).notes[0]
    data = load(path, sheet="x_test")
    assert (data.X.tolist(), data.y.tolist()) == ((X + 1).tolist(), (-Y).tolist())


def test_labels_of_another_array_are_not_borrowed_and_measurements_are_no_labels(tmp_path):
    assert load(written(tmp_path, "a.mat", mat(X=X, Xval=X, yval=Y))).y is None
    assert load(written(tmp_path, "b.mat", mat(X=X, y=np.arange(6) / 7))).X.shape == (6, 3)


def test_a_word_for_each_column_is_its_name(tmp_path):
    data = load(written(tmp_path, "a.npz", npz(X=X, target_names=["u", "v"], labels=["len", "mass"], target=Y)))
    assert (data.columns, data.y.tolist()) == (["len", "mass"], Y.tolist())


def test_one_hot_labels_become_class_numbers(tmp_path):
    one_hot = np.eye(3)[[0, 2, 1] * 2]
    np.savetxt(tmp_path / "y.txt", one_hot)
    assert load(written(tmp_path, "a.mat", mat(X=X, Y=one_hot))).y.tolist() == [1, 3, 2] * 2
    assert load(written(tmp_path, "a.npz", npz(X)), labels=tmp_path / "y.txt").y.tolist() == [1, 3, 2] * 2


def test_one_pair_a_row_is_libsvm_unless_it_is_a_time(tmp_path):
    assert load(written(tmp_path, "a", text("1 1:0.5\n-1 2:1.5\n"))).X.tolist() == [[0.5, 0], [0, 1.5]]
    assert load(written(tmp_path, "b", text("7.5 12:30\n8 13:45\n"))).X.tolist() == [[7.5], [8]]


def test_the_classes_that_arff_declares_are_kept(tmp_path):
    content = "@relation r\n@attribute a real\n@attribute k {NA,Na,x}\n@data\n1,NA\n2,Na\n3,x\n4,?\n"
    assert load(written(tmp_path, "a.arff", text(content))).y.tolist() == ["NA", "Na", "x"]


def test_a_stack_of_pictures_keeps_its_shape(tmp_path):
    data = load(written(tmp_path, "a.npz", npz(images=np.arange(120).reshape(6, 5, 4), target=Y)))
    assert (data.X.shape, data.image_shape, data.classes) == ((6, 20), (5, 4), (-1, 1))


def test_value_labels_name_classes_and_leave_answers_as_numbers(tmp_path):
    names = {"label": {1: "ill", -1: "well"}, "a": {3: "often"}}
    pyreadstat.write_sav(FRAME, tmp_path / "a.sav", variable_value_labels=names)
    data = load(tmp_path / "a.sav")
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), ["ill", "well"] * 3)


def test_data_frames_keep_the_names_of_their_columns_and_rows():
    frame = FRAME.set_axis(list("pqrstu")).assign(label=pd.Categorical(["cat", "dog"] * 3))
    for data in (load(frame), linviz.Perceptron().run(frame[["a", "b"]], frame.label).data):
        assert (data.columns, list(data.row_names), data.label) == (["a", "b"], list("pqrstu"), "label")
    assert linviz.PCA().run(FRAME[2:]).data.row_names is None


class Trap:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps(Trap()), "pickle"),
        (gzip.compress(pickle.dumps(Trap())), "pickle"),
        (b"MATLAB 7.3 MAT-file", "-v7"),
        (b"\x89HDF\r\n", "HDF5"),
        (b"PAR1\x15\x00", "Parquet"),
        (b'{"a": "b"}', "no table"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_not_read_is_named(tmp_path, content, cause):
    (tmp_path / "data.bin").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "data.bin")


def test_objects_in_an_archive_of_arrays_are_never_unpickled(tmp_path):
    with pytest.raises(InputError, match="never unpickled"):
        load(written(tmp_path, "a.npz", npz(X=np.array([Trap(), 1], object))))


ARFF = "@relation r\n@attribute 'a\\'s' real % first\n@attribute b real\n@attribute class {'p, q',\"r%\"}\n@data\n"


@pytest.mark.parametrize(
    "rows",
    [
        "1,0,'p, q' % a comment, with 'quotes'\n2,3,\"r%\"\n",
        "1 0 \"p, q\"\n2,\t3 ,'r%'\n",
        "{0 1}\n% a comment\n2,3,'r%'\n",
        "1,0,'p, q', {5}\n{0 2,1 3,2 'r%'}, {0.5}\n",
    ],
)
def test_arff_as_it_is_specified(tmp_path, rows):
    data = load(written(tmp_path, "a.arff", text(ARFF + rows)))
    assert (data.columns, data.X.tolist(), data.y.tolist()) == (["a's", "b"], [[1, 0], [2, 3]], ["p, q", "r%"])
    assert any("weights" in note for note in data.notes) == ("{5}" in rows)


@pytest.mark.parametrize(
    "header",
    [
        "a,m#id,c#k,b,i#z\n",
        "C#a,Cm#id,Dc#k,b,w#z\n",
        "a,id,k,b,z\nnumeric,numeric,categorical,,c\n,meta,class,,weight\n",
    ],
)
def test_oranges_roles_are_followed(tmp_path, header):
    data = load(written(tmp_path, "a.csv", text(header + "1,7,5,2,3.5\n3,9,6,4,1.5\n")))
    assert (data.columns, data.label, data.classes) == (["a", "b"], "k", (5, 6))
