"""A test card, with every kind of mark in a cell of its own, must look right in every output."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import KDTree

from linviz.views.marks import Arrow, Bars, Path, Picture, Points, Rings, Segments, Still, Text
from tests.pictures import reading
from tests.pictures.outputs import OUTPUTS, Screen, draw, made_up_view


def xy(*points):
    return np.array(points, float)


def block(left, bottom):
    """A unit square, full of points."""
    return np.mgrid[left : left + 1 : 35j, bottom : bottom + 1 : 35j].reshape(2, -1).T


SHAPES = ["circle", "triangle", "square", "diamond", "wedge", "star", "cross"]
ROW = np.column_stack([np.arange(8) + 0.5, np.full(8, 4.5)])
BENT = xy((0.4, 3.3), (1, 3.7), (1.5, 3.3), (np.nan, np.nan), (2, 3.3), (2.6, 3.7))
WAVE = np.column_stack([np.linspace(9.4, 11.6, 60), 3.5 + 0.25 * np.sin(np.linspace(0, 7, 60))])
# The crowd is off the middle of the plot, so that it would move if it were mirrored.
CROWD, THIRDS = np.vstack([block(8.2, 1.3), block(9.4, 1.3), block(10.6, 1.3)]), np.repeat([0, 1, 2], 35**2)
PALETTES = {  # the values, and then the colour and opacity of each cell
    "signed": ([[1, -1], [0, -0.5]], [(0, 1), (1, 1), (0, 0), (1, 0.5)]),
    "ink": ([[1, 0.5], [0, 0.25]], [("ink", 1), ("ink", 0.5), ("ink", 0), ("ink", 0.25)]),
    "heat": ([[1, 0.5], [0, 0.25]], [("accent", 0.6), ("accent", 0.3), ("accent", 0), ("accent", 0.15)]),
}
REGIONS = np.kron([[0, 1], [-1, 2]], np.ones((5, 5), int))
STRIPE = (Path(xy((9.3, 0.5), (11.7, 0.5)), "accent", 3),)


def card(step):
    """Step 0 differs wherever the painter keeps an image, so one that is kept too long will show at step 1."""
    yield Points(np.add(ROW[:7], (0, 1)), np.arange(7), size=13, labels=("A", "B"))
    yield Points(xy((7.5, 5.5)), np.array([1]), size=13, hollow=True, labels=("D",))
    yield Points(xy((8.5, 5.5), (9.5, 5.5)), colour="accent", flagged=np.array([True, False]), flag_label="F")
    yield Points(xy((10.5, 5.5)), colour="ink", size=16, alpha=0.4)
    yield Points(ROW, np.ones(8, int), size=13)  # eight or more are stamped from one sprite
    yield Points(CROWD, THIRDS % 2, flagged=np.equal(THIRDS, 2 * step))  # thousands are binned
    yield Text((8.5, 4.5), "left 12", "cause", align=(0, 0.5))
    yield Text((11.7, 4.5), "end", "ink", align=(1, 0.5), bold=True)
    yield Path(BENT, "accent", 3, label="K")
    yield Path(xy((3.4, 3.5), (5.6, 3.5)), "cause", 2.4, "dash", label="N")
    yield Path(xy((6.4, 3.5), (8.6, 3.5)), "exact", 3, "dot")
    yield Path(WAVE, "ink", 3)  # a long path is drawn in pieces
    yield Path(xy((4.2, 1.3), (5.8, 1.3), (4.2, 2.7)), "exact", 0, fill=0.5, label="S")
    yield Text((5, 1.55), "    ", plate=True)
    yield Path(xy((7.2, 1.3), (7.8, 1.3)), "ink", 8, alpha=0.4)
    yield Text((1, 6.4), "This would spoil the legend, if it were not cut off at the frame")
    yield Segments(xy((3.2, 1.4), (3.7, 1.4)), xy((3.2, 2.6), (3.7, 2)), "exact", 3)
    yield Arrow((0.3, 2.5), (1.5, 2.5), "cause", 3, text="up")
    yield Arrow((1.8, 1.2), (0.8, 1.8), "accent", 3)
    yield Rings(xy((6.5, 2.4)), "cause", 9, 2, text="it", label="Z")
    yield Rings(np.tile((6.5, 1.3), (101, 1)), "accent", 7)  # many are stamped
    yield Bars(np.array([0.7, 2]), np.array([0.6, -1.5]), 0.8, "exact")
    yield Picture(REGIONS, (3, 4.2, -1.6, 0.4), "classes")
    for place, (palette, (values, _)) in enumerate(PALETTES.items()):
        yield Picture(np.array(values) * step, (4.5 + 1.5 * place, 5.7 + 1.5 * place, -1.6, 0.4), palette)
    yield Picture(np.array([[0, 1]]), (0.2, 1.2, -1.6, -1), "heat", smooth=True)
    yield Still(STRIPE, until=10 + step)
    yield Still((Points(xy((10 + step, -1)), colour="cause", size=13),))


@pytest.fixture(scope="module", params=[*OUTPUTS, "dark presenter", "dark pdf"])
def output(request):
    return request.param


@pytest.fixture(scope="module")
def plot(output):
    with made_up_view(card, (0, 12, -2, 6), "across", "upward") as demo:
        return reading.Picture(draw(demo, output)).plots[0]


def assert_traces(plot, ink, *lines, within=4):
    """No ink is far from the lines, and no part of the lines is far from ink."""
    drawn = np.argwhere(ink.ink)[:, ::-1] + (ink.left + 0.5, ink.top + 0.5)
    wanted = np.vstack([np.linspace(plot.at(*start), plot.at(*end), 80) for start, end in lines])
    assert KDTree(wanted).query(drawn)[0].max() < within * plot.scale
    assert KDTree(drawn).query(wanted)[0].max() < within * plot.scale


def assert_marker(plot, x, y, shape, colour, size):
    marker = plot.around(x, y, 13)
    assert marker.shape == shape and marker.has_colour(colour)
    assert marker.middle == pytest.approx(plot.at(x, y), abs=2.5 * plot.scale)
    assert marker.width / plot.scale == pytest.approx(size, rel=0.3)


def test_tick_labels_stand_at_their_values(plot):
    """The labels alone give `at`. It must put the corners of the box on the corners of the frame."""
    assert plot.at(0, 6) == pytest.approx((plot.left, plot.top), abs=4)
    assert plot.at(12, -2) == pytest.approx((plot.right, plot.bottom), abs=4)
    assert plot.x_labels[0].number() == 0 and plot.x_labels[-1].number() == 12
    assert plot.y_labels[0].number() == 6 and plot.y_labels[-1].number() == -2


def test_the_axes_are_named(plot):
    across, upward = plot.x_name, plot.y_name
    assert across.says("across") and across.middle == pytest.approx((plot.x(6), plot.bottom + 60), abs=15)
    assert upward.says("upward") and upward.middle[0] == pytest.approx(len(plot.picture.pixels) - plot.y(2), abs=15)


def test_the_legend_has_each_key_beside_its_label(plot):
    entries = [
        ("A", "circle", 0),
        ("B", "triangle", 1),
        ("D", "hollow circle", "muted"),
        ("F", "hollow circle", "ink"),
        ("K", "solid", "accent"),
        ("N", "dash", "cause"),
        ("S", "square", None),
        ("Z", "hollow circle", "cause"),
    ]
    for (key, label), (text, shape, colour) in zip(plot.legend(len(entries)), entries, strict=True):
        assert label.says(text) and key.shape == shape, text
        assert key.has_colour(colour) if colour is not None else key.has_colour("exact", 0.5), text


def test_each_class_has_its_shape_and_colour(plot):
    for code, shape in enumerate(SHAPES):
        assert_marker(plot, code + 0.5, 5.5, shape, code, 14)
    for x, y in ROW:
        assert_marker(plot, x, y, "triangle", 1, 14)


def test_points_can_be_hollow_flagged_or_pale(plot):
    assert_marker(plot, 7.5, 5.5, "hollow triangle", 1, 16)
    assert_marker(plot, 8.5, 5.5, "hollow circle", "ink", 17)
    assert plot.around(8.5, 5.5, 6).has_colour("accent")
    assert_marker(plot, 9.5, 5.5, "circle", "accent", 8)
    assert plot.opacity(10.5, 5.5, "ink") == pytest.approx(0.4, abs=0.05)


def test_a_crowd_of_points_covers_its_place_in_its_colours(plot):
    for x, colour in ((8.7, 0), (9.9, 1), (11.1, "ink")):
        assert plot.opacity(x, 1.8, colour) > 0.3
    assert_box(plot, plot.patch(8, 9.32, 0.9, 2.9), 8.2, 9.2, 1.3, 2.3, within=4)


def assert_box(plot, ink, left, right, bottom, top, within=2):
    corners = np.r_[plot.at(left, top), plot.at(right, bottom)]
    assert (ink.left, ink.top, ink.right, ink.bottom) == pytest.approx(corners, abs=within * plot.scale)


def test_paths_and_segments_follow_their_points(plot):
    for cell, colour, lines in (
        ((0.1, 3, 3, 4), "accent", [BENT[0:2], BENT[1:3], BENT[4:6]]),
        ((9, 11.9, 3, 4), "ink", list(pairwise(WAVE))),
        ((2.9, 4, 1.1, 2.9), "exact", [((3.2, 1.4), (3.2, 2.6)), ((3.7, 1.4), (3.7, 2))]),
    ):
        assert plot.patch(*cell).has_colour(colour)
        assert_traces(plot, plot.patch(*cell), *lines, within=3)


@pytest.mark.parametrize(("left", "style", "colour", "width"), [(3, "dash", "cause", 2.4), (6, "dot", "exact", 3)])
def test_a_path_can_be_broken(plot, left, style, colour, width):
    line = plot.patch(left, left + 3, 3.1, 3.9)
    assert line.shape == style and line.has_colour(colour) and line.height / plot.scale == pytest.approx(width, abs=1)
    assert_traces(plot, line, ((left + 0.4, 3.5), (left + 2.6, 3.5)), within=8)


def test_fills_pale_lines_and_the_plate_under_text_let_some_colour_through(plot):
    assert plot.opacity(7.5, 1.3, "ink") == pytest.approx(0.4, abs=0.05)
    assert plot.opacity(5, 1.55, "exact") == pytest.approx(0.1, abs=0.05)
    assert plot.opacity(4.4, 2.1, "exact") == pytest.approx(0.5, abs=0.05)
    assert plot.opacity(5.4, 2.3, "exact") == pytest.approx(0, abs=0.03)


def test_an_arrow_has_a_head_at_its_tip_and_its_name_beyond(plot):
    arrow, name = plot.patch(0.1, 2.9, 2.05, 3).split(2)
    assert arrow.has_colour("cause") and name.has_colour("cause") and name.says("up", bold=True)
    assert name.middle[1] == pytest.approx(plot.y(2.5), abs=5 * plot.scale) and name.left < plot.x(2)
    assert_traces(plot, arrow, ((0.3, 2.5), (1.5, 2.5)), within=7)
    thickness = arrow.ink.sum(axis=0) / plot.scale
    assert thickness[5] == pytest.approx(3, abs=1) and thickness[-1] < 3
    assert thickness.max() > 8 and thickness.argmax() > 0.6 * arrow.width
    assert arrow.part(columns=(thickness.argmax(), None)).has_colour("cause")
    assert_traces(plot, plot.patch(0.1, 2.9, 0.9, 2.1), ((1.8, 1.2), (0.8, 1.8)), within=7)


def test_rings_are_hollow_and_can_be_named(plot):
    assert_marker(plot, 6.5, 2.4, "hollow circle", "cause", 20)
    assert_marker(plot, 6.5, 1.3, "hollow circle", "accent", 15)
    name = plot.patch(6.5, 7.9, 1.5, 2.7)
    assert name.says("it", bold=True) and name.has_colour("cause")


def test_text_is_aligned_to_its_place(plot):
    left, right = plot.patch(8, 11.95, 4.05, 4.95).split(2)
    assert (
        left.says("left 12") and left.has_colour("cause") and right.says("end", bold=True) and right.has_colour("ink")
    )
    assert (left.left, left.middle[1]) == pytest.approx(plot.at(8.5, 4.5), abs=2 * plot.scale)
    assert (right.right, right.middle[1]) == pytest.approx(plot.at(11.7, 4.5), abs=2 * plot.scale)


def test_bars_stand_on_zero(plot):
    up, down = plot.patch(0.1, 2.9, -1.9, 0.9, only="exact").split(2)
    assert_box(plot, up, 0.3, 1.1, 0, 0.6)
    assert_box(plot, down, 1.6, 2.4, -1.5, 0)
    assert up.shape == down.shape == "square"


def test_a_picture_has_its_first_row_at_the_top_in_each_palette(plot, output):
    regions = [(0, 0.14), (1, 0.14), (0, 0), (2, 0.14)]
    for place, cells in enumerate([regions, *(cells for _, cells in PALETTES.values())]):
        middles = [(3.3 + 1.5 * place + across, y) for y in (-0.1, -1.1) for across in (0, 0.6)]
        for (x, y), (colour, opacity) in zip(middles, cells, strict=True):
            assert plot.opacity(x, y, colour) == pytest.approx(opacity, abs=0.04), (x, y)
    assert_box(plot, plot.patch(5.85, 7.35, -1.9, 0.9, only="ink"), 6, 6.6, -0.6, 0.4)
    assert plot.opacity(3.3, -0.7, "muted") == pytest.approx(0.45, abs=0.05)  # the border between two regions
    if "pdf" not in output:  # where smoothing is left to the viewer
        assert 0.1 < plot.opacity(0.62, -1.3, "accent") < 0.3  # part of the way from 0 to 0.6


def test_a_still_is_up_to_date_and_ends_where_it_is_told(plot):
    assert_traces(plot, plot.patch(9, 11.9, 0, 1), ((9.3, 0.5), (11, 0.5)), within=3)
    assert plot.patch(9, 11.9, -1.9, 0).middle == pytest.approx(plot.at(11, -1), abs=2 * plot.scale)


def test_kept_images_follow_a_zoom():
    still = Still((Points(xy((5, 3)), size=13),))
    with made_up_view(lambda step: [still], (0, 12, -2, 6), "x", "y") as demo, Screen(demo, presenting=True) as screen:
        screen.zoom_and_drag(reading.Picture(screen.grab()).plots[0].at(8, 1), by=(60, 30))
        assert_marker(reading.Picture(screen.grab()).plots[0], 5, 3, "circle", 0, 13)


@pytest.mark.parametrize("kind", ["window", "svg", "pdf"])
def test_a_factor_an_offset_and_a_note_are_said_once(kind):
    point = Points(xy((1_000_004, 0.003)), size=13)
    with made_up_view(lambda step: [point], (1e6, 1e6 + 10, 0, 0.004), "year", "mass", note="Not to scale") as demo:
        plot = reading.Picture(draw(demo, kind)).plots[0]
    assert plot.x_name.says("year (+ 1000000)") and plot.y_name.says("mass (× 0.001)")
    assert plot.lines_below[1].says("Not to scale")
    assert_marker(plot, 4, 3, "circle", 0, 13)
