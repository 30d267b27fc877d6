"""The one thing that a student should read first."""

from dataclasses import dataclass

from grader.i18n import Message, say
from grader.records import SubmissionRecord
from grader.report.causes import Cause
from grader.report.incidents import Incident
from grader.report.labels import RUN_STATUSES
from grader.report.remarks import QuestionFeedback


@dataclass(frozen=True)
class Opening:
    tone: str
    kicker: Message
    title: Message | str
    """A string is the instructor's Markdown."""
    text: tuple[Message | str, ...] = ()
    question: str | None = None
    advice: str = ""
    """Markdown."""
    incident: Incident | None = None
    knock_on: Message | None = None
    spoiled: tuple[str, ...] = ()


def open_with(
    record: SubmissionRecord,
    to_fix: list[Cause],
    questions: dict[str, QuestionFeedback],
    happened: dict[int, Incident],
) -> Opening:
    if record.status == "not_graded":
        text = say("The fault is on our side, and this is not a zero. Tell your instructor.")
        title = say("We could not grade your notebook")
        return Opening("inconclusive", RUN_STATUSES["not_graded"], title, (text, record.message))
    if record.status == "unreadable":
        text = say(
            "Open the file that you handed in, check that it is whole, and hand it in again."
        )
        title = RUN_STATUSES["unreadable"]
        return Opening("fail", say("Fix this first"), title, (record.message, text))
    if to_fix:
        return _first_to_fix(to_fix[0], questions, happened)
    for name, scored in record.questions.items():
        if scored.marked and (scored.score or 0) < scored.max_score:
            text = say("Your instructor took points off this answer.")
            kicker = say("Read this first")
            return Opening("marked", kicker, questions[name].section.title, (text,), name)
    if all(scored.status in ("pass", "manual") for scored in record.questions.values()):
        return Opening("pass", say("Well done"), say("Every automatic check passed"))
    return Opening("pass", say("Well done"), say("There is nothing to fix"))


def _first_to_fix(
    cause: Cause, questions: dict[str, QuestionFeedback], happened: dict[int, Incident]
) -> Opening:
    kicker, points = say("Fix this first"), round(cause.points, 2)
    if incident := happened.get(cause.source) if isinstance(cause.source, int) else None:
        knock_on = say("Points at stake: {points:g}. It affects these answers:", points=points)
        return Opening(
            "fail",
            kicker,
            incident.title,
            incident=incident,
            knock_on=knock_on,
            spoiled=cause.questions,
        )
    first = questions[cause.questions[0]]
    mistake = first.remarks.mistake
    return Opening(
        "inconclusive" if first.status == "inconclusive" else "fail",
        kicker,
        mistake.title if mistake else first.section.title,
        () if mistake else first.remarks.findings,
        first.name,
        advice=mistake.text if mistake else "",
        knock_on=say("Points at stake: {points:g}. It also affects these answers:", points=points),
        spoiled=cause.questions[1:],
    )
