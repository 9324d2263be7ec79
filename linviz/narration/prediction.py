"""The arithmetic by which a model answers for a new point."""

import numpy as np

from linviz.data import Floats, subscripted
from linviz.engine import Model
from linviz.errors import InputError
from linviz.models import Linear, ManyClasses, Regression, Scorer, Subspace
from linviz.models.kernels import KernelModel
from linviz.narration.notation import Terms, spelled
from linviz.narration.numbers import Numbers
from linviz.numerics.vectors import directions, without

_MOST_TERMS, _MOST_SUMS = 4, 3


@np.errstate(all="ignore")
def arithmetic(model: Model, raw: Floats, write: Numbers) -> list[str]:
    """Lines of text, for a point in the data's own units."""
    given = f"x = {Numbers(max(6, write.digits)).vector(raw)}"
    if isinstance(model, Subspace):
        return [given, *_scores(model, raw, write)]
    if isinstance(model, Regression):
        bias, *slopes = model.parameters
        score = _linear(np.array(slopes), bias, raw, Terms(write.notation.style, True), write)
        return [given, f"{score} = {write(model.predict(raw[None])[0])}"]
    try:
        code = int(model.classify(raw[None])[0])
    except InputError as error:
        return [given, str(error)]
    problem, lines = model.problem, [given]
    x = problem.place(raw[None])
    if problem.moved:
        how = "as PCA scores" if problem.axes is not None else "standardised" if problem.standardise else "centred"
        lines.append(f"{how}: {write.vector(x)}")
    if problem.lift:
        lines.append(f"with products: {write.vector(x := problem.features(x))}")
    scores, name = model.scores(x)[:, 0], str(problem.classes[code])
    name = name if isinstance(problem.classes[code], str) else name.replace("-", "−")
    if isinstance(model, ManyClasses) and model.unfinished:
        verdict = "The team has no class for it yet" if code < 0 else f"So far it is class {name}"
        return [*lines, _members(model, x[0], write), verdict]
    if isinstance(model, ManyClasses):
        why = "A tie, which goes to" if np.count_nonzero(scores == scores.max()) > 1 else "The highest wins:"
        return [*lines, *_by_class(model, x[0], scores, write), f"{why} class {name}"]
    why = (
        f"{write(scores[0])} {'>' if scores[0] > 0 else '<'} 0, so it is" if scores[0] else "0 is a tie, which goes to"
    )
    answer = f"ŷ = {code}: class {name}" if write.notation.style == "error" else f"class {name}"
    return [*lines, f"{_score(model, x[0], write)} = {write(scores[0])}", f"{why} {answer}"]


def _sum(factors: Floats, values: Floats, write: Numbers, constant: float = 0) -> str:
    """Such as 2 × 3 − 1 × (−4) + 5."""
    shown = zip(factors[:_MOST_TERMS], values, strict=False)
    terms = [f"{write(a)} × {f'({write(x)})' if x < 0 else write(x)}" for a, x in shown]
    terms += ["…"] * (len(factors) > _MOST_TERMS) + [write(constant)] * bool(constant)
    return " + ".join(terms).replace("+ −", "− ") or "0"


def _spelled(text: str, write: Numbers) -> str:
    return spelled(text, write.notation.letters(of_classifier=True))


def _linear(weights: Floats, bias: float, x: Floats, terms: Terms, write: Numbers) -> str:
    """The score's formula, and its numbers in the same order."""
    if terms.bias and not terms.apart:
        return f"w · x = {_sum(np.r_[bias, weights], np.r_[1, x], write)}"
    return f"{_spelled(terms.score, write)} = {_sum(weights, x, write, bias)}"


def _score(model: Scorer, x: Floats, write: Numbers) -> str:
    if isinstance(model, Linear):
        return _linear(model.weights, model.bias, x, Terms(write.notation.style, model.space.has_bias), write)
    assert isinstance(model, KernelModel)
    rows, shares = model.support
    kernels = model.kernel(x[None], rows)[0]
    largest = np.argsort(-np.abs(shares * kernels), kind="stable")
    formula = _spelled("Σ αy × K + b" if model.space.has_bias else "Σ αy × K", write)
    return f"{formula} = {_sum(shares[largest], kernels[largest], write, model.bias)}"


def _members(model: ManyClasses, x: Floats, write: Numbers) -> str:
    return f"the members' scores: {write.vector(model.space.scores(model.parameters, x[None]))}"


def _by_class(model: ManyClasses, x: Floats, scores: Floats, write: Numbers) -> list[str]:
    """The highest few."""
    classes, best = model.problem.classes, np.argsort(-scores, kind="stable")[:_MOST_SUMS].tolist()
    if not model.by_class:
        return [_members(model, x, write), *(f"{classes[code]}: {write(scores[code])}" for code in best)]
    lines = {code: model.parts[code] for code in best}
    return [
        f"{classes[c]}: {_sum(line.weights, x, write, line.bias)} = {write(scores[c])}" for c, line in lines.items()
    ]


def _scores(model: Subspace, raw: Floats, write: Numbers) -> list[str]:
    """On the latest few axes, the last of which may still be turning."""
    x, cloud = model.cloud.place(raw), model.cloud
    turning = without(directions(model.axis), model.earlier[::-1])  # it meets only what the earlier axes leave
    axes = model.components if model.done else np.vstack([model.earlier, turning])
    how = ", ".join(["centred"] * bool(cloud.shift.any()) + ["scaled"] * bool((cloud.scale != 1).any()))
    lines = [f"{how}: {write.vector(x)}"] if how else []
    for number, axis in list(enumerate(axes, 1))[-_MOST_SUMS:]:
        lines.append(f"on {subscripted(write.notation.axis, number)}: {_sum(axis, x, write)} = {write(axis @ x)}")
    return lines
