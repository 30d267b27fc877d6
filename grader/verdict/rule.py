"""The rule. Draws fail if they show an error, and pass only if they also rule one out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from grader.arrays import Floats
from grader.verdict import defects
from grader.verdict.dependence import Joint
from grader.verdict.ess import Averages
from grader.verdict.measure import Column, Measures, measure
from grader.verdict.results import DependenceEvidence, Outcome, ParameterEvidence
from grader.verdict.target import Margin, TargetTable

ALPHA = 0.001
"""The chance of failing right draws, shared among all the tests."""
HARMLESS_MEAN = 0.025
HARMLESS_DISTANCE = 0.01
"""Errors up to these never fail, however long the chain."""

LEAST_ESS = 400
LARGEST_DISTANCE = 0.05
LARGEST_MEANS = np.array([0.125, 0.2, 0.2])
"""Of location, spread and skew. A pass bounds each error below these, with 90% confidence."""
LARGEST_LINEAR = 0.2
LARGEST_CURVED = 0.3
_CONFIDENCE = 1.28
_CLOSE_DISTANCE = 0.025
_HARMLESS_BUMP = 0.005
_BUMP_BY_CHANCE = 33  # χ² with 11 degrees of freedom exceeds this once in 2,000 times

# How a joint target's ALPHA is shared.
_MARGINS, _LINEAR, _CURVED = 0.5, 0.35, 0.15


@dataclass(frozen=True)
class Ruling:
    status: Outcome
    parameters: tuple[ParameterEvidence, ...]
    dependence: DependenceEvidence | None
    misfit: float
    """The largest departure of any feature, in standard errors, with nothing forgiven."""


@dataclass(frozen=True)
class _Sizes:
    """How a feature's estimated effective size counts, for each of the two decisions."""

    measures: Measures
    target_ess: float
    unseen: float

    def to_pass(self, ess: Floats) -> Floats:
        return self._with_target(self.own(ess))

    def to_fail(self, ess: Floats) -> Floats:
        caps = self.measures.caps
        return self._with_target(np.minimum(ess / caps.copies / self.unseen, caps.to_fail))

    def own(self, ess: Floats) -> Floats:
        return np.minimum(ess / self.measures.caps.copies, self.measures.caps.to_pass)

    def freedom(self) -> float:
        """Return the degrees of freedom by which Student's t allows for the error in the ESS."""
        least = min(column.ess for column in self.measures.columns) / self.measures.caps.copies
        if not self.measures.in_sequence:
            return max(1.0, min(least, self.measures.caps.to_fail) / 3)
        return max(1.0, least / 10)

    def _with_target(self, ess: Floats) -> Floats:
        return 1 / (1 / ess + 1 / self.target_ess)


def decide(measures: Measures, target: TargetTable) -> Ruling:
    share = (_MARGINS if measures.joint else 1) / (4 * len(target.margins))
    rulings = [
        _margin(name, column, margin, _Sizes(measures, margin.ess, column.unseen), share)
        for name, column, margin in zip(target.names, measures.columns, target.margins, strict=True)
    ]
    parameters = tuple(evidence for evidence, _ in rulings)
    statuses = {evidence.status for evidence in parameters}
    misfit = max(misfit for _, misfit in rulings)
    dependence = None
    if measures.joint:
        sizes = _Sizes(measures, target.draws_ess, 1.0)
        dependence = _dependence(measures.joint, sizes)
        statuses.add(dependence.status)
    status = _outcome("fail" in statuses, statuses == {"pass"})
    return Ruling(status, parameters, dependence, misfit)


def _margin(
    name: str, column: Column, margin: Margin, sizes: _Sizes, share: float
) -> tuple[ParameterEvidence, float]:
    averages, distance, freedom = column.averages, column.tally.distance(), sizes.freedom()
    level = ALPHA * share
    # The Dvoretzky-Kiefer-Wolfowitz band, as so many standard errors.
    band = np.sqrt(np.log(2 / level) / (2 * sizes.to_fail(np.array(column.ess))))
    error = float(band / -ndtri(level / 2))
    threshold = HARMLESS_DISTANCE - error * stdtrit(freedom, level / 2)
    # Features that are off while the CDF is close point to a far tail. Chains visit those in rare,
    # long stays, which no effective size shows until one has happened.
    doubt = 2 if distance < _CLOSE_DISTANCE else 1
    excess = max(_excess(averages, sizes).max() / doubt, (distance - HARMLESS_DISTANCE) / error)
    p_value = _p_value(excess, freedom, share)

    proven = (
        sizes.own(averages.ess)[0] >= LEAST_ESS
        and sizes.own(np.array(column.ess)) / column.unseen >= LEAST_ESS / 3
        and margin.ess >= LEAST_ESS
        and distance <= LARGEST_DISTANCE
        and column.tally.histogram_distance()
        <= _HARMLESS_BUMP + _BUMP_BY_CHANCE / sizes.to_pass(np.array(column.ess))
        and _is_plausible(averages, sizes, doubt)
        and (_upper_bounds(averages, sizes) <= LARGEST_MEANS).all()
    )
    status = _outcome(p_value < ALPHA, bool(proven))
    low, median, high = column.tally.values[column.tally.positions([0.1587, 0.5, 0.8413])]
    scale = margin.scale or 1.0
    ess = float(sizes.own(np.array(column.ess)))
    if status == "fail" and np.isinf(sizes.measures.caps.to_fail):
        ess = column.ess  # the unevenness that would have capped it is the error itself
    evidence = ParameterEvidence(
        name,
        status,
        distance,
        min(1.0, float(threshold)),
        ess,
        p_value,
        shift=float(median - margin.ppf(0.5)) / scale,
        spread=float(high - low) / 2 / scale,
    )
    misfit = np.abs(averages.mean) / _errors(averages, sizes.to_pass(averages.ess))
    return evidence, float(misfit.max())


def _dependence(joint: Joint, sizes: _Sizes) -> DependenceEvidence:
    linear = joint.linear
    shares = np.where(linear, _LINEAR / linear.sum(), _CURVED / (~linear).sum())
    excess = _excess(joint.averages, sizes)
    worst = [int(np.argmax(np.where(linear == kind, excess, -np.inf))) for kind in (True, False)]
    p_value = min(_p_value(excess[i], sizes.freedom(), shares[i]) for i in worst)
    limits = np.where(linear, LARGEST_LINEAR, LARGEST_CURVED)
    proven = (_upper_bounds(joint.averages, sizes) <= limits).all()
    # Whitening spreads one pair's error over others, so a plain correlation says best where it is.
    gaps = np.abs(joint.correlation - joint.expected)
    pair = np.unravel_index(gaps.argmax(), gaps.shape)
    if gaps.max() < 0.15:
        pair = tuple(joint.pairs[np.argmax(excess)])
    i, j = sorted(map(int, pair))
    return DependenceEvidence(
        _outcome(p_value < ALPHA, bool(proven)),
        (i, j),
        float(joint.correlation[i, j]),
        float(joint.expected[i, j]),
        p_value,
    )


def _errors(averages: Averages, ess: Floats) -> Floats:
    return np.sqrt(np.maximum(averages.variance, 1) / ess)


def _excess(averages: Averages, sizes: _Sizes) -> Floats:
    """Return how many standard errors each feature lies beyond a harmless error."""
    return (np.abs(averages.mean) - HARMLESS_MEAN) / _errors(averages, sizes.to_fail(averages.ess))


def _is_plausible(averages: Averages, sizes: _Sizes, doubt: float) -> bool:
    """Return whether the features fit the ESS of a pass, though doubt of it spared a fail."""
    errors = _errors(averages, sizes.to_pass(averages.ess))
    allowed = 3.5 * errors if sizes.measures.caps.suspect else HARMLESS_MEAN + 4 * doubt * errors
    return bool(np.all(np.abs(averages.mean) <= allowed))


def _upper_bounds(averages: Averages, sizes: _Sizes) -> Floats:
    return np.abs(averages.mean) + _CONFIDENCE * _errors(averages, sizes.to_pass(averages.ess))


def _p_value(excess: float, freedom: float, share: float) -> float:
    return min(1.0, float(2 * stdtr(freedom, -excess) / share))


def _outcome(refuted: bool, proven: bool) -> Outcome:
    return "fail" if refuted else "pass" if proven else "inconclusive"


@dataclass(frozen=True, eq=False)
class Comparison:
    chains: tuple[Floats, ...]
    """After the burn-in."""
    burn_in: int
    target: TargetTable
    independent: bool
    measures: Measures
    ruling: Ruling
    defect: defects.Defect | None

    @property
    def status(self) -> Outcome:
        return "fail" if self.defect else self.ruling.status

    @property
    def passes(self) -> bool:
        return self.status == "pass"

    @property
    def size(self) -> int:
        return self.measures.size

    @property
    def ess(self) -> float:
        return min(parameter.ess for parameter in self.ruling.parameters)

    def against(self, target: TargetTable) -> Comparison:
        return compare_with(self.chains, target, independent=self.independent)

    def mended(self, change: Callable[[Floats], Floats]) -> Comparison:
        return compare_with(
            list(map(change, self.chains)), self.target, independent=self.independent
        )

    def without(self, start: int) -> Comparison:
        return compare_with(self.chains, self.target, start, dropped=self.burn_in)


def compare_with(
    chains: Sequence[Floats],
    target: TargetTable,
    burn_in: int = 0,
    *,
    independent: bool = False,
    dropped: int = 0,
) -> Comparison:
    kept = tuple(chain[burn_in:] for chain in chains if len(chain) > burn_in)
    measures = measure(kept, target, independent=independent)
    return Comparison(
        kept,
        dropped + burn_in,
        target,
        independent,
        measures,
        decide(measures, target),
        defects.find(kept, measures, target, independent),
    )
