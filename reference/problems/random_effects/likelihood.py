"""The likelihood of μ, τ and σ with the effects integrated out, three ways, and its maximum."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Floats


class Blocks:
    """Observations grouped by block, with the statistics that suffice for the model."""

    def __init__(self, block: ArrayLike, y: ArrayLike) -> None:
        labels, values = np.asarray(block), np.asarray(y, dtype=float)
        self.groups: list[Floats] = [values[labels == label] for label in np.unique(labels)]
        self.sizes: Floats = np.array([group.size for group in self.groups], dtype=float)
        self.means: Floats = np.array([group.mean() for group in self.groups])
        self.within = float(sum(np.sum((group - group.mean()) ** 2) for group in self.groups))

    def rough_scales(self) -> tuple[float, float]:
        """Return values of τ and σ to start from."""
        return float(self.means.std()), float(np.sqrt(self.within / np.sum(self.sizes - 1)))

    def variances_of_means(self, tau: ArrayLike, sigma: ArrayLike) -> Floats:
        return np.asarray(np.square(tau)[..., None] + np.square(sigma)[..., None] / self.sizes)


def log_normal(x: ArrayLike, mean: ArrayLike, sd: ArrayLike) -> Floats:
    return np.asarray(-0.5 * (np.subtract(x, mean) / sd) ** 2 - np.log(sd) - np.log(2 * np.pi) / 2)


def by_integration(blocks: Blocks, mu: float, tau: float, sigma: float) -> float:
    """Return the log likelihood, integrating each block's effect once for the whole block."""
    z, width = np.linspace(-8, 8, 801, retstep=True)
    effects = mu + tau * z
    total = 0.0
    for y in blocks.groups:
        log_joint = log_normal(y[:, None], effects, sigma).sum(axis=0) + log_normal(z, 0, 1)
        total += np.logaddexp.reduce(log_joint) + np.log(width)
    return total


def by_block_normal(blocks: Blocks, mu: float, tau: float, sigma: float) -> float:
    """Return the log likelihood of normal blocks, with variances τ² + σ² and covariances τ²."""
    total = 0.0
    for y in blocks.groups:
        covariance = tau**2 + sigma**2 * np.eye(y.size)
        distance = (y - mu) @ np.linalg.solve(covariance, y - mu)
        total -= (distance + np.linalg.slogdet(2 * np.pi * covariance).logabsdet) / 2
    return total


def log_likelihood(blocks: Blocks, mu: ArrayLike, tau: ArrayLike, sigma: ArrayLike) -> Floats:
    """Return the same in closed form: a block's mean is independent of the scatter about it."""
    spreads = np.sqrt(blocks.variances_of_means(tau, sigma))
    between = log_normal(blocks.means, np.asarray(mu)[..., None], spreads).sum(axis=-1)
    variance, freedom = np.square(sigma), np.sum(blocks.sizes - 1)
    within = -(freedom * np.log(2 * np.pi * variance) + blocks.within / variance) / 2
    return np.asarray(between + within - np.log(blocks.sizes).sum() / 2)


def restricted(blocks: Blocks, mu: float, tau: float, sigma: float) -> float:
    """Return what REML maximises: at the best μ, the likelihood with μ integrated out."""
    precision = np.sum(1 / blocks.variances_of_means(tau, sigma))
    return float(log_likelihood(blocks, mu, tau, sigma) - np.log(precision) / 2)


@dataclass(frozen=True)
class Fit:
    """Both arrays are in the order μ, τ, σ."""

    estimates: Floats
    standard_errors: Floats
    log_likelihood: float


def maximise(blocks: Blocks, likelihood: Callable[..., float | Floats] = log_likelihood) -> Fit:
    from scipy.optimize import minimize

    def depth(point: Floats) -> float:
        return -float(likelihood(blocks, point[0], *np.abs(point[1:])))

    tau, sigma = blocks.rough_scales()
    start = [float(blocks.means.mean()), tau, sigma]
    best = minimize(depth, start, method="Nelder-Mead", tol=1e-8 * sigma).x
    estimates = np.array([best[0], *np.abs(best[1:])])
    covariance = np.linalg.inv(_hessian(depth, estimates, step=1e-4 * sigma))
    return Fit(estimates, np.sqrt(np.diag(covariance)), -depth(estimates))


def _hessian(f: Callable[[Floats], float], at: Floats, step: float) -> Floats:
    moves = step * np.eye(at.size)
    differences = [
        [f(at + a + b) - f(at + a - b) - f(at - a + b) + f(at - a - b) for b in moves]
        for a in moves
    ]
    return np.asarray(np.divide(differences, (2 * step) ** 2))
