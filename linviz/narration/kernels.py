"""The words that the rules with a kernel share."""

from linviz.data import subscripted
from linviz.engine import State
from linviz.narration.classifier import ClassifierNarrator
from linviz.narration.story import Equation, Table

_MOST_TABLED = 5  # rows of a Gram matrix that fit beside the plot


class KernelNarrator(ClassifierNarrator):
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
        names = [subscripted("x", self.stepper.data.row_number(row)) for row in range(len(gram))]
        rows = tuple((name, *map(self.write, values)) for name, values in zip(names, gram, strict=True))
        return [
            Table("Gram matrix", ("", *names), rows, "K for each pair of points. The rule sees nothing else of them.")
        ]

    def automatic(self, state: State) -> dict[str, str]:
        return {} if self.rule.kernel == "linear" else {"gamma": self.write(self.stepper.kernel.gamma)}
