"""Paint a page's plots and formulas with the window's own drawing code, into a record of strokes."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linviz.export.page.drawings import MOST_POINTS, Drawings, Drawn, DrawnPlot, Table, shown_rows
from linviz.narration.story import Equation
from linviz.typesetting.tex import read_tex
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.figure import Figure
from linviz.ui.drawing.formula import formula_height, paint_formula
from linviz.ui.drawing.maths import set_row
from linviz.ui.drawing.recorder import ROLES, Recorder
from linviz.ui.drawing.theme import Theme
from linviz.views import Moment, View
from linviz.views.marks import Box, Mark, Points, Rings, Segments, Still
from linviz.views.view import Overlay

_rows = lru_cache(maxsize=8)(shown_rows)
_THEME = Theme()


class PageArtist:
    def __init__(self) -> None:
        self.drawings = Drawings()
        self.colours = {name: (Theme().hex(role), Theme(dark=True).hex(role)) for name, role in ROLES.items()}
        self._flagged = Table()
        self._surrounds: dict[object, tuple[object, list[int]]] = {}  # the latest of each plot, with its strokes

    def plot(
        self, view: View[Any], moment: Moment, size: tuple[int, int], zoom: Box | None, overlay: Overlay | None
    ) -> DrawnPlot:
        figure = Figure.of(view, moment, QRectF(0, 0, *size).adjusted(0, 3, 0, 0), zoom)
        marks = figure.marks + (overlay(view, moment, figure.viewport) if overlay else [])
        figure = replace(figure, marks=[_sampled(mark) for mark in marks])
        flags = [mark.flagged for mark in figure.marks if isinstance(mark, Points) and mark.flagged is not None]
        recorder = Recorder(self.drawings, self._flagged.place(b"".join(flag.tobytes() for flag in flags)))
        painter = cast(QPainter, recorder)
        surround, strokes = self._surrounds.get((view.name, size), (None, []))
        if surround == figure.surround:
            recorder.strokes += strokes
        else:
            figure.paint_surround(painter, _THEME)
            self._surrounds[view.name, size] = figure.surround, recorder.strokes[:]
        figure.paint_below(painter, _THEME)
        figure.paint_marks(painter, _THEME)
        area = figure.area
        return DrawnPlot(
            recorder.drawing(), (area.left(), area.right(), area.bottom(), area.top()), figure.viewport.box
        )

    def _canvas(self) -> Canvas:
        return Canvas(cast(QPainter, Recorder(self.drawings)), _THEME)

    def formula(self, formula: tuple[Equation, ...], width: int) -> Drawn:
        canvas, height = self._canvas(), formula_height(formula, width)
        paint_formula(canvas, QRectF(0, 0, width, height), formula)
        return Drawn(canvas.recorder.drawing(), width, height)

    def mathematics(self, tex: str, size: int) -> Drawn:
        canvas, setting = self._canvas(), set_row(read_tex(tex), size)
        setting.paint(canvas, 1, setting.ascent + 1)  # a slanted letter reaches a little beyond its box
        sizes = np.round([setting.width + 2, setting.height + 2, setting.descent + 1], 1).tolist()
        return Drawn(canvas.recorder.drawing(), *sizes)


def _sampled(mark: Mark) -> Mark:
    match mark:
        case Points() if len(mark.xy) > MOST_POINTS:
            return mark.take(_rows(len(mark.xy)))
        case Rings() if len(mark.xy) > MOST_POINTS:
            return replace(mark, xy=mark.xy[_rows(len(mark.xy))])
        case Segments() if len(mark.starts) > MOST_POINTS:
            return replace(mark, starts=mark.starts[_rows(len(mark.starts))], ends=mark.ends[_rows(len(mark.ends))])
        case Still():
            return replace(mark, marks=tuple(map(_sampled, mark.marks)))
    return mark
