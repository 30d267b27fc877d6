import numpy as np

from reference import Target
from reference.problems import gaussian_abc
from reference.problems.gaussian_abc import TOLERANCE
from reference.targets import families


def values(data):
    return np.asarray(data["x"], dtype=float)


def posterior(data):
    return gaussian_abc.abc_posterior(values(data))


# Known mistakes


def posterior_of_the_variance(data):
    return posterior(data).transformed(sigma=np.square)


def posterior_with_mixed_divisors(data):
    """Divisor n in the simulations acts as a larger observed sd, with a larger tolerance."""
    x = values(data)
    ratio = np.sqrt(x.size / (x.size - 1))
    stretched = x.mean() + ratio * (x - x.mean())
    return gaussian_abc.abc_posterior(stretched, TOLERANCE._replace(sd=ratio * TOLERANCE.sd))


def accepted_summaries(data):
    """Under the flat prior, both summaries are uniform."""
    mean, sd = gaussian_abc.summaries(values(data))
    return Target.of(
        mu=families.uniform(mean - TOLERANCE.mean, mean + TOLERANCE.mean),
        sigma=families.uniform(max(sd - TOLERANCE.sd, 0), sd + TOLERANCE.sd),
    )


def data_interval(data):
    return np.quantile(values(data), [0.025, 0.975])


# Other data. Their sd is set exactly, since the acceptance rate falls with its square.


def measurements(rng, mean, sd):
    z = rng.normal(size=10)
    return {"x": (mean + sd * (z - z.mean()) / z.std(ddof=1)).round(4)}


def student_data(rng):
    return measurements(rng, mean=rng.uniform(1, 2.4), sd=rng.uniform(0.75, 1))


def hidden_data(rng):
    return measurements(rng, mean=rng.uniform(2.9, 3.1), sd=rng.uniform(0.55, 0.6))
