from functools import partial

import numpy as np

from reference import Target
from reference.problems.random_effects import likelihood
from reference.problems.random_effects import posterior as exact
from reference.problems.random_effects.likelihood import Blocks
from reference.problems.random_effects.posterior import PRIOR, Prior
from reference.targets import families


def blocks(data):
    return Blocks(data["block"], data["y"])


def log_likelihood(data):
    return partial(likelihood.log_likelihood, blocks(data))


def ml_estimates(data):
    return likelihood.maximise(blocks(data)).estimates


def posterior(data, prior=PRIOR):
    return exact.posterior(blocks(data), prior)


# Known mistakes

# Multiplying a N(0, 3²) density of log τ² by τ to the power k moves its mean to 4.5 k.
lost_jacobian_of_sds = partial(posterior, prior=Prior(log_tau2=(4.5, 3), log_sigma2=(4.5, 3)))
lost_jacobian_of_variances = partial(posterior, prior=Prior(log_tau2=(9, 3), log_sigma2=(9, 3)))
prior_sd_1 = partial(posterior, prior=Prior(log_tau2=(0, 1)))
prior_sd_1_on_both = partial(posterior, prior=Prior(log_tau2=(0, 1), log_sigma2=(0, 1)))
prior_on_log_sds = partial(posterior, prior=Prior(log_tau2=(0, 6), log_sigma2=(0, 6)))


def tied_posterior(data, prior_sd=3):
    """With μ the mean of the effects, their density gains a factor 1/τ, and μ loses τ's noise."""
    y = np.asarray(data["y"], dtype=float)
    return exact.posterior(
        blocks(data),
        Prior(log_tau2=(-(prior_sd**2) / 2, prior_sd)),
        first=lambda tau, sigma: (np.full_like(tau, y.mean()), sigma / np.sqrt(y.size)),
    )


tied_posterior_sd_1 = partial(tied_posterior, prior_sd=1)


def posterior_of_last_effect(data):
    grouped = blocks(data)

    def last_effect(tau, sigma):
        mean, sd = exact.mu_given_scales(grouped, PRIOR, tau, sigma)
        pull = tau**2 / grouped.variances_of_means(tau, sigma)[..., -1]
        variance = (1 - pull) * tau**2 + ((1 - pull) * sd) ** 2
        return mean + pull * (grouped.means[-1] - mean), np.sqrt(variance)

    return exact.posterior(grouped, first=last_effect)


def per_observation_likelihood(data):
    return partial(likelihood.log_likelihood, Blocks(np.arange(len(data["y"])), data["y"]))


def reml_estimates(data):
    return likelihood.maximise(blocks(data), likelihood.restricted).estimates


def likelihood_of_variances(data):
    return lambda mu, tau, sigma: log_likelihood(data)(mu, np.sqrt(tau), np.sqrt(sigma))


def ml_variances(data):
    return ml_estimates(data) ** [1, 2, 2]


def posterior_of_variances(data):
    return posterior(data).transformed(tau=np.square, sigma=np.square)


def prior(data):
    scale = families.normal(0, 1.5).transformed(np.exp)
    return Target.of(mu=families.normal(*PRIOR.mu), tau=scale, sigma=scale)


# Other data


def experiment(rng, mu, tau, sigma):
    """Ten blocks of 20, with means spread so that the ML estimate of τ is near `tau`, never 0."""
    z, noise = rng.normal(size=10), rng.normal(0, sigma, (10, 20))
    means = mu + (z - z.mean()) / z.std() * np.sqrt(tau**2 + noise.var(axis=1, ddof=1).mean() / 20)
    y = means[:, None] + noise - noise.mean(axis=1, keepdims=True)
    return {"block": np.repeat(np.arange(1, 11), 20), "y": y.ravel().round(4)}


def student_data(rng):
    return experiment(rng, rng.uniform(8, 11), rng.uniform(0.2, 0.5), rng.uniform(1.7, 2.3))


def hidden_data(rng):
    """The data say little about so small a τ, which leaves its prior in plain view."""
    return experiment(rng, rng.uniform(12, 13), rng.uniform(0.1, 0.13), rng.uniform(1.1, 1.2))
