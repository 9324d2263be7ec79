"""The main picture of a classifier: its points, its boundary, and the correction that moves it."""

from typing import Any, ClassVar

import numpy as np

from linviz.data import Floats, counted
from linviz.engine import Run
from linviz.models import Linear, Scorer, TwoClasses
from linviz.narration.story import Boundary, Change, Culprits, Hint, Ignored, PointValues
from linviz.views.classifier_marks import hint_marks, meeting_hulls
from linviz.views.geometry import box_around, eased, middle, size, widened
from linviz.views.marks import MOST_MARKERS, Arrow, Mark, Path, Picture, Points, Rings, Text
from linviz.views.plane import Plane
from linviz.views.scatter import PLANES, UNEQUAL, Scatter, Surface, class_labels, column_axes, main_axes
from linviz.views.view import CAUSE_SHOWN, Coordinates, Memo, Moment, Viewport

_NORMAL = 72  # pixels: the length of the arrow for w


class BoundaryView(Scatter[Scorer]):
    """In a fixed plane: two of the columns, or the principal plane."""

    needs: ClassVar[type | tuple[type, ...]] = Scorer

    @classmethod
    def titles(cls, run: Run, model: Scorer) -> dict[str, str]:
        wide = model.problem.points.shape[1] > 2
        return cls.offers or (PLANES if wide else {"data": "Data and boundary"})

    def prepare(self) -> None:
        self.space, self.problem = self.model.space, self.model.problem
        problem, self.data, self.two_classes = self.problem, self.problem.data, isinstance(self.model, TwoClasses)
        self.guess_size = problem.X.shape[1] + 1 if self.two_classes else 0
        self.width = problem.points.shape[1]
        self.mean = problem.column_moments[0][: self.width]
        self.test_points = None if problem.test is None else problem.place(problem.test.X)
        self._regions: Memo[Picture] = Memo()
        self._lay_out()

    @property
    def column_names(self) -> list[str]:
        return self.problem.names[: self.width]

    def _lay_out(self) -> None:
        problem = self.problem
        self.columns = self.look.columns(self.width) if self.name == "data" else ()
        if self.columns:
            axes = column_axes(self.columns, self.width)
            self.plane = Plane(problem, self.mean * (1 - axes.sum(axis=0)), axes)
            self.names = [*(problem.point_names[column] for column in self.columns), ""]
        else:
            self.plane = Plane(problem, self.mean, main_axes(problem.points, 2))
            self.names = ["first principal axis", "second principal axis"]
        self.xy = problem.points if self.columns == (0, 1) and self.width == 2 else self.plane.project(problem.points)
        more = [] if (asked := self.data.unlabelled) is None else [self.plane.project(problem.place(asked.X))]
        self.box = box_around(np.vstack([self.xy, *more]) if more else self.xy, 0.08 if len(self.xy) > 20 else 0.3)
        if 0 < len(self.xy) <= 20 and self.width == 2:
            # An example for the pencil starts from zero weights, so its first lines pass near the origin.
            whole = box_around(np.vstack([self.xy, *more, [0, 0]]), 0.25)
            if (size(whole) < 1.6 * size(self.box)).all():
                self.box = whole
        self.equal = self.width > 1 and self.look.wants_equal(self.box)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        note = self.slice_note("the mean") if self.width > 2 else "" if self.equal or self.width == 1 else UNEQUAL
        box = widened(self.box, aspect) if self.equal else self.box
        return Coordinates(box, self.names[0], self.names[1], self.equal, note, y_ticks=() if self.width == 1 else None)

    def slice_note(self, through: str) -> str:
        note = f"A slice through {through}. Points off it may seem wrong: only those ringed as misclassified are."
        return note if self.problem.test is None else f"{note} Held-out ones get no ring."

    def plane_at(self, moment: Moment) -> Plane:
        return self.plane

    def points_at(self, moment: Moment, plane: Plane) -> tuple[Floats, slice]:
        """Where the rows are drawn in this frame, and which of them."""
        return self.xy, slice(None)

    def learners(self, moment: Moment) -> tuple[Any, Any]:
        """The boundary that is being updated, if there is one: before this step, and as it is now."""
        old, new = self.run.stepper.learner(moment.before), self.run.stepper.learner(moment.state)
        begun_afresh = self.run.stepper.restarts and moment.before.epoch != moment.state.epoch
        if old is None or new is None or moment.before is moment.state or begun_afresh:
            return None, new if moment.shown is moment.state else old
        return old, old.toward(new, moment.moved)

    def hints(self, moment: Moment) -> tuple[list[Hint], list[Hint]]:
        """Those of the step, and those of the state that is shown, which differ until the boundary has moved."""
        hints = self.narrator.hints(moment.before, moment.state)
        return hints, hints if moment.shown is moment.state else self.narrator.hints(moment.before, moment.before)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        plane, (old, learner), (hints, standing) = self.plane_at(moment), self.learners(moment), self.hints(moment)
        under, over = self._shading(moment, plane, learner, viewport), list[Mark]()
        for hint in standing:
            (over if isinstance(hint, Boundary) else under).extend(hint_marks(hint, learner, plane, moment, viewport))
        marks = under + self._points(moment, plane, hints, viewport) + over + self.ghost(old, plane, viewport)
        if learner is not None:
            line = plane.contour(learner, viewport.box)
            marks.append(Path(line, "ink", 2.8 if viewport.roomy else 2, label="boundary"))
            if viewport.roomy and plane.is_straight(learner):
                marks += self._arrows(moment, plane, old, learner, hints, viewport)
        marks.sort(key=lambda mark: isinstance(mark, Text))  # so that no line crosses a number
        return marks + self._causes(moment, plane, hints, viewport) + self.picked(moment)

    def ghost(self, old: TwoClasses | None, plane: Plane, viewport: Viewport) -> list[Mark]:
        return [] if old is None else [Path(plane.contour(old, viewport.box), "muted", 1.6, "dash", label="before")]

    def _shading(self, moment: Moment, plane: Plane, learner: TwoClasses | None, viewport: Viewport) -> list[Mark]:
        model = self.at(moment.shown)
        if not isinstance(model, TwoClasses):
            return [self._regions.get((moment.shown.step, viewport), lambda: plane.regions(model.predict, viewport))]
        if (shaded := learner if self.run.stepper.predicts_with_weights else model) is None:
            return []
        return [Path(plane.side(shaded, viewport.box, sign), code, 0, fill=0.09) for code, sign in enumerate((-1, 1))]

    def _points(self, moment: Moment, plane: Plane, hints: list[Hint], viewport: Viewport) -> list[Mark]:
        xy, rows = self.points_at(moment, plane)
        codes, size = self.problem.codes[rows], viewport.marker_size(len(xy))
        model = self.at(moment.shown)
        wrong = model.wrong[rows]
        # Before any model exists every row counts as wrong, and ringing them all would only hide them.
        undecided = len(wrong) > 20 and wrong.all() and model.predict(self.problem.X[:20]).max() < 0
        flagged, labels = None if undecided else wrong, class_labels(self.data)
        points = Points(xy, codes, size=size, flagged=flagged, labels=labels, flag_label="misclassified")
        marks: list[Mark] = [points]
        for hint in hints:
            if isinstance(hint, Ignored) and len(self.data.X) <= MOST_MARKERS:
                heeded = np.ones(len(xy), bool)
                heeded[hint.rows] = False
                marks = [Points(xy[~heeded], codes[~heeded], size=size, alpha=0.22), points.take(heeded)]
        if self.problem.test is not None and self.test_points is not None:
            some = slice(None, None, len(self.test_points) // MOST_MARKERS + 1)
            test_xy, test_codes = plane.project(self.test_points[some]), self.problem.test.codes
            assert test_codes is not None
            marks.append(Points(test_xy, test_codes[some], size=size, hollow=True, labels=("held out",)))
        return marks

    def _normal(self, plane: Plane, model: Linear, viewport: Viewport) -> tuple[Floats, Floats] | None:
        """The point of the boundary that is nearest to the middle of the plot, and the tip of an arrow from there."""
        (normal, bias), centre = plane.flat(model.scaled_down()), middle(viewport.box)
        if np.abs(normal).max() < 1e-100:
            return None
        across = normal * viewport.pixel**2
        foot = centre - across * (bias + normal @ centre) / (normal @ across)
        return foot, foot + normal * _NORMAL / np.hypot(*normal / viewport.pixel)

    def _arrows(
        self, moment: Moment, plane: Plane, old: Linear | None, learner: Linear, hints: list[Hint], viewport: Viewport
    ) -> list[Mark]:
        """The normal, and the vector that was added to it, tip to tail."""
        if not np.isfinite(learner.parameters).all() or not np.isfinite(moment.state.weights).all():
            return []
        handle, ends = self.handle(moment, viewport), self._normal(plane, learner, viewport)
        marks: list[Mark] = [] if handle is None else [Rings(handle[1][None], "accent", 9, 2)]
        if ends is None:
            if handle is not None:
                invitation = "Drag to aim a start, or press Space"
                marks.append(Text(handle[1], invitation, "accent", (0.5, -0.9), bold=True, plate=True))
            return marks
        label = next((hint.label for hint in hints if isinstance(hint, Change)), None)
        if old is None or label is None:
            return [Arrow(*ends, text="w"), *marks]
        models: Any = old, learner, self.run.stepper.learner(moment.state)
        before, normal, after = (plane.axes @ model.weights / learner.size for model in models)
        foot, change = ends[0], after - before
        scale = _NORMAL / max(np.hypot(*vector / viewport.pixel) for vector in (before, after))
        joint = foot + before * scale
        if moment.t == 1 and (moment.state.outcome or np.hypot(*change * scale / viewport.pixel) < 10):
            return [Arrow(foot, foot + normal * scale, text="w")]  # too small to read, or no longer the point
        return [
            Arrow(foot, joint, "muted", 1.8),
            Arrow(foot, foot + normal * scale),
            Arrow(joint, joint + change * scale * moment.added, "cause", text=label if moment.added else "", root=foot),
        ]

    @property
    def proof_label(self) -> str:
        """What the witnesses show. Without a bias a line may still exist, and a tie may let the run converge."""
        if self.space.has_bias:
            return "proof that no line exists"
        return "proof: no line through 0" if self.space.tie_class < 0 else "proof: some w · z ≤ 0"

    def _causes(self, moment: Moment, plane: Plane, hints: list[Hint], viewport: Viewport) -> list[Mark]:
        state, points, guess = moment.state, self.problem.points, self.guess(moment)
        marks: list[Mark] = []
        if guess is not None:
            line = plane.contour(Linear(self.space, guess), viewport.box)
            marks.append(Path(line, "guess", 3, "dash", label="your guess"))
        known = self.space.known_separation if self.two_classes and moment.ended else None
        if known is not None and known.witnesses is not None and state.outcome in ("not separable", "limit"):
            rows = known.witnesses
            return marks + meeting_hulls(plane.project(points[rows]), self.problem.codes[rows], self.proof_label)
        for hint in hints:
            if isinstance(hint, Culprits) and len(hint.rows) <= MOST_MARKERS:
                radius = viewport.marker_size(len(points)) + 1.5
                marks.append(Rings(plane.project(points[hint.rows]), "cause", radius, 1.6, label=hint.label))
        if state.sample is not None:
            radius = (14 if viewport.roomy else 7) * (2.2 - 1.2 * eased(moment.t, 0, CAUSE_SHOWN))
            text = f"point {self.data.row_number(state.sample):,}" if viewport.roomy else ""
            marks.append(Rings(plane.project(points[[state.sample]]), "cause", radius, 3, text=text))
        return marks

    def positions(self, moment: Moment) -> Floats:
        return self.xy

    def describe(self, moment: Moment, row: int) -> str:
        X, model = self.problem.X[[row]], self.at(moment.state)
        code = int(model.predict(X)[0])
        values = {hint.name: hint.values[row] for hint in self.hints(moment)[0] if isinstance(hint, PointValues)}
        values |= {"score": model.scores(X)[0, 0]} if self.two_classes else {}
        predicted = f"predicted: {'neither' if code < 0 else self.problem.classes[code]}"
        return "\n".join([*(f"{name}: {moment.write(value)}" for name, value in values.items()), predicted])

    def surface(self, moment: Moment) -> Surface | None:
        if not self.fixed_plane or not self.columns or self.problem.axes is not None:
            return None
        return Surface.of(self.columns, self.problem.shift, self.problem.scale)

    def handle(self, moment: Moment, viewport: Viewport) -> tuple[Floats, Floats] | None:
        model: Any = self.run.stepper.learner(moment.state)
        movable = self.fixed_plane and self.two_classes and self.columns and "start" in self.run.algorithm.options()
        if moment.state.step or not moment.live or not movable or not self.plane.is_straight(model):
            return None
        return self._normal(self.plane, model, viewport) or (middle(viewport.box), middle(viewport.box))

    def aimed(self, tail: Floats, tip: Floats) -> Floats | None:
        if not self.fixed_plane or not self.two_classes or not (normal := (tip - tail) @ self.plane.axes).any():
            return None
        normal /= np.linalg.norm(normal)
        bias = -normal @ (self.plane.origin + tail @ self.plane.axes) * self.space.has_bias
        return np.concatenate([[bias], normal, np.zeros(self.problem.X.shape[1] - self.width)])

    def sketched(self, start: Floats, end: Floats) -> Floats | None:
        weights = self.aimed(start, start + np.array([start[1] - end[1], end[0] - start[0]]))
        if weights is None:
            return None
        both = np.array([weights, -weights])
        return np.asarray(both[self.space.count_errors(both).argmin()])

    def judge(self, moment: Moment, guess: Floats) -> str:
        return f"Your line misclassifies {counted(int(self.space.count_errors(guess[None])[0]), 'row')}."
