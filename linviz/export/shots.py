"""A shot is one step of one run with its words, and a slide is what a picture, a page or the presenter shows."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from linviz.document import Demo, Stop
from linviz.document.captions import UNKNOWN, caption_text, without_numbers
from linviz.document.pinning import PinnedRuns
from linviz.document.questions import Question, posed
from linviz.document.staging import Stage, final_stage
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.models import Scorer
from linviz.narration import Numbers, Story, narrator
from linviz.views import Look
from linviz.views.view import CAUSE_SHOWN, Moment, Overlay

BLANK = "______"
_COUNT = re.compile(r"(?<![\w.])\d[\d,.]*")


@dataclass(frozen=True)
class Slide:
    """The headline is at the top and the caption at the bottom. The rest of the words go beside the large plot."""

    story: Story  # its detail, facts and lit line are shown if it has them and they fit
    caption: str
    plots: Mapping[str, str]  # by slot, each with its title or ""
    footer: tuple[str, str]  # left and right
    remark: str = ""
    code: Mapping[str, str] = field(default_factory=dict)
    headline_colour: str = "ink"
    footer_colour: str = "muted"
    # Room is kept for these, so that the plots stand still from step to step.
    longest_caption: str = "\n"
    formula_lines: int = 0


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

    @property
    def run(self) -> Run:
        assert self.stage.run is not None
        return self.stage.run

    @cached_property
    def at_rest(self) -> Moment:
        return self.stage.moment(self.demo.step, look=self.demo.look)

    def moment(self, t: float) -> Moment:
        """A worksheet shows the cause of the step, and nothing that gives its result away."""
        moment = replace(self.at_rest, t=t, hurried=t < 1, live=False)
        if self.blanked or self.question:
            moment = replace(moment, look=replace(moment.look, exact=False, future=False))
        return replace(moment, t=CAUSE_SHOWN) if self.blanked and not self.question else moment

    @cached_property
    def story(self) -> Story:
        moment = self.at_rest
        told = narrator(self.run, moment.write).explain(moment.before, moment.state)
        if self.question is not None:  # facts such as the angle to the exact answer would give it away
            return Story(self.question.on_paper, formula=() if self.blanked else told.formula, line="")
        if not self.blanked:
            return told
        blank = narrator(self.run, _Blanks()).explain(moment.before, moment.state)
        facts = tuple((name, _COUNT.sub(BLANK, value)) for name, value in blank.facts)
        return replace(blank if moment.state.step else told, facts=facts, status="")  # the start is given

    @property
    def caption(self) -> str:
        if self.stop is None:
            return ""
        if self.blanked:
            parts = self.stop.caption.split(UNKNOWN)
            return UNKNOWN.join(without_numbers(part).replace(UNKNOWN, BLANK) for part in parts)
        return caption_text(self.stop, self.stage)

    @property
    def remark(self) -> str:
        """How the run ended or, on a worksheet, what is needed to work the step out."""
        moment, data, algorithm = self.at_rest, self.run.stepper.data, self.demo.algorithm
        if not self.blanked:
            return self.stage.ending.text if self.stage.ending and moment.state.outcome else ""
        if not moment.state.step or self.question:
            return ""
        write = Numbers(max(4, moment.look.digits), entries=8)
        given = [f"w = {write.vector(moment.before.weights)}"] if self.opening else []
        if (row := moment.state.sample) is not None:
            model = self.run.first_model
            points = model.problem.X if isinstance(model, Scorer) else data.X  # a classifier's are transformed
            given.append(f"point {data.row_number(row):,} = {write.vector(points[row])}")
        if isinstance(rate := getattr(algorithm, "rate", None), float):
            given.append(f"η = {write(rate)}")
        return f"Given: {';  '.join(given)}" if given else ""

    @property
    def answer(self) -> str:
        return "" if self.question is None else self.question.verdict(Look()).text

    @property
    def position(self) -> str:
        step = f"Step {self.at_rest.state.step:,}"
        if self.moment(1).look.future:
            step += f" of {self.run.known:,}"
        return f"{self.place}  ·  {step}" if self.place else step

    @property
    def subject(self) -> str:
        return self.demo.title or f"{self.demo.algorithm.title}  ·  {self.demo.data.name}"

    def slide(self, small_plots: bool) -> Slide:
        """With no caption of its own, the story's detail stands in."""
        story, caption = self.story, self.caption
        titles = {slot: view.title for slot, view in self.stage.views.items() if small_plots}
        footer = self.subject, "  ·  ".join(filter(None, [self.position, story.status]))
        story, caption = (story, caption) if caption else (replace(story, detail=""), story.detail)
        return Slide(story, caption, titles | {"main": ""}, footer, self.remark, narrator(self.run).code)


def step_shots(demo: Demo, run: Run, steps: range, progress: Progress) -> list[Shot]:
    stage, overlay = final_stage(demo, run, progress), PinnedRuns.of(demo, progress).overlay
    return [Shot(stage, replace(demo, step=step), opening=step == steps[0], overlay=overlay) for step in steps]


def stop_shots(lesson: Demo, progress: Progress) -> list[Shot]:
    shots: list[Shot] = []
    for number, stop in enumerate(lesson.stops, 1):
        demo = replace(stop.demo, title=lesson.title)
        stage = next((shot.stage for shot in reversed(shots) if shot.demo.same_run(demo)), None)
        try:
            if stage is None or stage.demo.look.layout != demo.look.layout:
                stage = final_stage(demo, stage.run if stage else None, progress)
            overlay = PinnedRuns.of(demo, progress).overlay
        except InputError as error:
            raise InputError(f"Stop {number} cannot be shown. {error}") from None
        shot = Shot(stage, demo, f"Stop {number} of {len(lesson.stops)}", stop, opening=True, overlay=overlay)
        with suppress(InputError):  # a question that cannot be asked is left out
            shot = replace(shot, question=posed(stop, stage))
        shots.append(shot)
    return shots
