"""The ABC posterior of one summary under every tolerance, as a table to interpolate in."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
from scipy.special import ndtr

from grader.arrays import Floats
from grader.verdict import Margin, ks_distance, tabulate

_SCORES = np.concatenate([np.linspace(0, 3, 51)[1:], np.linspace(3, 5.5, 11)[1:]])
_LEVELS = np.concatenate([[0], ndtr(-_SCORES[-2::-1]), [0.5], ndtr(_SCORES[:-1]), [1]])
_MOST_ROWS = 200
_STRIDE = 4.0
"""The ratio between the tolerances from which a table starts."""
_MOST_STRIDES = 10
_SETTLED = 0.01


@dataclass(frozen=True, eq=False)
class AbcTable:
    """Its fields are stored in targets files."""

    tolerances: Floats
    rows: Floats
    """For each tolerance, the quantiles at `axis` or, if discrete, the probabilities of it."""
    axis: Floats
    discrete: bool
    support: Floats
    ess: Floats
    unit: float
    """What the summary moves in steps of, as a count does. Otherwise 0."""

    def at(self, tolerance: float) -> Margin:
        """Return the posterior under a tolerance. Past the table's ends it no longer changes."""
        place = np.interp(_snapped(tolerance, self.unit), self.tolerances, range(len(self.rows)))
        low, high = math.floor(place), math.ceil(place)
        row = self.rows[low] + (place - low) * (self.rows[high] - self.rows[low])
        if self.discrete:
            margin = tabulate.discrete(self.axis, row)
        else:
            margin = tabulate.from_cells(row, np.diff(self.axis))
        lower, upper = map(float, self.support)
        return replace(margin, lower=lower, upper=upper, ess=float(self.ess[low : high + 1].min()))


def abc_table(
    posterior: Callable[[float], Margin], distances: Floats, accuracy: Callable[[float], float]
) -> AbcTable:
    """Return a table whose every gap's middle is foreseen within the KS distance `accuracy`.

    That middle is kept as well, so the error that remains is about a quarter as large.
    `distances` are those of some simulated summaries from the observed one.
    """
    unit = _unit(distances)
    known: dict[float, Margin] = {}

    def row(tolerance: float) -> Margin:
        tolerance = _snapped(tolerance, unit)
        if tolerance not in known:
            known[tolerance] = posterior(tolerance)
        return known[tolerance]

    typical = float(np.median(distances)) or unit or 1.0
    for stride in (1 / _STRIDE, _STRIDE):
        for step in range(_MOST_STRIDES):
            tolerance = typical * stride**step
            change = ks_distance(row(tolerance), row(tolerance * stride))
            # The first steps may change nothing only because the start is already at an extreme.
            if step > 1 and change < min(accuracy(tolerance) / 2, _SETTLED):
                break
    gaps = list(pairwise(sorted(known)))
    while gaps and len(known) < _MOST_ROWS:
        low, high = gaps.pop(0)
        middle = _snapped(math.sqrt(low * high), unit)
        allowed = min(accuracy(low), accuracy(high))
        if not low < middle < high or ks_distance(known[low], known[high]) < allowed:
            continue
        foreseen = _table({low: known[low], high: known[high]}, unit).at(middle)
        noise = 2 / math.sqrt(row(middle).ess)  # A simulated posterior is no smoother than this.
        if ks_distance(foreseen, row(middle)) > allowed + noise:
            gaps += [(low, middle), (middle, high)]
    return _table(known, unit)


def _table(known: dict[float, Margin], unit: float) -> AbcTable:
    tolerances = sorted(known)
    margins = [known[tolerance] for tolerance in tolerances]
    discrete = all(margin.discrete for margin in margins)
    axis = np.unique(np.concatenate([m.knots for m in margins])) if discrete else _LEVELS
    return AbcTable(
        np.array(tolerances),
        np.array([m.density(axis) if discrete else m.ppf(axis) for m in margins]),
        axis,
        discrete,
        np.array([min(m.lower for m in margins), max(m.upper for m in margins)]),
        np.array([margin.ess for margin in margins]),
        unit,
    )


def _unit(distances: Floats) -> float:
    fractions = [Fraction(distance).limit_denominator(1000) for distance in distances.tolist()]
    common = math.lcm(*(fraction.denominator for fraction in fractions))
    if common > 1000 or not np.allclose(np.array(fractions, float), distances, rtol=0, atol=1e-9):
        return 0.0
    return math.gcd(*(int(fraction * common) for fraction in fractions)) / common


def _snapped(tolerance: float, unit: float) -> float:
    """Return the middle of the tolerances that accept the same simulations as this one."""
    return (max(np.ceil(tolerance / unit - 1e-9), 1) - 0.5) * unit if unit else tolerance
