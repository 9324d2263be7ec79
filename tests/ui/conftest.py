import threading

import pytest

from linviz.ui.app import open_window
from tests.driver import Driver, close_windows


@pytest.fixture
def drive(qtbot):
    """`drive(demo)` opens a window. The test fails if closing it leaves a thread behind."""
    windows = []

    def start(demo=None):
        window = open_window(demo)
        windows.append(window)
        window.resize(1280, 720)
        window.player.motion = False
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        driver = Driver(qtbot, window)
        driver.settle()
        return driver

    yield start
    close_windows(*windows)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("linviz")]
