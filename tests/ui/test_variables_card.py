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
