"""A classifier's hints and evidence, as marks in a plane."""

from __future__ import annotations

import numpy as np

from linviz.data.dataset import Floats, Ints
from linviz.explain.hints import Band, Bell, Boundary, Hint
from linviz.views.geometry import around_middle, circle
from linviz.views.marks import Mark, Path, Rings
from linviz.views.plane import Plane
from linviz.views.view import Moment, Viewport

_MOST_RINGED = 20


def hint_marks(hint: Hint, line: Floats | None, plane: Plane, moment: Moment, viewport: Viewport) -> list[Mark]:
    """The hints that lie under the points. `line` is the boundary that is learning."""
    box = viewport.box
    if isinstance(hint, Boundary):
        xy = plane.line(hint.weights, box)
        if hint.role == "exact":
            return [Path(xy, "exact", 2.2, "dot", label=hint.label)] if moment.look.exact else []
        if hint.role == "model":
            return [Path(xy, "accent", 7, alpha=0.55, label=hint.label)]
        return [Path(xy, "muted" if hint.class_code is None else hint.class_code, 1.3, "dash", alpha=0.8)]
    if isinstance(hint, Band) and line is not None:
        shift = np.r_[hint.margin, np.zeros(len(line) - 1)]
        edges = [plane.line(line + shift, box), plane.line(line - shift, box)]
        marks: list[Mark] = [Path(edge, "accent", 1.2, label="margin") for edge in edges]
        # Filling by the even-odd rule leaves just the strip between the two sides.
        sides = [plane.side(line + shift, box), np.full((1, 2), np.nan), plane.side(line - shift, box)]
        return [Path(np.vstack(sides), "accent", 0, fill=0.12), *marks]
    if isinstance(hint, Bell):
        width = plane.axes.shape[1]
        centre = plane.project(hint.mean[None, :width])
        marks = [Rings(centre, hint.class_code, 6, 3.5)]
        if hint.covariance is not None:
            variances, axes = np.linalg.eigh(plane.axes @ hint.covariance[:width, :width] @ plane.axes.T)
            ellipse = circle() * np.sqrt(np.maximum(variances, 0)) @ axes.T
            marks += [Path(centre + sigmas * ellipse, hint.class_code, 1.8, fill=0.08) for sigmas in (1, 2)]
        return marks
    return []


def meeting_hulls(xy: Floats, codes: Ints, label: str = "") -> list[Mark]:
    """The few rows which prove that no line exists, each class's joined up."""
    hulls = [(int(code), _hull(xy[codes == code])) for code in np.unique(codes)]
    return [
        *(Path(hull, code, 2.5, fill=0.25) for code, hull in hulls),
        Rings(xy[:0] if len(xy) > _MOST_RINGED else xy, "cause", 12, 2.5, label=label),
    ]


def _hull(xy: Floats) -> Floats:
    if len(xy) > 3:  # in the shadow of many dimensions, some lie inside
        from scipy.spatial import ConvexHull

        xy = xy[ConvexHull(xy / (np.abs(xy).max() or 1), qhull_options="QJ").vertices]
    return around_middle(xy)
