"""The words for one against the rest."""

from typing import ClassVar

from linviz.narration.story import Fix
from linviz.narration.team import TeamNarrator, members_code


class OneVsRestNarrator(TeamNarrator):
    summary = "A perceptron for each class; the top score wins"
    code: ClassVar = members_code(in_pairs=False) | {"combine": "predict the largest score"}
    question = "A perceptron for each class"
    purpose = "Each member learns to tell one class from all the rest. A point then goes to the highest score."
    remedy = Fix("Try One against one", algorithm="one-vs-one")
