"""Time `load` against pandas.read_csv on a million rows, and see how long it keeps another thread waiting."""

import gzip
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import best, ms, row, table, timed

from linviz.data.reading import load

ROWS = 1_000_000


def forms():
    rng = np.random.default_rng(0)
    points = list(zip(*rng.normal(size=(2, ROWS)).tolist(), rng.integers(2, size=ROWS).tolist(), strict=True))

    def text(template):
        return "x1,x2,label\n" + "".join(template.format(*point) for point in points)

    short = text("{:.4f},{:.4f},{}\n")
    yield "17 digits", "a.csv", text("{!r},{!r},{}\n"), {}
    yield "4 decimals", "a.csv", short, {}
    yield "quoted labels", "a.csv", text('{:.6f},{:.6f},"class {}"\n'), {}
    yield "NA cells", "a.csv", short.replace("\n0.123", "\nNA,1,1\n0.123"), {}
    yield "a few short rows", "a.csv", short.replace("\n0.1234", "\n1\n0.1234"), {}
    yield "decimal commas", "a.csv", short.replace(",", ";").replace(".", ","), {"sep": ";", "decimal": ","}
    yield "aligned spaces", "a.txt", text("{:10.4f} {:10.4f} {}\n").replace(",", " "), {"sep": r"\s+"}
    yield "gzip", "a.csv.gz", short, {}


def wall_and_cpu(work):
    began = time.process_time()
    return timed(work), time.process_time() - began


def longest_stall(work):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        stalls = [0.0]
        while not running.done():
            stalls.append(timed(partial(time.sleep, 0.001)))
        running.result()
    return max(stalls)


def in_fresh_process(code):
    return best(partial(subprocess.run, [sys.executable, "-c", code], check=True), repeats=3)


def main():
    table(f"Loading {ROWS:,} rows", "form", "linviz, ms", "pandas, ms", "ratio", "ratio of CPU time", "stall, ms")
    with tempfile.TemporaryDirectory() as folder:
        for title, name, text, options in forms():
            path = Path(folder, name)
            path.write_bytes(gzip.compress(text.encode(), 1) if name.endswith(".gz") else text.encode())
            ours, theirs = partial(load, path), partial(pd.read_csv, path, **options)
            mine, baseline = np.min([(wall_and_cpu(ours), wall_and_cpu(theirs)) for _ in range(9)], axis=0)
            ratios = (f"{ratio:.2f}" for ratio in mine / baseline)
            row(title, ms(mine[0]), ms(baseline[0]), *ratios, ms(longest_stall(ours)))

        table("The first load, with starting Python and importing", "form", "linviz, ms", "pandas, ms", "ratio")
        mine = in_fresh_process(f"import linviz; linviz.load({str(path)!r})")
        baseline = in_fresh_process(f"import pandas; pandas.read_csv({str(path)!r})")
        row(title, ms(mine), ms(baseline), f"{mine / baseline:.2f}")


if __name__ == "__main__":
    main()
