"""Predicting a point, the tables of results, sweeps over the data, and what a saved demo keeps of them."""

import zipfile

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import linviz
from linviz.data import Dataset
from linviz.data.generators import TargetLine
from linviz.document import END, Demo
from linviz.document.privacy import anonymous
from linviz.document.saving import open_demo, save_demo
from linviz.views import Look
from linviz.views.marks import Text

THREE = Demo(Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), linviz.Perceptron(), step=END)
TARGET = Demo(TargetLine(points=10).make(), linviz.Perceptron(order="random"), TargetLine(points=10))
FRUIT = "name,width,height,price,kind\nAda,3,3,1,pear\nBo,4,3,2,pear\nCy,1,1,3,fig\nEdwina,5,1,987654,\nGus,0,2,5,\n"


@pytest.fixture
def fruit(tmp_path):
    (tmp_path / "fruit.csv").write_text(FRUIT)
    data = linviz.load(tmp_path / "fruit.csv", label="kind", columns=["width", "height"], names="name")
    return Demo(data, linviz.SVM(), step=END)


def words(app):
    return [mark.text for mark in app.plot.figure.marks if isinstance(mark, Text)]


def copied(app):
    app.window.results.tables.panel.copy()
    app.settle()
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


def test_a_point_is_placed_dragged_typed_and_removed_without_touching_the_data(drive):
    app = drive(THREE)
    run = app.session.run
    app.press("P")
    bar = app.window.results.bar
    app.drag((3, 3), (1, 3))
    assert "w · x + b = 1 × 1 + 1 × 3 − 3 = 1" in words(app) and bar.field.text() == "1, 3"
    app.type(bar.field, "0.5, 2")
    assert "−0.5 < 0, so it is class −1" in words(app)
    app.press("P")
    assert not bar.isVisible() and app.session.look.point == "none" and app.session.run is run


@pytest.mark.parametrize(("typed", "why"), [("1, 2, 3", "needs 2 numbers"), ("1, two", "finite numbers")])
def test_a_typed_point_that_will_not_do_is_refused_beside_its_field(drive, typed, why):
    app = drive(THREE)
    app.press("P")
    point, bar = app.session.look.point, app.window.results.bar
    app.type(bar.field, typed)
    assert why in bar.error.text() and bar.error.isVisible() and app.session.look.point == point


def test_other_data_takes_the_point_away(drive):
    app = drive(THREE)
    app.press("P")
    app.window.sidebar.choose_data("blobs")
    app.settle()
    assert app.session.look.point == "none" and not app.window.results.bar.isVisible()


def test_rows_with_no_label_are_in_sight_listed_and_explained_at_a_click(drive, fruit):
    app = drive(fruit)
    app.press("P")
    app.drag((0.03, 2.03))
    assert app.session.look.point == (0, 2) and words(app)[-1].endswith("class fig")
    app.press("Ctrl+Shift+T")
    assert [(row[1], row[3]) for row in copied(app)] == [("Name", "Predicted"), ("Edwina", "pear"), ("Gus", "fig")]
    app.window.results.tables.panel.table.picked.emit(0)
    assert app.session.look.point == (5, 1) and app.plot.figure.viewport.box[1] > 5


def test_the_tables_of_pca_have_every_column_and_row_and_keep_names_as_text(drive):
    data = Dataset.of([[-4, -3], [4, 3], [-0.3, 0.4], [0.3, -0.4]], columns=["=1+1", "b"], row_names=list("dcba"))
    app = drive(Demo(data, linviz.PCA(start=(1, 0))))
    app.press("Ctrl+Shift+T")
    panel = app.window.results.tables.panel
    assert "No axis is finished" in panel.note.text()
    app.window.seek(-1)
    header, first, _ = copied(app)
    assert header[1:5] == ["w₁ loading", "w₁ correlation", "w₁ contribution %", "w₁ cos²"] and first[0] == "'=1+1"
    assert list(map(float, first[1:5])) == pytest.approx([0.8, (32 / 32.18) ** 0.5, 64, 32 / 32.18])
    panel.choose("Rows")
    panel.table.horizontalHeader().sectionClicked.emit(2)
    rows = copied(app)[1:]
    assert (rows[0][1], rows[-1][1]) == ("d", "c") and list(map(float, rows[-1][2:5])) == pytest.approx([5, 50, 1])


def test_the_axes_of_the_circle_are_chosen_above_it(drive):
    app = drive(Demo(linviz.load("iris"), linviz.PCA(components=3), step=END, look=Look(main="circle")))
    _, up = app.window.main_card._columns[1]
    up.activated.emit(2)
    app.settle()
    assert up.isVisible() and app.plot.figure.coordinates.y_label == "correlation with w₃ (1.7%)"


def test_a_saved_demo_keeps_the_point_and_the_unlabelled_rows_but_no_column_that_was_left_out(fruit, tmp_path):
    path = tmp_path / "demo.linviz"
    save_demo(Demo(fruit.data, fruit.algorithm, look=Look(point=(2, 2.5))), path)
    opened = open_demo(path)
    asked = opened.data.unlabelled
    assert opened.look.point == (2, 2.5) and asked.X.tolist() == [[5, 1], [0, 2]]
    assert (asked.numbers.tolist(), asked.row_names) == ([4, 5], ["Edwina", "Gus"])
    save_demo(anonymous(fruit), path)
    with zipfile.ZipFile(path) as archive:
        whole = b"".join(map(archive.read, archive.namelist()))
    assert not any(secret in whole for secret in (b"Edwina", b"price", b"987654", np.float64(987654).tobytes()))


def test_a_saved_demo_keeps_the_target_and_the_random_order(tmp_path):
    save_demo(TARGET, tmp_path / "demo.linviz")
    opened = open_demo(tmp_path / "demo.linviz")
    result = opened.algorithm.run(opened.data).result()
    assert "true_error" in result and result == TARGET.algorithm.run(TARGET.data).result()


def swept(drive, name, **fields):
    app = drive(TARGET)
    app.window.compare._turn_to("sweep", show=True)
    page = app.window.compare.sweep
    page.option.activated.emit(page.option.findData(name))
    for field, text in fields.items():
        page.fields[field].setText(text)
    page.start.click()
    app.settle()
    return app, page


def results(points, seeds):
    return [TARGET.algorithm.run(TargetLine(points=points, seed=seed).make()).result() for seed in range(seeds)]


def test_a_sweep_over_the_datas_seed_gives_the_mean_true_error_and_opens_any_of_its_runs(drive):
    app, page = swept(drive, "data seed", To="19")
    errors = [result["true_error"] for result in results(10, 20)]
    page.measure.activated.emit(page.measure.findData("True error"))
    assert page.summary.text().startswith(f"Mean {np.mean(errors):.3g},")
    page._open_rank(1)
    app.settle()
    assert app.session.demo.generator.seed == np.argmax(errors) and page.view.lit
    assert f"true error {100 * max(errors):.3g}%" in words(app)


def test_a_sweep_over_the_size_averages_over_seeds(drive):
    _, page = swept(drive, "data size", To="40", Runs="3", Seeds="4")
    means = [np.mean([result["updates"] for result in results(points, 4)]) for points in (10, 20, 40)]
    assert page.view.means.tolist() == means
    page._copy()
    lines = QApplication.clipboard().text().splitlines()
    assert lines[0].startswith("points\tdata seed\tCorrections") and lines[-1].startswith("40\t3\t")


def test_too_many_sizes_and_seeds_are_refused(drive):
    _, page = swept(drive, "data size", Seeds="500")
    assert page.error.text() == "7 sizes with 500 seeds each make 3,500 runs, and the limit is 2,000."
