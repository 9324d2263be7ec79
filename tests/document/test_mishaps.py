"""Real accidents, each in a process of its own."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from linviz import Perceptron
from linviz.document.demo import Demo
from linviz.document.saving import open_demo, save_demo

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and limits on file size")

SAVE_A_LARGER_ONE = """
import os, resource, signal, sys, pathlib, linviz
from linviz.document.demo import Demo
from linviz.document.saving import save_demo
demo = Demo(linviz.load("digits"), linviz.PCA())
{mishap}
save_demo(demo, pathlib.Path(sys.argv[1]))
"""


def save_over(folder, mishap):
    path = folder / "meine Übung.linviz"
    save_demo(Demo.example(Perceptron()), path)
    command = [sys.executable, "-c", SAVE_A_LARGER_ONE.format(mishap=mishap), path]
    child = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert open_demo(path).data.name == "Separable square"
    return child


def test_a_kill_during_a_save_leaves_the_old_demo(tmp_path):
    child = save_over(tmp_path, "os.fsync = lambda file: os.kill(os.getpid(), signal.SIGKILL)")
    assert child.returncode == -signal.SIGKILL


def test_a_disk_that_fills_up_gives_a_message_and_leaves_the_old_demo(tmp_path):
    child = save_over(tmp_path, "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))")
    assert "Could not write" in child.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["meine Übung.linviz"]
