"""The session and the player, run by a front end that is not Qt."""

import queue
import subprocess
import sys
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

import linviz
from linviz.document import Demo, Player, Session
from linviz.document import player as playback
from linviz.document.changes import with_options

LI_HANG = Demo(linviz.Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), linviz.Perceptron())


@dataclass
class Timer:
    action: object
    on: bool = False

    def start(self):
        self.on = True

    def stop(self):
        self.on = False


class Loop:
    """Its clock moves only when it is told to."""

    def __init__(self):
        self.posted, self.timers, self.now = queue.SimpleQueue(), [], 0.0

    def post(self, action):
        self.posted.put(action)

    def timer(self, seconds, action):
        self.timers.append(Timer(action))
        return self.timers[-1]

    def settle(self, session):
        while session.workers.jobs:
            self.posted.get(timeout=30)()

    def play(self, player):
        """Gives the step of every frame."""
        while player.direction:
            self.now += 0.05
            for timer in self.timers:
                if timer.on:
                    timer.action()
            yield player.session.step


@pytest.fixture
def loop(monkeypatch):
    loop = Loop()
    monkeypatch.setattr(playback, "time", SimpleNamespace(perf_counter=lambda: loop.now))
    return loop


@pytest.fixture
def session(loop):
    session = Session(loop, LI_HANG)
    loop.settle(session)
    yield session
    session.close()


def test_they_import_no_qt():
    script = "import sys, linviz.document, linviz.export.writing; assert 'PySide6' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script], cwd=linviz.__path__[0] + "/..").returncode == 0


def test_playback_shows_every_step_and_stops_at_the_end(loop, session):
    player = Player(session)
    player.toggle()
    assert list(dict.fromkeys(loop.play(player))) == [1, 2, 3, 4, 5, 6, 7]
    assert session.moment().state.weights.tolist() == [-3, 1, 1]


def test_the_nearest_of_two_gates_holds_playback_up(loop, session):
    def gate(at):
        return SimpleNamespace(cleared=lambda step, goal: goal, barrier=lambda step, goal: at if goal >= at else None)

    player = Player(session)
    player.gates += [gate(5), gate(3)]
    player.set_speed(float("inf"))
    player.toggle()
    assert (session.step, player.direction) == (3, 0)


def test_a_change_is_told_to_listeners_and_a_bad_one_is_refused(loop, session):
    befores, refusals = [], []
    session.changed.receive(befores.append)
    session.refused.receive(refusals.append)
    session.change(with_options(session.demo, {"rate": 0.5}))
    loop.settle(session)
    session.change(replace(session.demo, algorithm=linviz.Perceptron(start=[1])), about=("start",))
    loop.settle(session)
    assert [demo.algorithm.rate for demo in befores] == [1] and "wrong length" in str(refusals[0])
    assert session.run[-1].weights.tolist() == [-1.5, 0.5, 0.5]
