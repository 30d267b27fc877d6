"""Location, spread and skew on the scale on which the target is a standard normal."""

import numpy as np
from scipy.special import ndtri

from grader.answers.values import Floats
from grader.verdict.margin import Margin

CLIP = 3.0
"""Normal scores stop here, so that no single draw can sway an average."""
_BINS = 8192


def polynomials(z: Floats) -> Floats:
    z = np.clip(z, -CLIP, CLIP)
    squares = z * z
    return np.stack([z, squares, z * (squares - 3)])


_EDGES = np.linspace(0, 1, _BINS + 1)
_TABLE = polynomials(ndtri((_EDGES[1:] + _EDGES[:-1]) / 2))
_TABLE = (_TABLE - _TABLE.mean(axis=1, keepdims=True)) / _TABLE.std(axis=1, keepdims=True)
_INTEGRAL = np.pad(np.cumsum(_TABLE, axis=1) / _BINS, ((0, 0), (1, 0)))


def standard_features(low: Floats, high: Floats, margin: Margin) -> Floats:
    """(3, cells): each feature's average over each cell, standardised under the target."""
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
