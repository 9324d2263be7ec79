"""Notes, labels and verdicts, on the runs that would contradict a fixed sentence."""

import numpy as np
import pytest

from linviz import replay
from linviz.algorithms import PCA, Averaged, Perceptron, Pocket
from linviz.data.dataset import Dataset
from linviz.debug.sheets import rows_sheet
from linviz.document.demo import END, Demo, Stop
from linviz.document.questions import posed
from linviz.document.staging import final_stage
from linviz.narration import narrator
from linviz.views.look import Look
from linviz.views.marks import Points
from linviz.views.other_run import can_overlay, other_run_marks
from linviz.views.scatter import BareView
from linviz.views.view import Viewport

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
OR, XOR = Dataset.of(CORNERS, [0, 1, 1, 1]), Dataset.of(CORNERS, [0, 1, 1, 0])
NEEDS_BIAS = Dataset.of([[-1], [1], [2], [3]], [0, 0, 1, 1])
ABOUT_ZERO = Dataset.of([[1], [2], [-1], [-9]], [1, 1, 0, 0])
UPRIGHT = Dataset.of([[7, -3], [7, 3], [6.5, 0], [7.5, 0]])


def blobs(width, gap=4.0):
    codes = np.arange(24) % 2
    return Dataset.of(np.random.default_rng(width).normal(size=(24, width)) + gap * codes[:, None], codes)


class Shown:
    def __init__(self, algorithm, data, view, step=END):
        stage = final_stage(Demo(data, algorithm, look=Look(main=view)))
        self.run, self.view, self.moment = stage.run, stage.views["main"], stage.moment(step)
        assert self.view.name == view
        self.coordinates = self.view.coordinates(self.moment, 1.5)
        self.viewport = Viewport(self.coordinates.box, 600, 400)
        self.marks = self.view.marks(self.moment, self.viewport)
        self.words = {getattr(mark, name, "") for mark in self.marks for name in ("label", "text")}


def ask(algorithm, data, question, main="data"):
    demo = Demo(data, algorithm, look=Look(main=main))
    return posed(Stop(demo, "", question), final_stage(demo))


@pytest.mark.parametrize(
    ("centre", "name", "value"), [(True, "variance", "0.125"), (False, "mean square", "49.1")], ids=["on", "off"]
)
def test_only_centred_data_has_its_variance_measured(centre, name, value):
    pca = PCA(centre=centre)
    shown = Shown(pca, UPRIGHT, "data")
    assert f"has {name} {value}," in shown.view.judge(shown.moment, np.array([1.0, 0]))
    assert f"2 axes keep 100.0% of the {name}" in Shown(pca, UPRIGHT, "reconstruction").words
    assert Shown(pca, UPRIGHT, "scree").coordinates.y_label == name


def test_a_later_axis_can_exceed_its_exact_variance():
    pca = PCA(start=[1, 0.01], max_steps=3)
    shown = Shown(pca, UPRIGHT, "variance")
    assert shown.moment.state.variance > shown.marks[0].xy[0, 1]
    assert shown.marks[0].label == "exact answer"
    assert Shown(pca, UPRIGHT, "variance", 1).marks[0].label == "most there can be"


def test_a_projection_does_not_grow_with_the_length_of_w():
    run = replay([[30, 40], [30, 40]], [[0, 0], [6, 8]])
    shown = Shown(run.algorithm, run.data, "data")
    assert shown.view.describe(shown.moment, 1) == "projection on w: 5"
    assert rows_sheet(run, 1).rows(1, 2) == [(2, pytest.approx(5))]


def test_the_view_does_not_turn_with_a_zero_w():
    frame = Shown(Perceptron(), blobs(4), "across", 0).coordinates
    assert "no boundary" in frame.note and frame.x_label == "first principal axis"
    assert "turns with w" in Shown(Perceptron(), blobs(4), "across", 1).coordinates.note


@pytest.mark.parametrize("rule", [Pocket, Averaged])
def test_the_view_names_the_line_that_it_turns_with(rule):
    shown = Shown(rule(max_epochs=3), blobs(4, 0.5), "across")
    name = narrator(shown.run).model_name
    assert f"turns with the {name}" in shown.coordinates.note and name in shown.coordinates.x_label


def test_a_line_that_gets_every_row_wrong_has_them_all_ringed():
    def flagged(start):
        marks = Shown(Perceptron(start=start), blobs(4), "data", 0).marks
        return next(mark.flagged for mark in marks if isinstance(mark, Points))

    assert flagged(-Perceptron().run(blobs(4))[-1].weights).all()
    assert flagged("zeros") is None


@pytest.mark.parametrize("view", ["data", "3d"])
@pytest.mark.parametrize("share", [0, 0.25])
def test_the_rings_say_nothing_of_held_out_rows(view, share):
    note = Shown(Perceptron(held_out=share), blobs(4), view).coordinates.note
    assert "only those ringed as misclassified are" in note and ("Held-out ones get no ring" in note) == bool(share)


@pytest.mark.parametrize("view", ["data", "margin"])
def test_without_a_bias_the_proof_is_only_of_lines_through_zero(view):
    assert "proof: no line through 0" in Shown(Perceptron(bias=False), NEEDS_BIAS, view).words
    assert "proof that no line exists" in Shown(Perceptron(), XOR, view).words


def test_a_run_that_converges_on_a_tie_is_not_called_impossible():
    weights, margin = (Shown(Perceptron(bias=False, ties="negative"), OR, view) for view in ("weights", "margin"))
    assert weights.run.outcome == "converged"
    assert "No w here has every row strictly on its own side." in weights.coordinates.note
    assert {"No line through 0 clears every point.", "proof: no line clears all"} <= margin.words


def test_without_a_bias_no_one_is_added():
    assert Shown(Perceptron(bias=False), ABOUT_ZERO, "flip", 0).coordinates.note.startswith("Each row is x.")
    assert "on y x as" in Shown(Perceptron(bias=False), ABOUT_ZERO, "margin").coordinates.note


def test_the_flip_names_no_step_that_the_run_lacks():
    shown = Shown(Perceptron(start=[-3, 2]), NEEDS_BIAS, "flip")
    assert len(shown.run) == 1 and "step" not in shown.coordinates.note


def test_a_pinned_run_with_only_a_bias_has_no_boundary():
    shown = Shown(Perceptron(), XOR, "data")

    def words(*weights):
        where = shown.view, shown.moment, shown.viewport
        return other_run_marks(*where, shown.run, shown.run.first_model.with_weights(np.array(weights)), "A", "ink", 0)[
            -1
        ].text

    assert (words(-1.0, 0, 0), words(-100.0, 1, 0)) == ("A has no boundary", "A is out of view")


@pytest.mark.parametrize(
    ("rule", "data", "row", "why"),
    [
        (Perceptron(margin=5, start=[0, 1]), ABOUT_ZERO, 2, "is in the margin, but its turn comes later"),
        (Perceptron(margin=5, start=[0, 1]), ABOUT_ZERO, 4, "was already on its own side"),
        (Perceptron(margin=5, start=[2, 1]), ABOUT_ZERO, 3, "is wrong, but its turn comes later"),
        (Perceptron(ties="negative"), OR, 1, "scores 0, which counts as right for its class"),
        (Perceptron(ties="negative"), OR, 3, "is wrong too, but its turn comes later"),
    ],
)
def test_the_reason_why_a_point_is_not_next_fits_its_score(rule, data, row, why):
    assert ask(rule, data, "point").verdict(Look(row=row)).text.endswith(f"Point {row} {why}.")


def test_no_turn_is_promised_for_a_rule_of_the_user():
    run = replay([[0, 0], [-1, 9], [0, 10]], ABOUT_ZERO.X, ABOUT_ZERO.codes)
    verdict = ask(run.algorithm, run.data, "point").verdict(Look(row=2))
    assert verdict.text == "Point 4 is corrected next. You chose point 2."


@pytest.mark.parametrize("standardise", [False, True])
def test_an_axis_that_is_dragged_along_the_loaded_cloud_is_right(standardise):
    data = Dataset.of([[100, 10], [101, 30], [102, 50]])
    question = ask(PCA(standardise=standardise), data, "end")
    answer = question.predicted(data.X[2], data.X[2], Viewport((0, 1, 0, 1), 600, 400))
    assert question.verdict(Look().changed(answer)).text == "Right! Your axis is 0.0° from where it ends."


def test_a_run_that_ends_at_zero_has_no_line():
    question = ask(Perceptron(), XOR, "end")
    assert not question.run.newest.weights.any()
    assert all("ends with no line" in question.verdict(Look(guess=guess)).text for guess in ("none", (1, 1, 1)))


@pytest.mark.parametrize(
    ("rule", "data", "guess", "ending"),
    [
        (Perceptron(lift=True), XOR, (1, 1, 1, 0, 0, 0), "and the run's 0."),
        (Perceptron(), NEEDS_BIAS, (-2.5, 1), "and the run's 0."),
        (Perceptron(), blobs(3), (0, 1, 0, 0), "° apart, as seen in this plane."),
        (Perceptron(), OR, (0, 1, 0), "° apart."),
    ],
)
def test_only_lines_in_a_plane_have_an_angle_between_them(rule, data, guess, ending):
    assert ask(rule, data, "end").verdict(Look(guess=guess)).text.endswith(ending)


def test_no_pinned_run_is_drawn_over_points_that_are_too_few_to_run():
    run = Perceptron().run([[1, 1], [2, 2]], [0, 1])
    assert not can_overlay(BareView(run.data, Look()), run)
