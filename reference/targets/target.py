"""A distribution of named parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from reference.arrays import Floats
from reference.targets.margins import Continuous, Discrete

Margin = Continuous | Discrete


@dataclass(frozen=True)
class Target:
    """Each parameter's distribution, in order, and `sample(n, rng)` for n independent rows."""

    marginals: dict[str, Margin]
    sample: Callable[[int, np.random.Generator], Floats]

    @classmethod
    def of(cls, **marginals: Margin) -> Self:
        """One parameter, or several independent ones."""

        def sample(n: int, rng: np.random.Generator) -> Floats:
            return np.column_stack([margin.ppf(rng.random(n)) for margin in marginals.values()])

        return cls(marginals, sample)
