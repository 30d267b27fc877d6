"""Two samplers of the same posterior. Both return μ, τ and σ, and have dropped their burn-in."""

from functools import partial

import numpy as np

from reference.arrays import Floats
from reference.problems.random_effects.likelihood import Blocks
from reference.problems.random_effects.posterior import PRIOR, Prior, log_posterior, mu_given_scales
from reference.samplers import metropolis, tuned_step

BURN_IN = 500


def sample_marginal(
    blocks: Blocks, n: int, rng: np.random.Generator, prior: Prior = PRIOR
) -> Floats:
    """Return a Metropolis chain on μ, log τ and log σ, with the effects integrated out."""

    def log_density(point: Floats) -> Floats:
        return log_posterior(blocks, prior, *point)

    start = [blocks.means.mean(), *np.log(blocks.rough_scales())]
    pilot = metropolis(log_density, start, [blocks.means.std() / 3, 0.5, 0.05], 6 * BURN_IN, rng)
    chain = metropolis(log_density, pilot[-1], tuned_step(pilot[BURN_IN:]), n, rng)
    return np.column_stack([chain[:, 0], np.exp(chain[:, 1:])])


def sample_augmented(
    blocks: Blocks, n: int, rng: np.random.Generator, prior: Prior = PRIOR
) -> Floats:
    """Return a chain that samples the effects too, as u = μ + τz.

    Holding z rather than u fixed while τ moves keeps the chain from sticking at a small τ, where
    the effects and τ would hold each other down.
    """
    count = blocks.sizes.sum()

    def log_density(mu: float, z: Floats, logs: Floats) -> Floats:
        tau, sigma = np.exp(logs)
        squares = blocks.within + blocks.sizes @ (blocks.means - mu - tau * z) ** 2
        return np.asarray(
            -count * logs[1] - squares / (2 * sigma**2) + prior.log_density(mu, *logs)
        )

    logs = np.log(blocks.rough_scales())
    chain = np.empty((BURN_IN + n, 3))
    for row in chain:
        tau, sigma = np.exp(logs)
        mu = float(rng.normal(*mu_given_scales(blocks, prior, tau, sigma)))
        precision = 1 + blocks.sizes * (tau / sigma) ** 2
        pull = blocks.sizes * tau * (blocks.means - mu) / sigma**2
        z = rng.normal(pull / precision, precision**-0.5)
        step = [1.0, 1.2 / np.sqrt(count)]
        logs = metropolis(partial(log_density, mu, z), logs, step, 3, rng)[-1]
        row[:] = mu, *np.exp(logs)
    return chain[BURN_IN:]
