"""Put the edits in the order in which to try them, by where the fault seems to be."""

import math
import re
from collections import Counter

from linviz.debug.rules.concluding import Search
from linviz.debug.rules.edits import edits
from linviz.debug.rules.judge_kept import KEPT_MISTAKES
from linviz.debug.rules.line_edits import SIMPLIFIES, Edit
from linviz.debug.rules.names import last_name
from linviz.debug.rules.outline import Outline
from linviz.debug.rules.ways import Variables

_SETTING = re.compile(r"rand|shuffle|seed|batch_size *=|^\s*def ")  # to change such a line is to choose another method
_DESCENDS = re.compile(r"-=? *\(?[\w.]+ *\* *[\w.]*(grad|d_?[wbW])")
_SIGMOID = re.compile(r"return1[.0]*/\(1[.0]*\+[\w.]*exp\(-\w+\)\)")
_UNRELATED = 0.9  # the cost of a line that the weights do not seem to depend on


def only_ties(old: str, new: str) -> bool:
    return re.sub("([<>])=", r"\1", old) == re.sub("([<>])=", r"\1", new)


class Suspects:
    def __init__(self, search: Search, outline: Outline) -> None:
        self.search, self.outline, self.way, self.mistake = search, outline, search.way, search.mistake
        self.failing = search.evidence.run_of(search.mistake.case)

    def _text(self, line: int) -> str:
        return self.outline.source.lines[line - 1]

    def ranked(self) -> list[Edit]:
        """The likeliest first. Each one's cost includes that of its line."""
        costs = self._line_costs()
        found = [edit._replace(cost=self._cost(edit)) for edit in edits(self.outline, costs, self.way.kind)]
        # Code that may be right must not be "cured" by being made into some plainer method.
        if self.mistake.proof != "proved" and (self.search.learns or self.mistake.proof == "suspected"):
            found = [edit for edit in found if edit.cost < SIMPLIFIES and not _SETTING.search(self._text(edit.line))]
            found = [edit for edit in found if not only_ties(self._text(edit.line), edit.text)]
        placed = (edit._replace(cost=edit.cost + costs[edit.line]) for edit in found if edit.cost < math.inf)
        return sorted(placed, key=lambda edit: edit.cost)

    def _line_costs(self) -> dict[int, float]:
        way = self.way
        if not isinstance(way, Variables):
            costs = dict.fromkeys((line for scope in self.outline.functions for line in scope.lines), 0.0)
        elif way.keeper and self.mistake.id in KEPT_MISTAKES:  # the updates are right
            returning = " ".join(text for text in map(self._text, way.lines) if text.lstrip().startswith("return"))
            kept = {*map(last_name, way.keeper.paths), *re.findall(r"\w+", returning)}
            costs = self._drawn_on(way.lines, kept | {self.outline.scope_at(way.guess.loops[0]).name}, (0, 0.3, 0.6))
        else:
            costs = self._drawn_on(way.lines, set(map(last_name, way.guess.paths)), (0, 0.02, 0.04, 0.06, 0.1, 0.3))
        if self.mistake.id == "stops-early":  # here too
            tests = " ".join(text for text in map(self._text, costs) if re.match(r"\s*(if|elif|while)\b", text))
            steering = "|".join(["if|elif|while|for|break|return", *re.findall(r"[^\W\d]\w*", tests)])
            costs = {line: 0.7 * (not re.match(rf"\s*(self\.)?({steering})\b", self._text(line))) for line in costs}
        # A sign in the sigmoid can make up for one elsewhere, but then the sigmoid is no longer one.
        costs |= {line: 1 for line in costs if _SIGMOID.search(self._text(line).replace(" ", ""))}
        if self.failing.recording.error_line in costs:
            costs[self.failing.recording.error_line] = -1
        return costs

    def _drawn_on(self, lines: list[int], wanted: set[str], levels: tuple[float, ...]) -> dict[int, float]:
        """The lines that give the wanted names their values cost least, then those that these draw on, and so on."""
        costs, ran = dict.fromkeys(lines, _UNRELATED if wanted else 0.0), self.failing.report.reads
        for cost in levels:
            for line in [line for line in costs if costs[line] > cost]:
                text = self._text(line)
                target = re.match(r"\s*([^=(]*?)(\[.*\])?\s*[-+*/]?=(?!=)", text)
                scope = self.outline.scope_at(line) if self.outline.has_line(line) else None
                steers = cost > 0 and re.match(r"\s*(if|elif|while|for|break)\b", text) and line in ran
                returns = scope and scope.name in wanted and re.match(r"\s*(return|if|else)", text)
                if steers or returns or (target and set(re.findall(r"\w+", target[1])) - {"self"} & wanted):
                    costs[line] = cost
            wanted = wanted.union(*(re.findall(r"\w+", self._text(line)) for line in costs if costs[line] <= cost))
        # If no line assigns to them, a library changes the weights.
        return dict.fromkeys(costs, 0) if min(costs.values(), default=0) > 0 else costs

    def _cost(self, edit: Edit) -> float:
        """What has gone wrong makes some edits likelier, and what the code calls things makes others less so."""
        old, way = self._text(edit.line), self.way
        before, after = (Counter(re.findall(r"[\w.]+", text)) for text in (old, edit.text))
        added, removed = after - before, before - after
        if self.mistake.message == self.failing.recording.error and removed.total() > added.total() + 1:
            return math.inf  # to cut out what crashes is not to mend it
        if self.mistake.id == "wrong-pocket" and ".copy()" in edit.text and ".copy()" not in old:
            return edit.cost - 0.8
        if self.mistake.id in KEPT_MISTAKES and isinstance(way, Variables) and added.keys() & set(way.guess.paths):
            return min(edit.cost, 1)
        # Adding what it calls the gradient would make up for a gradient with the wrong sign.
        return edit.cost + 0.4 * bool(_DESCENDS.search(old) and not _DESCENDS.search(edit.text))
