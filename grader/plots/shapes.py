"""Distributions reduced to a few dozen points."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from grader.arrays import Floats
from grader.plots.canvas import Axis
from grader.verdict import Margin, Verdict

_CURVE_POINTS = 96
_FEWEST_STEPS = 4
_MOST_STEPS = 50
"""A discrete distribution with more values in view is drawn as a curve."""
_FARTHEST = 7
"""In robust standard deviations: heavy tails must not squeeze the bulk out of sight."""


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    heights: Floats
    """Densities, also where the values are discrete."""


def ordered_draws(verdict: Verdict, parameter: int) -> Floats:
    """Return the draws that were judged, sorted, as far as they can be drawn."""
    draws = np.concatenate([np.empty(0), *(chain[:, parameter] for chain in verdict.chains)])
    return np.sort(draws[np.abs(draws) < 1e300])


def bulk(ordered: Floats) -> tuple[float, float]:
    """Return where nearly all of the draws lie."""
    low, left, middle, right, high = ordered[
        (np.array([0.002, 0.16, 0.5, 0.84, 0.998]) * len(ordered)).astype(int)
    ]
    reach = _FARTHEST * (right - left) / 2 or np.inf
    return max(low, middle - reach), min(high, middle + reach)


def _spacing(margin: Margin) -> float:
    """Return the gap between a discrete distribution's values; 0 for a continuous one."""
    if not margin.discrete:
        return 0.0
    return float(np.diff(margin.knots).min()) if len(margin.knots) > 1 else 1.0


@lru_cache(maxsize=64)
def reference_curve(margin: Margin) -> Curve:
    """Return the density over its bulk. The whole class shares it."""
    low, middle, high = margin.ppf([0.0005, 0.5, 0.9995])
    reach = _FARTHEST * margin.scale
    low, high = max(low, middle - reach), min(high, middle + reach)
    if not (gap := _spacing(margin)):
        x = np.linspace(low, high, _CURVE_POINTS)
        return Curve(x, margin.density(x))
    inside = np.flatnonzero((margin.knots >= low) & (margin.knots <= high))
    inside = inside[:: 1 + len(inside) // (2 * _CURVE_POINTS)]
    x, y = margin.knots[inside], margin.heights[inside] / gap
    if len(x) > _MOST_STEPS:
        return Curve(x, y)
    corners = (x[:, None] + gap * np.array([-0.5, -0.5, 0.5, 0.5])).ravel()
    outline = (y[:, None] * np.array([0, 1, 1, 0])).ravel()
    # Between neighbouring values the outline does not return to the ground.
    joined = np.repeat(np.isclose(np.diff(x), gap), 4) & np.tile([1, 1, 0, 0], len(x) - 1).astype(
        bool
    )
    keep = np.concatenate([np.ones(3, bool), ~joined, [True]])
    return Curve(corners[keep], outline[keep])


def histogram(ordered: Floats, margin: Margin, bins: int, finest: float = 0.0) -> Histogram:
    """Return the bars of sorted draws over their own bulk, none narrower than `finest`."""
    span = Axis.around(bulk(ordered), margin=0)
    low, high = (ordered[0], ordered[0]) if ordered[0] == ordered[-1] else (span.low, span.high)
    width = max((high - low) / bins, finest) or margin.scale / 4 or 1.0
    # Bars that hold unequal counts of the possible values would look like a comb.
    step = _spacing(margin) or rounding_step(ordered)
    if step and width / step < 100:
        width = step * max(1, round(width / step))
    start = low - (step or width) / 2
    edges = start + width * np.arange(min(int((high - start) / width), 4 * bins) + 2)
    return Histogram(edges, np.diff(np.searchsorted(ordered, edges)) / (len(ordered) * width))


def rounding_step(ordered: Floats) -> float:
    """Return the step to which draws were rounded, if it is coarse enough to show; else 0."""
    gaps = np.diff(ordered[:: 1 + len(ordered) // 500])
    gaps = gaps[gaps > 0]
    if len(gaps) < _FEWEST_STEPS:
        return 0.0
    step = gaps.min()
    return float(step) if np.median(gaps) < 1.01 * step else 0.0
