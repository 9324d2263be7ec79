from dataclasses import replace

import numpy as np
import pytest

from linviz.algorithms import ALGORITHMS, named
from linviz.data.dataset import Dataset
from linviz.document.captions import caption_text, quantities, unknown_names
from linviz.document.demo import END, Demo, Stop
from linviz.document.questions import posed
from linviz.document.staging import bare_stage, final_stage
from linviz.errors import InputError
from linviz.views.look import Look

THREE = Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), named("perceptron"))
LINE = Demo(Dataset.of([[0, 0], [4, 3], [8, 6]]), named("pca").changed({"start": [1, 0]}))


def read(demo, caption, step=0):
    return caption_text(Stop(replace(demo, step=step), caption), final_stage(demo))


def ask(demo, question, step, **look):
    demo = replace(demo, step=step, look=Look(**look))
    return posed(Stop(demo, "", question), final_stage(demo))


def test_numbers_are_those_of_the_stop_and_of_the_end():
    caption = "{updates} of {final_updates}: point {point}, {weights} {bias}, {errors} of {rows}; {final_boundary}"
    assert read(THREE, caption, 2) == "2 of 7: point 3, (2, 2) 0, 1 of 3; 1 x₁ + 1 x₂ = 3"
    assert read(THREE, "{weights}", END) == read(THREE, "{weights}", 999) == "(1, 1)"
    assert read(LINE, "{variance} {share} {angle} {final_kept}", 1) == "10.7 64% 36.9° 100%"


def test_the_bound_is_the_proofs():
    # The widest separator of z = (1, 1) and (−1, 1) is (0, 1), so γ = 1 and β² = 2.
    demo = Demo(Dataset.of([[1], [-1]], [1, -1]), named("perceptron"), look=Look(left="proof"))
    assert read(demo, "{bound}") == "2"


@pytest.mark.parametrize(
    "text", ["{updates.__class__}", "{updates!r:>9}", "{0} {} {{ }", "{nothing}", "{x[0]} \\1 <b>"]
)
def test_anything_else_in_braces_is_left_alone(text):
    assert read(THREE, text) == text


def test_unknown_names_are_listed():
    assert unknown_names("{variance} {final_errors} {oops} {oops}", final_stage(THREE)) == ["variance", "oops"]


def test_a_stop_with_no_run_keeps_its_words():
    assert caption_text(Stop(THREE, "Draw."), bare_stage(THREE, InputError("No points."))) == "Draw."


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_name_has_a_value_for_every_algorithm(name):
    demo = Demo.example(named(name))
    stage = final_stage(demo)
    caption = " ".join(f"{{{name}}} {{final_{name}}}" for name in quantities(stage))
    assert "{" not in caption_text(Stop(demo, caption), stage)


def test_a_picked_point_is_checked_against_the_run():
    question = ask(THREE, "point", 4)  # w = (−2, 0, 0) gets rows 1 and 2 wrong
    assert question.answer_step == 5
    assert question.verdict(Look(row=1)).right
    assert "its turn comes later" in question.verdict(Look(row=2)).text
    assert "already on its own side" in question.verdict(Look(row=3)).text
    assert [question.verdict(Look(row=row)).right for row in (0, 2, 3)] == [None, False, False]


def test_an_axis_is_checked_where_its_own_component_ends_and_has_no_sign():
    question = ask(LINE, "end", 1)
    last = question.run[question.answer_step]
    assert last.axis_done and last.epoch == 1 and np.allclose(last.weights, [0.8, 0.6])
    assert question.verdict(Look(guess=(-4, -3))).right
    missed = question.verdict(Look(guess=(1, 0)))
    assert missed.right is False and "36.9°" in missed.text


def test_a_line_is_right_if_it_does_as_well_as_the_run():
    question = ask(THREE, "end", 1)
    assert question.verdict(Look(guess=(-2, 1, 0))).right
    missed = question.verdict(Look(guess=(-3.5, 1, 0)))
    assert missed.right is False and "1 row" in missed.text and "45.0°" in missed.text


@pytest.mark.parametrize(
    ("demo", "question", "step", "look", "reason"),
    [
        (THREE, "point", 7, {}, "has ended"),
        (THREE, "end", END, {}, "has ended"),
        (THREE, "point", 1, {"main": "errors"}, "needs the points"),
        (THREE, "riddle", 1, {}, "does not know"),
        (LINE, "point", 1, {}, "single point"),
        (Demo.example(named("kesler")), "end", 0, {}, "two-class"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(demo, question, step, look, reason):
    with pytest.raises(InputError, match=reason):
        ask(demo, question, step, **look)


def test_numbers_go_into_mathematics_and_leave_its_own_braces_alone():
    caption = r"$w_{step} = {weights} \text{rows} \frac{{errors}}{m}$ for {rows} {typo}"
    assert read(THREE, caption, 2) == r"$w_{step} = \text{(2, 2)} \text{rows} \frac{\text{1}}{m}$ for 3 {typo}"
    assert unknown_names(caption, final_stage(THREE)) == ["typo"]


@pytest.mark.parametrize(("notation", "weights"), [("theta", "(2, 2)"), ("augmented", "(0, 2, 2)")])
def test_the_weights_are_those_that_the_notation_calls_w(notation, weights):
    assert read(replace(THREE, look=Look(notation=notation)), "{weights}", 2) == weights
