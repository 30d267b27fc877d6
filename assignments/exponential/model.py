from functools import partial
from types import SimpleNamespace

import numpy as np

from reference import Continuous, Target
from reference.problems import exponential
from reference.targets import families


def values(data):
    return np.asarray(data["x"], dtype=float)


def log_likelihood(data):
    return partial(exponential.log_likelihood, values(data))


def a_mle(data):
    return exponential.maximum_likelihood(values(data))


def log_prior_gaussian(data):
    return exponential.log_prior_gaussian


def posterior_uniform(data):
    return exponential.posterior_uniform(values(data))


def posterior_gaussian(data):
    return exponential.posterior_gaussian(values(data))


def abc_problem(data):
    return exponential.Abc(values(data))


# Known mistakes


def under_uniform_prior(wrong_log_likelihood, data):
    return exponential.rate_target(wrong_log_likelihood(data))


def under_gaussian_prior(wrong_log_likelihood, data):
    wrong = wrong_log_likelihood(data)
    return exponential.rate_target(lambda a: wrong(a) + exponential.log_prior_gaussian(a), np.inf)


def scale_likelihood(data):
    return lambda a: exponential.log_likelihood(values(data), 1 / a)


def unnormalised_likelihood(data):
    return lambda a: -a * values(data).sum()


def one_factor_likelihood(data):
    return lambda a: np.log(a) - a * values(data).sum()


scale_uniform = partial(under_uniform_prior, scale_likelihood)
scale_gaussian = partial(under_gaussian_prior, scale_likelihood)
unnormalised_uniform = partial(under_uniform_prior, unnormalised_likelihood)
unnormalised_gaussian = partial(under_gaussian_prior, unnormalised_likelihood)
one_factor_uniform = partial(under_uniform_prior, one_factor_likelihood)
one_factor_gaussian = partial(under_gaussian_prior, one_factor_likelihood)


def scale_mle(data):
    return values(data).mean()


def scale_abc(data):
    def posterior(summary, tolerance):
        return exponential.rate_target(
            lambda a: exponential.log_acceptance(values(data), summary, tolerance, 1 / a)
        )

    return SimpleNamespace(posterior=posterior)


def log_prior_variance_2(data):
    return partial(exponential.log_prior_gaussian, sd=np.sqrt(2))


def posterior_variance_2(data):
    return exponential.posterior_gaussian(values(data), sd=np.sqrt(2))


def prior_uniform(data):
    return Target.of(a=families.uniform(0, exponential.MAX_RATE))


def prior_gaussian(data):
    return exponential.rate_target(exponential.log_prior_gaussian, np.inf)


def prior_gaussian_uncut(data):
    return Target.of(a=families.normal(2, 2))


def data_interval(data):
    return np.quantile(values(data), [0.025, 0.975])


def accepted_summaries(data):
    """The prior predictive distribution of the summary, within the tolerance of the observed."""
    x = values(data)
    rates = (np.arange(100) + 0.5) * exponential.MAX_RATE / 100

    def posterior(summary, tolerance):
        observed = exponential.SUMMARIES[summary](x)
        edges = np.linspace(max(observed - tolerance, 0), observed + tolerance, 41)
        cdf = exponential.summary_cdf(summary, x.size, np.outer(edges, rates)).mean(axis=1)
        return Target.of(a=Continuous(edges, np.maximum(np.diff(cdf), 0)))

    return SimpleNamespace(posterior=posterior)


# Other data


def waiting_times(rng, mean):
    x = rng.exponential(size=20)
    return {"x": np.maximum(np.round(x * mean / x.mean(), 3), 0.001)}


def student_data(rng):
    return waiting_times(rng, mean=rng.uniform(0.55, 1.7))


def hidden_data(rng):
    """Waits a quarter as long: at so high a rate, the two priors give clearly different answers."""
    return waiting_times(rng, mean=rng.uniform(0.2, 0.24))
