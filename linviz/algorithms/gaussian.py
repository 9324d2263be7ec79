"""Linear discriminant analysis: model each class as a Gaussian of the same shape, and derive the boundary.

    a = Σ⁻¹(μ₊ − μ₋);  b = log(p₊ / p₋) − a·(μ₊ + μ₋)/2;  w = (b, a)

>>> Gaussian().run([[0], [2], [4], [6]], [0, 0, 1, 1])[-1].weights.round(6)
array([-12.,   4.])
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.algorithms.parts.classifier import TWO_CLASS_FITS, Classifier, ClassifierStepper
from linviz.algorithms.parts.whitening import NOISE, Whitening
from linviz.data.dataset import Dataset, Floats, counted
from linviz.data.generators import TiltedBlobs
from linviz.data.moments import moments
from linviz.data.problem import Problem
from linviz.engine.state import State
from linviz.explain.hints import Bell, Hint
from linviz.explain.numbers import Numbers
from linviz.explain.story import Equation, Finding, Fix, Story, Table

EVENTS = ("start", "priors", "means", "covariance", "boundary")
_THINNEST = 1e-12  # the classes' own share of the variance along the line between their means
_MOST_DRAWN = 2_000  # columns of a covariance that is kept for the ellipses


@dataclass(frozen=True, kw_only=True)
class Gaussian(Classifier):
    name, title, group = "gaussian", "Gaussian classes", TWO_CLASS_FITS
    summary = "Models each class, then derives the boundary"
    example = TiltedBlobs(seed=1)

    def stepper(self, data: Dataset) -> GaussianStepper:
        return GaussianStepper(self.problem(data))


class GaussianStepper(ClassifierStepper[State]):
    chapter = "run"
    resolution = precision = NOISE / 10
    code = (
        "for each class",
        "  p ← its share of the points",
        "  μ ← the mean of its points",
        "Σ ← covariance about those means",
        "a ← Σ⁻¹ (μ₊ − μ₋)",
        "b ← log(p₊/p₋) − a · (μ₊ + μ₋)/2",
    )

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.sizes = np.bincount(problem.codes, minlength=2)
        self.priors = self.sizes / len(self.X)
        averaging = np.eye(2)[:, problem.codes] / self.sizes[:, None]
        self.means = averaging @ self.X
        # Lifted columns come after the plotted ones, so the ellipses are the model's own marginals.
        self._plotted = problem.points.shape[1]
        shown = self._plotted if self._plotted <= _MOST_DRAWN else 2
        self.covariance = moments(self.X[:, :shown] - self.means[problem.codes, :shown], cross=True)[1]

        # Whitened, Σ is the identity except along the line between the means: so Σ⁻¹ only stretches that line.
        white = Whitening(self.X)
        centres = averaging @ white.rows
        gap = np.r_[0, (centres[1] - centres[0])[1:]]
        gap[np.abs(gap) < NOISE] = 0
        along = white.rows @ gap - (centres @ gap)[problem.codes]
        self._thickness = float(along @ along / len(along) / (gap @ gap)) if gap.any() else 1.0
        v = gap / max(self._thickness, _THINNEST)
        v[0] = np.log(self.priors[1] / self.priors[0]) - v @ centres.mean(axis=0)
        self._answer = white.clean_weights(v[None])[0]

    def start(self) -> State:
        return State(step=0, event="start", weights=np.zeros(len(self._answer)))

    def advance(self, state: State, steps: int) -> State:
        step = state.step + 1
        if EVENTS[step] != "boundary":
            return State(step=step, event=EVENTS[step], weights=state.weights)
        return State(step=step, event="boundary", weights=self._answer, updates=1, outcome="converged")

    def line(self, state: State) -> Floats | None:
        return state.weights if state.outcome else None

    def hints(self, before: State, state: State) -> list[Hint]:
        if state.step < EVENTS.index("means"):
            return []
        drawn = state.event != "means" and len(self.covariance) == self._plotted
        return [Bell(code, self.means[code, : self._plotted], self.covariance if drawn else None) for code in (0, 1)]

    def explain(self, before: State, state: State, write: Numbers) -> Story:
        first, second = self.problem.classes
        status = f"Class {first} is −, and class {second} is +"
        if state.event == "start":
            detail = "A generative rule never looks at mistakes. It describes each class, and the boundary follows."
            formula = [Equation("P(x | class)", "= Gaussian(μ, Σ)"), Equation("goal:", "the likelier class for each x")]
            return Story("How was each class made?", detail, tuple(formula), 0, status=status)
        if state.event == "priors":
            shares = zip("₋₊", self.sizes, self.priors, strict=True)
            formula = [Equation(f"p{s}", f"= {n:,} / {len(self.X):,} = {write(p)}", "result") for s, n, p in shares]
            detail = "These shares are the priors: how likely each class is before x is seen."
            return Story("Count each class", detail, tuple(formula), 1, status=status)
        if state.event == "means":
            pairs = zip("₋₊", self.means, strict=True)
            formula = [Equation(f"μ{sign}", f"= {write.vector(mean)}", "result") for sign, mean in pairs]
            detail = "Each bell is centred on the mean of its own points."
            return Story("Find each class's centre", detail, tuple(formula), 2, status=status)
        if state.event == "covariance":
            formula = [Equation("Σ", "= mean of (x − μ)(x − μ)ᵀ")]
            for number, row in enumerate(self.covariance[:3]):
                formula.append(Equation("", f"{'  ' if number else '='} {write.vector(row)}", "result"))
            formula += [Equation("", "   …")] * (self.X.shape[1] > len(formula) - 1)
            detail = "Each point is measured from its own class's mean. Sharing one shape makes the score linear."
            return Story("Both classes share one shape", detail, tuple(formula), 3, status=status)
        headline, detail = (
            "The boundary follows",
            "It runs where the bells, weighted by their priors, are equally high.",
        )
        if not state.weights[1:].any():
            headline, detail = (
                "No boundary follows",
                "The two bells lie in the same place, so x says nothing of the class.",
            )
        return Story(
            headline,
            detail,
            (
                Equation("μ₊ − μ₋", f"= {write.vector(self.means[1] - self.means[0])}", "cause"),
                Equation("a", "= Σ⁻¹ (μ₊ − μ₋)"),
                Equation("", f"= {write.vector(state.weights[1:])}", "result"),
                Equation("b", "= log(p₊/p₋) − a · (μ₊ + μ₋)/2"),
                Equation("", f"= {write(state.weights[0])}", "result"),
            ),
            line=4,
            facts=(self.boundary_fact(state.weights, write), *self.error_facts(state, state)),
            status=f"{self.errors(state):,} of {len(self.X):,} misclassified",
        )

    def ending(self, last: State, write: Numbers) -> Finding:
        if not last.weights[1:].any():
            text = "The classes have the same mean, so no direction helps and there is no boundary."
            return Finding(text, self.add_products())
        text = f"Done, with no search: the boundary gets {counted(self.errors(last), 'row')} wrong."
        return Finding(text, Fix("Compare with Logistic", algorithm="logistic"))

    def findings(self, state: State) -> list[Finding]:
        if state.outcome and self._thickness < _THINNEST:
            return [
                Finding("In one direction neither class varies at all, so Σ has no inverse: that direction decides.")
            ]
        return []

    def tables(self, state: State, write: Numbers) -> list[Table]:
        if state.step < EVENTS.index("means"):
            return []
        rows = zip(map(str, self.problem.classes), map(write, self.priors), map(write.vector, self.means), strict=True)
        return [Table("Classes", ("Class", "Prior", "Mean"), tuple(rows), "The covariance has divisor m.")]
