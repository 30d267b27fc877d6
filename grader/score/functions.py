"""Judging a function by its values at points that the student does not know."""

from collections.abc import Iterator

import numpy as np

from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Function, Value
from grader.arrays import Floats
from grader.assignment.assignment import Assignment
from grader.assignment.questions import FunctionQuestion
from grader.i18n import Message, say
from grader.score.judgement import FunctionEvidence, Judgement
from grader.score.numbers import within

_UNDERFLOW = -700.0
"""Below this log density, the density itself is lost to floating point."""
_FEWEST_POINTS = 5
"""Fewer than this could agree with the wrong formula by chance."""


def judge_function(
    name: str, question: FunctionQuestion, value: Value, assignment: Assignment, points: Floats
) -> Judgement:
    expected = assignment.key.function_values(name, points)
    given = _read(name, question, value, points, expected)
    right = _agree(given, expected, question)
    worst = int(np.argmin(right))
    if right.all():
        finding = say("Your function is right at all {count} points tried.", count=len(points))
    elif np.isfinite(given[worst]).all():
        finding = say("Your function differs from the right one.")
    else:
        finding = say(
            "`{call}` gives NaN or infinity, where a finite number is right.",
            call=_call(name, points[worst]),
        )
    mistakes = () if right.all() else _mistakes(name, question, given, assignment, points)
    return Judgement(
        "pass" if right.all() else "fail",
        (finding,),
        mistake=next(iter(mistakes), None),
        reference=_reference(_call(name, points[worst]), expected[worst], question),
        reading=(_tolerance(question),),
        evidence=FunctionEvidence(
            tuple(question.arguments),
            points,
            given - _offset(given, expected) if question.log_density else given,
            expected,
        ),
    )


def _read(
    name: str, question: FunctionQuestion, value: Value, points: Floats, expected: Floats
) -> Floats:
    if not isinstance(value, Function):
        signature = f"{name}({', '.join(question.arguments)})"
        raise UnreadableAnswer(say("This is not a function. Define `{call}`.", call=signature))
    given = value.values
    failed = [*np.flatnonzero(np.isnan(given).all(axis=1)), *range(len(given), len(points))]
    if failed:
        call = _call(name, points[failed[0]])
        if value.error:
            raise UnreadableAnswer(say("`{call}` failed: `{error}`", call=call, error=value.error))
        raise UnreadableAnswer(say("`{call}` gave no number, or NaN.", call=call))
    if question.log_density and given.shape[1] > 1:
        raise UnreadableAnswer(
            say(
                "`{call}` returns several numbers, where one is needed. If there is a term for "
                "each observation, return their sum.",
                call=_call(name, points[0]),
            )
        )
    if given.shape != expected.shape:
        raise UnreadableAnswer(
            say(
                "The count of numbers that a call returns is {found}, and should be {count}.",
                found=given.shape[1],
                count=expected.shape[1],
            )
        )
    return given


def _offset(given: Floats, expected: Floats) -> float:
    """The additive constant, taken at the likeliest point where both are finite."""
    finite = np.isfinite(given) & np.isfinite(expected)
    best = np.argmax(np.where(finite, expected, -np.inf))
    return float(given.flat[best] - expected.flat[best]) if finite.any() else 0.0


def _agree(given: Floats, expected: Floats, question: FunctionQuestion) -> np.ndarray:
    """For each point, whether the values agree."""
    if not question.log_density:
        return np.asarray(within(given, expected, question.tolerance).all(axis=1))
    with np.errstate(invalid="ignore"):
        error = np.abs(given - _offset(given, expected) - expected)
        close = error <= question.tolerance * (1 + expected.max() - expected)
    close &= np.isfinite(expected)
    # The log of a product is a right formula, which underflows where it does not matter.
    vanished = np.isneginf(given) & (expected < _UNDERFLOW) & (close.sum() >= _FEWEST_POINTS)
    return np.asarray((close | vanished).all(axis=1))


def _mistakes(
    name: str, question: FunctionQuestion, given: Floats, assignment: Assignment, points: Floats
) -> Iterator[str]:
    for id in assignment.definition.mistakes_of(name):
        if _agree(given, assignment.key.function_values(name, points, id), question).all():
            yield id
    expected = assignment.key.function_values(name, points)
    if not question.log_density:
        if _agree(given[:, ::-1], expected, question).all():
            yield "wrong-order"
        return
    with np.errstate(all="ignore"):
        guesses = {
            "not-log": np.log(np.where(given > np.exp(_UNDERFLOW), given, 0)),
            "negative-log-density": -given,
            "scaled-log-density": given * np.ptp(expected) / np.ptp(given),
        }
    yield from (id for id, guess in guesses.items() if _agree(guess, expected, question).all())


def _call(name: str, point: Floats) -> str:
    return f"{name}({', '.join(f'{argument:.6g}' for argument in point)})"


def _reference(call: str, expected: Floats, question: FunctionQuestion) -> Message:
    value = ", ".join(f"{number:.6g}" for number in expected)
    if question.log_density:
        return say("Up to a constant, `{call}` is `{value}`.", call=call, value=value)
    return say("`{call}` is `{value}`.", call=call, value=value)


def _tolerance(question: FunctionQuestion) -> Message:
    if question.log_density:
        return say(
            "Allowed: any additive constant, which cancels in the posterior, and a relative error "
            "of {percent:g}%, which covers rounding.",
            percent=100 * question.tolerance,
        )
    return say(
        "Allowed: a relative error of {percent:g}%, which covers rounding.",
        percent=100 * question.tolerance,
    )
