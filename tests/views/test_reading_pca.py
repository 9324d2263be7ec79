"""The biplot, the circle, the table, the covariance and the principal plane, against the SVD."""

from dataclasses import replace

import numpy as np
import pytest

from linviz import PCA
from linviz.data import Dataset
from linviz.data.builtin import builtin
from linviz.numerics.contributions import column_figures, row_figures
from linviz.views.marks import Arrow, Path, Points
from tests.views.shown import Frames

IRIS = builtin("iris")
AS_IN_R = PCA(standardise=True, divisor="m-1", components=4)
SCALED = (IRIS.X - IRIS.X.mean(axis=0)) / IRIS.X.std(axis=0, ddof=1)
U, S, VT = np.linalg.svd(SCALED, full_matrices=False)


def same_but_for_signs(ours, theirs):
    np.testing.assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=1e-7)


@pytest.mark.parametrize("pair", [(0, 1), (2, 0), (2, 3)])
def test_the_biplot_has_the_scores_and_the_loadings_of_any_pair_of_axes(pair):
    shown = Frames(AS_IN_R, IRIS, "biplot", x=pair[0], y=pair[1])
    scores, tips = shown.marks(Points)[0].xy, np.array([arrow.tip for arrow in shown.marks(Arrow)])
    same_but_for_signs(scores, (U * S)[:, pair])
    loadings = np.linalg.lstsq(SCALED, scores)[0]
    np.testing.assert_allclose(tips / shown.view.stretch, sorted(loadings, key=lambda tip: -tip @ tip), atol=1e-7)
    coordinates = shown.coordinates()
    assert f"× {shown.view.stretch:g}." in coordinates.note and set(IRIS.columns) == {
        a.text for a in shown.marks(Arrow)
    }
    assert coordinates.x_label.endswith(f"({S[pair[0]] ** 2 / (S @ S):.1%})")
    same_but_for_signs(Frames(AS_IN_R, IRIS, "scores", x=pair[0], y=pair[1]).marks(Points)[0].xy, scores)


def test_a_choice_of_columns_that_names_no_axes_leaves_the_first_two():
    assert Frames(PCA(), IRIS, "scores", x=2, y=1).coordinates().x_label == "score on w₁"


def test_axes_that_are_not_found_yet_are_owned_up_to():
    shown = Frames(AS_IN_R, IRIS, "circle", x=1, y=2)
    assert "w₂ and w₃ are not sought yet" in shown.coordinates(3).note
    assert "w₂ is still turning. w₃ is not sought yet" in shown.coordinates(shown.run.epoch_start(2) + 1).note
    assert "w₃" not in shown.coordinates().note


@pytest.mark.parametrize("options", [{}, {"standardise": True, "divisor": "m-1"}, {"centre": False}])
@pytest.mark.parametrize("rows", [150, 3])
def test_the_circle_shows_true_correlations_at_every_stage(options, rows):
    data = Dataset.of(np.random.default_rng(1).normal(5, np.arange(1, 13), (rows, 12)))
    shown = Frames(PCA(**options), data, "circle")
    for step in (2, -1):
        scores = shown.run.first_model.cloud.place(data.X) @ shown.view.axes(shown.stage.moment(step)).T
        wanted = np.corrcoef(data.X.T, scores.T)[:12, 12:]
        tips = np.array([arrow.tip for arrow in shown.marks(Arrow, step)])
        np.testing.assert_allclose(np.sort(tips, axis=0), np.sort(wanted, axis=0), atol=1e-9)


@pytest.mark.parametrize("divisor", ["m", "m-1"])
def test_contributions_add_up_along_an_axis_and_cos2_across_all_axes(divisor):
    run = PCA(components=4, divisor=divisor).run(IRIS)
    model = run.model(run[-1])
    for figures in column_figures(model.cloud, model.components), row_figures(model.cloud, model.components, IRIS.X):
        np.testing.assert_allclose(figures.contribution.sum(axis=1), 100)
        np.testing.assert_allclose(figures.cos2.sum(axis=0), 1)


def test_a_constant_column_and_an_empty_axis_correlate_with_nothing():
    run = PCA(components=3).run([[1, 2, 7], [2, 4, 7], [4, 8, 7]])
    model = run.model(run[-1])
    np.testing.assert_allclose(column_figures(model.cloud, model.components).cos2, [[1, 1, 0], [0, 0, 0], [0, 0, 0]])


def test_the_table_has_each_columns_figures_or_says_how_many_it_leaves_out():
    texts = [text.lstrip("−") for text in Frames(AS_IN_R, IRIS, "contributions").texts()]
    for loading in VT[0]:
        cos2 = (loading * S[0]) ** 2 / 149
        assert {f"{abs(loading):.3f}", f"{loading**2:.1%}", f"{cos2:.3f}"} <= set(texts)
    texts = Frames(PCA(), digits := builtin("digits"), "contributions").texts()
    assert f"and {64 - len(set(texts) & set(digits.columns))} that contribute less" in texts


def test_the_running_total_follows_the_run_under_the_exact_one():
    shown, totals = Frames(replace(AS_IN_R, components=3), IRIS, "scree"), np.cumsum(S**2 / 149)
    np.testing.assert_allclose(shown.marks(Path, label="running total")[0].xy[:, 1], totals[:3])
    np.testing.assert_allclose(shown.marks(Path, dash="dot")[0].xy[:, 1], totals)
    assert shown.marks(Path, 1, label="running total")[0].xy[:, 1] == pytest.approx([shown.run[1].variance])
    assert shown.coordinates().box[3] > totals[-1] and {"96%", "99%", "100%"} <= set(shown.texts())


def test_the_covariance_view_has_the_matrix_and_brings_cw_into_line():
    X = np.array([[0, 0], [2, 1], [4, 5], [2, 2]])
    shown, C = Frames(PCA(divisor="m-1", start=(1, 0)), Dataset.of(X), "covariance", digits=4), np.cov(X.T)
    assert shown.texts(1)[:4] == ["2.667", "3.333", "3.333", "4.667"]
    assert {"Cw = (2.667, 3.333)", "Cw is 51.34° from w"} <= set(shown.texts(1))
    stretched, w = (np.array(arrow.tip) for arrow in shown.marks(Arrow, 1))
    assert stretched[1] / stretched[0] == pytest.approx(C[1, 0] / C[0, 0]) and w[1] == 0
    scale = shown.marks(Points, 1)[0].xy[2, 0] / 2
    ellipse = shown.marks(Path, 1)[0].xy / scale
    np.testing.assert_allclose((ellipse @ np.linalg.inv(C) * ellipse).sum(axis=1), 2**2)
    small, large = np.linalg.eigvalsh(C)
    assert f"Cw = {large:.4g} w" in shown.texts(shown.run.epoch_start(2) - 1)
    assert "C: the covariance of what is left" in shown.texts(shown.run.epoch_start(2))
    assert {f"Cw₁ = {large:.4g} w₁", f"Cw₂ = {small:.4g} w₂", "C: the covariance"} <= set(shown.texts())


def test_the_principal_plane_holds_the_axis_that_is_sought_and_returns_for_the_result():
    shown = Frames(AS_IN_R, IRIS, "principal")
    deflations = [shown.run.epoch_start(number) for number in (2, 3, 4)]
    planes = {5: (0, 1), deflations[0] + 1: (2, 1), deflations[1] + 1: (2, 3), deflations[2]: (2, 3), -1: (0, 1)}
    for step, plane in planes.items():
        coordinates, taken = shown.coordinates(step), 0 if step < 0 else shown.run[step].epoch - 1
        assert [coordinates.x_label, coordinates.y_label] == [f"exact axis {place + 1}" for place in plane]
        left = (U * S * (np.arange(4) >= taken))[:, plane]
        cloud = next(mark.xy for mark in shown.marks(Points, step) if mark.codes is not None)
        np.testing.assert_allclose(np.abs(cloud), np.abs(left), atol=1e-7)
        same_but_for_signs(shown.view.positions(shown.stage.moment(step)), (U * S)[:, plane])
    # The collapse is seen in the old plane, and the next step then opens the cloud out without a jump.
    collapsed, opening = (shown.marks(Points, *at)[1].xy for at in [(deflations[0], 1), (deflations[0] + 1, 0.01)])
    assert np.abs(collapsed[:, 0]).max() < 1e-7 and np.abs(opening - collapsed).max() < 0.01
