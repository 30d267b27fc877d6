"""Putting a verdict on a summary into words."""

from collections.abc import Iterator

import numpy as np

from grader.arrays import Floats
from grader.i18n import Message, say
from grader.verdict.mistakes import GENERIC_MISTAKES
from grader.verdict.results import Explanation, Statistic, SummaryVerdict


def explain_summary(verdict: SummaryVerdict) -> Explanation:
    generic = GENERIC_MISTAKES.get(verdict.mistake or "")
    return Explanation(
        tuple(_findings(verdict)),
        generic.hint if generic and not verdict.follows_through else None,
        say("The exact value is {value}.", value=_value(verdict.expected, verdict.digits)),
    )


def _findings(verdict: SummaryVerdict) -> Iterator[Message]:
    if not np.isfinite(verdict.given).all():
        yield say("This holds NaN or an infinity, where a number is needed.")
        return
    given = _value(verdict.given, verdict.digits)
    if verdict.status == "pass" and verdict.source == "exact":
        yield say("Your answer, {given}, agrees with the exact value.", given=given)
    elif verdict.status == "pass":
        yield say(
            "Your answer, {given}, agrees with your draws, and with the posterior within their "
            "Monte Carlo error.",
            given=given,
        )
    elif verdict.status == "inconclusive":
        yield say(
            "Your answer, {given}, agrees with your draws, but those are inconclusive. Settle "
            "the draws, and compute it again.",
            given=given,
        )
    else:
        yield _failure(verdict, given)
    if verdict.overlap is not None and verdict.source != "exact":
        yield say("Its overlap with the exact interval is {share:.0%}.", share=verdict.overlap)


def _failure(verdict: SummaryVerdict, given: Message) -> Message:
    if verdict.follows_through:
        return say(
            "Your answer, {given}, is rightly computed from your draws, but they do not follow "
            "the posterior.",
            given=given,
        )
    if verdict.instead:
        return say(
            "Your answer, {given}, is {found}; the question asks for {asked}.",
            given=given,
            found=_name(verdict.instead),
            asked=_name(verdict.statistic),
        )
    if verdict.own is None and not verdict.mistake:
        # The same words whether or not the value is right, which would give it away.
        return say(
            "Your answer, {given}, cannot be confirmed: it needs the draws that it summarises, "
            "and there are no usable ones.",
            given=given,
        )
    if verdict.mistake == "burn-in-left-in":
        return say(
            "Your answer, {given}, was computed from the whole chain, and its burn-in sways it.",
            given=given,
        )
    if verdict.source == "draws":
        return say(
            "Your answer, {given}, agrees with your draws, but is further from the posterior's "
            "value than their Monte Carlo error allows.",
            given=given,
        )
    if verdict.own is None or verdict.mistake:
        return say(
            "Your answer, {given}, is not {asked} of the posterior.",
            given=given,
            asked=_name(verdict.statistic),
        )
    return say(
        "Your answer, {given}, is neither the exact value nor {asked} of your draws.",
        given=given,
        asked=_name(verdict.statistic),
    )


def _name(statistic: Statistic) -> Message:
    percent = round(100 * statistic.level, 6)
    return {
        "mean": say("the mean"),
        "median": say("the median"),
        "mode": say("the mode"),
        "probability": say("the stated probability"),
        "interval": say("the central {percent:g}% interval", percent=percent),
        "hpd": say("the {percent:g}% highest-density interval", percent=percent),
    }[statistic.kind]


def _value(numbers: Floats, digits: int) -> Message:
    if len(numbers) == 1:
        return say("{value:.{digits}f}", value=float(numbers[0]), digits=digits)
    low, high = map(float, numbers)
    return say("{low:.{digits}f} to {high:.{digits}f}", low=low, high=high, digits=digits)
