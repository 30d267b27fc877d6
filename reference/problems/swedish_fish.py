"""Rasmus Bååth's Swedish Fish: a sign-up rate by ABC, and what it predicts for a new campaign."""

from dataclasses import dataclass

import numpy as np

from reference.arrays import Floats
from reference.problems import beta_binomial
from reference.problems.beta_binomial import UNIFORM, Beta
from reference.samplers import rejection_abc
from reference.targets import families
from reference.targets.target import Target


@dataclass(frozen=True)
class Pilot:
    signups: int = 6
    invited: int = 16
    prior: Beta = UNIFORM

    @property
    def rate(self) -> Beta:
        return beta_binomial.posterior(self.signups, self.invited, self.prior)


def posterior(pilot: Pilot) -> Target:
    return pilot.rate.target("rate")


def chance_above(pilot: Pilot, rival: float = 0.2) -> float:
    return 1 - float(posterior(pilot).marginals["rate"].cdf(rival))


def predictive(pilot: Pilot, people: int = 100) -> Target:
    """Return a binomial averaged over the posterior of the rate."""
    return Target.of(signups=families.beta_binomial(people, *pilot.rate))


def sample_abc(pilot: Pilot, n: int, rng: np.random.Generator) -> Floats:
    return rejection_abc(
        lambda size: rng.beta(*pilot.prior, size),
        lambda rates: rng.binomial(pilot.invited, rates) == pilot.signups,
        n,
    )


def sample_predictive(rates: Floats, rng: np.random.Generator, people: int = 100) -> Floats:
    """Return one campaign for each draw of the rate, so that its uncertainty carries through."""
    return rng.binomial(people, rates).astype(float)
