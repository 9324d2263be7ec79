"""What the engine and the window may assume of every registered algorithm."""

import doctest
import json
import sys
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import linviz
from linviz.explain.hints import Bell, Boundary, Culprits, Ignored, Pull
from linviz.explain.numbers import Numbers

ALL = list(linviz.ALGORITHMS.values())
every_algorithm = pytest.mark.parametrize("rule", ALL, ids=lambda rule: rule.name)
write = Numbers()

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


def check_words(stepper, before, state):
    story = stepper.explain(before, state, write)
    assert 0 < len(story.headline) < 38 and story.detail and story.status
    assert 0 <= story.line < len(stepper.code)
    assert "NaN" not in repr((story, stepper.tables(state, write), stepper.findings(state)))
    assert all(len(row) == len(table.header) for table in stepper.tables(state, write) for row in table.rows)
    assert set(stepper.automatic(state, write)) <= set(stepper_options(stepper))
    assert stepper.visible_change(before, state) >= 0


def stepper_options(stepper):
    return stepper.rule.options() if hasattr(stepper, "rule") else ()


def check_picture(stepper, before, state):
    m, d = stepper.X.shape
    line, predicted = stepper.line(state), stepper.predict(state, stepper.X)
    assert line is None or line.shape == (d + 1,)
    assert set(predicted.tolist()) <= set(range(-1, len(stepper.problem.classes)))
    assert stepper.errors(state) == stepper.wrong(state).sum() == (predicted != stepper.problem.codes).sum()
    for hint in stepper.hints(before, state):
        match hint:
            case Boundary(weights=vector) | Pull(change=vector):
                assert vector.shape == (d + 1,)
            case Culprits(rows=rows) | Ignored(rows=rows):
                assert 0 <= rows.min() <= rows.max() < m
            case Bell(mean=mean):
                assert mean.shape == stepper.problem.points.shape[1:]


@every_algorithm
def test_declaration_fits_the_menu(rule):
    assert getattr(linviz, rule.__name__) is rule
    assert len(rule.title) < 24 and len(rule.summary) < 55 and rule.group
    typed = {name: option.kind.text(option.default) for name, option in rule.options().items()}
    assert rule().changed(typed) == rule()


@every_algorithm
def test_docstring_example_is_true(rule):
    result = doctest.testmod(sys.modules[rule.__module__])
    assert result.attempted and not result.failed


@every_algorithm
def test_example_starts_far_from_its_answer(rule):
    run = rule().run(rule.example.make())
    assert run.outcome in ("converged", "not separable") and len(run) >= 5
    if rule.needs_labels:
        assert run.stepper.errors(run[0]) > 25 > 2 * run.stepper.errors(run[-1])
    else:
        assert run[0].angle > 45


@pytest.mark.parametrize(("rule", "settings", "change"), CASES)
def test_contract(rule, settings, change):
    run = short_run(rule, settings, change)
    stepper, states = run.stepper, list(run)
    assert max(map(len, stepper.code)) <= 36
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
        values = np.concatenate([measure.of(block) for block in blocks])
        assert values.shape == (len(states),) and np.isfinite(values).all()

    one_of_each = {(state.event, state.epoch): state for state in reversed(states)}
    for state in [*one_of_each.values(), states[-1]]:
        before = states[max(state.step - 1, 0)]
        check_words(stepper, before, state)
        if rule.needs_labels:
            check_picture(stepper, before, state)
    ending = stepper.ending(states[-1], write)
    assert ending.text.endswith(".")
    for fix in filter(None, (finding.fix for finding in [ending, *stepper.findings(states[-1])])):
        linviz.ALGORITHMS[fix.algorithm or rule.name]().changed(fix.settings)
    json.dumps(run.result(), allow_nan=False)


@pytest.mark.parametrize(("rule", "settings", "change"), [case for case in CASES if case.values[0].needs_labels])
def test_report_reproduces_the_predictions_in_the_datas_own_units(rule, settings, change):
    run = short_run(rule, settings, change)
    result, stepper = run.result(), run.stepper
    scores = np.c_[np.ones(len(stepper.X)), stepper.problem.features(stepper.data.X)] @ np.transpose(result["weights"])
    if "combiner" in result:
        scores = np.c_[np.ones(len(scores)), np.sign(scores)] @ np.transpose(result["combiner"])
    elif rule.name == "one-vs-one":
        scores = np.sign(scores) @ np.transpose(result["code_words"])
    predicted = stepper.predict(run[-1], stepper.X)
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
def test_bad_options_are_named(rule):
    bad = [("rate", 0), ("rate", -1), ("rate", np.inf), ("rate", 1e308), ("start", [1] * 7), ("seed", -1)]
    for name, value in bad:
        if name in rule.options():
            with pytest.raises(linviz.InputError, match=name):
                list(islice(rule(**{name: value}).run(rule.example.make()), 1))
    if rule.needs_labels:
        with pytest.raises(linviz.InputError, match="Two classes are needed"):
            rule().run([[1], [2]], ["a", "a"])
