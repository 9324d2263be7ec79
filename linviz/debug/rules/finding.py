"""Find the learner in a file, and a way to follow it: by the file's own run if there is one, or else by a call."""

import ast
import re
import time
from collections.abc import Iterator
from dataclasses import replace

from linviz.debug.rules.calling import called_way
from linviz.debug.rules.failures import CannotFollow, first_cause, is_own_fault
from linviz.debug.rules.names import family_named, suggests
from linviz.debug.rules.outline import Learner, Outline, Scope
from linviz.debug.rules.source import Kind
from linviz.debug.rules.surveying import PLAUSIBLE, Perform, Surveyor
from linviz.debug.rules.tracer.plan import Plan
from linviz.debug.rules.ways import Variables, Way, Yields

_SIGNATURES = "Write “def steps(X, y)” for a classifier or “def steps(X)” for PCA."
_MOST_LEARNERS, _MOST_SECONDS = 6, 12  # that are tried
_MOST_OFFERED, _MOST_NEIGHBOURS = 12, 5
_OTHER_KIND = 3  # in score


def yields_way(outline: Outline, perform: Perform) -> Way | None:
    """None if `steps` turns out not to be a function."""
    source = outline.source
    unguarded = {node.lineno for node in outline.tree.body}  # what is under `if __name__ == …` is not for linviz
    base = Plan(source.code, tuple(line for line in outline.needed_for([], ["steps"]) if line in unguarded))
    report = perform(base)
    if report.arguments < 0 and (report.skipped or report.error):
        line, error = first_cause(report, source)
        raise CannotFollow(error, line, is_fault="ModuleNotFound" not in error)
    if report.arguments < 0:
        return None
    if report.arguments not in (1, 2):
        raise CannotFollow(f"steps in “{source.path.name}” needs {report.arguments} arguments. {_SIGNATURES}")
    kind: Kind = "classifier" if report.arguments == 2 else "pca"
    choice = f"steps: the {'weights' if kind == 'classifier' else 'axis'} that it yields"
    return Yields(source=source, base=base, kind=kind, choice=choice, expected=family_named(source.code))


class Finder:
    def __init__(self, outline: Outline, perform: Perform, choice: str | None) -> None:
        self._outline, self._surveyor = outline, Surveyor(outline, perform, choice)
        self._chosen_title = (choice or "").partition(": ")[0]
        self._host: Scope | None = None  # of the way that was found

    def find(self) -> Variables:
        learners, began = self._outline.learners, time.monotonic()
        chosen = [learner for learner in learners if self._outline.title_of(learner.host) == self._chosen_title]
        found: list[tuple[Variables, Scope]] = []
        # Every learner is tried as what it seems to be, before any is tried as the other kind.
        likeliest = chosen or learners[:_MOST_LEARNERS]
        for learner, kind in [(each, each.kinds[k]) for k in (0, 1) for each in likeliest if k < len(each.kinds)]:
            host, ways = learner.host, list(self._ways(learner.host, kind))
            for way in ways if kind != learner.kinds[0] else ():
                if not way.is_explained:  # then its words are all that there is to go by
                    way.score, way.sure = way.score - _OTHER_KIND, False
            found += [(way, host) for way in ways]
            if found and not chosen and not found[-1][0].is_explained and kind == "classifier":
                found += self._nearby_ways(host, found[-1][0])
            if any(way.score >= PLAUSIBLE for way, _ in found) or time.monotonic() - began > _MOST_SECONDS:
                break
        if not found:
            raise self._why_not(chosen or learners)
        way, self._host = max(found, key=lambda pair: (pair[0].choice == self._surveyor.choice, pair[0].score))
        others = [self._outline.title_of(learner.host) for learner in learners if learner.host is not self._host]
        way.choices += others[:_MOST_OFFERED]
        causes = [first_cause(report, way.source)[1] for is_own, report in self._surveyor.failures if is_own]
        if way.call and causes:
            way.notes.append(
                f"The file's own run does not get through, so linviz called it with other data. {causes[0]}"
            )
        return way

    def neighbours(self) -> list[Learner]:
        """The file's other learners, but for those that only run one, or help it. None if the user chose this one."""
        outline, first = self._outline, self._host
        if first is None or self._chosen_title:
            return []
        found = [first]
        # Of two that belong together, the inner one shows each update.
        for learner in sorted(outline.learners, key=lambda each: len(outline.reached_from(each.host))):
            host = learner.host
            related = any(host in outline.reached_from(other) or other in outline.reached_from(host) for other in found)
            is_older = host.function is not None and any(host.title == other.title for other in found)
            if learner.is_evident and not related and not is_older:
                found.append(host)
        return [learner for learner in outline.learners if learner.host in found[1:]][:_MOST_NEIGHBOURS]

    def way_to(self, learner: Learner) -> Variables | None:
        self._surveyor.calling_seconds = 0
        way = max(self._ways(learner.host, learner.kinds[0]), key=lambda way: way.score, default=None)
        if way and self._host:
            way.choices.append(self._outline.title_of(self._host))
        return way

    def for_width(self, way: Variables, width: int) -> Variables | None:
        """The same learner and the same weights, called with data of this many columns."""
        assert self._host is not None
        self._surveyor.calling_seconds = 0
        found = called_way(self._surveyor, self._host, way.kind, way.call, width)
        fits = found and found.guess.layout.width == width and found.guess.weights[-1:] == way.guess.weights[-1:]
        return replace(found, choices=way.choices, sure=way.sure) if found and fits else None

    def _ways(self, host: Scope, kind: Kind) -> Iterator[Variables]:
        own = self._own_way(host, kind)
        needs_call = own is None or own.score < PLAUSIBLE or self._stops_at_once(own)
        yield from filter(None, [own, called_way(self._surveyor, host, kind) if needs_call else None])

    def _nearby_ways(self, host: Scope, unexplained: Variables) -> Iterator[tuple[Variables, Scope]]:
        """Steps may make no sense only for being seen from the wrong place, or as the wrong kind."""
        reach, hosts = self._outline.reached_from, [each.host for each in self._outline.learners[:_MOST_LEARNERS]]
        # A loop over epochs shows only whole passes. The function that it calls shows each update.
        for helper in [other for other in hosts if other in reach(host)[1:]][:3]:
            ways = [way for way in self._ways(helper, "classifier") if way.guess.clues]
            yield from ((replace(way, score=way.score + 1), helper) for way in ways)
            if any(way.score >= PLAUSIBLE for way in ways):
                break
        if unexplained.call:
            return
        # A helper may add a batch one row at a time, and what has no labels may be a PCA.
        others: list[tuple[Scope, Kind]] = [(other, "classifier") for other in hosts if host in reach(other)[1:]]
        for other, kind in others[:1] or [(host, "pca")] * (unexplained.expected is None):
            if (way := self._own_way(other, kind)) and way.is_explained:
                yield replace(way, score=max(way.score, unexplained.score + 2)), other

    def _stops_at_once(self, way: Variables) -> bool:
        """The file's own run fails before its first update, so it shows nothing."""
        run = way.read(plan := replace(way.plan(None), steps=2, turns=300), self._surveyor.perform(plan), None, "given")
        stops = run is None or (bool(run.report.error) and len(run.recording.weights) < 2 and not run.case.answer)
        way.score -= 4 * stops
        return stops

    def _own_way(self, host: Scope, kind: Kind) -> Variables | None:
        outline, best = self._outline, None
        entries = outline.ways_in(host, kind)
        if kind == "pca" or _is_one_pass(host):  # whoever calls it may hold the data, or the loop over epochs
            entries += [*outline.entries(host)[-2:-1], *outline.callers(host)[:1]]
        for entry in dict.fromkeys(entries):
            if best and kind == "classifier" and not (_is_one_pass(host) and entry.loops):
                continue
            for base in self._own_plans(entry, kind):
                if (report := self._surveyor.survey(base, kind)).began:
                    way = self._surveyor.way(host, kind, base, report)
                    best = way if way and (best is None or self._shows_more(way, best)) else best
                    break
            if best and kind == "pca" and not best.guess.takes_covariance:
                break
        return best

    def _own_plans(self, entry: Scope, kind: Kind) -> Iterator[Plan]:
        outline, code = self._outline, self._outline.source.code
        if entry.function is None:
            statements, span = outline.script_for(entry, kind)
            yield Plan(code, statements, span=span)
            return
        # The first statement that may lead to it nearly always does, and needs the least of the file.
        callers = outline.callers(entry)
        for targets in [callers[:1], callers][: len(callers)]:
            yield Plan(code, outline.needed_for(targets), (entry.name, entry.first_line))

    def _shows_more(self, outer: Variables, inner: Variables) -> bool:
        """Whether a caller has the data itself, or passes the weights from one call to the next."""
        if outer.kind == "pca":
            return not outer.guess.takes_covariance and outer.score >= min(PLAUSIBLE, inner.score)
        if outer.is_explained < inner.is_explained or outer.score < inner.score - 1:
            return False
        report = self._surveyor.perform(replace(outer.plan(None), steps=10**6, turns=20_000, events=200_000))
        root = report.loops.get(outer.guess.loops[0])
        # A second entry is counted even if it begins another run, and ends this one.
        return root is not None and root.entries > (1 if report.returned else 2)

    def _why_not(self, learners: list[Learner]) -> CannotFollow:
        source = self._outline.source
        if not learners:
            return CannotFollow(f"“{source.path.name}” has no loop that updates weights, and no call to eig or svd.")
        title = self._outline.title_of(learners[0].host)
        if not self._surveyor.failures:
            return CannotFollow(f"linviz cannot tell which variables of {title} are the data and the weights.")
        is_own, report = max(self._surveyor.failures, key=lambda pair: pair[0] and pair[1].began)
        line, error = first_cause(report, source)
        how = "cannot be run" if is_own else "is never reached, and linviz found no way to call it"
        advice = " Choose a Python that has it." * ("ModuleNotFoundError" in error)
        is_fault = is_own and report.began and is_own_fault(report, self._outline)
        message = f"{title.replace('the code', 'The code')} {how}. {error}{advice}"
        return CannotFollow(message, line, is_fault, report.printed)


def _is_one_pass(host: Scope) -> bool:
    """Whether it is a function whose outermost loop does not seem to count epochs."""
    head = "".join(ast.unparse(loop.iter) if isinstance(loop, ast.For) else "epochs" for loop in host.loops[:1])
    return host.function is not None and not any(suggests(word, "epochs") for word in re.findall(r"\w+", head))
