"""All that a student is told, whether a page or a terminal shows it."""

from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment
from grader.assignment.sheet import Section
from grader.i18n import Message, say
from grader.questions.judgement import Judgement
from grader.questions.reveal import Reveal
from grader.records import Graded, SubmissionRecord
from grader.report.causes import Cause, causes
from grader.report.incidents import Incident, incidents
from grader.report.labels import RUN_STATUSES, shown_status


@dataclass(frozen=True)
class QuestionFeedback:
    name: str
    number: int
    section: Section
    status: str
    score: float | None
    max_score: float
    remarks: Judgement
    """As far as it is revealed."""
    about_score: tuple[Message, ...]
    comment: str
    """The instructor's."""
    follows: Message | None
    """Set where an earlier failure explains this one."""
    incident: Incident | None
    """What kept the answer from being finished."""
    automatic: bool

    @property
    def is_failed(self) -> bool:
        """Whether it fails a check. An answer that a person marks never does, even when missing."""
        return self.automatic and self.status != "pass"


@dataclass(frozen=True)
class Opening:
    """The one thing that a student should read first."""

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
    happened = incidents(graded.run, graded.notebook)
    questions = _questions(graded, to_fix, happened, assignment, locale, reveal)
    opening = _opening(record, to_fix, questions, happened)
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


def revealed(
    judgement: Judgement, assignment: Assignment, locale: str, reveal: Reveal
) -> Judgement:
    """Return what a student may see of a judgement, with the advice for its mistake."""
    advice = assignment.advice(judgement.mistake_id, locale) if judgement.mistake_id else None
    return judgement.revealed(reveal, advice, locale)


def _questions(
    graded: Graded,
    to_fix: list[Cause],
    happened: dict[int, Incident],
    assignment: Assignment,
    locale: str,
    reveal: Reveal,
) -> dict[str, QuestionFeedback]:
    """Return each question's feedback; of an unjudged notebook, only the instructor's."""
    sheet, record = assignment.sheet(locale), graded.record
    follows = {
        name: _follows(name, graded.judgements[name], cause)
        for cause in to_fix
        for name in cause.questions
    }
    blamed = {
        name: happened.get(j.cell) for name, j in graded.judgements.items() if j.cell is not None
    }
    return {
        name: QuestionFeedback(
            name,
            number,
            sheet.questions[name],
            shown_status(scored),
            scored.score,
            scored.max_score,
            _remarks(graded, name, assignment, locale, reveal),
            _about_question_score(graded, name),
            scored.comment,
            follows.get(name),
            blamed.get(name),
            assignment.questions[name].automatic,
        )
        for number, (name, scored) in enumerate(record.questions.items(), 1)
        if (graded.run and graded.judgements) or scored.marked or scored.comment
    }


def _remarks(
    graded: Graded, name: str, assignment: Assignment, locale: str, reveal: Reveal
) -> Judgement:
    if name not in graded.judgements:
        return Judgement("missing", ())
    told = revealed(graded.judgements[name], assignment, locale, reveal)
    no_longer_waiting = told.written and graded.record.questions[name].marked
    return replace(told, findings=()) if no_longer_waiting else told


def _follows(name: str, judgement: Judgement, cause: Cause) -> Message | None:
    if judgement.mistake_id and not judgement.caused_by:
        return None  # Its cell may have raised too, but mending that may not mend this.
    if isinstance(cause.source, int):
        return say("follows from cell {cell}", cell=cause.source + 1)
    return None if cause.source == name else say("follows from `{name}`", name=cause.source)


def _about_question_score(graded: Graded, name: str) -> tuple[Message, ...]:
    scored = graded.record.questions[name]
    if scored.mark_outdated:
        return (say("Your instructor gave this score to an earlier version of your notebook."),)
    if scored.marked or not scored.score or scored.status == "pass":
        return ()
    if scored.status == "inconclusive":
        return (say("An inconclusive answer earns part of the points."),)
    return (say("A right summary of wrong draws still earns credit."),)


def _opening(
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
