"""The mean of a normal with known spread: all the data at once, or one value at a time."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from reference.arrays import Floats
from reference.targets import families
from reference.targets.target import Target


class Normal(NamedTuple):
    mean: float
    sd: float

    def target(self) -> Target:
        return Target.of(mu=families.normal(self.mean, self.sd))


PRIOR = Normal(mean=-1.0, sd=1.0)


def joint(x: Floats, prior: Normal = PRIOR, sigma: float = 1.0) -> Normal:
    """Return the posterior. Precisions add, and weight the prior mean against the data."""
    precision = 1 / prior.sd**2 + x.size / sigma**2
    mean = (prior.mean / prior.sd**2 + float(x.sum()) / sigma**2) / precision
    return Normal(mean, precision**-0.5)


def update(prior: Normal, value: float, sigma: float = 1.0) -> Normal:
    """Return the posterior after one value, which pulls by the prior's share of the variance."""
    gain = prior.sd**2 / (prior.sd**2 + sigma**2)
    return Normal(prior.mean + gain * (value - prior.mean), prior.sd * np.sqrt(1 - gain))


def sequential(x: Floats, prior: Normal = PRIOR, sigma: float = 1.0) -> Normal:
    """Return the posterior, taking each as the next prior. It equals `joint`."""
    return reduce(lambda belief, value: update(belief, value, sigma), x, prior)
