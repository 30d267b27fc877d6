"""The three samplers that the problems share."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.arrays import Floats

BATCH = 20_000
MAX_TRIALS = 20_000_000


def metropolis(
    log_density: Callable[[Floats], float | Floats],
    start: ArrayLike,
    step: ArrayLike,
    n: int,
    rng: np.random.Generator,
) -> Floats:
    """Return a random-walk chain, one row per iteration.

    `step` is the normal proposal's standard deviation for each parameter, or the Cholesky factor
    of its covariance.
    """
    here = np.atleast_1d(np.asarray(start, dtype=float))
    noise, scale = rng.normal(size=(n, here.size)), np.asarray(step, dtype=float)
    jumps = noise @ scale.T if scale.ndim == 2 else noise * scale
    log_uniforms = np.log(rng.random(n))
    height = log_density(here)
    chain = np.empty((n, here.size))
    for i in range(n):
        proposal = here + jumps[i]
        proposed_height = log_density(proposal)
        if log_uniforms[i] < proposed_height - height:
            here, height = proposal, proposed_height
        chain[i] = here  # a refusal repeats the current point
    return chain


def tuned_step(pilot: Floats) -> Floats:
    """Return the proposal that mixes best on a normal target with the pilot chain's covariance."""
    dimension = pilot.shape[1]
    return np.linalg.cholesky(2.38**2 / dimension * np.cov(pilot.T)).astype(float)


def within(
    box: Mapping[str, tuple[float, float]], log_likelihood: Callable[..., Floats]
) -> Callable[[Floats], float]:
    """Return the log posterior under a prior that is uniform on a box.

    The box is tested first, because the likelihood may be NaN outside it.
    """
    low, high = np.array(list(box.values())).T

    def log_posterior(point: Floats) -> float:
        inside = np.all((low < point) & (point < high))
        return float(log_likelihood(*point)) if inside else -np.inf

    return log_posterior


def rejection_abc(
    prior: Callable[[int], Floats],
    matches: Callable[[Floats], NDArray[np.bool_]],
    n: int,
    max_trials: int = MAX_TRIALS,
) -> Floats:
    """Return `n` independent draws from the prior whose simulated data resemble the observed.

    `prior(size)` draws parameters; `matches` simulates a data set for each and says which to keep.
    """
    kept: list[Floats] = []
    trials = 0
    while (accepted := sum(map(len, kept))) < n:
        if trials >= max_trials:
            raise ValueError(
                f"Only {accepted} of {trials} simulations were accepted, and {n} are needed. "
                "Widen the tolerance, or use fewer summaries."
            )
        candidates = prior(BATCH)
        kept.append(candidates[matches(candidates)])
        trials += BATCH
    return np.concatenate(kept)[:n]


def abc_mcmc(
    log_prior: Callable[[Floats], float],
    matches: Callable[[Floats], bool],
    start: ArrayLike,
    step: ArrayLike,
    n: int,
    rng: np.random.Generator,
) -> Floats:
    """Return a Metropolis chain in which a move also needs data simulated there to match.

    A match is an unbiased estimate, 0 or 1, of the ABC likelihood, and Metropolis stays exact
    with such an estimate as long as it keeps the one of the current point.
    """
    first = np.atleast_1d(np.asarray(start, dtype=float))

    def log_estimate(point: Floats) -> float:
        height = log_prior(point)
        # The start counts as a match, so that the chain has a height to compare with.
        return height if height > -np.inf and (point is first or matches(point)) else -np.inf

    return metropolis(log_estimate, first, step, n, rng)
