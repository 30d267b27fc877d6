"""Mark and recapture: how many fish are in the lake?"""

from dataclasses import dataclass
from math import comb

import numpy as np

from reference.arrays import Floats
from reference.samplers import rejection_abc
from reference.targets.margins import Discrete
from reference.targets.target import Target

PRIOR = range(20, 401)  # the sizes of the population, all equally likely


@dataclass(frozen=True)
class Survey:
    marked: int = 7
    caught: int = 20
    recaptured: int = 3

    def likelihood(self, total: int) -> float:
        """Return the hypergeometric chance of the catch, in which no fish is caught twice."""
        unmarked, new = total - self.marked, self.caught - self.recaptured
        if unmarked < new:
            return 0.0
        return comb(self.marked, self.recaptured) * comb(unmarked, new) / comb(total, self.caught)

    def ratio_estimate(self) -> float:
        """Return the total at which the lake has the same share of marked fish as the catch."""
        return self.marked * self.caught / self.recaptured

    def maximum_likelihood(self) -> int:
        """Return the likeliest total. The likelihood grows up to the ratio estimate."""
        return self.marked * self.caught // self.recaptured


def probabilities(survey: Survey, prior: range = PRIOR) -> Floats:
    likelihoods: Floats = np.array([survey.likelihood(total) for total in prior])
    return likelihoods / float(likelihoods.sum())


def posterior(survey: Survey, prior: range = PRIOR) -> Target:
    return Target.of(T=Discrete(prior, probabilities(survey, prior)))


def sample_abc(survey: Survey, n: int, rng: np.random.Generator, prior: range = PRIOR) -> Floats:
    """Return ABC draws. The count must match exactly, so they are no approximation."""

    def recaptured(totals: Floats) -> Floats:
        unmarked = totals.astype(int) - survey.marked
        return np.asarray(rng.hypergeometric(survey.marked, unmarked, survey.caught))

    return rejection_abc(
        lambda size: rng.choice(np.array(prior, dtype=float), size),
        lambda totals: recaptured(totals) == survey.recaptured,
        n,
    )
