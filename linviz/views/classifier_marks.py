"""A classifier's hints and evidence, as marks in a plane."""

from dataclasses import replace

import numpy as np

from linviz.data import Floats, Ints
from linviz.models import TwoClasses
from linviz.narration import Numbers
from linviz.narration.story import Band, Boundary, ClassGaussian, Hint, PointValues
from linviz.views.geometry import around_middle, circle, joined
from linviz.views.marks import Labels, Mark, Path, Points, Rings
from linviz.views.plane import Plane
from linviz.views.view import Moment, Viewport

MOST_NUMBERED = 20  # points
_MOST_RINGED, _MOST_NUMBERS, _ALL_SHOWN = 20, 30, 8


def hint_marks(hint: Hint, learner: TwoClasses | None, plane: Plane, moment: Moment, viewport: Viewport) -> list[Mark]:
    box = viewport.box
    if isinstance(hint, Boundary):
        xy = plane.contour(hint.model, box)
        if hint.role == "exact":
            return [Path(xy, "exact", 2.2, "dot", label=hint.label)] if moment.look.exact else []
        if hint.role == "model":
            return [Path(xy, "accent", 7, alpha=0.55, label=hint.label)]
        return [Path(xy, "muted" if hint.class_code is None else hint.class_code, 1.3, "dash", alpha=0.8)]
    if isinstance(hint, Band) and learner is not None:
        levels = (-hint.margin, hint.margin)
        edges = [Path(plane.contour(learner, box, level), "accent", 1.2, label="margin") for level in levels]
        # Filling by the even-odd rule leaves just the strip between the two sides.
        return [Path(joined(plane.side(learner, box, 1, level) for level in levels), "accent", 0, fill=0.12), *edges]
    if isinstance(hint, PointValues):
        marks = _values(hint, plane.project(plane.problem.points), moment.write, viewport)
        crowded = moment.bare and len(plane.problem.points) > MOST_NUMBERED
        return [mark for mark in marks if not (crowded and isinstance(mark, Labels))]
    if isinstance(hint, ClassGaussian):
        width = plane.axes.shape[1]
        centre = plane.project(hint.mean[None, :width])
        marks = [Rings(centre, hint.class_code, 6, 3.5)]
        if hint.covariance is not None:
            variances, axes = np.linalg.eigh(plane.axes @ hint.covariance[:width, :width] @ plane.axes.T)
            ellipse = circle() * np.sqrt(np.maximum(variances, 0)) @ axes.T
            marks += [Path(centre + sigmas * ellipse, hint.class_code, 1.8, fill=0.08) for sigmas in (1, 2)]
        return marks
    return []


def _values(hint: PointValues, xy: Floats, write: Numbers, viewport: Viewport) -> list[Mark]:
    """A ring or a disc that grows with the value, and the numbers themselves as far as they fit, the largest first."""
    values, radius = hint.values, viewport.marker_size(len(xy)) + 4  # clear of the ring of a misclassified point
    grades = np.ceil(3 * values / (values.max() or 1))
    marks: list[Mark] = []
    for k in sorted(set(grades.tolist()) - {0}, reverse=True):
        ring = Rings(xy[grades == k], "accent", radius, 0.6 + 0.7 * k, label=hint.label)
        disc = Points(ring.xy, None, "accent", radius * (1.1 + 0.4 * k), 0.25, labels=(f"{hint.name} > 0",))
        marks.append(ring if hint.label else disc)
    rows = np.argsort(-values, kind="stable")[: _MOST_NUMBERS if viewport.roomy else 0]
    used, all_shown = values[rows] != 0, len(xy) <= _ALL_SHOWN
    name = f"{hint.name} = " if len(xy) <= MOST_NUMBERED else ""  # or it would be taken for the point's number
    for chosen, bold in ((rows[used], True), (rows[~used & all_shown], False)):
        texts = [name + write(value) for value in values[chosen]]
        labels = Labels(xy[chosen], texts, clearance=radius + 2, optional=not all_shown, far=all_shown)
        marks.append(replace(labels, colour="accent", bold=True, size=13) if bold else labels)
    return marks


def meeting_hulls(xy: Floats, codes: Ints, label: str = "") -> list[Mark]:
    """The few rows which prove that no line exists, each class's joined up."""
    hulls = [Path(_hull(xy[codes == code]), int(code), 2.5, fill=0.25) for code in np.unique(codes)]
    return [*hulls, Rings(xy[:0] if len(xy) > _MOST_RINGED else xy, "cause", 12, 2.5, label=label)]


def _hull(xy: Floats) -> Floats:
    if len(xy) > 3:  # in the shadow of many dimensions, some lie inside
        from scipy.spatial import ConvexHull

        xy = xy[ConvexHull(xy / (np.abs(xy).max() or 1), qhull_options="QJ").vertices]
    return around_middle(xy)
