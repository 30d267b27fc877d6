"""Credible intervals, from draws or from a quantile function such as a margin's `ppf`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reference.arrays import Floats

Quantiles = Callable[[Floats], Floats]


def quantiles_of(draws: Floats) -> Quantiles:
    return partial(np.quantile, draws)


def central(quantiles: Quantiles, level: float = 0.95) -> Floats:
    """Return the interval that leaves equal mass on each side."""
    return quantiles(np.array([1 - level, 1 + level]) / 2)


def highest_density(quantiles: Quantiles, level: float = 0.95) -> Floats:
    """Return the shortest interval of this mass: the HPD region, if there is a single mode."""
    below = np.linspace(0, 1 - level, 5001)
    starts, ends = quantiles(below), quantiles(np.minimum(below + level, 1))
    shortest = np.argmin(ends - starts)
    return np.array([starts[shortest], ends[shortest]])
