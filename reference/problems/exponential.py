"""The rate of an exponential distribution, by maximum likelihood, Metropolis and ABC."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from scipy import special

from reference.arrays import Floats
from reference.samplers import metropolis, rejection_abc
from reference.targets.margins import Continuous
from reference.targets.quadrature import from_log_density
from reference.targets.target import Target

MAX_RATE = 10.0  # where the uniform prior ends

LogDensity = Callable[[Floats], Floats]

SUMMARIES: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda sets: np.mean(sets, axis=-1),
    "sum": lambda sets: np.sum(sets, axis=-1),
    "median": lambda sets: np.median(sets, axis=-1),
}


def log_likelihood(x: Floats, a: Floats) -> Floats:
    return np.asarray(x.size * np.log(a) - a * x.sum())


def maximum_likelihood(x: Floats) -> float:
    return float(1 / x.mean())


def log_prior_uniform(a: Floats) -> Floats:
    return np.where(a < MAX_RATE, 0.0, -np.inf)


def log_prior_gaussian(a: Floats, mean: float = 2.0, sd: float = 2.0) -> Floats:
    return -0.5 * ((a - mean) / sd) ** 2


def rate_target(log_density: LogDensity, limit: float = MAX_RATE) -> Target:
    """Return the distribution on (0, limit) with this log density."""
    box, support = {"a": (0.0, min(limit, 1000.0))}, {"a": (0.0, limit)}
    return from_log_density(log_density, box, support=support, vectorised=True)


def posterior_uniform(x: Floats, limit: float = MAX_RATE) -> Target:
    """Return Gamma(n + 1, rate Σx), cut at the end of the prior."""
    return rate_target(partial(log_likelihood, x), limit)


def posterior_gaussian(x: Floats, mean: float = 2.0, sd: float = 2.0) -> Target:
    return rate_target(lambda a: log_likelihood(x, a) + log_prior_gaussian(a, mean, sd), np.inf)


def sample_metropolis(x: Floats, log_prior: LogDensity, n: int, rng: np.random.Generator) -> Floats:
    def log_posterior(point: Floats) -> float:
        # The sign comes first: the likelihood of a negative rate is NaN.
        return (log_likelihood(x, point) + log_prior(point)).item() if point[0] > 0 else -np.inf

    start = min(maximum_likelihood(x), 0.9 * MAX_RATE)
    return metropolis(log_posterior, start, 2.4 * start / np.sqrt(x.size), n, rng)


def simulate(a: Floats, size: int, rng: np.random.Generator) -> Floats:
    """Return one data set for each rate. NumPy takes the scale, 1 / a."""
    return rng.exponential(1 / a[:, None], (a.size, size))


def sample_abc(
    x: Floats, summary: str, tolerance: float, n: int, rng: np.random.Generator
) -> Floats:
    summarise = SUMMARIES[summary]
    return rejection_abc(
        lambda size: rng.uniform(0, MAX_RATE, size),
        lambda a: np.abs(summarise(simulate(a, x.size, rng)) - summarise(x)) < tolerance,
        n,
    )


def summary_cdf(summary: str, size: int, value: Floats) -> Floats:
    """Return the CDF of a summary of `size` values at rate 1. Rate a divides it by a."""
    if summary == "median":
        return _median_cdf(size, value)
    return special.gammainc(size, value * (size if summary == "mean" else 1))


def _median_cdf(size: int, value: Floats) -> Floats:
    """Return the median's CDF. The k-th value is -log(1 - Beta), and its gap exponential."""
    k = (size + 1) // 2
    below = -np.expm1(-value)
    if size % 2:
        return special.betainc(k, k, below)
    # The median lies half a gap above the k-th value: integrate over that value's Beta variable.
    nodes, weights = np.polynomial.legendre.leggauss(48)
    u = below[..., None] * (nodes + 1) / 2
    density = np.exp(special.xlogy(k - 1, u) + special.xlog1py(k, -u) - special.betaln(k, k + 1))
    gap_fits = 1 - ((1 - below[..., None]) / (1 - u)) ** size
    return np.asarray((density * gap_fits) @ weights * below / 2)


def log_acceptance(x: Floats, summary: str, tolerance: float, a: Floats) -> Floats:
    """Return the ABC likelihood: the log chance that data simulated at rate `a` are accepted."""
    observed = float(SUMMARIES[summary](x))
    tolerance = max(tolerance, 1e-6 * observed)  # any less changes nothing but the rounding error
    upper = summary_cdf(summary, x.size, a * (observed + tolerance))
    lower = summary_cdf(summary, x.size, a * max(observed - tolerance, 0))
    return np.log(np.maximum(upper - lower, 0))


@dataclass(frozen=True)
class Abc:
    """Rejection ABC under the uniform prior, for any choice of summary and tolerance."""

    observed: Floats
    summaries: ClassVar = SUMMARIES

    @property
    def exact(self) -> Target:
        return posterior_uniform(self.observed)

    def posterior(self, summary: str, tolerance: float) -> Target:
        return rate_target(partial(log_acceptance, self.observed, summary, tolerance))

    def simulate(self, n: int, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        """Return rates, their data sets, and weights that restore the prior.

        Most rates are drawn near the estimate, where a simulation stands a chance of acceptance.
        """
        estimate = min(maximum_likelihood(self.observed), MAX_RATE)
        edges = np.linspace(0, MAX_RATE, 2001)
        near = np.exp(-2 * np.log(edges[1:] / estimate) ** 2)
        proposal = Continuous(edges, 0.8 * near / near.sum() + 0.2 / near.size)
        rates = proposal.ppf(rng.random(n))
        return rates, simulate(rates, self.observed.size, rng), 1 / MAX_RATE / proposal.pdf(rates)
