"""Right updates are not enough: what is kept of them counts, and so does every other learner in the file."""

import pytest

import linviz
from linviz.debug.rules import locating, program
from tests.debug.programs import PROGRAMS, Right

POCKET = PROGRAMS["pocket"]
IN_PLACE = Right("", "", POCKET.text.replace("w = w + y[wrong[0]]", "w += y[wrong[0]]"))
AVERAGED = Right("", "", """
    import numpy as np

    def averaged(X, y, epochs=6):
        w, b = np.zeros(X.shape[1]), 0
        total, total_b, seen = np.zeros(X.shape[1]), 0, 0
        for _ in range(epochs):
            for x, label in zip(X, y):
                if label * (x @ w + b) <= 0:
                    w, b = w + label * x, b + label
                total = total + w
                total_b += b
                seen += 1
        return total / seen, total_b / seen
""")  # fmt: skip
CACHED = Right("", "", """
    import numpy as np

    def averaged(X, y, epochs=6):
        w, lag, clock = np.zeros(X.shape[1]), np.zeros(X.shape[1]), 1
        for _ in range(epochs):
            for x, label in zip(X, y):
                if label * (x @ w) <= 0:
                    w += label * x
                    lag += clock * label * x
                clock += 1
        return w - lag / clock
""")  # fmt: skip
TWO = Right("", "", """
    import numpy as np

    def train_perceptron(X, y, epochs=20):
        w = np.zeros(X.shape[1])
        for _ in range(epochs):
            for x, label in zip(X, y):
                if label * (x @ w) <= 0:
                    w += label * x
        return w

    def logistic_regression(X, y, rate=0.05):
        theta = np.zeros(X.shape[1])
        for _ in range(30):
            chance = 1 / (1 + np.exp(-X @ theta))
            theta -= rate * X.T @ (chance - y)
        return theta
""")  # fmt: skip
UNSORTED = Right("", "", """
    import numpy as np

    def first_axes(X, k=2):
        variances, axes = np.linalg.eig(np.cov(X.T))
        return axes[:, :k]
""")  # fmt: skip

# Learners whose data linviz must supply by some other way than their parameters.
WITHOUT_DATA = {
    "a script's missing file": ("the code at line 7: weights w, bias b", """
        import numpy as np
        table = np.loadtxt("gone.csv", delimiter=",")
        X = table[:, :-1]
        y = np.where(table[:, -1] == 2, 1, -1)
        n = len(X)
        w, b = np.zeros(X.shape[1]), 0
        for epoch in range(20):
            for i in range(n):
                if y[i] * (X[i] @ w + b) <= 0:
                    w, b = w + y[i] * X[i], b + y[i]
    """),
    "a PCA script's missing file": ("the code at line 5: scores scores", """
        import numpy as np
        import pandas as pd
        X = pd.read_csv("gone.csv")[["height", "weight", "age"]].values
        X = X - X.mean(axis=0)
        variances, axes = np.linalg.eigh(X.T @ X)
        scores = X @ axes[:, ::-1][:, :2]
    """),
    "attributes that another method loads": ("Unit.train: weights self.w, no bias", """
        import numpy as np
        class Unit:
            def load(self, path):
                self.inputs, self.labels = np.load(path)
            def train(self):
                self.w = np.zeros(len(self.inputs[0]))
                for _ in range(20):
                    for x, label in zip(self.inputs, self.labels):
                        self.w += (label * (x @ self.w) <= 0) * label * x
    """),
    "a constructor that reads a file": ("Unit.train: weights self.w, no bias", """
        import numpy as np
        class Unit:
            def __init__(self, path):
                self.inputs, self.labels = np.load(path + ".npy")
                self.w = np.zeros(len(self.inputs[0]))
                self.epochs = 20
            def train(self):
                for _ in range(self.epochs):
                    for x, label in zip(self.inputs, self.labels):
                        self.w += (label * (x @ self.w) <= 0) * label * x
    """),
    "nine columns, a word and a function": ("train: weights w, no bias", """
        import numpy as np
        def train(X, y, mode, fire):
            w = np.zeros(9)
            for _ in range(20):
                for x, target in zip(X, y):
                    if mode == "online":
                        w = w + (target - fire(x @ w)) * x
    """),
}  # fmt: skip


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """So that a slow computer finds the same."""
    monkeypatch.setattr(locating, "SECONDS", 120)
    monkeypatch.setattr(program, "_NEIGHBOURS_SECONDS", 120)


@pytest.mark.parametrize(
    ("code", "setting"), [(IN_PLACE, "with a pocket"), (AVERAGED, "averaged"), (CACHED, "averaged")]
)
def test_a_right_pocket_or_average_is_recognised(tmp_path, code, setting):
    verdict = linviz.check(code.saved(tmp_path))
    assert (verdict.correct, verdict.settings.split(" · ")[1]) == (True, setting), verdict.message


@pytest.mark.parametrize(
    ("code", "right", "slip", "mistake", "line"),
    [
        (IN_PLACE, "= w.copy(), len(wrong)", "= w, len(wrong)", "wrong-pocket", 10),
        (POCKET, "len(wrong) < fewest", "len(wrong) > fewest", "wrong-pocket", 9),
        (POCKET, "return best_w", "return w", "wrong-pocket", 14),
        (AVERAGED, "total + w", "total - w", "wrong-average", 10),
        (AVERAGED, "total_b += b", "total_b = b", "wrong-average", 11),
        (CACHED, "w - lag", "w + lag", "wrong-average", 11),
        (UNSORTED, "", "", "unknown", 5),
    ],
)
def test_a_wrong_result_of_right_steps_is_located(tmp_path, code, right, slip, mistake, line):
    verdict = linviz.check(code.saved(tmp_path, right, slip))
    assert (verdict.correct, verdict.diagnosis, verdict.fix and verdict.fix.line) == (False, mistake, line), verdict


def test_every_learner_of_a_file_is_judged(tmp_path):
    verdict = linviz.check(TWO.saved(tmp_path))
    assert (verdict.correct, verdict.notes[0]) == (True, "No fault was found in logistic_regression either.")

    path = TWO.saved(tmp_path, "theta -=", "theta +=")
    verdict = linviz.check(path)
    assert (verdict.correct, verdict.family, verdict.fix.line) == (False, "logistic", 15)
    assert verdict.notes[0] == "This is in logistic_regression. No fault was found in train_perceptron."
    assert linviz.check(path, following="train_perceptron").correct


def test_logistic_regression_without_its_sigmoid_does_not_pass_as_least_squares(tmp_path):
    path = TWO.saved(tmp_path, "rate * X.T @ (chance - y)", "rate / 20 * X.T @ (X @ theta - y)")
    verdict = linviz.check(path, following="logistic_regression")
    assert (verdict.correct, verdict.family) == (False, "logistic")
    assert "(chance - y)" in verdict.fix.new


@pytest.mark.parametrize("name", WITHOUT_DATA)
def test_data_is_supplied_where_the_code_expects_it(tmp_path, name):
    following, text = WITHOUT_DATA[name]
    verdict = linviz.check(Right("", "", text).saved(tmp_path))
    assert (verdict.correct, verdict.following) == (True, f"Following {following}"), verdict.message


def test_a_script_without_its_file_is_still_held_to_centring(tmp_path):
    script = Right("", "", WITHOUT_DATA["a PCA script's missing file"][1])
    verdict = linviz.check(script.saved(tmp_path, "mean(axis=0)", "mean()"))
    assert (verdict.diagnosis, verdict.fix.line) == ("not-centred", 4)


def test_a_relative_import_finds_the_file_beside_it(tmp_path):
    (tmp_path / "settings.py").write_text("STEP = 0.25")
    path = PROGRAMS["class"].saved(tmp_path, "Unit().train", "from .settings import STEP\nUnit(STEP).train")
    assert "rate 0.25" in linviz.check(path).settings


def test_a_seed_taken_from_the_clock_gives_the_same_steps_every_time(tmp_path):
    start = "import random, time; random.seed(time.time()); w = np.array([random.random() for _ in X[0]])"
    path = POCKET.saved(tmp_path, "w = np.zeros(X.shape[1])", start)
    first, second = (linviz.check(path).recording.weights.tolist() for _ in range(2))
    assert first == second and any(first[0])


def test_stopping_for_want_of_progress_is_no_fault(tmp_path):
    patient = "patience = patience - 1\n        if patience < 0 or len(wrong) == 0:"
    code = Right("", "", POCKET.text.replace("updates=60", "updates=60, patience=3"))
    verdict = linviz.check(code.saved(tmp_path, "if len(wrong) == 0:", patient))
    assert (verdict.correct, verdict.fix) == (True, None)


FROM_ARGUMENTS = Right("", "", """
    import sys
    import numpy as np
    def main():
        table = np.loadtxt(sys.argv[1], delimiter=",")
        log, w = open(sys.argv[2], "w"), np.zeros(2)
        for _ in range(20):
            for *x, label in table:
                if label * (w @ x) <= 0:
                    w = w + label * np.array(x)
                    print(w, file=log)
    main()
""")  # fmt: skip


def test_a_script_that_takes_file_names_is_given_the_data_beside_it(tmp_path):
    path = FROM_ARGUMENTS.saved(tmp_path)
    assert linviz.check(path).correct is None
    (tmp_path / "points.csv").write_text("3,1,1\n1,3,-1\n4,3,1\n2,3,-1\n")
    verdict = linviz.check(path)
    assert (verdict.correct, verdict.data.X.tolist()) == (True, [[3, 1], [1, 3], [4, 3], [2, 3]])
    assert sorted(each.name for each in tmp_path.iterdir()) == ["homework.py", "points.csv"]


GRAM = Right("", "", """
    import numpy as np
    class Dual:
        def __init__(self, X, y):
            self.X, self.y, self.gram = X, y, X @ X.T
        def fit(self):
            alpha, b = np.zeros(len(self.y)), 0
            for _ in range(30):
                for i in range(len(self.y)):
                    if self.y[i] * (self.gram[i] @ (alpha * self.y) + b) <= 0:
                        alpha[i] += 1
                        b += self.y[i]
            self.w = np.zeros(2)
            for i in range(len(self.y)):
                self.w += alpha[i] * self.y[i] * self.X[i]
    Dual(np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])).fit()
""")  # fmt: skip


def test_probes_replace_a_gram_matrix_too_and_the_final_sum_is_not_taken_for_learning(tmp_path):
    assert linviz.check(GRAM.saved(tmp_path)).correct
    verdict = linviz.check(GRAM.saved(tmp_path, "alpha[i] += 1", "alpha[i] = 1"))
    assert (verdict.correct, verdict.fix.line) == (False, 10)


@pytest.mark.parametrize(("right", "line"), [("    return w\n", 9), ("    return theta\n", 16)])
def test_a_return_inside_the_loop_over_epochs_is_located(tmp_path, right, line):
    verdict = linviz.check(TWO.saved(tmp_path, right, "    " + right))
    assert (verdict.diagnosis, verdict.fix.line, verdict.fix.new + "\n") == ("stops-early", line, right)


def test_a_forgotten_bias_is_not_cured_by_drowning_it(tmp_path):
    verdict = linviz.check(PROGRAMS["class"].saved(tmp_path, "(np.dot(self.w, x) + self.b)", "np.dot(self.w, x)"))
    assert "(np.dot(self.w, x) + self.b)" in verdict.fix.new


LIMITED = Right("", "", """
    import numpy as np
    def perceptron(X, y):
        w, updates = np.zeros(X.shape[1]), 0
        for _ in range(50):
            for i in range(len(y)):
                if updates >= 6:
                    break
                if y[i] * (w @ X[i]) <= 0:
                    w += y[i] * X[i]
                    updates += 1
        return w
""")  # fmt: skip


@pytest.mark.parametrize("leaving", ["break", "continue", "return w"])
def test_a_limit_on_updates_is_a_setting(tmp_path, leaving):
    verdict = linviz.check(LIMITED.saved(tmp_path, "break", leaving))
    assert (verdict.correct, verdict.fix) == (True, None)


STARTS_OVER = """
    import numpy as np
    X = np.array([[1, 2.0, 1], [1, -1, 3], [1, 0.5, -2], [1, -3, -1], [1, 4, -0.5], [1, -2, 0.3]])
    y = np.array([1, 1, -1, -1, 1, -1])
    w, at = np.zeros(3), 0
    while at < len(X):
        if np.sign(X[at] @ w) != y[at]:
            w = w + y[at] * X[at]
            at = 0
        else:
            at += 1
"""
GIVEN_CENTRED = """
    import numpy as np
    def first_axis(mean_free):
        w = np.ones(mean_free.shape[1])
        for _ in range(50):
            w = mean_free.T @ (mean_free @ w)
            w = w / np.linalg.norm(w)
        return w
"""
MINI_BATCHES = """
    import numpy as np
    X = np.random.normal(size=(20, 2))
    y = (X[:, 0] > X[:, 1]) * 1
    def perceptron(X, y, rate):
        w = np.random.uniform(-1, 1, 2)
        for _ in range(5000):
            some = np.random.randint(0, len(y), 10)
            w -= rate * X[some].T @ ((X[some] @ w >= 0) - y[some])
        return w
    perceptron(X, y, 0.0001)
"""


@pytest.mark.parametrize(
    ("text", "allowed"), [(STARTS_OVER, {True}), (GIVEN_CENTRED, {True}), (MINI_BATCHES, {True, None})]
)
def test_unusual_right_code_is_not_called_wrong(tmp_path, monkeypatch, text, allowed):
    monkeypatch.setattr(locating, "SECONDS", 2)
    assert linviz.check(Right("", "", text).saved(tmp_path)).correct in allowed
