"""A demo comes back as it was saved, and no file can do more than be refused."""

import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import linviz
from linviz.data import edits
from linviz.data.generators import SeparableSquare
from linviz.debug.breakpoints import Breakpoint
from linviz.document.changes import with_options
from linviz.document.demo import Demo, Fork, Stop
from linviz.document.pinning import forked
from linviz.document.saving import open_demo, save_demo
from linviz.document.staging import start_run
from linviz.errors import InputError

VERSION_1 = Path(__file__).with_name("version_1.linviz")


def again(demo, folder):
    save_demo(demo, folder / "demo.linviz")
    return open_demo(folder / "demo.linviz")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, change):
    """A copy of the version 1 file with its document changed."""
    parts = members(VERSION_1)
    document = json.loads(parts["demo.json"])
    change(document)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (parts | {"demo.json": json.dumps(document)}).items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("name", linviz.ALGORITHMS)
def test_every_algorithm_reopens_at_the_same_step_with_the_same_numbers(tmp_path, name):
    demo = Demo.example(linviz.ALGORITHMS[name]())
    state = start_run(demo)[:4][-1]
    opened = again(replace(demo, step=state.step), tmp_path)
    assert (opened.step, opened.algorithm, opened.generator) == (state.step, demo.algorithm, demo.generator)
    assert start_run(opened)[opened.step].weights.tobytes() == state.weights.tobytes()


def test_a_fork_reopens_with_its_parent_and_they_share_their_data(tmp_path):
    demo = Demo.example(linviz.Perceptron())
    fork = with_options(forked(demo, run := start_run(demo), run[5]), {"rate": 0.1})
    opened = again(replace(fork, side_by_side=True), tmp_path)
    assert (opened.fork, opened.side_by_side, opened.algorithm) == (Fork("A", 5, 5), True, fork.algorithm)
    assert opened.pins[0].demo.data is opened.data
    assert start_run(opened.pins[0].demo)[5].weights.tolist() == start_run(opened)[0].weights.tolist()


def test_replayed_weights_are_saved_once_as_data(tmp_path):
    weights = [[0, 1], [-1.5, 1], [np.nan, np.inf]]
    run = linviz.replay(weights, [[1], [2]], ["no", "yes"])
    demo = Demo(run.data, run.algorithm, step=1)
    opened = again(replace(demo, stops=(Stop(demo),)), tmp_path)
    np.testing.assert_array_equal([state.weights for state in start_run(opened)], weights)
    assert start_run(opened).outcome == "diverged"
    assert opened.stops[0].demo.algorithm is opened.algorithm


def test_an_empty_drawing_reopens(tmp_path):
    assert again(Demo(edits.blank(), linviz.Perceptron()), tmp_path).data.X.shape == (0, 2)


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "demo.linviz"
    save_demo(Demo.example(linviz.PCA()), path)
    before = path.read_bytes()

    def full_disk(*arguments, **settings):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_demo(Demo.example(linviz.Perceptron()), path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_the_version_1_file_opens_with_everything_in_it():
    demo = open_demo(VERSION_1)
    assert (demo.title, demo.step, demo.side_by_side, demo.look.digits) == ("Forks", 2, True, 5)
    assert (demo.generator, demo.classes) == (SeparableSquare(points=12, seed=3), (1, 0))
    assert demo.breakpoints == (Breakpoint(kind="condition", value="errors < 3"),)
    assert (demo.watches, demo.fork) == (("norm",), Fork("A", 3, 3))
    parent, recorded = (start_run(pin.demo) for pin in demo.pins)
    assert start_run(demo)[0].weights.tolist() == parent[3].weights.tolist()
    assert start_run(demo)[2].weights.tolist() == pytest.approx([1.0, -0.78260824, -0.12343615])
    assert recorded.stepper.own_variables(recorded[1])["corrections (yours)"] == "1"
    (stop,) = demo.stops
    assert (stop.caption, stop.question) == ("The first axis", "end")
    data = stop.demo.data
    assert (data.row_number(2), data.row_names[2], data.image_shape, data.edited) == (5, "c", (1, 2), True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda d: d.update(version=3, demo="of another shape"), "newer linviz"),
        (lambda d: d.update(format="other"), "not a linviz demo"),
        (lambda d: d["demo"].update(step=-5), "impossible"),
        (lambda d: d["demo"].update(data=-1), "damaged"),
        (lambda d: d["demo"]["algorithm"].update(name="os.system"), "no algorithm"),
        (lambda d: d["demo"]["algorithm"]["options"].update(rate=-1), "rate must be"),
        (lambda d: d["demo"]["fork"].update(time=-1), "fork is impossible"),
        (lambda d: d["demo"]["pins"][1].update(name="A"), "misnamed"),
        (lambda d: d["demo"].update(watches=["norm"] * 51), "more than 50"),
        (lambda d: d["data"][0].update(columns=["x"]), "does not add up"),
        (lambda d: d["recordings"][0].update(error_line=999), "error_line"),
    ],
)
def test_a_bad_document_is_refused_with_its_cause(tmp_path, change, words):
    with pytest.raises(InputError, match=words):
        open_demo(rewritten(tmp_path / "bad.linviz", change))


def test_a_pickled_array_is_not_loaded(tmp_path):
    path = rewritten(tmp_path / "bad.linviz", lambda d: d["data"][0].update(X={"$array": "objects.npy"}))
    with zipfile.ZipFile(path, "a") as archive, archive.open("objects.npy", "w") as member:
        np.lib.format.write_array(member, np.array([[{}]]), allow_pickle=True)
    with pytest.raises(InputError, match="damaged"):
        open_demo(path)


def opens(path):
    """Whether it opens. One that does can be saved again, and each of its runs starts or says why not."""
    try:
        demo = open_demo(path)
    except InputError as error:
        assert path.name in str(error) and "\n" not in str(error)
        return False
    save_demo(demo, path)
    for part in (demo, *(item.demo for item in (*demo.pins, *demo.stops))):
        try:
            assert start_run(part)[0].step == 0
        except InputError as error:
            assert "\n" not in str(error)
    return True


def test_cut_or_flipped_bytes_are_refused_or_harmless(tmp_path):
    chance, whole, path = random.Random(1), VERSION_1.read_bytes(), tmp_path / "fuzzed.linviz"
    for end in range(0, len(whole), 197):
        path.write_bytes(whole[:end])
        assert not opens(path)
    for _ in range(150):
        content = bytearray(whole)
        content[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        path.write_bytes(content)
        if opens(path):
            assert open_demo(path).data.X.tolist() == open_demo(VERSION_1).data.X.tolist()


def test_any_value_anywhere_is_refused_or_harmless(tmp_path):
    chance = random.Random(2)
    odd = [None, True, -1, 0, 3, 10**30, 1.5, float("nan"), "", "A", "x\ny", [], [1], ["a"], [[]], {}, {"a": 1}]
    odd += [{"$array": name} for name in members(VERSION_1)]

    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
            yield node, key
            yield from places(node[key])

    def spoil(document):
        node, key = chance.choice(list(places(document)))
        if chance.random() < 0.1:
            del node[key]
        else:
            node[key] = chance.choice(odd)

    opened = [opens(rewritten(tmp_path / "fuzzed.linviz", spoil)) for _ in range(400)]
    assert 20 < sum(opened) < 200
