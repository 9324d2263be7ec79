"""The main picture of a classifier: its points, its boundary, and the correction that moves it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from linviz.algorithms.parts.classifier import ClassifierStepper
from linviz.data.dataset import Floats, counted
from linviz.engine.run import Run
from linviz.engine.state import Block
from linviz.engine.stepper import Stepper
from linviz.explain.hints import Boundary, Culprits, Hint, Ignored, Pull
from linviz.views.classifier_marks import hint_marks, meeting_hulls
from linviz.views.geometry import box_around, eased, middle, size, widened
from linviz.views.look import Look
from linviz.views.marks import MOST_MARKERS, Arrow, Mark, Path, Picture, Points, Rings, Text
from linviz.views.plane import Plane
from linviz.views.scatter import (
    UNEQUAL,
    Scatter,
    Surface,
    class_labels,
    column_axes,
    main_axes,
    marker_size,
    shown_columns,
    wants_equal,
)
from linviz.views.view import CAUSE_SHOWN, Frame, Moment, Viewport

_NORMAL = 72  # pixels: the length of the arrow for w


class BoundaryView(Scatter):
    """In a fixed plane: two of the columns, or the principal plane."""

    @classmethod
    def offered(cls, stepper: Stepper[Any]) -> dict[str, str]:
        if not isinstance(stepper, ClassifierStepper):
            return {}
        if stepper.problem.points.shape[1] <= 2:
            return {"data": "Data and boundary"}
        return {"principal": "Principal plane", "data": "Two columns"}

    def __init__(self, name: str, run: Run, look: Look, survey: Block) -> None:
        super().__init__(name, run, look, survey)
        assert isinstance(run.stepper, ClassifierStepper)
        self.stepper: ClassifierStepper[Any] = run.stepper
        self.problem = problem = run.stepper.problem
        self.data = problem.data
        self.one_line = run.stepper.one_line
        self.guess_size = (problem.X.shape[1] + 1) * self.one_line
        self.width = problem.points.shape[1]
        self.mean = run.stepper.column_moments[0][: self.width]
        self.test_points = None if problem.test is None else problem.place(problem.test.X)
        self._regions: tuple[object, Picture] | None = None
        self._lay_out(look)

    @property
    def column_names(self) -> list[str]:
        return self.problem.names[: self.width]

    def _lay_out(self, look: Look) -> None:
        problem = self.problem
        self.columns = shown_columns(look, self.width) if self.name == "data" else ()
        if self.columns:
            axes = column_axes(self.columns, self.width)
            self.plane = Plane(problem, self.mean * (1 - axes.sum(axis=0)), axes)
            self.names = [*(problem.point_names[column] for column in self.columns), ""]
        else:
            self.plane = Plane(problem, self.mean, main_axes(problem.points, 2))
            self.names = ["first principal axis", "second principal axis"]
        self.xy = problem.points if self.columns == (0, 1) and self.width == 2 else self.plane.project(problem.points)
        self.box = box_around(self.xy, 0.08 if len(self.xy) > 20 else 0.3)
        if 0 < len(self.xy) <= 20 and self.width == 2:
            # An example for the pencil starts from zero weights, so its first lines pass near the origin.
            whole = box_around(np.vstack([self.xy, [0, 0]]), 0.25)
            if (size(whole) < 1.6 * size(self.box)).all():
                self.box = whole
        self.equal = self.width > 1 and wants_equal(look, self.box)

    def frame(self, moment: Moment, aspect: float) -> Frame:
        note = self.slice_note("the mean") if self.width > 2 else "" if self.equal or self.width == 1 else UNEQUAL
        box = widened(self.box, aspect) if self.equal else self.box
        return Frame(box, self.names[0], self.names[1], self.equal, note, y_ticks=() if self.width == 1 else None)

    def slice_note(self, through: str) -> str:
        note = f"A slice through {through}. Points off it may seem to be on the wrong side: only ringed ones are."
        return note if self.problem.test is None else f"{note} Held-out ones get no ring."

    def plane_at(self, moment: Moment) -> Plane:
        return self.plane

    def points_at(self, moment: Moment, plane: Plane) -> tuple[Floats, slice]:
        """Where the rows are drawn in this frame, and which of them."""
        return self.xy, slice(None)

    def lines(self, moment: Moment) -> tuple[Floats | None, Floats | None]:
        """The learning boundary before this step, and as it is now."""
        old, new = self.stepper.line(moment.before), self.stepper.line(moment.state)
        new_member = not self.one_line and moment.before.epoch != moment.state.epoch
        if old is None or new is None or moment.before is moment.state or new_member:
            return None, self.stepper.line(moment.shown)
        return old, new if moment.moved == 1 or not np.isfinite(new).all() else old + (new - old) * moment.moved

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        plane, box = self.plane_at(moment), viewport.box
        old, line = self.lines(moment)
        hints = self.stepper.hints(moment.before, moment.state)
        marks = self._shading(moment, plane, line, viewport)
        standing = hints if moment.shown is moment.state else self.stepper.hints(moment.before, moment.before)
        under = [hint for hint in standing if not isinstance(hint, Boundary)]
        marks += [mark for hint in under for mark in hint_marks(hint, line, plane, moment, viewport)]
        marks += self._points(moment, plane, hints, viewport)
        over = [hint for hint in standing if isinstance(hint, Boundary)]
        marks += [mark for hint in over for mark in hint_marks(hint, line, plane, moment, viewport)]
        marks += self.ghost(old, plane, viewport)
        if line is not None:
            marks.append(Path(plane.line(line, box), "ink", 2.8 if viewport.roomy else 2, label="boundary"))
            marks += self._arrows(moment, plane, old, line, hints, viewport) if viewport.roomy else []
        if (guess := self.guess(moment)) is not None:
            marks.append(Path(plane.line(guess, box), "guess", 3, "dash", label="your guess"))
        return marks + self._causes(moment, plane, hints, viewport) + self.picked(moment)

    def ghost(self, old: Floats | None, plane: Plane, viewport: Viewport) -> list[Mark]:
        return [] if old is None else [Path(plane.line(old, viewport.box), "muted", 1.6, "dash", label="before")]

    def _shading(self, moment: Moment, plane: Plane, line: Floats | None, viewport: Viewport) -> list[Mark]:
        shown = moment.shown
        if not self.one_line:
            key = (shown.step, viewport)
            if self._regions is None or self._regions[0] != key:
                self._regions = key, plane.regions(lambda X: self.stepper.predict(shown, X), viewport)
            return [self._regions[1]]
        model = line if self.stepper.predicts_with_weights else self.stepper.model(shown)
        if model is None:
            return []
        sides = (plane.side(sign * model, viewport.box) for sign in (-1, 1))
        return [Path(side, code, 0, fill=0.09) for code, side in enumerate(sides)]

    def _points(self, moment: Moment, plane: Plane, hints: list[Hint], viewport: Viewport) -> list[Mark]:
        xy, rows = self.points_at(moment, plane)
        codes, size = self.problem.codes[rows], marker_size(len(xy), viewport)
        wrong = self.stepper.wrong(moment.shown)[rows]
        # Before any model exists every row counts as wrong, and ringing them all would only hide them.
        undecided = (
            len(wrong) > 20 and wrong.all() and self.stepper.predict(moment.shown, self.stepper.X[:20]).max() < 0
        )
        flagged = None if undecided else wrong
        points = Points(
            xy, codes, size=size, flagged=flagged, labels=class_labels(self.data), flag_label="misclassified"
        )
        marks: list[Mark] = [points]
        for hint in hints:
            if isinstance(hint, Ignored) and len(self.data.X) <= MOST_MARKERS:
                heeded = np.ones(len(xy), bool)
                heeded[hint.rows] = False
                marks = [
                    Points(xy[~heeded], codes[~heeded], size=size, alpha=0.22),
                    replace(
                        points, xy=xy[heeded], codes=codes[heeded], flagged=None if flagged is None else flagged[heeded]
                    ),
                ]
        if self.problem.test is not None and self.test_points is not None:
            some = slice(None, None, len(self.test_points) // MOST_MARKERS + 1)
            test_xy, test_codes = plane.project(self.test_points[some]), self.problem.test.codes
            assert test_codes is not None
            marks.append(Points(test_xy, test_codes[some], size=size, hollow=True, labels=("held out",)))
        return marks

    def _foot(self, flat: Floats, viewport: Viewport) -> Floats:
        """The point of the line that is nearest to the middle of the plot, on screen."""
        centre, across = middle(viewport.box), flat[1:] * viewport.pixel**2
        return np.asarray(centre - across * (flat[0] + flat[1:] @ centre) / (flat[1:] @ across))

    def _arrows(
        self, moment: Moment, plane: Plane, old: Floats | None, line: Floats, hints: list[Hint], viewport: Viewport
    ) -> list[Mark]:
        """The normal, and the vector that was added to it, tip to tail."""
        if self.problem.lift or not np.isfinite(line).all() or not np.isfinite(moment.state.weights).all():
            return []
        handle = self.handle(moment, viewport)
        marks: list[Mark] = [] if handle is None else [Rings(handle[1][None], "accent", 9, 2)]
        largest = np.abs(line).max() or 1.0
        flat = plane.flat(line / largest)
        if np.abs(flat[1:]).max() < 1e-100:
            if handle is not None:
                hint = "Drag to aim a start, or press Space"
                marks.append(Text(handle[1], hint, "accent", (0.5, -0.9), bold=True, plate=True))
            return marks
        foot, normal = self._foot(flat, viewport), flat[1:]
        pull = next((hint for hint in hints if isinstance(hint, Pull)), None)
        if old is None or pull is None or pull.change.shape != line.shape:
            return [Arrow(foot, foot + normal * _NORMAL / np.hypot(*normal / viewport.pixel), text="w"), *marks]
        before, change = plane.axes @ old[1:] / largest, plane.axes @ pull.change[1:] / largest
        scale = _NORMAL / max(np.hypot(*vector / viewport.pixel) for vector in (before, before + change))
        joint = foot + before * scale
        if moment.t == 1 and (moment.state.outcome or np.hypot(*change * scale / viewport.pixel) < 10):
            return [Arrow(foot, foot + normal * scale, text="w")]  # too small to read, or no longer the point
        return [
            Arrow(foot, joint, "muted", 1.8),
            Arrow(foot, foot + normal * scale),
            Arrow(
                joint, joint + change * scale * moment.added, "cause", text=pull.label * (moment.added > 0), root=foot
            ),
        ]

    @property
    def proof_label(self) -> str:
        """What the witnesses show. Without a bias a line may still exist, and a tie may let the run converge."""
        if self.stepper.bias:
            return "proof that no line exists"
        return "proof: no line through 0" if self.stepper.tie_class < 0 else "proof: some w · z ≤ 0"

    def _causes(self, moment: Moment, plane: Plane, hints: list[Hint], viewport: Viewport) -> list[Mark]:
        state, points = moment.state, self.problem.points
        marks: list[Mark] = []
        known = self.stepper.known_separation if self.one_line and state.outcome and moment.t == 1 else None
        if known is not None and known.witnesses is not None and state.outcome in ("not separable", "limit"):
            rows = known.witnesses
            return meeting_hulls(plane.project(points[rows]), self.problem.codes[rows], self.proof_label)
        for hint in hints:
            if isinstance(hint, Culprits) and len(hint.rows) <= MOST_MARKERS:
                radius = marker_size(len(points), viewport) + 1.5
                marks.append(Rings(plane.project(points[hint.rows]), "cause", radius, 1.6, label=hint.label))
        if state.sample is not None:
            radius = (14 if viewport.roomy else 7) * (2.2 - 1.2 * eased(moment.t, 0, CAUSE_SHOWN))
            text = f"point {self.data.row_number(state.sample):,}" * viewport.roomy
            marks.append(Rings(plane.project(points[[state.sample]]), "cause", radius, 3, text=text))
        return marks

    def positions(self, moment: Moment) -> Floats:
        return self.xy

    def describe(self, moment: Moment, row: int) -> str:
        X = self.problem.X[[row]]
        code = int(self.stepper.predict(moment.state, X)[0])
        verdict = "predicted: " + ("neither" if code < 0 else str(self.problem.classes[code]))
        if not self.one_line:
            return verdict
        return f"score: {moment.write(self.stepper.class_scores(moment.state, X)[0, 0])}\n{verdict}"

    def surface(self, moment: Moment) -> Surface | None:
        if not self.fixed_plane or not self.columns or self.problem.axes is not None:
            return None
        return Surface.of(self.columns, self.problem.shift, self.problem.scale)

    def handle(self, moment: Moment, viewport: Viewport) -> tuple[Floats, Floats] | None:
        movable = (
            self.fixed_plane and self.one_line and not self.problem.lift and "start" in self.run.algorithm.options()
        )
        if moment.state.step or not moment.live or not movable or not self.columns:
            return None
        flat = self.plane.flat(moment.state.weights / (np.abs(moment.state.weights).max() or 1))
        if np.abs(flat[1:]).max() < 1e-100:
            return middle(viewport.box), middle(viewport.box)
        foot = self._foot(flat, viewport)
        return foot, foot + flat[1:] * _NORMAL / np.hypot(*flat[1:] / viewport.pixel)

    def aimed(self, tail: Floats, tip: Floats) -> Floats | None:
        if not self.fixed_plane or not self.one_line or not (normal := (tip - tail) @ self.plane.axes).any():
            return None
        normal /= np.linalg.norm(normal)
        bias = -normal @ (self.plane.origin + tail @ self.plane.axes) * self.stepper.bias
        return np.concatenate([[bias], normal, np.zeros(self.problem.X.shape[1] - self.width)])

    def sketched(self, start: Floats, end: Floats) -> Floats | None:
        weights = self.aimed(start, start + np.array([start[1] - end[1], end[0] - start[0]]))
        if weights is None:
            return None
        both = np.array([weights, -weights])
        return np.asarray(both[self.stepper.count_errors(both).argmin()])

    def judge(self, moment: Moment, guess: Floats) -> str:
        return f"Your line misclassifies {counted(int(self.stepper.count_errors(guess[None])[0]), 'row')}."
