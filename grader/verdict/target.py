"""The distribution that draws should follow, as plain numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.answers.values import Floats
from grader.errors import GraderError
from grader.verdict.margin import Margin

_FORMAT = 1


@dataclass(frozen=True, eq=False, repr=False)
class Target:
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
        """What `numpy.savez` can store without pickling."""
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
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Target:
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


def ks_distance(a: Target | Margin, b: Target | Margin) -> float:
    """The largest gap between two CDFs, over all parameters."""
    firsts, seconds = (x.margins if isinstance(x, Target) else (x,) for x in (a, b))
    gaps = []
    for first, second in zip(firsts, seconds, strict=True):
        x = np.concatenate([first.knots, second.knots])
        gaps += [first.cdf(x) - second.cdf(x), first.below(x) - second.below(x)]
    return float(np.abs(np.concatenate(gaps)).max())
