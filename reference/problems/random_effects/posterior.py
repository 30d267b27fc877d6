"""The exact posterior. Given τ and σ, μ is normal, which leaves two dimensions to integrate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Floats
from reference.problems.random_effects.likelihood import Blocks, log_likelihood, log_normal
from reference.targets.quadrature import from_log_density
from reference.targets.target import Margin, Target

# From τ and σ to the mean and sd of the first parameter.
Conditional = Callable[[Floats, Floats], tuple[Floats, Floats]]

BOX = {"log_tau": (-30.0, 15.0), "log_sigma": (-15.0, 15.0)}


@dataclass(frozen=True)
class Prior:
    """Independent normals, each as (mean, sd), on μ, log τ² and log σ²."""

    mu: tuple[float, float] = (0, 100)
    log_tau2: tuple[float, float] = (0, 3)
    log_sigma2: tuple[float, float] = (0, 3)

    def log_density(self, mu: ArrayLike, log_tau: ArrayLike, log_sigma: ArrayLike) -> Floats:
        """Return the log prior on the log scale, where it is stated and needs no Jacobian."""
        return (
            log_normal(mu, *self.mu)
            + log_normal(np.multiply(2, log_tau), *self.log_tau2)
            + log_normal(np.multiply(2, log_sigma), *self.log_sigma2)
        )


PRIOR = Prior()


def log_posterior(
    blocks: Blocks, prior: Prior, mu: ArrayLike, log_tau: ArrayLike, log_sigma: ArrayLike
) -> Floats:
    likelihood = log_likelihood(blocks, mu, np.exp(log_tau), np.exp(log_sigma))
    return likelihood + prior.log_density(mu, log_tau, log_sigma)


def mu_given_scales(
    blocks: Blocks, prior: Prior, tau: ArrayLike, sigma: ArrayLike
) -> tuple[Floats, Floats]:
    weights, (prior_mean, prior_sd) = 1 / blocks.variances_of_means(tau, sigma), prior.mu
    precision = weights.sum(axis=-1) + 1 / prior_sd**2
    return (weights @ blocks.means + prior_mean / prior_sd**2) / precision, precision**-0.5


def posterior(blocks: Blocks, prior: Prior = PRIOR, first: Conditional | None = None) -> Target:
    """Return the posterior of μ, τ and σ. `first` puts another normal quantity in place of μ."""
    mu_given = partial(mu_given_scales, blocks, prior)
    first_given = first or mu_given

    def log_density(log_tau: Floats, log_sigma: Floats) -> Floats:
        # A normal curve's area is its height times its sd, up to a constant.
        peak, sd = mu_given(np.exp(log_tau), np.exp(log_sigma))
        return log_posterior(blocks, prior, peak, log_tau, log_sigma) + np.log(sd)

    logs = from_log_density(log_density, BOX, vectorised=True)
    log_tau, log_sigma = logs.marginals.values()
    nodes = [axis.ravel() for axis in np.meshgrid(_nodes(log_tau, 64), _nodes(log_sigma, 16))]
    mu = _normal_mixture(log_density(*nodes), *first_given(*np.exp(nodes)))

    def sample(n: int, rng: np.random.Generator) -> Floats:
        scales = logs.sample(n, rng)
        return np.column_stack([rng.normal(*first_given(*np.exp(scales).T)), scales])

    joint = Target({"mu": mu, "tau": log_tau, "sigma": log_sigma}, sample)
    return joint.transformed(tau=np.exp, sigma=np.exp)


def _nodes(margin: Margin, n: int) -> Floats:
    low, high = margin.ppf([1e-10, 1 - 1e-10])
    return np.linspace(low, high, n)


def _normal_mixture(log_weights: Floats, means: Floats, sds: Floats) -> Margin:
    weights = np.exp(log_weights - log_weights.max())
    weights, means, sds = (column[weights > 1e-11] for column in (weights, means, sds))

    def log_density(x: Floats) -> Floats:
        curves: Floats = np.exp(-0.5 * ((x[:, None] - means) / sds) ** 2) / sds
        return np.asarray(np.log(curves @ weights))

    box = {"x": (np.min(means - 6 * sds), np.max(means + 6 * sds))}
    return from_log_density(log_density, box, vectorised=True).marginals["x"]
