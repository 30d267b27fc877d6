"""What a student is told about each answer.

What the instructor does not reveal is left out here, so that no template can show it by mistake.
"""

from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment
from grader.assignment.sheet import Section
from grader.i18n import Message, say
from grader.report.causes import Cause
from grader.report.labels import shown_status
from grader.report.reveal import Reveal
from grader.score.graded import Graded
from grader.score.judgement import Judgement, WrittenEvidence
from grader.score.mistakes import describe


@dataclass(frozen=True)
class Remarks:
    """The words about one answer."""

    findings: tuple[Message, ...]
    reading: tuple[Message, ...] = ()
    mistake: Section | None = None
    hint: Message | None = None
    reference: Message | None = None
    written: str = ""
    explained: bool = False
    """The mistake's advice stands earlier in the feedback, so its name is enough here."""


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


def remarks(judgement: Judgement, assignment: Assignment, locale: str, reveal: Reveal) -> Remarks:
    evidence = judgement.evidence
    told = Remarks(
        judgement.findings,
        judgement.reading,
        reference=judgement.reference if reveal == "reference" else None,
        written=evidence.text if isinstance(evidence, WrittenEvidence) else "",
    )
    if reveal == "verdict":
        return told
    mistake = describe(assignment, judgement.mistake, locale) if judgement.mistake else None
    said_already = mistake and judgement.hint and judgement.hint.text(locale) == mistake.text
    return replace(told, mistake=mistake, hint=None if said_already else judgement.hint)


def question_feedback(
    graded: Graded, to_fix: list[Cause], assignment: Assignment, locale: str, reveal: Reveal
) -> dict[str, QuestionFeedback]:
    """Of a notebook that was not judged, only the questions that the instructor wrote about."""
    sheet, record = assignment.sheet(locale), graded.record
    follows = {
        name: _follows(name, graded.judgements[name], cause)
        for cause in to_fix
        for name in cause.questions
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
        )
        for number, (name, scored) in enumerate(record.questions.items(), 1)
        if (graded.run and graded.judgements) or scored.marked or scored.comment
    }


def _remarks(
    graded: Graded, name: str, assignment: Assignment, locale: str, reveal: Reveal
) -> Remarks:
    if name not in graded.judgements:
        return Remarks(())
    told = remarks(graded.judgements[name], assignment, locale, reveal)
    no_longer_waiting = told.written and graded.record.questions[name].marked
    return replace(told, findings=()) if no_longer_waiting else told


def _follows(name: str, judgement: Judgement, cause: Cause) -> Message | None:
    if judgement.mistake and not judgement.caused_by:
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
