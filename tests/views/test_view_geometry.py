"""What the pictures claim is true."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import huber

from linviz.algorithms import ALGORITHMS
from linviz.data.builtin import builtin
from linviz.data.dataset import Dataset
from linviz.data.generators import Blobs, ManyClasses, NumberLine, Pancake, SeparableCube, SeparableSquare, Xor
from linviz.views import offered_views
from linviz.views.cube import Cube
from linviz.views.look import Look
from linviz.views.marks import Arrow, Bars, Path, Picture, Points, Text
from linviz.views.view import Moment, Viewport


class Shown:
    def __init__(self, view, algorithm, data, **options):
        self.run = run = ALGORITHMS[algorithm](**options).run(data)
        self.last = len(run) - 1
        self.overview = run.sample(300)
        self.view = offered_views(run)[view][1](view, run, Look(), self.overview)

    def moment(self, step, t=1.0, **look):
        step %= self.last + 1
        return Moment(self.run[max(0, step - 1)], self.run[step], Look(**look), self.overview, t)

    def viewport(self, step=-1):
        return Viewport(self.view.coordinates(self.moment(step), 1.5).box, 600, 400)

    def marks(self, kind, step=-1, t=1.0, label=None, **look):
        marks = self.view.marks(self.moment(step, t, **look), self.viewport(step))
        return [mark for mark in marks if isinstance(mark, kind) and (label is None or mark.label == label)]


def separable(seed, width):
    random = np.random.default_rng(seed)
    X = random.normal(size=(30, width))
    scores = X @ random.normal(size=width)
    scores -= np.median(scores)
    kept = np.abs(scores) > 0.2 * scores.std()
    return Dataset.of(X[kept], (scores[kept] > 0).astype(int))


@pytest.mark.parametrize("width", [1, 2, 5])
def test_the_region_of_solutions_holds_just_the_weights_that_separate(width):
    shown = Shown("weights", "perceptron", separable(3, width))
    view, count = shown.view, shown.run.stepper.space.count_errors
    wedge = view.solutions(shown.viewport().box)
    inside = np.random.default_rng(0).dirichlet(np.ones(len(wedge)), 300) @ wedge
    assert not count(inside @ view.axes).any()
    centre = wedge.mean(axis=0)
    rim = wedge[np.hypot(*wedge.T) > 1e-9]
    angles = np.arctan2(rim @ (-centre[1], centre[0]), rim @ centre)
    edges = rim[[angles.argmin(), angles.argmax()]]
    assert count((edges + 1e-3 * (edges - centre)) @ view.axes).all()


def test_without_a_line_there_is_no_region_and_no_promise():
    assert not len(Shown("weights", "perceptron", Xor().make()).view.solutions((-9, 9, -9, 9)))
    for view in ("proof", "margin"):
        assert "No line separates these classes." in [t.text for t in Shown(view, "pocket", Xor().make()).marks(Text)]


def test_a_correction_is_drawn_tip_to_tail_and_a_click_finds_it():
    shown = Shown("weights", "perceptron", Dataset.of([[1], [2]], [0, 1]), rate=0.5)
    state, problem = shown.run[2], shown.run.stepper.problem
    [added] = [arrow for arrow in shown.marks(Arrow, 2) if arrow.colour == "cause"]
    assert added.tail == pytest.approx(shown.run[1].weights[::-1])
    assert added.tip - added.tail == pytest.approx(
        0.5 * problem.signs[state.sample] * np.r_[problem.X[state.sample], 1]
    )
    assert shown.view.step_at(shown.moment(0), added.tip, shown.viewport()) == 2


LOSSES = {"logistic": lambda leads: np.logaddexp(0, -leads), "huber": lambda leads: huber(1, leads - 1)}


@pytest.mark.parametrize(("algorithm", "points"), [("logistic", 60), ("huber", 60), ("logistic", 2000)])
def test_landscapes_have_the_heights_of_their_criteria(algorithm, points):
    data = Blobs(points=points).make()
    for name in ("landscape-errors", "landscape-jp", "landscape-squared", "landscape"):
        view = Shown(name, algorithm, data).view
        xy = np.random.default_rng(0).uniform(view.box[::2], view.box[1::2], (200, 2))
        leads = view.space.signed_scores(xy @ view.axes)
        wanted = {
            "landscape-errors": (leads <= 0).sum(axis=1),
            "landscape-jp": np.maximum(-leads, 0).sum(axis=1),
            "landscape-squared": ((leads - 1) ** 2).sum(axis=1),
            "landscape": LOSSES[algorithm](leads).sum(axis=1),
        }[name]
        pooled = name == "landscape" and points > 256
        assert view.heights(xy) == pytest.approx(wanted, rel=0.03 if pooled else 1e-9, abs=1e-9)


@given(
    seed=st.integers(0, 999),
    width=st.integers(1, 4),
    rate=st.sampled_from([1.0, 0.1, 7.0]),
    start=st.sampled_from(["zeros", "random"]),
    margin=st.sampled_from([0.0, 2.0]),
)
def test_the_proofs_curve_lies_under_its_guarantee(seed, width, rate, start, margin):
    shown = Shown("proof", "perceptron", separable(seed, width), rate=rate, start=start, margin=margin, seed=seed)
    view, overview = shown.view, shown.overview
    distances, [line] = view.distances(overview.weights), shown.marks(Path, label="guaranteed descent")
    slack = 1e-9 * distances[0]
    assert (np.diff(distances) <= -view.margin.beta_squared * np.diff(overview.step) + slack).all()
    assert (distances <= np.interp(overview.step, *line.xy.T) + slack).all()
    assert shown.last <= view.bound


def test_the_bound_of_two_points_is_the_pencils():
    # z = (1, 1) and (−1, 1), so ŵ = (0, 1), γ = 1 and β² = 2.
    shown = Shown("proof", "perceptron", Dataset.of([[1], [-1]], [1, 0]))
    assert shown.view.margin.separator == pytest.approx([0, 1])
    assert [text.text for text in shown.marks(Text)] == ["2 corrections; the bound is 2"]


def side_of(line, xy):
    (x, y), along = (xy - line[0]).T, line[1] - line[0]
    return np.sign(along[0] * y - along[1] * x)


def test_across_w_puts_every_point_on_its_true_side():
    shown = Shown("across", "perceptron", separable(1, 6))
    for step in range(1, shown.last + 1):
        [line], w = shown.marks(Path, step, label="boundary"), shown.run[step].weights
        scores = shown.run.data.X @ w[1:] + w[0]
        assert (np.sign(shown.marks(Points, step)[0].xy[:, 0] - line.xy[0, 0]) == np.sign(scores)).all()
        assert line.xy[0, 0] == pytest.approx(line.xy[1, 0])


def test_the_widest_separator_parts_the_points_on_screen():
    shown = Shown("margin", "perceptron", separable(1, 6))
    sides = side_of(shown.marks(Path, label="ŵ")[0].xy, shown.marks(Points)[0].xy)
    assert abs((sides * shown.run.stepper.problem.signs).mean()) == 1


@pytest.mark.parametrize("w", [(-0.5, 1, 0), (-0.5, 0, 1), (0, 1, -1), (0, 1, 0), (1, 0, 0), (-1, 0, 0)])
def test_the_boundary_is_where_the_weights_say(w):
    shown = Shown("data", "perceptron", Xor().make(), start=tuple(map(float, w)))
    [line] = shown.marks(Path, 0, label="boundary")
    assert len(line.xy) == (2 if any(w[1:]) else 0)
    assert line.xy @ w[1:] + w[0] == pytest.approx(0, abs=1e-12)
    shaded = [side for side in shown.marks(Path, 0) if side.fill and len(side.xy)]
    assert len(shaded) == (2 if any(w[1:]) else 1)
    assert all((side.xy.mean(axis=0) @ w[1:] + w[0] > 0) == side.colour for side in shaded)


def test_a_plane_is_cut_to_the_cube():
    cube = Cube(np.array([[0.0, 0, 0], [1, 1, 1]]), Look())
    hexagon = cube.cut(np.ones(3), -1.5)
    assert hexagon.sum(axis=1) == pytest.approx([1.5] * 6)
    assert np.linalg.norm(hexagon - np.roll(hexagon, 1, axis=0), axis=1) == pytest.approx([0.5**0.5] * 6)
    assert not len(cube.cut(np.ones(3), -4)) and not len(cube.cut(np.zeros(3), 1))


def test_seen_edge_on_the_plane_parts_the_classes():
    shown = Shown("3d", "perceptron", SeparableCube().make())
    w = shown.run[-1].weights
    look = {"yaw": float(np.degrees(np.arctan2(w[3], w[1]))), "pitch": 0.0}
    outline = shown.marks(Path, label="boundary", **look)[0].xy
    ends = outline[[outline[:, 1].argmin(), outline[:, 1].argmax()]]
    sides = side_of(ends, shown.view.positions(shown.moment(-1, **look)))
    assert abs((sides * shown.run.stepper.problem.signs).mean()) == 1


def test_in_3d_the_deflated_cloud_is_flat_when_seen_edge_on():
    shown = Shown("3d", "pca", Pancake().make())
    step, axis = shown.run.epoch_start(2), shown.run[-1].components[0]
    look = {"yaw": float(np.degrees(np.arctan2(axis[2], axis[0]))), "pitch": 0.0}
    ghosts, left = (np.linalg.svd(points.xy).S for points in shown.marks(Points, step, **look)[:2])
    assert left[1] < 1e-9 * left[0] and ghosts[1] > 0.01 * ghosts[0]


def test_the_first_class_passes_through_the_origin():
    shown = Shown("flip", "perceptron", NumberLine().make())
    problem = shown.run.stepper.problem
    augmented = np.column_stack([problem.X, np.ones(len(problem.X))])
    start, midway, end = (shown.marks(Points, *when)[-1].xy for when in ((0, 1), (1, 0.125), (-1, 1)))
    assert start == pytest.approx(augmented)
    assert midway == pytest.approx(augmented * problem.codes[:, None])
    assert end == pytest.approx(augmented * problem.signs[:, None])
    assert abs(side_of(shown.marks(Path, label="boundary")[0].xy, end).mean()) == 1


def test_pca_views_end_at_the_singular_value_decomposition():
    iris = builtin("iris")
    centred = iris.X - iris.X.mean(axis=0)
    U, S, Vh = np.linalg.svd(centred, full_matrices=False)

    def final(view, kind):
        return Shown(view, "pca", iris).marks(kind, exact=False)

    assert np.abs(final("scores", Points)[-1].xy) == pytest.approx(np.abs(U * S)[:, :2], abs=1e-6)
    assert final("reconstruction", Points)[-1].xy == pytest.approx((centred @ Vh[:2].T @ Vh[:2])[:, :2], abs=1e-6)
    assert np.abs(final("loadings", Bars)[0].heights) == pytest.approx(np.abs(Vh[1]), abs=1e-6)
    assert np.concatenate([bars.heights for bars in final("scree", Bars)]) == pytest.approx(S[:2] ** 2 / 150)
    assert [text.text for text in final("scree", Text)] == ["98%", "92.5%", "5.3%"]


def test_images_rebuilt_from_every_axis_are_the_images():
    data = Dataset.of(np.random.default_rng(0).random((20, 6)), image_shape=(2, 3))
    shown = Shown("rebuilt-images", "pca", data, components=6)
    first, whole = (shown.marks(Picture, step)[0].values for step in (2, -1))
    assert whole[:2, :3] == pytest.approx((data.X[0].reshape(2, 3) - data.X.min()) / np.ptp(data.X))
    assert whole[3:5] == pytest.approx(whole[:2], abs=1e-6) and np.abs(first[3:5] - first[:2]).max() > 0.1


def test_the_confusion_matrix_counts_every_row_once():
    shown = Shown("confusion", "kesler", ManyClasses(seed=1).make())
    sizes = np.bincount(shown.run.data.codes)
    assert (shown.view.counts(shown.run[0])[:, -1] == sizes).all()  # zero weights tie everywhere
    counts = shown.view.counts(shown.run[3])
    assert (counts.sum(axis=1) == sizes).all()
    assert counts.sum() - counts.trace() == shown.run.stepper.errors(shown.run[3])


def test_the_test_error_is_a_share_of_the_held_out_rows():
    shown = Shown("test", "perceptron", SeparableSquare().make(), held_out=0.25)
    problem, w = shown.run.stepper.problem, shown.run[3].weights
    wanted = [100 * ((rows.X @ w[1:] + w[0] > 0) != rows.codes).mean() for rows in (problem.data, problem.test)]
    assert shown.view.rates(shown.run[3]) == pytest.approx(wanted)
