"""The scree plot with its running total, on the same scale as the bars."""

from dataclasses import replace

import numpy as np

from linviz.views.bars import ScreeView
from linviz.views.marks import Colour, Mark, Path, Points, Text
from linviz.views.text_widths import text_width
from linviz.views.view import FLAT, Coordinates, Moment, Viewport


class CumulativeScreeView(ScreeView):
    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        coordinates = super().coordinates(moment, aspect)
        # In a small plot, room for the total of all the bars would flatten them.
        total = self._exact[: None if aspect < FLAT else self.model.count].sum()
        return replace(coordinates, box=(*coordinates.box[:3], max(coordinates.box[3], 1.15 * total)))

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        marks, model, before = super().marks(moment, viewport), self.at(moment.state), self.at(moment.before)
        start = before.variance if before.number == model.number else 0
        found = np.cumsum([*model.variances[: model.number - 1], start + (model.variance - start) * moment.moved])
        exact = np.cumsum(self._exact) if moment.look.exact else found[:0]
        line, exact_line = (np.column_stack([np.arange(len(sums)) + 1.0, sums]) for sums in (found, exact))
        shares = [replace(mark, plate=viewport.roomy) for mark in marks if isinstance(mark, Text)]  # over the line
        marks = [mark for mark in marks if not isinstance(mark, Text)]
        marks += [Path(exact_line, "exact", 1.6, "dot"), Path(line, "ink", 1.8, label="running total")]
        marks.append(Points(line[1:], colour="ink", size=6 if viewport.roomy else 4))
        if viewport.roomy and text_width("100%") + 4 < 1 / viewport.pixel[0]:
            for place, (x, y) in enumerate([*line, *exact_line[len(line) :]][1:], 1):  # the first is its bar's
                colour: Colour = "ink" if place < len(line) else "exact"
                marks.append(Text((x, y), f"{y / self._total:.0%}", colour, (0.5, 1.3), bold=place < len(line)))
        return [*marks, *shares]
