"""The mean and sd of a normal by ABC-MCMC, under a prior that is flat in μ and in σ > 0."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from reference.arrays import Floats
from reference.samplers import abc_mcmc
from reference.targets.margins import POSITIVE
from reference.targets.quadrature import from_log_density
from reference.targets.target import Target


class Tolerance(NamedTuple):
    mean: float = 0.1
    sd: float = 0.2


TOLERANCE = Tolerance()


def summaries(x: Floats) -> Floats:
    return np.array([x.mean(), x.std(ddof=1)])


def log_likelihood(x: Floats, mu: Floats, sigma: Floats) -> Floats:
    squares = np.sum((x - x.mean()) ** 2) + x.size * (x.mean() - mu) ** 2
    return np.asarray(-x.size * np.log(sigma) - squares / (2 * sigma**2))


def log_acceptance(x: Floats, tolerance: Tolerance, mu: Floats, sigma: Floats) -> Floats:
    """Return the ABC likelihood. A sample's mean is normal, and its variance an independent χ²."""
    (mean, sd), freedom = summaries(x), x.size - 1

    def mean_below(gap: float) -> Floats:
        # By symmetry, work in the lower tail, where the difference keeps its digits.
        return np.asarray(special.ndtr((gap - np.abs(mean - mu)) * np.sqrt(x.size) / sigma))

    def sd_below(gap: float) -> Floats:
        return np.asarray(special.chdtr(freedom, freedom * (max(sd + gap, 0) / sigma) ** 2))

    mean_fits = mean_below(tolerance.mean) - mean_below(-tolerance.mean)
    sd_fits = sd_below(tolerance.sd) - sd_below(-tolerance.sd)
    return np.log(np.maximum(mean_fits * sd_fits, 0))


def target(x: Floats, log_density: Callable[[Floats, Floats], Floats]) -> Target:
    mean, sd = summaries(x)
    box = {"mu": (mean - 1000 * sd, mean + 1000 * sd), "sigma": (0.0, 1000 * sd)}
    return from_log_density(log_density, box, support={"sigma": POSITIVE}, vectorised=True)


def exact_posterior(x: Floats) -> Target:
    return target(x, partial(log_likelihood, x))


def abc_posterior(x: Floats, tolerance: Tolerance = TOLERANCE) -> Target:
    """Return what the chain follows: the exact posterior, blurred by the tolerances."""
    return target(x, partial(log_acceptance, x, tolerance))


def sample(x: Floats, n: int, rng: np.random.Generator, tolerance: Tolerance = TOLERANCE) -> Floats:
    observed = summaries(x)

    def log_prior(point: Floats) -> float:
        return 0.0 if point[1] > 0 else -np.inf

    def matches(point: Floats) -> bool:
        simulated = summaries(rng.normal(point[0], point[1], x.size))
        return bool(np.all(np.abs(simulated - observed) < tolerance))

    # Long steps, which can leave the upper tail of σ, where matches are rare, in one jump.
    return abc_mcmc(log_prior, matches, observed, 3 * observed[1] / np.sqrt(x.size), n, rng)
