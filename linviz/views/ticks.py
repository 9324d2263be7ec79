"""Round numbers for an axis."""

import math
from functools import lru_cache

from linviz.narration import Numbers
from linviz.views.view import Ticks


@lru_cache(maxsize=64)
def round_ticks(low: float, high: float, most: int, whole: bool = False) -> tuple[Ticks, str]:
    """Short labels, and what must be said once beside the axis to read them: a factor, an offset, or nothing."""
    rough = max((high - low) / max(most, 2), float(whole))
    if not 1e-305 < rough < 1e305:
        return (), ""
    power = math.floor(math.log10(rough))
    step = next(multiple * 10.0**power for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= rough * 0.999)
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)[: most + 2]
    if not counts:
        return (), ""
    # Far from zero the labels would differ only in their last digits.
    base = counts[0] if min(abs(counts[0]), abs(counts[-1])) > 5_000 else 0
    largest = max(abs(count - base) for count in counts) * step
    factor, suffix = 1.0, ""
    remarks = []
    if 1e4 < largest < 1e9:
        factor, suffix = (1e3, "k") if largest < 1e6 else (1e6, "M")
    elif largest >= 1e9 or 0 < largest < 5e-3:
        factor = 10.0 ** math.floor(math.log10(largest))
        remarks.append(f"× {Numbers()(factor).removeprefix('1×')}")
    if base:
        remarks.append(f"{'+' if base > 0 else '−'} {Numbers(15)(abs(base) * step)}")
    write = Numbers(6)
    labels = [write((count - base) * step / factor) + (suffix if count != base else "") for count in counts]
    return tuple((count * step, label) for count, label in zip(counts, labels, strict=True)), " ".join(remarks)
