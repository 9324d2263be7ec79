"""A lesson's questions, as the page's script is given them.

For practice, each comes with its verdicts. A point, a line or a choice is one of a list of answers that were all
judged here, so the script has only to find the one that was meant. Homework has none of that.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from linviz.data import Floats
from linviz.document.demo import CHOICE_LETTERS
from linviz.document.givens import points_table
from linviz.document.questions import Question
from linviz.document.questions.drawn import Drawn, FinalAxis, FinalLine
from linviz.errors import InputError
from linviz.export.page.drawings import DrawnPlot
from linviz.export.page.telling import Teller
from linviz.views import Moment
from linviz.views.geometry import corners, middle, size
from linviz.views.marks import Box

_AXES, _TURNS, _SHIFTS = 180, 36, 28  # directions of an axis, and directions and places of a line
_COUNTS = {"point": 1, "axis": 2, "line": 4}
_TYPING = {
    "point": "Tap the point, or type its number",
    "axis": "Drag the axis, or type a direction",
    "line": "Drag to draw it, or type two places on it",
}


def asked(question: Question, teller: Teller) -> dict[str, Any]:
    count = _COUNTS.get(question.form) or (len(question.key.values) if question.key else 0)
    table = None if question.form in ("choice", "line", "axis") else points_table(question.words)
    return {
        "form": question.form,
        "prompt": teller.caption(question.prompt),
        "how": _TYPING.get(question.form, question.how),
        "count": count,
        "choices": [
            (letter, teller.caption(text)) for letter, text in zip(CHOICE_LETTERS, question.choices, strict=False)
        ],
        "table": table and (table.header, *table.rows),
    }


def judged(question: Question, plot: DrawnPlot | None, rows: list[int]) -> dict[str, Any]:
    """`rows` are the numbers of the points that are drawn."""
    if question.form in ("number", "vector"):
        assert question.key is not None
        right, wrong = question.check(_typed(question.key.values)).text, f"Not quite. {question.answer}"
        return {"answer": question.answer, "key": question.key._asdict() | {"right": right, "wrong": wrong}}
    candidates: list[Any] = list(CHOICE_LETTERS[: len(question.choices)])
    if question.form == "point":
        assert question.key is not None
        candidates = [[number] for number in sorted({*rows, int(question.key.values[0])})]
    elif plot is not None and isinstance(question, Drawn):
        found = _axes(plot.box) if isinstance(question, FinalAxis) else _lines(question, plot.box)
        candidates = found.round(decimals(plot.box)).tolist()
    verdicts = []
    for candidate in candidates:
        with suppress(InputError):
            verdicts.append(
                (candidate, *question.check(candidate if isinstance(candidate, str) else _typed(candidate)))
            )
    return {"answer": question.answer, "verdicts": verdicts}


def _typed(numbers: Any) -> str:
    return "; ".join(map(repr, numbers))


def decimals(box: Box) -> int:
    """Enough to tell neighbouring pixels apart."""
    return min(max(0, 3 - math.floor(math.log10(size(box).min()))), 100)


def _ways(count: int, box: Box) -> Floats:
    """Directions that look evenly spread."""
    angles = np.linspace(0, np.pi, count, endpoint=False)
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * size(box))


def _axes(box: Box) -> Floats:
    return _ways(_AXES, box) / 2


def _lines(question: Drawn, box: Box) -> Floats:
    """Two places on each of a fan of lines through the points, and on the run's own, as few may be as good."""
    assert isinstance(question, FinalLine)
    xy, lines = question.view.positions(question.moment), []
    spanned = corners((xy[:, 0].min(), xy[:, 0].max(), xy[:, 1].min(), xy[:, 1].max())) - middle(box)
    for way in _ways(_TURNS, box):
        across = way[::-1] * (-1, 1) * size(box) / size(box)[::-1]
        reach = spanned @ (across / size(box) ** 2)
        for shift in np.linspace(reach.min(), reach.max(), _SHIFTS + 2)[1:-1]:
            lines.append(np.ravel(middle(box) + shift * across + np.outer([-0.4, 0.4], way)))
    own = question.view.plane.contour(question.run.model(question.run.newest), box)
    return np.array(lines + [own.ravel()] * (own.shape == (2, 2)))


def sketching(question: Question, moment: Moment, plots: list[DrawnPlot]) -> dict[str, Any]:
    """What it takes to draw the student's line or axis over a frame."""
    if not isinstance(question, FinalAxis | FinalLine):
        return {}
    sketch: dict[str, Any] = {"maps": [plot[1:] for plot in plots], "decimals": decimals(plots[0].box)}
    if isinstance(question, FinalAxis):
        view, slanted = question.view, question.view.sketched(np.zeros(2), np.ones(2))
        assert slanted is not None
        stretch = view.axes @ view.stretched(moment, view.stretched(question.moment, slanted, back=True))
        sketch |= {"pivot": view.pivot(moment).tolist(), "stretch": stretch.tolist()}
    return {"sketch": sketch}
