"""A check's feedback in one locale, from which each platform's file is made and escaped."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grader.grading.single import Checked
from grader.i18n import Message, say
from grader.questions.reveal import Reveal
from grader.report.feedback import Feedback, QuestionFeedback, feedback
from grader.report.incidents import MOST_SHOWN, Incident
from grader.report.labels import RUN_STATUSES, total_score
from grader.report.plain import PlainWriter
from grader.text import visible

Result = Literal["passed", "failed", "unreadable", "not_graded"]

_MAX_PARAGRAPH = 2_000
_MAX_NOTES = 20


@dataclass(frozen=True)
class PlainFeedback:
    assignment: str
    title: str
    writer: PlainWriter
    """Puts the questions and the incidents into text."""
    result: Result
    headline: str
    """The score, or that there is none."""
    paragraphs: tuple[str, ...]
    """What to fix first, then notes."""
    questions: tuple[QuestionFeedback, ...] = ()
    """Empty when the notebook was unreadable or not graded."""
    incidents: tuple[Incident, ...] = ()
    seconds: float = 0.0
    automatic_points: float = 0.0

    @property
    def text(self) -> str:
        return "\n\n".join([self.headline, *self.paragraphs])

    @property
    def with_incidents(self) -> str:
        return "\n\n".join([self.text, *map(self.writer.incident, self.incidents)])

    @property
    def exit_status(self) -> int:
        return {"passed": 0, "failed": 1}.get(self.result, 2)


def plain_feedback(checked: Checked, reveal: Reveal) -> PlainFeedback:
    graded, writer = checked.graded, PlainWriter(checked.locale, _MAX_PARAGRAPH)
    told = feedback(graded, checked.assignment, checked.locale, reveal)
    questions = tuple(told.questions.values())
    result: Result = "failed" if any(question.is_failed for question in questions) else "passed"
    if graded.record.status == "unreadable" or graded.record.status == "not_graded":
        result, headline = graded.record.status, RUN_STATUSES[graded.record.status]
    else:
        headline = total_score(told.score or 0, told.max_score)
    return PlainFeedback(
        visible(checked.assignment.name),
        writer.title(told.title),
        writer,
        result,
        writer.text(headline),
        tuple(writer.text(words) for words in _opening(told, writer) if words),
        questions,
        tuple(told.incidents.values())[:MOST_SHOWN],
        graded.run.seconds if graded.run else 0.0,
        checked.assignment.automatic_points,
    )


def not_graded(assignment: str, reason: Message | str, locale: str) -> PlainFeedback:
    """Return the feedback of a check that did not get as far as a record."""
    name, writer = visible(assignment), PlainWriter(locale, _MAX_PARAGRAPH)
    headline = writer.text(RUN_STATUSES["not_graded"])
    return PlainFeedback(name, name, writer, "not_graded", headline, (writer.text(reason),))


def _opening(told: Feedback, writer: PlainWriter) -> Iterator[Message | str]:
    opening, title = told.opening, writer.title(told.opening.title)
    if opening.question:
        yield say("Fix `{name}` first: {title}", name=opening.question, title=title)
    else:
        yield f"{writer.text(opening.kicker)}: {title}"
        yield from opening.text
    yield from told.about_score[:_MAX_NOTES]
