"""Judge steps as gradient descent on a loss. The rate, the batches, a penalty and the number of epochs are settings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.debug.rules.cases import Case, Judgement, Mistake, overflow, telling
from linviz.debug.rules.descents import Descents, Fit
from linviz.debug.rules.losses import LOSSES, Loss
from linviz.narration import Numbers

_write = Numbers()
_AKIN = (("hinge", "perceptron"),)  # a perceptron with a margin
_SMOOTH = ("least-squares", "logistic")  # every row pulls
_UPHILL = "Each step goes up the loss, and not down. Subtract the gradient: w ← w − rate · ∇L."


def _is_whole(fit: Fit) -> bool:
    return fit.count == len(fit.used)


def _best_fit(run: Descents, loss: Loss, extras: bool = True, hurried: bool = False) -> Fit:
    fits = []
    for fit in run.fits(loss, extras, hurried):
        if _is_whole(fit) and fit.rate > 0 and fit.moves_bias:
            return fit
        fits.append(fit)
    return max(fits, key=lambda fit: (_is_whole(fit), fit.count))


@np.errstate(all="ignore")
def judge_descent(cases: list[Case], expected: str | None, only: bool = False) -> Judgement | None:
    """`expected` is the family that the code's words suggest. With `only`, no other is tried, and no fault is told."""
    runs = [run for case in sorted(cases, key=telling) if case.fair and len(run := Descents(case))]
    runs = [run for run in runs if run.case.probe.purpose != "impossible"]  # two of its rows cannot be told apart
    is_regression = any(case.recording.targets is not None for case in cases)
    losses = [loss for loss in LOSSES if not (is_regression and loss.needs_classes)]
    losses = [loss for loss in losses if not only or (loss.family, expected) in _AKIN or loss.family == expected]
    if not runs or not losses:
        return None
    # The code's own targets are mostly the labels as ±1, or as 0 and 1, and then two losses are one.
    pulls = [b"".join(loss.pull(run.scores, run.signs, run.targets).tobytes() for run in runs) for loss in losses]
    losses = [loss for k, loss in enumerate(losses) if loss.family != "least-squares" or pulls[k] not in pulls[:k]]
    # The smallest run is quickest to rule a loss out, and the likeliest to show its batches.
    quickest = sorted(runs, key=lambda run: (len(run) < 4, len(run.rows)))
    partial: list[tuple[float, Loss]] = []
    for loss in sorted(losses, key=lambda loss: loss.family != expected):
        fits: dict[Descents, Fit] = {}
        for run in quickest:
            fit = _best_fit(run, loss, extras=not only or expected != "perceptron", hurried=only)
            if not _is_whole(fit) and not _hides_its_batches(run, fits):
                partial.append((len(fits) + min(fit.count - 1, 10) / 11 + 0.5 * (loss.family == expected), loss))
                break
            fits |= {run: fit} if _is_whole(fit) else {}
        else:
            if _margin_shows(fits, expected) and _is_one_rule(fits):
                return _explained({run: fits[run] for run in runs if run in fits}, cases, expected)
    if only:
        return None
    loss = max(partial, key=lambda pair: pair[0])[1] if partial else losses[0]
    fits = {run: _best_fit(run, loss) for run in runs}
    return _unexplained(
        {run: replace(fit, count=0) for run, fit in fits.items()} if all(map(_is_whole, fits.values())) else fits
    )


def _hides_its_batches(run: Descents, smaller: dict[Descents, Fit]) -> bool:
    """On many rows, batches that are drawn by chance cannot be found. Smaller runs speak for such a one."""
    visits = run.case.visits
    fewer = [other for other, fit in smaller.items() if len(other.rows) < len(run.rows) and fit.batch > 1]
    return len(fewer) > 1 and (visits is None or visits.is_random)


def _is_one_rule(fits: dict[Descents, Fit]) -> bool:
    """Enough terms fit one run by chance. A rule has the same terms, and uses its rows, in every run."""
    long = {run: fit for run, fit in fits.items() if len(run) > 12}
    uses_its_rows = all(
        3 * fit.used.any(axis=0).sum() > min(len(run.rows), len(run) / 4, 6) for run, fit in long.items()
    )
    smooth = (run.signs[fit.used.any(axis=0)] for run, fit in long.items() if fit.loss.family in _SMOOTH)
    one_sided = [not np.ptp(signs) for signs in smooth]
    uses_its_rows &= not (one_sided and all(one_sided))
    return len({frozenset(fit.extras) for fit in long.values()}) < 2 and (uses_its_rows or len(long) < 2)


def _margin_shows(fits: dict[Descents, Fit], expected: str | None) -> bool:
    """Until some row clears the margin, the hinge is just what a rule that corrects every row would do."""
    if next(iter(fits.values())).loss.family != "hinge" or expected == "hinge":
        return True
    return any((run.scores * run.signs > 1).any() for run in fits)


def _settings(run: Descents, fit: Fit, title: str) -> tuple[str, ...]:
    how = "row by row" if fit.batch == 1 else "all rows at once" if fit.used.all() else "in mini-batches"
    rate = f"rate {_write(abs(fit.rate))}" + " on the sum" * (fit.batch > 1)
    return title + " through the origin" * (not run.case.has_bias), how, rate, *fit.extras


def _explained(fits: dict[Descents, Fit], cases: list[Case], expected: str | None) -> Judgement:
    (run, fit), *_ = fits.items()
    family, title = fit.loss.family, fit.loss.title
    if family == "hinge" and expected != "hinge" and not any(fit.extras for fit in fits.values()):
        family, title = "perceptron", "a perceptron with a margin"
    mistakes = []
    if all(fit.rate < 0 and (fit.is_constant or fit.batch > 1) for fit in fits.values()):
        mistakes = [_departure(run, fit, 0, "wrong-sign", _UPHILL) for run, fit in fits.items()]
    elif all(not fit.moves_bias for fit in fits.values()):
        message = "The bias is never updated, so the line cannot shift. It has a gradient too: the sum of the errors."
        mistakes = [_departure(run, fit, 0, "no-bias", message) for run, fit in fits.items()]
    elif any(
        fit.rate < 0 or (not fit.moves_bias and run.rows[:, 0].any() and len(run) > 3) for run, fit in fits.items()
    ):
        return _unexplained({run: replace(fit, count=0) for run, fit in fits.items()})
    mistakes += [mistake for run, fit in fits.items() for mistake in _skips(run, fit)]
    mistakes += [*_leaves_rows_out(fits), *_ends_at_once(fits)]
    blown = [case for case in cases if case.recording.ending == "overflowed"]
    advice = "Every step follows the gradient, so the rate is too large for this data. Lower it, or standardise."
    mistakes += [overflow(case, advice) for case in blown if case.given]
    remarks = ("On the test data its rate is too large, and the weights overflow.",) * (len(blown) == len(cases))
    return Judgement(mistakes, {}, remarks, family, _settings(run, fit, title), 1)


def _leaves_rows_out(fits: dict[Descents, Fit]) -> Iterator[Mistake]:
    """Every row pulls on a smooth loss, so in several passes' worth of draws most of them must come up."""
    for run, fit in fits.items():
        used, rows = int(fit.used.any(axis=0).sum()), len(run.rows)
        if fit.loss.family in _SMOOTH and fit.batch > 1 and fit.used.sum() >= 3 * rows >= 6 * used:
            message = f"Its batches only ever hold {used:,} of the {rows:,} rows. Check how each is chosen."
            yield Mistake("unknown", run.case, 1, message, proof="suspected", headline="Your code leaves rows out")


def _ends_at_once(fits: dict[Descents, Fit]) -> Iterator[Mistake]:
    """A tolerance is a setting, but not one that is met in the first epoch on any data."""
    ended = [
        run.case
        for run in fits
        if run.case.recording.ending == "finished"
        and (visits := run.case.visits)
        and not visits.exhausted
        and visits.epochs < 2
    ]
    if len(ended) == len(fits) > 1:
        message = "The code leaves its loop in the first epoch, on any data. Look at the test that stops it."
        yield Mistake("stops-early", ended[0], len(ended[0].recording.weights), message, proof="suspected")


def _skips(run: Descents, fit: Fit) -> Iterator[Mistake]:
    """Row by row, a visit that changes nothing must be to a row that does not pull."""
    visits, W = run.case.visits, run.case.recording.finite_weights
    if visits is None or fit.batch > 1:
        return
    for clue in visits.clues:
        if any(len(rows) != 1 for rows in clue.rows):
            continue
        rows = np.concatenate(clue.rows)
        could_be_chance = clue.is_index and visits.is_random and len(fit.used) < 6
        if could_be_chance or not np.array_equal(rows[run.visits][: len(fit.used)], fit.used.argmax(axis=1)):
            continue
        idle = np.flatnonzero(visits.idle(rows, len(W)) & ~visits.left)
        w, at = W[visits.steps[idle]], rows[idle]
        scores = (w[:, 1:] * run.rows[at, 1:]).sum(axis=1) + w[:, 0]
        steps = fit.rate * fit.loss.pull(scores, run.signs[at], run.targets[at])[:, None] * run.rows[at]
        for k in np.flatnonzero((np.abs(steps) > 1e-4 * np.abs(w).max(axis=1, keepdims=True)).any(axis=1))[:1]:
            number, step = run.case.probe.data.row_number(int(at[k])), int(visits.steps[idle[k]]) + 1
            message = f"Point {number:,} adds to the loss, but the weights stay as they are."
            mistake = Mistake("unknown", run.case, step, message, w[k] + steps[k], proof="unexplained", row=int(at[k]))
            yield replace(mistake, headline=f"Your code skips point {number:,}", event=int(visits.events[idle[k]]))
        return


def _departure(run: Descents, fit: Fit, move: int, name: str, message: str) -> Mistake:
    pull, change = fit.pulls[move], run.change[move]
    rate = abs(fit.rate) if fit.count else np.linalg.norm(change) / (np.linalg.norm(pull) or np.inf)
    row = int(fit.used[move].argmax()) if fit.batch == 1 else None
    return Mistake(name, run.case, int(run.steps[move]), message, run.before[move] + rate * pull, row=row)


def _unexplained(fits: dict[Descents, Fit]) -> Judgement:
    fit = next(iter(fits.values()))
    message = f"This step is not the rate times the gradient, as it would be in {fit.loss.title}."
    mistakes = [
        replace(_departure(run, fit, fit.count, "unknown", message), proof="unexplained")
        for run, fit in fits.items()
        if not _is_whole(fit)
    ]
    mistakes += [overflow(run.case, "") for run in fits if run.case.given and run.case.recording.ending == "overflowed"]
    explained = sum(min(fit.count, 30) for fit in fits.values()) / sum(min(len(fit.used), 30) for fit in fits.values())
    return Judgement(mistakes, {}, (), fit.loss.family, (fit.loss.title,), min(explained, 0.99))
