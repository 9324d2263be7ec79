"""Linear discriminant analysis: model each class as a Gaussian of the same shape, and derive the boundary.

    a = Σ⁻¹(μ₊ − μ₋);  b = log(p₊ / p₋) − a·(μ₊ + μ₋)/2;  w = (b, a)

>>> Gaussian().run([[0], [2], [4], [6]], [0, 0, 1, 1])[-1].weights.round(6)
array([-12.,   4.])
"""

from __future__ import annotations

import numpy as np

from linviz.data import Dataset, Problem
from linviz.data.generators import TiltedBlobs
from linviz.data.moments import moments
from linviz.engine import Classifier, ClassifierStepper, State
from linviz.models import TwoClasses
from linviz.numerics.whitening import NOISE, Whitening

EVENTS = ("start", "priors", "means", "covariance", "boundary")
THINNEST = 1e-12  # the classes' own share of the variance along the line between their means
_MOST_DRAWN = 2_000  # columns of a covariance that is kept for the ellipses


class Gaussian(Classifier):
    name, title = "gaussian", "Gaussian classes"
    example = TiltedBlobs(seed=1)

    def stepper(self, data: Dataset) -> GaussianStepper:
        return GaussianStepper(self, self.problem(data))


class GaussianStepper(ClassifierStepper[State]):
    """There is no search. Everything is worked out at once, and each step shows one part."""

    def __init__(self, rule: Gaussian, problem: Problem) -> None:
        super().__init__(rule, problem)
        self.space.resolution = self.space.precision = NOISE / 10
        self.sizes = np.bincount(problem.codes, minlength=2)
        self.priors = self.sizes / len(self.X)
        averaging = np.eye(2)[:, problem.codes] / self.sizes[:, None]
        self.means = averaging @ self.X
        # Lifted columns come after the plotted ones, so the ellipses are the model's own marginals.
        shown = problem.points.shape[1] if problem.points.shape[1] <= _MOST_DRAWN else 2
        self.covariance = moments(self.X[:, :shown] - self.means[problem.codes, :shown], cross=True)[1]

        # Whitened, Σ is the identity except along the line between the means: so Σ⁻¹ only stretches that line.
        white = Whitening(self.X)
        centres = averaging @ white.rows
        gap = np.r_[0, (centres[1] - centres[0])[1:]]
        gap[np.abs(gap) < NOISE] = 0
        along = white.rows @ gap - (centres @ gap)[problem.codes]
        self.thickness = float(along @ along / len(along) / (gap @ gap)) if gap.any() else 1.0
        v = gap / max(self.thickness, THINNEST)  # a = Σ⁻¹(μ₊ − μ₋)
        v[0] = np.log(self.priors[1] / self.priors[0]) - v @ centres.mean(axis=0)  # b
        self._weights = white.clean_weights(v[None])[0]

    def start(self) -> State:
        return State(step=0, event="start", weights=np.zeros(len(self._weights)))

    def next(self, state: State) -> State:
        if (event := EVENTS[state.step + 1]) != "boundary":
            return state.then(event)
        return state.then(event, weights=self._weights, updates=1, outcome="converged")

    def learner(self, state: State) -> TwoClasses | None:
        return super().learner(state) if state.outcome else None
