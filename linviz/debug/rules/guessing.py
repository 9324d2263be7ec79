"""From a first look at all of a learner's variables, list what they may mean, and try the likeliest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linviz.data import Floats
from linviz.debug.rules.cases import Case, Judgement
from linviz.debug.rules.clouds import AnswerPlace, CloudLayout, answer_place, cloud_layouts
from linviz.debug.rules.guess import Guess
from linviz.debug.rules.judge_kept import KEPT_MISTAKES
from linviz.debug.rules.judging import judge
from linviz.debug.rules.layouts import Layout, latest, layouts
from linviz.debug.rules.names import assignment_to, last_name, suggests
from linviz.debug.rules.outline import SOLVERS
from linviz.debug.rules.report import Report
from linviz.debug.rules.source import Kind

EXPLAINED = 6.0  # added to a guess's score if a known rule makes just those steps
_MOST_TRIED = 24
_NOT_OF_THE_STEPS = ("diverged", "stops-early", *KEPT_MISTAKES)
_RANDOM = {"shuffle", "permutation", "randint", "choice", "choices", "sample", "randrange", "integers", "randperm"}
_SORTS = {"sort", "sorted", "argsort", "flip", "fliplr", "argmax", "reversed", "topk"}


class Scored(NamedTuple):
    score: float
    guess: Guess
    is_explained: bool = False


@dataclass(frozen=True, eq=False)
class _Variable:
    """One that is there before a loop begins, as weights are."""

    path: str
    values: Floats  # at each reported turn of the loop's first run
    changes_in: frozenset[int]  # loops
    one_at_a_time: frozenset[int]  # loops of which no turn changes two of its entries

    @property
    def size(self) -> int:
        return int(self.values.shape[1])

    @property
    @np.errstate(all="ignore")
    def counts(self) -> bool:
        steps = np.diff(self.values, axis=0)
        return self.size == 1 and bool((self.values % 1 == 0).all() and (self.values >= 0).all() and steps.any())


def _stem(path: str) -> str:
    """What w1 and w2, or w_height and w_age, have in common."""
    return re.sub(r"\d+|(?<=\bw)(_\w+|[xyz])$|(?<=weight)_\w+$", "", path)


class Survey:
    """`lines` are the source's, if there is one. `host` is the function whose loops are looked at, if it is known."""

    def __init__(self, report: Report, lines: list[str], host: range | None) -> None:
        self.report, self.lines = report, lines
        self.loops = {line: loop for line, loop in report.loops.items() if host is None or line in host}
        self._names = Counter(name for names in report.reads.values() for name in names)

    def _text(self, line: int) -> str:
        return self.lines[line - 1] if 0 < line <= len(self.lines) else ""

    def _under(self, root: int) -> list[int]:
        """The loop, and those inside it in the same function, outermost first."""
        last, function = self.loops[root].last_line, self.loops[root].function
        return sorted(line for line, loop in self.loops.items() if root <= line <= last and loop.function == function)

    def _variables(self, root: int) -> list[_Variable]:
        report, peers = self.report, self.report.peers(root)
        turns = np.flatnonzero(np.isin(report.turns[:, 1], self._under(root)))
        _, loops, entries, counts = report.turns[turns].T
        found = []
        for path in report.paths() if len(turns) else ():
            sizes = report.sizes(path, peers)[turns]
            size = int(sizes[-1])
            if not sizes[0] or not np.isin(sizes, (size, 1)).all() or (sizes[1:] < sizes[:-1]).any():
                continue
            values = np.where((sizes == size)[:, None], *(report.series(path, n, peers)[turns] for n in (size, 1)))
            changes_in, one_at_a_time = set(), set()
            for loop in self._under(root):
                own = np.flatnonzero(loops == loop)
                changed = (values[own[1:]] != values[own[:-1]]).sum(axis=1) * (np.diff(entries[own]) == 0)
                changes_in |= {loop} if changed.any() else set()
                one_at_a_time |= {loop} if changed[np.diff(counts[own]) == 1].max(initial=0) <= 1 else set()
            found.append(_Variable(path, values, frozenset(changes_in), frozenset(one_at_a_time)))
        return found

    def _update_loops(self, root: int, group: list[_Variable], is_dual: bool) -> tuple[tuple[int, ...], bool]:
        """Loops over the features are left out: within them an update is only half made."""
        size, loops, skipped_to = sum(variable.size for variable in group), [], 0
        changing = frozenset().union(*(variable.changes_in for variable in group))
        for line in (line for line in self._under(root) if line > skipped_to):
            singly = not is_dual and len(group) == 1 and size > 1 and line in group[0].one_at_a_time
            if singly and size - 2 <= self.loops[line].most_turns <= size + 1 and (line != root or line in changing):
                skipped_to = self.loops[line].last_line
            elif line in changing or line == root or (not changing and self._assigns(line, group[0].path)):
                loops.append(line)
        return tuple(loops), bool(skipped_to)

    def _assigns_at(self, line: int, path: str) -> bool:
        """With no source, any line may."""
        return not self.lines or bool(assignment_to(path).search(self._text(line)))

    def _assigns(self, loop: int, path: str) -> bool:
        return any(self._assigns_at(line, path) for line in range(loop, self.loops[loop].last_line + 1))

    def _as_weights(self, group: list[_Variable]) -> float:
        first = group[0]
        score = 2.0 * suggests(first.path, "weights") - 2.5 * suggests(first.path, "by-product")
        score += (self._names[last_name(first.path)] > 2) - 1.5 * (not any(v.changes_in for v in group))
        score -= 2.0 * any(variable.counts for variable in group) + (first.size * len(group) == 1)
        kept = first.path.startswith("self.") or first.values[-1].tolist() in self.report.returned.values()
        score -= 3 * (suggests(first.path, "bias") and first.size * len(group) == 1)
        return score + 0.5 * kept - 0.1 * first.path.count(".")

    def _groups(self, variables: list[_Variable]) -> Iterator[list[_Variable]]:
        """One array, or numbers that belong together, as w1 and w2 do."""
        stems = defaultdict(list)
        for variable in variables:
            named = suggests(variable.path, "weights")
            if variable.counts and self._is_index(variable) and not named:
                continue  # by chance, 0, 1, 2… can be the steps of a perceptron
            named &= any(self._assigns(loop, variable.path) for loop in self.loops)  # a bug may keep weights still
            if variable.changes_in or named:
                yield [variable]
            if variable.size == 1 and (variable.changes_in or named):
                stems[_stem(variable.path)].append(variable)
        for group in (group for group in stems.values() if len(group) > 1):
            yield sorted(group, key=lambda variable: [int(number) for number in re.findall(r"\d+", variable.path)])
        loose = [v for v in variables if v.size == 1 and v.changes_in and not v.counts and len(last_name(v.path)) == 1]
        if 2 < len(loose) <= 4:
            yield sorted(loose, key=lambda v: v.path)

    def guesses(self, kind: Kind) -> list[Scored]:
        found = [] if kind == "classifier" else list(self._solutions())
        for root in self.loops:
            variables = self._variables(root)
            for group in self._groups(variables):
                found += self._guesses_at(kind, root, group, variables)
        return sorted(found, key=lambda each: -each.score)

    def _guesses_at(
        self, kind: Kind, root: int, group: list[_Variable], variables: list[_Variable]
    ) -> Iterator[Scored]:
        # What is begun afresh in an outer loop, and has no name to speak for it, is most likely a sum.
        outer = sum(line != root and root in self._under(line) for line in self.loops)
        score = self._as_weights(group) - outer * (0.6 if suggests(group[0].path, "weights") or kind == "pca" else 5)
        # A lone loop that only adds to it is putting an answer together, as the dual form's last loop does.
        unused = 0 if self._is_used(root, group[0].path) else 3 if len(self._under(root)) > 1 else 6
        score -= 0.5 * (self.loops[root].most_turns < 2) + unused
        fellows = [other for other in variables if other.size == 1 and other.changes_in and other not in group]
        fellows = [other for other in fellows if not suggests(other.path, "bias")]
        if group[0].size == 1 and any(_stem(other.path) == _stem(group[0].path) for other in fellows):
            return  # w1 is not followed without w2
        meanings = list((self._axes if kind == "pca" else self._lines)(root, group, variables))
        for more, guess in sorted(meanings, key=lambda pair: -pair[0])[: 2 * (kind == "classifier")]:
            meanings += [(more - 0.9, replace(guess, threshold=level)) for level in self._thresholds(variables)]
        for is_dual in {bool(guess.dual) for _, guess in meanings}:
            loops, by_feature = self._update_loops(root, group, is_dual)
            if loops[:1] != (root,):
                continue
            clues, is_for = self._clues(loops[-1], group), not self._text(root).lstrip().startswith("while")
            for more, guess in (pair for pair in meanings if bool(pair[1].dual) == is_dual):
                guess = replace(guess, weights=tuple(v.path for v in group), size=group[0].size, by_feature=by_feature)
                guess = replace(guess, is_random=bool(_RANDOM & set(self._names)), is_for=is_for)
                yield Scored(score + more, replace(guess, loops=loops, clues=clues))
                if len(loops) > 1:  # a batch may be added one row at a time
                    yield Scored(score + more - 2, replace(guess, loops=loops[:-1]))

    def _thresholds(self, variables: list[_Variable]) -> list[float]:
        """A unit may fire at some fixed score other than 0."""
        firing = [
            self._text(line) for line in self.report.reads if re.search(r"\b(if|where|return|int)\b", self._text(line))
        ]
        firing = [text for text in firing if not re.search(r"len\(|count|iter|epoch|err|mis", text)]  # those stop it
        written = [float(number) for text in firing for number in re.findall(r"[<>]=? *(-?\d*\.?\d+)", text)]
        fixed = [v for v in variables if v.size == 1 and not v.changes_in and re.search("thresh|theta|umbral", v.path)]
        levels = [float(variable.values[0, 0]) for variable in fixed] + written
        return [level for level in dict.fromkeys(levels) if 0.01 < abs(level) < 20][:2]

    def _is_used(self, root: int, path: str) -> bool:
        """Weights are read by the loop that changes them, or by a helper. A sum is only added to."""
        name, last = last_name(path), self.loops[root].last_line
        inside = [line for line in self.report.reads if root <= line <= last]
        own = sum(self.report.reads[line].count(name) * (1 if self._assigns_at(line, path) else 2) for line in inside)
        events = np.flatnonzero(self.report.trail[:, 0] == root)
        depth = self.report.trail[events[0], 1] if len(events) else 0
        deeper = np.unique(self.report.trail[self.report.trail[:, 1] > depth, 0])
        in_library = "." in path.removeprefix("self.")  # as a torch layer's are
        return own > 1 or in_library or any(name in self.report.reads.get(int(line), ()) for line in deeper)

    def _clues(self, loop: int, group: list[_Variable]) -> tuple[tuple[str, bool], ...]:
        report, text = self.report, "\n".join(self.lines)
        turns = np.flatnonzero((report.turns[:, 1] == loop) & (report.turns[:, 3] > 0))[:40]
        peers = report.peers(loop)
        clues = []
        for path in report.paths():
            values = {value.tobytes() for value in report.ragged(path, turns, peers)}
            if len(values) > 1 and not any(variable.path == path for variable in group) and "." not in path:
                is_index = re.search(rf"\[[^\]\n=]*\b{re.escape(path)}\b(?!\[)|\bin {re.escape(path)}:", text)
                clues.append((path, not text or bool(is_index)))
        return tuple(clues[:16])

    def _first_event(self, loop: int) -> int:
        return int(self.report.turns[self.report.turns[:, 1] == loop][0, 0])

    def _lines(self, root: int, group: list[_Variable], variables: list[_Variable]) -> Iterator[tuple[float, Guess]]:
        size, paths = sum(variable.size for variable in group), {variable.path for variable in group}
        changing = {variable.path for variable in variables if variable.changes_in and variable.values.shape[1] > 1}
        tables = [table for table in latest(self.report.tables, self._first_event(root)) if table.path not in paths]
        biases = [(self._as_bias(v), v.path) for v in variables if v.size == 1 and v.path not in paths]
        biases = sorted((pair for pair in biases if pair[0] > -2), reverse=True)[:2]
        # It would be a wrong guess, however well it fitted, to leave out a bias that plainly is one.
        without = -EXPLAINED if biases and biases[0][0] >= 2 else 0
        inside = {
            name
            for line, names in self.report.reads.items()
            for name in names
            if line >= root or line not in self.loops
        }
        function = self.loops[root].function
        # They are read at the head of the loop, after any other data has been put in their place.
        tables = [replace(table, line=root) if table.function == function else table for table in tables]

        def usual(layout: Layout) -> float:
            held = [table for table in tables if table.moment in layout.moments]
            near = min(0.5 * (t.function == function) + (last_name(t.path) in self._read_in(root)) for t in held)
            return near - 2 * any(last_name(t.path) not in inside for t in held) - any(t.path in changing for t in held)

        options = [(score + usual(layout), layout) for score, layout in layouts(tables, size)]
        for score, layout in sorted(options, key=lambda pair: -pair[0])[:10]:
            if layout.width == size:
                yield score + without, Guess(layout)
                for more, path in biases:
                    yield score + more, Guess(layout, bias=path)
                    if self._is_subtracted(path):
                        yield score + more - 0.2, Guess(layout, bias=path, bias_sign=-1)
            elif layout.constant:
                yield score + 1 + without, Guess(layout, bias_place="first" if layout.constant_first else "last")
            else:
                yield score + 0.3 + without, Guess(layout, bias_place="first")
                yield score + 0.1 + without, Guess(layout, bias_place="last")
                yield score - 1 + without, Guess(layout, bias_place="first", bias_sign=-1)
        widths = {table.numbers.shape[1] for table in tables if table.numbers.ndim == 2 and len(table.numbers) == size}
        for width in (
            sorted(widths - {size})[:2] if len(group) == 1 and not suggests(group[0].path, "by-product") else ()
        ):
            for score, layout in sorted(layouts(tables, width), key=lambda pair: -pair[0])[:2]:
                named = 2 * bool(re.match(r"a|alpha|lambda", last_name(group[0].path))) - 1.5
                for more, path in [(without, ""), *biases[:1]]:
                    yield score + named + more, Guess(layout, bias=path, dual="counts")
                    yield score + named + more - 0.5, Guess(layout, bias=path, dual="signed counts")
                yield score + named - 0.3, Guess(replace(layout, constant=1), dual="counts")  # its bias is implied

    def _is_subtracted(self, path: str) -> bool:
        """A threshold is taken from the score, or compared with it. With no source, it may be."""
        pattern = rf"(-|[<>]=?)\s*\(?(\w+\.)?{re.escape(last_name(path))}\b"
        return not self.lines or any(re.search(pattern, line) for line in self.lines)

    def _read_in(self, root: int) -> set[str]:
        last = self.loops[root].last_line
        return {name for line, names in self.report.reads.items() if root <= line <= last for name in names}

    def _is_index(self, variable: _Variable) -> bool:
        return any(re.search(rf"for .*\b{re.escape(variable.path)}\b.* in ", line) for line in self.lines)

    def _as_bias(self, variable: _Variable) -> float:
        named, moves = suggests(variable.path, "bias"), bool(variable.changes_in)
        if named:
            # A threshold that is meant to stay, or a bias that has been switched off, is no fault.
            is_set = any(re.search(rf"\b{re.escape(last_name(variable.path))}\s*[-+]=", line) for line in self.lines)
            is_sum = suggests(variable.path, "by-product")  # as `best_b` is, or `total_b`
            return 2.5 - is_sum if moves else -1.5 if is_set or "thresh" in variable.path else 0.4
        is_other = self._is_index(variable) or suggests(variable.path, "by-product") or suggests(variable.path, "rate")
        if is_other or not moves:
            return -3
        return 0.3 + suggests(variable.path, "weights") - 1.8 * variable.counts

    @cached_property
    def _clouds(self) -> list[tuple[float, CloudLayout]]:
        return list(cloud_layouts([table for table in self.report.tables if table.event <= self._solving_began]))[-16:]

    def _event_of(self, names: set[str], since: int = 0) -> int | None:
        """When a line that reads one of these names first ran."""
        lines = [line for line, read in self.report.reads.items() if names & set(read)]
        lines += [line for line in self.report.reads if names is _SORTS and "::-1" in self._text(line)]
        events = np.flatnonzero(np.isin(self.report.trail[since:, 0], lines))
        return since + int(events[0]) if len(events) else None

    @cached_property
    def _solving_began(self) -> int:
        solved = self._event_of(SOLVERS)
        heads = [self._first_event(line) for line in self.loops if (self.report.turns[:, 1] == line).any()]
        return solved if solved is not None else max(heads, default=0)

    def _answer(self, layout: CloudLayout) -> AnswerPlace | None:
        sample, began = layout.read(self.report, ""), self._solving_began
        if sample is None:
            return None
        return answer_place(self.report, sample.data.X, began, self._event_of(_SORTS, began), not layout.is_covariance)

    def _solutions(self) -> Iterator[Scored]:
        for score, layout in self._clouds if self._event_of(SOLVERS) is not None else ():
            if answer := self._answer(layout):
                yield Scored(5 + score + answer.is_scores, Guess(layout, answer=answer))

    def _axes(self, root: int, group: list[_Variable], variables: list[_Variable]) -> Iterator[tuple[float, Guess]]:
        size = sum(variable.size for variable in group)
        for score, layout in self._clouds if self._event_of(SOLVERS) is None else ():
            width = layout.width
            if layout.moment[0] == group[0].path or size % width or size > width * width:
                continue
            answer = self._answer(layout)
            answer = answer if answer and answer.is_final else None
            score += 2 + bool(np.allclose(np.linalg.norm(group[0].values[-1]), np.sqrt(size / width), atol=0.1))
            if size == width:
                yield score, Guess(layout, answer=answer)
            else:  # the first column of a matrix of axes, or its first row
                yield score - 1, Guess(layout, entries=tuple(range(0, size, size // width)), answer=answer)
                yield score - 1.1, Guess(layout, entries=tuple(range(width)), answer=answer)


def is_explained(case: Case, judgement: Judgement) -> bool:
    """Whether a known rule makes these steps, and there are enough of them for that to be no accident."""
    moves = len(case.recording.weights) - 1 if case.visits else 2
    is_iteration = case.recording.kind == "pca" and case.visits is not None  # its later axes may be wrong all the same
    no_fault = is_iteration or all(mistake.id in _NOT_OF_THE_STEPS for mistake in judgement.mistakes)
    # An iteration on rows that are not centred is followed rightly, and must not lose to a helper that is sound.
    is_uncentred = is_iteration and any(mistake.id == "not-centred" for mistake in judgement.mistakes[:1])
    return (judgement.explained == 1 or is_uncentred) and moves > 1 and no_fault


def tested(guesses: list[Scored], report: Report, expected: str | None, most: int = _MOST_TRIED) -> list[Scored]:
    """The guesses that can be read from a fuller report, scored again by how well a known rule explains them."""
    found: list[Scored] = []
    for score, guess, _ in guesses[:_MOST_TRIED]:
        if found and (score + EXPLAINED < max(each.score for each in found) + 0.01 or len(found) >= most):
            found.append(Scored(score, guess))  # it is only offered as a choice
        elif reading := guess.read(report, "", "general"):
            judgement = judge([reading.case.first(30)], expected)
            # Among enough guesses, one that has nothing else for it will fit a few steps by chance.
            whole = is_explained(reading.case, judgement) and (score >= 3 or guess.kind == "pca")
            # Labels of 0 and 1 may be no mistake of the code's, but of the call that linviz made.
            named = sum(
                {"unknown": 0, "diverged": 0, "zero-one-labels": -1}.get(m.id, 1) for m in judgement.mistakes[:1]
            )
            clues = {clue.path for clue in reading.case.visits.clues} if reading.case.visits else set()
            guess = replace(guess, clues=tuple(clue for clue in guess.clues if clue[0] in clues or not clues))
            moves = min(len(reading.case.recording.weights) - 1, 4) / 4 if guess.loops else 1
            found.append(
                Scored(score + (EXPLAINED if whole else judgement.explained * moves + 0.5 * named), guess, whole)
            )
    return sorted(found, key=lambda each: -each.score)
