"""Numbers in captions come from the runs. What the captions say in words is held to the runs here."""

import re
from functools import cache

import numpy as np
import pytest

from linviz.document.captions import UNKNOWN, caption_text, unknown_names
from linviz.document.lessons import shipped_lessons
from linviz.document.questions import posed
from linviz.document.saving import open_demo, save_demo
from linviz.document.staging import final_stage
from linviz.typesetting.tex import pieces, read_tex
from linviz.views.look import SLOTS

LESSONS = {lesson.name: lesson for lesson in shipped_lessons()}


@cache
def staged(name):
    return [(stop, final_stage(stop.demo)) for stop in LESSONS[name].demo().stops]


def states(name):
    return [stage.moment(stop.demo.step).state for stop, stage in staged(name)]


def errors(name):
    return [stage.run.stepper.errors(state) for (_, stage), state in zip(staged(name), states(name), strict=True)]


def test_there_are_eleven():
    assert len(LESSONS) == len({lesson.title for lesson in LESSONS.values()}) == 11


@pytest.mark.parametrize("name", LESSONS)
def test_every_stop_has_its_step_views_numbers_and_question(name):
    assert 1 <= LESSONS[name].cover <= len(staged(name))
    for stop, stage in staged(name):
        assert stop.demo.step <= stage.run.known
        for slot in SLOTS:
            assert getattr(stop.demo.look, slot) in ("auto", stage.views[slot].name)
        caption = caption_text(stop, stage)
        assert 0 < len(re.sub(r"\\[a-z]+|[${}]", "", caption)) <= 200 and UNKNOWN not in caption
        assert not unknown_names(stop.caption, stage)
        for piece, is_mathematics in pieces(caption):  # what is not understood would be shown with its backslash
            assert not {"\\", "$", "{"} & set(repr(read_tex(piece)).replace("\\u", "") if is_mathematics else piece)
        assert (posed(stop, stage) is not None) == bool(stop.question)


def test_a_lesson_survives_as_one_file(tmp_path):
    save_demo(LESSONS["augment-and-flip"].demo(), tmp_path / "lesson.linviz")
    stops = open_demo(tmp_path / "lesson.linviz").stops
    captions = [caption_text(stop, final_stage(stop.demo)) for stop in stops]
    assert captions == [caption_text(*pair) for pair in staged("augment-and-flip")]


def test_the_axis_turns_from_a_poor_start_to_the_top():
    _, start, _, climbing, higher, top = states("turning-axis")
    assert 5 * start.variance < climbing.variance < higher.variance < top.variance
    assert top.outcome == "converged"


def test_the_mean_and_the_units_mislead():
    _, uncentred, centred, grams, _, standardised = states("centre-and-standardise")
    assert uncentred.angle > 80 and uncentred.weights[0] > 0.99
    assert abs(centred.weights[1]) > 0.99 and abs(grams.weights[0]) > 0.999
    assert np.allclose(standardised.weights, 0.5**0.5)


def test_deflation_follows_a_finished_axis():
    first, deflated, _, second, length, squashed, last = states("deflation")
    assert first.axis_done and length.axis_done
    assert deflated.event == squashed.event == "deflate"
    assert deflated.covariance.variance(first.weights) == pytest.approx(0, abs=1e-6)
    assert first.weights @ second.weights == pytest.approx(0, abs=1e-6)
    assert last.outcome == "converged"


def test_the_recipe_fails_as_told():
    works, _, tiny, flat, iris, cured = states("textbook-recipe")
    assert works.outcome == cured.outcome == "converged" and np.allclose(works.weights, cured.weights, atol=1e-4)
    assert tiny.updates == 1 and tiny.angle > 45
    assert np.allclose(flat.weights, staged("textbook-recipe")[3][1].run.stepper.starts[1])
    assert max(verdict.angle for verdict in iris.results) > 1


def test_ten_axes_of_the_digits():
    last = states("digits")[-1]
    assert np.allclose(last.components @ last.components.T, np.eye(10))
    assert (np.diff(last.variances) < 0).all()


def test_the_pencil_gets_the_same_numbers():
    run = staged("first-perceptron")[0][1].run
    assert [(state.sample, state.weights.tolist()) for state in run[1:]] == [
        (0, [1, 1, 2]),
        (1, [0, -1, 3]),
        (3, [1, -3, 2]),
    ]
    assert run.stepper.model(run[2]).wrong.tolist() == [False, False, False, True, True]


def test_a_bias_is_needed_and_then_enough():
    assert staged("augment-and-flip")[0][1].run.stepper.separation.impossible
    flipped = states("augment-and-flip")[2]
    assert sorted(
        np.sign(staged("augment-and-flip")[2][1].run.stepper.space.signed_scores(flipped.weights[None])[0])
    ) == [0, 1, 1, 1]
    assert errors("augment-and-flip")[-1] == 0


def test_a_wider_gap_has_a_lower_bound_and_the_curve_is_in_view():
    narrow, wide = (stage.views["left"] for _, stage in staged("why-it-stops")[-2:])
    assert wide.margin.gamma > narrow.margin.gamma
    assert wide.run.known <= wide.bound < narrow.run.known <= narrow.bound
    stop, stage = staged("why-it-stops")[3]
    distances, (_, right, bottom, top) = narrow.distances(stage.overview.weights), stop.demo.look.zoom
    assert bottom < distances.min() < distances.max() < top and stage.run.known < right


def test_xor_goes_round_and_the_remedies_help():
    run = staged("no-line")[0][1].run
    assert [state.sample for state in run[1:5]] == [0, 1, 2, 3] and not run[4].weights.any()
    *_, restless, pocket, lifted = errors("no-line")
    assert restless > pocket > lifted == 0


def test_the_far_group_misleads_only_squares_and_bells():
    perceptron, _, squares, logistic, _, _, bells = errors("criteria")
    assert perceptron == logistic == 0 and min(squares, bells) > 1
    run = staged("criteria")[5][1].run
    normal, between = run[-1].weights[1:], np.diff(run.stepper.means, axis=0)[0]
    assert normal @ between < 0.8 * np.linalg.norm(normal) * np.linalg.norm(between)
    assert run.stepper.priors[0] == 0.5  # so the boundary is where the bells themselves are equally high


def test_only_one_against_the_rest_fails_on_a_row():
    _, circle, in_a_row, pairs, _, kesler = errors("many-classes")
    assert circle == pairs == kesler == 0 and in_a_row > 20
    assert states("many-classes")[4].event == "update"
