"""The page slides each corner of a shape straight to its place in the next frame. These make that look right.

A line or a half-plane arrives cut off by the plot's edges, and so gains and loses corners as it turns.
"""

import math
from typing import NamedTuple

Corner = tuple[float, float]
_FAR = 1500  # pixels: well beyond any plot
MOST_CORNERS = 16  # a shape with more is taken to be a curve


class Edges(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touched(self, corner: Corner) -> int:
        """A bit for each edge that it lies on."""
        x, y = corner
        return sum(
            2**bit for bit, (at, edge) in enumerate(zip((x, y, x, y), self, strict=True)) if abs(at - edge) < 0.01
        )

    def uncut(self, corners: list[Corner]) -> list[Corner] | None:
        """An endless line as two far ends, or a half-plane as four corners. None if it is neither."""
        touched = [self.touched(corner) for corner in corners]
        cuts = [place for place in range(len(corners)) if not touched[place - 1] & touched[place]]
        if not all(touched) or len(cuts) != (2 if len(corners) == 2 else 1):
            return None
        (x, y), (end_x, end_y) = corners[cuts[0] - 1], corners[cuts[0]]
        length = math.hypot(end_x - x, end_y - y)
        across, down = (end_x - x) / length, (end_y - y) / length
        middle = across * ((self.left + self.right) / 2 - x) + down * ((self.top + self.bottom) / 2 - y)
        ends = [(x + across * (middle + far), y + down * (middle + far)) for far in (-_FAR, _FAR)]
        if len(corners) == 2:
            return ends
        inside = math.copysign(_FAR, sum(across * (other[1] - y) - down * (other[0] - x) for other in corners))
        return ends + [(x - down * inside, y + across * inside) for x, y in reversed(ends)]
