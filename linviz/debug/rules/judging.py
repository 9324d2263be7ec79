"""First decide what kind of learner made some steps, and then judge them as that."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.data import listed
from linviz.debug.rules.cases import Case, Judgement, Mistake, telling
from linviz.debug.rules.judge_answer import judge_answer
from linviz.debug.rules.judge_axis import judge_axis
from linviz.debug.rules.judge_descent import judge_descent
from linviz.debug.rules.judge_iteration import judge_iteration
from linviz.debug.rules.judge_kept import judge_kept
from linviz.debug.rules.judge_perceptron import judge_perceptron
from linviz.debug.rules.turns import Turns
from linviz.debug.rules.variants import signs_of


@np.errstate(all="ignore")
def judge(cases: list[Case], expected: str | None, only: bool = False) -> Judgement:
    """`expected` is the family that the code's words suggest. With `only`, it is held to that one."""
    cases = [case for case in cases if len(case.recording.finite_weights)]
    if not cases:
        return Judgement([])
    if cases[0].recording.kind == "pca":
        runs = [Turns(case) for case in sorted(cases, key=telling)]
        return (judge_axis if not cases[0].traced else judge_iteration if cases[0].visits else judge_answer)(runs)
    judgement = _as_classifier(cases, expected, only)
    if not judgement.mistakes and cases[0].traced:
        judgement = replace(judgement, mistakes=[*_stands_still(cases), *_never_visited(cases)])
    is_right = judgement.explained == 1 and not judgement.mistakes
    return judge_kept(cases, judgement) if is_right and judgement.family == "perceptron" else judgement


def _as_classifier(cases: list[Case], expected: str | None, only: bool) -> Judgement:
    may_be_perceptron = cases[0].recording.targets is None and (not only or expected == "perceptron")
    perceptron = judge_perceptron(cases, only) if may_be_perceptron else None
    moves = any(np.ptp(case.recording.weights, axis=0).any() for case in cases)
    # Code that calls itself something else is a perceptron only if it is plainly a right one.
    is_plain = perceptron and moves and not perceptron.mistakes and "margin" not in perceptron.settings[0]
    if perceptron and perceptron.explained == 1 and (is_plain or expected in (None, "perceptron")):
        return perceptron
    if only and expected == "perceptron" and not any(map(_may_have_batches_or_margin, cases)):
        return Judgement([], family=expected)
    descent = judge_descent(cases, expected, only)
    if descent is None:
        return perceptron or Judgement([], family=expected)
    is_named = perceptron and any(
        each.proof == "proved" and each.id != "diverged" and each.event is None for each in perceptron.mistakes
    )
    rivals = descent.mistakes and (is_named or descent.family == "perceptron") and expected != "hinge"
    if perceptron is None or (descent.explained == 1 and not rivals):
        return descent
    if expected is None:
        return perceptron if is_named or rivals or perceptron.explained + 0.3 >= descent.explained else descent
    return perceptron if expected == "perceptron" or (is_named and perceptron.explained == 1) else descent


def _may_have_batches_or_margin(case: Case) -> bool:
    """If each visit is known to be to one row, the perceptron's own judge has seen all that there is to see."""
    clues = case.visits.clues if case.visits else []
    return not clues or any(len(rows) > 1 for clue in clues for rows in clue.rows)


def _stands_still(cases: list[Case]) -> Iterator[Mistake]:
    if len(cases) > 1 and all(len(case.recording.weights) == 1 for case in cases):
        message = "The weights never change, on any data. Look at the test before the update, and at the update."
        yield Mistake("unknown", cases[0], 1, message, proof="unexplained", headline="The weights never change")


def _never_visited(cases: list[Case]) -> Iterator[Mistake]:
    """Code that goes through the rows in order, again and again, and always misses the same ones."""
    for case in cases:
        visits, data = case.visits, case.probe.data
        if visits is None or visits.is_random or len(visits.steps) < 2 * len(data.X):
            continue
        for clue in visits.clues[:1]:
            missed = np.setdiff1d(np.arange(len(data.X)), np.concatenate(clue.rows))
            distinct = len(np.unique(data.X, axis=0)) == len(data.X)
            names_rows = all(0 < len(rows) == len(set(rows)) for rows in clue.rows)  # and is no list of labels
            if len(missed) in (1, 2) and visits.exhausted + clue.is_index and distinct and names_rows:
                points = listed(data.row_number(int(row)) for row in missed)
                message = f"The loop never comes to point {points}. Check where it starts and where it ends."
                headline = f"Your code never visits point {points}"
                yield Mistake("unknown", case, 1, message, proof="suspected", headline=headline, row=int(missed[0]))


@np.errstate(all="ignore")
def learns(cases: list[Case]) -> bool:
    """Whether it mostly ends better than it began, as any sound method would, known or not."""
    return 2 * sum(map(_improves, cases)) > len(cases)


def _improves(case: Case) -> bool:
    W, X = case.recording.weights, case.probe.data.X
    if case.recording.kind == "pca":
        run = Turns(case)
        return len(W) == 1 or min(run.off(way) - run.off(way, 0) for way in (run.centred, run.standardised)) < 0
    scores = W[[0, -1], 1:] @ X.T + W[[0, -1], :1]
    if case.recording.targets is not None:
        first, last = ((scores - case.recording.targets) ** 2).sum(axis=1)
        return bool(last < first)
    signed = scores * signs_of(case.probe.data)
    (first, last), (sum_before, sum_after) = (signed <= 0).mean(axis=1), signed.sum(axis=1)
    return bool(last < 0.2 or (last <= first and sum_after > sum_before))
