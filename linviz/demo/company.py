"""The pinned runs that play along with a demo's own, on one clock."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from linviz.demo.document import PIN_NAMES, Demo, Pin
from linviz.demo.following import Followed, follow
from linviz.demo.pinning import origin, other_pins
from linviz.errors import Progress, unwatched
from linviz.views.marks import Mark
from linviz.views.other_run import model_at, other_run_marks
from linviz.views.view import Moment, View, Viewport

# The class colours that two-class data leaves free.
PIN_COLOURS = dict(zip(PIN_NAMES, (5, 2, 3, 4), strict=True))


@dataclass(frozen=True, eq=False)
class Company:
    """The timeline is that of the demo's run. Once that ends, longer runs go on to their own ends."""

    demo: Demo
    runs: Mapping[Pin, Followed]
    overtime: float = 1.0  # how far they have got with that

    @classmethod
    def of(cls, demo: Demo, progress: Progress = unwatched) -> Company:
        """Computes every pinned run."""
        return cls(demo, {pin: follow(pin.demo, demo.look, progress=progress) for pin in other_pins(demo)})

    def lead(self, step: int) -> int:
        """How many steps the longest pin goes on for after this one."""
        end = max((origin(pin.demo) + run.last_step for pin, run in self.runs.items()), default=0)
        return max(0, end - origin(self.demo) - step)

    def time(self, moment: Moment) -> int:
        if moment.state is None:
            return 0
        step = int(moment.state.step)
        ended = moment.state.outcome is not None and moment.t == 1 and not moment.hurried
        return origin(self.demo) + step + (round(self.lead(step) * self.overtime) if ended else 0)

    def moment(self, pin: Pin, live: Moment) -> Moment | None:
        """Where a pinned run is at this moment of the demo's. A fork waits at its start until its time."""
        if pin not in self.runs:
            return None
        step = self.time(live) - origin(pin.demo)
        moment, look = self.runs[pin].moment(step), replace(live.look, guess="none")
        t = live.t if moment.state.step == step else 1.0
        return replace(moment, look=look, t=t, hurried=live.hurried, live=False)

    def overlay(self, view: View, live: Moment, viewport: Viewport) -> list[Mark]:
        marks: list[Mark] = []
        for place, (pin, followed) in enumerate(self.runs.items()):
            moment, run = self.moment(pin, live), followed.stage.run
            if run is not None and moment is not None and self.time(live) >= origin(pin.demo):
                weights, colour = model_at(run.stepper, moment), PIN_COLOURS[pin.name]
                marks += other_run_marks(view, live, viewport, run.stepper, weights, pin.name, colour, place)
        return marks
