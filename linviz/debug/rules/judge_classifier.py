"""Judge a classifier by its weights alone. A mistake is named only if it explains every run of the rule."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linviz.data import counted
from linviz.debug.rules import variants
from linviz.debug.rules.corrections import Corrections, Fit, Passes, read_passes
from linviz.debug.rules.probes import Case, Judgement, Mistake, overflow, telling
from linviz.debug.rules.recording import Recording
from linviz.debug.rules.variants import BIAS_PER_FEATURE, RIGHT, WRONG_UPDATES, Variant
from linviz.numerics.separability import decide

GENEROUS = 420  # corrections: a limit that allows this many is enough for 10 → −, 11 → +
_HASTY = 10  # a rule that gives up before this many corrections has no epoch limit to blame


@np.errstate(all="ignore")
def judge_classifier(cases: list[Case]) -> Judgement:
    runs = [Corrections(case) for case in sorted(cases, key=telling) if case.fair]
    one_sided = [case.recording for case in cases if not case.fair]
    return _Judge(runs, any(map(_never_idles, one_sided))).judgement()


def _never_idles(recording: Recording) -> bool:
    """It ended, and yielded only when the weights had changed."""
    always_changed = bool(np.diff(recording.weights, axis=0).any(axis=1).all())
    return len(recording.weights) == 1 or (recording.ending == "finished" and always_changed)


class _Judge:
    def __init__(self, runs: list[Corrections], ends_without_negatives: bool) -> None:
        self.runs, self.ends_without_negatives = runs, ends_without_negatives
        with_margin = self._keeps_a_margin()
        self.right = {run: run.right_moves(with_margin) for run in runs}
        self.astray = [run for run in runs if self.right[run][0] < len(run)]
        self.fits = {run: fit for run, (_, fit) in self.right.items()}
        self.variant = self._find_variant() if self.astray else None
        self.passes: Passes | None = None  # if it yields once an epoch
        if self.astray and not self.variant and not self._corrects_right_negatives:
            self.passes = read_passes(runs, self.astray)

    def judgement(self) -> Judgement:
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
        mistakes = mistakes or [*self._ignores_ties(), *self._wrong_endings()]
        remarks = ("It yields once an epoch. Yield after every update to see each correction.",) if self.passes else ()
        return Judgement(mistakes, {run.case: run.reference(self._rate(run)) for run in self.runs}, remarks)

    def _keeps_a_margin(self) -> bool:
        """Correcting right rows is sound if it goes on until all of them clear one margin."""
        if not any(len(run.needless) for run in self.runs) or any(len(run.single) < len(run) for run in self.runs):
            return False
        margin = max((run.before * run.single.pulls).sum(axis=1).max(initial=0) for run in self.runs)
        ended = [run for run in self.runs if run.case.recording.ending == "finished" and len(run) < GENEROUS]
        ended = [run for run in ended if not run.case.given and (run.last_sides > 0).all()]
        return len(ended) > 1 and all((run.Z @ run.W[-1]).min() >= margin * (1 - 1e-6) for run in ended)

    def _find_variant(self) -> Variant | None:
        for variant in WRONG_UPDATES:
            for way in (Corrections.one_by_one, Corrections.in_batches):
                fits = {}
                for run in self.runs:
                    fits[run] = way(run, variant.pulls(run.Z))
                    if len(fits[run]) < len(run):
                        break
                else:
                    # Moves along z itself are wrong in when they come, not in where they go.
                    if any(len(run.single) < len(run) for run in self.astray):
                        self.fits = fits
                        return variant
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
            fit = run.one_by_one(np.vstack([run.Z, -run.Z[negatives]]))
            if len(fit) < len(run):
                return False
            rows = np.r_[: len(run.Z), negatives][fit.rows]
            sides = run.sides(run.before, run.Z[rows])
            if (run.signs[rows[sides > 0]] > 0).any() or (fit.rows[sides < 0] >= len(run.Z)).any():
                return False
            needless |= bool((sides > 0).any())
        return needless

    def _wrong_move(self, run: Corrections) -> Mistake:
        move, fit = self.right[run][0], self.fits[run]
        # Once the mistake is known, so are earlier moves that passed only as a right one at another rate.
        if self.variant and move and (fit.counts == 1).all():
            move = int(np.append((fit.pulls != run.Z[fit.rows]).any(axis=1)[:move], True).argmax())
        elif self._corrects_right_negatives and move:
            move = int(np.append(~np.isclose(fit.rates[:move], fit.rates[0], 1e-3, 0), True).argmax())
        rate = float(fit.rates[move - 1]) if 0 < move <= len(fit) else self._rate(run)
        if self.variant:
            name, message = self.variant.id, self.variant.message
        elif self._corrects_right_negatives:
            name, message = "zero-one-labels", variants.NEGATIVES_ALWAYS
        else:
            name, message = "unknown", _unexplained(run, move, fit)
        return Mistake(name, run.case, int(run.steps[move]), message, run.next_correction(move, fit, rate))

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
        ended = [run for run in self.runs if run.case.recording.ending == "finished" and not len(run)]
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
        for run in sorted(self.runs, key=lambda run: (not run.case.given, self._effort(run) >= _HASTY)):
            wrong, ending = int((run.last_sides < 0).sum()), run.case.recording.ending
            if ending == "finished" and wrong and self._could_go_on(run):
                made = counted(len(run), "epoch" if self.passes else "correction")
                message = (
                    f"The rule stops after {made} with {counted(wrong, 'row')} still wrong, "
                    "though a line separates the classes. Stop only after a whole pass with no correction"
                )
                hasty = self._effort(run) < _HASTY
                limit = "." if hasty else ", and raise any epoch limit: some data needs thousands."
                yield self._omission("stops-early", run, message + limit, hasty)
            elif ending == "cut" and run.case.probe.purpose == "ending" and run.settled_at < len(run.W) // 2:
                state = "every row is right" if (run.last_sides > 0).all() else "it no longer corrects the wrong rows"
                message = f"The rule never stops, though {state}. Return after a pass with no correction."
                yield self._omission("unknown", run, message)

    def _could_go_on(self, run: Corrections) -> bool:
        if run.case.given:
            return decide(run.case.probe.data.X, run.signs.astype(float)).separator is not None
        return self._effort(run) < GENEROUS

    def _effort(self, run: Corrections) -> int:
        """Corrections made. On the slow probes a pass makes two."""
        return len(run) * (2 if self.passes else 1)


def _unexplained(run: Corrections, move: int, fit: Fit) -> str:
    if fit is run.single and move in run.needless:
        row = run.case.probe.data.row_number(int(fit.rows[move]))
        return f"Row {row:,} is corrected though it is already right. Update only when y · (b + w · x) ≤ 0."
    if move < len(fit):
        return "The update goes the right way, but its rate has grown. Add the same multiple of y · (1, x) each time."
    return (
        "The change in the weights is not rate · y · (1, x) for any row. "
        "Check the update, and that the rule yields after every one, with the bias first."
    )
