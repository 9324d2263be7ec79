from dataclasses import replace

import numpy as np
import pytest

from linviz.algorithms import ALGORITHMS, named
from linviz.data.dataset import Dataset
from linviz.document.demo import END, PARTS, Demo, Stop
from linviz.document.questions import QUESTIONS, asked_between_beats, posed
from linviz.document.questions.answers import read_numbers
from linviz.document.staging import final_stage
from linviz.errors import InputError, unwatched
from linviz.export.shots import stop_shots
from linviz.views import Look, Viewport
from linviz.views.marks import Points

THREE = Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), named("perceptron"))
LINE = Demo(Dataset.of([[0, 0], [4, 3], [8, 6]]), named("pca").changed({"start": [1, 0]}))


def ask(demo, question, step, **words):
    return posed(Stop(replace(demo, step=step), question=question, **words), final_stage(demo))


def shot_of(demo, step, **parts):
    return stop_shots(replace(demo, stops=(Stop(replace(demo, step=step), **parts),)), unwatched)[0]


@pytest.mark.parametrize(
    "typed",
    ["1.5, -2", "(1.5,−2)", "[1,5; – 2]", "w = (3/2, -2)ᵀ", "1,5 -2", "1,5, -2,0", " +1.50  -4 / 2. ", "15e-1,-2"],
)
def test_a_vector_is_read_however_it_is_written(typed):
    assert read_numbers(typed, 2) == (1.5, -2)


def test_a_comma_means_what_the_answers_size_allows():
    assert read_numbers("1,5", 2) == (1, 5) and read_numbers("1,5", 1) == (1.5,)
    assert read_numbers("1,500", 1) == (1.5,) and read_numbers("1,500", 1, thousands=True) == (1500,)


@pytest.mark.parametrize("typed", ["1", "1,5,2", "1 2 3", "one two", "1/0 2", "nan 1", "1e999 1", "1 2" + " " * 999])
def test_what_cannot_be_read_says_what_to_type(typed):
    with pytest.raises(InputError, match="Type 2 numbers"):
        read_numbers(typed, 2)


@pytest.mark.parametrize(
    ("demo", "question", "step", "right", "wrong"),
    [
        (THREE, "weights", 2, "(2, 2)", "(2, 2.01)"),
        (replace(THREE, look=Look(notation="augmented")), "weights", 2, "0 2 2", "2 2 0"),
        (THREE, "bias", 3, "−1", "1"),
        (THREE, "errors", 4, "2", "1"),
        (THREE, "final_updates", 0, "7", "7,01"),
        (THREE, "final_weights", 1, "1;1", "-1;-1"),
        (THREE, "final_bias", 1, "-6/2", "3"),
        (THREE, "final_errors", 1, "0", "1"),
        (THREE, "point", 1, "Point 3", "2"),
        (THREE, "end", 1, "2 0 2 1", "3.5 0 3.5 1"),
        (LINE, "end", 1, "-4, -3", "1, 0"),
        (LINE, "variance", 1, "10,7", "11"),
        (LINE, "final_variance", 1, "50/3", "25"),
        (LINE, "final_weights", 1, "-4/5 -0.6", "0.8 -0.6"),
    ],
)
def test_the_run_supplies_the_answer(demo, question, step, right, wrong):
    asked = ask(demo, question, step)
    assert [asked.check(typed).right for typed in (right, wrong, " ")] == [True, False, None]


def test_the_working_leads_to_the_answer():
    assert [line.right for line in ask(THREE, "weights", 2).working.formula][1].endswith("(3, 3) − (1, 1) = (2, 2)")
    assert ask(THREE, "errors", 4).working.detail == "They are points 1 and 2."
    assert ask(THREE, "final_updates", 5).working.facts[-1] == ("Step 7, point 3", "w = (1, 1),  b = −3")


def test_a_choice_may_hold_the_runs_numbers():
    words = {"choices": ("{updates}", "{final_updates}"), "correct": 1, "explanation": "Not {updates}."}
    question = ask(THREE, "choice", 2, **words)
    assert question.choices == ("2", "7") and question.explanation == "Not 2."
    assert [question.check(typed).right for typed in ("b", "2", "A)")] == [True, True, False]
    with pytest.raises(InputError, match="from A to B"):
        question.check("C")


@pytest.mark.parametrize(
    ("demo", "question", "step", "words", "reason"),
    [
        (THREE, "weights", 0, {}, "changes no weights"),
        (THREE, "final_updates", END, {}, "has ended"),
        (THREE, "variance", 1, {}, "needs PCA"),
        (LINE, "errors", 1, {}, "needs a classifier"),
        (replace(THREE, look=Look(notation="flipped")), "bias", 1, {}, "no bias apart"),
        (replace(THREE, look=Look(main="errors")), "final_updates", 1, {}, "give the answer away"),
        (THREE, "choice", 1, {"choices": ("Only",), "correct": 0}, "from 2 to 6"),
        (THREE, "choice", 1, {"choices": ("Yes", "No")}, "Mark the choice"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(demo, question, step, words, reason):
    with pytest.raises(InputError, match=reason):
        ask(demo, question, step, **words)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_question_is_refused_or_accepts_its_own_answer(name):
    demo, asked = Demo.example(named(name)), 0
    stage = final_stage(demo)
    for kind in filter(None, QUESTIONS):
        stop = Stop(replace(demo, step=2), question=kind, choices=("Yes", "No"), correct=0)
        try:
            question = posed(stop, stage)
        except InputError:
            continue
        asked += 1
        assert question.between_beats == asked_between_beats(stop) and question.working.headline == question.answer
        assert all(line.left and line.right for line in question.given)
        assert question.key is None or question.check(" ".join(f"{value:.6g}" for value in question.key.values)).right
    assert asked >= 3


def test_an_open_question_gives_nothing_away():
    caption = "{weights}, {errors} wrong, {final_updates} in all"
    shot = shot_of(THREE, 2, caption=caption, question="weights", parts=tuple(PARTS))
    slide, moment = shot.slide(everything=True), shot.moment(1)
    assert slide.headline == "Point 3 is corrected. What is w now?" and slide.caption == "(3, 3), ? wrong, ? in all"
    assert "(2, 2)" not in repr(slide) and list(slide.plots) == ["main"] and "of 7" not in slide.footer[1]
    assert np.array_equal(moment.weights, [1, 3, 3])
    marks = shot.stage.views["main"].marks(moment, Viewport((-1, 5, -1, 5), 400, 400))
    assert [(mark.flagged, mark.flag_label) for mark in marks if isinstance(mark, Points)] == [(None, "")]
    assert shot.answered("2 2").slide().headline == "Right! Now w = (2, 2)."


def test_a_slide_shows_the_parts_that_were_chosen():
    plain = shot_of(THREE, 2, caption="At {step}", notes="Secret").slide()
    assert (plain.headline, plain.caption, list(plain.plots), plain.has_side) == ("", "At 2", ["main"], False)
    assert "Secret" not in repr(plain)
    full = shot_of(THREE, 2, headline="Mine {step}", parts=tuple(PARTS)).slide()
    assert (full.headline, full.remark) == ("Mine 2", "Point 3 is still on the wrong side")
    assert full.story.formula and full.story.facts and full.code and list(full.plots) == ["main", "left"]
    assert not shot_of(THREE, 2, caption="Words", parts=()).slide().plots
    assert shot_of(THREE, 2).slide().headline == "Point 3 is still on the wrong side"
