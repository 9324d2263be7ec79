"""What a judge is shown, and what it finds."""

from dataclasses import dataclass

from linviz.data.dataset import Floats
from linviz.debug.rules.probes import Probe
from linviz.debug.rules.recording import Recording
from linviz.engine.algorithm import Algorithm


@dataclass(frozen=True, eq=False)
class Case:
    probe: Probe
    recording: Recording

    @property
    def given(self) -> bool:
        return self.probe.purpose == "given"

    @property
    def fair(self) -> bool:
        """Whether a right rule must cope with it."""
        return self.probe.purpose != "one-sided"


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    case: Case
    step: int  # the first that differs; one past the last if the rule should have gone on
    message: str
    expected: Floats | None = None  # None if the reference has stopped
    # False if it may come of a rate or a limit that suits the user's own data, though not the probes.
    on_any_data: bool = True


@dataclass(frozen=True, eq=False)
class Judgement:
    mistakes: list[Mistake]  # the one that best explains the others comes first
    references: dict[Case, Algorithm]  # the built-in rule that is nearest to the user's
    remarks: tuple[str, ...] = ()


def overflow(case: Case, advice: str) -> Mistake:
    step = len(case.recording.finite_weights)
    message = f"The weights overflow or become NaN. {advice} {case.recording.error}".strip()
    return Mistake("diverged", case, step, message, on_any_data=False)


def telling(case: Case) -> tuple[bool, int]:
    """Sorts the user's own data first, and then the easiest to follow with a pencil."""
    return not case.given, case.probe.data.X.size
