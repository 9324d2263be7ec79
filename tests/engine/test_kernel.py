import math

import numpy as np
import pytest

from linviz import Averaged, Batch, Kesler, Oja, Pocket
from linviz.algorithms.parts.correction_loop import run_batches, run_corrections
from linviz.algorithms.parts.oja_loop import run_oja
from linviz.engine import kernel

LIMIT = {"max_epochs": 5}


@pytest.mark.parametrize(
    ("rule", "loop", "classes"),
    [
        (Pocket(order="shuffle", rate=0.1, **LIMIT), run_corrections, 2),
        (Averaged(order="restart", margin=0.3, **LIMIT), run_corrections, 2),
        (Kesler(start="random", **LIMIT), run_corrections, 3),
        (Batch(rate=0.1, **LIMIT), run_batches, 2),
        (Oja(standardise=True, **LIMIT), run_oja, 2),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_compiled_and_plain_give_the_same_bits(rule, loop, classes, monkeypatch):
    X, y = np.random.default_rng(0).normal(size=(30, 7)), np.arange(30) % classes
    with monkeypatch.context() as patch:
        patch.setattr(loop, "_compiled", None)
        patch.setattr(kernel, "_PLAIN_SECONDS", math.inf)
        plain = list(rule.run(X, y))
        assert loop._compiled is None
    monkeypatch.setattr(kernel, "_PLAIN_CELLS", 0)
    compiled = rule.run(X, y)
    assert list(compiled) == plain and compiled[-1] == plain[-1]
    assert len(loop._compiled.signatures) == len(loop._ready)  # any other would be compiled on whichever thread met it
