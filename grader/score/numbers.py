"""Judging numbers that have an exact value."""

from collections.abc import Iterator

import numpy as np

from grader.answers.numbers import read_numbers
from grader.answers.values import Value
from grader.arrays import Floats
from grader.assignment.assignment import Assignment
from grader.assignment.questions import NumberQuestion
from grader.i18n import Message, say
from grader.score.judgement import Judgement, NumberEvidence

ROUNDING_LIMIT = 0.02
"""The share of a value that rounding it may hide."""


def judge_numbers(
    name: str, question: NumberQuestion, value: Value, assignment: Assignment
) -> Judgement:
    accepted = assignment.key.numbers(name)
    given, reading = read_numbers(value, accepted[0].size, question.labels, name)
    reading += (
        say(
            "Allowed: a relative error of {percent:g}%, for optimisers that stop near the answer, "
            "or the exact value rounded to decimals that hide at most {rounding:g}% of it.",
            percent=100 * question.tolerance,
            rounding=100 * ROUNDING_LIMIT,
        ),
    )
    expected = next((e for e in accepted if _agree(given, e, question).all()), accepted[0])
    right = _agree(given, expected, question)
    mistakes = () if right.all() else _mistakes(name, question, given, assignment)
    return Judgement(
        "pass" if right.all() else "fail",
        (_finding(given, right),),
        mistake=next(iter(mistakes), None),
        reference=say("The exact value is `{value}`.", value=_shown(expected)),
        reading=reading,
        evidence=NumberEvidence(given, expected, question.labels),
    )


def within(given: Floats, expected: Floats, tolerance: float) -> np.ndarray:
    """Relative agreement. A zero, which has no size of its own, borrows the largest entry's."""
    largest = np.abs(expected).max(axis=0, initial=0)
    size = np.where(np.abs(expected) > 1e-9 * largest, np.abs(expected), largest + (largest == 0))
    with np.errstate(invalid="ignore"):
        return np.asarray(np.abs(given - expected) <= (tolerance + 1e-12) * size)


def _agree(given: Floats, expected: Floats, question: NumberQuestion) -> np.ndarray:
    if given.shape != expected.shape:
        return np.zeros(given.shape, dtype=bool)
    right = within(given, expected, question.tolerance)
    size = np.abs(expected).max() if question.normalised else np.abs(expected)
    for decimals in range(1, 9):
        rounded = np.isclose(given, expected.round(decimals), rtol=1e-6, atol=0)
        right |= rounded & (0.5 * 10.0**-decimals <= ROUNDING_LIMIT * size)
    return right


def _mistakes(
    name: str, question: NumberQuestion, given: Floats, assignment: Assignment
) -> Iterator[str]:
    for id in assignment.definition.mistakes_of(name):
        if _agree(given, assignment.key.numbers(name, id)[0], question).all():
            yield id
    expected = assignment.key.numbers(name)[0]
    with np.errstate(all="ignore"):
        if np.all((expected >= 0) & (expected <= 1)):
            if _agree(given / 100, expected, question).all():
                yield "percent-for-fraction"
            if _agree(1 - given, expected, question).all():
                yield "opposite-probability"
        if question.normalised and _agree(given / given.sum(), expected, question).all():
            yield "not-normalised"
    if _agree(np.sort(given), np.sort(expected), question).all():
        yield "wrong-order"


def _finding(given: Floats, right: np.ndarray) -> Message:
    if right.all():
        return say("Your answer, `{value}`, is right.", value=_shown(given))
    if not np.isfinite(given).all():
        return say("Your answer, `{value}`, holds NaN or infinity.", value=_shown(given))
    if not right.any():
        return say("Your answer, `{value}`, is not the right value.", value=_shown(given))
    return say(
        "Your answer, `{value}`, is wrong in {wrong} of {count} places, first in place {first}.",
        value=_shown(given),
        wrong=int((~right).sum()),
        count=len(right),
        first=int(np.argmin(right)) + 1,
    )


def _shown(numbers: Floats) -> str:
    return ", ".join([f"{number:.6g}" for number in numbers[:6]] + ["…"] * (len(numbers) > 6))
