"""CPU time of one `grader.compare`, from the raw array and the SciPy distribution.

python -m benchmarks.verdict.speed
"""

import time

import numpy as np
from scipy import stats

from benchmarks.tables import prose, show
from benchmarks.verdict import samplers
from grader.api import compare

SIZES = (10_000, 100_000, 1_000_000, 10_000_000)


def milliseconds(draws, target):
    times = []
    for _ in range(9 if len(draws) < 10**6 else 3):
        start = time.process_time()
        compare(draws, target)
        times.append(time.process_time() - start)
    return f"{1000 * np.median(times):,.0f}"


def main():
    rng = np.random.default_rng(0)
    starts = rng.normal(size=(1000, 1))
    walks = samplers.random_walk(lambda x: -(x[:, 0] ** 2) / 2, starts, [2.4], 10_000, rng).ravel()
    direct = rng.normal(size=max(SIZES))
    cases = {
        "Metropolis chain": (walks, stats.norm()),
        "Independent draws": (direct, stats.norm()),
        "Wrong draws, with diagnosis": (direct + 0.5, stats.norm()),
        "Discrete draws": (rng.poisson(4, max(SIZES)), stats.poisson(4)),
        "10 parameters": (direct.reshape(-1, 10), stats.multivariate_normal(np.zeros(10))),
    }
    rows = [
        [name, *(milliseconds(x[:n], target) if n <= len(x) else "–" for n in SIZES)]
        for name, (x, target) in cases.items()
    ]
    prose(
        """Median CPU milliseconds for one `grader.compare`, tabulating the target included. The
        cost is that of sorting each parameter's draws."""
    )
    show(["Draws", *(f"{n:,}" for n in SIZES)], rows)


if __name__ == "__main__":
    main()
