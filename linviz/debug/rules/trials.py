"""Run the code on probes and on the user's data, and gather the runs that can be judged."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product

from linviz.data import Dataset, counted
from linviz.debug.rules.cases import Case, Probe, Purpose
from linviz.debug.rules.clouds import CloudInlet
from linviz.debug.rules.inlets import Inlet
from linviz.debug.rules.judging import judge
from linviz.debug.rules.probes import PROBE_ROWS, impossible_probe, noisy_probe, probes, random_probe
from linviz.debug.rules.process import MOST_WEIGHTS, Limits
from linviz.debug.rules.source import Kind
from linviz.debug.rules.surveying import Perform
from linviz.debug.rules.ways import Followed, Variables, Way

# Of `steps`, for each purpose. Other code is judged on far fewer, since its visits show more.
STEPS = {"given": 20_000, "general": 1500, "ending": 110_000, "faint": 200, "steep": 400, "one-sided": 100}
_WIDTHS: dict[Kind, tuple[int, ...]] = {"classifier": (2, 1, 3), "pca": (2, 3, 4)}
_WIDEST_PROBE = 64
_PROBES = 5


@dataclass(frozen=True, eq=False)
class Trial:
    way: Way
    data: Dataset | None  # None for the file's own
    purpose: Purpose = "general"


@dataclass
class Evidence:
    runs: dict[Followed, Trial] = field(default_factory=dict)
    counting: list[Case] = field(default_factory=list)  # the cases in which any fault counts
    notes: list[str] = field(default_factory=list)

    @property
    def cases(self) -> list[Case]:
        return [run.case for run in self.runs]

    def run_of(self, case: Case) -> Followed:
        return next(run for run in self.runs if run.case.probe is case.probe)


class Trials:
    def __init__(self, perform: Perform, limits: Limits) -> None:
        self._perform, self._limits = perform, limits

    def run(self, trial: Trial, **changes: object) -> Followed | None:
        way, data, purpose = trial.way, trial.data, trial.purpose
        plan, limits = way.plan(data), self._limits
        size = data.X.size if data else way.own.data.X.size if way.own else 1
        if isinstance(way, Variables):
            steps, turns, events = (1000, 6000, 300_000) if purpose == "given" else (200, 600, 60_000)
            plan = replace(plan, steps=steps, turns=turns, events=events, seconds=1)
        else:  # judging a step takes a pass over the data
            steps = min(STEPS[purpose], 100 + 500_000_000 // size, MOST_WEIGHTS // plan.yields)
            seconds = limits.seconds * (1 if purpose in ("given", "ending") else 0.1)
            plan = replace(
                plan, steps=steps, seconds=seconds, moving=STEPS["general"] if purpose == "ending" else steps
            )
        plan = replace(plan, trail=purpose != "ending", patience=limits.patience * (1 + size / 200_000))
        plan = replace(plan, **changes)  # type: ignore[arg-type]
        return way.read(plan, self._perform(plan), data, purpose)

    def _gathered(self, trials: list[Trial], **changes: object) -> dict[Followed, Trial]:
        runs = {}
        for trial in trials:
            if run := self.run(trial, **changes):
                runs[run] = trial
                if run.recording.ending == "hung" and trial.purpose != "given":
                    break
        return runs

    def of_steps(self, way: Way, data: Dataset | None) -> Evidence:
        """With data, the probes count only for mistakes that no choice of units excuses."""

        def tried(wanted: list[Probe], **changes: object) -> dict[Followed, Trial]:
            return self._gathered([Trial(way, probe.data, probe.purpose) for probe in wanted], **changes)

        kind = way.kind
        if data is not None:
            width = data.X.shape[1]
            own = tried([Probe(data, "given")])
            hasty = {"patience": self._limits.patience / 3} if next(iter(own)).recording.ending == "hung" else {}
            others = tried(_all_probes(kind, width if min(_WIDTHS[kind]) <= width <= _WIDEST_PROBE else 2), **hasty)
            return Evidence(own | others, [run.case for run in own])
        found = Evidence(tried(_all_probes(kind, 2)))
        width, misfit = 2, next((case for case in found.cases if is_misfit(case) and case.fair), None)
        fitting = [case for case in found.cases if _width(case) != 2 and not is_misfit(case)]
        if is_misfit(found.cases[0]) and fitting:
            width = _width(fitting[0])
            found = Evidence(tried(probes(kind, width)))
        found.counting = [case for case in found.cases if case.fair and (_width(case) == width or not is_misfit(case))]
        if misfit and _width(misfit) != width:
            found.notes.append(
                f"It does not run on data with {counted(_width(misfit), 'column')}. {misfit.recording.error}"
            )
        return found

    def of_variables(self, way: Variables, given: Trial | None) -> Evidence:
        first = self._gathered([given or Trial(way, None, "given")]) if given or way.own else {}
        trials = list(self.probing(way, range(1, 1 + _PROBES)))
        if trials and trials[0].data and way.kind == "classifier":
            trials.append(Trial(way, impossible_probe(*trials[0].data.X.shape).data, "impossible"))
        others = {run: trial for run, trial in self._gathered(trials).items() if not is_misfit(run.case)}
        notes = [] if others else ["Other data could not be put in, so it was judged on this data alone."]
        return Evidence(first | others, [run.case for run in first or others], notes)

    def probing(self, way: Variables, seeds: range) -> Iterator[Trial]:
        """None if other data cannot be got into the code."""
        if way.probe_rows is None:
            way.probe_rows = PROBE_ROWS[way.kind] if way.call else self._choose_inlet(way)
        width = way.call.width if way.call else way.guess.layout.width
        for seed in seeds if way.probe_rows else ():
            yield Trial(way, random_probe(way.kind, way.probe_rows, width, seed).data)
            if way.keeper and way.keeper.kind == "pocket" and seed % 2 and way.probe_rows > 4:
                yield Trial(way, noisy_probe(way.probe_rows, width, seed).data, "impossible")

    def _choose_inlet(self, way: Variables) -> int:
        """Few rows are quick and easy to judge, but code may be written for just as many as it has."""
        assert way.own is not None
        (m, width), few = way.own.data.X.shape, PROBE_ROWS[way.kind]
        found: list[tuple[int, int, Inlet | CloudInlet]] = []  # each with how little it shows
        for rows, inlet in product(dict.fromkeys([m if 2 < m <= 1.5 * few else few, max(m, 3)]), way.inlets):
            data = random_probe(way.kind, rows, width, 1).data
            run = self.run(Trial(replace(way, inlets=[inlet]), data), steps=40, trail=False)
            if run is None or run.data.X.tobytes() == way.own.data.X.tobytes():
                continue
            moves = len(run.recording.weights) > 1 or not way.guess.loops
            # Steps that are right on its own data and not here may be the inlet's fault, so another is tried.
            upset = moves and way.is_explained and judge([run.case], way.expected).explained < 1
            found += [(upset + 2 * (not moves), int(rows), inlet)] if moves or not run.report.error else []
            if found and not found[-1][0]:
                break
        if not found:
            return 0
        _, rows, inlet = min(found, key=lambda each: each[0])
        way.inlets = [inlet]
        return rows


def _all_probes(kind: Kind, width: int) -> list[Probe]:
    others = [replace(probes(kind, other)[0], purpose="general") for other in _WIDTHS[kind] if other != width]
    return probes(kind, width) + others


def _width(case: Case) -> int:
    return int(case.probe.data.X.shape[1])


def is_misfit(case: Case) -> bool:
    """It failed at once, as code written for some other number of columns does."""
    return case.recording.ending in ("failed", "misshapen") and len(case.recording.weights) <= 1 and case.answer is None
