"""Run a test's own rules without a child process, which takes longer to start than they take to run."""

import random
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from linviz.debug.rules import child, process


class _Unguarded(child.Runner):
    def allow(self, seconds):
        """The real one would end the tests' process."""


@contextmanager
def _no_child(folder):
    runner = _Unguarded(folder)
    # Undo the seeding afterwards.
    state = random.getstate()
    with patch.dict(vars(np.random.bit_generator)), np.errstate(all="ignore"), runner.arrays, runner.stack:
        for number, trial in enumerate(runner.job["trials"]):
            runner.perform(number, trial)
    random.setstate(state)
    runner.report._file.close()
    yield SimpleNamespace(poll=lambda: 0)


def in_process():
    """Only for rules that neither hang nor exit."""
    return patch.object(process, "_child", _no_child)
