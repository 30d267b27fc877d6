"""Judging a number or an interval that was computed from draws.

It is right when it is the exact value, or when it is the stated summary of right draws and agrees
with the reference within their Monte Carlo error.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from grader.arrays import Floats
from grader.verdict import estimators, tabulate, tolerance
from grader.verdict.ess import average
from grader.verdict.results import Statistic, SummaryVerdict, Verdict
from grader.verdict.target import Margin, TargetTable

# In standard errors.
_FROM_REFERENCE = 5.0
_FROM_OWN = 2.0  # a subset of the draws that we did not think of, or a smoothed estimate
_FROM_OWN_OR_CONFUSED = 3.0
_FROM_MISTAKE = 3.5

_ABSURD = 1e150  # larger numbers overflow, and count as infinite
_LEVELS = (0.9, 0.94, 0.89, 0.95, 0.99, 0.975, 0.98, 0.8, 0.68, 0.5)

MistakenSummaries = Mapping[str, Callable[[], TargetTable | Floats]]


@dataclass(frozen=True, eq=False)
class GivenSummary:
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
        """The effective size of this very summary: a chain can be slower in a tail."""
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
        """Return the size of another subset of the draws of which this is the summary, or 0."""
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


def judge_summary(
    given: Floats,
    statistic: Statistic,
    parameter: int,
    target: TargetTable,
    draws: Verdict | None,
    *,
    closed_form: bool = False,
    mistakes: MistakenSummaries | None = None,
) -> SummaryVerdict:
    """Return the verdict on a summary. With `closed_form` the exact value needs no draws."""
    given = np.sort(np.asarray(given, dtype=float).ravel())
    given = np.where(np.abs(given) > _ABSURD, np.inf, given)
    measured = draws if draws is not None and draws.parameters else None
    answer = GivenSummary(given, statistic, parameter, target.margins[parameter], measured)
    verdict = _evidence(answer, draws)
    if not np.isfinite(given).all():
        return verdict
    exact, own = answer.is_exact(), answer.is_own()
    wrong_draws = draws is not None and draws.status == "fail"
    # A wrong chain's summary can round to the exact value by luck.
    if exact and (closed_form or (measured is not None and not (own and wrong_draws))):
        return replace(verdict, status="pass", source="draws" if own else "exact")
    if exact and not own:
        return replace(verdict, source="exact")
    if _is_a_single_draw(answer):
        return replace(verdict, mistake="mode-of-continuous-draws")
    if own:
        verdict = _of_draws(answer, verdict, answer.ess)
    else:
        verdict = _of_something_else(answer, verdict, mistakes or {})
    if verdict.status == "fail" and not verdict.instead and not verdict.follows_through:
        # A miscalculation fits to the last digit, so it outranks a mistake that is merely near.
        return replace(verdict, mistake=_miscalculation(answer) or verdict.mistake)
    return verdict


def _of_something_else(
    answer: GivenSummary, verdict: SummaryVerdict, mistakes: MistakenSummaries
) -> SummaryVerdict:
    """Return the verdict on what is neither exact nor the stated summary of all the draws."""
    confusions = (pair for pair in _confusions(answer) if pair[1].is_exact() or pair[1].is_own())
    confusion = next(confusions, None)
    # Rounded or whole numbers can fit both a confusion and a subset. If close, the subset wins.
    if answer.from_own <= (_FROM_OWN_OR_CONFUSED if confusion else 25) and (
        size := answer.other_subset()
    ):
        return _of_draws(answer, verdict, 1 / (2 / answer.ess + 1 / size))
    if confusion:
        mistake, other = confusion
        instead = other.statistic if other.statistic != answer.statistic else None
        return replace(verdict, mistake=mistake, instead=instead)
    if listed := _listed(answer, mistakes):
        return replace(verdict, mistake=listed)
    departure = answer.from_own
    if answer.statistic.kind == "mode" and answer.subsets:  # the draws' own mode is itself noisy
        departure = min(departure, answer.from_margin(answer.margin, answer.ess))
    return _of_draws(answer, verdict, answer.ess / 2) if departure <= _FROM_OWN else verdict


def _evidence(answer: GivenSummary, draws: Verdict | None) -> SummaryVerdict:
    """Return a fail, with the numbers that any verdict shows."""
    statistic, margin, given = answer.statistic, answer.margin, answer.given
    expected = estimators.exact(statistic, margin)
    error = tolerance.error(statistic, margin, answer.ess)
    overlap = None
    if statistic.is_interval and np.isfinite(given).all():
        cell = float(np.diff(margin.knots).min(initial=1)) if margin.discrete else 0.0
        shared = min(given[1], expected[1]) - max(given[0], expected[0]) + cell
        whole = max(given[1], expected[1]) - min(given[0], expected[0]) + cell
        overlap = max(0.0, float(shared / whole))
    scale = tolerance.unit(statistic, margin)
    digits = max(0, int(np.ceil(-np.log10(np.clip(error.min(), scale / 300, scale / 10)))))
    if np.all(expected == np.round(expected)) and np.all(given == np.round(given)):
        digits = 0
    return SummaryVerdict(
        "fail", statistic, given, expected, answer.own, error, digits, overlap=overlap, draws=draws
    )


def _of_draws(answer: GivenSummary, verdict: SummaryVerdict, ess: float) -> SummaryVerdict:
    """Return the verdict on the stated summary of the draws, which is as good as they are."""
    draws = answer.draws
    if draws is None:
        return verdict
    verdict = replace(verdict, source="draws")
    if draws.status == "fail":
        return replace(verdict, mistake=draws.mistake, follows_through=True)
    if draws.status == "inconclusive":
        return replace(verdict, status="inconclusive")
    # The errors that the draws' own rule calls harmless are harmless here, however long the chain.
    limit = _FROM_REFERENCE * (1.5 if answer.statistic.kind == "mode" else 1)
    agrees = answer.from_margin(answer.margin, min(ess, 5000)) <= limit
    return replace(verdict, status="pass") if agrees else verdict


def _is_a_single_draw(answer: GivenSummary) -> bool:
    """Return whether a mode is the first, least or commonest draw, as counting makes it."""
    margin = answer.margin
    if answer.statistic.kind != "mode" or answer.draws is None or margin.discrete:
        return False
    x = answer.subsets[0]
    if answer.slack[0] > 0.005 * margin.scale or len(np.unique(x)) < len(x) / 20:
        return False
    firsts = [answer.draws.given[0][0], answer.draws.chains[0][0]]
    picks = [x[0], estimators.commonest(x), *(row[answer.parameter] for row in firsts)]
    return bool(np.min(np.abs(np.array(picks) - answer.given[0])) <= answer.slack[0])


def _confusions(answer: GivenSummary) -> Iterator[tuple[str, GivenSummary]]:
    """Yield the other questions to which this may be the answer, each with its mistake."""
    statistic, margin = answer.statistic, answer.margin
    if 0 <= margin.knots[0] + 1e-9 <= margin.knots[-1] <= 1.01 or statistic.kind == "probability":
        yield "percent-for-fraction", replace(answer, given=answer.given / 100)
    others: list[tuple[str, Statistic]] = []
    if statistic.is_interval:
        swapped = replace(statistic, kind="hpd" if statistic.kind == "interval" else "interval")
        mistake = "hpd-for-central" if swapped.kind == "hpd" else "central-for-hpd"
        others += [(mistake, swapped)] if _can_tell(answer, swapped) else []
        for level in (level for level in _LEVELS if level != statistic.level):
            others += [("wrong-level", replace(s, level=level)) for s in (statistic, swapped)]
    elif statistic.kind != "probability":
        centres = [Statistic("mean"), Statistic("median")]
        others += [("wrong-summary", other) for other in centres if _can_tell(answer, other)]
    for mistake, other in others:
        yield mistake, replace(answer, statistic=other)
    if statistic.kind == "probability":
        yield "opposite-probability", replace(answer, given=1 - answer.given)


def _can_tell(answer: GivenSummary, other: Statistic) -> bool:
    """Return whether the two summaries differ by more than the draws' noise."""
    margin = answer.margin
    gap = np.abs(estimators.exact(other, margin) - estimators.exact(answer.statistic, margin))
    noise = tolerance.error(answer.statistic, margin, answer.ess)
    return bool(np.any(gap > np.maximum(noise, 0.05 * margin.scale)))


def _listed(answer: GivenSummary, mistakes: MistakenSummaries) -> str | None:
    for mistake, build in mistakes.items():
        wrong = build()
        if not isinstance(wrong, TargetTable):
            if np.all(np.abs(answer.given - np.sort(np.ravel(wrong))) <= answer.slack):
                return mistake
            continue
        margin = wrong.margins[answer.parameter if len(wrong.margins) > 1 else 0]
        # The answer may come from draws that we never saw, so it must be far from right.
        ess = min(answer.ess, 2000)
        if answer.from_margin(answer.margin, ess) <= _FROM_REFERENCE:
            continue
        # The Monte Carlo error of a far wider target would take in single numbers by chance.
        telling = answer.statistic.is_interval or margin.scale <= 2 * answer.margin.scale
        near = telling and answer.from_margin(margin, ess) <= _FROM_MISTAKE
        if near or replace(answer, margin=margin).is_exact():
            return mistake
    return None


def _miscalculation(answer: GivenSummary) -> str | None:
    """Return the calculation on the student's own draws that gives this answer, if one does."""
    if not answer.subsets:
        return None
    kept, *with_burn_in = answer.subsets
    asked = (answer.given, answer.slack, answer.statistic)
    if not estimators.is_estimate(*asked, kept) and any(
        estimators.is_estimate(*asked, x) for x in with_burn_in
    ):
        return "burn-in-left-in"
    return next(filter(None, (_formula(answer, x) for x in answer.subsets)), None)


def _formula(answer: GivenSummary, x: Floats) -> str | None:
    def gives(value: Floats, room: float = 0.0) -> bool:
        return bool(np.all(np.abs(answer.given - value) <= answer.slack + room))

    levels = estimators.levels(answer.statistic)
    if answer.statistic.kind in ("median", "interval") and gives(np.quantile(x, levels / 100)):
        return "fraction-for-percentile"
    if not answer.statistic.is_interval:
        return None
    if answer.statistic.kind == "hpd" and x[0] > 0:
        of_logs = np.exp(estimators.estimate(answer.statistic, np.log(x), discrete=False))
        if gives(of_logs, 0.02 * x.std()):  # Conventions differ by a draw or so at each end.
            return "hpd-on-log-scale"
    for mistake, sd in (
        ("normal-approximation", x.std()),
        ("interval-of-the-mean", x.std() / np.sqrt(len(x))),
    ):
        if any(gives(x.mean() + z * sd, 1e-3 * sd) for z in (ndtri(levels), ndtri(levels).round())):
            return mistake
    return None
