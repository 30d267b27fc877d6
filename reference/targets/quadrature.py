"""A target from a log density of up to three parameters."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Floats
from reference.targets.grid import Grid
from reference.targets.margins import REAL_LINE, Continuous, Range
from reference.targets.search import find_bulk
from reference.targets.target import Margin, Target

FIRST_CELLS = {1: 384, 2: 48, 3: 14}  # per axis, by the number of parameters
MAX_CELLS = {1: 5000, 2: 400, 3: 75}
AGREEMENT = 1e-3  # between the CDFs of two successive grids; the finer is then far closer
MAX_CUT_OFF = 1e-3
BATCH = 2048  # points to a vectorised call, which may build a points-by-data array


def from_log_density(
    log_density: Callable[..., ArrayLike],
    bounds: Mapping[str, Range],
    *,
    support: Mapping[str, Range] | None = None,
    vectorised: bool = False,
) -> Target:
    """Return the target of an unnormalised log density, integrated over a box.

    `log_density` takes one argument for each entry of `bounds`, in that order: numbers or, if
    `vectorised`, equally long arrays. The box may be far wider than the posterior. `support`
    gives the range that the prior allows, for parameters where it ends: mass may reach an edge
    of the box only where the prior ends too.

    >>> box = {"rate": (0, 10)}
    >>> target = from_log_density(lambda rate: 3 * np.log(rate) - 4 * rate, box, support=box)
    >>> round(target.marginals["rate"].mean(), 4)
    1.0
    """
    supports = _supports(bounds, support or {})
    box = np.array([np.clip(bounds[name], *supports[name]) for name in bounds], dtype=float)
    _check_box(list(bounds), box)
    evaluate = partial(_evaluate, log_density, vectorised)
    bulk = find_bulk(evaluate, box)
    marginals: dict[str, Margin] = {}
    for index, name in enumerate(bounds):
        grid = Grid(evaluate, box, bulk, first=index)
        margin, masses = _integrate(grid, name, supports[name], len(box))
        _check_edges(name, margin, box[index])
        marginals[name] = margin
    return Target(marginals, partial(grid.sample, masses))


def _supports(bounds: Mapping[str, Range], declared: Mapping[str, Range]) -> dict[str, Range]:
    if unknown := sorted(declared.keys() - bounds.keys()):
        raise ValueError(f"`support` names {unknown}, but `bounds` has only {list(bounds)}.")
    return {name: declared.get(name, REAL_LINE) for name in bounds}


def _check_box(names: list[str], box: Floats) -> None:
    if len(names) not in FIRST_CELLS:
        raise ValueError(
            f"Quadrature takes one to three parameters, not {len(names)}. "
            "For more, state the target as reference draws."
        )
    for name, (low, high) in zip(names, box, strict=True):
        if not -np.inf < low < high < np.inf:
            raise ValueError(
                f"The bounds of {name} must be finite, increasing and within its support, "
                f"not ({low:g}, {high:g}). They may be far wider than the posterior."
            )


def _evaluate(log_density: Callable[..., ArrayLike], vectorised: bool, points: Floats) -> Floats:
    with np.errstate(all="ignore"):  # far from the mass, logs of zero and overflows are usual
        if vectorised:
            batches = np.array_split(points, 1 + len(points) // BATCH)
            values = [log_density(*batch.T) for batch in batches]
        else:
            values = [log_density(*point) for point in points]
    heights = np.hstack(values).astype(float) if vectorised else np.array(values, float).ravel()
    if heights.shape != (len(points),):
        raise ValueError(
            "The log density must give one number for each point: sum it over the data"
            + (" only, or drop `vectorised=True`." if vectorised else ".")
        )
    if (undefined := ~(heights < np.inf)).any():
        raise ValueError(
            f"The log density is {heights[undefined][0]} at {points[undefined][0].tolist()}. "
            "Return -inf where a point is impossible, or narrow the bounds."
        )
    return heights


def _integrate(grid: Grid, name: str, support: Range, dimension: int) -> tuple[Continuous, Floats]:
    """Return a margin and its masses, from a grid that is refined until they stop changing."""
    cells = FIRST_CELLS[dimension]
    grid.trim(cells)
    grid.trim(cells)
    coarser = None
    while cells <= MAX_CELLS[dimension]:
        masses = grid.masses([4 * cells] + [cells] * (dimension - 1))
        margin = grid.margin(masses, support)
        at = margin.values
        if coarser and np.abs(margin.cdf(at) - coarser.cdf(at)).max() < AGREEMENT:
            return margin, masses
        coarser, cells = margin, cells * 3 // 2
    raise ValueError(
        f"The density is too sharp or too curved for quadrature to settle on the margin of {name}. "
        "State the target as reference draws."
    )


def _check_edges(name: str, margin: Continuous, edges: Floats) -> None:
    for edge in set(edges) - set(margin.support()):
        # What a tail as heavy as Cauchy's would hold beyond the edge.
        distance = margin.mean() - edge
        if margin.pdf(edge + 1e-9 * distance) * abs(distance) > MAX_CUT_OFF:
            raise ValueError(
                f"The bounds cut off mass at {name} = {edge:g}. Widen them or, if the prior "
                f"really ends there, declare it: support={{{name!r}: (low, high)}}."
            )
