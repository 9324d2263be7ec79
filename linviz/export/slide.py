"""What a slide says and shows: for a picture, a page, a film and the presenter alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from linviz.document import Stage, Stop
from linviz.document.captions import filled
from linviz.document.questions import Question, Verdict
from linviz.narration import Story, narrator
from linviz.typesetting.tex import escaped
from linviz.views import Look, Scatter

VERDICT_COLOURS = {True: "exact", False: "guess", None: "accent"}


@dataclass(frozen=True)
class Slide:
    """The headline is at the top. The story, the code and the choices go beside the large plot."""

    headline: str  # this, the caption and the choices may hold $mathematics$
    caption: str
    plots: Mapping[str, str]  # by slot, each with its title or ""; none for text alone
    story: Story = field(default=Story(""))  # its detail, formula, facts and lit line are shown, as far as they fit
    footer: tuple[str, str] = ("", "")  # left and right
    remark: str = ""
    code: Mapping[str, str] = field(default_factory=dict)
    choices: tuple[str, ...] = ()
    chosen: int | None = None
    correct: int | None = None
    headline_colour: str = "ink"
    footer_colour: str = "muted"
    wide_plot: bool = False  # it gains from all the width, so the caption is not put beside it
    typed: str | None = None  # an answer so far, in a box beside the plot
    # Room is kept for these, so that the plots stand still from step to step.
    longest_caption: str = "\n"
    formula_room: float = 0

    @property
    def has_side(self) -> bool:
        story = self.story
        parts = story.detail, story.formula, story.facts, self.remark, self.code, self.choices, self.formula_room
        return any(parts) or self.typed is not None or len(self.plots) > 1


def choice_colour(place: int, chosen: int | None, correct: int | None) -> str:
    """Empty for one that is not picked out."""
    return "exact" if place == correct else "" if place != chosen else "accent" if correct is None else "guess"


def plot_titles(stage: Stage, look: Look, slots: tuple[str, ...]) -> dict[str, str]:
    """The points need no title."""
    views = {slot: view for slot, view in stage.views.items() if slot in slots}
    return {
        slot: "" if slot == "main" and isinstance(view, Scatter) else view.heading(look) for slot, view in views.items()
    }


def _framed(stop: Stop, stage: Stage, headline: str, caption: str, small: tuple[str, ...] = ()) -> Slide:
    plots = plot_titles(stage, stop.demo.look, ("main", *small)) if "plot" in stop.parts else {}
    if plots.get("main") and headline and not _needs_title(stop, stage):
        plots["main"] = ""
    code = narrator(stage.run, stop.demo.look.write).listing if stage.run and "code" in stop.parts else {}
    return Slide(headline, caption, plots, code=code, wide_plot=not isinstance(stage.views["main"], Scatter))


def _needs_title(stop: Stop, stage: Stage) -> bool:
    """Whether nothing else says what goes up the side of the large plot."""
    coordinates = stage.views["main"].coordinates(stage.moment(stop.demo.step, look=stop.demo.look), 1.5)
    return not coordinates.y_label and coordinates.y_ticks != ()


def stop_slide(stop: Stop, stage: Stage, told: Story) -> Slide:
    """`told` is the story of the frame, of which the stop's parts are kept. A stop with no words gets the step's."""
    headline, caption = (filled(text, stop.demo, stage) for text in (stop.headline, stop.caption))
    wordless, remark = not (headline or caption), ""
    if "headline" in stop.parts or wordless:
        headline, remark = (headline, told.headline) if headline else (escaped(told.headline), "")
    formula, facts = told.formula * ("formula" in stop.parts), told.facts * ("facts" in stop.parts)
    small = tuple(slot for slot in ("left", "right") if slot in stop.parts)
    slide = _framed(stop, stage, headline, escaped(told.detail) if wordless else caption, small)
    return replace(slide, story=Story("", formula=formula, line=told.line, facts=facts), remark=remark)


def question_slide(question: Question, typed: str = "", verdict: Verdict | None = None) -> Slide:
    """As it is asked or, with a `verdict`, as it is answered."""
    if verdict is None:
        slide = _framed(question.stop, question.stage, question.prompt, question.caption)
        slide = replace(slide, story=Story("", formula=question.given, line=""), headline_colour="accent")
    else:
        working, explanation = question.working, question.explanation
        # A letter means nothing without its question.
        headline, remark = (question.prompt, verdict.text) if question.choices else (escaped(verdict.text), "")
        slide = _framed(question.stop, question.stage, headline, explanation or escaped(working.detail or remark))
        story, colour = replace(working, detail=""), VERDICT_COLOURS[verdict.right]
        slide = replace(slide, story=story, code={}, headline_colour=colour)
    correct = None if verdict is None else question.stop.correct
    # The plot keeps its place when the answer appears, and so stays under any ink.
    if question.form in ("line", "axis"):
        return replace(slide, story=Story(""), code={})
    return replace(slide, formula_room=1, choices=question.choices, chosen=question.chosen(typed), correct=correct)
