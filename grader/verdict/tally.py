"""One parameter's draws, counted by value and placed on the target's probability scale.

Their location, spread and skew are measured where the target is a standard normal.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from grader.arrays import Floats
from grader.verdict.target import Margin

_COARSEST_GRID = 0.8  # in standard deviations: coarser draws are judged as they stand
CLIP = 3.0
"""Normal scores stop here, so that no single draw can sway an average."""
_BINS = 8192


@dataclass(frozen=True, eq=False)
class Tally:
    """Each distinct value stands for a cell of the target's mass, from `low` to `high`.

    The cell has no width unless the target is discrete or the draws are rounded.
    """

    values: Floats
    counts: NDArray[np.intp]
    index: NDArray[np.intp]
    """Which value each draw has, in sampling order."""
    low: Floats
    high: Floats
    impossible: NDArray[np.bool_]
    """Values outside the target's support."""
    grid: float
    """The spacing to which a continuous parameter's draws were rounded, or 0."""
    tied: bool
    """Equal draws are to be expected, so they say nothing of rejected moves."""

    @property
    def size(self) -> int:
        return len(self.index)

    def distance(self) -> float:
        """Return the Kolmogorov-Smirnov distance."""
        reached = np.cumsum(self.counts) / self.size
        before = reached - self.counts / self.size
        return float(max(np.abs(reached - self.high).max(), np.abs(before - self.low).max()))

    def histogram_distance(self) -> float:
        """Return the χ² distance over twelve bins, which sees a bump better than KS does."""
        cuts = np.unique(self.positions([i / 12 for i in range(1, 12)]))
        found = np.diff(np.cumsum(self.counts)[cuts] / self.size, prepend=0, append=1)
        expected = np.diff(self.high[cuts], prepend=0, append=1)
        return float(np.sum(2 * (found - expected) ** 2 / np.maximum(found + expected, 1e-9)))

    def positions(self, q: list[float]) -> NDArray[np.intp]:
        """Return where among the values the draws' quantiles lie."""
        return np.searchsorted(np.cumsum(self.counts), np.multiply(q, self.size))

    @cached_property
    def telling(self) -> NDArray[np.bool_]:
        """The values whose repeats tell of rejected moves or of copying.

        Not those that independent draws would share, nor a pile on one point, as clipping makes.
        """
        piled = self.counts > self.size / 50
        if piled.any():
            piled &= (self.counts > 50 * np.median(self.counts)) & (len(self.values) >= 100)
        return ((self.high - self.low) * self.size < 0.1) & ~piled

    @cached_property
    def moves(self) -> int:
        return int(np.count_nonzero(self.index[1:] != self.index[:-1]))


def tally(draws: Floats, margin: Margin) -> Tally:
    values, index, counts = np.unique(draws, return_inverse=True, return_counts=True)
    if margin.discrete:
        low, high = margin.below(values), margin.cdf(values)
        tabulated = (margin.knots[0] <= values) & (values <= margin.knots[-1])
        outside = (values < margin.lower) | (values > margin.upper)
        impossible = (low == high) & (outside | tabulated) & np.isinf(margin.ess)
        return Tally(values, counts, index, low, high, impossible, 0.0, True)
    left, right, on_grid = half_widths(values)
    grid = 2 * float(np.quantile(right, 0.25)) if on_grid else 0.0
    if grid > _COARSEST_GRID * margin.scale:
        left, right, on_grid, grid = 0 * left, 0 * right, False, 0.0
    high = margin.cdf(values + right)
    low = margin.below(values - left) if left[0] or margin.has_atoms else high
    slack = 1e-6 * margin.scale
    impossible = (values + right < margin.lower - slack) | (values - left > margin.upper + slack)
    return Tally(values, counts, index, low, high, impossible, grid, on_grid)


def half_widths(values: Floats) -> tuple[Floats, Floats, bool]:
    """Return how far each sorted value's rounding cell reaches each way, and if on a grid.

    Equal gaps show decimals, significant digits and a grid approximation's points alike.
    """
    gaps = np.diff(values)
    if len(gaps) < 4:
        return np.zeros(len(values)), np.zeros(len(values)), False
    equal = np.count_nonzero(np.abs(np.diff(gaps)) < 0.01 * gaps[1:])
    if equal >= max(3, 0.08 * len(gaps)):
        # A gap wider than both its neighbours is a hole, which no cell may cover.
        padded = np.pad(gaps, 1, mode="reflect")
        reach = np.pad(np.minimum(gaps, np.maximum(padded[:-2], padded[2:])) / 2, 1, mode="edge")
        return reach[:-1], reach[1:], True
    # A fine grid, thinly filled, still matters where the density is singular.
    least = gaps.min()
    reach = np.full(len(values), least / 2 if np.sum(gaps < 1.001 * least) >= 4 else 0.0)
    return reach, reach, False


def polynomials(z: Floats) -> Floats:
    z = np.clip(z, -CLIP, CLIP)
    squares = z * z
    return np.stack([z, squares, z * (squares - 3)])


_EDGES = np.linspace(0, 1, _BINS + 1)
_TABLE = polynomials(ndtri((_EDGES[1:] + _EDGES[:-1]) / 2))
_TABLE = (_TABLE - _TABLE.mean(axis=1, keepdims=True)) / _TABLE.std(axis=1, keepdims=True)
_INTEGRAL = np.pad(np.cumsum(_TABLE, axis=1) / _BINS, ((0, 0), (1, 0)))


def standard_features(low: Floats, high: Floats, margin: Margin) -> Floats:
    """Return (3, cells): each feature's mean over each cell, standardised under the target."""
    features = _over_cells(low, high)
    if margin.discrete:
        everywhere = _over_cells(margin.cumulative - margin.heights, margin.cumulative)
        # A feature can be constant, as the spread is for a fair coin.
        features /= np.maximum(np.sqrt(everywhere**2 @ margin.heights), 0.05)[:, None]
    return features


def _over_cells(low: Floats, high: Floats) -> Floats:
    bins = np.minimum(((low + high) * (_BINS / 2)).astype(np.intp), _BINS - 1)
    features = _TABLE.take(bins, axis=1)
    wide = np.flatnonzero(high - low > 1 / _BINS)
    low, high = low[wide], high[wide]
    for row, integral in zip(features, _INTEGRAL, strict=True):
        mass = np.interp(high, _EDGES, integral) - np.interp(low, _EDGES, integral)
        row[wide] = mass / (high - low)
    return features
