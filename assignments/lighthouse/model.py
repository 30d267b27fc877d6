from functools import partial

import numpy as np

from reference import Target
from reference.problems import lighthouse
from reference.targets import families


def flashes(data):
    return np.asarray(data["x"], dtype=float)


def log_likelihood(data):
    return partial(lighthouse.log_likelihood, flashes(data))


def posterior(data):
    return lighthouse.posterior(flashes(data))


# Known mistakes


def with_factors_of_beta(count, data):
    x = flashes(data)
    return lambda alpha, beta: count * np.log(beta) - np.log(beta**2 + (x - alpha) ** 2).sum()


unnormalised_likelihood = partial(with_factors_of_beta, 0)
one_factor_likelihood = partial(with_factors_of_beta, 1)


def normal_likelihood(data):
    x = flashes(data)
    return lambda alpha, beta: -np.sum(np.log(beta) + ((x - alpha) / beta) ** 2 / 2)


def prior(data):
    return Target.of(**{name: families.uniform(*ends) for name, ends in lighthouse.PRIOR.items()})


def data_mean(data):
    return flashes(data).mean()


def data_interval(data):
    return np.quantile(flashes(data), [0.025, 0.975])


# Other data


def student_data(rng):
    return {"x": lighthouse.simulate(rng.uniform(-2, 2), rng.uniform(1, 2), 100, rng).round(4)}


def hidden_data(rng):
    """Far from any student's lighthouse, yet within a burn-in's walk of it."""
    return {"x": lighthouse.simulate(rng.uniform(5, 6), rng.uniform(3.5, 4), 100, rng).round(4)}
