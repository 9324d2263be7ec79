"""The card of variables under the source."""

from PySide6.QtWidgets import QWidget

from linviz.debug.rules.trail import Variable
from linviz.ui.appearance import apply_theme
from linviz.ui.drawing.theme import Theme
from linviz.ui.layouts import column
from linviz.ui.own_rule.variables import VariablesCard


def test_a_changed_value_takes_the_colour_of_a_new_theme(qtbot):
    window, card = QWidget(), VariablesCard()
    qtbot.addWidget(window)
    window.setLayout(column(card))
    apply_theme(window, "light")
    card.present([Variable("b", "0")])
    card.present([Variable("b", "1")])
    for name in ("dark", "light"):
        apply_theme(window, name)
        assert card.tree.topLevelItem(0).foreground(1).color() == Theme(name == "dark").colour("cause")


def test_the_followed_variables_come_first_and_their_object_folds_the_rest(qtbot):
    qtbot.addWidget(card := VariablesCard())
    parts = Variable("rate", "1"), Variable("w", "[1, 2]"), Variable("b", "3"), Variable("costs", "[4, 5]")
    card.followed = "self.w", "self.b"
    card.present([Variable("self", "Unit", parts), Variable("x", "7")])
    rows = [card.tree.topLevelItem(place) for place in range(card.tree.topLevelItemCount())]
    shown = [(row.text(0), row.text(1)) for row in rows]
    assert shown == [("self.w", "[1, 2]"), ("self.b", "3"), ("x", "7"), ("self", "Unit(rate=1)")]
    rows[3].setExpanded(True)
    assert (rows[3].text(1), rows[3].childCount()) == ("Unit", 4)
