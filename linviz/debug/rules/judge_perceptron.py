"""Judge steps as a perceptron's. A mistake is named only if it explains every run of the rule."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from linviz.data import counted
from linviz.debug.rules import variants
from linviz.debug.rules.cases import Case, Judgement, Mistake, Visits, overflow, telling
from linviz.debug.rules.corrections import Corrections, Fit
from linviz.debug.rules.passes import Passes, read_passes
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.variants import BIAS_PER_FEATURE, RIGHT, WRONG_UPDATES, Variant, along
from linviz.narration import Numbers
from linviz.numerics.separability import decide

_write = Numbers()
_MANY = 420  # corrections, after which a rule that ends may have met its limit
_LEAST_BIAS_RATE = 0.02  # of the others'; a slower bias plays no part, and so could hide any slip
_LEAST_LIMIT = 5  # updates
_HASTY = 10  # a rule that gives up before this many corrections has no epoch limit to blame


@np.errstate(all="ignore")
def judge_perceptron(cases: list[Case], only_if_right: bool = False) -> Judgement | None:
    """With `only_if_right`, no time is spent on naming a wrong update."""
    runs = [Corrections(case) for case in sorted(cases, key=telling) if case.fair]
    if any(len(run.single) < len(run) for run in runs):
        others = [_with_own_bias_rate(run) for run in runs]
        once_a_feature = all(np.isclose(run.scale[0], run.Z.shape[1] - 1) for run in others if len(run))
        once_a_feature &= all(run.case.visits is None or run.case.visits.by_feature for run in runs)
        if all(len(run.single) == len(run) for run in others) and not once_a_feature:
            runs = others
    one_sided = [case.recording for case in cases if not case.fair]
    judge = _Judge(runs, any(map(_never_idles, one_sided)))
    return None if only_if_right and judge.astray and judge.traced else judge.judgement()


def _with_own_bias_rate(run: Corrections) -> Corrections:
    """A bias may have a rate of its own, which is the same as a constant other than 1 in every row."""
    if not len(run) or not run.case.has_bias:
        return run
    fits, rates, _ = along(run.before[0, 1:], run.after[0, 1:], run.Z[:, 1:])
    ratios = (run.after[0, 0] - run.before[0, 0]) / (rates * run.signs)
    tries = (
        Corrections(run.case, bias_rate=ratio)
        for ratio in np.unique(ratios[fits & (rates > 0) & (ratios > _LEAST_BIAS_RATE)])[:8]
    )
    return next((other for other in tries if other.steady(other.single) == len(run)), run)


def _never_idles(recording: Recording) -> bool:
    """It ended, and yielded only when the weights had changed."""
    always_changed = bool(np.diff(recording.weights, axis=0).any(axis=1).all())
    return len(recording.weights) == 1 or (recording.ending == "finished" and always_changed)


class _Judge:
    def __init__(self, runs: list[Corrections], ends_without_negatives: bool) -> None:
        self.runs, self.ends_without_negatives = runs, ends_without_negatives
        self.traced = runs[0].case.traced
        self.with_margin = with_margin = self._keeps_a_margin()
        self.right = {run: run.right_moves(with_margin) for run in runs}
        self.astray = [run for run in runs if self.right[run][0] < len(run)]
        self.fits = {run: fit for run, (_, fit) in self.right.items()}
        self.variant: Variant | None = None
        self.passes: Passes | None = None  # if it yields once an epoch

    def judgement(self) -> Judgement:
        self.variant = self._find_variant() if self.astray else None
        if self.astray and not self.variant and not self._corrects_right_negatives and not self.traced:
            self.passes = read_passes(self.runs, self.astray)
        wrong_moves = list(self._wrong_passes(self.passes) if self.passes else map(self._wrong_move, self.astray))
        overflows = [
            overflow(run.case, "Look for a huge rate, a division by zero, or an update that grows with w itself.")
            for run in self.runs
            if run.case.recording.ending == "overflowed" or np.abs(run.W).max() > 1e150
        ]
        if ignored := [] if self.passes else list(self._ignores_negatives()):
            wrong_moves = ignored
        named = ignored or self.variant or self.passes or self._corrects_right_negatives
        mistakes = [*wrong_moves, *overflows] if named else [*overflows, *wrong_moves]
        if not (named and wrong_moves):
            # A skip comes before the wrong moves that it leads to.
            moments = sorted([*self._skips(), *mistakes], key=lambda each: (telling(each.case), each.step))
            proved = [mistake for mistake in moments if mistake.proof == "proved"]
            mistakes = [*self._ignores_ties(), *overflows, *(proved or moments)]
        mistakes = mistakes or list(self._wrong_endings())
        right = sum(min(count, 30) for count, _ in self.right.values())
        moves = sum(min(len(run), 30) for run in self.runs)
        explained = 1.0 if not self.astray or self.passes else min(right / moves, 0.99)
        references = {run.case: run.reference(self._rate(run)) for run in self.runs}
        return Judgement(mistakes, references, tuple(self._remarks()), "perceptron", self._settings(), explained)

    def _settings(self) -> tuple[str, ...]:
        run = self.runs[0]
        fit, batch = self.fits[run], any((fit.counts > 1).any() for fit in self.fits.values())
        name = f"a {'batch ' * batch}perceptron{' with a margin' * self.with_margin}"
        falls = not batch and not self.astray and len(fit) > 3 and len(np.unique(fit.rates.round(9))) > 3
        rate = f"rate {_write(self._rate(run))}{', falling' * falls}"
        in_order = run.visited is not None and bool((np.diff(run.visited) % len(run.Z) == 1).all())
        start = f"start {_write.vector(run.W[0])}" if run.W[0].any() else "zero start"
        return name + " through the origin" * (not run.case.has_bias), rate, start, *["rows in order"] * in_order

    def _remarks(self) -> Iterator[str]:
        run = self.runs[0]
        if self.passes:
            yield "It yields once an epoch. Yield after every update to see each correction."
        if run.scale[0] not in (0, 1) and not np.isclose(run.scale[0], 1):
            yield f"The bias moves at {_write(run.scale[0])} times the rate of the other weights."
        for run in [run for run in self.runs if run.case.given] or self.runs:
            wrong = int((run.last_sides < 0).sum())
            shown = run.case.given or (not self.traced and run.case.probe.purpose == "general")
            if shown and wrong and run.case.recording.ending == "finished":
                left = (
                    f"On {'this' if run.case.given else 'harder'} data it ends with {counted(wrong, 'row')} still wrong"
                )
                if self._is_separable(run):
                    yield f"{left}. A line separates the classes, so a higher epoch limit would get them right."
                else:
                    yield f"{left}: no line{' through the origin' * (not run.case.has_bias)} separates the classes."
                return

    def _skips(self) -> Iterator[Mistake]:
        """Rows that were visited, were wrong, and changed nothing."""
        for run in self.runs:
            visits, rows = run.case.visits, run.visited
            if visits is None or rows is None:
                continue
            wrong = run.idle[run.sides(run.W[visits.steps[run.idle]], run.Z[rows[run.idle]]) < 0]
            excused = visits.left[wrong] | ((visits.steps[wrong] == len(run.W) - 1) & self._is_at_limit(run))
            for visit in wrong[~excused][:1]:
                row, step = int(rows[visit]), int(visits.steps[visit])
                w, number = run.W[step], run.case.probe.data.row_number(row)
                message = (
                    f"Point {number:,} is on the wrong side, as y · (w · x + b) = {_write(run.Z[row] @ w)}, but the "
                    "weights stay as they are. Look at the test that decides whether to update."
                )
                mistake = Mistake("unknown", run.case, step + 1, message, w + self._rate(run) * run.pulls[row])
                headline = f"Your code skips point {number:,}, which is on the wrong side"
                yield replace(mistake, headline=headline, row=row, event=int(visits.events[visit]))

    def _is_at_limit(self, run: Corrections) -> bool:
        """A limit on updates is a setting. It shows as several runs that make the same number, and none more."""
        counts = [len(other) for other in self.runs]
        return len(run) == max(counts) >= _LEAST_LIMIT and counts.count(len(run)) > 1

    def _keeps_a_margin(self) -> bool:
        """Correcting right rows is sound if it goes on until all of them clear one margin."""
        if not any(len(run.needless) for run in self.runs) or any(len(run.single) < len(run) for run in self.runs):
            return False
        if any(len(run.idle) for run in self.runs):
            return any(all(_passes_only_clear_rows(run, unit) for run in self.runs) for unit in (False, True))
        margin = max((run.before * run.Z[run.single.rows]).sum(axis=1).max(initial=0) for run in self.runs)
        ended = [run for run in self.runs if run.case.recording.ending == "finished" and len(run) < _MANY]
        ended = [run for run in ended if not run.case.given and (run.last_sides > 0).all()]
        return len(ended) > 1 and all((run.Z @ run.W[-1]).min() >= margin * (1 - 1e-6) for run in ended)

    def _find_variant(self) -> Variant | None:
        by_feature = all(run.case.visits is None or run.case.visits.by_feature for run in self.runs)
        for variant in (each for each in WRONG_UPDATES if by_feature or each is not BIAS_PER_FEATURE):
            for way in (Corrections.one_by_one, Corrections.in_batches):
                fits = {}
                for run in self.runs:
                    fits[run] = way(run, variant.pulls(run.Z) * run.scale)
                    if len(fits[run]) < len(run) or not _only_mistake(run, fits[run], variant):
                        break
                else:
                    # Moves along z itself are wrong in when they come, not in where they go.
                    if any(len(run.single) < len(run) for run in self.astray):
                        self.fits = fits
                        return variant
        if self.traced:
            return None
        # The yield may be inside the loop over features too.
        whole = [Corrections(run.case, stride=run.Z.shape[1] - 1) for run in self.runs]
        explained = (len(run.one_by_one(BIAS_PER_FEATURE.pulls(run.Z))) == len(run) for run in whole)
        return BIAS_PER_FEATURE if any(map(len, whole)) and all(explained) else None

    def _rate(self, run: Corrections) -> float:
        """The rate of the first move that has one, without its rounding."""
        if self.passes:
            return self.passes.rate
        rates = [fit.rates[0] for fit in (self.fits[run], *self.fits.values()) if len(fit)]
        return float(f"{rates[0]:.7g}") if rates else 1.0

    @cached_property
    def _corrects_right_negatives(self) -> bool:
        """When only one of label and prediction is 0 or 1, they never agree for class −1."""
        needless = False
        for run in self.runs:
            # With label − prediction as the error, a right row of class −1 even pulls the wrong way.
            negatives = np.flatnonzero(run.signs < 0)
            fit = run.one_by_one(np.vstack([run.pulls, -run.pulls[negatives]]))
            if len(fit) < len(run):
                return False
            rows = np.r_[: len(run.Z), negatives][fit.rows]
            sides = run.sides(run.before, run.Z[rows])
            if (run.signs[rows[sides > 0]] > 0).any() or (fit.rows[sides < 0] >= len(run.Z)).any():
                return False
            needless |= bool((sides > 0).any())
            if run.visited is not None and (run.signs[run.visited[run.idle]] < 0).any():
                return False
        return needless

    def _wrong_move(self, run: Corrections) -> Mistake:
        move, fit = self.right[run][0], self.fits[run]
        # Once the mistake is known, so are earlier moves that passed only as a right one at another rate.
        if self.variant and move and (fit.counts == 1).all():
            move = int(np.append((fit.pulls != run.pulls[fit.rows]).any(axis=1)[:move], True).argmax())
        elif self._corrects_right_negatives and move:
            move = int(np.append(~np.isclose(fit.rates[:move], fit.rates[0], 1e-3, 0), True).argmax())
        rate = float(fit.rates[move - 1]) if 0 < move <= len(fit) else self._rate(run)
        if self.variant:
            name, message = self.variant.id, self.variant.message
        elif self._corrects_right_negatives:
            name, message = "zero-one-labels", variants.NEGATIVES_ALWAYS
        else:
            name, message = "unknown", _unexplained(run, move, fit)
        mistake = Mistake(name, run.case, int(run.steps[move]), message, run.next_correction(move, fit, rate))
        row = int(fit.rows[move]) if move < len(fit) and fit.counts[move] == 1 else None
        if run.visited is not None and run.case.visits is not None and move < run.case.visits.moved.sum():
            row = int(run.visited[run.case.visits.moved][move])
            if run.sides(run.before[move], run.Z[row]) <= 0:
                mistake = replace(mistake, expected=run.before[move] + rate * run.pulls[row])
        if name == "unknown" and fit is run.single and move in run.needless and row is not None:
            headline = f"Your code corrects point {run.case.probe.data.row_number(row):,}, which is already right"
            mistake = replace(
                mistake, headline=headline, expected=run.before[move] if self.traced else mistake.expected
            )
        return replace(mistake, row=row, proof="unexplained" if name == "unknown" and not self.variant else "proved")

    def _wrong_passes(self, passes: Passes) -> Iterator[Mistake]:
        for run in self.runs if passes.variant is not RIGHT else ():
            if (move := passes.departure(run)) is not None:
                name, message = passes.variant.id, passes.variant.message
                yield Mistake(name, run.case, int(run.steps[move]), message, passes.right_pass(run, move))

    def _omission(self, name: str, run: Corrections, message: str, on_any_data: bool = True) -> Mistake:
        step = len(run.W) if run.case.recording.ending == "finished" and name == "stops-early" else run.settled_at + 1
        expected = run.next_correction(len(run), self.fits[run], self._rate(run))
        if self.passes and expected is not None:
            expected = self.passes.right_pass(run, len(run))
        return Mistake(name, run.case, step, message, expected, on_any_data)

    def _ignores_negatives(self) -> Iterator[Mistake]:
        """With a label of 0, the update for that class is 0 too."""
        # If ties go to class +1, a zero start never moves. Such a rule still yields, but only for class −1.
        in_vain = self.ends_without_negatives and any(len(run.W) > 1 for run in self.runs)
        if not (in_vain or any(map(len, self.runs))) or not all(run.only_positives_pull for run in self.runs):
            return
        # One that goes back to the first wrong row is stuck there, and never reaches the rows of class +1.
        free = [run for run in self.runs if not (in_vain and run.settled_at < len(run.W) // 2)]
        if any((run.last_sides[run.signs > 0] < 0).any() for run in free if not run.case.given):
            return
        for run in self.runs:
            if (run.last_sides[run.signs < 0] < 0).any() or (in_vain and not run.W[-1].any()):
                yield self._first_departure(run)

    def _first_departure(self, run: Corrections) -> Mistake:
        """The first step at which a rule that skips corrections parts from the plain perceptron."""
        for move in range(len(run) + 1):
            expected = run.next_correction(move, self.fits[run], self._rate(run), in_order=True)
            if move == len(run) or expected is None or not np.allclose(expected, run.after[move], 1e-5, 0):
                break
        step = int(run.steps[move - 1]) + 1 if move else 1
        idle = np.setdiff1d(np.arange(1, step), run.steps)
        if self.ends_without_negatives and len(idle):  # it yields only on an update, so this one was times 0
            step = int(idle[0])
            expected = run.next_correction(step - 1, self.fits[run], self._rate(run), in_order=True)
        return Mistake("zero-one-labels", run.case, step, variants.NEGATIVES_IGNORED, expected)

    def _ignores_ties(self) -> Iterator[Mistake]:
        """A tie rule may leave one class on the boundary, but never both."""
        ended = [run for run in self.runs if (self.traced or run.case.recording.ending == "finished") and not len(run)]
        # Code that moves on some data, or leaves its loop before it has seen the rows, has some other fault.
        looks = (run.case.visits is None or len(run.case.visits.steps) >= len(run.Z) for run in self.runs)
        if self.traced and (len(ended) < len(self.runs) or not all(looks)):
            return
        # A batch of tied rows can sum to nothing, as XOR's does.
        tied = set().union(*(run.left_on_boundary for run in ended if run.Z[run.last_sides == 0].sum(axis=0).any()))
        if len(tied) == 2 and all((run.last_sides >= 0).all() for run in ended):
            message = (
                "A score of exactly 0 passes as right for both classes, so from zero weights nothing is ever learned. "
                "Correct a row when y · score ≤ 0, not only when it is < 0."
            )
            for run in self.runs:
                if run.left_on_boundary and (run.last_sides >= 0).all():
                    yield self._omission("strict-inequality", run, message)

    def _wrong_endings(self) -> Iterator[Mistake]:
        """An epoch limit is a setting. Giving up at once, or standing still, is not."""
        for run in self.runs:
            wrong, ending, visits = int((run.last_sides < 0).sum()), run.case.recording.ending, run.case.visits
            if visits and ending == "finished" and self._is_at_limit(run) and _idles(visits, run):
                continue
            if ending == "finished" and wrong and self._gives_up(run):
                made = counted(len(run), "epoch" if self.passes else "correction")
                message = (
                    f"The code stops after {made} with {counted(wrong, 'row')} still wrong, "
                    "though a line separates the classes. Stop only after a whole pass with no correction."
                )
                yield replace(self._omission("stops-early", run, message), proof="suspected" if visits else "proved")
            elif ending == "cut" and run.case.probe.purpose == "ending" and run.settled_at < len(run.W) // 2:
                state = "every row is right" if (run.last_sides > 0).all() else "it no longer corrects the wrong rows"
                message = f"The rule never stops, though {state}. Return after a pass with no correction."
                yield self._omission("unknown", run, message)
            elif visits and run.pulls[run.last_sides < 0].sum(axis=0).any() and _idles(visits, run):
                message = f"The code goes round and round with {counted(wrong, 'row')} wrong, and corrects none."
                yield replace(self._omission("unknown", run, message), proof="unexplained")

    def _gives_up(self, run: Corrections) -> bool:
        if (visits := run.case.visits) is None:
            return len(run) * (2 if self.passes else 1) < _HASTY and self._is_separable(run)  # a slow pass makes two
        if visits.exhausted or run.case.given or not self._is_separable(run):
            return False
        endless = [other for other in self.runs if other.case.probe.purpose == "impossible" and other.case.visits]
        at_limit = (len(other) == len(run) or other.case.visits.epochs == visits.epochs for other in endless)  # type: ignore[union-attr]
        return visits.epochs <= 2 or (bool(endless) and not any(at_limit))

    def _is_separable(self, run: Corrections) -> bool:
        return decide(run.case.probe.data.X, run.signs.astype(float), run.case.has_bias).separator is not None


def _idles(visits: Visits, run: Corrections) -> bool:
    """Whether it ends with so many idle visits that every row has come up, even if they are drawn by chance."""
    return bool((visits.steps == len(run.W) - 1).sum() > (20 if visits.is_random else 3) * len(run.Z))


def _only_mistake(run: Corrections, fit: Fit, variant: Variant) -> bool:
    """Whether the rows that it corrects are wrong ones, as they would be if nothing else were amiss."""
    if not run.case.traced or not len(fit) or (fit.counts > 1).any() or run.Z.shape[1] < 3:
        return True
    right = np.flatnonzero(run.sides(run.before, run.Z[fit.rows]) > 0)[:30]
    alike = (along(run.before[move], run.after[move], variant.pulls(run.Z) * run.scale) for move in right)
    return all(
        (run.sides(run.before[move], run.Z[fits & (rates > 0)]) <= 0).any()
        for move, (fits, rates, _) in zip(right, alike, strict=True)
    )


def _passes_only_clear_rows(run: Corrections, as_distance: bool) -> bool:
    """Whether some margin, which may shrink, lies above every row that is corrected and below every other."""
    if run.visited is None or run.case.visits is None or not len(run):
        return True
    lengths = np.linalg.norm(run.W[:, 1:], axis=1) if as_distance else np.ones(len(run.W))
    steps = run.case.visits.steps[run.idle]
    passed = (run.W[steps] * run.Z[run.visited[run.idle]]).sum(axis=1) / lengths[steps]
    corrected = np.nan_to_num((run.before * run.Z[run.single.rows]).sum(axis=1) / lengths[run.steps - 1], posinf=0)
    highest_later = np.r_[np.maximum.accumulate(corrected[::-1])[::-1], 0]
    return bool((passed >= highest_later[np.searchsorted(run.steps - 1, steps)] * (1 - 1e-6) - 1e-9).all())


def _unexplained(run: Corrections, move: int, fit: Fit) -> str:
    if fit is run.single and move in run.needless:
        row = run.case.probe.data.row_number(int(fit.rows[move]))
        return f"Row {row:,} is corrected though it is already right. Update only when y · (b + w · x) ≤ 0."
    if move < len(fit):
        return "The update goes the right way, but its rate has grown. Add the same multiple of y · (1, x) each time."
    return "The change in the weights is not rate · y · (1, x) for any row. " + (
        "Check the update." if run.case.traced else "Check the update, and yield after every one, bias first."
    )
