"""The distribution that draws should follow, as tables of plain numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.arrays import Floats
from grader.errors import GraderError

# A discrete value still counts as itself after single precision or a trip through a text file.
_SAME_VALUE = 1e-6
_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Margin:
    """A CDF that is linear between its knots or, if discrete, steps at them."""

    knots: Floats
    cumulative: Floats
    heights: Floats
    """The density at each knot or, if discrete, its probability."""
    discrete: bool
    mean: float
    sd: float
    mode: float
    lower: float = -np.inf
    upper: float = np.inf
    """The ends of the support; infinite where they are not known."""
    ess: float = np.inf
    """The effective number of reference draws behind the table; infinite if it is exact."""

    def cdf(self, x: ArrayLike) -> Floats:
        """Return P(X ≤ x)."""
        x = np.asarray(x, dtype=float)
        if self.discrete:
            return self._steps(x + self._slack)
        return np.asarray(np.interp(x, self.knots, self.cumulative, left=0.0, right=1.0))

    def below(self, x: ArrayLike) -> Floats:
        """Return P(X < x)."""
        x = np.asarray(x, dtype=float)
        return self._steps(x - self._slack) if self.discrete else self.cdf(np.nextafter(x, -np.inf))

    def ppf(self, q: ArrayLike) -> Floats:
        """Return the smallest value at which the CDF reaches `q`."""
        q = np.asarray(q, dtype=float)
        if self.discrete:
            return np.asarray(self.knots[np.searchsorted(self.cumulative[:-1], q - 1e-12)])
        return np.asarray(np.interp(q, self.cumulative, self.knots))

    def density(self, x: ArrayLike) -> Floats:
        """Return the density at `x` or, if discrete, its probability."""
        if self.discrete:
            return self.cdf(x) - self.below(x)
        x = np.asarray(x, dtype=float)
        return np.asarray(np.interp(x, self.knots, self.heights, left=0.0, right=0.0))

    def hpd(self, level: float = 0.95) -> Floats:
        """Return the ends of the shortest interval that holds `level` of the mass."""
        if self.discrete:
            tails = self.cumulative - self.heights
            starts = self.knots[tails <= 1 - level + 1e-12]
            ends = self.ppf(tails[: len(starts)] + level)
            # Of several equally short intervals, the fullest.
            best = np.lexsort((self.below(starts) - self.cdf(ends), ends - starts))[0]
        else:
            tails = np.linspace(0, 1 - level, 2001)
            starts, ends = self.ppf(tails), self.ppf(tails + level)
            best = np.argmin(ends - starts)
        return np.array([starts[best], ends[best]])

    @cached_property
    def scale(self) -> float:
        """A standard deviation that heavy tails do not inflate."""
        low, high = self.ppf([0.1587, 0.8413])
        return float(high - low) / 2 or self.sd

    @cached_property
    def has_atoms(self) -> bool:
        """Whether any single value holds mass worth counting."""
        return bool(np.max(self.cumulative - self.below(self.knots)) > 1e-6)

    @cached_property
    def _slack(self) -> float:
        gap = np.diff(self.knots).min(initial=1.0)
        return float(min(gap / 100, _SAME_VALUE * max(np.abs(self.knots).max(), gap)))

    def _steps(self, x: Floats) -> Floats:
        reached = np.searchsorted(self.knots, x, side="right")
        return np.where(reached > 0, self.cumulative[reached - 1], 0.0)


@dataclass(frozen=True, eq=False, repr=False)
class TargetTable:
    """Make one with `as_target`."""

    names: tuple[str, ...]
    margins: tuple[Margin, ...]
    draws: Floats = field(default_factory=lambda: np.empty((0, 1)))
    """(n, parameters) joint draws, which carry the dependence. Empty for one parameter."""
    draws_ess: float = np.inf
    labelled: bool = True
    """False where we made the names up, so that columns are matched by position."""

    def __repr__(self) -> str:
        return f"Target({', '.join(self.names)})"

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return what `numpy.savez` can store without pickling."""
        parts: dict[str, Any] = {
            "format": _FORMAT,
            "names": self.names,
            "draws": self.draws,
            "draws_ess": self.draws_ess,
            "labelled": self.labelled,
        }
        for index, margin in enumerate(self.margins):
            parts |= {f"{index}.{part.name}": getattr(margin, part.name) for part in fields(Margin)}
        return {key: np.asarray(value) for key, value in parts.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> TargetTable:
        if arrays["format"] > _FORMAT:
            raise GraderError("This target was saved by a newer release. Upgrade posterior-grader.")

        def read(key: str) -> Any:
            array = arrays[key]
            return array if array.ndim else array.item()

        names = tuple(str(name) for name in arrays["names"])
        margins = tuple(
            Margin(**{part.name: read(f"{index}.{part.name}") for part in fields(Margin)})
            for index in range(len(names))
        )
        return cls(names, margins, read("draws"), read("draws_ess"), read("labelled"))


def ks_distance(a: TargetTable | Margin, b: TargetTable | Margin) -> float:
    """Return the largest gap between two CDFs, over all parameters."""
    firsts, seconds = (x.margins if isinstance(x, TargetTable) else (x,) for x in (a, b))
    gaps = []
    for first, second in zip(firsts, seconds, strict=True):
        x = np.concatenate([first.knots, second.knots])
        gaps += [first.cdf(x) - second.cdf(x), first.below(x) - second.below(x)]
    return float(np.abs(np.concatenate(gaps)).max())
