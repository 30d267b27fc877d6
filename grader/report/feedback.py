"""All that a student is told, whether a page or a terminal shows it."""

from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment
from grader.i18n import Message, say
from grader.records import SubmissionRecord
from grader.report.causes import causes
from grader.report.incidents import Incident, incidents
from grader.report.opening import Opening, open_with
from grader.report.remarks import QuestionFeedback, question_feedback, remarks
from grader.report.reveal import Reveal
from grader.score.graded import Graded

__all__ = ["Feedback", "QuestionFeedback", "feedback", "remarks"]


@dataclass(frozen=True)
class Feedback:
    title: str
    name: str
    score: float | None
    max_score: float
    about_score: tuple[Message | str, ...]
    opening: Opening
    questions: dict[str, QuestionFeedback]
    incidents: dict[int, Incident]


def feedback(graded: Graded, assignment: Assignment, locale: str, reveal: Reveal) -> Feedback:
    record, to_fix = graded.record, causes(graded)
    questions = question_feedback(graded, to_fix, assignment, locale, reveal)
    happened = incidents(graded.run, graded.notebook)
    opening = open_with(record, to_fix, questions, happened)
    at_a_cell = graded.run and (graded.run.problem is None or graded.run.problem_cell in happened)
    about_score = _about_score(record, told=bool(at_a_cell) or record.message in opening.text)
    return Feedback(
        assignment.sheet(locale).title,
        record.name,
        record.score,
        record.max_score,
        about_score,
        opening,
        _advised_once(questions, opening),
        happened,
    )


def _advised_once(
    questions: dict[str, QuestionFeedback], opening: Opening
) -> dict[str, QuestionFeedback]:
    given, shortened = {opening.advice}, {}
    for name, question in questions.items():
        if mistake := question.remarks.mistake:
            if mistake.text in given:
                named = replace(question.remarks, explained=True)
                shortened[name] = replace(question, remarks=named)
            elif not question.follows:
                given.add(mistake.text)
    return questions | shortened


def _about_score(record: SubmissionRecord, *, told: bool) -> tuple[Message | str, ...]:
    notes: list[Message | str] = []
    if record.pending:
        notes.append(
            say(
                "This score is not final. Points that await marking: {points:g}.",
                points=round(record.pending, 2),
            )
        )
    if record.late_penalty:
        notes.append(
            say(
                "Points taken off for handing in late: {points:g}.",
                points=round(record.late_penalty, 2),
            )
        )
    if record.message and not told:
        notes.append(record.message)
    return (*notes, *record.notes)
