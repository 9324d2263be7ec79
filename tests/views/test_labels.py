"""Labels never cover each other or a point."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from linviz import PCA, SVM, Dual, Perceptron
from linviz.data import Dataset
from linviz.data.builtin import dozen
from linviz.document import END, Demo
from linviz.document.staging import final_stage
from linviz.ui.drawing.canvas import Canvas
from linviz.ui.drawing.figure import Figure
from linviz.ui.drawing.labels import places
from linviz.ui.drawing.theme import Theme
from linviz.views import Look
from linviz.views.marks import Text


def placed(stage, step, t=1, size=(660, 400)):
    """The labels, and the pixels of the points."""
    view, moment = stage.views["main"], stage.moment(step, t)
    figure = Figure.of(view, moment, QRectF(0, 0, *size))
    canvas = Canvas(QPainter(), Theme(), figure.area, figure.viewport.box)
    found = list(places(canvas, figure.marks))
    assert all(figure.area.contains(place.rect) for place in found)
    return found, canvas.pixels(view.positions(moment))


@pytest.mark.parametrize("size", [(660, 400), (370, 340)], ids=["window", "presenter"])
@pytest.mark.parametrize(
    "demo", [Demo(dozen(), Perceptron()), *map(Demo.example, [Perceptron(), Dual(), SVM(), PCA()])]
)
def test_no_label_covers_a_point_or_another_label(qapp, demo, size):
    stage = final_stage(demo)
    for step, t in [(step, t) for step in range(2, 12) for t in (0.25, 0.4, 0.7, 1)] + [(END, 1)]:
        labels, points = placed(stage, step, t, size)
        for first, second in combinations(labels, 2):
            assert not first.rect.intersects(second.rect), (first.label.text, second.label.text, step, t)
        for label, rect, *_ in labels:
            assert not any(rect.adjusted(-4, -4, 4, 4).contains(*xy) for xy in points), (label.text, step, t)


def test_each_of_a_few_points_has_its_number_nearer_to_it_than_to_any_other(qapp):
    stage = final_stage(Demo(dozen(), Perceptron()))
    for step in range(stage.run.known + 1):
        labels, points = placed(stage, step)
        numbers = {
            label.text: (rect.center().x(), rect.center().y()) for label, rect, *_ in labels if label.text.isdigit()
        }
        assert {text: ((points - xy) ** 2).sum(axis=1).argmin() + 1 for text, xy in numbers.items()} == {
            str(number): number for number in range(1, 13)
        }


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
def test_every_alpha_of_the_example_finds_a_place(qapp, kernel):
    stage = final_stage(Demo.example(Dual(kernel=kernel)))
    shown = [float(label.text[4:]) for label, *_ in placed(stage, END)[0] if label.text.startswith("α")]
    assert sorted(shown) == sorted(filter(None, stage.run.result()["alphas"]))


@pytest.mark.parametrize(("rows", "size"), [(40, (660, 400)), (60, (400, 330)), (2000, (820, 520))])
def test_rows_names_cover_nothing_and_the_hidden_ones_are_counted(qapp, rows, size):
    names = [f"{('Wm', 'Ølé', 'Жук', '北京', 'illi')[row % 5]} {row}" for row in range(rows)]
    data = Dataset.of(np.random.default_rng(0).normal(size=(rows, 4)) * (3, 2, 1, 1), row_names=names)
    stage = final_stage(Demo(data, PCA(), look=Look(main="biplot", row=3)))
    labels, points = placed(stage, END, size=size)
    figure = Figure.of(stage.views["main"], stage.moment(END), QRectF(0, 0, *size))
    canvas = Canvas(QPainter(), Theme(), figure.area, figure.viewport.box)
    rects = [place.rect for place in labels] + [canvas.rect_of(m) for m in figure.marks if isinstance(m, Text)]
    assert not any(first.intersects(second) for first, second in combinations(rects, 2))
    shown = [place.rect for place in labels if place.label.text in names]
    assert len(shown) > 20 and not any(rect.contains(*xy) for rect in shown for xy in points.tolist())
    texts = [place.label.text for place in labels]
    assert set(data.columns) <= set(texts)
    hidden = [text for text in texts if text.endswith("hidden")]
    assert hidden == ([] if rows == 40 else [f"{rows - len(shown):,} names hidden"])


def test_a_narrow_plots_legend_takes_a_second_row_and_loses_nothing(qapp):
    stage, image = final_stage(Demo(dozen(), Perceptron())), QImage(350, 340, QImage.Format.Format_RGB32)
    figure = Figure.of(stage.views["main"], stage.moment(2), QRectF(image.rect()))
    with QPainter(image) as painter, patch.object(Canvas, "text", autospec=True, side_effect=Canvas.text) as drawn:
        figure.paint_surround(painter, Theme())
    written = {call.args[2] for call in drawn.call_args_list}
    assert {"class −1", "misclassified", "before", "boundary"} < written and "…" not in written


def test_the_legend_lists_no_line_that_is_not_there(qapp):
    stage, image = final_stage(Demo(dozen(), Perceptron())), QImage(660, 400, QImage.Format.Format_RGB32)
    for step, t, lines in [(0, 1, []), (1, 1, ["boundary"]), (2, 0.2, ["boundary"]), (2, 1, ["boundary", "before"])]:
        figure = Figure.of(stage.views["main"], stage.moment(step, t), QRectF(image.rect()))
        with QPainter(image) as painter, patch.object(Canvas, "text", autospec=True, side_effect=Canvas.text) as drawn:
            figure.paint_surround(painter, Theme())
        assert [call.args[2] for call in drawn.call_args_list if call.args[2] in ("boundary", "before")] == lines


@pytest.mark.parametrize(("view", "rule"), [("3d", PCA()), ("covariance", PCA()), ("gram", Dual(max_epochs=1))])
@pytest.mark.parametrize("span", [1e-2, 1e-9])
def test_however_far_it_is_zoomed_only_the_numbers_in_sight_are_made(qapp, view, rule, span):
    data = Dataset.of(np.random.default_rng(0).normal(size=(30, 12)), np.arange(30) % 2)
    stage = final_stage(Demo(data, rule, look=Look(main=view)))
    whole = Figure.of(stage.views["main"], stage.moment(END), rect := QRectF(0, 0, 660, 400))
    middle = (whole.marks[0].starts[0] + whole.marks[0].ends[0]) / 2 if view == "3d" else (-2.0, 0.5)
    zoom = np.repeat((3.5, -3.5) if view == "gram" else middle, 2) + span * np.array([-1, 1, -1, 1])
    figure = Figure.of(stage.views["main"], stage.moment(END), rect, tuple(zoom))
    assert sum(isinstance(mark, Text) for mark in figure.marks) < 30
