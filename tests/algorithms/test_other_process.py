import numpy as np

from linviz.numerics import separability
from linviz.numerics.separability import widest_margin


def test_another_process_finds_the_same_separator(monkeypatch):
    Z = np.random.default_rng(0).normal(size=(210, 220))
    monkeypatch.setattr(separability, "_permitted", False)
    here = widest_margin(Z).separator
    separability.permit_processes()
    assert np.allclose(widest_margin(Z).separator, here) and (Z @ here > 0).all()
