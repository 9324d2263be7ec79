"""Right learners, in the shapes in which students write them. Each comes with its family and what must be followed."""

import json
import textwrap
from typing import NamedTuple


class Right(NamedTuple):
    family: str
    following: str
    text: str
    suffix: str = ".py"

    def saved(self, folder, old="", new=""):
        """With a slip, if `old` is given: it must stand once in the text."""
        text = textwrap.dedent(self.text).lstrip("\n")
        assert not old or text.count(old) == 1
        text = text.replace(old, new) if old else text
        if self.suffix == ".ipynb":
            cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in text.split("---\n")]
            text = json.dumps({"cells": [{"cell_type": "markdown", "source": "# Week 3"}, *cells]})
        (path := folder / f"homework{self.suffix}").write_text(text, encoding="utf-8")
        return path


PROGRAMS = {
    "class": Right("perceptron", "Unit.train: weights self.w, bias self.b", """
        import numpy as np

        class Unit:
            def __init__(self, step=0.5):
                self.step = step

            def margin(self, x, t):
                return t * (np.dot(self.w, x) + self.b)

            def train(self, xs, ts):
                self.w, self.b = np.zeros(len(xs[0])), 0.0
                for sweep in range(30):
                    for x, t in zip(xs, ts):
                        if self.margin(x, t) <= 0:
                            self.w = self.w + self.step * t * x
                            self.b = self.b + self.step * t

        cloud = np.array([[2., 3], [1, -2], [-2, 2], [-3, -1], [4, 1], [0, 4]])
        Unit().train(cloud, np.array([1, 1, -1, -1, 1, -1]))
    """),
    "three numbers": Right("perceptron", "the code at line 3: weights w1, w2, bias b", """
        truth = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1)]
        w1, w2, b, slips = 0.3, -0.2, 0.1, 0
        for lap in range(12):
            for p, q, wanted in truth:
                got = 1 if w1 * p + w2 * q + b > 0 else 0
                w1 += 0.25 * (wanted - got) * p
                w2 += 0.25 * (wanted - got) * q
                b += 0.25 * (wanted - got)
                slips += got != wanted
        input("Done?")
    """),
    "lists, with words for labels": Right("perceptron", "teach: weights weights, bias first", """
        ROWS = [[1.5, 0.2, "small"], [4.1, 1.3, "big"], [1.2, 0.4, "small"], [5.0, 1.9, "big"], [3.9, 1.0, "big"]]

        def fires(row, weights):
            total = weights[0]
            for k in range(len(row) - 1):
                total += weights[k + 1] * row[k]
            return int(total >= 0)

        def teach(rows):
            weights = [0.0] * len(rows[0])
            for _ in range(40):
                for row in rows:
                    miss = int(row[-1] == "big") - fires(row, weights)
                    weights[0] += 0.1 * miss
                    for k in range(len(row) - 1):
                        weights[k + 1] += 0.1 * miss * row[k]
            return weights

        if __name__ == "__main__":
            print(teach(ROWS))
    """),
    "points in columns": Right("perceptron", "fit: weights theta, bias offset", """
        import numpy as np

        def fit(data, labels, T=20):
            theta, offset = np.zeros((len(data), 1)), 0
            for _ in range(T):
                for k in range(data.shape[1]):
                    x, y = data[:, [k]], labels[0, k]
                    if y * (theta.T @ x + offset) <= 0:
                        theta, offset = theta + y * x, offset + y
            return theta, offset
    """),
    "a threshold": Right("perceptron", "learn: weights w, threshold threshold", """
        import numpy as np

        def learn(X, y):
            w, threshold = np.zeros(X.shape[1]), 0
            while True:
                wrong = np.flatnonzero(np.where(X @ w > threshold, 1, -1) != y)
                if len(wrong) == 0:
                    return w, threshold
                k = np.random.choice(wrong)
                w += y[k] * X[k]
                threshold -= y[k]
    """),
    "pocket": Right("perceptron", "pocket: weights w, bias first", """
        import numpy as np

        def pocket(X, y, updates=60):
            X = np.hstack([np.ones((len(X), 1)), X])
            w = np.zeros(X.shape[1])
            best_w, fewest = w.copy(), len(X)
            for _ in range(updates):
                wrong = np.where(np.sign(X @ w) != y)[0]
                if len(wrong) < fewest:
                    best_w, fewest = w.copy(), len(wrong)
                if len(wrong) == 0:
                    break
                w = w + y[wrong[0]] * X[wrong[0]]
            return best_w
    """),
    "averaged, an epoch to a call": Right("perceptron", "one_pass: weights w, bias b", """
        import numpy as np

        def one_pass(X, y, w, b, total):
            for k in range(len(X)):
                if y[k] * (X[k] @ w + b) <= 0:
                    w, b = w + y[k] * X[k], b + y[k]
                total += w
            return w, b

        def train(X, y, epochs):
            w, b, total = np.zeros(2), 0, np.zeros(2)
            for epoch in range(epochs):
                w, b = one_pass(X, y, w, b, total)
            return total / epochs / len(X)

        train(np.array([[3, 3], [4, 3], [1, 1], [0, 2]]), np.array([1, 1, -1, -1]), 20)
    """),
    "dual": Right("perceptron", "dual: dual weights alpha, bias b", """
        import numpy as np

        def dual(X, y):
            gram, alpha, b = X @ X.T, np.zeros(len(X)), 0
            for _ in range(50):
                for i in range(len(X)):
                    if y[i] * ((alpha * y) @ gram[i] + b) <= 0:
                        alpha[i] += 1
                        b += y[i]
            return alpha, b

        dual(np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1]))
    """),
    "margin": Right("perceptron", "fit: weights w, no bias", """
        import numpy as np

        def fit(X, y, margin=2.5):
            w = np.zeros(X.shape[1])
            for _ in range(30):
                for x, label in zip(X, y):
                    if label * (w @ x) < margin:
                        w += 0.5 * label * x
            return w
    """),
    "a missing file": Right("least-squares", "Adaline.fit: weights self.w_, bias first", """
        import numpy as np
        import matplotlib.pyplot as plt

        class Adaline:
            def fit(self, X, y):
                self.w_ = np.zeros(1 + X.shape[1])
                figure, (left, middle, right) = plt.subplots(1, 3)
                for _ in range(15):
                    errors = y - (X @ self.w_[1:] + self.w_[0])
                    self.w_[1:] += 0.002 * X.T.dot(errors)
                    self.w_[0] += 0.002 * errors.sum()
                    left.plot(errors)
                    plt.pause(5)

        table = np.loadtxt("D:/week2/flowers.txt")
        Adaline().fit(table[:, :2], table[:, 2])
    """),
    "regression": Right("least-squares", "the code at line 5: weights m, bias c", """
        import numpy as np
        hours = np.array([1, 2, 3, 4, 5, 6.5])
        marks = np.array([2.1, 3.9, 6.2, 7.8, 10.1, 13])
        m = c = 0
        for step in range(300):
            guess = m * hours + c
            m = m - 0.01 * np.mean((guess - marks) * hours)
            c = c - 0.01 * np.mean(guess - marks)
    """),
    "mini-batches": Right("logistic", "sgd: weights w, bias b", """
        import numpy as np

        def squash(z):
            return 1 / (1 + np.exp(-z))

        def sgd(X, y, lr=0.1, size=16):
            w, b = np.random.randn(X.shape[1]) / 100, 0.0
            for epoch in range(20):
                order = np.random.permutation(len(X))
                for first in range(0, len(X), size):
                    batch = order[first : first + size]
                    error = squash(X[batch] @ w + b) - y[batch]
                    w -= lr * (X[batch].T @ error / len(batch) + 0.01 * w)
                    b -= lr * error.mean()
            return w, b

        X = np.random.randn(100, 3)
        sgd(X, (X @ [1, -2, 0.5] > 0.3).astype(int))
    """),
    "hinge": Right("hinge", "svm: weights w, bias b", """
        import numpy as np

        def svm(X, y, rate=0.05, penalty=0.02):
            w, b = np.zeros(X.shape[1]), 0
            for epoch in range(25):
                for k, x in enumerate(X):
                    w = w - rate * penalty * w + rate * y[k] * x * (inside := y[k] * (w @ x + b) < 1)
                    b += rate * y[k] * inside
            return w, b
    """),
    "notebook": Right("pca", "top_axis: axis v", """
        %matplotlib inline
        import numpy as np
        !pip install nothing
        ---
        points = np.random.randn(60, 3) * [4, 2, 1] + [5, -3, 8]
        ---
        this cell is not Python
        ---
        plot(a_lost_name)
        ---
        def top_axis(points):
            points = points - points.mean(axis=0)

            def gradient(v):
                return points.T @ (points @ v) / len(points)

            v = np.ones(points.shape[1])
            for _ in range(200):
                v = v + 0.05 * gradient(v)
                v = v / np.linalg.norm(v)
            return v
        ---
        top_axis(points)
    """, ".ipynb"),
    "covariance, deflated": Right("pca", "power: axis v", """
        import numpy as np

        def power(C):
            v = np.ones(len(C))
            for _ in range(300):
                v = C @ v
                v /= np.linalg.norm(v)
            return v

        def axes(C, k):
            found = []
            for _ in range(k):
                v = power(C)
                found.append(v)
                C = C - (v @ C @ v) * np.outer(v, v)
            return np.array(found)
    """),
    "eigh": Right("pca", "Reducer.fit: the scores that its class gives", """
        import numpy as np

        class Reducer:
            def __init__(self, k):
                self.k = k

            def fit(self, X):
                self.centre = X.mean(axis=0)
                values, vectors = np.linalg.eigh(np.cov(X, rowvar=False))
                order = np.argsort(values)[::-1]
                self.axes = vectors[:, order[: self.k]]

            def transform(self, X):
                return (X - self.centre) @ self.axes
    """),
    "svd script": Right("pca", "the code at line 4: scores scores", """
        import numpy as np
        raw = np.random.rand(30, 4) * [9, 5, 2, 1]
        centred = raw - raw.mean(axis=0)
        U, S, Vt = np.linalg.svd(centred)
        scores = centred @ Vt[:2].T
        np.savetxt("scores.txt", scores)
    """),
}  # fmt: skip

# A program, a right piece of it, the slip, and the mistake's name.
SLIPS = [
    ("class", "t * (np.dot(self.w, x) + self.b)", "t * np.dot(self.w, x) + self.b", "unknown"),
    ("class", "<= 0", "< 0", "strict-inequality"),
    ("class", "self.b + self.step", "self.b - self.step", "wrong-sign"),
    ("three numbers", "w2 +=", "w2 =", "unknown"),
    ("lists, with words for labels", "miss * row[k]", "miss * row[0]", "unknown"),
    ("points in columns", "range(data.shape[1])", "range(1, data.shape[1])", "unknown"),
    ("pocket", "len(wrong) == 0", "len(wrong) != 0", None),
    ("a missing file", "y - (X @", "y + (X @", "unknown"),
    ("regression", "(guess - marks) * hours)", "(guess - marks))", "unknown"),
    ("mini-batches", "np.exp(-z)", "np.exp(z)", None),
    ("notebook", "points.mean(axis=0)", "points.mean()", "not-centred"),
    ("covariance, deflated", "C = C - ", "C = C + ", "unknown"),
    ("eigh", "[::-1]", "", "unknown"),
    ("svd script", "Vt[:2].T", "Vt[:, :2]", "unknown"),
]
