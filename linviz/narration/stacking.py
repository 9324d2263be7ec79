"""The words for stacking."""

from linviz.engine.team import TeamState
from linviz.narration.classifier import ADD_PRODUCTS, RowNarrator
from linviz.narration.kesler import KeslerNarrator
from linviz.narration.perceptron import PerceptronNarrator
from linviz.narration.story import Equation, Story, Table
from linviz.narration.team import TeamNarrator, members_code


class StackingNarrator(TeamNarrator):
    summary = "A second classifier learns from perceptrons' answers"
    question = "Two layers of perceptrons"
    purpose = "First two-class perceptrons learn. Then a second classifier learns what their answers mean together."
    remedy = ADD_PRODUCTS

    @property
    def code(self) -> dict[str, str]:
        second = {"answers": "a ← each point's answers, ±1", "combine": "run Kesler's rule on a"}
        return members_code(in_pairs=self.rule.members == "pairs") | second

    def at_work(self, state: TeamState) -> RowNarrator:
        kind = PerceptronNarrator if self.stepper.member(state) else KeslerNarrator
        return kind(self.stepper.at_work(state), self.write)

    def title_of(self, number: int) -> str:
        return super().title_of(number) if number < self.stepper.size else "the combiner"

    def beginning(self, state: TeamState) -> Story:
        if self.stepper.member(state):
            return super().beginning(state)
        x = Equation("x", f"= {self.write.vector(self.problem.X[0])} for {self.point(0).lower()}")
        detail = (
            "Each point is now known only by which side of each line it lies on. A second classifier learns "
            "the classes from that."
        )
        answers = self.equals("a", self.stepper.at_work(state).X[0], "result")
        return Story("The answers become the inputs", detail, (x, answers), "answers")

    def tables(self, state: TeamState) -> list[Table]:
        combiner = self.class_table("Combiner", self.stepper.combiner(state), "One weight for each member's answer.")
        return super().tables(state) if self.stepper.member(state) else [*super().tables(state), combiner]
