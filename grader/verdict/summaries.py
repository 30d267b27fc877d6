"""Judging a number or an interval that was computed from draws.

It is right when it is the exact value, or when it is the stated summary of right draws and agrees
with the reference within their Monte Carlo error.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from grader.answers.values import Floats
from grader.verdict import estimators, tolerance
from grader.verdict.answer import Answer
from grader.verdict.results import Statistic, SummaryVerdict, Verdict
from grader.verdict.slips import slip
from grader.verdict.target import Target

# In standard errors.
_FROM_REFERENCE = 5.0
_FROM_OWN = 2.0  # a subset of the draws that we did not think of, or a smoothed estimate
_FROM_OWN_OR_CONFUSED = 3.0
_FROM_MISTAKE = 3.5

_ABSURD = 1e150  # larger numbers overflow, and count as infinite
_LEVELS = (0.9, 0.94, 0.89, 0.95, 0.99, 0.975, 0.98, 0.8, 0.68, 0.5)

Mistakes = Mapping[str, Callable[[], Target | Floats]]


def judge_summary(
    given: Floats,
    statistic: Statistic,
    parameter: int,
    target: Target,
    draws: Verdict | None,
    *,
    closed_form: bool = False,
    mistakes: Mistakes | None = None,
) -> SummaryVerdict:
    """`closed_form` lets the exact value pass without draws. `mistakes` are built lazily."""
    given = np.sort(np.asarray(given, dtype=float).ravel())
    given = np.where(np.abs(given) > _ABSURD, np.inf, given)
    measured = draws if draws is not None and draws.parameters else None
    answer = Answer(given, statistic, parameter, target.margins[parameter], measured)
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
        # A slip fits to the last digit, so it outranks a listed mistake that is merely near.
        return replace(verdict, mistake=slip(answer) or verdict.mistake)
    return verdict


def _of_something_else(
    answer: Answer, verdict: SummaryVerdict, mistakes: Mistakes
) -> SummaryVerdict:
    """For an answer that is neither exact nor the stated summary of the draws as handed in."""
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


def _evidence(answer: Answer, draws: Verdict | None) -> SummaryVerdict:
    """A fail, with the numbers that any verdict shows."""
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


def _of_draws(answer: Answer, verdict: SummaryVerdict, ess: float) -> SummaryVerdict:
    """The verdict on the stated summary of the student's draws, which is as good as they are."""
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


def _is_a_single_draw(answer: Answer) -> bool:
    """Counting continuous draws makes the first, the smallest or a repeated one the mode."""
    margin = answer.margin
    if answer.statistic.kind != "mode" or answer.draws is None or margin.discrete:
        return False
    x = answer.subsets[0]
    if answer.slack[0] > 0.005 * margin.scale or len(np.unique(x)) < len(x) / 20:
        return False
    firsts = [answer.draws.given[0][0], answer.draws.chains[0][0]]
    picks = [x[0], estimators.commonest(x), *(row[answer.parameter] for row in firsts)]
    return bool(np.min(np.abs(np.array(picks) - answer.given[0])) <= answer.slack[0])


def _confusions(answer: Answer) -> Iterator[tuple[str, Answer]]:
    """Other questions to which this may be the answer."""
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


def _can_tell(answer: Answer, other: Statistic) -> bool:
    """Whether the two summaries differ by more than the draws' noise, as in a skewed posterior."""
    margin = answer.margin
    gap = np.abs(estimators.exact(other, margin) - estimators.exact(answer.statistic, margin))
    noise = tolerance.error(answer.statistic, margin, answer.ess)
    return bool(np.any(gap > np.maximum(noise, 0.05 * margin.scale)))


def _listed(answer: Answer, mistakes: Mistakes) -> str | None:
    for mistake, build in mistakes.items():
        wrong = build()
        if not isinstance(wrong, Target):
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
