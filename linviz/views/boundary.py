"""The main picture of a classifier: its points, its boundary, and the correction that moves it."""

from typing import Any, ClassVar

import numpy as np

from linviz.data import Floats, Ints, counted
from linviz.engine import Run
from linviz.models import Linear, Scorer, TwoClasses
from linviz.narration.story import Boundary, Change, Culprits, Hint, Ignored, PointValues
from linviz.views.classifier_marks import MOST_NUMBERED, hint_marks, meeting_hulls
from linviz.views.geometry import axis_lines, box_around, corners, eased, joined, middle, size, widened
from linviz.views.marks import MOST_MARKERS, Box, Labels, Mark, Path, Picture, Points, Rings
from linviz.views.plane import Plane
from linviz.views.scatter import PLANES, UNEQUAL, Scatter, Surface, class_labels, column_axes, main_axes
from linviz.views.view import CAUSE_SHOWN, Coordinates, Memo, Moment, Viewport
from linviz.views.weight_arrows import Anchor, Names, at_origin, correction_arrows, on_boundary, shows_origin

_FRAMED_STEPS = 12  # of a few points: the plot has room for w until then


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
        self.box = self._framing()
        self.equal = self.width > 1 and self.look.wants_equal(self.box)

    @property
    def whole(self) -> bool:
        """Whether the plot is all of the data's space, so that its origin is the true one."""
        return bool(len(self.columns) == self.width <= 2)

    def _framing(self) -> Box:
        """The points and, if they cost little room, the origin and the first few w."""
        few = len(self.xy) <= MOST_NUMBERED
        asked = self.data.unlabelled
        xy = self.xy if asked is None else np.vstack([self.xy, self.plane.project(self.problem.place(asked.X))])
        box = box_around(xy, 0.08 if not few else 0.3 if len(self.xy) <= 8 else 0.12)
        if not self.whole or self.problem.lift or not isinstance(self.run.stepper.learner(self.run[0]), Linear):
            return box
        wanted = [np.array([[-0.2], [0.2]]) * size(box)]
        if few:
            steps = range(min(self.run.known, _FRAMED_STEPS) + 1)
            learners = (self.run.stepper.learner(self.run[step]) for step in steps)
            weights = np.array([learner.weights for learner in learners if isinstance(learner, Linear)])
            wanted.append(1.12 * weights @ self.plane.axes.T)
        most = (2 if few else 1.6) * size(box)
        for xy in wanted:
            wider = box_around(np.vstack([corners(box), xy]), 0)
            if not (size(wider) < most).all():
                break
            box = wider
        return box

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        note = "" if self.equal or self.width == 1 else UNEQUAL
        note = self.slice_note("the mean", moment) if self.width > 2 else note
        box, y_ticks = widened(self.box, aspect) if self.equal else self.box, () if self.width == 1 else None
        grid = self.whole and self.width == 2
        return Coordinates(box, self.names[0], self.names[1], self.equal, note, y_ticks=y_ticks, grid=grid)

    def slice_note(self, through: str, moment: Moment) -> str:
        if moment.concealed:
            return f"A slice through {through}. Points off it may seem to be on a side where they are not."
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
        words = self.words(moment)
        hints = words.hints(moment.before, moment.state)
        return hints, hints if moment.shown is moment.state else words.hints(moment.before, moment.before)

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        plane, (old, learner), (hints, standing) = self.plane_at(moment), self.learners(moment), self.hints(moment)
        if moment.bare or self._witnesses(moment) is not None:  # the last correction is no longer the point
            old = None
        under, over = self._shading(moment, plane, learner, viewport), list[Mark]()
        if moment.moved and old is not None and self.fixed_plane:
            under += _swept(old, learner, plane, viewport)
        if self.whole:
            under += axis_lines(viewport.box)
        for hint in standing:
            (over if isinstance(hint, Boundary) else under).extend(hint_marks(hint, learner, plane, moment, viewport))
        over += self.ghost(old if moment.moved else None, plane, viewport)
        if learner is not None:
            line = plane.contour(learner, viewport.box)
            over.append(Path(line, "ink", 2.8 if viewport.roomy else 2, label="boundary"))
            if viewport.roomy and plane.is_straight(learner):
                over += self._arrows(moment, plane, old, learner, hints, viewport)
        points = self._points(moment, plane, hints, viewport)
        # A few points stand out over the lines, while many would bury them.
        marks = under + (over + points if self._numbered else points + over) + self._numbers(moment, plane, viewport)
        return marks + self._causes(moment, plane, hints, viewport) + self.picked(moment)

    def ghost(self, old: TwoClasses | None, plane: Plane, viewport: Viewport) -> list[Mark]:
        """When there is none the legend keeps its room, and so stands still."""
        line = np.empty((0, 2)) if old is None else plane.contour(old, viewport.box)
        return [Path(line, "muted", 1.6, "dash", label="before" if self.two_classes or old else "")]

    @property
    def _numbered(self) -> bool:
        return len(self.data.X) <= MOST_NUMBERED

    def _numbers(self, moment: Moment, plane: Plane, viewport: Viewport) -> list[Mark]:
        """The point that is being learned from has its number on its ring."""
        if not self._numbered or not viewport.roomy:
            return []
        ringed = moment.state.sample if self._witnesses(moment) is None and not moment.bare else None
        rows = [row for row in range(len(self.data.X)) if row != ringed]
        texts = [f"{self.data.row_number(row):,}" for row in rows]
        clearance = 10 if self._witnesses(moment) is None else 15  # of the proof's rings
        return [Labels(plane.project(self.problem.points[rows]), texts, clearance=clearance, numbers=True)]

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
        flagged, labels = None if undecided or moment.concealed else wrong, class_labels(self.data)
        flag_label = "" if moment.concealed or (moment.bare and not wrong.any()) else "misclassified"
        points = Points(xy, codes, size=size, flagged=flagged, labels=labels, flag_label=flag_label)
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

    def _anchor(self, plane: Plane, model: Linear, vectors: Floats, viewport: Viewport) -> Anchor | None:
        """The origin or, if that is out of sight, the point of the boundary nearest to the middle of the plot."""
        if self.whole and shows_origin(viewport):
            return at_origin(vectors, viewport)
        (normal, bias), centre = plane.flat(model.scaled_down()), middle(viewport.box)
        if np.abs(normal).max() < 1e-100:
            return None
        across = normal * viewport.pixel**2
        return on_boundary(centre - across * (bias + normal @ centre) / (normal @ across), vectors, viewport)

    def _arrows(
        self, moment: Moment, plane: Plane, old: Linear | None, learner: Linear, hints: list[Hint], viewport: Viewport
    ) -> list[Mark]:
        """w, and the vector that was added to it, tip to tail."""
        if not np.isfinite(learner.parameters).all() or not np.isfinite(moment.state.weights).all():
            return []
        change, name = next((hint for hint in hints if isinstance(hint, Change)), None), self.spell(moment, "w")
        models: Any = (learner,) * 2 if old is None or change is None else (old, self.run.stepper.learner(moment.state))
        before, after = vectors = np.array([plane.axes @ model.weights for model in models])
        anchor, marks = self._anchor(plane, learner, vectors, viewport), self._handle_marks(moment, viewport)
        if anchor is None or not vectors.any():
            return marks
        row, length = moment.state.sample, np.hypot(*(after - before) * anchor.scale / viewport.pixel)
        if old is None or change is None or (moment.t == 1 and row is None and (moment.ended or length < 10)):
            return [self.arrow(moment, anchor.foot, anchor.foot + after * anchor.scale), *marks, *anchor.marks]
        from_origin = change.point and row is not None and not anchor.foot.any() and self.whole
        point = plane.project(self.problem.points[[row]])[0] if from_origin else None
        names = Names(name, f"old {name}" if self._numbered else "", self.spell(moment, change.label), change.point)
        return correction_arrows(anchor, vectors, point, names, moment, viewport) + anchor.marks

    def _handle_marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        if (handle := self.handle(moment, viewport)) is None:
            return []
        invitation = "" if (handle[0] != handle[1]).any() else "Drag to aim a start, or press Space"
        return [Rings(handle[1][None], "accent", 9, 2, text=invitation)]

    @property
    def proof_label(self) -> str:
        """What the witnesses show. Without a bias a line may still exist, and a tie may let the run converge."""
        if self.space.has_bias:
            return "proof that no line exists"
        return "proof: no line through 0" if self.space.tie_class < 0 else "proof: no line clears all"

    def _witnesses(self, moment: Moment) -> Ints | None:
        """The rows that prove, at the end, that no line exists."""
        known = self.space.known_separation if self.two_classes and moment.ended else None
        return known.witnesses if known is not None and moment.state.outcome in ("not separable", "limit") else None

    def _causes(self, moment: Moment, plane: Plane, hints: list[Hint], viewport: Viewport) -> list[Mark]:
        state, points, guess = moment.state, self.problem.points, self.guess(moment)
        marks: list[Mark] = []
        if guess is not None:
            line = plane.contour(Linear(self.space, guess), viewport.box)
            marks.append(Path(line, "guess", 3, "dash", label="your guess"))
        if (rows := self._witnesses(moment)) is not None:
            return marks + meeting_hulls(plane.project(points[rows]), self.problem.codes[rows], self.proof_label)
        if moment.bare:
            return marks
        for hint in hints:
            if isinstance(hint, Culprits) and len(hint.rows) <= MOST_MARKERS:
                radius = viewport.marker_size(len(points)) + 1.5
                marks.append(Rings(plane.project(points[hint.rows]), "cause", radius, 1.6, label=hint.label))
        if state.sample is not None:
            radius = (14 if viewport.roomy else 7) * (2.2 - 1.2 * eased(moment.t, 0, CAUSE_SHOWN))
            number = f"{self.data.row_number(state.sample):,}"
            text = "" if not viewport.roomy else number if self._numbered else f"point {number}"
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
        w = self.plane.axes @ model.weights
        if (anchor := self._anchor(self.plane, model, w[None], viewport)) is None:
            return middle(viewport.box), middle(viewport.box)
        return anchor.foot, anchor.foot + w * anchor.scale

    def aimed(self, tail: Floats, tip: Floats) -> Floats | None:
        """From the origin the arrow is w itself, and the bias stays as it was."""
        if self.whole and not tail.any() and isinstance(start := self.run.stepper.learner(self.run[0]), Linear):
            return np.r_[start.bias, w] if (w := tip @ self.plane.axes).any() else None
        return self._through(tail, tip)

    def _through(self, tail: Floats, tip: Floats) -> Floats | None:
        """The weights whose boundary passes through `tail`, and faces `tip`."""
        if not self.fixed_plane or not self.two_classes or not (normal := (tip - tail) @ self.plane.axes).any():
            return None
        normal /= np.linalg.norm(normal)
        bias = -normal @ (self.plane.origin + tail @ self.plane.axes) * self.space.has_bias
        return np.concatenate([[bias], normal, np.zeros(self.problem.X.shape[1] - self.width)])

    def sketched(self, start: Floats, end: Floats) -> Floats | None:
        weights = self._through(start, start + np.array([start[1] - end[1], end[0] - start[0]]))
        if weights is None:
            return None
        both = np.array([weights, -weights])
        return np.asarray(both[self.space.count_errors(both).argmin()])

    def judge(self, moment: Moment, guess: Floats) -> str:
        return f"Your line misclassifies {counted(int(self.space.count_errors(guess[None])[0]), 'row')}."


def _swept(old: TwoClasses, now: TwoClasses, plane: Plane, viewport: Viewport) -> list[Mark]:
    """Where the prediction has changed. Filling by the even-odd rule leaves what is on just one's positive side."""
    if not old.has_boundary or not now.has_boundary:
        return []
    return [Path(joined(plane.side(model, viewport.box) for model in (old, now)), "cause", 0, fill=0.1)]
