import numpy as np

from linviz import Perceptron
from linviz.data.builtin import builtin
from linviz.document import END, Demo
from linviz.document.staging import final_stage


def test_raw_penguins_fill_the_view_that_turns_with_w():
    stage = final_stage(Demo(builtin("penguins"), Perceptron(max_epochs=50), classes=("Adelie", "Gentoo")))
    view, moment = stage.views["main"], stage.moment(END)
    coordinates = view.coordinates(moment, 1.5)
    assert view.name == "across" and "scales differ" in coordinates.note
    assert (np.ptp(view.positions(moment), axis=0) > 0.8 * np.diff(coordinates.box)[::2]).all()
