"""Real runs whose answers are known by hand, from the data to the pixels of every output."""

from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

import linviz
from tests.pictures.outputs import OUTPUTS, Screen, demo, draw, exported, pdf_pages
from tests.pictures.reading import Picture

# Li Hang's example. Its fifth correction adds z = (1, 3, 3) to w = (−2, 0, 0), and leaves (1, 1) misclassified.
LI_HANG = demo(linviz.Perceptron(), [[3, 3], [4, 3], [1, 1]], [1, 1, -1], step=5, left="bars", right="confusion")
CORRECTION = [
    ("z = +(1, 3, 3)", "cause"),
    ("w · z = −2 ≤ 0", "ink"),
    ("w ← w + η z", "ink"),
    ("= (−2, 0, 0)", "ink"),
    ("+ 1 × (1, 3, 3)", "cause"),
    ("= (−1, 3, 3)", "ink"),
]
# The mean is (10, 20), the variance is 50 along (0.8, 0.6) and 12.5 across it, and so C = [[36.5, 18], [18, 26]].
# From w = (1, 0), the gradient 2Cw is (73, 36), and the first turn leads to (1.73, 0.36), or (0.979, 0.204).
CLOUD = np.array([[8, 6], [-8, -6], [-3, 4], [3, -4]])
PCA = demo(linviz.PCA(start=(1, 0), rate=0.01), np.add(CLOUD, (10, 20)), step=2, left="scree", right="loadings")
W = np.array([1.73, 0.36]) / np.hypot(1.73, 0.36)
TURN = [
    (None, "ink"),  # a line with ∇ is not read from pixels, because that sign is borrowed from any font at hand
    ("= (73, 36)", "cause"),
    (None, "ink"),
    ("= (1, 0)", "ink"),
    ("+ (0.73, 0.36)", "cause"),
    ("w ← (1.73, 0.36) / 1.77", "ink"),
    ("= (0.979, 0.204)", "ink"),
]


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


def formula(picture):
    return picture.patch(*picture.plate("well")).lines()


def assert_formula(lines, wanted):
    for line, (text, colour) in zip(lines, wanted, strict=True):
        assert text is None or line.says(text, bold=line is lines[-1]), text
        assert line.split(2)[-1].has_colour(colour), text
    assert lines[-1].stroke > 1.15 * lines[3].stroke, "the result is bold"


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
    assert plot.opacity(-0.4, -0.4, 0) > 0.05 and plot.opacity(3, 1, 1) > 0.05
    assert plot.around(1, 1, 13).shape == "hollow circle"  # ringed as misclassified
    assert plot.around(3, 3, 17).shape == "hollow circle" and plot.around(3, 3, 17).has_colour("cause")
    assert plot.around(4, 3, 13).shape == "triangle"
    entries = [("class −1", 0), ("class 1", 1), ("misclassified", "ink"), ("before", "muted"), ("boundary", "ink")]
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
    assert any(line.says("Point 1 is on the wrong side", bold=True) for line in above.lines())


def test_the_perceptrons_formula(perceptron):
    lines = formula(perceptron)
    assert_formula(lines, CORRECTION)
    first, second = lines[0].split(5), lines[1].split(7)  # their words, which line up at the equals signs
    assert (first[0].right, first[1].left, second[3].left) == pytest.approx(
        (second[2].right, *[lines[3].left] * 2), abs=3
    )


@pytest.mark.parametrize("output", [output for output in OUTPUTS if output != "presenter"])  # which shows neither
def test_the_lit_line_of_pseudo_code_and_the_facts(perceptron):
    left, _, right, bottom = perceptron.plate("well")
    below = Picture(perceptron.pixels[bottom:, left:right])
    lines = below.patch(0, 0, right - left, 620).lines()
    lit = below.patch(*below.plate("wash"))
    assert lit.says("w ← w + η z") and lit.has_colour("accent")
    *_, loop, test = (line for line in lines if line.bottom < lit.top)
    assert loop.says("for each point z") and test.says("if w · z ≤ 0") and test.has_colour("ink")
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
    assert_formula(formula(pca), TURN)


def test_the_lines_with_a_gradient_sign_are_whole():
    text = "".join(element.text for element in ElementTree.fromstring(exported(PCA, "svg")).findall(".//{*}text"))
    assert "∇f= (2/m) XᵀX w= (73, 36)w← w + η ∇f= (1, 0)" in text


@pytest.mark.parametrize("layout", ["plot", "slide"])
def test_each_layout_keeps_the_zoom(layout):
    zoomed = replace(LI_HANG, look=replace(LI_HANG.look, zoom=(0, 10, 0, 5), scales="free"))
    [plot] = Picture(draw(zoomed, "png", layout)).plots
    assert_li_hangs_points(plot)
    assert plot.at(10, 5) == pytest.approx((plot.right, plot.top), abs=5)


def test_a_worksheet_shows_the_points_and_keeps_the_answer_for_its_key():
    sheet, key = map(Picture, pdf_pages(exported(LI_HANG, "pdf", "--worksheet", "--steps", "5")))
    assert_li_hangs_points(sheet.plots[0])
    assert formula(sheet)[2].says("w ← w + η z") and not formula(sheet)[-1].says("= (−1, 3, 3)", bold=True)
    assert_formula(formula(key), CORRECTION)


def test_ticks_and_marks_move_together_under_the_mouse():
    with Screen(LI_HANG) as screen:
        before = Picture(screen.grab()).plots[0]
        screen.zoom_and_drag(before.at(2, 2), by=(-60, 30))
        after = Picture(screen.grab()).plots[0]
    assert_li_hangs_points(after)
    assert after.x(1) - after.x(0) > 1.1 * (before.x(1) - before.x(0))
    assert after.at(2, 2) - before.at(2, 2) == pytest.approx((-60, 30), abs=5)


def test_nearly_right_text_is_not_taken_for_right(perceptron):
    """Or the tests above would prove little."""
    line = formula(perceptron)[3]
    wrong = [
        "= (2, 0, 0)",
        "= (−2, 0, 8)",
        "= (−2, 6, 0)",
        "= (−3, 0, 0)",
        "+ (−2, 0, 0)",
        "= (−2, 0)",
        "= (−2, 0, 0) z",
    ]
    assert [text for text in [*wrong, "= (−2, 0, 0)"] if line.says(text)] == ["= (−2, 0, 0)"]
    assert not any(map(formula(perceptron)[2].says, ["w ← w − η z", "w ← z + η w", "w → w + η z"]))
