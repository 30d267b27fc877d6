"""A power-law spectrum, α E^−β, from Poisson counts of X-ray photons."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Floats
from reference.samplers import metropolis, tuned_step, within
from reference.targets.margins import Range
from reference.targets.quadrature import from_log_density
from reference.targets.target import Target

PRIOR = {"alpha": (20.0, 300.0), "beta": (1.5, 3.0)}


def expected_counts(energy: Floats, alpha: ArrayLike, beta: ArrayLike) -> Floats:
    return np.asarray(np.asarray(alpha)[..., None] * energy ** -np.asarray(beta)[..., None])


@dataclass(frozen=True)
class Spectrum:
    energy: Floats
    counts: Floats

    def log_likelihood(self, alpha: ArrayLike, beta: ArrayLike) -> Floats:
        """Return the Poisson log likelihood, without the constant log factorials."""
        expected = expected_counts(self.energy, alpha, beta)
        return np.asarray(np.sum(self.counts * np.log(expected) - expected, axis=-1))

    def least_squares(self, alpha: ArrayLike, beta: ArrayLike) -> Floats:
        """Return a mistaken log likelihood, which gives every count a variance of 1."""
        residuals = self.counts - expected_counts(self.energy, alpha, beta)
        return np.asarray(-0.5 * np.sum(residuals**2, axis=-1))


def posterior(spectrum: Spectrum, prior: Mapping[str, Range] = PRIOR) -> Target:
    return from_log_density(spectrum.log_likelihood, prior, support=prior, vectorised=True)


def least_squares_posterior(spectrum: Spectrum, prior: Mapping[str, Range] = PRIOR) -> Target:
    return from_log_density(spectrum.least_squares, prior, support=prior, vectorised=True)


def sample(
    spectrum: Spectrum, n: int, rng: np.random.Generator, prior: Mapping[str, Range] = PRIOR
) -> Floats:
    """Return a chain whose proposal a pilot run shapes: α and β are correlated, and unlike."""
    log_posterior = within(prior, spectrum.log_likelihood)
    low, high = np.array(list(prior.values())).T
    pilot = metropolis(log_posterior, (low + high) / 2, (high - low) / 30, 4000, rng)
    return metropolis(log_posterior, pilot[-1], tuned_step(pilot[1000:]), n, rng)
