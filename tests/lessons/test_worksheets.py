"""The solvers here see only what the sheet prints."""

import re
from dataclasses import replace

import numpy as np
import pytest

from linviz.algorithms import ALGORITHMS, named
from linviz.data.builtin import dozen
from linviz.document.demo import Demo, Stop
from linviz.document.givens import BLANK
from linviz.document.staging import start_run
from linviz.errors import InputError, unwatched
from linviz.export.shots import step_shots, stop_shots
from linviz.export.worksheet import worksheet_of
from linviz.views import Look

DOZEN = Demo(dozen(), named("perceptron"))


def section_of(demo, steps):
    (section,) = worksheet_of(step_shots(demo, start_run(demo), steps, unwatched), unwatched).sections
    return section


def numbers(text):
    return np.array([float(number.replace("−", "-")) for number in re.findall(r"[−+]?\d[\d.]*", text)])


def given(exercise):
    return {line.left: numbers(line.right) for line in exercise.given}


def result(line):
    return numbers(line.right.rpartition("=")[2])


def test_a_perceptron_is_solved_from_its_points_and_one_start():
    section = section_of(replace(DOZEN, algorithm=named("perceptron").changed({"rate": 0.5})), range(3, 7))
    X, y = (np.array([numbers(row[at]) for row in section.points.rows]) for at in (1, 2))
    start = given(section.exercises[0])
    w, b, row = start["w"][:2], start["w"][2], int(start["next"][0]) - 1
    for exercise in section.exercises:
        while y[row] * (w @ X[row] + b) > 0:
            row = (row + 1) % len(X)
        w, b = w + start["η"] * y[row] * X[row], b + start["η"] * y[row]
        assert exercise.solution.headline == f"Point {row + 1} is corrected."
        assert [result(line).tolist() for line in exercise.solution.formula[1:]] == [w.tolist(), b.tolist()]
        assert not any(numbers(line.right).size for line in exercise.blanks)
        row = (row + 1) % len(X)
    assert len(section.exercises) == 4 and not any(exercise.given for exercise in section.exercises[1:])


def test_pca_on_points_too_many_to_list_is_given_their_covariance():
    section = section_of(Demo.example(named("pca")), range(6))
    start = given(section.exercises[0])
    w, C = start["w"], start["C"].reshape(2, 2)
    for exercise in section.exercises:
        w = w + start["η"] * 2 * C @ w
        w /= np.linalg.norm(w)
        assert result(exercise.solution.formula[-1]) == pytest.approx(w, abs=2e-3)
    assert section.points is None and len(section.exercises) == 4


@pytest.mark.parametrize(("name", "left"), [("least-squares", "g"), ("batch", "Σ y x")])
def test_a_gradient_is_asked_for_only_if_the_points_are_listed(name, left):
    rule = named(name).changed({"rate": 0.001})
    few, many = (section_of(demo, range(1, 2)) for demo in (Demo(dozen(), rule), Demo.example(rule)))
    assert few.points and left in [line.left for line in few.exercises[0].blanks]
    assert many.points is None and left in given(many.exercises[0])
    assert left not in [line.left for line in many.exercises[0].blanks]


def test_a_point_that_is_drawn_at_random_is_given():
    (exercise,) = section_of(replace(DOZEN, algorithm=named("perceptron").changed({"order": "random"})), [2]).exercises
    assert "from point" in exercise.prompt and len(given(exercise)["x"]) == 3


@pytest.mark.parametrize("name", sorted(set(ALGORITHMS) - {"gaussian"}))
def test_every_rule_has_something_to_work_out_and_a_key_to_it(name):
    for exercise in section_of(Demo.example(named(name)), range(4)).exercises:
        assert exercise.solution.formula and all(BLANK in line.right for line in exercise.blanks) and exercise.blanks


def test_the_notation_reaches_the_points_and_the_blanks():
    error, theta = (section_of(replace(DOZEN, look=Look(notation=name)), [1]) for name in ("error", "theta"))
    assert error.points.header[2] == "t" and {row[2] for row in error.points.rows} == {"0", "1"}
    assert theta.exercises[0].blanks[1].left == "θ" and "θ₀" in theta.exercises[0].blanks[1].right


def test_a_lesson_gives_its_questions_and_names_those_that_paper_cannot_ask():
    large = replace(Demo.example(named("perceptron")), step=2)
    stops = [Stop(replace(DOZEN, step=2), question=kind) for kind in ("point", "end", "weights", "final_updates", "")]
    stops += [Stop(large, question="point"), Stop(large, question="choice", choices=("A", "B"), correct=1)]
    sheet = worksheet_of(stop_shots(replace(DOZEN, stops=tuple(stops)), unwatched), unwatched)
    assert [len(section.exercises) for section in sheet.sections] == [4, 1] and "stop 6" in sheet.notes[0]
    assert all(exercise.picture.moment(1).concealed for section in sheet.sections for exercise in section.exercises)
    assert given(sheet.sections[0].exercises[3])["made"] == 2


def test_the_teacher_is_told_when_one_question_shows_anothers_answer():
    stops = Stop(replace(DOZEN, step=1), question="point"), Stop(replace(DOZEN, step=2), question="weights")
    (note,) = worksheet_of(stop_shots(replace(DOZEN, stops=stops), unwatched), unwatched).notes
    assert "the answer to question 1." in note


def test_steps_that_no_pencil_can_do_are_refused():
    with pytest.raises(InputError, match="worked by hand"):
        section_of(Demo.example(named("gaussian")), range(4))
