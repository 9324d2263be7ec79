"""Rules that correct mistakes, one row at a time or all at once: their options, and when they give up."""

import math
from typing import ClassVar, NamedTuple

import numpy as np

from linviz.data import Floats, Problem, frozen
from linviz.engine.classifier import Classifier, ClassifierStepper, start_weights
from linviz.engine.state import Outcome
from linviz.engine.stepper import Measure, S
from linviz.errors import OptionError
from linviz.models import Linear, WeightSpace
from linviz.numerics.separability import Separation
from linviz.numerics.units import Units, choose_units
from linviz.options import Number, Switch, Vector, limit_option, option

PATIENCE = 100  # epochs before an automatic run asks whether it can ever stop


class WorkLimits(NamedTuple):
    """For an automatic run. One visit to one row is d + 8 units of work."""

    patience: int  # then it asks whether it can ever stop, even if 100 epochs are not over
    in_doubt: int  # then it stops, unless a separator is known to exist
    most: int


class Settings(NamedTuple):
    """What a compiled update knows of the options. The numbers are in its own `Units`."""

    rate: Floats  # η for each weight
    margin: float
    tie: int  # the y for which a score of exactly 0 is right; 0 for neither


class MistakeDriven(Classifier):
    # Enough for the sonar returns, and for wine in its own units.
    work_limits: ClassVar = WorkLimits(30_000_000_000, 30_000_000_000, 30_000_000_000)
    adds_rows: ClassVar[bool] = False  # it only adds ±η × rows, so it can count in whole numbers, where ties are exact

    rate: float = option(1.0, "Rate η", Number(positive=True), "How much of its point each correction adds.")
    start: str | tuple[float, ...] = option(
        "zeros", "Start", Vector(("zeros", "random")), "zeros, random, or numbers with the bias first."
    )
    bias: bool = option(True, "Bias", Switch(), "Without it, the boundary passes through the origin.", "more")
    margin: float = option(0.0, "Margin", Number(most=1e140), "How far a score must clear 0 to count as right.", "more")
    max_epochs: int | str = limit_option(
        "Epoch limit", "auto goes on while a line exists, and stops after 100 epochs if none does.", 10**12
    )

    @property
    def tie_class(self) -> int:
        return -1

    def units(self, problem: Problem, by_class: bool = False) -> Units:
        """The data and these options as the loop counts them, for one weight vector or one for each class."""
        shape = (len(problem.classes), problem.X.shape[1] + 1) if by_class else (problem.X.shape[1] + 1,)
        start = start_weights(self.start, math.prod(shape), self.seed, self.bias).reshape(shape)
        start[..., 0] *= self.bias
        longest = 1 + problem.magnitude
        if not math.isfinite(self.rate * longest * longest * 1e12):
            raise OptionError("rate", f"rate {self.rate:g} is so large that the scores would overflow.")
        whole = self.adds_rows and self.start != "random"
        return choose_units(problem, self.rate, start, self.margin, self.bias, whole)


class MistakeStepper(ClassifierStepper[S]):
    chapter = "epoch"

    def __init__(self, rule: MistakeDriven, problem: Problem, units: Units) -> None:
        super().__init__(rule, problem)
        self.units, self.limits, self.by_class = units, rule.work_limits, units.start.ndim == 2
        self.space = WeightSpace(problem, rule.bias, rule.tie_class, units.resolution, units.precision)
        self.settings = Settings(units.gains, units.margin, {-1: 0, 0: -1, 1: 1}[rule.tie_class])
        self.y = frozen(problem.codes.astype(np.int8) if self.by_class else 2 * problem.codes.astype(np.int8) - 1)

    @property
    def separation(self) -> Separation:
        return self.space.separation(self.by_class)

    def outcome(self, clean: bool, next_epoch: int, work: int) -> Outcome | None:
        """How the run ends, given what its next correction would be, or None if it goes on."""
        if clean:
            return "converged"
        if isinstance(self.rule.max_epochs, int):
            return "limit" if next_epoch > self.rule.max_epochs else None
        if (next_epoch > PATIENCE or work >= self.limits.patience) and self.separation.impossible:
            return "not separable"
        in_doubt = work >= self.limits.in_doubt and self.separation.separator is None
        return "limit" if in_doubt or work >= self.limits.most else None

    def measures(self) -> dict[str, Measure]:
        if not isinstance(self.learner(self.first), Linear):
            return super().measures()
        return super().measures() | {"criterion": lambda block: self.space.perceptron_criterion(block.weights)}
