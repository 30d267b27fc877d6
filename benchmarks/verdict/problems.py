"""The corpus's targets, each with the log density that its samplers see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special, stats


@dataclass(frozen=True)
class Single:
    """One parameter."""

    kind: str
    name: str
    distribution: Any
    log_density: Callable
    """Of a vector of values."""

    @property
    def discrete(self):
        return self.kind == "discrete"

    @property
    def scale(self):
        if self.discrete:
            return self.distribution.std()
        return np.diff(self.distribution.ppf([0.16, 0.84]))[0] / 2


@dataclass(frozen=True)
class Joint:
    name: str
    sample: Callable
    log_density: Callable
    """Of rows."""
    covariance: Any = None
    """Of a centred normal target. The others are known to the grader only by reference draws."""


class Mixture:
    """Of normal distributions, with the methods of a frozen SciPy one."""

    def __init__(self, weights, means, sds):
        self.weights, self.means, self.sds = map(np.array, (weights, means, sds))
        self.grid = np.linspace(
            min(self.means - 8 * self.sds), max(self.means + 8 * self.sds), 9999
        )

    def cdf(self, x):
        return special.ndtr((np.asarray(x)[..., None] - self.means) / self.sds) @ self.weights

    def pdf(self, x):
        z = (np.asarray(x)[..., None] - self.means) / self.sds
        return np.exp(-z * z / 2) @ (self.weights / self.sds / np.sqrt(2 * np.pi))

    def ppf(self, q):
        return np.interp(q, self.cdf(self.grid), self.grid)

    def mean(self):
        return self.weights @ self.means

    def std(self):
        return np.sqrt(self.weights @ (self.means**2 + self.sds**2) - self.mean() ** 2)

    def support(self):
        return -np.inf, np.inf


def _gamma(shape, rate=1.0):
    def log_density(x):
        return np.where(x > 0, (shape - 1) * np.log(x) - rate * x, -np.inf)

    return stats.gamma(shape, scale=1 / rate), log_density


def _beta(a, b):
    def log_density(x):
        return np.where((x > 0) & (x < 1), (a - 1) * np.log(x) + (b - 1) * np.log1p(-x), -np.inf)

    return stats.beta(a, b), log_density


def _student(freedom):
    return stats.t(freedom, 3), lambda x: -(freedom + 1) / 2 * np.log1p((x - 3) ** 2 / freedom)


def _lognormal():
    return stats.lognorm(1), lambda x: np.where(x > 0, -np.log(x) * (1 + np.log(x) / 2), -np.inf)


def _mixture(*parts):
    mixture = Mixture(*parts)
    return mixture, lambda x: np.log(mixture.pdf(x))


def _whole(distribution):
    table = distribution.logpmf(np.arange(-1, 1000))
    table[-1] = -np.inf
    return distribution, lambda x: table.take((x + 1).astype(int), mode="clip")


def _fish():
    """How many fish a lake holds, after 3 of 20 caught were among the 7 marked."""
    total = np.arange(24, 401)
    likelihood = stats.hypergeom.pmf(3, total, 7, 20)
    return stats.rv_discrete(values=(total, likelihood / likelihood.sum()))


SINGLES = [
    Single("continuous", "normal", stats.norm(10, 2), lambda x: -((x - 10) ** 2) / 8),
    Single("continuous", "gamma(21)", *_gamma(21, 19.3)),
    Single("bounded", "exponential", *_gamma(1)),
    Single("bounded", "beta(7, 11)", *_beta(7, 11)),
    Single("bounded", "beta(0.7, 0.7)", *_beta(0.7, 0.7)),
    Single("bounded", "uniform", *_beta(1, 1)),
    Single("heavy-tailed", "t(3)", *_student(3)),
    Single("heavy-tailed", "Cauchy", *_student(1)),
    Single("heavy-tailed", "lognormal", *_lognormal()),
    Single("multimodal", "two modes", *_mixture([0.35, 0.65], [0, 5], [0.7, 1])),
    Single("multimodal", "three modes", *_mixture([0.2, 0.5, 0.3], [1, 5, 9], [0.6, 0.8, 0.7])),
    Single("discrete", "Poisson(4)", *_whole(stats.poisson(4))),
    Single("discrete", "beta-binomial", *_whole(stats.betabinom(100, 7, 11))),
    Single("discrete", "geometric", *_whole(stats.geom(0.15))),
    Single("discrete", "fish", *_whole(_fish())),
    Single("discrete", "Bernoulli", *_whole(stats.bernoulli(0.2))),
]


def _normal(name, covariance):
    root, precision = np.linalg.cholesky(covariance), np.linalg.inv(covariance)
    return Joint(
        name,
        lambda n, rng: rng.standard_normal((n, len(root))) @ root.T,
        lambda x: -np.einsum("ij,ij->i", x @ precision, x) / 2,
        np.array(covariance, dtype=float),
    )


def _banded(count, rho):
    sd = np.linspace(1, 2, count)
    return rho ** np.abs(np.subtract.outer(range(count), range(count))) * np.outer(sd, sd)


def _banana(n, rng):
    x = rng.standard_normal(n)
    return np.column_stack([x, 0.7 * x**2 + 0.7 * rng.standard_normal(n)])


def _funnel(n, rng):
    v = rng.standard_normal(n)
    return np.column_stack([v, np.exp(v / 2)[:, None] * rng.standard_normal((n, 2))])


JOINTS = [
    _normal("normal, 2", _banded(2, 0.7)),
    _normal("normal, 2, near-singular", _banded(2, -0.9999)),
    _normal("normal, 5, near-singular", _banded(5, 0.99)),
    _normal("normal, 3", _banded(3, -0.4)),
    _normal("normal, 10", _banded(10, 0.5)),
    Joint("banana", _banana, lambda x: -(x[:, 0] ** 2 + (x[:, 1] / 0.7 - x[:, 0] ** 2) ** 2) / 2),
    Joint(
        "funnel",
        _funnel,
        lambda x: (
            -(x[:, 0] ** 2) / 2 - x[:, 0] - (x[:, 1:] ** 2).sum(axis=1) * np.exp(-x[:, 0]) / 2
        ),
    ),
]
