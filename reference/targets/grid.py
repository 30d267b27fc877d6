"""A quadrature grid bent to the shape of a density."""

from collections.abc import Sequence

import numpy as np

from reference.arrays import Floats
from reference.targets.margins import CELLS, Continuous, Range
from reference.targets.search import Bulk, LogDensity

# Cells are even within this many standard deviations, and widen exponentially beyond.
CORE = 2.0
NEGLIGIBLE = 1e-13  # of the heaviest cell


class Grid:
    """A map from the unit cube into the box, made to give the margin of parameter `first`.

    The cube's first axis runs along that parameter alone. Each later axis is centred and scaled
    on its parameter given the earlier ones, so a narrow slanted ridge fills the cube.
    """

    def __init__(self, log_density: LogDensity, box: Floats, bulk: Bulk, first: int) -> None:
        self._log_density = log_density
        self._order = np.roll(np.arange(len(box)), -first)
        self._box = box[self._order]
        self._centre = bulk.centre[self._order]
        self._shape = CORE * np.linalg.cholesky(bulk.covariance[np.ix_(self._order, self._order)])
        self._reach = np.tile([-np.inf, np.inf], (len(box), 1))
        self._seen = bulk.points

    def trim(self, cells: int) -> None:
        """Stop covering the outskirts where a grid of `cells` per axis finds no mass."""
        points, steps = self._place(_midpoints([cells] * len(self._box)))
        heavy = self._masses(points, steps) > NEGLIGIBLE
        found, slack = self._stretched(points[heavy]), steps[heavy] / cells
        kept = np.vstack([found - slack, found + slack, self._stretched(self._seen)])
        self._reach = np.column_stack([kept.min(axis=0), kept.max(axis=0)])

    def masses(self, cells: Sequence[int]) -> Floats:
        """Return the relative mass of each cell, by the midpoint rule."""
        return self._masses(*self._place(_midpoints(cells))).reshape(cells)

    def margin(self, masses: Floats, support: Range) -> Continuous:
        along = np.full((CELLS + 1, len(self._box)), 0.5)
        along[:, 0] = np.linspace(0, 1, CELLS + 1)
        edges = self._place(along)[0][:, self._order[0]]
        return Continuous(edges, _subdivide(masses.reshape(len(masses), -1).sum(axis=1)), support)

    def sample(self, masses: Floats, n: int, rng: np.random.Generator) -> Floats:
        chosen = rng.choice(masses.size, n, p=masses.ravel() / masses.sum())
        corners = np.column_stack(np.unravel_index(chosen, masses.shape))
        return self._place((corners + rng.random(corners.shape)) / masses.shape)[0]

    def _place(self, cube: Floats) -> tuple[Floats, Floats]:
        """Return points of the box for points of the cube, and each stretched axis's rate there."""
        z, lengths = np.zeros_like(cube), np.zeros_like(cube)
        # Cells narrow towards the ends of the first axis, where a density may have a pole.
        shares = np.column_stack([np.sin(np.pi / 2 * cube[:, 0]) ** 2, cube[:, 1:]])
        for axis, row in enumerate(self._shape):
            middle = self._centre[axis] + z @ row
            walls = np.arcsinh((self._box[axis, :, None] - middle) / row[axis])
            start, end = np.clip(self._reach[axis, :, None], *walls)
            lengths[:, axis] = end - start
            z[:, axis] = np.sinh(start + shares[:, axis] * (end - start))
        lengths[:, 0] *= np.pi / 2 * np.sin(np.pi * cube[:, 0])
        points = np.clip(self._centre + z @ self._shape.T, *self._box.T)
        return points[:, np.argsort(self._order)], lengths

    def _stretched(self, points: Floats) -> Floats:
        z: Floats = (points[:, self._order] - self._centre) @ np.linalg.inv(self._shape).T
        return np.arcsinh(z)

    def _masses(self, points: Floats, lengths: Floats) -> Floats:
        volumes = np.prod(lengths * np.cosh(self._stretched(points)), axis=1)
        log_masses = np.full(len(points), -np.inf)
        inside = volumes > 0
        log_masses[inside] = self._log_density(points[inside]) + np.log(volumes[inside])
        masses: Floats = np.exp(log_masses - log_masses.max())
        return masses


def _midpoints(cells: Sequence[int]) -> Floats:
    axes = np.meshgrid(*[(np.arange(n) + 0.5) / n for n in cells], indexing="ij")
    return np.column_stack([axis.ravel() for axis in axes])


def _subdivide(masses: Floats) -> Floats:
    """Return even cells spread over `CELLS` narrower ones, by polynomials through six."""
    at = (np.arange(CELLS) + 0.5) * len(masses) / CELLS - 0.5
    first = np.clip(np.floor(at).astype(int) - 2, 0, len(masses) - 6)
    windows = np.lib.stride_tricks.sliding_window_view(masses, 6)
    coefficients = np.polynomial.polynomial.polyfit(np.arange(6), windows.T, deg=5)
    fine = np.polynomial.polynomial.polyval(at - first, coefficients[:, first], tensor=False)
    return np.asarray(np.maximum(fine, 0), dtype=float)
