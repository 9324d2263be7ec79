import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linviz.algorithms.perceptron import Perceptron
from linviz.debug.expressions import Expression
from linviz.engine.state import Block
from linviz.errors import InputError

# The textbook example. Its weights go (0,0,0) (1,3,3) (0,2,2) (−1,1,1) (−2,0,0) (−1,3,3) (−2,2,2) (−3,1,1).
RUN = Perceptron().run([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
BLOCK = Block.of(list(RUN))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("w[0]", [0, 1, 0, -1, -2, -1, -2, -3]),
        ("w[-1] ^ 2", [0, 9, 4, 1, 0, 9, 4, 1]),
        ("row", [0, 1, 3, 3, 3, 1, 3, 3]),
        ("errors", [3, 1, 1, 1, 2, 1, 1, 0]),
        ("errors < 2 and step > 2", [0, 0, 0, 1, 0, 1, 1, 1]),
        ("step == 1 or not errors", [0, 1, 0, 0, 0, 0, 0, 1]),
        ("2 < step ≤ 4", [0, 0, 0, 1, 1, 0, 0, 0]),
        ("(step > 1) + (step > 2)", [0, 0, 1, 2, 2, 2, 2, 2]),
        ("max(abs(w[0]), 2) if step % 2 else −1", [-1, 2, -1, 2, -1, 2, -1, 3]),
        ("9 ** 9 ** 9 ** 9", [np.inf] * 8),
        ("0 / 0 or 0", [0] * 8),
    ],
)
def test_values(text, values):
    assert Expression(text, RUN).of(BLOCK).tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("erors < 3", "Did you mean errors? The names are errors, norm, criterion, step, epoch, row, w[0] to w[2]."),
        ("0 and angle", "no “angle”"),
        ("errors = 3", "write =="),
        ("errors <", "not a whole expression"),
        ("step; step", "not a whole expression"),
        ("", "Type an expression"),
        ("w", "needs an index"),
        ("w[3]", "w[0] to w[2]"),
        ("w[step]", "w[0] to w[2]"),
        ("step[0]", "Only w"),
        ("step.real", "Only numbers"),
        ("[n for n in step]", "Only numbers"),
        ("'a' * 9", "Only numbers"),
        ("1 << 99", "Only numbers"),
        ("step in step", "Compare with"),
        ("print(1)", "The functions are abs"),
        ("abs(1, step)", "one number"),
        ("abs(step, out=step)", "one number"),
        ("-" * 190 + "1", "100 parts"),
        ("1" * 201, "200 characters"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError) as refusal:
        Expression(text, RUN)
    assert message in str(refusal.value)


PIECES = "step errors w w[1] [ ] ( ) , . : + - * ** / // % < == = and or not if else abs min 0 2.5 1e308 1j 'a' lambda"


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=7).map(" ".join) | st.text(max_size=12))
def test_any_text_gives_numbers_or_one_line(text):
    try:
        expression = Expression(text, RUN)
    except InputError as refusal:
        assert len(str(refusal).splitlines()) == 1
    else:
        values = expression.of(BLOCK)
        assert values.shape == (8,) and values.dtype == float


def joined(part, sign):
    """An expression's text, and what it means for one step in plain Python."""
    meanings = {
        "+": lambda a, b: a + b,
        "-": lambda a, b: a - b,
        "*": lambda a, b: a * b,
        "<": lambda a, b: a < b,
        "==": lambda a, b: a == b,
        "and": lambda a, b: bool(a and b),
        "or not": lambda a, b: bool(a or not b),
    }
    (left, a), (right, b) = part
    return f"({left} {sign} {right})", lambda state: meanings[sign](a(state), b(state))


LEAVES = st.sampled_from([("step", lambda s: s.step), ("w[0]", lambda s: s.weights[0].item()), ("2", lambda s: 2)])
SIGNS = st.sampled_from(["+", "-", "*", "<", "==", "and", "or not"])


@settings(max_examples=150)
@given(st.recursive(LEAVES, lambda parts: st.builds(joined, st.tuples(parts, parts), SIGNS), max_leaves=8))
def test_a_block_agrees_with_one_step_at_a_time(case):
    text, meaning = case
    assert Expression(text, RUN).of(BLOCK).tolist() == [meaning(state) for state in RUN]
