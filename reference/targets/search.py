"""Find where in a box a density has its mass, however small or slanted that part is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reference.arrays import Floats

# The log density at each row of points.
LogDensity = Callable[[Floats], Floats]

POINTS = 2000
ENOUGH_POINTS = 100  # effective ones, to estimate a covariance
ROUNDS = 60
DEPTH = 25  # below the highest log density, within which a point may hold mass
TAIL = 4  # degrees of freedom of the Student t that proposes points


@dataclass(frozen=True)
class Bulk:
    """Rough moments of a density, and points seen to hold some of its mass."""

    centre: Floats
    covariance: Floats
    points: Floats


def find_bulk(log_density: LogDensity, box: Floats) -> Bulk:
    """Return where the mass is, by rounds of importance sampling around the last one's best.

    It needs no derivative and no starting point. Like any search, it can miss one of several
    modes that are far narrower than the gaps between them.
    """
    rng = np.random.default_rng(0)  # the same density always gives the same target
    low, high = box.T
    points, log_proposal = rng.uniform(low, high, (POINTS, len(box))), np.zeros(POINTS)
    centre, covariance = (low + high) / 2, np.diag((high - low) ** 2)
    seen = []
    for _ in range(ROUNDS):
        heights = log_density(points)
        possible = np.isfinite(heights)
        if not possible.any():
            raise ValueError(
                "The log density is not finite at any point tried within the bounds. "
                "Check the function, or draw the bounds closer around the posterior."
            )
        kept = points[possible]
        seen.append(np.column_stack([kept, heights[possible]]))
        weights, found = _capped(heights[possible] - log_proposal[possible])
        previous_centre = centre
        centre, covariance = _fit_student(kept, weights, covariance)
        if found:
            break
        # Stay wide along the last move, or the search may shrink before it arrives.
        move = centre - previous_centre
        points, log_proposal = _propose(centre, covariance + np.outer(move, move), box, rng)
    everything = np.vstack(seen)
    high_enough = everything[:, -1] > everything[:, -1].max() - DEPTH
    return Bulk(centre, covariance, everything[high_enough, :-1])


def _fit_student(points: Floats, weights: Floats, previous: Floats) -> tuple[Floats, Floats]:
    """Return moments that discount far points, so that no heavy tail sets the core's scale."""
    discounted = weights
    for _ in range(4):
        centre = discounted @ points / discounted.sum()
        gaps = points - centre
        # A trace of the previous covariance keeps this one invertible when few points count.
        covariance = (discounted * gaps.T) @ gaps + 1e-4 * previous
        distances = np.sum(gaps @ np.linalg.inv(covariance) * gaps, axis=1)
        discounted = weights * (TAIL + len(centre)) / (TAIL + distances)
    return centre, covariance


def _capped(log_weights: Floats) -> tuple[Floats, bool]:
    """Return weights capped so that enough points count, and whether enough would have anyway."""
    raw = np.exp(log_weights - log_weights.max())
    cap = np.sort(log_weights)[-ENOUGH_POINTS:][0]
    capped = np.exp(np.minimum(log_weights - cap, 0))
    return capped / capped.sum(), raw.sum() ** 2 / (raw @ raw) >= ENOUGH_POINTS


def _propose(
    centre: Floats, covariance: Floats, box: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    z = rng.normal(size=(POINTS, len(box))) / np.sqrt(rng.chisquare(TAIL, (POINTS, 1)) / TAIL)
    points = centre + z @ np.linalg.cholesky(covariance).T
    log_proposal = -(TAIL + len(box)) / 2 * np.log1p(np.sum(z**2, axis=1) / TAIL)
    inside = np.all((box[:, 0] < points) & (points < box[:, 1]), axis=1)
    return points[inside], log_proposal[inside]
