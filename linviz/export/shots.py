"""A shot is one step of one run with its words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from linviz.document import Demo, Stop
from linviz.document.captions import caption_text
from linviz.document.demo import PARTS
from linviz.document.pinning import PinnedRuns
from linviz.document.questions import Question, Verdict, posed
from linviz.document.staging import Stage, final_stage
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.export.slide import Slide, plot_titles, question_slide, stop_slide
from linviz.narration import Story, narrator
from linviz.typesetting.tex import escaped
from linviz.views.look import SLOTS
from linviz.views.view import CAUSE_SHOWN, Moment, Overlay


@dataclass(frozen=True, eq=False)
class Shot:
    stage: Stage
    demo: Demo  # its step and look are the ones shown
    place: str = ""  # among a lesson's stops
    stop: Stop | None = None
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
        t, hurried = CAUSE_SHOWN if self.demo.between_beats and t == 1 else t, t < 1
        moment = replace(self.at_rest, t=t, hurried=hurried, live=False)
        moment = self.stop.framed(moment) if self.stop else moment
        return moment.concealing() if self.asking else moment

    def story(self, t: float = 1) -> Story:
        if self.question is not None:
            return Story(self.question.wording, line="") if self.asking else self.question.working
        return self.moment(t).story(self.run)

    @property
    def caption(self) -> str:
        """The author's own."""
        if self.question is not None:
            return self.question.caption if self.asking else self.question.explanation
        return "" if self.stop is None else caption_text(self.stop, self.stage)

    def remark(self, t: float = 1) -> str:
        """How the run ended."""
        return self.stage.ending.text if self.stage.ending and self.moment(t).ended else ""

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
        elif self.stop is not None:
            stop = replace(self.stop, parts=(*PARTS, "right")) if everything else self.stop
            slide = stop_slide(stop, self.stage, story)
        else:
            plots = plot_titles(self.stage, look, SLOTS if everything else ("main",)) | {"main": ""}
            caption, code = escaped(story.detail), narrator(self.run, look.write).listing
            slide = Slide(escaped(story.headline), caption, plots, replace(story, detail=""), code=code)
            slide = replace(slide, remark=self.remark(t))
        status = story.status if self.stop is None else ""
        return replace(slide, footer=(self.subject, "  ·  ".join(filter(None, [self.position, status]))))


def step_shots(demo: Demo, run: Run, steps: range, progress: Progress) -> list[Shot]:
    stage, overlay = final_stage(demo, run, progress), PinnedRuns.of(demo, progress).overlay
    own_step = len(steps) == 1 and steps[0] == stage.moment(demo.step).state.step
    demo = replace(demo, between_beats=demo.between_beats and own_step)
    return [Shot(stage, replace(demo, step=step), overlay=overlay) for step in steps]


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
    shot = Shot(stage, demo, f"Stop {index + 1} of {len(lesson.stops)}", stop, overlay=overlay)
    with suppress(InputError):  # a question that cannot be asked is left out
        if (question := posed(stop, stage)) is not None:
            return replace(shot, demo=replace(demo, between_beats=question.between_beats), question=question)
    return shot


def with_answers(shots: list[Shot]) -> list[Shot]:
    """Each question is followed by its answer."""
    return [each for shot in shots for each in ([shot, shot.answered()] if shot.asking else [shot])]
