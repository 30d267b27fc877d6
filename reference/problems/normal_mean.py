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
    """Precisions add, and weight the prior mean against the data."""
    precision = 1 / prior.sd**2 + x.size / sigma**2
    mean = (prior.mean / prior.sd**2 + float(x.sum()) / sigma**2) / precision
    return Normal(mean, precision**-0.5)


def update(prior: Normal, value: float, sigma: float = 1.0) -> Normal:
    """One value draws the mean towards itself, by the prior's share of the total variance."""
    gain = prior.sd**2 / (prior.sd**2 + sigma**2)
    return Normal(prior.mean + gain * (value - prior.mean), prior.sd * np.sqrt(1 - gain))


def sequential(x: Floats, prior: Normal = PRIOR, sigma: float = 1.0) -> Normal:
    """Each posterior is the next prior. The likelihood is a product, so this equals `joint`."""
    return reduce(lambda belief, value: update(belief, value, sigma), x, prior)
