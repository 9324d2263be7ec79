"""The convergence proof, running live: the distance that must fall, and the separator that it is measured from."""

from dataclasses import replace
from typing import Any, ClassVar, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linviz.data import Floats, Ints, counted
from linviz.engine import Run
from linviz.models import Linear, WeightSpace
from linviz.narration.notation import spelled
from linviz.numerics.separability import widest_margin
from linviz.numerics.vectors import unit, without
from linviz.views.boundary import BoundaryView
from linviz.views.by_step import Curve
from linviz.views.classifier_marks import meeting_hulls
from linviz.views.geometry import box_around, joined, middle
from linviz.views.marks import Labels, Mark, Path, Rings, Text
from linviz.views.plane import Plane
from linviz.views.scatter import main_axes
from linviz.views.view import Coordinates, Moment, View, Viewport, caption, sentences


class Margin(NamedTuple):
    separator: Floats  # ŵ, of length 1
    gamma: float  # the least ŵ·z
    beta_squared: float  # the largest ‖z‖²
    nearest: Ints  # some of the rows whose ŵ·z is γ
    longest: int  # the row whose ‖z‖ is β
    widest: bool  # False where rounding hid the widest separator, and another stands in


_margins: WeakKeyDictionary[WeightSpace, Margin | None] = WeakKeyDictionary()


def margin_of(space: WeightSpace) -> Margin | None:
    """None unless a separator is known. Slow the first time."""
    if space not in _margins:
        margin = None
        if (some := space.separation().separator) is not None:
            widest = widest_margin(Z := space.flipped()).separator
            separator = some if widest is None else widest
            signed_scores = Z @ separator
            squares = np.einsum("ij,ij->i", Z, Z)
            gamma, beta_squared = float(signed_scores.min()), float(squares.max())
            if gamma > 1e-75 * (beta_squared + beta_squared**0.5):  # or the bound would overflow
                nearest = np.flatnonzero(signed_scores <= gamma * (1 + 1e-6))[:100]
                margin = Margin(separator, gamma, beta_squared, nearest, int(squares.argmax()), widest is not None)
        _margins[space] = margin
    return _margins[space]


def in_proof(view: View[Any], moment: Moment, text: str) -> str:
    """Spelled for this frame. The proof gives up its α or γ if the rate has taken that letter."""
    letters = view.words(moment).letters
    return spelled(text, letters | {"α": {"α": "c"}, "γ": {"γ": "ρ"}}.get(letters.get("η"), {}))


def _why_not(space: WeightSpace) -> str:
    if not space.separation().impossible:
        return "The gap is too thin to measure."
    if space.has_bias:
        return "No line separates these classes."
    return "No line through 0 separates them." if space.tie_class < 0 else "No line through 0 clears every point."


class ProofView(View[Linear]):
    """The proof is of u = w/η, which adds just z. A row is corrected while u·z ≤ margin/η, and α allows for that."""

    needs, by_step, title_names_x = Linear, True, True

    @classmethod
    def titles(cls, run: Run, model: Any) -> dict[str, str]:
        return {"proof": "The proof: distance by step"} if run.stepper.rate_and_margin else {}

    def prepare(self) -> None:
        assert self.run.stepper.rate_and_margin is not None
        self.rate, self.least_score = self.run.stepper.rate_and_margin
        self.margin, self._last = margin_of(self.model.space), self.overview.states[-1]
        if self.margin is not None:
            self._lay_out()

    def _lay_out(self) -> None:
        margin = self.margin
        assert margin is not None
        self.alpha = (margin.beta_squared + self.least_score / self.rate) / margin.gamma
        self._target = self.alpha * margin.separator
        steps, distances = self.overview.step.astype(float), self.distances(self.overview.weights)
        self.bound = float(distances[0]) / margin.beta_squared
        # A bound that is far off would squeeze the run into a corner.
        end = self.bound if self.bound <= 4 * max(steps[-1], 1) else max(steps[-1], 1)
        self.guarantee = np.array([[0, distances[0]], [end, distances[0] - end * margin.beta_squared]])
        left, right, bottom, top = box_around(np.vstack([np.column_stack([steps, distances]), self.guarantee]), 0.04)
        self._box = (left, right, bottom - 0.12 * (top - bottom), top + 0.25 * (top - bottom))
        self._curve = Curve(steps, distances)

    def distances(self, W: Floats) -> Floats:
        """‖w/η − αŵ‖² for each row of W."""
        with np.errstate(over="ignore"):
            return np.asarray(((W / self.rate - self._target) ** 2).sum(axis=-1))

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        if self.margin is None:
            return Coordinates((0, 1, 0, 1), x_ticks=(), y_ticks=())
        write, margin = moment.write, self.margin
        distance = f"‖{self.followed(moment)} − αŵ‖²"
        alpha = "(β² + margin/η)/γ" if self.least_score else "β²/γ"
        note = (
            f"Each correction lowers {distance} by at least β² = {write(margin.beta_squared)}, and it cannot go "
            f"below 0. ŵ is {'the widest' if margin.widest else 'a'} separator, with margin γ = {write(margin.gamma)}, "
            f"and α = {alpha} = {write(self.alpha)}."
        )
        distance, note = (in_proof(self, moment, text) for text in (distance, note))
        return Coordinates(self._box, "step", distance, note=note, whole_x=True)

    def followed(self, moment: Moment) -> str:
        """The name of u, which a note must not break across lines."""
        return self.terms(moment).parameters.replace(" ", "\u00a0") + ("" if self.rate == 1 else "/η")

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        if self.margin is None:
            why = Text(middle(viewport.box), _why_not(self.model.space), "ink", (0.5, 1.1), bold=True)
            return [why, Text(why.xy, "So the proof promises nothing.", align=(0.5, -0.1))]
        old, new = self.distances(np.array([moment.before.weights, moment.state.weights]))
        return [
            Path(self.guarantee, "exact", 2, "dash", label="guaranteed descent"),
            *self._curve.marks(moment, moment.step, old + (new - old) * moment.moved),
            caption(viewport, self.count_and_bound(moment)),
        ]

    def count_and_bound(self, moment: Moment) -> str:
        made = counted(moment.shown.step, "correction")
        if moment.look.future and self._last.outcome == "converged" and moment.shown.step < self._last.step:
            made = f"{moment.shown.step:,} of {counted(self._last.step, 'correction')}"
        most = f"{int(self.bound * (1 + 1e-12)):,}" if self.bound < 1e9 else moment.write(self.bound)
        return f"{made}; the bound is {most}"

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int | None:
        return None if self.margin is None else super().step_at(moment, xy, viewport)


class MarginView(BoundaryView):
    """With more than two columns the plane holds ŵ, so that its margin is seen at its true width."""

    needs = Linear
    offers: ClassVar = {"margin": "Widest margin"}

    def _lay_out(self) -> None:
        # The plane is first that of the plain view which the data would have.
        name, self.name = self.name, "data" if self.width <= 2 else "principal"
        super()._lay_out()
        self.name, self.margin = name, margin_of(self.space)
        self._holds_separator = self.width > 2 and not self.problem.lift
        if self.margin is not None and self._holds_separator:
            along = unit(Linear(self.space, self.margin.separator).weights)
            left = without(main_axes(self.problem.points, 2), along[None])
            across = left[int(np.linalg.norm(left[0]) < 0.5)]
            self.plane = Plane(self.problem, self.mean, np.array([along, unit(across)]))
            self.names = ["along ŵ, from the mean", "across ŵ"]
            self.xy = self.plane.project(self.problem.points)
            self.box = box_around(self.xy)
            self.equal = self.look.wants_equal(self.box)

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        coordinates = super().coordinates(moment, aspect)
        if self.margin is None:
            return coordinates
        kind = "the separator with the widest margin" if self.margin.widest else "a separator, with margin"
        terms = self.terms(moment)
        rows = terms.signed_inputs + (f" = ±{'(1, x)' if terms.bias else 'x'}" if terms.style == "flipped" else "")
        words = f"ŵ is {kind} γ = {moment.write(self.margin.gamma)}, measured on {rows} as in the proof."
        if self._holds_separator:
            across, up = (self.spell(moment, name) for name in self.names)
            coordinates = replace(coordinates, x_label=across, y_label=up)
        return replace(coordinates, note=sentences(in_proof(self, moment, words), coordinates.note))

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        marks, plane, box, problem = super().marks(moment, viewport), self.plane, viewport.box, self.problem
        if self.margin is None:
            if (rows := self.space.separation().witnesses) is not None:
                marks += meeting_hulls(plane.project(problem.points[rows]), problem.codes[rows], self.proof_label)
            return [*marks, caption(viewport, _why_not(self.space))]
        best, gamma = Linear(self.space, self.margin.separator), self.margin.gamma
        # Where two outlines overlap nothing is filled, which leaves just the strip between them.
        strip = joined(plane.side(best, box, 1, level) for level in (gamma, -gamma))
        longest, beta = problem.points[[self.margin.longest]], moment.write(self.margin.beta_squared**0.5)
        return [
            Path(strip, "exact", 0, fill=0.13),
            *(Path(plane.contour(best, box, level), "exact", 1, alpha=0.7) for level in (gamma, -gamma)),
            *marks,
            Path(plane.contour(best, box), "exact", 2.4, "dash", label=self.spell(moment, "ŵ")),
            Rings(plane.project(problem.points[self.margin.nearest]), "exact", 10 if viewport.roomy else 5, 2),
            Rings(
                plane.project(longest),
                "muted",
                10 if viewport.roomy else 5,
                2,
            ),
            Labels(plane.project(longest), [f"β = {beta}" * viewport.roomy], clearance=15, bold=True, size=13),
        ]
