"""The words for linear discriminant analysis."""

from dataclasses import replace
from typing import ClassVar

from linviz.algorithms.gaussian import THINNEST
from linviz.data import counted
from linviz.engine import State
from linviz.narration.classifier import TWO_CLASS_FITS, ClassifierNarrator
from linviz.narration.notation import verbatim
from linviz.narration.story import ClassGaussian, Equation, Finding, Fix, Hint, Story, Table


class GaussianNarrator(ClassifierNarrator):
    name, group, summary = "gaussian", TWO_CLASS_FITS, "Models each class, then derives the boundary"
    code: ClassVar = {
        "start": "for each class",
        "priors": "  p ← its share of the points",
        "means": "  μ ← the mean of its points",
        "covariance": "Σ ← covariance about those means",
        "boundary": "w ← Σ⁻¹ (μ₊ − μ₋)",
        "bias": "b ← log(p₊/p₋) − w · (μ₊ + μ₋)/2",
    }

    def status(self, state: State) -> str:
        signs = "Class {} is −, and class {} is +".format(*map(verbatim, self.problem.classes))
        return super().status(state) if state.outcome else signs

    def story(self, before: State, state: State) -> Story:
        fit, (m, d) = self.stepper, self.problem.X.shape
        if state.event == "start":
            headline = "How was each class made?"
            detail = "A generative rule never looks at mistakes. It describes each class, and the boundary follows."
            formula = [Equation("P(x | class)", "= Gaussian(μ, Σ)"), Equation("goal:", "the likelier class for each x")]
        elif state.event == "priors":
            headline = "Count each class"
            detail = "These shares are the priors: how likely each class is before x is seen."
            shares = zip("₋₊", fit.sizes, fit.priors, strict=True)
            formula = [Equation(f"p{sign}", f"= {n:,} / {m:,} = {self.write(p)}", "result") for sign, n, p in shares]
        elif state.event == "means":
            headline, detail = "Find each class's centre", "Each bell is centred on the mean of its own points."
            formula = [self.equals(f"μ{sign}", mean, "result") for sign, mean in zip("₋₊", fit.means, strict=True)]
        elif state.event == "covariance":
            headline = "Both classes share one shape"
            detail = "Each point is measured from its own class's mean. Sharing one shape makes the score linear."
            formula = [Equation("Σ", "= mean of (x − μ)(x − μ)ᵀ")]
            rows = [self.write.vector(row)[1:-1] for row in fit.covariance[:3]] + ["…"] * (d > 3)
            formula.append(Equation("", f"= ({'; '.join(rows)})", "result"))
        else:
            return self._boundary(state)
        return Story(headline, detail, tuple(formula), state.event)

    def under_way(self, before: State, state: State) -> Story | None:
        return replace(self._boundary(state), headline="The boundary is worked out") if state.outcome else None

    def _boundary(self, state: State) -> Story:
        model, (first, second) = self.stepper.model(state), self.stepper.means
        words = "The boundary follows", "It runs where the bells, weighted by their priors, are equally high."
        if not model.has_boundary:
            words = "No boundary follows", "The two bells lie in the same place, so x says nothing of the class."
        formula = (
            self.equals("μ₊ − μ₋", second - first, "cause"),
            Equation("w", f"= Σ⁻¹ (μ₊ − μ₋) = {self.write.vector(model.weights)}"),
            Equation("b", f"= log(p₊/p₋) − w · (μ₊ + μ₋)/2 = {self.write(model.bias)}"),
        )
        return Story(*words, formula, "boundary", self.facts(state, state))

    def hints(self, before: State, state: State) -> list[Hint]:
        fit, width = self.stepper, self.problem.points.shape[1]
        if state.event in ("start", "priors"):
            return []
        covariance = fit.covariance if state.event != "means" and len(fit.covariance) == width else None
        return [ClassGaussian(code, fit.means[code, :width], covariance) for code in (0, 1)]

    def ending(self, last: State) -> Finding:
        if not self.stepper.model(last).has_boundary:
            text = "The classes have the same mean, so no direction helps and there is no boundary."
            return Finding(text, self.add_products())
        text = f"Done, with no search: the boundary gets {counted(self.errors(last), 'row')} wrong."
        return Finding(text, Fix("Compare with Logistic", algorithm="logistic"))

    def findings(self, state: State) -> list[Finding]:
        text = "In one direction neither class varies at all, so Σ has no inverse: that direction decides."
        return [Finding(text)] if state.outcome and self.stepper.thickness < THINNEST else []

    def tables(self, state: State) -> list[Table]:
        columns = zip(self.problem.classes, self.stepper.priors, self.stepper.means, strict=True)
        rows = tuple((str(name), self.write(prior), self.write.vector(mean)) for name, prior, mean in columns)
        table = Table("Classes", ("Class", "Prior", "Mean"), rows, self.spell("The covariance has divisor m."))
        return [] if state.event in ("start", "priors") else [table]
