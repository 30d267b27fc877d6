"""A proportion under a beta prior, which the binomial likelihood turns into another beta."""

from typing import NamedTuple, Self

from reference.targets import families
from reference.targets.target import Target


class Beta(NamedTuple):
    a: float
    b: float

    @classmethod
    def from_moments(cls, mean: float, sd: float) -> Self:
        """Return the Beta with mean = a / (a + b) and sd² = mean (1 − mean) / (a + b + 1)."""
        if not 0 < sd**2 < mean * (1 - mean):
            raise ValueError(f"No beta distribution has mean {mean} and sd {sd}.")
        total = mean * (1 - mean) / sd**2 - 1
        return cls(mean * total, (1 - mean) * total)

    @property
    def mode(self) -> float:
        """The peak, for a and b above 1."""
        return (self.a - 1) / (self.a + self.b - 2)

    def target(self, name: str = "theta") -> Target:
        return Target.of(**{name: families.beta(self.a, self.b)})


UNIFORM = Beta(1, 1)


def posterior(successes: int, trials: int, prior: Beta = UNIFORM) -> Beta:
    return Beta(prior.a + successes, prior.b + trials - successes)
