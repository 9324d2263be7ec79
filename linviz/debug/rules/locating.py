"""Locate a bug: try small edits on a copy of the source, and keep one only if it passes probes that it has not met."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from linviz.data import Floats
from linviz.debug.rules.cases import Case, Judgement, Mistake
from linviz.debug.rules.concluding import Search, wrong_verdict
from linviz.debug.rules.diagnosis import MISTAKES, Diagnosis, Fix
from linviz.debug.rules.judge_answer import readings
from linviz.debug.rules.judge_iteration import SETTLED
from linviz.debug.rules.judge_kept import KEPT_MISTAKES, KEPT_SETTINGS
from linviz.debug.rules.judging import judge, learns
from linviz.debug.rules.line_edits import Edit
from linviz.debug.rules.outline import Outline
from linviz.debug.rules.probes import PROBE_ROWS, random_probe
from linviz.debug.rules.suspects import Suspects, only_ties
from linviz.debug.rules.trials import Trial, Trials
from linviz.debug.rules.turns import Turns
from linviz.debug.rules.variants import ROUNDING
from linviz.debug.rules.ways import Followed, Variables, Way
from linviz.errors import Progress
from linviz.narration import Numbers

_write = Numbers()
SECONDS = 9.0  # for the search
_FRESH = range(1000, 1004)  # the seeds of probes that play no part in it
_BRIEF: dict[str, Any] = {"steps": 12, "turns": 80, "events": 20_000, "seconds": 0.3, "patience": 0.3}
_LONGER: dict[str, Any] = {"steps": 100, "turns": 600, "seconds": 1, "patience": 0.5}
_UNNAMED = "From here on, its steps are not those of a right learner."
_SCALES = re.compile(r"std|standard|scale|corr|zscore|sqrt|var\b", re.IGNORECASE)
_IDLE = 8  # edits of a line that change nothing, after which the line is taken not to matter
_PATIENCE = 0.7  # a cure under another reading stands, unless one that costs at most this much more needs none


class Cure(NamedTuple):
    edit: Edit
    way: Way
    family: str | None


class Locator:
    def __init__(self, search: Search, outline: Outline, trials: Trials) -> None:
        self.search, self.outline, self.trials, self.way = search, outline, trials, search.way
        self.failing = search.evidence.run_of(search.mistake.case)
        self.families = self._families()
        runs = search.evidence.runs
        self.known = [trial for trial in runs.values() if trial.purpose in ("general", "given", "impossible")]
        self.known.sort(key=lambda trial: trial.purpose == "given")  # the slowest, so only good edits get that far
        # Probes are quick, but a mistake that they do not show must be looked for where it does.
        probes = ((trial, self._run(trial)) for trial in self.known if trial.purpose == "general")
        shows = (
            trial
            for trial, run in probes
            if run and (len(run.recording.weights) > 2 or run.case.answer) and not self._is_right([run])
        )
        self.first = next(shows, runs[self.failing])
        self.brief = _BRIEF if not self._is_right([self._run(self.first)]) else _LONGER
        if self.families[0] not in ("perceptron", "pca"):  # a penalty takes more steps to show
            self.brief = self.brief | {"steps": max(self.brief["steps"], 26)}
        if self.families[0] == "pca" and self.failing.case.visits and self._judgement([self.failing]).explained < 1:
            self.brief = self.brief | {"to_the_end": False}  # the first turns show whether it is mended
        self.seen: set[bytes] = set()  # traces that have been judged wrong
        # Other ways to call it, such as with labels of 0 and 1, count if they lead to other steps.
        self.unchanged: dict[bytes, Way] = {}
        self.points: dict[Way, Floats] = {}  # as the loop sees them, unedited
        for way in (self.way, *(self.way.other_calls if isinstance(self.way, Variables) else ())):
            run = self._run(self._first_by(way), limits=self.brief)
            self.unchanged.setdefault(_trace(run), way)
            self.points |= {way: run.data.X} if run else {}
        self.idle: dict[int, float] = defaultdict(int)  # by line

    def _run(self, trial: Trial, source: str = "", limits: dict[str, Any] = _BRIEF) -> Followed | None:
        """None if it fails, unless that is as it did before, and was no part of the fault."""
        run = self.trials.run(trial, loading=3, trail=False, source=source or trial.way.base.source, **limits)
        before = self.failing.report
        excused = (
            run
            and run.report.error_line == before.error_line
            and self.search.mistake.message != self.failing.recording.error
        )
        return run if run and len(run.recording.finite_weights) and (excused or not run.report.error) else None

    @property
    def _fewest_moves(self) -> int:
        """An edit that only ends the run before it goes wrong is no cure. A right perceptron may well end sooner."""
        is_descent = self.families[0] not in ("perceptron", "pca")
        return max(3, min(_moves(self.failing.case), 20) * is_descent)

    def _judgement(self, runs: Sequence[Followed | None]) -> Judgement:
        for family in self.families:
            judgement = judge([run.case for run in runs if run], family, only=True)
            if judgement.explained == 1:
                break
        return judgement

    def _families(self) -> list[str]:
        """What the code was meant to be. No edit may make it something else."""
        known = self.search.family or ("pca" if self.way.kind == "pca" else self.way.expected)
        if known not in (None, "perceptron") or self.failing.recording.targets is not None:
            return [known if known and known != "perceptron" else "least-squares"]
        text = self.outline.text_of(self.failing.report.reads or range(1, len(self.outline.source.lines)))
        if re.search(r"sigmoid|exp\(|tanh", text) and not known:
            return ["logistic", "least-squares"]
        if not re.search(r"[<>!]|==|sign|heaviside", text):  # people call any single unit a perceptron
            return ["least-squares", "perceptron"]
        return ["perceptron"] if known else ["perceptron", "least-squares"]

    def _is_right(self, runs: Sequence[Followed | None], in_full: bool = False) -> bool:
        cases = [run.case for run in runs if run]
        if len(cases) < len(runs):
            return False
        solves = cases[0].recording.kind == "pca" and (cases[0].visits is None)
        # A run that linviz cut short may have had many turns to each move.
        moves = max(_moves(case) * (3 if case.recording.ending == "cut" else 1) for case in cases)
        if not solves and moves < (self._fewest_moves if in_full else 1):
            return False
        # Too large a rate makes the weights grow until they overflow. A sudden NaN is a slip.
        if any(
            case.recording.ending == "overflowed" and np.abs(case.recording.finite_weights).max() < 1e6
            for case in cases
        ):
            return False
        ran_on = all(run.plan.to_the_end for run in runs if run)
        if self.failing.case.answer is not None and ran_on and not self._still_answers(cases, in_full):
            return False
        judgement = self._judgement(runs)
        if any(mistake.on_any_data or (in_full and mistake.case.given) for mistake in judgement.mistakes):
            return False
        if self.search.mistake.id in KEPT_MISTAKES and in_full and not self._still_keeps(cases, judgement):
            return False
        if judgement.explained < (1 if cases[0].traced or self.way.kind == "classifier" else 0.8):
            return False
        if (
            in_full
            and self.way.has_margin
            and judgement.family == "perceptron"
            and "margin" not in judgement.settings[0]
        ):
            return False
        # Two standardised columns always have the same axes, so nonsense can hit on them.
        if "standardised" in judgement.settings and not _SCALES.search(self.outline.source.code):
            return False
        # At a rate that suits other data, right steps may overshoot.
        calm = [
            case for case in cases if np.abs(case.recording.weights).max() < 1e3 and case.probe.purpose == "general"
        ]
        return not in_full or judgement.family not in ("perceptron", "hinge") or not calm or learns(calm)

    def _still_answers(self, cases: list[Case], in_full: bool) -> bool:
        """An edit that spoils a PCA's answer, or keeps it from settling, leaves nothing to find fault with."""
        if min(map(_axes, cases)) < min(max(_axes(self.failing.case), 1), 2):
            return False
        return not in_full or not _has_settled(self.failing.case) or 2 * sum(map(_has_settled, cases)) > len(cases)

    def _still_keeps(self, cases: list[Case], judgement: Judgement, returns: bool = True) -> bool:
        """Nor is there any fault to find with a pocket that is gone, or with an average that is never returned."""
        old, *new = (sorted(map(len, case.kept.returned)) if case.kept else [] for case in (self.failing.case, *cases))
        return bool(set(KEPT_SETTINGS.values()) & set(judgement.settings)) and (not (returns and old) or old in new)

    def _readings(self, run: Followed | None, trial: Trial) -> Iterator[tuple[Way, Followed]]:
        """Steps that made no sense may have been read wrongly: with the bias at the wrong end, say."""
        way = trial.way
        if run is None:
            return
        yield way, run
        if not isinstance(way, Variables):
            return
        # Of 0 and 1, 1 is the positive class. Of other labels, either may be.
        is_binary = run.data.classes == (0, 1)
        plausible = (guess for guess in way.siblings if getattr(guess.layout, "positive", -1) != 0 or not is_binary)
        # What is added row by row may be one batch.
        by_batch = (guess for guess in way.siblings if guess.loops != way.guess.loops)
        for other in map(way.read_as, dict.fromkeys([*islice(plausible, 3), *islice(by_batch, 1)])):
            if again := other.read(run.plan, run.report, trial.data, trial.purpose):
                yield other, again

    def _first_by(self, way: Way) -> Trial:
        return replace(self.first, way=way) if self.first.way is self.way else self.first

    def _edited(self, edit: Edit) -> str:
        lines = self.outline.source.code.split("\n")
        return "\n".join([*lines[: edit.line - 1], edit.text, *lines[edit.line :]])

    def _cure(self, edit: Edit, way: Way) -> Cure | None:
        source, trial = self._edited(edit), self._first_by(way)
        run = self._run(trial, source, self.brief)
        trace = _trace(run)
        if run is not None:
            self.idle[edit.line] += 1 if trace in self.unchanged else -math.inf
        if run is None or trace in self.seen or not self._keeps_right_steps(run) or self._spoils_data(run, way):
            return None
        if self.search.mistake.id in KEPT_MISTAKES and not self._still_keeps([run.case], self._judgement([run]), False):
            return None
        right = [reading for reading, again in self._readings(run, trial) if self._is_right([again])]
        if right and trial.way is not way:  # that was the given data's own way in
            right = [way]
        if not right:
            self.seen.add(trace)
        for reading in right:
            runs: list[Followed | None] = []
            for later in self.known:
                again = self._run(replace(later, way=reading) if later.way is self.way else later, source, _LONGER)
                runs.append(again)
                moved = again is None or len(again.recording.weights) > 1
                if later.purpose == "general" and moved and not self._is_right([again]):
                    break
            else:
                fresh = [self._run(each, source, _LONGER) for each in self._fresh(reading)]
                if fresh and self._is_right([*runs, *fresh], in_full=True):
                    return Cure(edit, reading, self._judgement(runs).family)
        return None

    def _spoils_data(self, run: Followed, way: Way) -> bool:
        """On points that have been shrunk to nothing, one rule is as good as another."""
        old, new = self.points.get(way), run.data.X
        if way.kind == "pca" or old is None or old.shape != new.shape:
            return False
        return not np.allclose(np.sort(old, axis=0), np.sort(new, axis=0))

    def _keeps_right_steps(self, run: Followed) -> bool:
        """If it only stops too soon, or averages wrongly, the cure is not to take other steps."""
        is_random = run.case.visits is not None and run.case.visits.is_random
        if (
            self.search.mistake.id not in ("stops-early", "wrong-average")
            or is_random
            or run.data.X.tobytes() != self.failing.data.X.tobytes()
        ):
            return True
        old, new = self.failing.recording.weights, run.recording.weights
        return np.array_equal(old[: len(new)], new[: len(old)])

    def _fresh(self, way: Way) -> list[Trial]:
        if isinstance(way, Variables):
            return list(self.trials.probing(way, _FRESH))
        assert self.first.data is not None
        widths = sorted({trial.data.X.shape[1] for trial in self.known if trial.data and self._run(trial)} - {1}) or [1]
        rows = PROBE_ROWS[way.kind] * (4 if way.kind == "pca" else 1)
        return [Trial(way, random_probe(way.kind, rows, widths[seed % len(widths)], seed).data) for seed in _FRESH]

    def _is_mostly_right(self) -> bool:
        """A slip in a descent shows in nearly every run. One odd run is likelier to be a gap in what linviz knows."""
        if self.search.mistake.proof != "unexplained" or self.families[0] in ("perceptron", "pca"):
            return False
        probes = [run for run, trial in self.search.evidence.runs.items() if trial.purpose == "general"]
        return 3 * sum(self._is_right([run]) for run in probes) > 2 * len(probes)

    def locate(self, diagnosis: Diagnosis, progress: Progress, seconds: float = math.inf) -> Diagnosis:
        if seconds <= 0 or self._is_mostly_right():
            return replace(diagnosis, search=None)
        began, search, found = time.monotonic(), self.search, Suspects(self.search, self.outline).ranked()
        # Each way of calling it, other than the likeliest, comes a little later.
        ways = list(enumerate(self.unchanged.values()))[:3]
        tries = sorted(
            ((edit.cost + 0.4 * k, n, way) for n, edit in enumerate(found) for k, way in ways),
            key=lambda each: each[:2],
        )
        seconds = min(seconds, SECONDS / (3 if search.mistake.proof == "suspected" else 1))
        cure, enough = None, math.inf
        for cost, number, way in tries:
            if (spent := time.monotonic() - began) > seconds or cost > enough:
                break
            progress(spent / seconds)
            if self.idle[found[number].line] < _IDLE and (cured := self._cure(found[number], way)):
                if cured.way is way:
                    cure = cured
                    break
                cure, enough = cure or cured, min(enough, cost + _PATIENCE)
        return self._with_fix(cure) if cure and self._is_needed(cure) else replace(diagnosis, search=None)

    def _is_needed(self, cure: Cure) -> bool:
        """If the line passes the same trials as it stands, the fault lies beyond them, and any edit would pass."""
        line = cure.edit.line
        unedited = cure.edit._replace(text=self.outline.source.code.split("\n")[line - 1])
        self.seen.clear()
        return self._cure(unedited, cure.way) is None

    def _with_fix(self, cure: Cure) -> Diagnosis:
        source, edit, wrong = self.outline.source, cure.edit, self.search.if_cured
        cell, line = source.place(edit.line)
        fix = Fix(line, source.lines[edit.line - 1], edit.text, cell, edit.line)
        # Other slips make the same steps as these two do. The edit tells which it was.
        about_labels = re.findall(r"-?\b[01]\b", fix.old) != re.findall(r"-?\b[01]\b", fix.new)
        about_ties = only_ties(fix.old, fix.new) or about_labels
        agrees = {"zero-one-labels": about_labels, "strict-inequality": about_ties}.get(wrong.diagnosis or "", True)
        misnamed = cure.way is not self.way or not agrees
        is_alike = wrong.yours is not None and wrong.expected is not None and np.allclose(wrong.yours, wrong.expected)
        if misnamed or is_alike or wrong.family != cure.family or self.search.mistake.proof == "unexplained":
            unnamed = replace(wrong, diagnosis="unknown", headline=MISTAKES["unknown"], message=_UNNAMED)
            keeps_name = not misnamed and wrong.family == cure.family
            wrong = self._against_cured(cure, keeps_name) or (wrong if keeps_name else unnamed)
        return replace(wrong, fix=fix, family=cure.family, following=f"Following {cure.way.choice}", search=None)

    def _against_cured(self, cure: Cure, keeps_name: bool) -> Diagnosis | None:
        """Once the code is known as it should be, that is the best reference for the code as it is."""
        wrong = self.search.if_cured
        for trial in (self.search.evidence.runs[self.failing], self.first):
            trial = replace(trial, way=cure.way) if trial.way is self.way else trial
            yours, right = self.trials.run(trial), self._run(trial, self._edited(cure.edit), _LONGER)
            if yours is None or right is None or (mistake := _parting(yours, right)) is None:
                continue
            if keeps_name and wrong.diagnosis not in ("unknown", None):
                mistake = replace(mistake, id=wrong.diagnosis or "", message=wrong.message, headline=wrong.headline)
            return wrong_verdict(mistake, yours, replace(self._judgement([right]), references={}), wrong.notes)
        return None


def _axes(case: Case) -> int:
    """How many its answer has."""
    return max(map(len, readings(case.answer, case.probe.data.X)), default=0) if case.answer else 0


def _has_settled(case: Case) -> bool:
    run = Turns(case)
    return min(run.off(run.centred), run.off(run.standardised)) < SETTLED


def _moves(case: Case) -> int:
    """Not counting those so small that any rule would fit them, within rounding."""
    W, least = case.recording.finite_weights, 1e-9 if case.recording.kind == "pca" else 10 * ROUNDING
    return int((np.abs(np.diff(W, axis=0)).max(axis=1) > least * np.abs(W[1:]).max(axis=1)).sum())


def _trace(run: Followed | None) -> bytes:
    if run is None:
        return b""
    answer, visits = run.case.answer, run.case.visits
    parts: tuple[Any, ...] = run.recording.weights, answer.numbers if answer else (), visits.steps if visits else ()
    parts += (np.unique(run.case.targets if run.case.targets is not None else ()),)
    parts += (*kept.held.values(), *kept.returned, *kept.attributes) if (kept := run.case.kept) else ()
    return b"".join(np.asarray(part).tobytes() for part in parts) + run.report.ending.encode()


def _parting(yours: Followed, right: Followed) -> Mistake | None:
    """The first step in which two runs differ."""
    old, new = yours.recording.weights, right.recording.weights
    differs = ~np.isclose(old[: len(new)], new[: len(old)], 1e-9, 1e-12).all(axis=1)
    step = int(np.append(differs, True).argmax())
    if step >= len(new) or old.shape[1] != new.shape[1]:
        return None
    if step == len(old):
        message = "The code makes no more updates here, though it should."
        return Mistake("unknown", yours.case, step, message, new[step], headline="An update is missing")
    what = "axis" if yours.recording.kind == "pca" else "weights"
    message = f"Here the {what} should become {_write.vector(new[step])}, and not {_write.vector(old[step])}."
    return Mistake(
        "unknown",
        yours.case,
        step,
        message,
        new[step],
        headline=f"Update {step:,} is wrong" if step else "The start is wrong",
    )
