"""The textbook's picture of a correction: w from the origin, and the point's own vector sliding to its tip."""

import math
from typing import NamedTuple

import numpy as np

from linviz.data import Floats
from linviz.narration import Numbers
from linviz.views.marks import Arrow, Aside, Mark
from linviz.views.view import Moment, Viewport

_EDGE = 8  # pixels that a tip keeps from the edge of the plot
_ORIGIN_ROOM = 24  # pixels round the origin, without which the arrows begin elsewhere
_LEGIBLE = 20  # pixels of the longest arrow; shorter ones are enlarged
_OFF_THE_ORIGIN = 72  # pixels of the longest arrow, where they begin on the boundary
_RING = 16  # pixels short of its point at which the point's own vector ends


class Anchor(NamedTuple):
    """Where the arrows begin, how long a weight of 1 is drawn, and what must be said of that."""

    foot: Floats
    scale: float
    remark: str = ""

    @property
    def marks(self) -> list[Mark]:
        return [Aside(self.remark)] if self.remark else []


def _room(viewport: Viewport) -> Floats:
    """Pixels from the origin to the left, right, bottom and top."""
    return np.asarray(np.multiply(viewport.box, (-1, 1, -1, 1)) / viewport.pixel.repeat(2))


def shows_origin(viewport: Viewport) -> bool:
    return bool(_room(viewport).min() > _ORIGIN_ROOM)


def at_origin(vectors: Floats, viewport: Viewport) -> Anchor:
    """To scale if all these vectors can be seen so, and otherwise by a round factor."""
    pixels, (left, right, bottom, top) = vectors / viewport.pixel, _room(viewport) - _EDGE
    overflow = float((np.abs(pixels) / np.where(pixels < 0, (left, bottom), (right, top))).max())
    longest, origin = float(np.hypot(*pixels.T).max()), np.zeros(2)
    if 1 < overflow < 1e300:
        factor = _round_up(overflow)
        return Anchor(origin, 1 / factor, f"arrows shrunk to 1/{Numbers()(factor)}")
    if 1e-300 < longest < _LEGIBLE and (factor := _round_up(2 * _LEGIBLE / longest)) * overflow <= 1:
        return Anchor(origin, factor, f"arrows enlarged {Numbers()(factor)} times")
    return Anchor(origin, 1)


def on_boundary(foot: Floats, vectors: Floats, viewport: Viewport) -> Anchor:
    longest = float(np.hypot(*(vectors / viewport.pixel).T).max())
    return Anchor(foot, _OFF_THE_ORIGIN / (longest or 1), "arrows not to scale")


def _round_up(factor: float) -> float:
    power = 10.0 ** math.floor(math.log10(factor))
    return next(multiple * power for multiple in (1, 2, 3, 4, 5, 10) if multiple * power >= factor)


class Names(NamedTuple):
    w: str
    old: str
    change: str
    point: str


def correction_arrows(
    anchor: Anchor, vectors: Floats, point: Floats | None, names: Names, moment: Moment, viewport: Viewport
) -> list[Mark]:
    """`vectors` are the old w and the new. `point` is the one whose own vector is added, if there is one."""
    foot, slid, moved = anchor.foot, moment.added, moment.moved
    joint, end = foot + vectors * anchor.scale
    marks: list[Mark] = []
    if point is None:
        tail, tip, text = joint, joint + (end - joint) * slid, names.change
    else:
        own = point * max(0.5, 1 - _RING / (np.hypot(*point / viewport.pixel) or 1))
        tail, tip, text = joint * slid, own + (end - own) * slid, names.change if slid > 0.5 else names.point
        if slid:
            marks.append(Arrow(foot, own, "cause", 1.6, 0.3))
    if moved:
        marks.append(Arrow(foot, joint, "muted", 1.8, text=names.old if moved > 0.5 else "", root=end, maths=True))
    now = Arrow(foot, joint + (end - joint) * moved, width=2.6, text=names.w, maths=True)
    return [*marks, now, Arrow(tail, tip, "cause", 2.4, text=text, root=foot, maths=True)]
