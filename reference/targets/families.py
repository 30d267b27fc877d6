"""Named distributions. `scipy.stats` has them too, but takes half a second to import."""

import numpy as np
from scipy import special

from reference.targets.margins import Continuous, Discrete


def uniform(low: float, high: float) -> Continuous:
    return Continuous.from_cdf(lambda x: x, (low, high), support=(low, high))


def normal(mean: float, sd: float) -> Continuous:
    bulk = (mean - 7.5 * sd, mean + 7.5 * sd)
    return Continuous.from_cdf(lambda x: special.ndtr((x - mean) / sd), bulk)


def beta(a: float, b: float) -> Continuous:
    low, high = special.betaincinv(a, b, [1e-13, 1 - 1e-13])
    return Continuous.from_cdf(lambda x: special.betainc(a, b, x), (low, high), support=(0, 1))


def binomial(n: int, p: float) -> Discrete:
    k = np.arange(n + 1)
    return Discrete(k, special.binom(n, k) * p**k * (1 - p) ** (n - k))


def beta_binomial(n: int, a: float, b: float) -> Discrete:
    k = np.arange(n + 1)
    log_weights = special.betaln(k + a, n - k + b) - special.betaln(k + 1, n - k + 1)
    return Discrete(k, np.exp(log_weights - log_weights.max()))
