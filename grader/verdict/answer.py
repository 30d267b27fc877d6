"""A summary that was handed in, and the things that it may be a summary of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.answers.values import Floats
from grader.verdict import estimators, tabulate, tolerance
from grader.verdict.ess import average
from grader.verdict.margin import Margin
from grader.verdict.results import Statistic, Verdict


@dataclass(frozen=True, eq=False)
class Answer:
    given: Floats
    statistic: Statistic
    parameter: int
    margin: Margin
    draws: Verdict | None
    """None also where they could not be measured."""

    @cached_property
    def slack(self) -> Floats:
        return tolerance.rounding(self.given, self.statistic, self.margin)

    @cached_property
    def subsets(self) -> list[Floats]:
        return (
            list(estimators.usual_subsets(self.draws, self.parameter))
            if self.draws is not None
            else []
        )

    @cached_property
    def own(self) -> Floats | None:
        if not self.subsets:
            return None
        return estimators.estimate(self.statistic, self.subsets[0], self.margin.discrete)

    @cached_property
    def ess(self) -> float:
        """Of this very summary, since a chain can be slower in a tail than in the bulk."""
        if self.draws is None or self.own is None:
            return np.inf
        ess = self.draws.parameters[self.parameter].ess
        if self.draws.order != "kept" or self.statistic.kind == "mode":
            return ess
        x = np.concatenate([chain[:, self.parameter] for chain in self.draws.chains])
        if self.statistic.kind == "mean":
            rows = x[None] / (x.std() or 1.0)
        else:
            cuts = self.own if self.statistic.above is None else [self.statistic.above]
            rows = np.array([x <= cut for cut in cuts], dtype=float)
        return min(ess, float(average(rows).ess.min()))

    def is_exact(self) -> bool:
        return tolerance.is_exact(self.given, self.slack, self.statistic, self.margin)

    def is_own(self) -> bool:
        return any(self._estimates(x) for x in self.subsets)

    def other_subset(self) -> int:
        """The size of another subset of the draws of which this is the summary, or 0."""
        if self.draws is None or self.statistic.kind == "mode":
            return 0
        subsets = estimators.other_subsets(self.draws, self.parameter)
        asked = (self.given, self.slack, self.statistic)
        likely = (x for x in subsets if estimators.may_be_estimate(*asked, x))
        return next((len(x) for x in likely if self._estimates(np.sort(x))), 0)

    @cached_property
    def from_own(self) -> float:
        if not self.subsets:
            return np.inf
        own = tabulate.from_draws(self.subsets[0])
        return tolerance.departure(self.given, self.slack, self.statistic, own, self.ess)

    def from_margin(self, margin: Margin, ess: float) -> float:
        return tolerance.departure(self.given, self.slack, self.statistic, margin, ess)

    def _estimates(self, x: Floats) -> bool:
        if self.statistic.kind == "mode" and self.margin.discrete:
            return bool(np.sum(x == self.given[0]) == np.sum(x == estimators.commonest(x)))
        return estimators.is_estimate(self.given, self.slack, self.statistic, x)
