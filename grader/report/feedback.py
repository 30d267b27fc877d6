"""What a student is told, whatever shows it: a page, a terminal or a notebook.

What the instructor does not reveal is left out here, so that no template can show it by mistake.
"""

from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment
from grader.assignment.sheet import Section
from grader.i18n import Message, say
from grader.report.causes import Cause, causes
from grader.report.incidents import Incident, incidents
from grader.report.labels import RUN_STATUSES, shown_status
from grader.report.reveal import Reveal
from grader.score.graded import Graded
from grader.score.judgement import Judgement, WrittenEvidence
from grader.score.mistakes import describe
from grader.score.records import SubmissionRecord


@dataclass(frozen=True)
class Remarks:
    """The words about one answer."""

    findings: tuple[Message, ...]
    reading: tuple[Message, ...] = ()
    mistake: Section | None = None
    hint: Message | None = None
    reference: Message | None = None
    written: str = ""


@dataclass(frozen=True)
class QuestionFeedback:
    name: str
    number: int
    section: Section
    status: str
    score: float | None
    max_score: float
    remarks: Remarks
    about_score: tuple[Message, ...]
    comment: str
    """The instructor's."""
    follows: Message | None = None
    """Set where an earlier failure explains this one."""


@dataclass(frozen=True)
class Opening:
    """The first thing to read."""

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


def remarks(judgement: Judgement, assignment: Assignment, lang: str, reveal: Reveal) -> Remarks:
    evidence = judgement.evidence
    told = Remarks(
        judgement.findings,
        judgement.reading,
        reference=judgement.reference if reveal == "reference" else None,
        written=evidence.text if isinstance(evidence, WrittenEvidence) else "",
    )
    if reveal == "verdict":
        return told
    mistake = describe(assignment, judgement.mistake, lang) if judgement.mistake else None
    said_already = mistake and judgement.hint and judgement.hint.text(lang) == mistake.text
    return replace(told, mistake=mistake, hint=None if said_already else judgement.hint)


def feedback(graded: Graded, assignment: Assignment, lang: str, reveal: Reveal) -> Feedback:
    record, to_fix = graded.record, causes(graded)
    sheet = assignment.sheet(lang)
    follows = {name: _follows(name, cause) for cause in to_fix for name in cause.questions}
    questions = {
        name: QuestionFeedback(
            name,
            number,
            sheet.questions[name],
            shown_status(scored),
            scored.score,
            scored.max_score,
            _remarks(graded, name, assignment, lang, reveal),
            _about_question_score(graded, name),
            scored.comment,
            follows.get(name),
        )
        for number, (name, scored) in enumerate(record.questions.items(), 1)
        if (graded.run and graded.judgements) or scored.marked or scored.comment
    }
    happened = incidents(graded.run, graded.notebook)
    opening = _opening(record, to_fix, questions, happened)
    at_a_cell = graded.run and (graded.run.problem is None or graded.run.problem_cell in happened)
    about_score = _about_score(record, told=bool(at_a_cell) or record.message in opening.text)
    return Feedback(
        sheet.title,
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
    """A mistake that was already explained is only named."""
    given, shortened = {opening.advice}, {}
    for name, question in questions.items():
        if mistake := question.remarks.mistake:
            if mistake.text in given:
                named = replace(question.remarks, mistake=Section(mistake.title, ""))
                shortened[name] = replace(question, remarks=named)
            elif not question.follows:
                given.add(mistake.text)
    return questions | shortened


def _remarks(
    graded: Graded, name: str, assignment: Assignment, lang: str, reveal: Reveal
) -> Remarks:
    if name not in graded.judgements:
        return Remarks(())
    told = remarks(graded.judgements[name], assignment, lang, reveal)
    no_longer_waiting = told.written and graded.record.questions[name].marked
    return replace(told, findings=()) if no_longer_waiting else told


def _follows(name: str, cause: Cause) -> Message | None:
    if isinstance(cause.source, int):
        return say("follows from the trouble in cell {cell}", cell=cause.source + 1)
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
    if all(question.status in ("pass", "manual") for question in questions.values()):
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
        () if mistake else first.remarks.findings[:1],
        first.name,
        advice=mistake.text if mistake else "",
        knock_on=say("Points at stake: {points:g}. It also affects these answers:", points=points),
        spoiled=cause.questions[1:],
    )
