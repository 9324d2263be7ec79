"""Every rule's headline, in every part of a step, is held to the marks of that same frame.

A headline that is not listed here fails, so a new one must say what it claims.
"""

import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path as Polygon

from linviz import Dataset, replay
from linviz.algorithms import ALGORITHMS, named
from linviz.data.builtin import builtin, dozen
from linviz.data.generators import Rings, Xor
from linviz.document import Demo
from linviz.document.staging import final_stage
from linviz.narration import narrator
from linviz.views import Look, Viewport
from linviz.views import marks as kinds

TIMES = (0.1, 0.25, 0.5, 0.6, 0.9, 1)


class Frame:
    def __init__(self, stage, step, t):
        self.run, self.view, self.moment = stage.run, stage.views["main"], stage.moment(step, t)
        self.viewport = Viewport(self.view.coordinates(self.moment, 1.5).box, 600, 400)
        self.marks, self.story = self.view.marks(self.moment, self.viewport), self.moment.story(self.run)
        self.rule, self.data, self.earlier = self.run.algorithm, self.view.data, lambda: Frame(stage, step, 0.1)

    def path(self, label):
        paths = [mark.xy for mark in self.marks if isinstance(mark, kinds.Path) and mark.label == label]
        return next((xy for xy in paths if len(xy)), None)

    def place(self, number):
        """Of a point, which must be the ringed one."""
        xy = self.view.positions(self.moment)[self.data.row_of(int(number))]
        assert (
            any(isinstance(m, kinds.Rings) and np.isclose(m.xy, xy).all(axis=1).any() for m in self.marks)
            or self.moment.ended
        )
        return xy

    def label(self, row):
        stepper, state = self.run.stepper, self.moment.state
        code = self.data.codes[row]
        return stepper.code_words[code, state.epoch - 1] if hasattr(stepper, "code_words") else 2 * code - 1

    def clearance(self, row):
        """How far the point is on its own side of the drawn line, which the arrow w faces."""
        xy, line = self.view.positions(self.moment)[row], self.path("boundary")
        w = next((m for m in self.marks if isinstance(m, kinds.Arrow) and m.text == "w"), None)
        if w is None:  # a curve, or no line at all
            shades = [m for m in self.marks if isinstance(m, kinds.Path) and m.fill == 0.09 and len(m.xy)]
            sides = [2 * shade.colour - 1 for shade in shades if inside(shade.xy, xy)]
            return self.label(row) * sum(sides)
        if line is None:  # it is out of sight
            return self.label(row) * self.view.learners(self.moment)[1].scores(xy[None])[0, 0]
        way = np.subtract(w.tip, w.tail)
        assert abs(way @ (line[1] - line[0])) < 1e-6 * np.linalg.norm(way) * np.linalg.norm(line[1] - line[0])
        return round(self.label(row) * (xy - line[0]) @ way / np.linalg.norm(way), 9)

    def side(self, number):
        self.place(number)
        return np.sign(self.clearance(self.data.row_of(int(number))))

    def in_margin(self, number):
        band = next(mark for mark in self.marks if isinstance(mark, kinds.Path) and mark.fill == 0.12)
        xy = self.place(number)
        return any(inside(band.xy, xy + nudge) for nudge in 1e-7 * np.vstack([np.eye(2), -np.eye(2)]))

    def failing(self):
        return sum(self.clearance(row) <= 0 for row in range(len(self.data.X)))

    def flagged(self, number=None):
        points = next(mark for mark in self.marks if isinstance(mark, kinds.Points) and mark.flag_label)
        flagged = np.ones(len(points.xy), bool) if points.flagged is None else points.flagged
        return flagged.sum() if number is None else flagged[self.data.row_of(int(number))]

    def changes(self):
        return not np.array_equal(self.moment.before.weights, self.moment.state.weights)

    def off_exact(self):
        return degrees(self.path("axis"), self.path("exact answer"))

    def turn(self):
        after = self.view.axes @ self.moment.state.weights
        return degrees(self.earlier().path("axis"), np.array([0 * after, after]))

    def criterion_change(self):
        return self.moment.state.criterion - self.moment.before.criterion


def inside(rings, xy):
    pieces = np.split(rings, np.flatnonzero(np.isnan(rings[:, 0])))
    return (
        sum(Polygon(ring).contains_point(xy) for piece in pieces if len(ring := piece[~np.isnan(piece[:, 0])]) > 2) % 2
    )


def degrees(first, second):
    (a, b), (c, d) = first[1] - first[0], second[1] - second[0]
    return np.degrees(np.arctan2(abs(a * d - b * c), abs(a * c + b * d)))


def about(text):
    return pytest.approx(
        float(text.replace("×10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))), rel=0.01, abs=1e-5
    )


def lineless(frame):
    return frame.path("boundary") is None


LINE = "(?:line|boundary)"
CLAIMS = {
    r"Point (\d+) is (?:still )?on the wrong side": lambda f, n: f.side(n) < 0,
    r"Point (\d+) is misclassified": lambda f, n: (
        lineless(f) and f.moment.shown.weights[0] * f.label(f.moment.state.sample) < 0
    ),
    r"Point (\d+) is not yet classified": lambda f, n: lineless(f) and not f.moment.shown.weights.any(),
    rf"Point (\d+) is (?:now )?on the {LINE}": lambda f, n: f.side(n) == 0,
    r"Point (\d+) is (?:now |still )?in the margin": lambda f, n: f.side(n) > 0 and f.in_margin(n),
    r"Point (\d+) is clear of the margin": lambda f, n: f.side(n) > 0 and not f.in_margin(n),
    rf"The {LINE} swung past point (\d+)": lambda f, n: f.earlier().side(n) < 0 < f.side(n),
    rf"The {LINE} moved off point (\d+)": lambda f, n: f.earlier().side(n) == 0 < f.side(n),
    rf"Point (\d+) gives a (?:first|new) {LINE}": lambda f, n: lineless(f.earlier()) and f.side(n) > 0,
    rf"Point (\d+) leaves (?:no {LINE}|only a bias)": lambda f, n: lineless(f),
    rf"Point (\d+) pulls on the (?:{LINE}|weights)": lambda f, n: (
        f.place(n).size and f.changes() and 0 < f.moment.moved < 1
    ),
    r"Point (\d+) changes nothing": lambda f, n: not f.changes(),
    r"A new best: (\d+) errors?": lambda f, n: f.flagged() == int(n) < f.earlier().flagged(),
    r"(?:Now )?(\d+) points? fails? the test": lambda f, n: f.failing() == int(n),
    r"Now every point passes": lambda f: f.failing() == 0,
    r"Their sum is added": lambda f: 0 < f.moment.moved < 1,
    r"(?:Now p|P)oint (\d+) (?:loses to|ties with) a rival": lambda f, n: f.flagged(n),
    r"Now point (\d+) beats every rival": lambda f, n: not f.flagged(n),
    r"Point (\d+) moves two classes": lambda f, n: f.changes(),
    r"The pocket's weights take over": lambda f: f.moment.ended and f.moment.state.gave_up,
    r"Downhill: L falls by (\S+)": lambda f, by: -f.criterion_change() == about(by),
    r"Overshot: L rises by (\S+)": lambda f, by: f.criterion_change() == about(by),
    r"The last step downhill": lambda f: f.moment.t < 1 and f.moment.state.outcome,
    r"The bottom is reached": lambda f: (
        f.path("exact optimum") is None or np.allclose(f.path("boundary"), f.path("exact optimum"), atol=1e-4)
    ),
    r"All are right, yet w moves on": lambda f: not f.flagged() and f.changes(),
    r"α\S+ and α\S+ move": lambda f: f.moment.t < 1,
    r"α\S+ and α\S+ have moved": lambda f: f.moment.t == 1,
    r"(?:The axis|Point \d+) (?:turns|leaps)(?: it)? (\S+)°(?: uphill)?": lambda f, by: f.turn() == about(by),
    r"Axis \d is found": lambda f: f.off_exact() <= max(0.11, f.rule.close_enough),
    r"Axis \d stops (\S+)° off": lambda f, by: f.off_exact() == pytest.approx(about(by).expected, rel=0.01, abs=0.11),
    r"The cloud slides to the origin": lambda f: f.moment.state.event == "centre",
    r"The columns are standardised": lambda f: f.rule.standardise and f.moment.state.event == "centre",
    r"Axis \d is taken out of the data": lambda f: any("before deflation" in getattr(m, "labels", ()) for m in f.marks),
    r"There is no boundary yet": lineless,
    r"A first guess at the boundary": lambda f: not lineless(f),
    r"The boundary follows": lambda f: not lineless(f),
    r"Find each class's centre": lambda f: f.moment.t < 1 or sum(isinstance(m, kinds.Rings) for m in f.marks) == 2,
    r"Both classes share one shape": lambda f: f.moment.state.event == "covariance",
    r"(?:Member \d|The combiner) is done": lambda f: f.moment.state.inner.outcome == "converged",
    r"(?:Member \d|The combiner) uses its pocket": lambda f: f.moment.state.inner.gave_up,
    r"Member (\d) of \d begins": lambda f, n: f.moment.state.epoch == int(n),
    r"The answers become the inputs|Count each class": lambda f: f.moment.state.event in ("begin", "priors"),
    r"The boundary is worked out": lambda f: f.moment.t < 1,
}
CASES = [(name, {}, None) for name in ALGORITHMS] + [
    ("perceptron", {}, dozen()),
    ("perceptron", {"margin": 9}, dozen()),
    ("perceptron", {"bias": False, "start": (0, -1, 1), "max_epochs": 3}, dozen()),
    ("perceptron", {"max_epochs": 3}, Xor().make()),
    ("perceptron", {"ties": "positive", "max_epochs": 3}, Xor().make()),
    ("perceptron", {"lift": True, "max_epochs": 3}, Rings(points=20).make()),
    ("dual", {"kernel": "rbf"}, Rings(points=20).make()),
    ("batch", {}, dozen()),
    ("kesler", {"max_epochs": 1}, None),
    ("least-squares", {"rate": 0.002, "max_steps": 5}, None),
    ("pca", {"max_steps": 4}, None),
    ("pca", {"standardise": True}, None),
    ("pocket", {"max_epochs": 3}, Xor().make()),
    ("svm", {"kernel": "rbf"}, Rings(points=20).make()),
    ("logistic", {}, dozen()),
    ("oja", {"max_epochs": 1}, Dataset.of(np.random.default_rng(2).integers(-4, 5, (9, 2)))),
    ("kesler", {"bias": False, "max_epochs": 2}, Dataset.of([[0, 0], [1, 2], [-2, 1]], [0, 1, 2])),
]


@pytest.mark.parametrize(("name", "options", "data"), CASES)
def test_the_headline_is_true_of_the_frame(name, options, data):
    rule = named(name).changed(options)
    stage = final_stage(Demo(data or rule.example.make(), rule, look=Look(main="data")))
    last, starts = stage.run.known, [stage.run.epoch_start(epoch) for epoch in (2, 3, 4)]
    steps = {*range(1, 25), last - 1, last, *(start + off for start in starts for off in (-2, -1, 0, 1))}
    for step in sorted(step for step in steps if 0 < step <= last):
        for frame in (Frame(stage, step, t) for t in TIMES):
            headline = frame.story.headline
            found = [(claim, match) for words, claim in CLAIMS.items() if (match := re.fullmatch(words, headline))]
            assert len(found) == 1, f"what does “{headline}” claim?"
            assert found[0][0](frame, *found[0][1].groups()), (headline, step, frame.moment.t)
            if counted := re.search(r"(\d+) of \d+ misclassified", frame.story.status):
                assert frame.flagged() == int(counted[1]), (frame.story.status, step, frame.moment.t)


def test_recorded_steps_that_leave_a_point_on_the_line_say_so():
    run = replay([[0, 0, 0], [1, 1, 0]], [[1, 0], [-1, 0], [-3, 1]], [1, -1, -1])
    assert narrator(run).ending(run[-1]).text.endswith("no row is on the wrong side, but row 2 lies on the boundary.")


def test_a_correction_shows_its_mistake_and_then_its_change():
    stage = final_stage(Demo(dozen(), named("perceptron")))
    first, second = Frame(stage, 2, 0.25), Frame(stage, 2, 1)
    assert (first.story.headline, first.story.line) == ("Point 7 is on the wrong side", "test")
    assert first.story.formula[0][:2] == ("y₇ (w · x₇ + b)", "= (+1) ((3, 1) · (−2, 2) + 1) = −3 ≤ 0")
    assert (second.story.headline, second.story.detail) == (
        "The line swung past point 7",
        "Its score rose from −3 to 6.",
    )
    assert first.path("before") is None and np.array_equal(second.path("before"), first.path("boundary"))
    (swept,) = (mark.xy for mark in second.marks if isinstance(mark, kinds.Path) and mark.colour == "cause")
    changed = [first.clearance(row) * second.clearance(row) < 0 for row in range(12)]
    assert [inside(swept, xy) for xy in dozen().X] == changed and any(changed)


def arrows(frame):
    return {mark.text: np.r_[mark.tail, mark.tip].tolist() for mark in frame.marks if isinstance(mark, kinds.Arrow)}


def asides(frame):
    return [mark.text for mark in frame.marks if isinstance(mark, kinds.Aside)]


def test_the_points_own_vector_slides_to_the_tip_of_w():
    stage = final_stage(Demo(dozen(), named("perceptron")))
    own = arrows(Frame(stage, 2, 0.25))["x₇"]
    assert own[:2] == [0, 0] and own[2] == -own[3] and -2 < own[2] < -1.5  # it stops at the ring
    assert 0 < arrows(Frame(stage, 2, 0.4))["+η y₇ x₇"][0] < 3
    drawn = arrows(Frame(stage, 2, 1))
    assert (drawn["old w"], drawn["+η y₇ x₇"], drawn["w"]) == ([0, 0, 3, 1], [3, 1, 1, 3], [0, 0, 1, 3])


@pytest.mark.parametrize(
    ("rate", "words", "scale"), [(9, "arrows shrunk to 1/10", 0.1), (0.01, "arrows enlarged 30 times", 30)]
)
def test_arrows_that_are_not_to_scale_say_so(rate, words, scale):
    frame = Frame(final_stage(Demo(dozen(), named("perceptron").changed({"rate": rate}))), 2, 1)
    assert asides(frame) == [words] and arrows(frame)["w"] == pytest.approx([0, 0, rate * scale, 3 * rate * scale])


def test_far_from_the_origin_w_stands_on_the_line_and_says_so():
    far = replace(dozen(), X=dozen().X + 100)
    frame = Frame(final_stage(Demo(far, named("perceptron").changed({"start": (-100, 1, 0), "max_epochs": 1}))), 0, 1)
    assert asides(frame) == ["arrows not to scale"] and arrows(frame)["w"][0] == pytest.approx(100)


def test_every_correction_of_the_first_perceptron_can_be_seen():
    stage = final_stage(Demo(dozen(), named("perceptron")))
    assert stage.run.outcome == "converged" and 4 < stage.run.known < 10 and not (dozen().X % 1).any()
    for step in range(2, stage.run.known + 1):
        frame = Frame(stage, step, 1)
        assert degrees(frame.path("before"), frame.path("boundary")) > 15 and not asides(frame)
        assert arrows(frame)["w"] == [0, 0, *stage.run[step].weights[1:]]


@pytest.mark.parametrize("name", ["pca", "power"])
@pytest.mark.parametrize("data", [named("pca").example.make(), builtin("iris")], ids=["example", "iris"])
def test_a_finished_axis_shows_that_it_is_an_eigenvector(name, data):
    stage = final_stage(Demo(data, named(name)))
    variances, axes = np.linalg.eigh(np.cov(data.X.T, ddof=0))
    for number, step in enumerate([stage.run.epoch_start(2) - 1, stage.run.known], 1):
        story, write = stage.moment(step).story(stage.run), Look().write
        axis = axes[:, -number] * np.sign(axes[:, -number] @ stage.run[step].weights)
        assert story.formula[0][:2] == (f"C w{'₁₂'[number - 1]}", "= λ{0} w{0}".format("₁₂"[number - 1]))
        product = f"{write(variances[-number])} {write.vector(axis)}"
        assert story.formula[1].right == f"= {write.vector(variances[-number] * axis)} = {product}"
        assert "×10" not in repr(story)
