"""What the engine and the window may assume of every registered algorithm."""

import doctest
import json
import sys
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import linviz
from linviz.models import Linear, ManyClasses
from linviz.narration import NARRATORS, narrator
from linviz.narration.story import Boundary, ClassGaussian, Culprits, Ignored, PointValues
from linviz.numerics import compiling

ALL = list(linviz.ALGORITHMS.values())
every_algorithm = pytest.mark.parametrize("rule", ALL, ids=lambda rule: rule.name)

VARIANTS = {
    "example": ({}, lambda X: X),
    "standardise": ({"standardise": True}, lambda X: X * [1000, 0.1] + 500),
    "lift": ({"lift": True}, lambda X: X),
    "scores": ({"scores": 2, "lift": True, "standardise": True}, lambda X: np.c_[X, X[:, 0] - X[:, 1] ** 2]),
    "held out": ({"held_out": 0.3}, lambda X: X),
    "one column": ({}, lambda X: X[:, :1]),
    "constant": ({}, lambda X: 0 * X + 3),
    "wide": ({}, lambda X: np.random.default_rng(0).normal(size=(len(X), 70))),
    "margin": ({"margin": 0.5, "order": "shuffle", "start": "random"}, lambda X: X),
    "no bias": ({"bias": False}, lambda X: X),
    "polynomial": ({"kernel": "polynomial", "degree": 3}, lambda X: X),
    "rbf": ({"kernel": "rbf", "held_out": 0.2}, lambda X: X),
    "typed rate": ({"rate": 1e-4}, lambda X: X),
}
CASES = [
    pytest.param(rule, settings, change, id=f"{rule.name}, {name}")
    for rule in ALL
    for name, (settings, change) in VARIANTS.items()
    if set(settings) <= set(rule.options())
]


def short_run(rule, settings, change):
    data = replace(rule.example, points=30).make()
    limits = {name: most for name, most in (("max_epochs", 4), ("max_steps", 60)) if name in rule.options()}
    return rule(**limits, **settings).run(change(data.X), data.y)


def check_words(run, before, state):
    words = narrator(run)
    story = words.explain(before, state)
    assert 0 < len(story.headline) < 38 and story.detail and story.status
    assert story.line in words.code
    assert "NaN" not in repr((story, words.tables(state), words.findings(state)))
    assert all(len(row) == len(table.header) for table in words.tables(state) for row in table.rows)
    assert set(words.automatic(state)) <= set(run.algorithm.options())
    assert run.stepper.visible_change(before, state) >= 0


def check_picture(run, before, state):
    model = run.model(state)
    problem, predicted = model.problem, model.predict(model.problem.X)
    assert type(model) is type(run.first_model)
    assert set(predicted.tolist()) <= set(range(-1, len(problem.classes)))
    assert model.errors == model.wrong.sum() == (predicted != problem.codes).sum()
    for hint in narrator(run).hints(before, state):
        match hint:
            case Boundary(model=other):
                assert other.weights.shape == problem.X.shape[1:]
            case Culprits(rows=rows) | Ignored(rows=rows):
                assert 0 <= rows.min() <= rows.max() < len(problem.X)
            case PointValues(values=values):
                assert values.shape == problem.codes.shape
            case ClassGaussian(mean=mean):
                assert mean.shape == problem.points.shape[1:]


@every_algorithm
def test_declaration_fits_the_menu(rule):
    assert getattr(linviz, rule.__name__) is rule
    assert len(rule.title) < 24 and len(NARRATORS[rule.name].summary) < 55 and NARRATORS[rule.name].group
    typed = {name: option.kind.text(option.default) for name, option in rule.options().items()}
    assert rule().changed(typed) == rule()


@every_algorithm
def test_docstring_example_is_true(rule):
    result = doctest.testmod(sys.modules[rule.__module__])
    assert result.attempted and not result.failed


@every_algorithm
def test_example_starts_far_from_its_answer(rule):
    run = rule().run(rule.example.make())
    assert run.outcome in ("converged", "not separable", "limit") and len(run) >= 5
    if rule.needs_labels:
        assert run.stepper.errors(run[0]) > len(run.data.X) / 4 > 2 * run.stepper.errors(run[-1])
    else:
        assert run[0].angle > 45


@pytest.mark.parametrize(("rule", "settings", "change"), CASES)
def test_contract(rule, settings, change):
    run = short_run(rule, settings, change)
    stepper, states = run.stepper, list(run)
    assert max(map(len, narrator(run).code.values())) <= 40
    assert [state.step for state in states] == list(range(len(states))) and states[0].event == "start"
    assert [state.outcome is not None for state in states] == [False] * (len(states) - 1) + [True]
    assert [state.epoch for state in states] == sorted(state.epoch for state in states)
    assert all(state.sample is None or 0 <= state.sample < len(stepper.data.X) for state in states)
    assert not any(state.weights.flags.writeable for state in states)

    again = short_run(rule, settings, change)
    assert len(again) == len(states)
    for step in np.random.default_rng(0).integers(len(states), size=6):
        assert again[step] == states[step]

    blocks = list(run.blocks(0, len(states), size=16))
    assert np.array_equal(np.vstack([block.weights for block in blocks]), [state.weights for state in states])
    for measure in stepper.measures().values():
        values = np.concatenate([measure(block) for block in blocks])
        assert values.shape == (len(states),) and np.isfinite(values).all()

    one_of_each = {(state.event, state.epoch): state for state in reversed(states)}
    for state in [*one_of_each.values(), states[-1]]:
        before = states[max(state.step - 1, 0)]
        check_words(run, before, state)
        if rule.needs_labels:
            check_picture(run, before, state)
    ending = narrator(run).ending(states[-1])
    assert ending.text.endswith(".")
    for fix in filter(None, (finding.fix for finding in [ending, *narrator(run).findings(states[-1])])):
        linviz.ALGORITHMS[fix.algorithm or rule.name]().changed(fix.settings)
    json.dumps(run.result(), allow_nan=False)


@pytest.mark.parametrize(
    ("rule", "settings", "change"),
    [case for case in CASES if case.values[0].needs_labels],
)
def test_report_reproduces_the_predictions_in_the_datas_own_units(rule, settings, change):
    run = short_run(rule, settings, change)
    result, stepper = run.result(), run.stepper
    if result["weights"] is None:
        assert not isinstance(run.first_model, Linear | ManyClasses)
        return
    scores = np.c_[np.ones(len(stepper.X)), stepper.problem.features(stepper.data.X)] @ np.transpose(result["weights"])
    if "combiner" in result:
        scores = np.c_[np.ones(len(scores)), np.sign(scores)] @ np.transpose(result["combiner"])
    elif rule.name == "one-vs-one":
        scores = np.sign(scores) @ np.transpose(result["code_words"])
    predicted = stepper.model(run[-1]).predict(stepper.X)
    decided = predicted >= 0
    assert np.array_equal((scores > 0 if scores.ndim == 1 else scores.argmax(axis=1))[decided], predicted[decided])
    assert result["errors"] == (predicted != stepper.problem.codes).sum()


@every_algorithm
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([], [], "no rows"),
        ([[1, 2]], [0], "one row"),
        ([[1, 2], [np.nan, 0]], [0, 1], "NaN"),
        ([[1, np.inf], [1, 0]], [0, 1], "infinite"),
        ([[1e200, 2], [-1e200, 0]], [0, 1], "large"),
    ],
)
def test_bad_data_is_named(rule, X, y, cause):
    with pytest.raises(linviz.InputError, match=cause):
        rule().run(X, y)


@every_algorithm
def test_its_loop_can_be_compiled(rule, monkeypatch):
    """Small data runs as plain Python, which would hide a fault."""
    monkeypatch.setattr(compiling, "_PLAIN_CELLS", 0)
    assert short_run(rule, *VARIANTS["example"]).outcome


@every_algorithm
def test_bad_options_are_named(rule):
    bad = [("rate", 0), ("rate", -1), ("rate", np.inf), ("rate", 1e308), ("start", [1] * 7), ("seed", -1)]
    for name, value in bad:
        if name in rule.options():
            with pytest.raises(linviz.InputError, match=name):
                list(islice(rule(**{name: value}).run(rule.example.make()), 1))
    if rule.needs_labels:
        with pytest.raises(linviz.InputError, match="Two classes are needed"):
            rule().run([[1], [2]], ["a", "a"])
