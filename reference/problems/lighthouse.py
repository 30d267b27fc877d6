"""Gull's lighthouse: its position along the shore and out at sea, from where its flashes land."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Floats
from reference.samplers import metropolis, within
from reference.targets.margins import Range
from reference.targets.quadrature import from_log_density
from reference.targets.target import Target

PRIOR = {"alpha": (-50.0, 50.0), "beta": (0.0, 50.0)}


def simulate(alpha: float, beta: float, n: int, rng: np.random.Generator) -> Floats:
    """Return `n` flashes. A uniform angle lands at a Cauchy position."""
    return alpha + beta * np.tan(rng.uniform(-np.pi / 2, np.pi / 2, n))


def log_likelihood(x: Floats, alpha: ArrayLike, beta: ArrayLike) -> Floats:
    along, out = np.asarray(alpha)[..., None], np.asarray(beta)[..., None]
    return np.asarray(np.log(out / np.pi / (out**2 + (x - along) ** 2)).sum(axis=-1))


def posterior(x: Floats, prior: Mapping[str, Range] = PRIOR) -> Target:
    return from_log_density(partial(log_likelihood, x), prior, support=prior, vectorised=True)


def sample(
    x: Floats, n: int, rng: np.random.Generator, prior: Mapping[str, Range] = PRIOR
) -> Floats:
    """Return a chain that starts from the quartiles, α ± β: Cauchy data have no mean."""
    lower, median, upper = np.quantile(x, [0.25, 0.5, 0.75])
    beta = (upper - lower) / 2
    standard_error = beta * np.sqrt(2 / x.size)
    log_posterior = within(prior, partial(log_likelihood, x))
    return metropolis(log_posterior, [median, beta], 1.7 * standard_error, n, rng)
