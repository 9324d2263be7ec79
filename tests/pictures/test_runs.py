"""Real runs whose answers are known by hand, from the data to the pixels of every output."""

import unicodedata
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

import linviz
from tests.pictures.outputs import OUTPUTS, Screen, demo, draw, exported, pdf_pages
from tests.pictures.reading import Picture

# Li Hang's example. Its fifth correction adds x = (3, 3) to w = (0, 0) and 1 to b = −2, and leaves (1, 1) wrong.
LI_HANG = demo(linviz.Perceptron(), [[3, 3], [4, 3], [1, 1]], [1, 1, -1], step=5, left="bars", right="confusion")
CORRECTION = [("0 0", "ink"), ("3 3", "cause"), ("3 3", "ink")]  # its column vectors
# The mean is (10, 20), the variance is 50 along (0.8, 0.6) and 12.5 across it, and so C = [[36.5, 18], [18, 26]].
# From w = (1, 0), the gradient 2Cw is (73, 36), and the first turn leads to (1.73, 0.36), or (0.979, 0.204).
CLOUD = np.array([[8, 6], [-8, -6], [-3, 4], [3, -4]])
PCA = demo(linviz.PCA(start=(1, 0), rate=0.01), np.add(CLOUD, (10, 20)), step=2, left="scree", right="loadings")
W = np.array([1.73, 0.36]) / np.hypot(1.73, 0.36)
TURN = [("73 36", "cause"), ("1 0", "ink"), ("0.73 0.36", "cause"), ("1.73 0.36", "ink"), ("0.979 0.204", "ink")]


@pytest.fixture(scope="module")
def seen():
    """`seen(demo, output)` draws each picture only once."""
    return cache(lambda demo, output: Picture(draw(demo, output)))


@pytest.fixture(params=OUTPUTS)
def output(request):
    return request.param


@pytest.fixture
def perceptron(seen, output):
    return seen(LI_HANG, output)


@pytest.fixture
def pca(seen, output):
    return seen(PCA, output)


def columns(picture):
    return picture.patch(*picture.plate("well")).columns()


def assert_columns(found, wanted):
    for column, (numbers, colour) in zip(found, wanted, strict=True):
        for entry, number in zip(column, numbers.split(), strict=True):
            assert entry.says(number, maths=True) and entry.has_colour(colour), number


def assert_li_hangs_points(plot):
    for x, y, shape, code in ((3, 3, "triangle", 1), (4, 3, "triangle", 1), (1, 1, "circle", 0)):
        marker = plot.around(x, y, only=code)
        assert marker.shape == shape and marker.middle == pytest.approx(plot.at(x, y), abs=2.5 * plot.scale)


def test_the_perceptrons_plot(perceptron):
    plot = perceptron.plots[0]
    assert_li_hangs_points(plot)
    assert plot.x_name.says("width") and plot.y_name.says("depth")
    for x in (-0.6, 0, 0.8):  # the boundary is 3x + 3y = 1
        assert plot.around(x, 1 / 3 - x, 5, only="ink").middle == pytest.approx(plot.at(x, 1 / 3 - x), abs=4)
    assert plot.opacity(-0.4, -0.4, 0) > 0.05 and plot.opacity(3.4, 1.4, 1) > 0.05
    assert plot.around(1, 1, 13, only="ink").width > 16 * plot.scale  # ringed as misclassified
    assert plot.around(3, 3, 17, only="cause").width > 28 * plot.scale
    for x in (0.5, 1.7):  # the point's vector, added to a w of 0
        assert plot.around(x, x, 4, only="cause").middle == pytest.approx(plot.at(x, x), abs=4)
    assert plot.around(4, 3, 13).shape == "triangle"
    entries = [("class −1", 0), ("class 1", 1), ("misclassified", "ink"), ("boundary", "ink")]
    for (key, label), (text, colour) in zip(plot.legend(len(entries)), entries, strict=True):
        assert label.says(text) and key.has_colour(colour), text


def test_the_perceptrons_small_plots(perceptron, output):
    bars, *others = perceptron.plots[1:]
    area = bars.left, bars.top, bars.right, bars.bottom
    weights, changes = (perceptron.patch(*area, only=colour).split(3) for colour in ("accent", "cause"))
    wanted = [("bias", (0, -1), (-1, -2)), ("width", (3, 0), (3, 0)), ("depth", (3, 0), (3, 0))]
    for label, bar, arrow, (name, ends, change) in zip(bars.x_labels, weights, changes, wanted, strict=True):
        assert label.says(name) and label.middle[0] == pytest.approx(bar.middle[0], abs=4)
        assert (bar.top, bar.bottom) == pytest.approx(bars.y(ends), abs=4)
        assert (arrow.top, arrow.bottom) == pytest.approx(bars.y(change), abs=6)
    assert len(others) == (output != "presenter")  # which has room for only one
    for confusion in others:  # every row is taken for class 1, so the middle column is filled
        cells = perceptron.patch(confusion.left - 3, confusion.top - 3, confusion.right + 3, confusion.bottom + 3)
        assert cells.middle[0] == pytest.approx(confusion.x_labels[1].middle[0], abs=4)
        assert cells.width == pytest.approx((confusion.right - confusion.left) / 3, abs=8)
        one, two = perceptron.patch(cells.left + 9, cells.top + 9, cells.right - 9, cells.bottom - 9).lines()
        assert one.says("1") and two.says("2", bold=True)
        assert confusion.x_labels[2].says("tie") and confusion.y_labels[1].says("1")


def test_the_headline_is_above_the_formula(perceptron, output):
    left, top, right, _ = perceptron.plate("well")
    above = perceptron.patch(left - 10 if output == "window" else 0, 0, right, top)
    assert any(line.says("Point 1 gives a new line", bold=True) for line in above.lines())


def test_the_perceptrons_formula(perceptron):
    assert_columns(columns(perceptron), CORRECTION)


@pytest.mark.parametrize("output", [output for output in OUTPUTS if output != "presenter"])  # which shows neither
def test_the_lit_line_of_pseudo_code_and_the_facts(perceptron):
    left, _, right, bottom = perceptron.plate("well")
    below = Picture(perceptron.pixels[bottom:, left:right])
    lines = below.patch(0, 0, right - left, 620).lines()
    lit = below.patch(*below.plate("wash"))
    assert lit.says("w ← w + η y x; b ← b + η y") and lit.has_colour("accent")
    *_, loop, test = (line for line in lines if line.bottom < lit.top)
    assert loop.says("for each point x") and test.says("if y (w · x + b) ≤ 0") and test.has_colour("ink")
    assert loop.left + 10 < test.left < lit.left - 10
    facts = [line.split(2) for line in lines]
    assert any(fact[0].says("Boundary") and fact[-1].says("3 width + 3 depth = 1") for fact in facts)


def test_the_axis_of_pca(pca):
    plot = pca.plots[0]
    for point in CLOUD:
        assert plot.around(*point, only=0).middle == pytest.approx(plot.at(*point), abs=2 * plot.scale)
    for reach in (-11, -6):
        assert plot.around(*reach * W, 6, only="accent").middle == pytest.approx(plot.at(*reach * W), abs=4)
    dots = plot.patch(-7, -2, -7, 0, only="exact")
    for dot in dots.split(4):  # along (0.8, 0.6)
        x = (dot.middle[0] - plot.x(0)) / (plot.x(1) - plot.x(0))
        assert dot.middle[1] == pytest.approx(plot.y(0.75 * x), abs=4)
    scree = pca.plots[1]
    bar = pca.patch(scree.left, scree.top, scree.right, scree.bottom, only="accent")
    assert (bar.top, bar.bottom) == pytest.approx(scree.y([W @ [[36.5, 18], [18, 26]] @ W, 0]), abs=4)


def test_the_formula_of_pca(pca):
    assert_columns(columns(pca), TURN)


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [(PCA, "∇f=2mXTXw=7336w←w+η∇f=10+0.730.36=1.730.36w←w‖w‖=0.9790.204"), (LI_HANG, "b←b+ηy1=−2+1=−1")],
)
def test_a_formula_is_whole_and_is_text(shown, wanted):
    text = "".join(element.text for element in ElementTree.fromstring(exported(shown, "svg")).findall(".//{*}text"))
    assert wanted in "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize("layout", ["plot", "slide"])
def test_each_layout_keeps_the_zoom(layout):
    zoomed = replace(LI_HANG, look=replace(LI_HANG.look, zoom=(0, 10, 0, 5), scales="free"))
    [plot] = Picture(draw(zoomed, "png", layout)).plots
    assert_li_hangs_points(plot)
    assert plot.at(10, 5) == pytest.approx((plot.right, plot.top), abs=5)


def test_a_worksheet_draws_the_points():
    (sheet,) = map(Picture, pdf_pages(exported(LI_HANG, "pdf", "--worksheet", "--steps", "5")))
    assert_li_hangs_points(sheet.plots[0])


def test_ticks_and_marks_move_together_under_the_mouse():
    with Screen(LI_HANG) as screen:
        before = Picture(screen.grab()).plots[0]
        screen.zoom_and_drag(before.at(2, 2), by=(-60, 30))
        after = Picture(screen.grab()).plots[0]
    assert_li_hangs_points(after)
    assert after.x(1) - after.x(0) > 1.1 * (before.x(1) - before.x(0))
    assert after.at(2, 2) - before.at(2, 2) == pytest.approx((-60, 30), abs=5)


def test_nearly_right_text_is_not_taken_for_right(pca):
    """Or the tests above would prove little."""
    entry = columns(pca)[-1][0]
    wrong = ["0.978", "0.379", "0.97", "−0.979", "9.979", "0.9791"]
    assert [text for text in [*wrong, "0.979"] if entry.says(text, maths=True)] == ["0.979"]
