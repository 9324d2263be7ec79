"""The real X11 window, which offscreen tests cannot vouch for."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def eventually(check):
    deadline = time.monotonic() + 60
    while not (result := check()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def test_main_opens_a_window_that_follows_real_keys_and_quits_cleanly(display):
    environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True).stdout.split()

    def pixels(colour):
        return {rgb: count for count, rgb in ImageGrab.grab(xdisplay=display).getcolors(2**20)}.get(colour, 0)

    blue, orange = (0, 114, 178), (230, 159, 0)
    main = Path(__file__).parents[2] / "main.py"
    with subprocess.Popen([sys.executable, main], env=environment, stderr=subprocess.PIPE, text=True) as app:
        try:
            window = eventually(lambda: xdotool("search", "--onlyvisible", "--name", "^linviz$"))[0]
            eventually(lambda: pixels(blue) > 1000)
            assert not pixels(orange)
            xdotool("windowfocus", "--sync", window)
            eventually(lambda: xdotool("key", "ctrl+2") or pixels(orange) > 100)
            xdotool("key", "ctrl+q")
            assert app.wait(60) == 0
        finally:
            app.kill()
        assert "Traceback" not in app.stderr.read()
