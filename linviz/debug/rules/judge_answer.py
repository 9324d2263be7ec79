"""Judge the axes that a PCA ends with, however it came by them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linviz.data import Floats
from linviz.debug.rules.cases import Answer, Judgement, Mistake
from linviz.debug.rules.played import CLOSE_ENOUGH
from linviz.debug.rules.turns import Scaling, Turns
from linviz.narration import Numbers
from linviz.numerics.vectors import degrees_from, directions

_CURE = ", so the axis leans toward where the data lies. Begin with X = X - X.mean(axis=0)."
NOT_CENTRED = "The mean is not subtracted" + _CURE, "Each column's own mean is not subtracted" + _CURE
_write = Numbers()


def readings(answer: Answer, X: Floats) -> list[Floats]:
    """Its axes, one a row, for rows X. A square matrix may be meant either way round."""
    table = np.atleast_2d(answer.numbers)
    if not np.isfinite(table).all():
        return []
    if answer.is_scores:
        scores = [S - S.mean(axis=0) for S in (table, table.T) if len(S) == len(X)]
        return [np.linalg.lstsq(X - X.mean(axis=0), S, rcond=1e-9)[0].T for S in scores]
    return [axes for axes in (table.T, table) if axes.shape[1] == X.shape[1] and len(axes) <= X.shape[1]]


class _Compared:
    """One reading of an answer, against the exact axes of one way to prepare the data."""

    def __init__(self, run: Turns, answer: Answer, axes: Floats, scaling: Scaling, slack: float) -> None:
        self.run, self.answer, self.axes, self.slack = run, answer, axes, slack
        self.exact, variances = scaling.covariance.exact_axes, scaling.covariance.exact_variances
        count = min(len(axes), int((variances > 1e-9 * variances[0]).sum()))
        # Axes whose variances tie may be turned in any way among themselves.
        self.spaces = [self.exact[np.abs(variances - v) <= 1e-4 * slack**2 * v] for v in variances[: len(self.exact)]]
        self.off = [degrees_from(axes[k], self.spaces[k]) for k in range(count)]
        if answer.may_be_unsorted and len(axes) == axes.shape[1]:
            self.off = [min(degrees_from(axis, self.spaces[k]) for axis in axes) for k in range(count)]
        self.wrong = [k for k, off in enumerate(self.off) if off > slack]

    def mistake(self) -> Mistake:
        k, case = self.wrong[0], self.run.case
        which = "the first" if k == 0 else f"axis {k + 1}"
        message = f"{'The axis' if k == 0 else f'Axis {k + 1}'} is {_write.degrees(self.off[k])} from {which}"
        message += " principal axis." if k == 0 else " of the data."
        places = [j for j, space in enumerate(self.spaces) if degrees_from(self.axes[k], space) <= self.slack / 100]
        entries = np.sort(np.abs(self.exact.T), axis=1)
        headline = "The first axis is wrong" if k == 0 else f"Axis {k + 1} is wrong"
        if places:
            found = "the smallest axis" if places[0] + 1 == len(self.exact) else f"axis {places[0] + 1}"
            headline = f"Your code takes {found} for {which}"
            message = (
                f"This is {found}, and not {which}. Take the eigenvectors in order of falling eigenvalue: "
                "eigh lists the largest last, and eig in no fixed place."
            )
        elif entries.shape[1] == len(axis := directions(self.axes[k])) and _is_among(np.sort(np.abs(axis)), entries):
            message += " The axes are the columns of what eig or eigh returns, and not its rows."
        step, expected = len(self.run.W) - 1, self.exact[0] if k == 0 else None
        mistake = Mistake("unknown", case, step, message, expected, headline=headline)
        return mistake if self.answer.is_final or self.answer.is_scores else replace(mistake, proof="unexplained")


def _is_among(row: Floats, rows: Floats) -> bool:
    return bool(np.abs(rows - row).max(axis=1).min() < 1e-5)


def _best(run: Turns, answer: Answer, scaling: Scaling, slack: float) -> _Compared | None:
    rows = (run.standardised if scaling is run.standardised or scaling is run.uncentred[3] else run.centred).rows
    compared = [_Compared(run, answer, axes, scaling, slack) for axes in readings(answer, rows)]
    return min(compared, key=lambda each: (len(each.wrong), -each.wrong[0] if each.wrong else 0), default=None)


def judge_answer(runs: list[Turns], answers: Sequence[Answer | None] = (), slack: float = CLOSE_ENOUGH) -> Judgement:
    """`answers` stand in for the runs' own. `slack` is in degrees."""
    pairs = zip(runs, answers or [run.case.answer for run in runs], strict=True)
    usable = [(run, answer) for run, answer in pairs if answer and not run.centred.covariance.used_up]

    def compare(way: int) -> list[_Compared]:
        return [found for run, answer in usable if (found := _best(run, answer, run.scalings[way], slack))]

    def faults(compared: list[_Compared]) -> int:
        return sum(bool(each.wrong) for each in compared)

    compared, scaled = compare(0), False
    if faults(compared) and faults(other := compare(1)) < faults(compared):
        compared, scaled = other, True
    mistakes = [each.mistake() for each in compared if each.wrong]
    for way in range(2, 6) if mistakes else ():
        if not faults(compare(way)):
            message = NOT_CENTRED[way > 2]
            mistakes = [
                replace(each, id="not-centred", message=message, headline="", proof="proved") for each in mistakes
            ]
            break
    mistakes += [mistake for each in compared for mistake in _other_faults(each)]
    remarks = ["It standardises the columns, so it is held to their axes."] if scaled else []
    remarks += [remark for each in compared[:1] for remark in _remarks(each)]
    references = {run.case: run.reference(run.scalings[scaled], None) for run in runs}
    count = len(compared[0].axes) if compared else 1
    settings = "PCA by solving", "standardised" if scaled else "centred", f"{count} ax{'i' if count == 1 else 'e'}s"
    explained = 1 - faults(compared) / len(compared) if compared else 0
    return Judgement(mistakes, references, tuple(remarks), "pca", settings, explained)


def _shift(compared: _Compared) -> tuple[Floats, Floats]:
    """The mean of the scores, and what it would be had the rows not been centred."""
    X, table = compared.run.case.probe.data.X, np.atleast_2d(compared.answer.numbers)
    scores = table if len(table) == len(X) else table.T
    noise = 1e-4 * np.abs(scores).max()
    return (scores.mean(axis=0) / noise).round(), (X.mean(axis=0) @ readings(compared.answer, X)[0].T / noise).round()


def _other_faults(compared: _Compared) -> Iterator[Mistake]:
    run, step = compared.run, len(compared.run.W) - 1
    if compared.answer.is_scores:
        mean, uncentred = _shift(compared)
        if mean.any() and np.abs(mean - uncentred).max() > 2 and len(run.centred.rows) > compared.axes.shape[1]:
            message = (
                "The scores do not average zero. Subtract the columns' means from the rows before projecting them."
            )
            yield Mistake("unknown", run.case, step, message, proof="suspected", headline="The scores are shifted")
    elif not run.case.traced and abs((length := float(np.linalg.norm(compared.axes[0]))) - 1) > 1e-4:
        message = f"The axis has length {_write(length)}, and not 1. Do w = w / np.linalg.norm(w)."
        yield Mistake("not-normalised", run.case, step, message, directions(compared.axes[0]))


def _remarks(compared: _Compared) -> Iterator[str]:
    if compared.answer.is_scores and _shift(compared)[0].any():
        yield "It projects the rows without centring them, which shifts every score by the same amount."
    if compared.answer.may_be_unsorted and len(compared.axes) == compared.axes.shape[1]:
        yield "It gives every axis, and does not put them in order."
