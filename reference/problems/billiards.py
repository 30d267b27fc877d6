"""Bayes's billiard table: the chance that the player who is behind still wins."""

from dataclasses import dataclass
from math import comb

import numpy as np

from reference.arrays import Floats
from reference.samplers import rejection_abc
from reference.targets import families
from reference.targets.target import Target


@dataclass(frozen=True)
class Game:
    """A score, and a beta prior on p, Alice's chance of winning a point."""

    alice: int = 5
    bob: int = 3
    goal: int = 6
    prior: tuple[float, float] = (1, 1)

    @property
    def balls_left(self) -> int:
        """The most that can be played. Playing all, even once it is decided, changes no result."""
        return 2 * self.goal - 1 - self.alice - self.bob

    @property
    def alice_needs(self) -> int:
        return self.goal - self.alice

    @property
    def posterior_shape(self) -> tuple[float, float]:
        return self.prior[0] + self.alice, self.prior[1] + self.bob


def frequentist(game: Game) -> float:
    """Return Bob's chance if p is exactly its maximum-likelihood estimate."""
    p, n = game.alice / (game.alice + game.bob), game.balls_left
    return sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(game.alice_needs))


def bayesian(game: Game) -> float:
    """Return Bob's chance averaged over the posterior of p: Alice's points are beta-binomial."""
    points = families.beta_binomial(game.balls_left, *game.posterior_shape)
    return float(points.cdf(game.alice_needs - 1))


def posterior(game: Game) -> Target:
    return Target.of(p=families.beta(*game.posterior_shape))


def outcome(bobs_chance: float) -> Target:
    return Target.of(bob_wins=families.binomial(1, bobs_chance))


def simulate(game: Game, n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Return, for `n` games that reach the score, p and a 1 where Bob goes on to win."""
    p = rejection_abc(
        lambda size: rng.beta(*game.prior, size),
        lambda p: rng.binomial(game.alice + game.bob, p) == game.alice,
        n,
    )
    return p, (rng.binomial(game.balls_left, p) < game.alice_needs).astype(float)
