"""Predict a point, in the Edit menu, and the tables of results, in the View menu."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from linviz.data import Floats
from linviz.ui.host import Host
from linviz.ui.plot import Drag
from linviz.views import Scatter
from linviz.views.new_points import drawn_unlabelled, placed_point, positions, rounded, row_at

if TYPE_CHECKING:
    from linviz.ui.results.point_bar import PointBar
    from linviz.ui.results.tables import ResultTables

_NEAR = 10  # pixels


class Results:
    def __init__(self, host: Host) -> None:
        self._host, self._session, self._plot = host, host.session, host.main_card.plot
        self._placing = False
        host.menus.separate("Edit")
        tip = "Put a new point on the plot, and see the arithmetic that gives its class or its scores."
        self._switch = host.menus.add("Edit", "predict", "Predict a point", "P", tip, self._predict, False)
        tip = "PCA's loadings, contributions and cos², or the predictions for rows with no label."
        host.menus.add("View", "results", "Tables of results…", "Ctrl+Shift+T", tip, self.show_tables)
        self._plot.tools.insert(0, self._press)  # first, or a drag among the rows would move one of them
        self._session.looked.connect(self._follow)
        self._follow()

    @cached_property
    def bar(self) -> PointBar:
        from linviz.ui.results.point_bar import PointBar

        self._host.add_panel("above plot", bar := PointBar(self._session, partial(self.show_tables, True)))
        return bar

    @cached_property
    def tables(self) -> ResultTables:
        from linviz.ui.results.tables import ResultTables

        return ResultTables(self._host.window(), self._host.player)

    def show_tables(self, unlabelled: bool = False) -> None:
        from linviz.ui.results.tables import UNLABELLED

        self.tables.show_page(UNLABELLED if unlabelled or self._session.shown.algorithm.needs_labels else "Columns")

    def _follow(self) -> None:
        demo = self._session.shown
        placing = self._session.run is not None and placed_point(demo.look, demo.data) is not None
        self._switch.setChecked(placing)
        self._switch.setEnabled(self._session.run is not None)
        if placing != self._placing:
            self._placing = placing
            self.bar.setVisible(placing)

    def _predict(self, on: bool) -> None:
        """It begins at the first row with no label, or else in the middle of the data."""
        data = self._session.shown.data
        if on:
            self._host.main_card.tools.choose("move")
            middle = rounded(data.X[:: len(data.X) // 1000 + 1].mean(axis=0), data.X)
            self._session.set_look(point=middle if data.unlabelled is None else data.unlabelled.X[0])
        else:
            self._session.set_look(point="none")

    def _press(self, event: QMouseEvent) -> Drag | None:
        wanted = self._placing and self._host.main_card.tools.tool == "move" and self._plot.inside(event.position())
        if not wanted or event.button() != Qt.MouseButton.LeftButton:
            return None

        def place(position: QPointF, done: bool) -> bool:
            if (point := self._point_at(position)) is not None:
                self._session.set_look(point=point)
            return point is not None

        return place if place(event.position(), False) else None

    @np.errstate(all="ignore")
    def _point_at(self, position: QPointF) -> Floats | None:
        """A row with no label, if one is here. Otherwise columns that are not on show keep their values."""
        view, moment, figure = self._plot.view, self._session.moment(True), self._plot.figure
        if not self._placing or not isinstance(view, Scatter) or figure is None:
            return None
        xy, rows = self._plot.units(position), drawn_unlabelled(view)
        if len(rows) and (places := positions(view, moment, rows)) is not None:
            distances = np.hypot(*((places - xy) / figure.viewport.pixel).T)
            if distances.min() < _NEAR:
                return np.asarray(rows[distances.argmin()])
        if (surface := view.surface(moment)) is not None and (
            point := placed_point(moment.look, view.data)
        ) is not None:
            point[list(surface.columns)] = self._host.main_card.tools.ruler(surface)(position)
            return point
        return row_at(view, moment, xy)
