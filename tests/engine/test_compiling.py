import os
import subprocess
import sys

import numpy as np
import pytest

from linviz import SVM, Averaged, Batch, Dual, Kesler, Oja, Pocket
from linviz.numerics import compiling, whole_numbers
from linviz.numerics.compiling import CompiledLoop

LIMIT = {"max_epochs": 5}


@pytest.mark.parametrize(
    ("rule", "classes"),
    [
        (Pocket(order="shuffle", rate=0.1, **LIMIT), 2),
        (Averaged(order="restart", margin=0.3, **LIMIT), 2),
        (Kesler(start="random", **LIMIT), 3),
        (Batch(rate=0.1, **LIMIT), 2),
        (Oja(standardise=True, **LIMIT), 2),
        (Dual(kernel="rbf", **LIMIT), 2),
        (SVM(kernel="polynomial", max_steps=100), 2),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_compiled_and_plain_give_the_same_bits(rule, classes, monkeypatch):
    X, y = np.random.default_rng(0).normal(size=(30, 7)), np.arange(30) % classes
    with monkeypatch.context() as patch:
        patch.setattr(CompiledLoop, "__call__", lambda self, *arguments, cells=0: self._loop(20_000, *arguments))
        plain = rule.run(X, y)
        states, result = list(plain), plain.result()
    loops, call = set(), CompiledLoop.__call__
    monkeypatch.setattr(compiling, "_PLAIN_CELLS", 0)
    monkeypatch.setattr(CompiledLoop, "__call__", lambda self, *a, **k: loops.add(self) or call(self, *a, **k))
    compiled = rule.run(X, y)
    assert list(compiled) == states and compiled[-1] == states[-1] and compiled.result() == result
    # Any other signature would be compiled on whichever thread met it.
    loops.discard(whole_numbers._fill)  # which runs only while a run is made
    assert loops and all(len(loop._compiled.signatures) == len(loop._ready) for loop in loops)


def test_an_edit_to_a_rule_is_not_hidden_by_the_cache(tmp_path):
    """numba's own cache notices only the file of the loop, and a rule's update is in another."""
    script = (
        "import rule, numpy; print(rule.Mine(max_epochs=1).run(numpy.ones((30_000, 1)), [0, 1] * 15_000)[1].weights[0])"
    )
    source = """
from linviz import Perceptron

def visit(w, X, y, i, rule):
    w[0] += AMOUNT
    return True

class Mine(Perceptron):
    visit = staticmethod(visit)
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    for amount, compiled in ((2, 1), (2, 1), (3, 2)):
        (tmp_path / "rule.py").write_text(source.replace("AMOUNT", str(amount)))
        done = subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert float(done.stdout) == amount
        assert len(list(tmp_path.rglob("row_loop*.nbc"))) == compiled
