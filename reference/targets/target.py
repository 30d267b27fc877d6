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
        """Return the target of one parameter, or of several independent ones."""

        def sample(n: int, rng: np.random.Generator) -> Floats:
            return np.column_stack([margin.ppf(rng.random(n)) for margin in marginals.values()])

        return cls(marginals, sample)

    def transformed(self, **increasing: Callable[[Floats], Floats]) -> Self:
        """Return the distribution with an increasing function applied to each named parameter."""
        marginals = dict(self.marginals)
        for name, function in increasing.items():
            margin = marginals[name]
            if isinstance(margin, Discrete):
                raise ValueError(f"{name} is discrete, and cannot be transformed.")
            marginals[name] = margin.transformed(function)

        def sample(n: int, rng: np.random.Generator) -> Floats:
            columns = zip(marginals, self.sample(n, rng).T, strict=True)
            return np.column_stack([increasing.get(name, np.asarray)(x) for name, x in columns])

        return type(self)(marginals, sample)
