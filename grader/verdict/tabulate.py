"""Making a `Margin` from a distribution or from draws."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from grader.arrays import Floats
from grader.errors import GraderError
from grader.verdict.tally import half_widths
from grader.verdict.target import Margin

_REACH = 5.5  # in normal scores: the table leaves out 2e-8 at each end
_STEP = 0.015  # between knots, in normal scores
_ACCURACY = 1e-5  # of the interpolated CDF
_MAX_VALUES = 2**20
_FEW_VALUES = 12
_ATOM = 0.02


def from_distribution(distribution: Any) -> Margin:
    """Return the table of anything that behaves like a SciPy distribution, of either kind."""
    newer = hasattr(distribution, "icdf")
    ppf = distribution.icdf if newer else distribution.ppf
    with np.errstate(all="ignore"):
        median = np.asarray(ppf(0.5))
        if median.size != 1 or not np.isfinite(median).all():
            raise GraderError(
                "The target's parameters must be single numbers within their allowed range."
            )
        if _is_discrete(distribution):
            knots, heights = _values(distribution, ppf)
            return discrete(knots, heights, *map(float, distribution.support()))
        knots, cumulative = _knots(distribution.cdf, ppf)
        heights = np.asarray(distribution.pdf(knots), dtype=float)
        heights = np.where(np.isfinite(heights), heights, _slopes(knots, cumulative, 1))
        mean, sd = _moments(_middles(knots), np.diff(cumulative))
        exact = distribution.standard_deviation() if newer else distribution.std()
        if np.isfinite(exact):
            mean, sd = float(distribution.mean()), float(exact)
        mode = _mode(distribution.pdf, knots, heights)
    lower, upper = map(float, distribution.support())
    return Margin(knots, cumulative, heights, False, mean, sd, mode, lower, upper)


def normal(mean: float, sd: float) -> Margin:
    z = np.linspace(-_REACH, _REACH, 1101)
    heights = np.exp(-(z**2) / 2) / (sd * np.sqrt(2 * np.pi))
    return Margin(mean + sd * z, ndtr(z), heights, False, mean, sd, mean)


def discrete(
    values: Floats, weights: Floats, lower: float = -np.inf, upper: float = np.inf
) -> Margin:
    values, p = values[weights > 0], weights[weights > 0] / weights.sum()
    mode = float(values[np.argmax(p)])
    return Margin(values, np.cumsum(p), p, True, *_moments(values, p), mode, lower, upper)


def from_cells(edges: Floats, p: Floats) -> Margin:
    cumulative = np.concatenate([[0], np.cumsum(p)])
    heights = _slopes(edges, cumulative, 1)
    mode = float(edges[np.argmax(heights)])
    return Margin(edges, cumulative, heights, False, *_moments(_middles(edges), p), mode)


def from_draws(draws: Floats, weights: Floats | None = None) -> Margin:
    values, index = np.unique(draws, return_inverse=True)
    counts = np.bincount(index, weights).astype(float)
    if len(values) <= _FEW_VALUES or np.all(values == np.round(values)):
        return discrete(values, counts)
    p = counts / counts.sum()
    reached = np.cumsum(p)
    left, right, on_grid = half_widths(values)
    # A value stands for its rounding cell, for an atom, or for the middle of its own step.
    wide = np.full(len(p), on_grid) | (p > max(_ATOM, 10 / len(draws)))
    starts = np.minimum(values - left, np.nextafter(values, -np.inf))
    x = np.concatenate([starts[wide], (values + right)[wide], values[~wide]])
    q = np.concatenate([(reached - p)[wide], reached[wide], (reached - p / 2)[~wide]])
    x, first = np.unique(x, return_index=True)
    q = np.maximum.accumulate(q[first])
    q[0], q[-1] = 0, 1
    wanted = np.searchsorted(q, ndtr(np.arange(-_REACH, _REACH, _STEP))).clip(1, len(q) - 1)
    kept = np.unique(np.concatenate([[0, len(q) - 1], wanted - 1, wanted]))
    knots, cumulative = x[kept], q[kept]
    heights = _slopes(knots, cumulative, max(1, round(len(knots) * len(draws) ** -0.2 / 3)))
    mode = float(knots[np.argmax(heights)])
    return Margin(knots, cumulative, heights, False, *_moments(values, p), mode)


def _is_discrete(distribution: Any) -> bool:
    if hasattr(distribution, "icdf"):  # all of the newer kind have a pmf, and not all can run it
        return any(kind.__name__ == "DiscreteDistribution" for kind in type(distribution).__mro__)
    return hasattr(distribution, "pmf")


def _values(distribution: Any, ppf: Callable[[float], Any]) -> tuple[Floats, Floats]:
    """Return a discrete distribution's values and their probabilities."""
    start = float(ppf(1e-12))
    family = getattr(distribution, "dist", distribution)
    if hasattr(family, "xk"):  # made from a list of values, which need not be whole
        return family.xk + (distribution.support()[0] - family.xk[0]), family.pk
    size = 256
    while True:
        values = start + np.arange(size, dtype=np.float64)
        p = np.asarray(distribution.pmf(values), dtype=float)
        if p.sum() > 1 - 1e-7 or (size >= _MAX_VALUES and p.sum() > 0.999):
            return values, p
        if size >= _MAX_VALUES:
            raise GraderError(
                f"The target spreads over more than {_MAX_VALUES:,} values. "
                "Give it as a continuous distribution or as reference draws."
            )
        size *= 4


def _knots(cdf: Callable[[Floats], Any], ppf: Callable[[Floats], Any]) -> tuple[Floats, Floats]:
    """Return knots and their CDF, halving from a few slow quantiles wherever it bends."""
    x = np.asarray(ppf(ndtr(np.linspace(-_REACH, _REACH, 45))), dtype=float)
    x = np.unique(x[np.isfinite(x)])
    # A density may be so singular that an end value holds mass of its own in floating point.
    x = np.unique([np.nextafter(x[0], -np.inf), *x, np.nextafter(x[-1], -np.inf)])
    p = np.asarray(cdf(x), dtype=float)
    starts, ends, at_starts, at_ends = x[:-1], x[1:], p[:-1], p[1:]
    for _ in range(40):
        middles = _halves(starts, ends)
        found = np.asarray(cdf(middles), dtype=float)
        x, p = np.concatenate([x, middles]), np.concatenate([p, found])
        straight = at_starts + (at_ends - at_starts) * (middles - starts) / (ends - starts)
        scores = ndtri(np.clip([at_starts, at_ends], 1e-4, 1 - 1e-4))
        rough = (np.abs(found - straight) > 4 * _ACCURACY) | (scores[1] - scores[0] > 2 * _STEP)
        rough &= (starts < middles) & (middles < ends)
        if not rough.any():
            break
        starts, ends = _split(starts, middles, ends, rough)
        at_starts, at_ends = _split(at_starts, found, at_ends, rough)
    x, first = np.unique(x, return_index=True)
    p = np.maximum.accumulate(p[first])
    p[0], p[-1] = 0, 1
    return x, p


def _split(
    starts: Floats, middles: Floats, ends: Floats, which: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    return np.append(starts[which], middles[which]), np.append(middles[which], ends[which])


def _halves(starts: Floats, ends: Floats) -> Floats:
    """Return the midpoints: geometric ones where the ends differ by orders of magnitude."""
    small, large = np.sort(np.abs([starts, ends]), axis=0)
    geometric = np.sign(starts + ends) * np.sqrt(np.maximum(small, 1e-300)) * np.sqrt(large)
    lopsided = (np.sign(starts) * np.sign(ends) >= 0) & (large > 100 * small)
    return np.where(lopsided & (small > 0), geometric, (starts + ends) / 2)


def _slopes(knots: Floats, cumulative: Floats, reach: int) -> Floats:
    index = np.arange(len(knots))
    low, high = np.maximum(index - reach, 0), np.minimum(index + reach, len(knots) - 1)
    return (cumulative[high] - cumulative[low]) / np.maximum(knots[high] - knots[low], 1e-300)


def _mode(pdf: Callable[[Floats], Any], knots: Floats, heights: Floats) -> float:
    top = int(np.argmax(heights))
    near = np.linspace(knots[max(top - 1, 0)], knots[min(top + 1, len(knots) - 1)], 101)
    return float(near[np.argmax(np.nan_to_num(pdf(near)))])


def _middles(knots: Floats) -> Floats:
    return (knots[1:] + knots[:-1]) / 2


def _moments(values: Floats, p: Floats) -> tuple[float, float]:
    mean = float(p @ values)
    return mean, float(np.sqrt(p @ (values - mean) ** 2))
