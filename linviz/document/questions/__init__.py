"""What a stop asks of the class. The window, the page and worksheets all get their questions from `posed`."""

from linviz.document.demo import END, Stop
from linviz.document.questions.choice import MultipleChoice
from linviz.document.questions.drawn import NextPoint, where_it_ends
from linviz.document.questions.question import Question, Verdict
from linviz.document.questions.values import VALUES, ValueQuestion
from linviz.document.staging import Stage
from linviz.errors import InputError

__all__ = ["QUESTIONS", "Question", "Verdict", "asked_between_beats", "posed"]

# By the names that `Stop.question` holds.
QUESTIONS = {"": "No question", "point": "Which point is corrected next?", "end": "Where will it end?"}
QUESTIONS |= {name: value.prompt for name, value in VALUES.items()} | {"choice": "Multiple choice"}


def asked_between_beats(stop: Stop) -> bool:
    """Whether the stop first shows only the cause of its step. A question may need that, or rule it out."""
    if stop.question in VALUES and VALUES[stop.question].when == "after":
        return True
    return stop.demo.between_beats and stop.question not in ("point", "end")


def posed(stop: Stop, stage: Stage) -> Question | None:
    """The stop's question, on a stage that shows the stop. Raises InputError if it cannot be asked there.

    None if it has no question, or the run has not got that far yet.
    """
    run, step = stage.run, stop.demo.step
    if not stop.question or run is None:
        return None
    if stop.question not in QUESTIONS:
        raise InputError(f"This linviz does not know the question “{stop.question[:40]}”.")
    if not run.finished and (step == END or step >= run.known):
        return None
    if stop.question in VALUES:
        return ValueQuestion(stop, stage)
    if stop.question == "choice":
        return MultipleChoice(stop, stage)
    return NextPoint(stop, stage) if stop.question == "point" else where_it_ends(stop, stage)
