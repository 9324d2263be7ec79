"""Weigh what the judges found. Right code must never be called wrong, so doubt ends in “cannot tell”."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linviz.debug.rules.cases import Case, Judgement, Mistake, overflow
from linviz.debug.rules.diagnosis import CANNOT_TELL, MISTAKES, Diagnosis
from linviz.debug.rules.failures import is_own_fault
from linviz.debug.rules.judge_kept import KEPT_MISTAKES
from linviz.debug.rules.judging import judge, learns
from linviz.debug.rules.outline import Outline
from linviz.debug.rules.trials import Evidence, is_misfit
from linviz.debug.rules.ways import Followed, Variables, Way

_BROKEN = ("hung", "failed", "misshapen")
_FEW_STEPS = 3  # so few can be right by chance
_MISNAMED = "It is another method than it says"
_UNKNOWN_METHOD = "It learns, but not by a rule that linviz knows, so it may be right or wrong."


@dataclass(frozen=True, eq=False)
class Search:
    """What is needed to look for a fix, and the verdict if one is found."""

    way: Way
    evidence: Evidence
    family: str | None  # to which its steps were held
    mistake: Mistake
    if_cured: Diagnosis
    learns: bool  # then an edit that only simplifies it proves nothing


def judged(evidence: Evidence, way: Way) -> tuple[Evidence, Judgement]:
    """Under the guess, or under another reading of the same weights if that one shows no fault."""

    def of(cases: list[Case], counting: list[Case]) -> Judgement:
        return judge([case for case in cases if case in counting or not is_misfit(case)], way.expected)

    judgement = of(evidence.cases, evidence.counting)
    if not isinstance(way, Variables) or not judgement.mistakes:
        return evidence, judgement
    for sibling in (
        way.read_as(guess) for guess in way.siblings if guess.loops == way.guess.loops or len(evidence.runs) > 3
    ):
        runs = {
            again: replace(trial, way=sibling)
            for run, trial in evidence.runs.items()
            if trial.way is way and (again := sibling.read(run.plan, run.report, trial.data, trial.purpose))
        }
        other = Evidence(
            runs, [run.case for run in runs if run.case.given] or [run.case for run in runs], evidence.notes
        )
        found = of(other.cases, other.counting)
        if len(runs) == len(evidence.runs) and found.explained == 1 and not found.mistakes:
            return other, found
    return evidence, judgement


def conclude(evidence: Evidence, way: Way, outline: Outline) -> Diagnosis:
    evidence, judgement = judged(evidence, way)
    judgement = replace(judgement, mistakes=judgement.mistakes or _misnamed(evidence, way, judgement))
    counting, notes = evidence.counting, [*way.notes, *evidence.notes]
    advice = "The very first weights are not numbers: check how the start is made."
    stillborn = [overflow(case, advice) for case in counting if not len(case.recording.finite_weights)]
    stillborn = [mistake for mistake in stillborn if mistake.case.recording.ending == "overflowed"]
    failed = [case for case in counting if case.recording.ending in _BROKEN]
    faulty = [case for case in failed if _is_fault(evidence.run_of(case), outline)]
    broken = [_failure(case) for case in faulty]
    found = [mistake for mistake in judgement.mistakes if mistake.on_any_data or mistake.case in counting]
    found = [_doubted(each, found, evidence) for each in found if each.id != "stops-early" or not way.has_patience]
    named = [mistake for mistake in found if mistake.id not in ("unknown", "stops-early") and mistake.proof == "proved"]
    proved = [mistake for mistake in found if mistake.proof == "proved" or not mistake.case.traced]
    first = next(iter([*named, *stillborn, *broken, *proved, *found]), None)
    notes += [case.recording.error for case in failed[:1] if first is None or first.message != case.recording.error]
    notes += ["Its prompts were answered with 1."] * any(run.report.prompts for run in evidence.runs)

    shown = evidence.run_of(counting[0])
    right = _told(shown, judgement, True, "No fault found", _right_words(judgement), [*notes, *judgement.remarks[:2]])
    right.notes.extend(f"On other data: {mistake.message}" for mistake in judgement.mistakes[:1] if first is None)
    if shown.case.given and shown.recording.ending == "cut" and not shown.case.traced:
        right.notes.append(
            f"It was still going at step {len(shown.recording.weights) - 1:,}, and was followed no further."
        )
    if first is None:
        has_steps = way.kind == "pca" or any(
            len(case.recording.weights) > 1 + (case in failed) for case in evidence.cases
        )
        unseen = replace(right, correct=None, headline=CANNOT_TELL, message="It made no update that could be judged.")
        shown.way.sure |= judgement.explained == 1 and has_steps
        return right if has_steps and judgement.family else unseen

    # If the same mistake shows on the user's own data, that is where they will want to see it.
    first = next((other for other in found if other.id == first.id != "unknown" and other.case.given), first)
    wrong = wrong_verdict(first, evidence.run_of(first.case), judgement, notes)
    improves = learns([case for case in evidence.cases if case.fair and len(case.recording.finite_weights)])
    # Given data may have its own way in, for its number of columns. Edits are tried on the probes' way.
    probed = next((trial.way for trial in evidence.runs.values() if trial.purpose == "general"), shown.way)
    steps_are_right = (first.proof == "suspected" or first.id in KEPT_MISTAKES) and judgement.explained == 1
    family = judgement.family if steps_are_right else None
    search = Search(probed, evidence, family, first, wrong, improves)
    if first.proof == "suspected" and not way.sure and judgement.explained < 1:
        return right
    if first.proof == "suspected":
        return replace(
            right, search=search, notes=[*right.notes, f"On {first.case.probe.data.name.lower()}: {first.message}"]
        )
    if not first.case.traced:  # `steps` says what it is given and what it yields
        is_certain = first.proof == "proved" or not improves or way.expected in (None, "perceptron")
    elif shown.plan.given and way.kind == "classifier":  # linviz may have called it in a way that it does not expect
        is_certain = first.proof == "proved" and (first.id not in ("unknown", "zero-one-labels") or first in broken)
    else:
        is_certain = first.proof == "proved" or not (improves or evidence.run_of(first.case).plan.swaps)
    is_right_as_something = first.proof != "proved" and (first.id in KEPT_MISTAKES or first.headline == _MISNAMED)
    if way.sure and is_certain and not is_right_as_something:
        return replace(wrong, search=search)
    doubt = (
        _UNKNOWN_METHOD if improves else "It goes wrong, but perhaps only because it expects its data in another form."
    )
    doubt = doubt if way.sure else "linviz is not sure which variables are the weights. Choose them."
    message = f"{doubt} The first step that linviz cannot explain: {first.message}"
    if first.headline == _MISNAMED and way.sure:
        message = first.message
    elif first.id in KEPT_MISTAKES and way.sure:
        message = f"Its updates are right, but it does not keep them in a way that linviz knows. {first.message}"
    return replace(wrong, correct=None, diagnosis=None, headline=CANNOT_TELL, message=message, search=search)


def _misnamed(evidence: Evidence, way: Way, judgement: Judgement) -> list[Mistake]:
    """A slip can turn one right rule into another: without its sigmoid, logistic regression is least squares."""
    if judgement.explained < 1 or way.expected in (None, judgement.family) or not judgement.settings:
        return []
    what = judgement.settings[0]
    # A sigmoid may rightly squash a squared error, or come before a perceptron's threshold.
    ignores_sigmoid = (way.expected, judgement.family) == ("logistic", "least-squares")
    if re.search("sigmoid|tanh", what) or not (way.is_named or (ignores_sigmoid and _has_sigmoid(evidence))):
        return []
    message = f"Its steps are those of {what}, though its words say {way.expected}."
    moving = [case for case in evidence.counting if len(case.recording.weights) > 1]
    return [Mistake("unknown", case, 1, message, proof="unexplained", headline=_MISNAMED) for case in moving[:1]]


def _has_sigmoid(evidence: Evidence) -> bool:
    return any({"exp", "expit", "sigmoid"} & set(names) for run in evidence.runs for names in run.report.reads.values())


def _is_fault(run: Followed, outline: Outline) -> bool:
    """An error after the learning is over, or one that linviz's own arguments may have caused, is only noted."""
    way, report = run.way, run.report
    if not isinstance(way, Variables):
        return True
    if report.ending == "hung" or not is_own_fault(report, outline):
        return False
    if report.error_type == "AttributeError":
        return True
    first = way.guess.loops[0] if way.guess.loops else 0
    if first not in report.loops or not run.own_data:
        return False
    # The last line that the loop's own function came to.
    trail = run.trail
    last = trail.lines[trail.depths == trail.depths[min(trail.updates[0], len(trail) - 1)]][-1]
    return bool(first <= last <= report.loops[first].last_line)


def _failure(case: Case) -> Mistake:
    return Mistake("unknown", case, len(case.recording.weights), case.recording.error, headline="It does not finish")


def _doubted(mistake: Mistake, found: list[Mistake], evidence: Evidence) -> Mistake:
    """Code that is right on its own data may only have been upset by having other data put in its place."""
    run = evidence.run_of(mistake.case)
    if mistake.id == "diverged" and mistake.case.traced and not mistake.case.given:  # the rate may be linviz's own
        return replace(mistake, id="unknown", proof="unexplained")
    telling = (case.given and (len(case.recording.weights) > _FEW_STEPS or not case.visits) for case in evidence.cases)
    own_is_clean = any(telling) and not any(other.case.given for other in found)
    if not run.plan.swaps or not own_is_clean:
        return mistake
    # A function should work for any data, but a script may pick its axes by looking at its own eigenvalues.
    if mistake.case.answer is not None and mistake.case.visits is None:
        return mistake if mistake.case.answer.is_final else replace(mistake, proof="suspected")
    return replace(mistake, proof="unexplained") if (mistake.proof, mistake.id) == ("proved", "unknown") else mistake


def _right_words(judgement: Judgement) -> str:
    if judgement.family == "pca":
        return "It is a right way to find the principal axes."
    what = judgement.settings[0] if judgement.settings else "its rule"
    return f"Every step is a right update of {what}." if what.startswith("a ") else f"Every step is right {what}."


def _told(
    run: Followed, judgement: Judgement, correct: bool, headline: str, message: str, notes: list[str]
) -> Diagnosis:
    reference = judgement.references.get(run.case)
    evidence: dict[str, Any] = {"data": run.data, "followed": run, "reference": reference and reference.run(run.data)}
    return Diagnosis(
        file=str(run.way.source.path),
        correct=correct,
        headline=headline,
        message=message,
        recording=replace(run.recording, family=judgement.family or ""),
        family=judgement.family,
        following=run.following,
        settings=" · ".join(judgement.settings),
        notes=notes,
        **evidence,
    )


def wrong_verdict(mistake: Mistake, run: Followed, judgement: Judgement, notes: list[str]) -> Diagnosis:
    step, recording, updates = mistake.step, run.recording, run.trail.updates
    skipped = mistake.event is not None
    yours = np.array(recording.weights[step - skipped]) if step - skipped < len(recording.weights) else None
    line = int(recording.lines[step]) if step < len(recording.lines) and not skipped else recording.error_line
    event = mistake.event if skipped else int(updates[step]) if step < len(updates) else len(run.trail) - 1
    if skipped and event is not None and event + 1 < len(run.trail):
        event += 1  # past the head of the loop, where the row is taken
        line = int(run.trail.lines[event])
    told = _told(run, judgement, False, mistake.headline or MISTAKES[mistake.id], mistake.message, notes)
    event = event if event is not None and 0 <= event < len(run.trail) else None
    told = replace(told, line=line or None, row=mistake.row, event=event)
    return replace(told, diagnosis=mistake.id, first_difference=step, yours=yours, expected=mistake.expected)
