"""A table of what each column gives to two axes, and how well they show it."""

from typing import ClassVar

import numpy as np

from linviz.data import Floats, Ints
from linviz.numerics.contributions import ColumnFigures, column_figures
from linviz.views.biplot import ColumnsView
from linviz.views.geometry import corners
from linviz.views.marks import Mark, Path, Text
from linviz.views.text_widths import fitted, text_width
from linviz.views.view import Coordinates, Moment, Viewport, sentences

_HEADINGS = {"loading": "loading", "contribution": "contrib.", "cos2": "cos²"}
_NAMES = 0.25  # the share of the width that they get
_LOWEST, _HIGHEST = 16, 30  # pixels: the height of a line


class ContributionsView(ColumnsView):
    """It is laid out in shares of the plot, so that a zoom changes nothing."""

    offers: ClassVar = {"contributions": "Contributions and cos²"}

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        meaning = "A contribution is the loading squared. cos² is the share of the column's variance on that axis."
        note = sentences(meaning, self.spell(moment, self.pair.remark(self.at(moment.state))))
        return Coordinates((0, 1, 0, 1), note=note, x_ticks=(), y_ticks=())

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        axes, names = self.axes(moment), self.run.data.columns
        figures, room = column_figures(self.model.cloud, axes), max(2, int(viewport.height / _LOWEST) - 2)
        shown = np.arange(len(names))
        if len(names) > room:
            shown = np.argsort(-figures.contribution.sum(axis=0), kind="stable")[: room - 1]
        line = min(_HIGHEST, viewport.height / (min(len(names), room) + 2)) / viewport.height
        cell = (1 - _NAMES) / (len(self.columns) * len(_HEADINGS))

        def at(across: float, lines: float) -> Floats:
            return np.asarray(
                viewport.box[::3] + viewport.pixel * (across * viewport.width, -lines * line * viewport.height)
            )

        def write(text: str, across: float, lines: float, width: float, side: float = 1, bold: bool = False) -> Text:
            return Text(
                at(across, lines + 0.5), fitted(text, int(width * viewport.width) - 4, bold), "ink", (side, 0.5), bold
            )

        marks: list[Mark] = [Path(np.array([at(0, 2), at(1, 2)]), "muted", 1)]
        marks += [write(names[j], 0, place, _NAMES, 0) for place, j in enumerate(shown.tolist(), 2)]
        if len(shown) < len(names):
            marks.append(write(f"and {len(names) - len(shown):,} that contribute less", 0, len(shown) + 2, 1, 0))
        for axis, title in enumerate(self.pair.labels(axes, "axis")[: len(self.columns)]):
            left = _NAMES + axis * len(_HEADINGS) * cell
            marks.append(write(self.spell(moment, title), left + 1.7 * cell, 0, 3 * cell, 0.5, True))
            for place, share in enumerate(figures.contribution[axis, shown] / figures.contribution.max(), 2):
                (x, top), (end, bottom) = (
                    at(left + (2 - 0.9 * share) * cell, place + 0.1),
                    at(left + 2 * cell, place + 0.9),
                )
                marks.append(Path(corners((x, end, bottom, top)), "accent", 0, fill=0.18))
            for column, (name, heading) in enumerate(_HEADINGS.items(), 1):
                texts = [heading, *_cells(figures, name, axis, shown, moment.look.digits, cell * viewport.width)]
                marks += [
                    write(text, left + (column - 0.05) * cell, place, cell) for place, text in enumerate(texts, 1)
                ]
        return marks


def _cells(figures: ColumnFigures, name: str, axis: int, shown: Ints, digits: int, room: float) -> list[str]:
    """With a fixed number of decimals, so that they line up, and no more than fit."""
    digits = min(digits, max(1, int((room - 4 - text_width("−0.")) / text_width("0"))))
    form = f"{{:z.{max(0, digits - 2)}f}}%" if name == "contribution" else f"{{:z.{digits}f}}"
    return [form.format(value).replace("-", "−") for value in getattr(figures, name)[axis, shown]]
