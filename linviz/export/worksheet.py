"""What a worksheet and its key say. Every exercise can be solved from the sheet alone."""

from dataclasses import dataclass, field, replace
from itertools import groupby, permutations
from pathlib import Path
from typing import Any

from linviz.data import listed
from linviz.document import givens
from linviz.document.givens import BLANK
from linviz.document.questions import Question
from linviz.errors import InputError, Progress
from linviz.export.homework import gives_away
from linviz.export.shots import Shot
from linviz.models import Subspace, TwoClasses
from linviz.narration import Story, Table
from linviz.narration.narrator import Narrator
from linviz.narration.story import Equation
from linviz.typesetting.tex import escaped
from linviz.views import Scatter

_MOST_TO_THE_END = 30  # steps that a question may leave to a pencil
_ON_PAPER = {"line": "Draw it on the plot.", "axis": "Draw it on the plot.", "choice": "Ring one letter."}


@dataclass(frozen=True)
class Exercise:
    prompt: str  # this, the text, the choices and the explanation are captions
    solution: Story
    text: str = ""
    given: tuple[Equation, ...] = ()
    table: Table | None = None  # is given too
    blanks: tuple[Equation, ...] = ()
    choices: tuple[str, ...] = ()
    picture: Shot | None = None
    solved_picture: Shot | None = None
    explanation: str = ""
    needs_the_rule: bool = True  # and the points, if they are few


@dataclass(frozen=True)
class Section:
    """Exercises on one run, under what they all need."""

    heading: str
    exercises: list[Exercise]
    points: Table | None = None
    code: dict[str, str] = field(default_factory=dict)
    remarks: str = ""
    picture: Shot | None = None


@dataclass(frozen=True)
class Worksheet:
    title: str
    sections: list[Section]
    notes: list[str]  # for the teacher


def key_path(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-key")


def worksheet_of(shots: list[Shot], progress: Progress) -> Worksheet:
    """A lesson's questions or, if it has none, the steps themselves. Other stops would give the answers away."""
    asked, sections, left_out = [shot for shot in shots if shot.question is not None], [], []
    kept: list[Shot] = []
    for _, alike in groupby(asked or shots, lambda shot: id(shot.run)):
        group, exercises, reached = list(alike), [], None
        pencil = _Pencil(group[0])
        for shot in group:
            progress(0)
            step = shot.at_rest.state.step
            if step == reached and not asked:  # two stops, one for each beat
                continue
            exercise = pencil.question(shot) if asked else pencil.step(shot, follows_on=reached == step - 1)
            if exercise is not None:
                kept += [shot] * bool(asked)
                exercises.append(replace(exercise, prompt=f"{len(kept)}.  {exercise.prompt}") if asked else exercise)
                reached = step
            elif asked:
                left_out.append(shot.place.partition(" of ")[0].lower())
        if exercises:
            sections.append(pencil.section(exercises, with_picture=not asked))
    if not sections:
        what = "None of the lesson's questions" if asked else "None of these steps"
        advice = f"Choose updates of a rule on at most {givens.MOST_LISTED} points, in a few columns."
        raise InputError(f"{what} can be worked by hand. {advice}")
    notes = [f"Left out, since no page can supply what a pencil would need: {listed(left_out)}."] * bool(left_out)
    return Worksheet(shots[0].subject, sections, notes + _spoilers(kept))


def _spoilers(shots: list[Shot]) -> list[str]:
    """In a lecture a question may start from the last answer. On paper, both are in sight at once."""
    pairs = permutations(enumerate(shots, 1), 2)
    told = {asked for (asked, one), (_, other) in pairs if one.question and gives_away(other, one.question)}
    which = f"question{'s' * (len(told) > 1)} {listed(sorted(told))}"
    return [f"Other questions show the answer to {which}. To prevent that, ask each of different data."] * bool(told)


class _Pencil:
    """What can be asked about one run."""

    def __init__(self, shot: Shot) -> None:
        self._shot, self._run = shot, shot.run
        self._words: Narrator = givens.exact_narrator(shot.run, shot.demo.look)
        self._points = givens.points_table(self._words)
        model, in_turn = shot.run.first_model, givens.visits_in_turn(self._words)
        self._of_axes = isinstance(model, Subspace)
        has_rate = isinstance(getattr(self._words.rule, "rate", None), float)
        # With the points, the rule and any state, every later state follows.
        self._follows = self._points is not None and in_turn and has_rate and isinstance(model, TwoClasses)
        self._follows &= shot.run.stepper.source_lines is None
        self._first: Shot | None = None  # at the state from which the first exercise starts

    def section(self, exercises: list[Exercise], with_picture: bool) -> Section:
        demo = self._shot.demo
        heading = f"{demo.algorithm.title}  ·  {demo.data.name}"
        own_code = self._run.stepper.source_lines is not None
        if own_code or not any(exercise.needs_the_rule for exercise in exercises):
            return Section(heading, exercises)
        pictured = with_picture and isinstance(self._shot.stage.views["main"], Scatter)
        return Section(
            heading,
            exercises,
            self._points,
            self._words.listing,
            self._remarks(exercises),
            self._first if pictured else None,
        )

    def _remarks(self, exercises: list[Exercise]) -> str:
        model, words, remarks = self._run.first_model, self._words, []
        if self._of_axes:
            divisor = "m" if getattr(words.rule, "divisor", "m") == "m" else "(m − 1)"
            remarks.append(words.spell(f"C = XᵀX / {divisor} is given, for X as the rule prepares it."))
        elif isinstance(model, TwoClasses) and self._points is not None:
            if model.space.tie_class >= 0:
                remarks.append(f"A score of 0 predicts the {('negative', 'positive')[model.space.tie_class]} class.")
            if model.problem.moved or model.problem.lift:
                remarks.append("The points are listed as the rule sees them, after their transform.")
        if any("." in line.right for exercise in exercises for line in exercise.solution.formula):
            remarks.append("Keep four digits.")
        return " ".join(remarks)

    def _standing(self, state: Any) -> tuple[Equation, ...]:
        return *givens.weights_of(self._words, state), *givens.constants(self._words, state)

    def step(self, shot: Shot, follows_on: bool) -> Exercise | None:
        """Unless it `follows_on` from the exercise before, it says where the run stands."""
        words, before, state = self._words, shot.at_rest.before, shot.at_rest.state
        if (task := givens.task(words, before, state, self._points is not None)) is None:
            return None
        if self._of_axes and words.weights_text(before) == words.weights_text(state):
            return None  # too small a turn to show in four digits
        if self._first is None:
            self._first = replace(shot, demo=replace(shot.demo, step=before.step, between_beats=False), stop=None)
        standing = () if follows_on else self._standing(before)
        solution = Story("", formula=givens.whole_formula(words, before, state))
        if self._follows and state.sample is not None:
            weights = [line for line in givens.weights_of(words, state) if line.left != "α"]
            alpha = [Equation("its α", f"= {BLANK}")] * (self._run.stepper.gram is not None)
            blanks = Equation("point", f"= {BLANK}"), *alpha, *givens.all_blank(tuple(weights))
            standing += () if follows_on else givens.next_visit(words, before, state)
            solution = replace(solution, headline=f"{words.point(state.sample)} is corrected.")
            prompt = f"Step {state.step:,}: find the next mistake, and correct it"
            return Exercise(prompt, solution, given=standing, blanks=blanks)
        cause = "" if state.sample is None else f", from {words.point(state.sample).lower()}"
        table = None if follows_on else givens.class_weights(words, before)
        given = *standing, *task.given
        return Exercise(f"Step {state.step:,}{cause}", solution, escaped(task.remark), given, table, task.blanks)

    def question(self, shot: Shot) -> Exercise | None:
        question = shot.question
        assert question is not None
        if not self._can_answer(question):
            return None
        blanks: tuple[Equation, ...] = ()
        text = [question.caption, _ON_PAPER.get(question.form, "")]
        if question.is_typed and question.key is not None:
            name, gaps = (
                "point" if question.form == "point" else "answer",
                ", ".join([BLANK] * len(question.key.values)),
            )
            blanks = (Equation(name, f"= ({gaps})" if question.form == "vector" else f"= {gaps}"),)
        pictured, drawn = "plot" in question.stop.parts, question.form in ("line", "axis")
        return Exercise(
            question.prompt,
            Story(question.answer) if drawn else question.working,
            " ".join(filter(None, text)),
            question.given,
            givens.class_weights(self._words, question.moment.shown) if question.is_typed else None,
            blanks,
            question.choices,
            shot if pictured else None,
            shot.answered() if drawn else None,
            question.explanation,
            question.is_typed,
        )

    def _can_answer(self, question: Question) -> bool:
        """A line or an axis is judged by eye, and a choice is the author's own affair."""
        name, run, standing = question.stop.question, self._run, question.moment.shown
        if not question.is_typed:
            return True
        if name in ("weights", "bias"):
            return givens.task(self._words, standing, run[question.step]) is not None
        if self._of_axes:  # the variance along w, or an eigenvector and eigenvalue of a 2 × 2 matrix
            found = name != "final_updates" and max(run.model(run[question.answer_step]).angles, default=0) < 0.1
            return (
                len(standing.weights) <= givens.MOST_COLUMNS
                if name == "variance"
                else found and len(standing.weights) == 2
            )
        if name == "errors":
            stated = run.stepper.predicts_with_weights and bool(givens.weights_of(self._words, standing))
            return self._points is not None and stated
        told = name != "final_errors" or run.stepper.predicts_with_weights
        ends = name == "point" or (run.outcome == "converged" and run.known - question.step <= _MOST_TO_THE_END)
        return self._follows and told and ends
