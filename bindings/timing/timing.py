"""Times the Python package: timing.py steps PLANTS STEPS, timing.py columns, or timing.py compete FILE."""

import logging
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import pandas as pd

import weald


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def steps(plants: str, count: str) -> None:
    with weald.open("grazing", seed=6, plants=int(plants), backend="cpu") as m:
        took = seconds(lambda: [m.step() for _ in range(int(count))])
        print(m.digest(), took)


def columns() -> None:
    with weald.open(plants=1_000_000, backend="cpu") as m:
        names = ["dbh_cm", "light", "height_m", "x", "id", "species"]
        times = []
        for _ in range(11):
            m.step()
            times.append([seconds(partial(lambda name: m.plants[name], name)) for name in names])
        medians = [f"{name} {1000 * statistics.median(of):.1f}" for name, of in zip(names, zip(*times, strict=True), strict=True)]
        print(f"Python, ms for a column of {len(m.plants):,} plants, the first straight after a step:", ", ".join(medians))


def compete(path: str) -> None:
    trees = pd.read_csv(path)
    took = min(seconds(lambda: weald.compete(trees, radius=10)) for _ in range(3))
    print(f"Python, Hegyi's index of {len(trees):,} trees: {took:.3f} s")


if __name__ == "__main__":
    logging.getLogger("weald").setLevel(logging.ERROR)
    globals()[sys.argv[1]](*sys.argv[2:])
