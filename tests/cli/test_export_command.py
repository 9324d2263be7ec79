import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

import linviz
from linviz.cli import main
from linviz.data.builtin import dozen
from linviz.data.dataset import Dataset
from linviz.debug.rules import template
from linviz.document.demo import Demo, Stop
from linviz.document.pinning import pinned
from linviz.document.saving import open_demo, save_demo
from linviz.errors import Cancelled, unwatched
from linviz.export.film import Film
from linviz.export.request import Options, Steps
from linviz.export.shots import stop_shots
from linviz.export.writing import export
from linviz.ui.export.painter import QtPainter

BY_HAND = Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), linviz.Perceptron())  # seven corrections


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    save_demo(BY_HAND, tmp_path / "hand.linviz")
    return tmp_path


def run(words):
    assert main(["export", *words.split()]) == 0


def pages(name):
    return subprocess.check_output(["pdftotext", "-layout", name, "-"], encoding="utf-8").split("\f")[:-1]


def test_it_needs_no_display():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    bare["PYTHONPATH"] = os.pathsep.join(sys.path)
    words = "-m linviz export pca iris --layout all --theme dark --scale 0.5 -o a.png"
    done = subprocess.run([sys.executable, *words.split()], env=bare, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    with Image.open("a.png") as picture:
        assert picture.size == (480, 270) and picture.getpixel((0, 0)) == (0x1C, 0x1F, 0x29)


@pytest.mark.parametrize("name", linviz.ALGORITHMS)
def test_every_algorithm_makes_a_page_for_each_step(name, folder):
    run(f"{name} --steps 0:1 --layout all -o a.pdf")
    assert len(re.findall(rb"/Type /Page\b", (folder / "a.pdf").read_bytes())) == 2


def test_an_svg_is_vectors_and_keeps_names_as_text(folder):
    X = np.random.default_rng(0).normal(size=(3500, 2))
    export(
        Demo(Dataset.of(X, columns=["<b>&\x01", "y"]), linviz.PCA()), folder / "a.svg", Options(), painter=QtPainter()
    )
    tags = [(element.tag.split("}")[1], element.text) for element in ElementTree.parse("a.svg").iter()]
    assert "image" not in dict(tags) and sum(tag == "path" for tag, _ in tags) > 3400
    assert any(tag == "text" and text.startswith("<b>&") for tag, text in tags)


def test_pinned_runs_are_drawn(folder):
    demo = replace(pinned(BY_HAND)[0], algorithm=linviz.Perceptron(start=(0, 1, -2)), step=3)
    export(demo, folder / "a.svg", Options(), painter=QtPainter())
    assert "A" in [element.text for element in ElementTree.parse("a.svg").iter()]


@needs("pdftotext")
def test_a_worksheet_is_blank_and_its_key_has_the_answers():
    run("hand.linviz --steps 6:99 --worksheet -o a.pdf")
    (sheet,), (key,) = pages("a.pdf"), pages("a-key.pdf")
    assert "(4, 3)" in sheet and sheet.count("Given") == 1 and "Step 7" in sheet and "____" in sheet
    assert "= −3" not in sheet and "Answer key" not in sheet
    assert "Answer key" in key and "= −3" in " ".join(key.split())  # the last b


@needs("pdftotext")
def test_a_worksheet_of_ones_own_code_supplies_each_change(folder):
    (folder / "rule.py").write_text(template("classifier"))
    run("rule.py --steps 1:2 --worksheet -o a.pdf")
    (sheet,) = pages("a.pdf")
    assert "Step 2" in sheet and sheet.count("Given") == 2 and "____" in sheet and "def " not in sheet


def test_a_key_replaces_only_the_key_of_its_own_worksheet(folder, capsys):
    (folder / "a-key.pdf").write_text("Mine")
    assert main(["export", "hand.linviz", "--worksheet", "-o", "a.pdf"]) == 2
    assert "a-key.pdf" in capsys.readouterr().err and (folder / "a-key.pdf").read_text() == "Mine"
    assert not (folder / "a.pdf").exists()
    for _ in range(2):
        run("hand.linviz --steps 1 --worksheet -o b.pdf")


@needs("pdftotext")
def test_a_lesson_has_a_page_for_each_stop(folder):
    stops = (Stop(replace(BY_HAND, step=1), "Look", "point"), Stop(replace(BY_HAND, step=7), "Took {updates} steps"))
    save_demo(replace(BY_HAND, stops=stops), folder / "lesson.linviz")
    run("lesson.linviz -o a.pdf")
    asking, answering, telling = pages("a.pdf")
    assert "Point 3" not in asking and "Point 3 is corrected next" in answering
    assert "Which point" in asking and "Took 7 steps" in telling
    run("lesson.linviz --worksheet -o a.pdf")
    (sheet,), (key,) = pages("a.pdf"), pages("a-key.pdf")
    assert "Which point" in sheet and "Took" not in sheet and "Point 3 is corrected next" in key


def test_a_gif_is_tweened_and_ends_on_the_last_step():
    run("hand.linviz --steps 2:4 --scale 0.5 -o a.gif")
    run("hand.linviz --steps 4 --scale 0.5 -o a.png")
    with Image.open("a.gif") as film, Image.open("a.png") as still:
        frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(film)]
        assert film.info["loop"] == 0 and len({frame.tobytes() for frame in frames}) > 15
        assert np.abs(frames[-1] - np.asarray(still)).mean() < 0.3 and frames[-1][0, 0].tolist() == [255] * 3


def test_a_lessons_film_plays_the_steps_between_its_stops():
    lesson = replace(BY_HAND, stops=(Stop(replace(BY_HAND, step=2)), Stop(replace(BY_HAND, step=7))))
    frames = Film.of(stop_shots(lesson, unwatched), Options(), "gif", None, unwatched).frames
    assert list(dict.fromkeys(frame.shot.demo.step for frame in frames)) == [2, 3, 4, 5, 6, 7]


@needs("ffprobe")
def test_an_mp4_is_h264_with_even_sides():
    run("hand.linviz --steps 0:1 --scale 0.33 -o a.mp4")
    asked = "ffprobe -v error -of csv=p=0 -show_entries stream=codec_name,width,height,pix_fmt a.mp4"
    assert subprocess.check_output(asked.split(), text=True).strip() == "h264,316,178,yuv420p"


def test_a_demo_keeps_its_options_and_step(folder):
    run("perceptron --set rate=0.5 --steps 4 -o a.linviz")
    demo = open_demo(folder / "a.linviz")
    assert (demo.algorithm.rate, demo.step) == (0.5, 4)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pca -o a.jpg", "must end in"),
        ("pca -o nowhere/a.png", "Could not write"),
        ("pca --steps 5:2 -o old.csv", "backward"),
        ("pca --steps 1-2 -o old.csv", "whole numbers"),
        ("hand.linviz --steps 8: -o old.csv", "ends at step 7"),
        ("hand.linviz --table scores -o old.csv", "Only PCA"),
        ("hand.linviz --set rate=2 -o old.csv", "own options"),
        ("pca --table scores --steps 1 -o old.csv", "No axis"),
        ("pca old.csv -o old.csv", "data file itself"),
        ("pca --scale 0 -o a.png", "scale must be"),
        ("pca --worksheet -o a.png", "no meaning"),
        ("perceptron xor --set max_epochs=1e9 -o a.pdf", "Choose a range"),
        ("pca -o a.mp4", "imageio-ffmpeg"),
    ],
)
def test_a_refusal_is_one_line_and_touches_nothing(words, cause, folder, capsys, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    (folder / "old.csv").write_text("1,2\n3,5\n")
    assert main(["export", *words.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert (
        sorted(path.name for path in folder.iterdir()) == ["hand.linviz", "old.csv"]
        and (folder / "old.csv").read_text() == "1,2\n3,5\n"
    )


@pytest.mark.parametrize("kind", ["pdf", "gif", "csv", pytest.param("mp4", marks=needs("ffmpeg"))])
def test_cancelling_halfway_keeps_the_old_file(kind, folder):
    def cancel(fraction):
        if fraction > 0.1:
            raise Cancelled

    (old := folder / f"old.{kind}").write_text("precious")
    with pytest.raises(Cancelled):
        export(BY_HAND, old, Options(scale=0.2), Steps(0, 3), progress=cancel, painter=QtPainter())
    assert old.read_text() == "precious" and len(list(folder.iterdir())) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in for ffmpeg is a shell script")
def test_a_failing_ffmpeg_is_quoted(folder, monkeypatch, capsys):
    (folder / "ffmpeg").write_text("#!/bin/sh\necho Unknown encoder libx264 >&2\nexit 1\n")
    (folder / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    assert main(["export", "hand.linviz", "-o", "a.mp4"]) == 2
    assert "Unknown encoder" in capsys.readouterr().err and len(list(folder.iterdir())) == 2


@needs("pdftotext")
@pytest.mark.parametrize(
    ("style", "line"),
    [
        ("wb", "if y (w · x + b) ≤ 0"),
        ("theta", "if y (θ · x + θ₀) ≤ 0"),
        ("augmented", "if y (w · x) ≤ 0"),
        ("error", "w ← w + η (t − ŷ) x"),
        ("flipped", "if w · z ≤ 0"),
    ],
)
def test_slides_and_worksheets_follow_the_notation(folder, style, line):
    run(f"hand.linviz --steps 3 --notation {style} -o a.pdf")
    run(f"hand.linviz --steps 3 --notation {style} --worksheet -o b.pdf")
    assert all(line in " ".join(pages(name)[0].split()) for name in ("a.pdf", "b.pdf"))
    run(f"perceptron --notation {style} -o a.linviz")
    assert open_demo(folder / "a.linviz").look.notation == style


def test_an_unknown_notation_is_refused(capsys):
    assert main(["export", "hand.linviz", "--notation", "auto", "-o", "a.png"]) == 2
    assert "--notation must be wb or theta or" in capsys.readouterr().err


def test_a_films_words_keep_to_its_frames():
    demo = Demo(dozen(), linviz.Perceptron())
    stops = Stop(replace(demo, step=1), "One."), Stop(replace(demo, step=3, between_beats=True), "Three.")
    shots = stop_shots(replace(demo, stops=stops), unwatched)
    frames = Film.of(shots, Options(), "gif", None, unwatched).frames
    slides = (frame.shot.slide(False, frame.t) for frame in frames)
    assert list(dict.fromkeys((slide.headline, slide.caption) for slide in slides)) == [
        ("", "One."),
        ("Point 7 is on the wrong side", "Its label is +1, but its score is −3."),
        ("Point 7 pulls on the line", "Its score rises from −3 to 6."),
        ("The line swung past point 7", "Its score rose from −3 to 6."),
        ("", "Three."),
    ]
