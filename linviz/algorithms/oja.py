"""Oja's rule: PCA from one row at a time, with no covariance and no normalising.

    s = w·x;  w ← w + ηs(x − sw)

>>> Oja(components=1, start=[1, 0], rate=0.01).run([[-4, -3], [4, 3]])[2].weights
array([1.  , 0.12])
"""

from typing import Any

from linviz.engine.online import Online, Schedule
from linviz.numerics.row_arithmetic import dot

PACE = 3  # the automatic rate is PACE / (gap × (t + t₀)), so the start's error fades like t⁻³


def visit(w: Any, x: Any, rate: float) -> None:
    s = dot(w, x)
    for j in range(len(w)):
        w[j] += rate * s * (x[j] - s * w[j])


class Oja(Online):
    name, title = "oja", "Oja's rule"
    visit = staticmethod(visit)

    def automatic_rate(self, gap: float, longest: float) -> Schedule:
        falling = PACE / gap
        # The delay keeps η‖x‖² under a half for every row, so no single row can throw w.
        return Schedule(0.0, falling, delay=max(2 * falling * longest, 1.0))
