"""Numbers in captions come from the runs. What the captions say in words is held to the runs here."""

import re
from functools import cache

import numpy as np
import pytest

from linviz.document.captions import UNKNOWN, caption_text, filled, unknown_names
from linviz.document.demo import PARTS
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


def test_there_are_fourteen():
    assert len(LESSONS) == len({lesson.title for lesson in LESSONS.values()}) == 14


@pytest.mark.parametrize("name", LESSONS)
def test_every_stop_has_its_step_views_numbers_and_question(name):
    assert 1 <= LESSONS[name].cover <= len(staged(name))
    for stop, stage in staged(name):
        assert stop.demo.step <= stage.run.known
        for slot in SLOTS:
            assert getattr(stop.demo.look, slot) in ("auto", stage.views[slot].name)
        assert stop.caption and stop.notes and (stop.headline or stop.question) and set(stop.parts) <= set(PARTS)
        assert (posed(stop, stage) is not None) == bool(stop.question) == bool(stop.explanation)
        for text in stop.texts:
            caption = filled(text, stop.demo, stage)
            assert len(re.sub(r"\\[a-z]+|[${}]", "", caption)) <= 200 and UNKNOWN not in caption
            assert not unknown_names(text, stage)
            for piece, is_mathematics in pieces(caption):  # what is not understood would be shown with its backslash
                shown = repr(read_tex(piece)).replace("\\u", "") if is_mathematics else piece
                assert not {"\\", "$", "{"} & set(shown)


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
    _, uncentred, centred, grams, _, standardised, _ = states("centre-and-standardise")
    assert uncentred.angle > 80 and uncentred.weights[0] > 0.99
    assert abs(centred.weights[1]) > 0.99 and abs(grams.weights[0]) > 0.999
    assert np.allclose(standardised.weights, 0.5**0.5)
    in_kilograms = staged("centre-and-standardise")[3][0].demo.data.X / (1000, 1)
    assert abs(np.linalg.eigh(np.cov(in_kilograms.T))[1][1, -1]) > 0.99


def test_the_covariance_is_that_of_the_captions():
    first, *_, near, found, _, last = states("covariance")
    assert first.covariance.times_each(np.eye(2)).tolist() == [[5, 2], [2, 2]]
    assert np.allclose(near.weights * 65**0.5, (7, 4)) and found.axis_done
    assert np.allclose(last.variances, (6, 1))


def test_the_biplot_reads_as_told():
    data, (size, bill) = staged("biplot")[0][0].demo.data, states("biplot")[0].components
    assert np.corrcoef(data.X.T)[3, :3].round(2).tolist() == [0.6, -0.47, 0.87]
    assert (size[2:] > 0.5).all() and (bill[:2] > 0.5).all() and (np.abs(bill[2:]) < 0.1).all()
    gentoo = data.codes == data.classes.index("Gentoo")
    means = [data.X[rows].mean(axis=0) for rows in (gentoo, ~gentoo)]
    assert [(round(mean[3] / 1000, 1), round(mean[1])) for mean in means] == [(5.1, 15), (3.7, 18)]


def test_two_points_hold_the_margin_and_kernels_bend_it():
    runs = [stage.run for _, stage in staged("margins-and-kernels")]
    line, supports = runs[0].model(runs[0][-1]), [np.flatnonzero(runs[at].result()["alphas"]) for at in (1, 3, 4)]
    assert np.abs(line.scores(runs[0].data.X)).argmin() == 7 and supports[0].tolist() == [7, 8]
    assert 2 / np.linalg.norm(runs[1].model(runs[1][-1]).weights) == pytest.approx(5**0.5)
    assert len(supports[1]) <= 5 and len(supports[2]) > 15
    assert errors("margins-and-kernels")[-2:] == [0, 0]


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


def test_a_wider_gap_has_a_lower_bound_and_the_errors_jump():
    stages = [stage for _, stage in staged("why-it-stops")]
    narrow, wide = stages[4].views["main"], stages[5].views["left"]
    assert wide.margin.gamma > narrow.margin.gamma
    assert wide.run.known <= wide.bound < narrow.run.known <= narrow.bound
    assert [narrow.run.model(state).errors for state in narrow.run[2:6]] == [1, 5, 1, 5]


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
    _, circle, in_a_row, pairs, _, _, kesler = errors("many-classes")
    assert circle == pairs == kesler == 0 and in_a_row > 20
    assert states("many-classes")[5].event == "update"
