import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linviz.typesetting.plain import read_plain
from linviz.typesetting.tex import as_text, escaped, has_mathematics, pieces, read_tex, unescaped
from linviz.typesetting.tree import Accent, Fenced, Fraction, Matrix, Root, Scripts, Symbol
from linviz.ui.drawing.maths import set_row


def sketch(row):
    """The tree in brief, with every space as one."""

    def brief(node):
        match node:
            case Symbol():
                return " " if node.kind == "space" else node.text
            case Scripts():
                return brief(node.base) + "".join(
                    f"{s}<{sketch(r)}>" for s, r in (("_", node.below), ("^", node.above)) if r
                )
            case Fraction():
                return f"frac<{sketch(node.top)}|{sketch(node.bottom)}>"
            case Matrix():
                return ";".join("&".join(map(sketch, cells)) for cells in node.rows)
            case Fenced():
                return node.opening.text + sketch(node.body) + node.closing
            case Accent():
                return f"{node.mark}<{sketch(node.base)}>"
            case Root():
                return f"root<{sketch(node.body)}>"

    return "".join(map(brief, row))


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("w ← w + η y₃ x₃", "𝐰 ← 𝐰 + 𝜂 𝑦_<3> 𝐱_<3>"),
        ("θ₀ + θ", "𝜃_<0> + 𝛉"),
        ("= (+1) ((1, 3) · (3, −2) − 1) = −2", "= (+1) ([1;3] · [3;−2] − 1) = −2"),
        ("(2/m) XᵀX w", "frac<2|𝑚> 𝑋^<T>𝑋 𝐰"),
        ("‖X w‖² / (m − 1)", "frac<‖𝑋 𝐰‖^<2>|𝑚 − 1>"),
        ("log(p₊/p₋)", "log(frac<𝑝_<+>|𝑝_<−>>)"),
        ("K(x, x′)", "𝐾(𝐱, 𝐱′)"),
        ("(1, 2, 3, 4)", "(1, 2, 3, 4)"),
        ("(1, 2; 3, 4)", "[1&2;3&4]"),
        ("(1,000, 2.5×10⁻⁹)", "[1,000;2.5×10^<−9>]"),
        ("t − ŷ₁ for “w / (1, 2)”", "𝑡 − ˆ<𝑦>_<1> for “w / (1, 2)”"),
    ],
)
def test_plain_text(text, tree):
    assert sketch(read_plain(text)) == tree


def test_only_the_cause_has_its_colour(qapp):
    inks = set_row(read_plain("= 1 + 1 = 2", "+ 1"), 18).inks()
    assert ["".join(ink.shape.text.split()) for ink in inks if ink.cause] == ["+", "1"]


@pytest.mark.parametrize(
    ("tex", "tree"),
    [
        (r"y(\mathbf{w} \cdot x+b) \le -1", "𝑦(𝐰 · 𝑥 + 𝑏) ≤ −1"),
        (r"\frac{1}{m}\sum_{i=1}^m \|x\|^2", "frac<1|𝑚>∑_<𝑖=1>^<𝑚> ‖𝑥‖^<2>"),
        (r"\begin{bmatrix}1\\-2\end{bmatrix}", "[1;−2]"),
        (r"\hat y = \sqrt{\theta_0}", "ˆ<𝑦> = root<𝜃_<0>>"),
        (as_text("12.5% of a_b"), "12.5% of a_b"),
        (r"\frac{1}{", r"$\frac{1}{$"),
    ],
)
def test_tex(tex, tree):
    assert sketch(read_tex(f"${tex}$")) == tree


@pytest.mark.parametrize("caption", ["It costs $5 or $6.", r"\$x\$", "$ x $", "One $", "$$"])
def test_some_dollars_are_only_dollars(caption):
    assert not has_mathematics(caption)


SCRAPS = st.lists(
    st.sampled_from([*"$$\\{}^_&/()[]‖,; x1−₀²“”\n", r"\frac", r"\sqrt", r"\left(", r"\begin{matrix}", r"\hat"])
)


@given(SCRAPS.map("".join))
def test_anything_can_be_escaped_read_and_set(qapp, text):
    assert "".join(piece for piece, _ in pieces(text)) == text
    assert not has_mathematics(escaped(text)) and unescaped(escaped(text)) == text
    for row in (read_plain(text), read_tex(f"${text}$")):
        assert set_row(row, 18).width >= 0


def test_a_column_is_stacked_and_a_fraction_too(qapp):
    setting = set_row(read_plain("(1, 2) = 3 / 4"), 18)
    places = {
        unicodedata.normalize("NFKC", ink.shape[0]).strip(): ink
        for ink in setting.inks()
        if isinstance(ink.shape[0], str)
    }
    for upper, lower in ("12", "34"):
        assert places[upper].x == places[lower].x and places[upper].y < places["="].y < places[lower].y
