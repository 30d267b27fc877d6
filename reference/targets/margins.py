"""Tabulated distributions of one parameter, with the methods of a frozen SciPy distribution."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Floats

Range = tuple[float, float]
REAL_LINE: Range = (-np.inf, np.inf)
POSITIVE: Range = (0.0, np.inf)

# Enough for a piecewise-linear CDF to give quantiles to about 1e-6 of a standard deviation.
CELLS = 20_000


class Tabulated:
    """Probabilities at increasing values."""

    def __init__(self, values: ArrayLike, weights: ArrayLike) -> None:
        self.values = np.asarray(values, dtype=float)
        self.probabilities: Floats = np.asarray(weights, dtype=float) / np.sum(weights)
        running = np.cumsum(self.probabilities)
        self._cumulative = np.concatenate([[0.0], running / running[-1]])

    def mean(self) -> float:
        return float(self.probabilities @ self.values)

    def std(self) -> float:
        return float(np.sqrt(self.probabilities @ (self.values - self.mean()) ** 2))


class Discrete(Tabulated):
    """A distribution on whole numbers, from their weights."""

    def support(self) -> Range:
        possible = self.values[self.probabilities > 0]
        return float(possible[0]), float(possible[-1])

    def pmf(self, x: ArrayLike) -> Floats:
        index = np.minimum(np.searchsorted(self.values, np.asarray(x)), self.values.size - 1)
        return np.where(self.values[index] == x, self.probabilities[index], 0.0)

    def cdf(self, x: ArrayLike) -> Floats:
        return self._cumulative[np.searchsorted(self.values, np.asarray(x), side="right")]

    def ppf(self, q: ArrayLike) -> Floats:
        """Return the smallest value whose CDF reaches `q`."""
        index = np.searchsorted(self._cumulative[1:], np.asarray(q))
        return np.asarray(np.clip(self.values[index], *self.support()))


class Continuous(Tabulated):
    """A distribution with a density, from the weights of the narrow cells between `edges`.

    The cells need cover only the part of `support` that holds the mass.
    """

    def __init__(self, edges: Floats, weights: ArrayLike, support: Range = REAL_LINE) -> None:
        super().__init__((edges[:-1] + edges[1:]) / 2, weights)
        self._edges = edges
        self._support = support

    @classmethod
    def from_cdf(
        cls, cdf: Callable[[Floats], Floats], bulk: Range, support: Range = REAL_LINE
    ) -> Self:
        """Tabulate a CDF over `bulk`, dropping whatever lies outside."""
        edges = np.linspace(*bulk, CELLS + 1)
        return cls(edges, np.maximum(np.diff(cdf(edges)), 0), support)

    def transformed(self, increasing: Callable[[Floats], Floats]) -> "Continuous":
        """Return the distribution of an increasing function of the parameter, such as `np.exp`."""
        low, high = increasing(np.array(self._support))
        return Continuous(increasing(self._edges), self.probabilities, (low, high))

    def support(self) -> Range:
        return self._support

    def pdf(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        density = np.interp(x, self.values, self.probabilities / np.diff(self._edges))
        return np.where((self._edges[0] <= x) & (x <= self._edges[-1]), density, 0.0)

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(x), self._edges, self._cumulative))

    def ppf(self, q: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(q), self._cumulative, self._edges))
