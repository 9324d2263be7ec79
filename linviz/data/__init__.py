"""Data sets: what they are, where they come from, and how they are changed."""

from linviz.data.dataset import REST, Bools, Dataset, Floats, Ints, Label, counted, frozen, listed, subscripted
from linviz.data.generators import Generator
from linviz.data.problem import Problem

__all__ = ["REST", "Bools", "Dataset", "Floats", "Generator", "Ints", "Label", "Problem"]
__all__ += ["counted", "frozen", "listed", "subscripted"]
