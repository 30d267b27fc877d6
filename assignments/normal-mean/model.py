import numpy as np

from reference.problems import normal_mean
from reference.problems.normal_mean import PRIOR, Normal

SIZES = (1, 2, 10, 100, 1000)


def after(size, data, prior=PRIOR):
    return normal_mean.joint(np.asarray(data["x"], dtype=float)[:size], prior)


def post_mean(data):
    return [after(size, data).mean for size in SIZES]


def post_sd(data):
    return [after(size, data).sd for size in SIZES]


def update(data):
    return lambda mu0, tau0, value: normal_mean.update(Normal(mu0, tau0), value)


def posterior(data):
    return after(10, data).target()


# Known mistakes

FLAT = Normal(0, np.inf)


def post_variance(data):
    return np.square(post_sd(data))


def update_of_a_variance(data):
    return lambda mu0, tau0, value: update(data)(mu0, np.sqrt(tau0), value)


def returning_a_variance(function):
    return lambda *arguments: np.power(function(*arguments), [1, 2])


def update_to_a_variance(data):
    return returning_a_variance(update(data))


def update_in_variances(data):
    return returning_a_variance(update_of_a_variance(data))


def posterior_too_narrow(data):
    mean, sd = after(10, data)
    return Normal(mean, sd**2).target()


def flat_mean(data):
    return [after(size, data, FLAT).mean for size in SIZES]


def flat_sd(data):
    return [after(size, data, FLAT).sd for size in SIZES]


def flat_posterior(data):
    return after(10, data, FLAT).target()


def posterior_of_all(data):
    return after(1000, data).target()


def prior(data):
    return PRIOR.target()


# Other data


def student_data(rng):
    return {"x": rng.normal(rng.uniform(2, 4.5), 1, 1000).round(4)}


def hidden_data(rng):
    """So far from the prior mean that leaving the prior out shows at once."""
    return {"x": rng.normal(rng.uniform(7, 9), 1, 1000).round(4)}
