"""Features that see how parameters vary together, which no margin shows.

The draws and the target's own joint draws go through one and the same map, and the target's say
what each feature should average. So the map need not be exact, only smooth.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from grader.arrays import Floats
from grader.verdict.ess import Averages, average, block_length, effective_sizes
from grader.verdict.tally import CLIP, polynomials
from grader.verdict.target import Margin, TargetTable

_SCORES = np.linspace(-2.5, 2.5, 11)
_RIDGE = 1e-6  # keeps a parameter that is a function of the others from dividing by zero
_THINNEST = 0.3  # of a whitened residual: such a parameter's is 0, and must not be magnified


@dataclass(frozen=True, eq=False)
class Joint:
    averages: Averages
    pairs: NDArray[np.intp]
    """(features, 2): the two parameters that each feature is mostly about."""
    linear: NDArray[np.bool_]
    """Features that measure a correlation, or the spread that is left once it is removed."""
    correlation: Floats
    expected: Floats


@dataclass(frozen=True, eq=False)
class _Map:
    """To normal scores, to uncorrelated residuals, and those to normal scores again."""

    scoring: list[tuple[Floats, Floats]]
    centre: Floats
    whitening: Floats
    rescoring: list[tuple[Floats, Floats]]

    def residuals(self, scores: Floats) -> Floats:
        return _scores(self.whitening @ (scores - self.centre), self.rescoring)


def joint_features(
    draws: Floats, target: TargetTable, grids: tuple[tuple[float, float], ...]
) -> Joint:
    """Return the joint features. `grids` has each parameter's rounding: a step and a point."""
    to_residuals, expected, reference = _calibration(target, grids)
    scores = _scores(draws.T, to_residuals.scoring)
    raw = _averages(to_residuals.residuals(scores))
    variance = np.maximum(reference.variance, _THINNEST**2)
    averages = Averages(
        (raw.mean - reference.mean) / np.sqrt(variance), raw.variance / variance, raw.ess
    )
    count = len(scores)
    upper, others = _pairs(count)
    partner = np.abs(np.tril(expected, -1)).argmax(axis=1)
    own = np.repeat(np.column_stack([partner, np.arange(count)])[1:], 3, axis=0)
    pairs = np.vstack([own, *map(np.transpose, (upper, others, upper))])
    linear = np.zeros(len(pairs), dtype=bool)
    linear[1 : len(own) : 3] = linear[len(own) : len(own) + len(upper[0])] = True
    return Joint(averages, pairs, linear, _correlation(scores), expected)


@lru_cache(maxsize=16)
def _calibration(
    target: TargetTable, grids: tuple[tuple[float, float], ...]
) -> tuple[_Map, Floats, Averages]:
    # Rounding thickens a thin ridge, so the target's draws are rounded as the student's were.
    columns = [
        origin + spacing * np.round((column - origin) / spacing) if spacing else column
        for column, (spacing, origin) in zip(target.draws.T, grids, strict=True)
    ]
    scoring = [_score_knots(margin) for margin in target.margins]
    scores = _scores(np.array(columns), scoring)
    centre = scores.mean(axis=1, keepdims=True)
    whitening = np.linalg.inv(np.linalg.cholesky(np.cov(scores) + _RIDGE * np.eye(len(scores))))
    knots = np.quantile(whitening @ (scores - centre), ndtr(_SCORES), axis=1).T
    # A mostly straight map is kept for residuals with atoms, whose quantiles coincide.
    rescoring = [(row if np.diff(row).min() > 0.01 else _SCORES, _SCORES) for row in knots]
    to_residuals = _Map(scoring, centre, whitening, rescoring)
    return to_residuals, _correlation(scores), _averages(to_residuals.residuals(scores))


def _score_knots(margin: Margin) -> tuple[Floats, Floats]:
    x = np.unique(margin.ppf(ndtr(_SCORES)))
    if len(x) < 2:
        return np.array([x[0], x[0] + (margin.sd or 1)]), np.array([0.0, 1.0])
    return x, ndtri(np.clip((margin.below(x) + margin.cdf(x)) / 2, 1e-4, 1 - 1e-4))


def _scores(rows: Floats, knots: list[tuple[Floats, Floats]]) -> Floats:
    """Return the rows under piecewise linear maps that go on straight past the last knots."""
    scores = np.empty(rows.shape)
    for i, (x, z) in enumerate(knots):
        x, z = (np.r_[v[0] - 8 * (v[1] - v[0]), v, v[-1] + 8 * (v[-1] - v[-2])] for v in (x, z))
        scores[i] = np.interp(rows[i], x, z)
    return scores


def _averages(residuals: Floats) -> Averages:
    """Return those of each later residual's polynomials, w·w', (w² − 1)·w', (w² − 1)(w'² − 1)."""
    count, size = residuals.shape
    own = [average(polynomials(row)) for row in residuals]
    slowest = np.array([averages.ess[:2].min() for averages in own])
    w = np.clip(residuals, -CLIP, CLIP)
    both = np.vstack([w, w * w - 1])
    upper, others = _pairs(count)
    first = np.concatenate([upper[0], others[0] + count, upper[0] + count])
    second = np.concatenate([upper[1], others[1], upper[1] + count])

    mean = (both @ both.T)[first, second] / size
    squares = both * both
    variance = np.maximum((squares @ squares.T)[first, second] / size - mean**2, 0)
    length = block_length(size)
    blocks = both[:, : size - size % length].reshape(2 * count, -1, length).swapaxes(0, 1)
    products = (blocks @ blocks.swapaxes(1, 2))[:, first, second].T / length
    # A product is skewed, and seems to mix well until the chain has seen its large values.
    limit = 2 * np.minimum(slowest[first % count], slowest[second % count])
    ess = np.minimum(effective_sizes(products, variance, size), limit)
    return Averages(
        np.concatenate([*(part.mean for part in own[1:]), mean]),
        np.concatenate([*(part.variance for part in own[1:]), variance]),
        np.concatenate([*(part.ess for part in own[1:]), ess]),
    )


def _pairs(count: int) -> tuple[tuple[NDArray[np.intp], ...], tuple[NDArray[np.intp], ...]]:
    """Return the unordered pairs, and the ordered ones."""
    return np.triu_indices(count, 1), np.nonzero(1 - np.eye(count))


def _correlation(scores: Floats) -> Floats:
    covariance = np.cov(scores)
    sd = np.sqrt(np.maximum(np.diag(covariance), 1e-100))
    return np.asarray(covariance / np.outer(sd, sd))
