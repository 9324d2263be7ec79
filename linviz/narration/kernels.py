"""The words that the rules with a kernel share."""

from functools import cached_property

from linviz.data import subscripted
from linviz.engine import State
from linviz.narration.classifier import CENTRE_AND_SCALE, ClassifierNarrator
from linviz.narration.notation import Terms
from linviz.narration.story import Equation, Finding, Fix, Table

_MOST_TABLED = 5  # rows of a Gram matrix that fit beside the plot
TRY_RBF = Fix("Try the RBF kernel", {"kernel": "rbf"})


class KernelNarrator(ClassifierNarrator):
    blind_to_origin: tuple[str, ...] = ("rbf",)  # the kernels with which moving all rows alike changes nothing

    @cached_property
    def terms(self) -> Terms:
        """The dual form is written with y and a separate bias in every course."""
        return Terms("wb", self.stepper.space.has_bias)

    @cached_property
    def letters(self) -> dict[str, str]:
        """α is taken, so the rate cannot have it."""
        return {usual: chosen for usual, chosen in super().letters.items() if chosen != "α"}

    @property
    def measure_titles(self) -> dict[str, str]:
        return super().measure_titles | ({} if self.rule.kernel == "linear" else {"norm": "Length of (b, α)"})

    @property
    def kernel_formula(self) -> Equation:
        kernel = self.stepper.kernel
        gamma = "" if kernel.gamma == 1 else f"{self.write(kernel.gamma)} "
        polynomial = f"({gamma}x · x′ + 1){'⁰¹²³⁴⁵⁶⁷⁸⁹'[kernel.degree]}"
        formulas = {"linear": "x · x′", "polynomial": polynomial, "rbf": f"exp(−{gamma}‖x − x′‖²)"}
        return Equation("K(x, x′)", f"= {formulas[kernel.name]}")

    def alpha(self, row: int) -> str:
        return subscripted("α", self.stepper.data.row_number(row))

    def tables(self, state: State) -> list[Table]:
        if len(gram := self.stepper.gram) > _MOST_TABLED:
            return []
        names = [subscripted("x", number) for number in self.stepper.data.numbers]
        rows = tuple((name, *map(self.write, values)) for name, values in zip(names, gram, strict=True))
        return [
            Table("Gram matrix", ("", *names), rows, f"K(x, x′) {self.kernel_formula.right}, for each pair of points.")
        ]

    def awkward_units(self) -> Finding | None:
        variances = self.problem.column_moments[1]
        least = variances.min(where=variances > 0, initial=variances.max())
        if variances.max() > 1e3 * least and not self.rule.standardise:
            return Finding("Some columns vary far more than others, and drown them in the kernel.", CENTRE_AND_SCALE)
        return None if self.rule.kernel in self.blind_to_origin else super().awkward_units()

    def automatic(self, state: State) -> dict[str, str]:
        return {} if self.rule.kernel == "linear" else {"gamma": self.write(self.stepper.kernel.gamma)}
