"""A shot is one step of one run with its words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from linviz.document import Demo, Stop
from linviz.document.captions import caption_text, without_numbers
from linviz.document.demo import PARTS
from linviz.document.givens import whole_formula
from linviz.document.pinning import PinnedRuns
from linviz.document.questions import Question, Verdict, posed
from linviz.document.staging import Stage, final_stage
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.export.slide import Slide, plot_titles, question_slide, stop_slide
from linviz.models import Scorer
from linviz.narration import Numbers, Story, narrator
from linviz.typesetting.tex import escaped
from linviz.views.look import SLOTS
from linviz.views.view import CAUSE_SHOWN, Moment, Overlay

BLANK = "______"
_COUNT = re.compile(r"(?<![\w.])\d[\d,.]*")


class _Blanks(Numbers):
    def __call__(self, value: float) -> str:
        return BLANK


@dataclass(frozen=True, eq=False)
class Shot:
    stage: Stage
    demo: Demo  # its step and look are the ones shown
    place: str = ""  # among a lesson's stops
    stop: Stop | None = None
    blanked: bool = False  # on a worksheet
    opening: bool = False  # no page before it leads to its weights
    overlay: Overlay | None = None  # draws the pinned runs
    question: Question | None = None
    verdict: Verdict | None = None  # the question has been answered

    @property
    def asking(self) -> bool:
        return self.question is not None and self.verdict is None

    def answered(self, typed: str = "") -> "Shot":
        """The same stop, gone on to the step that shows its question's answer."""
        assert self.question is not None
        demo = replace(self.question.answer_demo, title=self.demo.title)
        return replace(self, demo=demo, verdict=self.question.check(typed))

    @property
    def run(self) -> Run:
        assert self.stage.run is not None
        return self.stage.run

    @cached_property
    def at_rest(self) -> Moment:
        return self.stage.moment(self.demo.step, look=self.demo.look)

    def moment(self, t: float) -> Moment:
        """A worksheet shows the cause of the step, and nothing that gives its result away."""
        held = (self.blanked and not self.question) or (self.demo.between_beats and t == 1)
        moment = replace(self.at_rest, t=CAUSE_SHOWN if held else t, hurried=t < 1, live=False)
        moment = self.stop.framed(moment) if self.stop else moment
        return moment.concealing() if self.blanked or self.asking else moment

    def story(self, t: float = 1) -> Story:
        moment = self.moment(t)
        told = moment.story(self.run)
        if self.question is not None:
            return Story(self.question.wording, line="") if self.asking else self.question.working
        if not self.blanked:
            return told
        words = narrator(self.run, _Blanks(notation=moment.write.notation))
        blank = words.during(moment.before, moment.state, "cause")
        asked = words.explain(moment.before, moment.state).facts
        facts = tuple((name, _COUNT.sub(BLANK, value)) for name, value in asked)
        told = (
            replace(blank, formula=whole_formula(words, moment.before, moment.state)) if moment.state.step else told
        )  # the start is given
        return replace(told, facts=facts, status="")

    @property
    def solution(self) -> Story:
        """For a worksheet's key."""
        if self.question is not None:
            return self.story()
        formula = whole_formula(narrator(self.run, self.at_rest.write), self.at_rest.before, self.at_rest.state)
        return replace(self.at_rest.story(self.run), formula=formula)

    @property
    def caption(self) -> str:
        if self.stop is None:
            return ""
        if self.question is not None:
            return self.question.caption if self.asking else self.question.explanation
        if self.blanked:
            return without_numbers(self.stop.caption, BLANK)
        return caption_text(self.stop, self.stage)

    def remark(self, t: float = 1) -> str:
        """How the run ended or, on a worksheet, what is needed to work the step out."""
        moment, data, algorithm = self.at_rest, self.run.stepper.data, self.demo.algorithm
        if not self.blanked:
            return self.stage.ending.text if self.stage.ending and self.moment(t).ended else ""
        if not moment.state.step or self.question:
            return ""
        words = narrator(self.run, replace(moment.write, digits=max(4, moment.look.digits), entries=8))
        write, given = words.write, [words.spell(words.weights_text(moment.before))] if self.opening else []
        if (row := moment.state.sample) is not None:
            model = self.run.first_model
            points = model.problem.X if isinstance(model, Scorer) else data.X  # a classifier's are transformed
            given.append(f"point {data.row_number(row):,} = {write.vector(points[row])}")
        if isinstance(rate := getattr(algorithm, "rate", None), float):
            given.append(words.spell(f"η = {write(rate)}"))
        return f"Given: {';  '.join(given)}" if given else ""

    @property
    def answer(self) -> str:
        return "" if self.question is None else self.question.answer

    @property
    def position(self) -> str:
        step = f"Step {self.at_rest.state.step:,}"
        if self.moment(1).look.future:
            step += f" of {self.run.known:,}"
        return f"{self.place}  ·  {step}" if self.place else step

    @property
    def subject(self) -> str:
        return self.demo.title or f"{self.demo.algorithm.title}  ·  {self.demo.data.name}"

    def slide(self, everything: bool = False, t: float = 1) -> Slide:
        """A stop has the parts that its author chose, unless `everything` is asked for."""
        story, look = self.story(t), self.demo.look
        if self.question is not None:
            slide = question_slide(self.question, verdict=self.verdict)
        elif self.stop is not None and not self.blanked:
            stop = replace(self.stop, parts=(*PARTS, "right")) if everything else self.stop
            slide = stop_slide(stop, self.stage, story)
        else:
            plots = plot_titles(self.stage, look, SLOTS if everything else ("main",)) | {"main": ""}
            caption, code = self.caption or escaped(story.detail), narrator(self.run, look.write).listing
            slide = Slide(escaped(story.headline), caption, plots, replace(story, detail=""), code=code)
            slide = replace(slide, remark=self.remark(t))
        status = story.status if self.stop is None else ""
        return replace(slide, footer=(self.subject, "  ·  ".join(filter(None, [self.position, status]))))


def step_shots(demo: Demo, run: Run, steps: range, progress: Progress) -> list[Shot]:
    stage, overlay = final_stage(demo, run, progress), PinnedRuns.of(demo, progress).overlay
    own_step = len(steps) == 1 and steps[0] == stage.moment(demo.step).state.step
    demo = replace(demo, between_beats=demo.between_beats and own_step)
    return [Shot(stage, replace(demo, step=step), opening=step == steps[0], overlay=overlay) for step in steps]


def stop_shots(lesson: Demo, progress: Progress) -> list[Shot]:
    shots: list[Shot] = []
    for index in range(len(lesson.stops)):
        shots.append(stop_shot(lesson, index, progress, [shot.stage for shot in shots]))
    return shots


def stop_shot(
    lesson: Demo, index: int, progress: Progress, earlier: Sequence[Stage] = (), run: Run | None = None
) -> Shot:
    """The `earlier` stages are used again where they fit. `run` is the stop's, if that has been started."""
    stop = lesson.stop_in_notation(lesson.stops[index])
    demo = replace(stop.demo, title=lesson.title)
    stage = next((stage for stage in reversed(earlier) if stage.demo.same_run(demo)), None)
    try:
        if stage is None or stage.demo.look.layout != demo.look.layout:
            stage = final_stage(demo, stage.run if stage else run, progress)
        overlay = PinnedRuns.of(demo, progress).overlay
    except InputError as error:
        raise InputError(f"Stop {index + 1} cannot be shown. {error}") from None
    shot = Shot(stage, demo, f"Stop {index + 1} of {len(lesson.stops)}", stop, opening=True, overlay=overlay)
    with suppress(InputError):  # a question that cannot be asked is left out
        if (question := posed(stop, stage)) is not None:
            return replace(shot, demo=replace(demo, between_beats=question.between_beats), question=question)
    return shot


def with_answers(shots: list[Shot]) -> list[Shot]:
    """Each question is followed by its answer."""
    return [each for shot in shots for each in ([shot, shot.answered()] if shot.asking else [shot])]
