"""What the rules decide, with their evidence as data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from grader.arrays import Floats
from grader.i18n import Message
from grader.verdict.target import TargetTable

Outcome: TypeAlias = Literal["pass", "fail", "inconclusive"]
Order: TypeAlias = Literal["kept", "ignored", "sorted", "shuffled", "repeated"]
"""What became of the sampling order. It is "ignored" where independent draws were asked for."""


@dataclass(frozen=True)
class ParameterEvidence:
    name: str
    status: Outcome
    distance: float
    """The Kolmogorov-Smirnov distance from the target's margin."""
    threshold: float
    """The distance above which these draws fail: the half-width of the ECDF's band. At most 1."""
    ess: float
    p_value: float
    """Of the most extreme of this parameter's tests, corrected for all the tests made."""
    shift: float
    """The draws' median less the target's, in the target's standard deviations."""
    spread: float
    """The draws' width over the target's."""


@dataclass(frozen=True)
class DependenceEvidence:
    status: Outcome
    pair: tuple[int, int]
    """The two parameters whose dependence is furthest from the target's."""
    correlation: float
    expected: float
    """That pair's correlation (of normal scores) in the draws, and in the target."""
    p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    status: Outcome
    target: TargetTable
    given: tuple[Floats, ...]
    """The (n, parameters) chains as handed in, burn-in and all; interleaved walkers set apart."""
    burn_in: int = 0
    """How many leading draws of each chain were left out."""
    parameters: tuple[ParameterEvidence, ...] = ()
    """Empty where the draws could not be measured: there were none, or NaN among them."""
    dependence: DependenceEvidence | None = None
    mistake: str | None = None
    acceptance_rate: float | None = None
    """The share of steps that moved, where repeats show it."""
    more_iterations: int | None = None
    """For `inconclusive`: about how many more draws, over all chains, would settle it."""
    step_factor: float | None = None
    """By how much to multiply a badly tuned proposal's step."""
    order: Order = "kept"
    walkers: int = 0
    """How many interleaved walkers were found in a flat array."""
    notes: tuple[Message, ...] = ()
    """What diagnosis saw, beyond the numbers above."""
    looks_independent: bool = False
    """A Markov chain was asked for, and these draws show no trace of one."""

    @property
    def chains(self) -> tuple[Floats, ...]:
        """The draws that were judged. They may hold NaN or infinities."""
        return tuple(chain[self.burn_in :] for chain in self.given if len(chain) > self.burn_in)

    @property
    def size(self) -> int:
        return sum(len(chain) for chain in self.chains)

    @property
    def ess(self) -> float:
        """The smallest effective sample size of any parameter."""
        return min((parameter.ess for parameter in self.parameters), default=0.0)

    @property
    def distance(self) -> float:
        """The largest KS distance of any parameter."""
        return max((parameter.distance for parameter in self.parameters), default=np.nan)

    def __bool__(self) -> bool:
        """Return whether it passes, so that a bare `assert compare(...)` holds only if so."""
        return self.status == "pass"

    def __repr__(self) -> str:
        return (
            f"Verdict(status={self.status!r}, mistake={self.mistake!r}, draws={self.size}, "
            f"ess={self.ess:.0f}, distance={self.distance:.3f})"
        )


@dataclass(frozen=True)
class Statistic:
    kind: Literal["mean", "median", "mode", "interval", "hpd", "probability"]
    level: float = 0.95
    above: float | None = None

    @property
    def is_interval(self) -> bool:
        return self.kind in ("interval", "hpd")


@dataclass(frozen=True, eq=False)
class SummaryVerdict:
    status: Outcome
    statistic: Statistic
    given: Floats
    """One number, or an interval's two ends; so are `expected`, `own` and `error`."""
    expected: Floats
    own: Floats | None
    """The same summary of the student's draws."""
    error: Floats
    """The Monte Carlo standard error that those draws allow; 0 without draws."""
    digits: int
    """How many decimals are worth printing."""
    source: Literal["exact", "draws", "neither"] = "neither"
    """What the given value turned out to be."""
    overlap: float | None = None
    """For an interval: its intersection with the reference's, over their union."""
    mistake: str | None = None
    instead: Statistic | None = None
    """The summary that was handed in instead of the one asked for."""
    follows_through: bool = False
    """A right summary of wrong draws."""
    draws: Verdict | None = None
