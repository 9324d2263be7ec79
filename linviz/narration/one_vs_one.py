"""The words for one against one."""

from typing import ClassVar

from linviz.engine.team import TeamState
from linviz.narration.story import Fix, Table
from linviz.narration.team import TeamNarrator, members_code


class OneVsOneNarrator(TeamNarrator):
    summary = "A perceptron for each pair of classes; they vote"
    code: ClassVar = members_code(in_pairs=True) | {"combine": "predict the nearest code word"}
    question = "A perceptron for each pair"
    purpose = (
        "Each member sees only two classes. A class's code word lists the answers that it should get, "
        "and a point goes to the class whose word is nearest to its own answers."
    )
    remedy = Fix("Try Stacking", algorithm="stacking")

    def tables(self, state: TeamState) -> list[Table]:
        more = " …" if self.stepper.size > 15 else ""
        words = (" ".join("−·+"[int(answer) + 1] for answer in word[:15]) + more for word in self.stepper.code_words)
        rows = tuple(zip(map(str, self.problem.classes), words, strict=True))
        note = "One mark for each member. A dot means that the member never saw the class."
        return [*super().tables(state), Table("Code words", ("Class", "Answers"), rows, note)]
