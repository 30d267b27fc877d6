"""Judging an ABC sample against the posterior that the student's own settings imply."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from grader.answers.draws import Draws, read_draws
from grader.answers.numbers import read_numbers
from grader.answers.unreadable import UnreadableAnswer
from grader.answers.values import Array, Function, Text, Value
from grader.assignment.assignment import Assignment
from grader.assignment.questions import AbcQuestion
from grader.execute.run import Run
from grader.i18n import Message, say
from grader.score import abc_summary
from grader.score.draws import from_verdict
from grader.score.judgement import Judgement
from grader.verdict import TargetTable, judge_draws, ks_distance


@dataclass(frozen=True)
class _Implied:
    target: TargetTable | None
    reading: Message
    mistakes: dict[str, Callable[[], TargetTable]] = field(default_factory=dict)


def judge_abc(name: str, question: AbcQuestion, run: Run, assignment: Assignment) -> Judgement:
    draws = _accepted(run.value(name), question)
    for setting in (question.summary, question.tolerance):
        if run.is_unset(setting):
            return _undeclared(setting)
    summary, tolerance = run.value(question.summary), _tolerance(question, run)
    implied = _implied(name, question, summary, tolerance, assignment)
    reading = (*draws.reading, implied.reading)
    if implied.target is None:
        finding = say(
            "Too few of our simulations fall within your tolerance to tell what these draws should "
            "look like. Use a wider tolerance, or a summary that is quicker to compute."
        )
        flag = say("The target of this ABC summary could not be simulated; look at the draws.")
        return Judgement("inconclusive", (finding,), reading=reading, flags=(flag,))
    verdict = judge_draws(draws.chains, implied.target, independent=True, mistakes=implied.mistakes)
    judgement = from_verdict(verdict, reading)
    distance = ks_distance(implied.target, assignment.key.abc_posterior(name))
    if distance <= question.max_distance:
        return judgement
    finding = say(
        "This summary and tolerance learn too little from the data: the posterior that they imply "
        "is at KS distance {distance:.2f} from the exact one, and the limit is {limit:g}.",
        distance=distance,
        limit=question.max_distance,
    )
    return replace(
        judgement, status="fail", findings=(finding,), mistake="uninformative-abc", hint=None
    )


def _accepted(value: Value, question: AbcQuestion) -> Draws:
    """Rejection has no chains, so a narrow table holds each draw beside its summary or distance."""
    draws = read_draws(value, question.parameters)
    if isinstance(value, Array) and value.values.ndim == 2 and len(draws.chains) in (2, 3):
        note = say("Only the first column was used: the others were read as its summaries.")
        return Draws(draws.chains[:1], (note,))
    return draws


def _undeclared(name: str) -> Judgement:
    finding = say("Set `{name}` too: it decides what these draws should look like.", name=name)
    flag = say("The ABC settings are not declared. You can confirm them in `grader review`.")
    return Judgement("fail", (finding,), flags=(flag,))


def _tolerance(question: AbcQuestion, run: Run) -> float:
    value = run.value(question.tolerance)
    try:
        tolerance = float(read_numbers(value, 1)[0][0])
    except UnreadableAnswer:
        tolerance = 0.0
    if not tolerance > 0:
        raise UnreadableAnswer(
            say("`{name}` must be one positive number.", name=question.tolerance)
        )
    return tolerance


def _implied(
    name: str, question: AbcQuestion, summary: Value, tolerance: float, assignment: Assignment
) -> _Implied:
    trials = assignment.key.abc_trials(name)
    if isinstance(summary, Text) and (named := summary.text.strip().lower()) in trials.summaries:
        return _exact(name, named, tolerance, assignment)
    if isinstance(summary, Function) and abc_summary.is_usable(summary, trials):
        if known := abc_summary.recognise(summary, trials):
            return _exact(name, known[0], tolerance / known[1], assignment)
        return _Implied(
            abc_summary.simulated_target(
                summary, tolerance, assignment.key, name, question.parameters
            ),
            say(
                "Judged against an ABC posterior that we simulated with your summary and a "
                "tolerance of {tolerance:g}.",
                tolerance=tolerance,
            ),
        )
    if isinstance(summary, Function) and summary.error:
        raise UnreadableAnswer(
            say("`{call}` failed: `{error}`", call=f"{question.summary}(…)", error=summary.error)
        )
    raise UnreadableAnswer(
        say(
            "`{name}` must be one of `{names}`, or a function that turns one data set into one "
            "finite number.",
            name=question.summary,
            names=", ".join(f'"{known}"' for known in trials.summaries),
        )
    )


def _exact(name: str, summary: str, tolerance: float, assignment: Assignment) -> _Implied:
    posterior = partial(assignment.key.abc_posterior, name, (summary, tolerance))
    return _Implied(
        posterior(),
        say(
            "Judged against the ABC posterior of the summary `{summary}` and a tolerance of "
            "{tolerance:g}.",
            summary=summary,
            tolerance=tolerance,
        ),
        {id: partial(posterior, id) for id in assignment.definition.mistakes_of(name)},
    )
