"""The words and signs for statuses. A status is never told by its colour alone."""

from dataclasses import dataclass

from grader.i18n import Message, say
from grader.records import QuestionRecord


@dataclass(frozen=True)
class Label:
    sign: str
    word: Message


STATUSES = {
    "pass": Label("✓", say("Passed")),
    "fail": Label("✗", say("Failed")),
    "inconclusive": Label("?", say("Inconclusive")),
    "missing": Label("–", say("Missing")),
    "manual": Label("…", say("Awaits marking")),
    "marked": Label("✎", say("Marked by the instructor")),
}

RUN_STATUSES = {
    "error": say("A cell raised an error"),
    "timeout": say("Ran out of time"),
    "memory": say("Ran out of memory"),
    "crashed": say("The kernel crashed"),
    "unreadable": say("The file could not be read"),
    "not_graded": say("Not graded"),
}


def points(value: float) -> Message:
    return say("{number:,.12g}", number=round(value, 2))


def shown_status(question: QuestionRecord) -> str:
    """Return a key of `STATUSES`. The instructor's mark takes the place of our verdict."""
    return "marked" if question.marked else question.status


def total_score(score: float, max_score: float) -> Message:
    return say("Score: {score} / {most}", score=points(score), most=points(max_score))
