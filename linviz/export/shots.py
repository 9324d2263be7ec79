"""A shot is one step of one run with its words, and a slide is what a picture, a page or the presenter shows."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from linviz.document import Demo, Stop
from linviz.document.captions import caption_text, without_numbers
from linviz.document.pinning import PinnedRuns
from linviz.document.questions import Question, posed
from linviz.document.staging import Stage, final_stage
from linviz.engine import Run
from linviz.errors import InputError, Progress
from linviz.models import Scorer
from linviz.narration import Numbers, Story, narrator
from linviz.narration.narrator import Narrator
from linviz.narration.story import Equation, Phase
from linviz.typesetting.tex import escaped
from linviz.views import Look
from linviz.views.view import CAUSE_SHOWN, Moment, Overlay

BLANK = "______"
_COUNT = re.compile(r"(?<![\w.])\d[\d,.]*")


@dataclass(frozen=True)
class Slide:
    """The headline is at the top and the caption at the bottom. The rest of the words go beside the large plot."""

    story: Story  # its detail, facts and lit line are shown if it has them and they fit
    caption: str  # it may hold $mathematics$
    plots: Mapping[str, str]  # by slot, each with its title or ""
    footer: tuple[str, str]  # left and right
    remark: str = ""
    code: Mapping[str, str] = field(default_factory=dict)
    headline_colour: str = "ink"
    footer_colour: str = "muted"
    # Room is kept for these, so that the plots stand still from step to step.
    longest_caption: str = "\n"
    formula_room: float = 0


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
        held = not self.question and (self.blanked or (self.demo.between_beats and t == 1))
        moment = replace(self.at_rest, t=CAUSE_SHOWN if held else t, hurried=t < 1, live=False)
        hidden = self.blanked or self.question
        return replace(moment, look=replace(moment.look, exact=False, future=False)) if hidden else moment

    def story(self, t: float = 1) -> Story:
        moment = self.moment(t)
        told = moment.story(self.run)
        if self.question is not None:  # facts such as the angle to the exact answer would give it away
            return Story(self.question.on_paper, formula=() if self.blanked else told.formula, line="")
        if not self.blanked:
            return told
        words = narrator(self.run, _Blanks(notation=moment.write.notation))
        blank = words.during(moment.before, moment.state, "cause")
        asked = words.explain(moment.before, moment.state).facts
        facts = tuple((name, _COUNT.sub(BLANK, value)) for name, value in asked)
        told = replace(blank, formula=self._whole_formula(words)) if moment.state.step else told  # the start is given
        return replace(told, facts=facts, status="")

    def _whole_formula(self, words: Narrator) -> tuple[Equation, ...]:
        """That of the mistake, if there is one, and then that of the change."""
        before, state = self.at_rest.before, self.at_rest.state
        phases: tuple[Phase, ...] = ("cause", "rest") if words.has_beats(before, state) else ("cause",)
        return tuple(line for phase in phases for line in words.during(before, state, phase).formula)

    @property
    def solution(self) -> Story:
        """For a worksheet's key."""
        if self.question is not None:
            return self.story()
        formula = self._whole_formula(narrator(self.run, self.at_rest.write))
        return replace(self.at_rest.story(self.run), formula=formula)

    @property
    def caption(self) -> str:
        if self.stop is None:
            return ""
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

    def slide(self, small_plots: bool, t: float = 1) -> Slide:
        """With no caption of its own, the story's detail stands in."""
        story, caption, look = self.story(t), self.caption, self.demo.look
        titles = {slot: view.heading(look) for slot, view in self.stage.views.items() if small_plots}
        footer = self.subject, "  ·  ".join(filter(None, [self.position, story.status]))
        story, caption = (story, caption) if caption else (replace(story, detail=""), escaped(story.detail))
        code = narrator(self.run, look.write).listing
        return Slide(story, caption, titles | {"main": ""}, footer, self.remark(t), code)


def step_shots(demo: Demo, run: Run, steps: range, progress: Progress) -> list[Shot]:
    stage, overlay = final_stage(demo, run, progress), PinnedRuns.of(demo, progress).overlay
    own_step = len(steps) == 1 and steps[0] == stage.moment(demo.step).state.step
    demo = replace(demo, between_beats=demo.between_beats and own_step)
    return [Shot(stage, replace(demo, step=step), opening=step == steps[0], overlay=overlay) for step in steps]


def stop_shots(lesson: Demo, progress: Progress) -> list[Shot]:
    shots: list[Shot] = []
    for number, stop in enumerate(map(lesson.stop_in_notation, lesson.stops), 1):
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
