"""Wrong ways of summarising right draws. They only name a failure, and never decide one."""

import numpy as np
from scipy.special import ndtri

from grader.answers.values import Floats
from grader.verdict import estimators
from grader.verdict.answer import Answer


def slip(answer: Answer) -> str | None:
    """The calculation on the student's own draws that gives this answer, if one does."""
    if not answer.subsets:
        return None
    kept, *with_burn_in = answer.subsets
    asked = (answer.given, answer.slack, answer.statistic)
    if not estimators.is_estimate(*asked, kept) and any(
        estimators.is_estimate(*asked, x) for x in with_burn_in
    ):
        return "burn-in-left-in"
    return next(filter(None, (_formula(answer, x) for x in answer.subsets)), None)


def _formula(answer: Answer, x: Floats) -> str | None:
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
