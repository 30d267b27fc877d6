import numpy as np

from reference import Target
from reference.problems import xray
from reference.targets import families


def spectrum(data):
    return xray.Spectrum(*(np.asarray(data[name], dtype=float) for name in ("energy", "counts")))


def log_likelihood(data):
    return spectrum(data).log_likelihood


def posterior(data):
    return xray.posterior(spectrum(data))


# Known mistakes


def least_squares(data):
    return spectrum(data).least_squares


def least_squares_posterior(data):
    return xray.least_squares_posterior(spectrum(data))


def unnormalised_likelihood(data):
    seen = spectrum(data)
    return lambda alpha, beta: seen.counts @ np.log(xray.expected_counts(seen.energy, alpha, beta))


def rising_likelihood(data):
    return lambda alpha, beta: log_likelihood(data)(alpha, -beta)


def without_zeros(data):
    seen = spectrum(data)
    return xray.Spectrum(seen.energy[seen.counts > 0], seen.counts[seen.counts > 0])


def likelihood_without_zeros(data):
    return without_zeros(data).log_likelihood


def posterior_without_zeros(data):
    return xray.posterior(without_zeros(data))


def prior(data):
    return Target.of(**{name: families.uniform(*ends) for name, ends in xray.PRIOR.items()})


# Other data


def observe(rng, alpha, beta):
    energy = np.arange(10, 101) / 10
    return {"energy": energy, "counts": rng.poisson(xray.expected_counts(energy, alpha, beta))}


def student_data(rng):
    return observe(rng, alpha=rng.uniform(160, 260), beta=rng.uniform(2.2, 2.7))


def hidden_data(rng):
    """Fainter and flatter than any student's source."""
    return observe(rng, alpha=rng.uniform(90, 110), beta=rng.uniform(1.8, 1.9))
