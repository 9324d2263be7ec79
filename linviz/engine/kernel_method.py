"""The options and the model of a rule that learns through a kernel."""

from abc import abstractmethod
from typing import Any

import numpy as np

from linviz.data import Dataset, Floats, Problem, frozen
from linviz.engine.classifier import Classifier, ClassifierStepper
from linviz.engine.stepper import S
from linviz.errors import InputError, TooLarge
from linviz.models import Linear, Scorer
from linviz.models.kernels import MOST_KERNEL_ROWS, Kernel, KernelModel
from linviz.options import POSITIVE_OR_AUTO, Choice, Number, option

_KERNELS = {"linear": "Linear", "polynomial": "Polynomial", "rbf": "RBF"}


class KernelMethod(Classifier):
    kernel: str = option("linear", "Kernel", Choice(_KERNELS), "x·x′, or (γ x·x′ + 1) to a power, or exp(−γ‖x − x′‖²).")
    gamma: float | str = option(
        "auto",
        "Kernel's γ",
        POSITIVE_OR_AUTO,
        "auto is 1 for a polynomial. For RBF it is 1 / (columns × the variance of all the values).",
        "more",
    )
    degree: int = option(2, "Degree", Number(1, 9, whole=True), "Of the polynomial kernel.", "more")

    def problem(self, data: Dataset) -> Problem:
        if len(data.X) > MOST_KERNEL_ROWS:
            raise TooLarge(
                f"{self.title} takes at most {MOST_KERNEL_ROWS:,} rows, since it compares every pair, "
                f"but the data has {len(data.X):,}. Use fewer rows, or a rule with no kernel."
            )
        return super().problem(data)

    @np.errstate(all="ignore")
    def gram(self, X: Floats) -> tuple[Kernel, Floats]:
        """The kernel that the options ask for on these rows, and its value for each pair of them."""
        automatic = 1 / (X.shape[1] * float(X.var()) or 1) if self.kernel == "rbf" else 1.0
        kernel = Kernel(self.kernel, automatic if isinstance(self.gamma, str) else self.gamma, self.degree)
        if not (gram := kernel(X, X)).diagonal().max() < 1e140:
            raise InputError("The values are so large that the kernel would overflow. Standardise them first.")
        return kernel, frozen(gram)


class KernelStepper(ClassifierStepper[S]):
    """It goes before the driver among a stepper's bases. The stepper sets `kernel` and `gram`."""

    kernel: Kernel

    @abstractmethod
    def alphas(self, state: S) -> Floats:
        """One for each row."""

    def learned(self, state: S) -> Scorer:
        if self.rule.kernel == "linear":
            return Linear(self.space, state.weights)
        assert self.gram is not None
        return KernelModel(self.space, state.weights, self.kernel, self.gram)

    def report(self, last: S) -> dict[str, Any]:
        return super().report(last) | {"alphas": self.alphas(last).tolist(), "bias": float(last.weights[0])}
