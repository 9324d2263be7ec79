"""PCA's projections, the strip that shows their spread, and the room that its steps get."""

import numpy as np
import pytest

from linviz import PCA, Perceptron
from linviz.data.builtin import builtin
from linviz.document import END, Demo
from linviz.document.staging import final_stage
from linviz.views import Look, Viewport
from linviz.views.pace import Pace

EXAMPLE = PCA.example.make()
CENTRED = EXAMPLE.X - EXAMPLE.X.mean(axis=0)


def test_the_projections_on_the_first_axis_stay_at_the_end():
    stage = final_stage(Demo(EXAMPLE, PCA()))
    view, moment, first = stage.views["main"], stage.moment(END), stage.run[-1].components[0]
    marks = view.marks(moment, Viewport(view.coordinates(moment, 1.5).box, 600, 400))
    (feet,) = (mark.xy for mark in marks if getattr(mark, "labels", ()) == ("projections on w₁",))
    assert feet == pytest.approx(np.outer(CENTRED @ first, first))
    assert [(spread.name, spread.words) for spread in view.spreads(moment)] == [
        ("w₁", "variance 1327"),
        ("w₂", "variance 60.6"),
    ]


def test_the_strip_holds_the_projections_which_spread_as_the_axis_turns():
    stage = final_stage(Demo(EXAMPLE, PCA()))
    moments = [stage.moment(step, t) for step in range(4, 12) for t in (0.75, 1)]
    spreads = [stage.views["main"].spreads(moment)[0] for moment in moments]
    assert (np.diff([spread.deviation for spread in spreads]) > 0).all()
    assert [spread.places.std() for spread in spreads] == pytest.approx([spread.deviation for spread in spreads])
    assert np.corrcoef(spreads[-1].places, CENTRED @ stage.run[11].weights)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("data", [EXAMPLE, builtin("iris")], ids=["example", "iris"])
def test_the_steps_that_can_be_seen_get_the_room_and_every_step_keeps_a_place(data):
    stage = final_stage(Demo(data, PCA(), look=Look(right="variance")))
    run, pace, steps = stage.run, Pace.of(stage.run, stage.overview), np.arange(len(stage.run))
    unseen = np.degrees(np.linalg.norm(np.diff([state.weights for state in run], axis=0), axis=1)) < 0.1
    unseen[0] = False  # the centring
    room = np.diff(pace.place(steps))
    assert unseen.mean() > 0.7 and room[unseen].sum() < 0.3 * room.sum()
    assert [pace.step(place) for place in pace.place(steps)] == steps.tolist()
    view, moment = stage.views["right"], stage.moment(30)
    coordinates = view.coordinates(moment, 2)
    viewport = Viewport(coordinates.box, 300, 150)
    assert view.step_at(moment, view.marks(moment, viewport)[-1].xy[0], viewport) == 30
    assert [view.step_at(moment, [x, 0], viewport) for x, _ in coordinates.x_ticks] == [
        int(label) for _, label in coordinates.x_ticks
    ]


def test_a_classifiers_steps_are_even():
    stage = final_stage(Demo.example(Perceptron()))
    assert Pace.of(stage.run, stage.overview).place(np.arange(138)).tolist() == list(range(138))
