"""The way from one stop to the next in the same run: a few seconds, however many steps lie between."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QObject, QVariantAnimation

from linviz.document import END, Player
from linviz.views.view import VECTOR_SHOWN

_MOST_SAMPLES = 150


class Glide(QVariantAnimation):
    def __init__(self, parent: QObject, player: Player) -> None:
        super().__init__(parent)
        self._player, self._session = player, player.session
        self._goal = self._reached = 0
        self._between_beats = False
        self._steps = self._changes = np.zeros(1)
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.valueChanged.connect(self._show)
        self.finished.connect(lambda: player.jump(self._goal, self._between_beats))
        self._session.changed.connect(self.stop)
        player.changed.connect(self.stop)

    def to(self, step: int, between_beats: bool = False) -> None:
        """Neighbouring steps tell their story, later ones are played quickly, and earlier ones appear at once."""
        self.stop()
        player, session = self._player, self._session
        run, overview, here = session.run, session.stage.overview, session.step
        goal = session.known if step == END else step
        if goal == here and session.between_beats and not between_beats:
            player.nudge(1)
            return
        at_once = not player.motion or goal < here - 1 or goal == here or (between_beats and goal < here)
        if run is None or overview is None or not run.finished or at_once:
            player.jump(step, between_beats)
            return
        player.jump(here)
        if abs(goal - here) == 1:
            if between_beats:
                player.show_cause()
            else:
                player.nudge(goal - here)
            return
        self._goal, self._reached, self._between_beats = min(goal, run.known), here, between_beats
        goal = self._goal - between_beats
        between = [state for state in overview.states if here < state.step < goal]
        states = [run[here], *between[:: len(between) // _MOST_SAMPLES + 1], run[goal]]
        # Time is shared by how much can be seen to change, so a long tail passes in a blink.
        changes = np.nan_to_num([run.stepper.visible_change(*pair) for pair in pairwise(states)]).clip(1e-4, 0.3)
        self._steps, self._changes = np.array([state.step for state in states]), np.r_[0, changes.cumsum()]
        self.setDuration(int(np.clip(2000 * self._changes[-1], 600, 3500)))
        self.start()

    def _show(self, share: float) -> None:
        session = self._session
        if self.state() != self.State.Running or session.run is None:
            return
        if session.step != self._reached:  # the user has gone elsewhere
            self.stop()
            return
        place = float(np.interp(share * self._changes[-1], self._changes, self._steps))
        self._reached = step = math.ceil(place)
        t = 1 - (step - place)
        if session.run[step].event == "update":
            t = VECTOR_SHOWN + (1 - VECTOR_SHOWN) * t
        session.seek(step, (step, t))
