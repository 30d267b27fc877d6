"""Axes, paths and the plot that holds them.

Marks are drawn on a square of `SIZE` units that the page stretches to any shape. Text stays
outside it, so that it keeps its size on a phone.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.arrays import Floats
from grader.i18n import Message

SIZE = 1000
_LARGEST = 1e300  # Differences of values below this cannot overflow.

Role = Literal[
    "yours", "yours-area", "yours-dots", "yours-bar", "trace", "cloud", "own-bar",
    "reference", "band", "guide", "shared", "pass", "fail", "inconclusive",
]  # fmt: skip


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    whole: bool = False
    """Ticks fall on whole numbers only."""

    @classmethod
    def around(cls, *values: ArrayLike, margin: float = 0.05, whole: bool = False) -> "Axis":
        """Return an axis of some width that holds all the finite values."""
        joined = np.concatenate([np.ravel(part) for part in values])
        finite = joined[np.abs(joined) < _LARGEST]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if high - low <= max(1e-9 * abs(high), 1 / _LARGEST):
            room = abs(high) / 10 if abs(high) > 1e-200 else 1.0
        else:
            room = margin * (high - low)
        return cls(low - room, high + room, whole)

    def place(self, values: ArrayLike) -> Floats:
        """Return positions on the square. What lies far outside is drawn just outside."""
        width = self.high - self.low
        near = np.minimum(np.maximum(values, self.low - width), self.high + width)
        return np.asarray((near - self.low) * (SIZE / width), dtype=float)

    def ticks(self, most: int) -> list[float]:
        """Return round values along the axis."""
        width = self.high - self.low
        power = 10.0 ** math.floor(math.log10(width / most))
        step = next(power * n for n in (1, 2, 5, 10, 20) if width / (power * n) <= most)
        step = max(step, 1.0) if self.whole else step
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [n * step for n in range(first, last + 1)]


def from_zero(top: float) -> Axis:
    """Return an axis for heights, with a little room above the tallest."""
    return Axis(0.0, 1.06 * top if 1 / _LARGEST < top < _LARGEST else 1.0)


@dataclass(frozen=True)
class Frame:
    """Two axes, which turn data into SVG paths."""

    x: Axis
    y: Axis

    def line(self, x: ArrayLike, y: ArrayLike) -> str:
        points = self._points(x, y)
        points[1:] -= points[:-1].copy()
        return _path("M%d %dl" + "%d %d " * (len(points) - 1), points) if len(points) > 1 else ""

    def dots(self, x: ArrayLike, y: ArrayLike) -> str:
        """Return strokes of no length, whose caps stay round however the square is stretched."""
        points = self._points(x, y)
        return _path("M%d %dh0" * len(points), points)

    def segments(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> str:
        points = self._points(x0, y0, x1, y1)
        return _path("M%d %dL%d %d" * len(points), points)

    def bars(self, edges: Floats, heights: Floats) -> str:
        """Return the outline of a histogram."""
        return self.line(np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]]))

    def box(self, left: float, right: float, bottom: float, top: float) -> str:
        return self.line([left, right, right, left, left], [bottom, bottom, top, top, bottom])

    def levels(self, *heights: float) -> str:
        """Return lines right across the plot."""
        return self.segments(self.x.low, heights, self.x.high, heights)

    def _points(self, *coordinates: ArrayLike) -> NDArray[np.int64]:
        """Return rows of x, y, x, y... on the square, without the rows that hold a NaN."""
        placed = np.empty((np.broadcast(*coordinates).size, len(coordinates)))
        for column, values in enumerate(coordinates):
            placed[:, column] = SIZE - self.y.place(values) if column % 2 else self.x.place(values)
        return np.asarray(placed[~np.isnan(placed.sum(axis=1))].round(), dtype=np.int64)


def _path(pattern: str, points: NDArray[np.int64]) -> str:
    return pattern % tuple(points.ravel().tolist())


@dataclass(frozen=True)
class PlotMark:
    role: Role
    """Its CSS class. Roles differ in shape or dash as well as in colour."""
    path: str
    label: Message | None = None
    """Its entry in the legend."""
    name: str = ""
    """Shown when the pointer rests on it."""


@dataclass(frozen=True)
class Plot:
    title: Message
    description: Message | None
    """How to read it. Of several plots of one kind, only the first says so."""
    frame: Frame
    marks: tuple[PlotMark, ...]
    x_label: Message | str = ""
    x_ticks: tuple[float, ...] | None = None
    """In place of round values."""
    y_ticks: bool = True
    shape: Literal["normal", "wide", "strip", "square"] = "normal"

    @property
    def legend(self) -> dict[Role, Message]:
        return {mark.role: mark.label for mark in self.marks if mark.label and mark.path}
