"""PCA by gradient ascent: turn a unit vector uphill on the variance f(w) = ‖Xw‖² / m = w·Cw.

    w ← w + η∇f, then w ← w / ‖w‖

>>> PCA(components=1, start=[1, 0]).run([[0, 0], [4, 3], [8, 6]])[-1].components
array([[0.8, 0.6]])
"""

import math
import sys

import numpy as np

from linviz.data import Dataset, Floats
from linviz.engine import Ascent, AxisStepper
from linviz.errors import OptionError
from linviz.numerics.covariance import Covariance
from linviz.numerics.vectors import central_differences
from linviz.options import Choice, Number, Switch, limit_option, option, rate_option

AUTO_RATE = 0.25  # over ‖C‖: the turn stays visible for about a dozen steps, in any units
TEXTBOOK_RATE, TEXTBOOK_STEPS = 0.01, 10_000
NUDGE = 1e-4  # ε of the gradient check
_GRADIENTS = Choice({"analytic": "Analytic", "numerical": "Numerical"})


def gradient(C: Covariance, w: Floats, times: float = 1) -> Floats:
    """∇f = (2/m) XᵀXw = 2Cw."""
    return C.times(w, 2 * times)


def numerical_gradient(C: Covariance, w: Floats, times: float = 1, entries: int = sys.maxsize) -> Floats:
    return times * central_differences(C.variance, w, np.full(min(entries, len(w)), NUDGE))


class PCA(Ascent):
    name, title = "pca", "PCA by gradient ascent"

    def update(self, C: Covariance, w: Floats) -> Floats:
        uphill = gradient if self.gradient == "analytic" else numerical_gradient
        return w + uphill(C, w, times=self.rate_for(C))  # w ← w + η∇f

    rate: float | str = rate_option("auto is 0.25 / ‖C‖, which suits any units.")
    gradient: str = option(
        "analytic", "Gradient", _GRADIENTS, "Whether the formula or the gradient check drives the ascent.", "more"
    )
    textbook: bool = option(
        False, "Textbook recipe", Switch(), "η = 0.01, and stop when f changes by less than ε.", "more"
    )
    epsilon: float = option(
        1e-8, "Recipe's ε", Number(positive=True), "The recipe stops on a smaller change in f.", "more"
    )
    max_steps: int | str = limit_option(
        "Step limit", "For each axis. auto is 10,000 for a typed rate or the recipe, and otherwise none."
    )

    @property
    def fixed_rate(self) -> float | None:
        return self.rate if isinstance(self.rate, float) else TEXTBOOK_RATE if self.textbook else None

    def rate_for(self, C: Covariance) -> float:
        return self.fixed_rate or AUTO_RATE / (C.norm or 1)

    def step_matrix(self, C: Covariance) -> Floats:
        return np.eye(len(C.scaled)) + 2 * AUTO_RATE * C.scaled

    def has_settled(self, C: Covariance, w: Floats, before: float) -> bool:
        if self.textbook:
            return bool(abs(w @ C.scaled_times(w) - before) * C.norm < self.epsilon)
        return super().has_settled(C, w, before)

    @property
    def step_limit(self) -> int | None:
        return self.max_steps if isinstance(self.max_steps, int) else TEXTBOOK_STEPS if self.fixed_rate else None

    @property
    def guards_rounding(self) -> bool:
        return not self.textbook

    def gradients(self, C: Covariance, w: Floats, entries: int) -> tuple[Floats, Floats]:
        return gradient(C, w), numerical_gradient(C, w, entries=entries)

    def stepper(self, data: Dataset) -> AxisStepper:
        stepper = super().stepper(data)
        if self.fixed_rate and not math.isfinite(4 * self.fixed_rate * max(stepper.cloud.whole.norm, 1)):
            raise OptionError("rate", f"rate {self.fixed_rate:g} is so large that the step would overflow.")
        return stepper
