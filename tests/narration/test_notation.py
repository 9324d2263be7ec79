import re
from dataclasses import replace

import pytest

from linviz import Dual, Perceptron
from linviz.algorithms import ALGORITHMS, named
from linviz.data.builtin import dozen
from linviz.data.dataset import Dataset
from linviz.debug.breakpoints import line_in, on_line
from linviz.debug.sheets import steps_sheet, variables_sheet
from linviz.document import Demo
from linviz.document.staging import final_stage
from linviz.narration import narrator
from linviz.narration.notation import STYLES
from linviz.views import Look, Viewport, added_marks, make_view, offered_views
from tests.views.shown import Frames


def told(run, step, **look):
    """The lines of both beats."""
    words = narrator(run, Look(**look).write)
    stories = (words.during(run[step - 1], run[step], phase) for phase in ("cause", "rest"))
    return [f"{line.left} {line.right}" for story in stories for line in story.formula]


# The third correction of the twelve points: (−4, 1) has label −1, and meets w = (1, 3) and b = 2.
@pytest.mark.parametrize(
    ("style", "lines"),
    {
        "wb": [
            "y₉ (w · x₉ + b) = (−1) ((1, 3) · (−4, 1) + 2) = −1 ≤ 0",
            "w ← w + η y₉ x₉ = (1, 3) − (−4, 1) = (5, 2)",
            "b ← b + η y₉ = 2 − 1 = 1",
        ],
        "theta": [
            "y₉ (θ · x₉ + θ₀) = (−1) ((1, 3) · (−4, 1) + 2) = −1 ≤ 0",
            "θ ← θ + η y₉ x₉ = (1, 3) − (−4, 1) = (5, 2)",
            "θ₀ ← θ₀ + η y₉ = 2 − 1 = 1",
        ],
        "augmented": [
            "y₉ (w · x₉) = (−1) ((2, 1, 3) · (1, −4, 1)) = −1 ≤ 0",
            "w ← w + η y₉ x₉ = (2, 1, 3) − (1, −4, 1) = (1, 5, 2)",
        ],
        "error": [
            "w · x₉ + b = (1, 3) · (−4, 1) + 2 = 1",
            "t₉ − ŷ₉ = 0 − 1 = −1",
            "w ← w + η (t₉ − ŷ₉) x₉ = (1, 3) − (−4, 1) = (5, 2)",
            "b ← b + η (t₉ − ŷ₉) = 2 − 1 = 1",
        ],
        "flipped": [
            "z₉ = −(1, −4, 1)",
            "w · z₉ = (2, 1, 3) · (−1, 4, −1) = −1 ≤ 0",
            "w ← w + η z₉ = (2, 1, 3) + (−1, 4, −1) = (1, 5, 2)",
        ],
    }.items(),
)
def test_one_correction_in_each_notation(style, lines):
    assert told(Perceptron().run(dozen()), 3, notation=style) == lines


def everything_written(rule, look, step=3):
    """By the narrator, by Inspect and by every view, with a point to predict."""
    limits = {name: most for name, most in (("max_epochs", 2), ("max_steps", 6)) if name in rule.options()}
    look = look.changed({"point": (1, 2)})
    stage = final_stage(Demo(replace(rule.example, points=12).make(), rule.changed(limits), look=look))
    run, words = stage.run, narrator(stage.run, look.write)
    moments = [stage.moment(0), stage.moment(step, 0.25), stage.moment(step, 0.8), stage.moment(step), stage.moment(-1)]
    texts = [*words.listing.values(), stage.ending.text, *(finding.text for finding in stage.findings)]
    for moment in moments:
        for story in (moment.story(run), *list(words.lead_up(moment.before, moment.state))[-3:]):
            texts += [story.headline, story.detail, *(f"{line.left} {line.right}" for line in story.formula)]
            texts += [name for name, _ in story.facts]
        texts += [text for table in words.tables(moment.state) for text in (*table.header, table.note, *table.rows[0])]
    for name in set(offered_views(run)):
        view = make_view(name, run, look, stage.overview)
        for moment in moments:
            axes = view.coordinates(moment, 1.5)
            texts += [
                view.heading(look),
                axes.x_label,
                axes.y_label,
                axes.note,
                *(text for _, text in axes.x_ticks or ()),
            ]
            viewport = Viewport(axes.box, 600, 400)
            for mark in view.marks(moment, viewport) + added_marks(view, moment, viewport):
                texts += [getattr(mark, "text", ""), getattr(mark, "label", ""), *getattr(mark, "labels", ())]
    sheet = variables_sheet(run, min(step, run.known), look.write)
    return texts + [row[0] for row in sheet.rows(0, sheet.length)]


def holding(texts, pattern):
    return sorted({text for text in texts if re.search(pattern, text)})


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_letters_change_everywhere_together(name):
    texts = everything_written(named(name), Look(notation="theta", rate_letter="ρ", rows_letter="N", axis_letter="u"))
    assert holding(texts, r"η|ŵ|(?<![A-Za-z'])[wbmz](?![A-Za-z])") == []
    assert holding(texts, "θ" if named(name).needs_labels else r"\bu\b")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", [name for name, rule in ALGORITHMS.items() if "bias" in rule.options()])
def test_with_the_bias_off_none_is_shown(name, style):
    texts = everything_written(named(name).changed({"bias": False}), Look(notation=style))
    shown = holding(texts, r"\bb\b|θ₀|x₀|\([01], x|^bias|bias first|^[wxθ]\[0\]")
    assert shown == []


@pytest.mark.parametrize("name", ALGORITHMS)
def test_notation_changes_no_number_and_no_line(name):
    run = named(name).run(named(name).example.make())
    narrators = [narrator(run, Look(notation=style).write) for style in STYLES]
    stories = [words.explain(run[2], run[3]) for words in narrators]
    assert len({(story.line, story.status, *(value for _, value in story.facts)) for story in stories}) == 1
    for words in narrators:
        assert [line_in(run, on_line(words.code, line).value) for line in words.code] == list(narrators[0].code)


def test_a_breakpoint_keeps_its_line_when_the_bias_is_turned_off():
    saved = on_line(narrator(Perceptron().run(dozen())).code, "test").value
    assert line_in(Perceptron(bias=False).run(dozen()), saved) == "test"


def test_the_users_names_are_not_respelled():
    run = Perceptron().run(Dataset.of([[3, 3], [1, 1]], ["w", "b"], columns=["w", "m"]))
    story = narrator(run, Look(notation="theta", rows_letter="n").write).during(run[1], run[2], "cause")
    assert "(class “b”)" in story.detail and ("Boundary", "3 w + 3 m = −1") in story.facts


@pytest.mark.parametrize(("rate", "words"), [("α", "w)/α − cŵ‖²"), ("γ", "with margin ρ = ")])
def test_the_proof_gives_up_a_letter_that_the_rate_has_taken(rate, words):
    assert words in Frames(Perceptron(rate=2), dozen(), "proof", rate_letter=rate).coordinates().note


@pytest.mark.parametrize(
    ("style", "lines"),
    {
        "theta": ["θ · x + θ₀ = 4 × 1 + 5 × (−2) + 2 = −4", "−4 < 0, so it is class −1"],
        "augmented": ["w · x = 2 × 1 + 4 × 1 + 5 × (−2) = −4", "−4 < 0, so it is class −1"],
        "error": ["w · x + b = 4 × 1 + 5 × (−2) + 2 = −4", "−4 < 0, so it is ŷ = 0: class −1"],
    }.items(),
)
def test_a_prediction_is_worked_in_the_notation(style, lines):
    assert Frames(Perceptron(), dozen(), "data", notation=style, point=(1, -2)).texts()[1:] == lines


def test_the_rate_does_not_take_the_duals_alpha():
    assert told(Dual().run(dozen()), 1, rate_letter="α")[3] == "α₁ ← α₁ + η = 0 + 1 = 1"


@pytest.mark.parametrize(
    ("style", "bias", "names"),
    [
        ("wb", True, ["b", "w[1]", "w[2]", "x[1]", "x[2]"]),
        ("theta", True, ["θ₀", "θ[1]", "θ[2]", "x[1]", "x[2]"]),
        ("augmented", True, ["w[0]", "w[1]", "w[2]", "x[0]", "x[1]", "x[2]"]),
        ("flipped", False, ["w[1]", "w[2]", "x[1]", "x[2]"]),
    ],
)
def test_inspect_names_the_same_numbers_as_the_notation_does(style, bias, names):
    run, write = Perceptron(bias=bias).run(dozen()), Look(notation=style).write
    sheet, weights = variables_sheet(run, 1, write), [name for name in names if name[0] != "x"]
    values = {name: value for name, value, _ in sheet.rows(0, sheet.length) if re.match(r"[bwθx](\[|₀|$)", name)}
    assert list(values) == names and [values[name] for name in weights] == [1, 3, 1][not bias :]
    steps = steps_sheet(run, True, write)
    assert list(zip(steps.header, steps.rows(1, 2)[0], strict=True))[-len(weights) :] == [
        (n, values[n]) for n in weights
    ]
