"""Every way in has the same limits, and names the one that was passed."""

import numpy as np
import pytest

import linviz
from linviz.data import edits, limits
from linviz.data.reading import table_from_text
from linviz.document import archive, saving
from linviz.document.demo import Demo


def as_csv(X):
    return "\n".join(",".join(f"{value:.6f}" for value in row) for row in X)


def unchecked(X):
    return linviz.Dataset(X, [f"c{j}" for j in range(X.shape[1])])


def from_a_file(X, folder):
    (folder / "data.csv").write_text(as_csv(X))
    linviz.load(folder / "data.csv")


def from_npy(X, folder):
    np.save(folder / "data.npy", X)
    linviz.load(folder / "data.npy")


def from_a_demo(X, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saving, "check_size", lambda *sizes, **more: None)
        saving.save_demo(Demo(unchecked(X), linviz.PCA()), folder / "demo.linviz")
    saving.open_demo(folder / "demo.linviz")


WAYS = {
    "file": from_a_file,
    "npy": from_npy,
    "demo": from_a_demo,
    "paste": lambda X, folder: table_from_text(as_csv(X)),
    "array": lambda X, folder: linviz.PCA().run(X),
    "lists": lambda X, folder: linviz.Dataset.of(X.tolist()),
    "data set": lambda X, folder: linviz.PCA().run(unchecked(X)),
    "replay": lambda X, folder: linviz.replay(X[:1], X),
    "drawing": lambda X, folder: edits.add(unchecked(X[1:]), X[:1], None),
    "saving": lambda X, folder: saving.save_demo(Demo(unchecked(X), linviz.PCA()), folder / "demo.linviz"),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("shape", "limit"), [((5, 700), "500 columns"), ((302, 2), "300 rows")])
def test_the_limit_is_named(tmp_path, monkeypatch, way, shape, limit):
    monkeypatch.setattr(limits, "MAX_ROWS", 300)
    monkeypatch.setattr(limits, "MAX_COLUMNS", 500)
    with pytest.raises(linviz.InputError, match=limit) as refusal:
        WAYS[way](np.random.default_rng(0).random(shape), tmp_path)
    assert "damaged" not in str(refusal.value)


def test_arrays_have_the_limit_on_labels_too():
    with pytest.raises(linviz.InputError, match="10,000 different labels"):
        linviz.Dataset.of(np.zeros(10_001), np.arange(10_001))


def test_a_demo_with_too_much_text_is_neither_saved_nor_opened(tmp_path, monkeypatch):
    demo = Demo(linviz.Dataset.of([1, 2], row_names=["a" * 10**6] * 2), linviz.PCA())
    saving.save_demo(demo, tmp_path / "demo.linviz")
    monkeypatch.setattr(archive, "_MOST_DOCUMENT_BYTES", 10**6)
    with pytest.raises(linviz.InputError, match="more than 1 MB"):
        saving.open_demo(tmp_path / "demo.linviz")
    with pytest.raises(linviz.InputError, match="more than 1 MB"):
        saving.save_demo(demo, tmp_path / "other.linviz")
