"""What the benchmarks share."""

import statistics
import time


def best(work, repeats=5):
    """The least of several times, in seconds."""
    return min(timed(work) for _ in range(repeats))


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def typical(work, items):
    """The median time of `work(item)`, in seconds."""
    return statistics.median(timed(lambda item=item: work(item)) for item in items)


def ms(seconds):
    return f"{seconds * 1000:,.1f}" if seconds < 0.1 else f"{seconds * 1000:,.0f}"


def table(title, *header):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
