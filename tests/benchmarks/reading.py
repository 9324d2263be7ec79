"""Time `load` against pandas.read_csv on a million rows, and see how long it keeps another thread waiting."""

import gzip
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from linviz.data.reading import load

ROWS = 1_000_000


def forms():
    rng = np.random.default_rng(0)
    rows = list(zip(*rng.normal(size=(2, ROWS)).tolist(), rng.integers(2, size=ROWS).tolist(), strict=True))

    def text(template):
        return "x1,x2,label\n" + "".join(template.format(*row) for row in rows)

    short = text("{:.4f},{:.4f},{}\n")
    yield "17 digits", "a.csv", text("{!r},{!r},{}\n"), {}
    yield "4 decimals", "a.csv", short, {}
    yield "quoted labels", "a.csv", text('{:.6f},{:.6f},"class {}"\n'), {}
    yield "NA cells", "a.csv", short.replace("\n0.123", "\nNA,1,1\n0.123"), {}
    yield "decimal commas", "a.csv", short.replace(",", ";").replace(".", ","), {"sep": ";", "decimal": ","}
    yield "aligned spaces", "a.txt", text("{:10.4f} {:10.4f} {}\n").replace(",", " "), {"sep": r"\s+"}
    yield "gzip", "a.csv.gz", short, {}


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def longest_stall(work):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        stalls = [0.0]
        while not running.done():
            stalls.append(seconds(partial(time.sleep, 0.001)))
        running.result()
    return max(stalls)


def main():
    print(f"{'form':16}{'linviz s':>10}{'pandas s':>10}{'ratio':>7}{'stall ms':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for title, name, text, options in forms():
            path = Path(folder, name)
            path.write_bytes(gzip.compress(text.encode(), 1) if name.endswith(".gz") else text.encode())
            ours, theirs = partial(load, path), partial(pd.read_csv, path, **options)
            mine, baseline = np.min([(seconds(ours), seconds(theirs)) for _ in range(3)], axis=0)
            stall = 1000 * longest_stall(ours)
            print(f"{title:16}{mine:10.2f}{baseline:10.2f}{mine / baseline:7.1f}{stall:10.0f}")


if __name__ == "__main__":
    main()
