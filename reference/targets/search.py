"""Find where in a box a density has its mass, however small or slanted that part is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reference.arrays import Floats

# The log density at each row of points.
LogDensity = Callable[[Floats], Floats]

POINTS = 2000
ENOUGH_POINTS = 100  # effective ones, to estimate a covariance
ROUNDS = 30
POWERS = 0.5 ** np.arange(60)
TAIL = 4  # degrees of freedom of the Student t that proposes points


@dataclass(frozen=True)
class Bulk:
    """Rough moments of a density, and points seen to hold some of its mass."""

    centre: Floats
    covariance: Floats
    points: Floats


def find_bulk(log_density: LogDensity, box: Floats) -> Bulk:
    """Close in on the mass by importance sampling of a flattened density that sharpens each round.

    It needs no derivative and no starting point, and keeps separate modes in view.
    """
    rng = np.random.default_rng(0)  # the same density always gives the same target
    low, high = box.T
    points, log_proposal = rng.uniform(low, high, (POINTS, len(box))), np.zeros(POINTS)
    covariance = np.diag((high - low) ** 2)
    for _ in range(ROUNDS):
        heights = log_density(points)
        possible = np.isfinite(heights)
        if not possible.any():
            raise ValueError(
                "The log density is not finite at any point tried within the bounds. "
                "Check the function, or draw the bounds closer around the posterior."
            )
        points = points[possible]
        weights, power = _flatten(heights[possible], log_proposal[possible])
        centre = weights @ points
        # A trace of the last covariance keeps this one invertible when few points count.
        covariance = (weights * (points - centre).T) @ (points - centre) + 1e-4 * covariance
        bulk = Bulk(centre, covariance, points[weights > 1e-9])
        if power == 1:
            break
        points, log_proposal = _propose(bulk, box, rng)
    return bulk


def _flatten(heights: Floats, log_proposal: Floats) -> tuple[Floats, float]:
    """Weights under the highest power of the density that still leaves enough points."""
    log_weights = POWERS[:, None] * (heights - heights.max()) - log_proposal
    weights = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    effective = 1 / np.sum(weights**2, axis=1)
    best = np.argmax(np.minimum(effective, ENOUGH_POINTS))
    return weights[best], float(POWERS[best])


def _propose(bulk: Bulk, box: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    z = rng.normal(size=(POINTS, len(box))) / np.sqrt(rng.chisquare(TAIL, (POINTS, 1)) / TAIL)
    points = bulk.centre + z @ np.linalg.cholesky(bulk.covariance).T
    log_proposal = -(TAIL + len(box)) / 2 * np.log1p(np.sum(z**2, axis=1) / TAIL)
    inside = np.all((box[:, 0] < points) & (points < box[:, 1]), axis=1)
    return points[inside], log_proposal[inside]
