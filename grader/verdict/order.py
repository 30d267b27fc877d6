"""What the draws are worth when their order cannot be trusted.

Shuffling or sorting a chain hides its autocorrelation, but leaves its repeats and its uneven
coverage of the target.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtri

from grader.verdict.results import Order
from grader.verdict.tally import Tally

UNKNOWN_ESS = 50.0
"""Draws whose order is lost fail only if so few independent ones would."""
_LEAST_UNEVEN_ESS = 250.0  # lower, and gross errors with sharp edges would escape a fail
_BINS = 24


@dataclass(frozen=True)
class EssCaps:
    order: Order = "kept"
    to_pass: float = np.inf
    """The largest effective size that may count towards a pass."""
    to_fail: float = np.inf
    """And towards a fail."""
    copies: float = 1.0
    """How many times over the chain holds each of its stretches."""
    suspect: bool = False
    """There are signs of shuffling too weak to act on alone."""


def is_sorted(tally: Tally) -> bool:
    if tally.moves != len(tally.values) - 1 or len(tally.values) < (5 if tally.tied else 20):
        return False
    steps = np.diff(tally.index)
    return bool((steps >= 0).all() or (steps <= 0).all())


def has_runs(tally: Tally) -> bool:
    """Return whether equal draws stand together, as rejected moves leave them."""
    repeats, together = tally.size - len(tally.values), tally.size - 1 - tally.moves
    return not tally.tied and together >= max(3, repeats / 2)


def distinct_draws(tally: Tally) -> float:
    """Return n²/Σm², where m counts each value's repeats: the most that the draws are worth."""
    if tally.tied or len(tally.values) == tally.size:
        return float(tally.size)
    squares = np.where(tally.telling, tally.counts**2.0, tally.counts)
    return tally.size**2 / float(squares.sum())


def caps_in_sequence(tally: Tally) -> EssCaps:
    """Return the caps on the effective size of draws whose autocorrelation shows."""
    copies = 1.0
    if not tally.tied and tally.moves > 1.2 * len(tally.values):
        starts = tally.index[np.flatnonzero(np.diff(tally.index, prepend=-1))]
        copies = int(tally.telling[starts].sum()) / max(1, int(tally.telling.sum()))
    most = distinct_draws(tally)
    return EssCaps("kept", most, most, copies if copies > 1.2 else 1.0)


def caps_as_independent(tally: Tally) -> EssCaps:
    """Return the caps for draws meant to be independent, which may be resampled or a chain."""
    worth = min(distinct_draws(tally), tally.size / _copies(tally))
    if _repeat_share(tally):
        return EssCaps("shuffled", worth / 2, min(max(worth / 16, UNKNOWN_ESS), _LEAST_UNEVEN_ESS))
    return EssCaps("repeated" if _copies(tally) > 1 else "kept", worth, worth)


def caps_without_sequence(tally: Tally, parameters: int, target_ess: float) -> EssCaps:
    """Return the caps for draws without autocorrelation: independent, or a shuffled chain."""
    repeats, copies = _repeat_share(tally), _copies(tally)
    if repeats or copies > 1:
        worth = min(distinct_draws(tally) / 2, tally.size / copies)
        if repeats >= 0.05:
            # A Metropolis chain's autocorrelation time follows from its acceptance rate. This
            # bounds that of a random walk on a normal target, with room to spare.
            time = 1.5 * parameters**2 * (1.5 / (1 - repeats) + 0.4 / repeats**2)
            worth = min(worth, tally.size / copies / time)
        return EssCaps("shuffled", max(1.0, worth), UNKNOWN_ESS)
    worth, p_value = _worth_by_unevenness(tally, target_ess)
    # Unevenness may also be the student's error, and untied draws would show a chain's repeats.
    to_fail = max(worth, _LEAST_UNEVEN_ESS) if tally.tied and p_value < 0.05 else np.inf
    return (
        EssCaps("shuffled", worth, to_fail)
        if p_value < 1e-4
        else EssCaps(to_fail=to_fail, suspect=to_fail < np.inf)
    )


def _copies(tally: Tally) -> int:
    """Return the factor that all the counts share, unless they might share it by chance."""
    factor = int(np.gcd.reduce(tally.counts[:1000]))
    return factor if (len(tally.counts) - 1) * np.log10(factor) > 5 else 1


def _repeat_share(tally: Tally) -> float:
    """Return the share of draws that repeat another, beyond what finite digits explain."""
    if tally.tied or tally.size < 20 or len(tally.values) > tally.size - 8:
        return 0.0
    counts = tally.counts[tally.telling]
    repeats = int(counts.sum()) - len(counts)
    # On a thinly filled grid, two gaps in a row are equal about as often as two draws are.
    gaps = np.diff(tally.values)
    by_chance = np.count_nonzero(np.abs(np.diff(gaps)) < 1e-4 * gaps[1:])
    excess = repeats - 2 * by_chance
    return repeats / tally.size if excess >= max(8, 0.01 * tally.size) else 0.0


def _worth_by_unevenness(tally: Tally, target_ess: float) -> tuple[float, float]:
    """Return the ESS that a histogram's scatter about a smooth curve implies, and its p-value.

    A wrong location, spread or skew bends the curve. Only hidden autocorrelation, or an error
    with sharp edges, scatters the counts about it.
    """
    ends = np.unique(tally.positions(list(np.linspace(0, 1, _BINS + 1)[1:])))
    starts = np.concatenate([[0], ends[:-1] + 1])
    counts = np.add.reduceat(tally.counts, starts)
    edges = np.concatenate([tally.low[:1], tally.high[ends]])
    mass = np.diff(edges)
    if len(counts) < 7 or counts.min() < 5 or mass.min() <= 0:
        return tally.size, 1.0
    z = ndtri(np.clip((edges[1:] + edges[:-1]) / 2, 1e-12, 1 - 1e-12))
    weights = 1 / np.sqrt(1 / counts + 1 / (mass * target_ess))
    design = np.polynomial.chebyshev.chebvander(np.interp(z, z[[0, -1]], [-1, 1]), len(counts) - 1)
    # The components of the histogram, from the smoothest on, each with a variance of 1.
    components = np.linalg.qr(design * weights[:, None])[0].T @ (np.log(counts / mass) * weights)
    rough = components[4:] ** 2
    # Repeats add to all of them alike, and small steps mostly to the first few.
    p_value = 2 * min(chdtrc(len(part), part.sum()) for part in (rough, rough[:5]))
    return 1.5 * tally.size / max(
        1.5, float(rough.sum()) - len(rough), rough[:5].sum() - 5
    ), p_value
