"""Judge a PCA that turns an axis in a loop, step by step. How far it gets is a setting."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from linviz.debug.rules.cases import Judgement, Mistake
from linviz.debug.rules.judge_answer import NOT_CENTRED, judge_answer
from linviz.debug.rules.judge_axis import DESCENDS, AxisJudge
from linviz.debug.rules.played import CLOSE_ENOUGH
from linviz.debug.rules.turns import POWER, Turns
from linviz.narration import Numbers

SETTLED = CLOSE_ENOUGH / 20  # degrees; once the first axis is this near, the later ones are judged
_LATER_AXES = 10  # degrees by which they may be off, since they settle more slowly than the first
_write = Numbers()


class _Method(NamedTuple):
    scaling: int  # its place in `Turns.scalings`: centred, standardised, and then the ways not to centre
    is_oja: bool
    rate: float  # the least of any run; negative for descent

    @property
    def title(self) -> str:
        return "Oja's rule" if self.is_oja else "power iteration" if self.rate >= POWER else "gradient ascent"


def _method(runs: list[Turns]) -> _Method | None:
    """The one that makes every step of every run. In a plane, a single turn would fit any."""
    turning = [run for run in runs if len(run.turning)]
    if not any(len(run.turning) + run.W.shape[1] > 3 for run in turning):
        return None
    for scaling, is_oja in product(range(6), (False, True)):
        rates = []
        for run in turning:
            rates.append((run.oja_rate if is_oja else run.gain)(run.scalings[scaling]) or 0)
            if rates[0] * rates[-1] <= 0:
                break
        else:
            return _Method(scaling, is_oja, min(rates))
    return None


def judge_iteration(runs: list[Turns]) -> Judgement:
    method = _method(runs)
    scaled = method.scaling == 1 if method else not _arrive(runs, 0) and _arrive(runs, 1)
    judges = [AxisJudge(run, run.scalings[scaled]) for run in runs]
    if method is None and not _arrive(runs, scaled):
        message = "This turn of the axis is not one of gradient ascent, power iteration or Oja's rule."
        astray = [judge for judge in judges if judge.run.off(judge.scaling) > CLOSE_ENOUGH or judge.run.explodes]
        mistakes = [replace(judge.mistake("unknown", 1, message), proof="unexplained") for judge in astray]
    elif method and (method.scaling > 1 or method.rate < 0):
        name, message = (
            ("not-centred", NOT_CENTRED[method.scaling > 2]) if method.rate > 0 else ("wrong-sign", DESCENDS)
        )
        mistakes = [judge.mistake(name, judge.first_turn, message) for judge in judges if len(judge.run.turning)]
    else:
        mistakes = list(_other_faults(judges, method))
    references = {judge.run.case: judge.run.reference(judge.scaling, judge.gain) for judge in judges}
    remarks = tuple(remark for judge in judges for remark in judge.remarks())
    settings = f"PCA by {method.title if method else 'turning an axis'}", *["standardised"] * scaled
    is_sound = method is not None and method.scaling < 2 and method.rate > 0
    return Judgement(mistakes, references, remarks, "pca", settings, 1 if is_sound else 0.5 * (method is not None))


def _arrive(runs: list[Turns], scaling: int) -> bool:
    """Any way of turning is right if it always ends on the first axis."""
    return all(not run.explodes and run.off(run.scalings[scaling]) <= CLOSE_ENOUGH for run in runs)


def _other_faults(judges: list[AxisJudge], method: _Method | None) -> Iterator[Mistake]:
    for judge in judges:
        if not (method and method.is_oja) and len(judge.run.turning) and not _ends_at_length_one(judge.run):
            yield (
                judge.not_normalised() if method else replace(judge.not_normalised(), id="unknown", proof="unexplained")
            )
    for judge in judges:
        run, visits, off = judge.run, judge.run.case.visits, judge.run.off(judge.scaling)
        yield from (replace(mistake, on_any_data=True) for mistake in judge.overflowing() if run.case.given)
        if visits and not visits.exhausted and len(run.W) <= 3 and off > 5 * CLOSE_ENOUGH and not judge.badly_placed:
            message = (
                f"The code stops at once, with the axis still {_write.degrees(off)} from the first principal axis."
            )
            yield replace(judge.mistake("stops-early", len(run.W), message), proof="suspected")
    arrived = [each.run for each in judges if each.run.case.answer and each.run.off(each.scaling) < SETTLED]
    if arrived:
        yield from judge_answer(arrived, slack=_LATER_AXES).mistakes


def _ends_at_length_one(run: Turns) -> bool:
    """Dividing by the largest entry, or by the length only at the end, is sound too."""
    w, answer = run.W[-1], run.case.answer
    sizes = [run.lengths[-1], np.abs(w).max(), np.abs(w).sum()]
    if answer is not None:
        sizes += [1] if answer.is_scores else [np.linalg.norm(answer.numbers, axis=side).flat[0] for side in (0, -1)]
    return bool(np.isclose(sizes, 1, atol=1e-3).any())
