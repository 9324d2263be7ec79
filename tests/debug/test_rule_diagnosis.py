"""Right rules pass and wrong ones are named, in styles that share as little as they can."""

import re
import textwrap
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest

import linviz
from linviz.data.generators import NoisyLine, SeparableSquare
from linviz.debug.rules import Limits, record, template, trials
from linviz.debug.rules.diagnosis import diagnose

QUICK = Limits(patience=1, seconds=2)


def style(text, **defaults):
    return lambda **changes: (
        "import math, random\nimport numpy as np\n" + textwrap.dedent(text).format(**defaults | changes)
    )


augmented = style(
    """
    def steps(X, y):
        A = np.c_[np.ones(len(X)), X].astype({dtype})
        w = np.array({start}, {dtype})
        yield w
        for epoch in range({epochs}):
            clean = True
            for i in {order}:
                a, t = A[i], {label}
                if {test}:
                    {update}
                    clean = False
                    {report}
                    {after}
                {visit}
            {epoch}
            if {stop}:
                return
    """,
    dtype="float",
    start="np.zeros(A.shape[1])",
    epochs=1000,
    order="range(len(A))",
    label="int(y[i])",
    test="t * (w @ a) <= 0",
    update="w += t * a",
    after="pass",
    visit="pass",
    report="yield w",
    epoch="pass",
    stop="clean",
)
lists = style(
    """
    class Neuron:
        def __init__(self, n):
            self.b, self.w = {start}, [{start} for _ in range(n)]

        def predict(self, x):
            s = self.b + sum(p * q for p, q in zip(self.w, x))
            return {predict}

        def fit(self, rows, labels, eta):
            errors = 1
            while {going}:
                errors = 0
                for x, t in zip(rows, labels):
                    guess = self.predict(x)
                    if {test}:
                        errors += 1
                        for j in range(len(x)):
                            self.w[j] += eta * {error} * x[j]
                            {inner}
                        {outer}
                        yield [self.b] + self.w

    def steps(data, labels):
        model = Neuron(len(data[0]))
        yield [model.b] + model.w
        yield from model.fit(data.tolist(), [{label} for t in labels.tolist()], {rate})
    """,
    start="0",
    predict="1 if s >= 0 else -1",
    going="errors",
    test="guess != t",
    error="t",
    inner="pass",
    outer="self.b += eta * t",
    label="t",
    rate=0.1,
)
vectorised = style(
    """
    def steps(X, y, eta=0.3):
        Z = y[:, None] * np.hstack([np.ones((len(X), 1)), X])
        w = {start}
        yield w.reshape(-1, 1)
        for k in range(1, 5000):
            bad = np.flatnonzero(Z @ w {test} 0)
            if not bad.size:
                break
            w = w + eta * {pull}
            yield w.reshape(-1, 1)
    """,
    start="np.zeros(Z.shape[1])",
    test="<=",
    pull="Z[np.random.default_rng(k).choice(bad)]",
)
ascent = style(
    """
    def steps(X):
        X = ({prepare}).astype({dtype})
        f = lambda w: np.sum((X @ w) ** 2) / len(X)
        w = np.array({start}, {dtype})
        yield w
        for k in range({count}):
            old, g = w, {gradient}
            w = {update}
            w = {normalise}
            yield w
            if {stop}:
                break
    """,
    prepare="X - X.mean(axis=0)",
    dtype="float",
    start="np.random.default_rng(5).random(X.shape[1])",
    count=10_000,
    gradient="2 / len(X) * X.T @ (X @ w)",
    update="w + 0.01 * g",
    normalise="w / np.linalg.norm(w)",
    stop="abs(f(w) - f(old)) < 1e-8",
)
power = style(
    """
    def steps(rows):
        rows = rows.tolist()
        n, d = len(rows), len(rows[0])
        mean = [{mean} for column in zip(*rows)]
        C = [[sum((r[i] - mean[i]) * (r[j] - mean[j]) for r in rows) / (n - 1) for j in range(d)] for i in range(d)]
        v = [1.0] * d
        yield v
        for _ in range({count}):
            u = [{entry} for i, Cv in enumerate(sum(c * x for c, x in zip(line, v)) for line in C)]
            size = {size}
            v[:] = [x / size for x in u]
            yield tuple(v)
    """,
    mean="sum(column) / n",
    count=100,
    entry="Cv",
    size="math.sqrt(sum(x ** 2 for x in u))",
)
oja = style(
    """
    def steps(X):
        X = {prepare}
        w = np.ones(X.shape[1]) / math.sqrt(X.shape[1])
        yield w
        for x in np.tile(X, ({epochs}, 1)):
            s = w @ x
            w += {rate} * s * {pull}
            yield w
    """,
    prepare="X - X.mean(0)",
    epochs=200,
    rate=0.002,
    pull="(x - s * w)",
)
ONES, RANDOM = "np.ones(X.shape[1] + 1)", "np.random.default_rng(3).normal(size=X.shape[1] + 1)"
by_epoch = partial(augmented, report="pass", epoch="yield w")
SHUFFLED = "np.random.permutation(len(A))"

RIGHT = {
    "once an epoch": by_epoch(),
    "once a shuffled epoch": by_epoch(order=SHUFFLED, start=RANDOM, update="w += 0.1 * t * a", dtype="np.float32"),
    "once a sampled epoch": by_epoch(order="random.choices(range(len(A)), k=len(A))", stop="(y * (A @ w) > 0).all()"),
    "y minus sign, once an epoch": by_epoch(test="np.sign(w @ a) != t", update="w += 0.1 * (t - np.sign(w @ a)) * a"),
    "slow oja": oja(rate=0.0005, epochs=20),
    "classifier template": template("classifier"),
    "slow rate from ones": augmented(start=ONES, update="w += 0.01 * t * a"),
    "shuffled float32": augmented(
        start=RANDOM, dtype="np.float32", order="np.random.permutation(len(A))", update="w += 0.1 * t * a"
    ),
    "restart": augmented(after="break", epochs=10**6),
    "every visit, all epochs": augmented(visit="yield w", stop="False"),
    "y minus sign": augmented(test="np.sign(w @ a) != t", update="w += (t - np.sign(w @ a)) * a"),
    "margin": augmented(test="t * (w @ a) <= 1", epochs=5000),
    "two columns only": augmented(start="[0, 0, 0]"),
    "ties positive": lists(),
    "all in 0 and 1": lists(
        start="random.random()", label="(t + 1) // 2", predict="int(s > 0)", error="(t - guess)", rate=0.5,
        outer="self.b += eta * (t - guess)",
    ),
    "random wrong row": vectorised(),
    "falling rate": vectorised(pull="Z[bad[0]] / math.sqrt(k)"),
    "batch": vectorised(pull="Z[bad].sum(0)"),
    "batch mean": vectorised(pull="Z[bad].mean(0)", start=RANDOM),
    "adaline": augmented(test="True", update="w += 0.01 * (t - w @ a) * a", epochs=50),
    "logistic": augmented(test="True", update="w += 0.1 * t * a / (1 + np.exp(t * (w @ a)))", epochs=50),
    "averaged": augmented(
        report="k = locals().get('k', 1) + 1; mean = w / k + locals().get('mean', 0) * (1 - 1 / k); yield mean"
    ),
    "pca template": template("pca"),
    "recipe": ascent(),
    "float32, flips": ascent(dtype="np.float32", normalise="-w / np.linalg.norm(w)", stop="np.isclose(f(w), f(old))"),
    "standardised": ascent(prepare="(X - X.mean(0)) / X.std(0, ddof=1)", update="w + g", start="np.ones(len(X.T))"),
    "numerical gradient": ascent(
        gradient="np.array([f(w + e) - f(w - e) for e in 1e-4 * np.eye(len(w))]) / 2e-4", start="np.eye(X.shape[1])[0]"
    ),
    "falling pca rate": ascent(update="w + g / (k + 1)", stop="np.allclose(w, old, atol=1e-7)"),
    "one jump": ascent(update="np.linalg.svd(X).Vh[0]"),
    "power": power(),
    "oja": oja(rate="0.02 / (X * X).sum(1).mean()", epochs=300),
}  # fmt: skip
WRONG = {
    "zero-one-labels": [
        augmented(label="int(y[i] > 0)"),
        lists(label="max(t, 0)", predict="int(s > 0)", start="-0.5"),
        lists(predict="1 if s > 0 else 0"),
        augmented(label="int(y[i] > 0)", start=ONES, after="break"),
        by_epoch(label="int(y[i] > 0)", epochs=50),
        by_epoch(test="int(w @ a > 0) != t", update="w += (t - int(w @ a > 0)) * a", epochs=50),
        augmented(label="int(y[i] > 0)", test="int(w @ a >= 0) != t", epochs=50),
        augmented(label="int(y[i] > 0)", test="np.sign(w @ a) != t", update="w += (t - np.sign(w @ a)) * a", epochs=50),
    ],
    "strict-inequality": [
        augmented(test="t * (w @ a) < 0"),
        augmented(test="t * (w @ a) < 0", start=ONES),
        lists(predict="s", test="(t > 0 and guess < 0) or (t < 0 and guess > 0)"),
        vectorised(test="<", pull="Z[bad].sum(0)"),
    ],
    "no-bias": [
        augmented(update="w[1:] += t * a[1:]", start=RANDOM),
        lists(outer="pass"),
        by_epoch(update="w[1:] += t * a[1:]", order=SHUFFLED),
        vectorised(pull="np.r_[0, Z[bad, 1:].sum(0)]", start=ONES),
    ],
    "bias-per-feature": [
        augmented(update="w += t * np.r_[[len(a) - 1], a[1:]]"),
        lists(inner="self.b += eta * t", outer="pass"),
        by_epoch(update="for j in range(1, len(a)): w[[0, j]] += 0.1 * t * a[[0, j]]"),
        lists(inner="self.b += eta * t; yield [self.b] + self.w", outer="pass"),
    ],
    "wrong-sign": [
        augmented(update="w -= t * a"),
        lists(outer="self.b -= eta * t"),
        vectorised(pull="-Z[bad].sum(0)"),
        ascent(update="w - 0.01 * g"),
        power(entry="v[i] - 0.5 * Cv"),
    ],
    "stops-early": [
        augmented(stop="True"),
        by_epoch(epochs=2),
        lists(going="errors and not hasattr(self, 'done')", outer="self.b += eta * t; self.done = True"),
        power(count=1),
    ],
    "not-centred": [ascent(prepare="X"), power(mean="0"), ascent(prepare="X - X.mean()"), oja(prepare="X")],
    "not-normalised": [
        ascent(normalise="w"),
        ascent(normalise="w", count=50, update="w + 0.001 * g"),
        power(size="1", count=1000),
        power(size="max(map(abs, u))"),
        oja(pull="x"),
    ],
    "diverged": [
        oja(rate=0.05),
        ascent(start="np.zeros(X.shape[1])"),
        augmented(update="w += 1e308 * t * a"),
        lists(error="(t - 1e6 * guess) * 10", predict="s"),
    ],
    "unknown": [
        augmented(update="w += t * a * a"),
        augmented(update="w = 0.9 * w + t * a"),
        augmented(test="True", epochs=20),
        augmented(update="w += a"),
        by_epoch(update="w = 0.9 * w + t * a"),
        by_epoch(test="True", epochs=20),
        vectorised(pull="Z[bad[0]] * k"),
        ascent(update="w + 0.01 * g * g", count=500),
    ],
}
WRONG_BY_NAME = {f"{name} {n}": (name, text) for name, texts in WRONG.items() for n, text in enumerate(texts, 1)}
SQUARE, LINE = SeparableSquare(seed=3, points=30).make(), NoisyLine(points=30).make()


def saved(folder, text):
    (folder / "rule.py").write_text(text)
    return folder / "rule.py"


def found(folder, text, data=None):
    with patch.dict(trials.STEPS, given=1000, general=600, ending=3000):
        return diagnose(saved(folder, text), data, limits=QUICK)


@pytest.fixture
def verdict(tmp_path):
    """Every other rule is given data, so each mistake is met both ways."""
    texts = RIGHT | {name: text for name, (_, text) in WRONG_BY_NAME.items()}

    def verdict(name):
        data = SQUARE if re.search(r"def steps\(\w+,", texts[name]) else LINE
        return found(tmp_path, texts[name], data if list(texts).index(name) % 2 else None)

    return verdict


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rule_is_not_accused(verdict, name):
    result = verdict(name)
    assert (result.diagnosis, result.first_difference) == (None, None), result.message


@pytest.mark.parametrize("name", WRONG_BY_NAME)
def test_a_mistake_is_named(verdict, name):
    result = verdict(name)
    assert result.diagnosis == WRONG_BY_NAME[name][0], result.message
    assert 1 <= result.first_difference <= len(result.run())


def test_a_rate_that_blows_up_on_its_way_downhill_is_not_a_wrong_sign(tmp_path):
    assert found(tmp_path, oja(rate=0.05), NoisyLine(seed=1).make()).diagnosis == "diverged"


@pytest.mark.parametrize("rate", [0.1, 0.5, 1, 5, 100])
@pytest.mark.parametrize("data", [None, LINE], ids=["probes", "data"])
def test_a_centred_rule_that_blows_up_is_not_told_to_centre(tmp_path, rate, data):
    assert found(tmp_path, oja(rate=rate), data).diagnosis == "diverged"


solver = style(
    """
    def steps(X):
        A = {prepare}
        values, vectors = np.linalg.eigh(A.T @ A)
        {before}
        yield {answer}
        {after}
    """,
    prepare="X - X.mean(0)",
    before="pass",
    answer="vectors[:, -1]",
    after="pass",
)
A_START = "yield np.ones(X.shape[1])"
SOLVERS = {
    "right": (solver(), None, "right way"),
    "right, after a start": (solver(before=A_START), None, "right way"),
    "right, standardised": (solver(prepare="(X - X.mean(0)) / X.std(0)"), None, "right way"),
    "smallest": (solver(answer="vectors[:, 0]"), "unknown", "smallest axis"),
    "smallest, after a start": (solver(answer="vectors[:, 0]", before=A_START), "unknown", "smallest axis"),
    "smallest, again and again": (solver(answer="vectors[:, 0]", after="yield vectors[:, 0]"), "unknown", "smallest"),
    "second": (solver(answer="vectors[:, -2]"), "unknown", "not the first"),
    "a row": (solver(answer="vectors[-1]"), "unknown", "not its rows"),
    "only a start": (solver(answer="np.ones(X.shape[1])"), "stops-early", "stops"),
    "not centred": (solver(prepare="X"), "not-centred", "mean"),
}


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("data", [None, LINE], ids=["probes", "data"])
def test_a_rule_that_solves_for_its_axis_is_held_to_its_answer(tmp_path, name, data):
    text, diagnosis, words = SOLVERS[name]
    result = found(tmp_path, text, data)
    assert result.diagnosis == diagnosis and words in result.message, result.message


SMALLEST = [
    ("zero-one-labels", augmented(label="int(y[i] > 0)", start="[1, 1]"), [[1], [2]], [-1, 1], 1, None, [0, 0]),
    ("strict-inequality", augmented(test="t * (w @ a) < 0"), [[1], [-1]], [1, -1], 1, None, [1, 1]),
    ("no-bias", lists(outer="pass", rate=1), [[1], [2]], [-1, 1], 1, [0, -1], [-1, -1]),
    ("bias-per-feature", WRONG["bias-per-feature"][0], [[1, 1], [-3, -3]], [1, -1], 1, [2, 1, 1], [1, 1, 1]),
    ("wrong-sign", WRONG["wrong-sign"][0], [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 1], 1, [1, 0, 0], [-1, 0, 0]),
    ("stops-early", augmented(stop="True"), [[10], [11]], [-1, 1], None, None, None),
    ("not-centred", ascent(prepare="X"), [[10, 1], [10, -1]], None, 1, None, None),
    ("not-normalised", ascent(normalise="w"), [[10, 1], [10, -1]], None, 1, None, None),
    ("diverged", oja(rate=0.05), [[10, 0], [-10, 0]], None, 7, None, None),
]


@pytest.mark.parametrize(
    ("mistake", "text", "X", "y", "step", "yours", "expected"), SMALLEST, ids=[c[0] for c in SMALLEST]
)
def test_the_smallest_inputs(tmp_path, mistake, text, X, y, step, yours, expected):
    data = linviz.Dataset.of(X, y)
    result = found(tmp_path, text, data)
    assert (result.diagnosis, result.data) == (mistake, data)
    assert result.first_difference == (step or len(result.recording.weights))
    if yours:
        assert result.yours.tolist() == yours
    if expected:
        assert result.expected.tolist() == result.reference[step].weights.tolist() == expected


def test_an_epoch_limit_is_a_setting_and_gets_a_note(tmp_path):
    for data in (None, linviz.Dataset.of([[10], [11]], [-1, 1])):
        result = found(tmp_path, augmented(epochs=50), data)
        assert result.correct and "epoch limit" in result.notes[0]
    xor = linviz.Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert found(tmp_path, augmented(epochs=100), xor).correct
    assert found(tmp_path, lists(), xor).correct  # the textbook rule never stops here
    assert found(tmp_path, RIGHT["batch"], xor).correct  # its first batch sums to zero


def test_the_first_difference_can_come_late(tmp_path):
    result = found(tmp_path, vectorised(pull="(Z[bad[0]] + 0.25 * (k == 5))"), SQUARE)
    assert (result.diagnosis, result.first_difference) == ("unknown", 5)
    np.testing.assert_allclose(result.yours - result.expected, 0.3 * 0.25)


def test_a_start_on_a_lesser_axis_is_a_note_and_no_fault(tmp_path):
    result = found(tmp_path, RIGHT["numerical gradient"], linviz.Dataset.of([[10, 1], [10, -1]]))
    assert result.correct
    assert "ends 90°" in result.notes[0]


def test_a_rule_that_never_stops_is_a_fault(tmp_path):
    for text in (augmented(visit="yield w", stop="False", epochs=10**12), power(count=10**12)):
        assert "never stops" in found(tmp_path, text).message


def test_a_mistake_is_named_though_it_hangs_the_rule(tmp_path):
    text = augmented(label="int(y[i] > 0)", after="while w[0] > 0 and (A[y > 0] @ w > 0).all(): pass")
    result = diagnose(saved(tmp_path, text), limits=Limits(patience=0.3))
    assert result.diagnosis == "zero-one-labels"
    assert "did not end" in result.notes[0]


def test_an_epoch_is_compared_with_a_whole_pass(tmp_path):
    data = linviz.Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    result = found(tmp_path, by_epoch(update="w[1:] += t * a[1:]"), data)
    assert (result.diagnosis, result.data, result.first_difference) == ("no-bias", data, 2)
    assert (result.yours.tolist(), result.expected.tolist()) == ([0, 1, 1], [-1, 1, 1])


@pytest.mark.parametrize("columns", [1, 4])
def test_a_bias_per_feature_is_found_by_epochs_whether_it_hides_or_leaves_rounding(tmp_path, columns):
    update = "for j in range(1, len(a)): w[[0, j]] += 0.1 * t * a[[0, j]]"
    text = by_epoch(test="(1 if w @ a >= 0 else -1) != t", update=update)
    assert found(tmp_path, text, linviz.Dataset.of(np.eye(2, columns), [0, 1])).diagnosis == "bias-per-feature"


@pytest.mark.parametrize("text", [augmented(label="int(y[i] > 0)", epochs=9), WRONG["bias-per-feature"][1]], ids=[0, 1])
def test_a_first_step_that_could_pass_for_another_rule_still_differs(tmp_path, text):
    data = linviz.Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 1])
    result = found(tmp_path, text, data)
    assert (result.data, result.first_difference) == (data, 1)


def test_a_slow_row_by_row_rule_is_right_and_a_backward_one_descends(tmp_path):
    slow = found(tmp_path, oja(rate=0.0001, epochs=5), LINE)
    assert slow.correct and "from the first principal axis" in slow.notes[0]
    uneven = linviz.Dataset.of(np.random.default_rng(0).normal(size=(50, 4)) * [80, 14, 6, 2])
    assert found(tmp_path, oja(rate="-0.01 / X.var(0).sum()", epochs=100), uneven).diagnosis == "wrong-sign"
    # At full length, where it explodes in the end:
    assert diagnose(saved(tmp_path, oja(rate="-0.01 / X.var(0).sum()"))).diagnosis == "wrong-sign"


def test_a_rule_with_no_seed_takes_the_same_steps_every_time(tmp_path):
    draws = "[random.random(), np.random.rand() + hash('a') % 99, np.random.default_rng().random()]"
    path = saved(tmp_path, augmented(start=draws, epochs=1))
    checked = diagnose(path, SQUARE)
    assert checked.data is SQUARE
    np.testing.assert_array_equal(checked.recording.weights, record(path, SQUARE).weights)


def test_a_rule_that_keeps_moving_is_not_followed_to_see_it_stop(tmp_path):
    result = found(tmp_path, lists(outer="pass"))
    assert (result.diagnosis, result.recording.ending) == ("no-bias", "cut")
    assert len(result.recording.weights) < 1000
