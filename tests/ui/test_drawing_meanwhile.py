from PySide6.QtCore import QPointF

from linviz import PCA
from linviz.data.dataset import Dataset
from linviz.document import Demo


def test_a_point_drawn_while_narrower_data_is_on_its_way_is_dropped(drive):
    user, narrow = drive(Demo.example(PCA())), Dataset.of([[1.5], [2.5], [7]])
    surface, place = user.plot.view.surface(user.session.moment()), QPointF(user.plot.rect().center())
    user.session.change(Demo(narrow, PCA()))
    user.window.main_card.tools._draw(surface, None, place)(place, False)
    user.settle()
    assert user.session.demo.data is narrow
