"""Locate a bug: try small edits on a copy of the source, and keep one only if it passes probes that it has not met."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.debug.rules.cases import Case, Judgement
from linviz.debug.rules.concluding import Search
from linviz.debug.rules.diagnosis import Diagnosis, Fix
from linviz.debug.rules.edits import SIMPLIFIES, Edit, edits
from linviz.debug.rules.finding import PROBE_ROWS
from linviz.debug.rules.judging import judge, learns
from linviz.debug.rules.names import last_name
from linviz.debug.rules.outline import Outline
from linviz.debug.rules.probes import random_probe
from linviz.debug.rules.trials import Trial, Trials
from linviz.debug.rules.ways import Followed, Variables, Way
from linviz.errors import Progress

SECONDS = 9.0  # for the search
_FRESH = range(1000, 1004)  # the seeds of probes that play no part in it
_BRIEF = {"steps": 16, "turns": 120, "events": 20_000, "seconds": 0.3, "patience": 0.3, "loading": 3, "trail": False}
_LONGER = {"steps": 150, "turns": 600, "seconds": 1, "patience": 0.5, "loading": 3, "trail": False}


class Locator:
    def __init__(self, search: Search, outline: Outline, trials: Trials) -> None:
        self.search, self.outline, self.trials, self.way = search, outline, trials, search.way
        runs = search.evidence.runs
        self.failing = search.evidence.run_of(search.mistake.case)
        wanted = [trial for run, trial in runs.items() if trial.purpose in ("general", "given", "impossible")]
        # Probes are quick, but a mistake that they do not show must be looked for where it does.
        shows = [trial for trial in wanted if trial.purpose == "general" and not self._is_right([self._run(trial)], False)]
        self.first, self.known = [*shows, runs[self.failing]][0], wanted
        self.family = self.way.expected if self.way.kind == "classifier" else "pca"
        self.seen: set[bytes] = set()  # traces that have been judged wrong

    def _run(self, trial: Trial, source: str | None = None, limits: dict[str, float] = _BRIEF) -> Followed | None:  # type: ignore[assignment]
        return self.trials.run(trial, **limits, **({"source": source} if source else {}))

    def _judgement(self, cases: list[Case]) -> Judgement:
        family = getattr(self, "family", None)
        return judge(cases, family or self.way.expected, only=bool(family))

    def _is_right(self, runs: list[Followed | None], in_full: bool) -> bool:
        cases = [run.case for run in runs if run and len(run.recording.finite_weights) and not run.report.error]
        if len(cases) < len(runs):
            return False
        judgement = self._judgement(cases)
        faults = [mistake for mistake in judgement.mistakes if mistake.on_any_data or (in_full and mistake.case.given)]
        moves = max(len(case.recording.weights) for case in cases) > (3 if in_full else 1)
        solves = cases[0].recording.kind == "pca" and cases[0].visits is None
        if faults or judgement.explained < 0.85 + 0.15 * (self.way.kind == "classifier") or not (moves or solves):
            return False
        calm = [case for case in cases if case.recording.ending != "overflowed" and np.abs(case.recording.weights).max() < 1e6]
        return not in_full or not calm or learns(calm) or judgement.family != "perceptron"

    def _lines(self) -> dict[int, float]:
        """Those that ran, each with a cost. Lines that the weights' own lines draw on are the likelier."""
        way, reads = self.way, self.failing.report.reads
        lines = way.lines if isinstance(way, Variables) else [n for s in self.outline.functions for n in s.lines]
        text = self.outline.source.lines
        wanted = {last_name(path) for path in way.guess.paths} if isinstance(way, Variables) else set()
        costs = dict.fromkeys(lines, 0.9 if wanted else 0.0)
        for cost in (0, 0.02, 0.04, 0.06, 0.1, 0.3):
            for line in [line for line in costs if costs[line] > cost]:
                target = re.match(r"\s*([^=(]*?)(\[.*\])?\s*[-+*/]?=(?!=)", text[line - 1])
                scope = self.outline.scope_at(line) if self.outline.has_line(line) else None
                steers = cost > 0 and re.match(r"\s*(if|elif|while|for|break)\b", text[line - 1]) and line in reads
                returns = scope and scope.name in wanted and re.match(r"\s*(return|if|else)", text[line - 1])
                if steers or returns or (target and set(re.findall(r"\w+", target[1])) - {"self"} & wanted):
                    costs[line] = cost
            wanted |= {name for line, near in costs.items() if near <= cost for name in re.findall(r"\w+", text[line - 1])}
        if self.failing.recording.error_line in costs:
            costs[self.failing.recording.error_line] = -1
        return costs

    def _readings(self, run: Followed | None, trial: Trial) -> Iterator[tuple[Way, Followed]]:
        """Steps that made no sense may have been read wrongly: with the bias at the wrong end, say."""
        way = trial.way
        if run is None:
            return
        yield way, run
        for guess in way.siblings[:3] if isinstance(way, Variables) else ():
            assert isinstance(way, Variables)
            other = replace(way, guess=guess, choice=f"{way.choice.partition(': ')[0]}: {guess.words}")
            if again := other.read(run.plan, run.report, trial.data, trial.purpose):
                yield other, again

    def _cures(self, edit: Edit, way: Way) -> tuple[Way, Judgement] | None:
        lines = self.outline.source.code.split("\n")
        source = "\n".join([*lines[: edit.line - 1], edit.text, *lines[edit.line :]])
        trial = replace(self.first, way=way)
        run = self._run(trial, source)
        if run is None or run.report.error:
            return None
        answer, visits = run.case.answer, run.case.visits
        trace = run.recording.weights.tobytes() + (answer.numbers.tobytes() if answer else b"") + run.report.ending.encode()
        trace += visits.steps.tobytes() if visits else b""
        if trace in self.seen:
            return None
        readings = [reading for reading, again in self._readings(run, trial) if self._is_right([again], False)]
        if not readings:
            self.seen.add(trace)
        for reading in readings:
            runs: list[Followed | None] = []
            for later in self.known:
                runs.append(self._run(replace(later, way=reading) if later.way is self.way else later, source, _LONGER))
                if runs[-1] is None or (later.purpose == "general" and len(runs[-1].recording.weights) > 1 and not self._is_right(runs[-1:], False)):
                    break
            else:
                fresh = [self._run(each, source, _LONGER) for each in self._fresh(reading)]
                if fresh and self._is_right([*runs, *fresh], True):
                    return reading, self._judgement([run.case for run in (*runs, *fresh) if run])
        return None

    def _fresh(self, way: Way) -> list[Trial]:
        if isinstance(way, Variables):
            return list(self.trials.probing(way, _FRESH))
        assert self.first.data is not None
        widths = sorted({trial.data.X.shape[1] for trial in self.known if trial.data and self._run(trial)} - {1}) or [1]
        rows = PROBE_ROWS[way.kind] * (4 if way.kind == "pca" else 1)
        return [Trial(way, random_probe(way.kind, rows, widths[seed % len(widths)], seed).data) for seed in _FRESH]

    def locate(self, diagnosis: Diagnosis, progress: Progress) -> Diagnosis:
        began, costs, search = time.monotonic(), self._lines(), self.search
        found = edits(self.outline, costs)
        if search.mistake.proof != "proved" and (search.learns or search.mistake.proof == "suspected"):
            found = [edit for edit in found if edit.cost < SIMPLIFIES]
        seconds = SECONDS / (3 if search.mistake.proof == "suspected" else 1)
        ways = [self.way, *(self.way.other_calls[:1] if isinstance(self.way, Variables) else ())]
        for edit in sorted(found, key=lambda edit: edit.cost + costs[edit.line]):
            if (spent := time.monotonic() - began) > seconds:
                break
            progress(spent / seconds)
            for way in ways:
                if cured := self._cures(edit, way):
                    return self._with_fix(edit, *cured)
        return replace(diagnosis, search=None)

    def _with_fix(self, edit: Edit, way: Way, judgement: Judgement) -> Diagnosis:
        source, wrong = self.outline.source, self.search.if_cured
        cell, line = source.place(edit.line)
        fix = Fix(line, source.lines[edit.line - 1], edit.text, cell, edit.line)
        # Other slips make the same steps as labels of 0 and 1 do. The edit tells which it was.
        if wrong.diagnosis == "zero-one-labels" and re.findall(r"-?\b[01]\b", fix.old) == re.findall(r"-?\b[01]\b", fix.new):
            wrong = replace(wrong, diagnosis="unknown", headline="One class is treated wrongly")
            wrong = replace(wrong, message="The rows of one class do not correct the weights as they should.")
        return replace(wrong, fix=fix, family=judgement.family, following=f"Following {way.choice}", search=None)
