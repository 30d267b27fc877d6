"""How often a right random-walk chain of `gaussian-abc` stalls, and so is inconclusive.

python -m benchmarks.verdict.stalls [SEED...]
"""

import numpy as np

from benchmarks.tables import prose, seeds, show_statuses
from grader.assignment.folder import load
from grader.verdict import judge_draws
from reference.problems.gaussian_abc import TOLERANCE

CHAINS, THINNING = 120, 50


def abc_walks(x, step, iterations, rng):
    """Many chains at once. A normal sample's mean and sd are simulated without the sample."""
    n, seen = len(x), np.array([[x.mean()], [x.std(ddof=1)]])
    point, kept = np.tile(seen, CHAINS), []
    for _ in range(iterations // THINNING):
        jumps = rng.normal(0, step * seen[1], (THINNING, 2, CHAINS))
        means = rng.normal(0, n**-0.5, (THINNING, CHAINS))
        sds = np.sqrt(rng.chisquare(n - 1, (THINNING, CHAINS)) / (n - 1))
        for jump, mean, sd in zip(jumps, means, sds, strict=True):
            mu, sigma = proposal = point + jump
            matches = abs(mu + sigma * mean - seen[0]) < TOLERANCE.mean
            matches &= (sigma > 0) & (abs(sigma * sd - seen[1]) < TOLERANCE.sd)
            point = np.where(matches, proposal, point)
        kept.append(point)
    return np.transpose(kept, (2, 0, 1))


def main():
    rng, assignment = np.random.default_rng(seeds(__doc__)), load("gaussian-abc")
    x = assignment.data.value("data.csv")["x"].to_numpy()
    target = assignment.key.shared_references()["chain"].target
    cases = {
        label: [
            (judge_draws([chain], target, likelihood_free=True).status, None)
            for chain in abc_walks(x, step, iterations, rng)
        ]
        for label, step, iterations in (
            ("The sheet's steps, 1,500,000 iterations", 1, 1_500_000),
            ("Steps half as large, 500,000 iterations", 0.5, 500_000),
        )
    }
    prose("A random walk can stall where σ is large. Percentages of right chains, thinned by 50.")
    show_statuses("Chain", cases)


if __name__ == "__main__":
    main()
