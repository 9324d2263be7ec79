"""Judge the axes that `steps` yields. Any way of turning is right if it ends on the first principal axis."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.debug.rules.cases import Answer, Judgement, Mistake, overflow
from linviz.debug.rules.judge_answer import NOT_CENTRED, judge_answer
from linviz.debug.rules.played import CLOSE_ENOUGH
from linviz.debug.rules.turns import Scaling, Turns
from linviz.debug.rules.variants import ROUNDING
from linviz.narration import Numbers

DESCENDS = (
    "The axis steps against the gradient, which leads to the least variance. "
    "PCA climbs: add the gradient, w ← w + rate · ∇f."
)
_SQUARE = 88  # degrees: from a start this near a right angle to the answer, even a right rule may stall
_write = Numbers()


def judge_axis(runs: list[Turns]) -> Judgement:
    if _solves(runs) or _always_starts_square(runs):
        return judge_answer(runs, [Answer(run.W[-1]) for run in runs])
    # One turn in a plane fits any matrix, and a chance ending proves little: most runs must agree.
    general = [run for run in runs if run.case.probe.purpose in ("general", "ending")] or runs
    general = [run for run in general if len(run.turning)] or general
    scaled = _most([_follows(run, run.standardised) and not _follows(run, run.centred) for run in general])
    judges = [AxisJudge(run, run.standardised if scaled else run.centred) for run in runs]
    raw = _most([judge.raw_scaling is not None for judge in judges if judge.run in general])
    tests = [AxisJudge.not_centred] if raw else []
    tests.append(AxisJudge.descent)
    tests += [AxisJudge.growing, AxisJudge.overflowing, AxisJudge.not_unit, AxisJudge.wrong_ending]
    mistakes = [mistake for test in tests for judge in judges for mistake in test(judge)]
    # Where no gradient fits the turns, one run may go downhill by chance. On most probes it is no chance.
    if _most([any(judge.descent()) for judge in judges if judge.run in general]):
        mistakes = [replace(each, on_any_data=True) if each.id == "wrong-sign" else each for each in mistakes]
    else:
        mistakes = [each for each in mistakes if each.id != "wrong-sign" or each.on_any_data]
    references = {judge.run.case: judge.run.reference(judge.scaling, judge.gain) for judge in judges}
    remarks = ["It standardises the columns, so it is held to their first axis."] if scaled else []
    remarks += [remark for judge in judges for remark in judge.remarks()]
    explained = sum(_follows(judge.run, judge.scaling) for judge in judges) / len(judges)
    return Judgement(mistakes, references, tuple(remarks), "pca", ("PCA by turning an axis",), 0.9 * explained)


def _most(votes: list[bool]) -> bool:
    return 2 * sum(votes) >= len(votes)


def _solves(runs: list[Turns]) -> bool:
    """It works its answer out directly, as with eigh: it turns once at most, onto numbers of the exact axes."""
    general = [run for run in runs if run.case.probe.purpose == "general"]
    if len(general) < 2 or any(len(run.turning) > 1 or run.case.recording.ending != "finished" for run in general):
        return False
    if all(np.array_equal(run.W[-1], general[0].W[-1]) for run in general if run.W.shape[1] == general[0].W.shape[1]):
        return False  # a fixed start, whatever the data
    # One step of ascent turns once too, and a random start may never be turned. Neither comes from the exact axes.
    return all(any(run.lands_on(way) is not None or run.is_a_row(way) for way in run.scalings) for run in general)


def _always_starts_square(runs: list[Turns]) -> bool:
    """No fixed or random start is square to the answer on every probe, so it came from a wrong solution."""
    general = [run for run in runs if run.case.probe.purpose == "general"]
    return len(general) > 2 and all(run.W[0].any() and run.off(run.centred, 0) > _SQUARE for run in general)


def _follows(run: Turns, scaling: Scaling) -> bool:
    telling_turns = len(run.turning) > (2 if run.W.shape[1] == 2 else 0)
    solved = not len(run.turning) and run.off(scaling) <= CLOSE_ENOUGH / 100
    return solved or run.arrives(scaling) or (telling_turns and run.gain(scaling) is not None)


class AxisJudge:
    def __init__(self, run: Turns, scaling: Scaling) -> None:
        self.run, self.scaling, self.purpose = run, scaling, run.case.probe.purpose
        self.gain = run.gain(scaling)
        self.raw_scaling = None
        if not _follows(run, scaling) or (self.gain or 0) < 0:
            self.raw_scaling = next((raw for raw in run.uncentred if _follows(run, raw)), None)
        raw = run.uncentred[0]
        nears = not run.explodes and run.off(raw) < min(run.off(scaling) / 4, run.off(raw, 0) / 2)
        if not self.raw_scaling and self.gain is None and nears:
            self.raw_scaling = raw  # a rule that takes one row at a time only comes near
        if self.raw_scaling and (gain := run.gain(self.raw_scaling)):
            self.gain = gain * scaling.covariance.norm / self.raw_scaling.covariance.norm
        self.first_turn = int(run.turning[0]) + 1 if len(run.turning) else 1

    def mistake(self, name: str, step: int, message: str, on_any_data: bool = True) -> Mistake:
        expected = self.run.expected(step, self.scaling, self.gain)
        return Mistake(name, self.run.case, step, message, expected, on_any_data)

    def not_centred(self) -> Iterator[Mistake]:
        if self.raw_scaling and self.purpose != "faint":
            message = NOT_CENTRED[self.raw_scaling is not self.run.uncentred[0]]
            yield self.mistake("not-centred", self.first_turn, message)

    def descent(self) -> Iterator[Mistake]:
        # At a large rate descent overshoots onto the right axis, flipping w each time. Only the gain tells.
        overshoots = self.gain is not None and self.gain < 0 and len(self.run.turning) > 2
        # A rate that blows w up within a few rows throws the axis anywhere, downhill too.
        blows_up = self.run.case.recording.ending == "overflowed" and len(self.run.W) < 50
        if self.purpose != "steep" and not blows_up and (overshoots or self.run.descends(self.scaling)):
            certain = overshoots or (self.gain is not None and self.run.case.recording.ending != "overflowed")
            yield self.mistake("wrong-sign", self.first_turn, DESCENDS, on_any_data=certain)

    def not_normalised(self) -> Mistake:
        step = self.run.first_not_unit or 1
        message = (
            f"w is not brought back to length 1: its length is {_write(self.run.lengths[step])} at step {step:,}. "
            "After every update, do w = w / np.linalg.norm(w)."
        )
        return self.mistake("not-normalised", step, message)

    def growing(self) -> Iterator[Mistake]:
        if self.run.drifts_in_length and self.purpose != "steep":
            yield self.not_normalised()

    def overflowing(self) -> Iterator[Mistake]:
        if self.run.case.recording.ending != "overflowed":
            return
        if not self.run.W[0].any():
            yield overflow(self.run.case, "The start is zero, which has no direction: start from any other vector.")
        elif not self.badly_placed:
            advice = "Lower the rate, and bring w back to length 1 after every update."
            if len(self.run.W) == 1:
                advice = "Look for a division by zero, such as by the deviation of a constant column."
            mistake = overflow(self.run.case, advice)
            yield replace(mistake, expected=self.run.expected(mistake.step, self.scaling, self.gain))

    def not_unit(self) -> Iterator[Mistake]:
        # Oja's rule only tends to length 1, so it is held to that less tightly.
        slack = 0.2 if self.gain is None and self.run.case.given else 0.05 if self.gain is None else 1e-4
        lengths = self.run.lengths
        if self.purpose not in ("faint", "steep") and len(lengths) > 1 and lengths[0] and abs(lengths[-1] - 1) > slack:
            yield replace(self.not_normalised(), on_any_data=self.gain is not None)

    @property
    def badly_placed(self) -> bool:
        """There is no variance, or the start is square to the answer: the data's fault, not the rule's."""
        square = self.run.W[0].any() and self.run.off(self.scaling, 0) > _SQUARE
        return self.scaling.covariance.used_up or bool(square)

    def remarks(self) -> Iterator[str]:
        """A right rule can still miss on the user's data, and must not seem to have succeeded."""
        if not self.run.case.given:
            return
        if self.scaling.covariance.used_up:
            yield "This data has no variance, so it has no principal axis."
        elif (off := self.run.off(self.scaling)) > CLOSE_ENOUGH:
            why = " Its start is square to that axis, so nothing pulls it there." if self.badly_placed else ""
            yield f"On this data it ends {_write.degrees(off)} from the first principal axis.{why}"

    def wrong_ending(self) -> Iterator[Mistake]:
        run, ending = self.run, self.run.case.recording.ending
        if self.purpose in ("faint", "steep") or ending not in ("finished", "cut") or self.badly_placed:
            return
        off, variances = run.off(self.scaling), self.scaling.covariance.variance(run.U)
        still = not len(run.turning) or run.turning[-1] < len(run.W) // 2
        if off <= CLOSE_ENOUGH or not len(run.turning):
            if ending == "cut" and self.purpose == "ending" and still:
                message = "The rule never stops, though the axis no longer turns. Return once w barely changes."
                yield Mistake("unknown", run.case, int(run.turning.max(initial=-1)) + 2, message)
            if off <= CLOSE_ENOUGH or ending == "cut":
                return
        if self.purpose == "ending":
            return  # it has too few rows to be fair to a limit on epochs
        falls = np.flatnonzero(np.diff(variances) < -ROUNDING * self.scaling.covariance.norm)
        best = self.scaling.covariance.exact_variances[0]
        if len(falls) and run.case.given and variances[-1] > 0.9 * best:
            return  # a rule that takes one row at a time wobbles about the answer; the probes test it exactly
        away = f"{_write.degrees(off)} from the first principal axis"
        on_its_way = self.gain is not None or run.closes_on(self.scaling) or not (len(falls) or _at_rest(run))
        if not run.W[-1].any():
            message = "w is zero, which has no direction. Start from any other vector, and keep w at length 1."
            yield Mistake("unknown", run.case, int(np.argmin(run.lengths)), message)
        elif not on_its_way:
            message = f"The axis ends {away}. Check that the step follows the gradient, (2/m) XᵀXw for centred X."
            yield self.mistake("unknown", self._first_departure(), message, on_any_data=_at_rest(run))
        elif ending == "finished" and len(run.W) <= 3:  # a longer run has met its limit
            message = (
                f"The rule stops while the axis is still {away}. Go on until w barely changes: "
                "allow more steps, tighten the tolerance or raise the rate."
            )
            yield self.mistake("stops-early", len(run.W), message)

    def _first_departure(self) -> int:
        """The first step that is not gradient ascent at the rate of the steps before it."""
        run = self.run
        steps = range(self.first_turn, len(run.W))
        fitting = (step for step in steps[:200] if not (run.gain(self.scaling, until=step) or 0) > 0)
        step = next(fitting, self.first_turn)
        # In a plane one turn fits any rate, so a second that disagrees shows that neither was right.
        return self.first_turn if step == self.first_turn + 1 and run.W.shape[1] == 2 else step


def _at_rest(run: Turns) -> bool:
    return bool(len(run.turning) and run.sizes[-1] < 1e-3 * run.sizes.max())
