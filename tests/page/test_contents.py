"""What a page holds, read from its source."""

import json
from dataclasses import replace

import numpy as np
import pytest

import linviz
from linviz.cli import main
from linviz.document import END, Demo, Stop
from linviz.document.pinning import pinned
from linviz.document.saving import save_demo
from linviz.document.staging import final_stage
from linviz.export.homework import as_homework
from linviz.export.page import scenes
from linviz.export.page.sliding import Edges
from linviz.export.page.variants import variants_of
from linviz.export.request import Steps
from linviz.export.shots import stop_shots
from linviz.ui.export.page_artist import PageArtist
from linviz.views import make_view, offered_views
from tests.page.pages import BY_HAND, QUIZ, at, contents_of, lesson_of, write


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


def text_of(contents):
    return json.dumps(contents, ensure_ascii=False)


@pytest.mark.parametrize(
    "demo",
    [
        Demo.example(linviz.Perceptron()),
        Demo.example(linviz.SVM(kernel="rbf")),
        Demo(linviz.load("iris"), linviz.ALGORITHMS["power"](components=2)),
    ],
    ids=["perceptron", "kernel", "pca"],
)
def test_every_view_can_be_recorded(demo):
    stage, artist = final_stage(demo), PageArtist()
    for name in offered_views(stage.run):
        view = make_view(name, stage.run, demo.look, stage.overview)
        for moment in (stage.moment(3, 0.6), stage.moment(END)):
            plot = artist.plot(view, moment, (700, 480), None, None)
            assert len(artist.drawings.drawings.entries[plot.drawing]) > 3, name
    json.dumps(artist.drawings.contents(), allow_nan=False)


def test_a_diverged_run_is_a_page(page):
    write(Demo(BY_HAND.data, linviz.replay([[0, 0, 0], [1e200, 1, 1e300], [np.nan] * 3], BY_HAND.data).algorithm), page)
    assert "The weights are no longer numbers" in text_of(contents_of(page))


def test_a_sample_keeps_the_first_steps_the_last_and_each_fresh_start():
    stage = final_stage(Demo.example(linviz.PCA()))
    steps, second = scenes.sampled(stage, range(stage.run.known + 1), 30), stage.run.epoch_start(2)
    assert len(steps) <= 30 and {0, 1, 2, 3, second - 1, second, stage.run.known} <= set(steps)


def test_a_page_says_what_it_samples_and_holds_only_the_names_it_shows(page, monkeypatch):
    monkeypatch.setattr(scenes, "_MOST_SCENES", 6)
    monkeypatch.setattr(scenes, "_FEWEST_SCENES", 6)
    X = np.random.default_rng(0).normal(size=(5000, 2))
    data = replace(linviz.Dataset.of(X, np.arange(5000) % 2), row_names=[f"name{row}" for row in range(5000)])
    write(Demo(data, linviz.Perceptron(max_epochs=1)), page, Steps(0, 50))
    contents = contents_of(page)
    note = contents["tracks"][0]["note"]
    assert "of the 51 steps" in note and "2,000 of the 5,000 points" in note
    assert text_of(contents).count(": name") == 2000
    markers = [stroke for stroke in contents["strokes"] if contents["styles"][stroke[0]]["kind"] == "markers"]
    assert {"class0", "class1"} <= {
        contents["styles"][stroke[0]].get("fill") for stroke in markers if isinstance(stroke[3], int)
    }


def test_variants_are_the_pins_or_values_of_an_option():
    demo = replace(pinned(BY_HAND)[0], algorithm=linviz.Perceptron(rate=0.5))
    assert [name for name, _ in variants_of(demo, "pins")] == ["rate 0.5", "rate 1"]
    assert [each.algorithm.rate for _, each in variants_of(demo, "rate=0,1; 2")] == [0.1, 2]
    assert len(variants_of(demo, "none")) == 1


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("perceptron --variants rate=1", "2 to 5 values"),
        ("perceptron --variants rate=1,fast", "rate must be"),
        ("perceptron --homework", "a lesson that has questions"),
        ("perceptron --theme dark", "no meaning"),
        ("perceptron --view biplot", "It has data,"),
        ("plain.linviz --homework", "at least one question"),
        ("late.linviz --homework", "stop 1 cannot be asked. The run has ended"),
    ],
)
def test_what_cannot_be_a_page_is_refused(words, said, page, monkeypatch, capsys):
    monkeypatch.chdir(page.parent)
    save_demo(lesson_of(at(0, "No question")), page.with_name("plain.linviz"))
    save_demo(lesson_of(at(END, question="final_updates")), page.with_name("late.linviz"))
    assert main(["export", *words.split(), "-o", page.name]) == 2
    assert said in capsys.readouterr().err and not page.exists()


def test_homework_holds_no_answer_no_later_step_and_no_notes(page):
    notes = write(QUIZ, page, homework=True)
    contents = contents_of(page)
    assert notes == ["Stop 7 gives away the answers to stops 2, 3, 4, 6, so it is left out."]
    shown = contents["tracks"][0]["scenes"]
    assert [(scene["step"], len(scene["frames"])) for scene in shown] == [(step, 1) for step in (0, 0, 1, 4, 0, 0)]
    assert all(
        question.keys() == {"form", "prompt", "how", "count", "choices", "table"} for question in contents["questions"]
    )
    for secret in ("speaker", "Take it away", "of 7", "It took", "misclassified", "Right!", "score:"):
        assert secret not in text_of(contents)


def test_words_at_the_last_step_do_not_tell_which_that_is(page):
    assert not write(lesson_of(QUIZ.stops[1], at(END, "Thank you \ud800", parts=("change",))), page, homework=True)
    last = contents_of(page)["tracks"][0]["scenes"][-1]
    assert (last["step"], last["position"]) == (0, "Stop 2 of 2")


def test_homework_is_the_same_file_whichever_choice_is_right(page):
    def source(correct):
        write(lesson_of(replace(QUIZ.stops[4], correct=correct, explanation=str(correct))), page, homework=True)
        return page.read_bytes()

    assert source(0) == source(1)


CHOICE = at(0, question="choice", choices=("It stops", "It goes on for ever"), correct=0)


@pytest.mark.parametrize(
    ("question", "other", "told"),
    [
        (at(2, question="weights"), at(2), "so it is left out"),
        (at(2, question="weights"), at(1), ""),
        (at(2, question="weights"), at(3, question="weights"), "Ask it of other data"),
        (at(2, question="weights"), at(5, question="weights"), ""),
        (at(2, question="weights"), at(0, "Then $w = (2, 2)$."), "so it is left out"),
        (at(1, question="point"), at(2, question="weights"), "Ask it of other data"),
        (at(2, question="errors"), at(2), "so it is left out"),
        (at(0, question="final_updates"), at(3), ""),
        (at(0, question="final_updates"), at(0, "It takes {final_updates}."), "so it is left out"),
        (at(0, question="final_updates"), at(0, "There are 7 corrections.", parts=()), "so it is left out"),
        (at(0, question="final_updates"), at(1, parts=("plot", "left")), "so it is left out"),
        (at(0, question="final_updates"), at(END, "Thank you.", parts=()), ""),
        (CHOICE, at(1, "As we saw, it stops."), "the words of the right choice"),
    ],
)
def test_the_author_is_told_which_stop_gives_an_answer_away(question, other, told):
    kept, notes = as_homework(stop_shots(lesson_of(question, other), lambda done: None))
    assert told in " ".join(notes) and bool(notes) == bool(told)
    assert len(kept) == 2 - ("left out" in told)


def test_an_axis_that_has_all_but_settled_gives_its_end_away():
    demo = Demo.example(linviz.PCA())
    stops = [Stop(replace(demo, step=step), question=kind) for step, kind in ((1, "end"), (5, ""), (40, ""))]
    _, notes = as_homework(stop_shots(replace(demo, stops=tuple(stops)), lambda done: None))
    assert notes == ["Stop 3 gives away the answer to stop 1, so it is left out."]


def test_a_half_plane_keeps_its_side_when_it_is_made_whole():
    edges = Edges(0, 0, 100, 100)
    corners = np.array(edges.uncut([(0, 0), (50, 0), (0, 50)]))
    assert np.allclose(corners[:2].sum(axis=1), 50) and (corners[2:].sum(axis=1) < -1000).all()
    assert edges.uncut([(0, 0), (100, 0), (100, 100), (0, 100)]) is None
    assert edges.uncut([(0, 50), (60, 60)]) is None
