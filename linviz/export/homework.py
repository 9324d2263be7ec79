"""A lesson set as homework: which stops it may show, and how its answers are known to be for it."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.debug.rules import RecordedRule
from linviz.document import Demo, Stop
from linviz.document.captions import FINAL
from linviz.document.questions import Question, posed
from linviz.document.questions.values import VALUES
from linviz.errors import InputError
from linviz.export.shots import Shot
from linviz.views import Scatter
from linviz.views.covariance import CovarianceView

_UNSEEN = 0.02  # a change of this share of the picture


def fingerprint(lesson: Demo) -> str:
    """It changes with what is asked. Captions, other stops and which choice is right can be mended afterwards."""
    digest = hashlib.sha256()
    for stop in (stop for stop in lesson.stops if stop.question):
        demo, rule, data = stop.demo, stop.demo.algorithm, stop.demo.chosen_data()
        asked = (
            stop.question,
            demo.step,
            demo.between_beats,
            (stop.headline, *stop.choices) * (stop.question == "choice"),
        )
        settings = {name: value for name, value in rule.settings().items() if value != rule.options()[name].default}
        digest.update(ascii((asked, rule.name, sorted(settings.items()))).encode())
        for numbers in (data.X, data.codes, rule.recording.weights[0] if isinstance(rule, RecordedRule) else None):
            digest.update(b"" if numbers is None else np.ascontiguousarray(numbers, "<f8").data)
    return digest.hexdigest()[:20]


def unasked(shots: list[Shot]) -> Iterator[str]:
    """Why each question that is missing from these stops cannot be asked."""
    for number, shot in enumerate(shots, 1):
        try:
            assert shot.stop is not None
            posed(shot.stop, shot.stage)
        except InputError as error:
            yield f"The question of stop {number} cannot be asked. {error}"


def questions_of(shots: list[Shot]) -> dict[int, Question]:
    """By the number of their stop. Homework must have some, and all must be sound."""
    if obstacle := next(unasked(shots), None):
        raise InputError(obstacle)
    if not (questions := {number: shot.question for number, shot in enumerate(shots, 1) if shot.question}):
        raise InputError("Homework needs a lesson with at least one question.")
    return questions


def as_homework(shots: list[Shot]) -> tuple[list[Shot], list[str]]:
    """The stops that give no answer away, and what their author should know. A question is never left out."""
    questions, kept, notes = questions_of(shots), [], []
    for number, shot in enumerate(shots, 1):
        look = replace(shot.demo.look, exact=False, future=False, guess="none", point="none")
        look = replace(look, row=0) if shot.asking else look
        asked_of = any(question.stop.demo.same_run(shot.demo) for question in questions.values())
        shown = replace(shot, demo=replace(shot.demo, look=look), overlay=None) if asked_of else shot
        others = {place: question for place, question in questions.items() if place != number}
        told = [str(place) for place, question in others.items() if gives_away(shown, question)]
        answers = f"the answer{'s to stops' if len(told) > 1 else ' to stop'} {', '.join(told)}"
        if told and shot.question is None:
            notes.append(f"Stop {number} gives away {answers}, so it is left out.")
            continue
        if told:
            notes.append(f"Stop {number} gives away {answers}. Ask it of other data, or with other options.")
        notes += [
            f"Stop {number} may give away the answer to stop {place}: it has the words of the right choice."
            for place, question in others.items()
            if _quotes(shown, question)
        ]
        kept.append(shown)
    return [replace(shot, place=f"Stop {place} of {len(kept)}") for place, shot in enumerate(kept, 1)], notes


def gives_away(shot: Shot, question: Question) -> bool:
    return _shows(shot, question) or _says(shot, question)


def _when(question: Question) -> str:
    """Whether the answer is in the frame that is asked of, in the next step, or at the end."""
    name = question.stop.question
    return VALUES[name].when if name in VALUES else {"point": "next", "end": "end"}.get(name, "")


def _shows(shot: Shot, question: Question) -> bool:
    """A stop with no question is held to show every step before its own. A question shows just its own and the last."""
    when, moment, answer = _when(question), shot.moment(1), question.answer_step
    if not when or not question.stop.demo.same_run(shot.demo) or not _has_numbers(shot):
        return False
    if when == "here":
        return not shot.asking and answer in (
            moment.shown.step,
            moment.before.step if "facts" in _stop(shot).parts else -1,
        )
    if when == "end" and not _hides_the_end(shot):
        return True
    counted = when == "next" or question.stop.question == "final_updates"  # the step's cause is enough
    if when == "end" and not counted and _as_good_as(question, moment.shown):
        return True
    reached = moment.state.step if counted else moment.shown.step
    return bool(
        answer in (reached, moment.before.step * (when == "after") or None) if shot.asking else reached >= answer
    )


def _as_good_as(question: Question, state: Any) -> bool:
    """A descent or an axis looks settled long before its last step."""
    stepper, last = question.run.stepper, question.run[question.answer_step]
    if stepper.counts_corrections or state.event != "update" or (stepper.restarts and state.epoch != last.epoch):
        return False
    return stepper.visible_change(state, last) < _UNSEEN


def _hides_the_end(shot: Shot) -> bool:
    """A plot by step is as wide as the run is long, and others are drawn from its result."""
    views = (shot.stage.views[slot] for slot in shot.slide().plots)
    return all(isinstance(view, Scatter | CovarianceView) for view in views)


def _stop(shot: Shot) -> Stop:
    assert shot.stop is not None
    return shot.stop


def _written(shot: Shot) -> str:
    stop = _stop(shot)
    return " ".join((stop.headline, stop.caption, *stop.choices))


def _has_numbers(shot: Shot) -> bool:
    """Text alone shows nothing of its step."""
    return bool(
        {"plot", "headline", "formula", "facts"} & set(_stop(shot).parts)
        or "{" in _written(shot)
        or not _written(shot).strip()
    )


def _says(shot: Shot, question: Question) -> bool:
    """Whether its words have the answer: as a number from the run, or typed out."""
    if not question.stop.demo.same_run(shot.demo) or not _when(question):
        return False
    withheld = shot.question is not None and shot.question.withholds(FINAL)
    if _when(question) == "end" and "{" + FINAL in _written(shot) and not withheld:
        return True
    if question.key is None:
        return False
    text, values = re.sub(r"[\s$]", "", _written(shot)).replace("−", "-").lower(), question.key.values
    numbers = re.escape(",".join(f"{value:g}" for value in values))
    typed = {"vector": rf"[(\[]{numbers}[)\]]"}.get(question.form)
    typed = (
        rf"(?<![\d.]){numbers}(corrections|updates|mistakes)" if question.stop.question == "final_updates" else typed
    )
    return bool(typed and re.search(typed, text))


def _quotes(shot: Shot, question: Question) -> bool:
    stop, text = question.stop, f"{_stop(shot).headline} {_stop(shot).caption}".casefold()
    quoted = [len(choice) > 5 and choice.casefold().strip(" .") in text for choice in stop.choices]
    return question.form == "choice" and quoted[stop.correct] and sum(quoted) == 1
