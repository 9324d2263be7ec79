"""What the mouse does to the points: move, draw, spray, erase, relabel and guess."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QToolTip

from linviz.data import REST, Dataset, Floats, Ints, Label, edits
from linviz.document import Demo
from linviz.document.changes import with_edit, with_options
from linviz.errors import TooLarge
from linviz.ui.plot import Drag, Plot
from linviz.ui.widgets import delayed, plain_tip
from linviz.views.marks import MOST_MARKERS
from linviz.views.scatter import Scatter, Surface

# name: (title, key, what it does)
TOOLS = {
    "move": ("Move", "M", "Drag a point or the start arrow. Drag elsewhere to pan, and scroll to zoom."),
    "draw": ("Draw", "D", "Click to add a point. Right-click adds one of the next class."),
    "spray": ("Spray", "S", "Drag to add many points."),
    "erase": ("Erase", "E", "Click or drag over points to remove them."),
    "label": ("Label", "L", "Click or drag over points to give them the chosen class."),
    "guess": ("Guess", "G", "Drag to draw your own line or axis, and see how good it is."),
}
_NEAR, _BRUSH = 10, 14  # pixels


class Tools(QObject):
    changed = Signal()
    point_clicked = Signal()  # with the Move tool, which has picked it out, and with no drag

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self.plot, self.session = plot, plot.session
        self.tool = "move"
        self.pen = 0  # the place in `pens` of the class that is drawn
        self._random = np.random.default_rng(0)
        self._hovered = QPointF()
        self._resting = delayed(self, 150, self._show_tip)
        plot.tools.insert(0, self._press)
        plot.hovered.connect(self._hover)
        self.session.changed.receive(self._let_go)
        self.session.stepped.connect(self._let_go_at_start)

    def choose(self, tool: str) -> None:
        self.tool = tool
        self.plot.viewport().setCursor(Qt.CursorShape.ArrowCursor if tool == "move" else Qt.CursorShape.CrossCursor)
        if tool != "guess" and self.session.look.guess != "none":
            self.session.set_look(guess="none")
        self.changed.emit()

    def pens(self) -> list[Label]:
        """The classes that can be drawn. Unless some were chosen, the last is a new one."""
        demo = self.session.demo
        if demo.classes:
            return [name for name in demo.classes if name != REST or name in demo.data.classes]
        return [*(demo.data.classes or [0]), edits.new_class(demo.data)]

    def _let_go(self, before: Demo) -> None:
        if self.session.kind in ("setting", "document") or before.look.layout != self.session.look.layout:
            self.plot.held = None

    def _let_go_at_start(self) -> None:
        if self.session.step == 0 and self.session.known and self.tool == "move":
            self.plot.held = None

    def _press(self, event: QMouseEvent) -> Drag | None:
        view, position = self.plot.view, event.position()
        other, middle = event.button() == Qt.MouseButton.RightButton, event.button() == Qt.MouseButton.MiddleButton
        if not isinstance(view, Scatter) or middle or not self.plot.inside(position):
            return None
        if self.tool == "move":
            return None if other else self._grab(view, position)
        if self.tool == "guess":
            return self._guess(view, position)
        pens, data = self.pens(), self.session.demo.data
        pen = pens[(self.pen + other) % max(2, len(data.classes)) % len(pens) if other else self.pen % len(pens)]
        surface = self._hold(view)
        if self.tool in ("erase", "label"):
            return self._begun(self._brush(None if self.tool == "erase" else pen), position)
        if surface is None:
            self.session.notify("To draw, show two of the data's own columns.")
            return None
        return self._begun(self._draw(surface, None if data.codes is None and pen == 0 else pen, position), position)

    def _begun(self, drag: Drag, position: QPointF) -> Drag:
        drag(position, False)
        return drag

    def _edit(self, data: Dataset, gesture: object) -> None:
        self.session.change(with_edit(self.session.demo, data), "edit", gesture=gesture)

    def _hold(self, view: Scatter[Any]) -> Surface | None:
        surface, figure = view.surface(self.session.moment()), self.plot.figure
        if surface is not None and figure is not None:
            (left, bottom), (right, top) = surface.own_units(np.reshape(figure.viewport.box, (2, 2)).T)
            self.plot.held = (left, right, bottom, top)
        return surface

    def ruler(self, surface: Surface) -> Callable[[QPointF], Floats]:
        """From the mouse to round values in the data's own units, as the plot stands at the press."""
        origin = surface.own_units(self.plot.units(QPointF(0, 0)))
        pixel = surface.own_units(self.plot.units(QPointF(1, 1))) - origin

        few = len(self.session.demo.data.X) < 20 and self.tool != "spray"

        def values(position: QPointF) -> Floats:
            exact = origin + pixel * (position.x(), position.y())
            sizes = np.abs(pixel) + 1e-300
            whole = (np.abs(exact - exact.round()) < 4 * sizes) & (sizes < 1 / 25) & few  # as in a textbook
            fine = [round(value, -math.floor(math.log10(2 * size))) for value, size in zip(exact, sizes, strict=True)]
            return np.asarray(np.where(whole, exact.round(), fine)[: len(surface.columns)] + 0.0)

        return values

    def _near(self, view: Scatter[Any], position: QPointF, radius: float) -> Ints:
        """The rows within so many pixels, the nearest first."""
        assert self.plot.figure is not None
        xy, at = view.positions(self.session.moment(True)), self.plot.units(position)
        pixel = self.plot.figure.viewport.pixel
        rows = np.flatnonzero(np.abs(xy[:, 0] - at[0]) < radius * pixel[0])
        distances = np.hypot(*((xy[rows] - at) / pixel).T)
        within = distances < radius
        return np.asarray(rows[within][np.argsort(distances[within])])

    def _handle(self, view: Scatter[Any], position: QPointF) -> Floats | None:
        """The tail of the start vector, if its tip is here."""
        assert self.plot.figure is not None
        handle = view.handle(self.session.moment(), self.plot.figure.viewport)
        return handle[0] if handle and (self.plot.place(handle[1]) - position).manhattanLength() < 18 else None

    def _grab(self, view: Scatter[Any], start: QPointF) -> Drag | None:
        session, gesture = self.session, object()
        if (tail := self._handle(view, start)) is not None:

            def aim(position: QPointF, done: bool) -> None:
                if position != start and (weights := view.aimed(tail, self.plot.units(position))) is not None:
                    self.start_from(view.stretched(session.moment(), weights, back=True), gesture, session.step)

            return aim
        rows = self._near(view, start, _NEAR)
        # Among binned points the mouse is always on one, and a drag is meant to pan.
        if not len(rows) or (len(rows) > 3 and len(view.data.X) > MOST_MARKERS):
            if session.look.row:
                session.set_look(row=0)
            return None
        number, surface = view.data.row_number(rows[0]), view.surface(session.moment())
        session.set_look(row=number)
        if surface is None:  # a drag pans or turns the plot instead
            self.point_clicked.emit()
            return None
        ruler, dragged = self.ruler(surface), False

        def move(position: QPointF, done: bool) -> None:
            nonlocal dragged
            row = session.demo.data.row_of(number)
            if not dragged and (position - start).manhattanLength() > 3:
                dragged = True
                self._hold(view)
            if dragged and row is not None and max(surface.columns) < session.demo.data.X.shape[1]:
                self._edit(edits.put(session.demo.data, row, list(surface.columns), ruler(position)), gesture)
            elif done and not dragged:
                self.point_clicked.emit()

        return move

    def start_from(self, weights: Floats, gesture: object = None, step: int = 0) -> None:
        demo = self.session.demo
        start = [float(f"{weight:.4g}") for weight in weights]
        self.session.change(replace(with_options(demo, {"start": start}), step=step), about=("start",), gesture=gesture)

    def _guess(self, view: Scatter[Any], start: QPointF) -> Drag:
        first = self.plot.units(start)

        def sketch(position: QPointF, done: bool) -> None:
            if (position - start).manhattanLength() < 5 or self.plot.figure is None:
                return
            if (weights := view.sketched(first, self.plot.units(position))) is not None:
                self.session.set_look(guess=view.stretched(self.session.moment(), weights, back=True))
            elif done:
                self.session.notify("A guess needs a two-class rule or PCA, shown in a fixed plane.")

        return sketch

    def _draw(self, surface: Surface, label: Label | None, start: QPointF) -> Drag:
        ruler, gesture, spray = self.ruler(surface), object(), self.tool == "spray"
        X = self.session.demo.data.X
        others = X[:: len(X) // 1000 + 1].mean(axis=0) if len(X) else np.zeros(X.shape[1])  # for unseen columns
        last: QPointF | None = None

        def draw(position: QPointF, done: bool) -> None:
            nonlocal last
            data = self.session.demo.data
            if last is not None and (not spray or (position - last).manhattanLength() < 9):
                return
            if data.X.shape[1] != len(others) or (label is None and data.codes is not None):
                return  # other data arrived during the drag
            if max(surface.columns) >= len(others):
                return  # narrower data is on its way, and the plot does not show it yet
            last = position
            offsets = self._random.normal(0, 15, (3, 2)) if spray else np.zeros((1, 2))
            rows = np.tile(others, (len(offsets), 1))
            rows[:, list(surface.columns)] = [ruler(position + QPointF(*offset)) for offset in offsets]
            try:
                self._edit(edits.add(data, rows, label), gesture)
            except TooLarge as error:
                self.session.refuse(error)

        return draw

    def _brush(self, label: Label | None) -> Drag:
        gesture = object()

        def brush(position: QPointF, done: bool) -> None:
            view, data = self.plot.view, self.session.demo.data
            if done or not isinstance(view, Scatter):
                return
            found = [data.row_of(view.data.row_number(row)) for row in self._near(view, position, _BRUSH).tolist()]
            rows = np.array([row for row in found if row is not None], int)
            if len(rows):
                self._edit(edits.erase(data, rows) if label is None else edits.relabel(data, rows, label), gesture)

        return brush

    def _hover(self, position: QPointF) -> None:
        self._hovered = position
        self._resting.start()

    def _show_tip(self) -> None:
        view, position = self.plot.view, self._hovered
        if not isinstance(view, Scatter) or not self.plot.inside(position) or not self.plot.underMouse():
            return
        rows, text = self._near(view, position, _NEAR), ""
        if self.tool == "move" and self._handle(view, position) is not None:
            text = "Drag to aim the start vector."
        elif len(rows):
            text = view.tip(self.session.moment(True), int(rows[0]))
        if self.tool == "move":
            self.plot.viewport().setCursor(Qt.CursorShape.OpenHandCursor if text else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(self.plot.mapToGlobal(position.toPoint()), plain_tip(text), self.plot)
