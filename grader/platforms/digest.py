"""A student's feedback as plain text in one language, from which each platform's file is made.

Any string here may quote the student. It has no control characters but tab and line feed;
`backticks` mark code in it. Each format does its own escaping.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grader.assignment.assignment import Assignment
from grader.grading.single import Checked
from grader.i18n import Message, say
from grader.report.feedback import Feedback, feedback
from grader.report.incidents import MOST_SHOWN, Incident
from grader.report.labels import RUN_STATUSES, STATUSES, points
from grader.report.plain import plain_prose
from grader.report.remarks import QuestionFeedback
from grader.report.reveal import Reveal
from grader.text import clip, visible

Outcome = Literal["passed", "failed", "unreadable", "not_graded"]

_MAX_PARAGRAPH = 2_000
_MAX_NOTES = 20


@dataclass(frozen=True)
class Mishap:
    """A cell that raised, or that was stopped."""

    title: str
    problem: str
    listing: str
    """The student's own lines, to be shown as they are."""
    cell: int
    line: int | None
    """In that cell, from 1."""

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.title, self.problem, self.listing]))


@dataclass(frozen=True)
class Item:
    """One question."""

    name: str
    title: str
    outcome: Literal["passed", "failed", "written"]
    """A written answer is never checked automatically, even when it is missing."""
    status: str
    verdict: str
    """The status in the student's words."""
    score: float | None
    max_score: float
    points: str
    paragraphs: tuple[str, ...]
    """What was found comes first."""
    knock_on: bool
    """An earlier question's failure, or a cell's, explains this one."""
    mishap: Mishap | None

    @property
    def summary(self) -> str:
        return f"{self.verdict}: {self.paragraphs[0]}" if self.paragraphs else self.verdict

    @property
    def text(self) -> str:
        return "\n\n".join([*self.paragraphs, *([self.mishap.text] if self.mishap else [])])


@dataclass(frozen=True)
class Digest:
    assignment: str
    title: str
    locale: str
    outcome: Outcome
    headline: str
    """The score, or that there is none."""
    paragraphs: tuple[str, ...]
    """What to fix first, then notes."""
    items: tuple[Item, ...] = ()
    """Empty when the notebook was unreadable or not graded."""
    mishaps: tuple[Mishap, ...] = ()
    seconds: float = 0.0
    automatic_points: float = 0.0
    """What can be earned without the instructor's marks."""

    @property
    def text(self) -> str:
        return "\n\n".join([self.headline, *self.paragraphs])

    @property
    def exit_status(self) -> int:
        return {"passed": 0, "failed": 1}.get(self.outcome, 2)


def digest(checked: Checked, reveal: Reveal) -> Digest:
    graded, locale = checked.graded, checked.locale
    told = feedback(graded, checked.assignment, locale, reveal)
    mishaps = {cell: _mishap(incident, locale) for cell, incident in told.incidents.items()}
    items = tuple(_item(question, checked, mishaps) for question in told.questions.values())
    outcome: Outcome = "failed" if any(item.outcome == "failed" for item in items) else "passed"
    if graded.record.status == "unreadable" or graded.record.status == "not_graded":
        outcome, headline = graded.record.status, RUN_STATUSES[graded.record.status]
    else:
        score, most = points(told.score or 0), points(told.max_score)
        headline = say("Score: {score} / {most}", score=score, most=most)
    return Digest(
        visible(checked.assignment.name),
        _plain(plain_prose(told.title), locale),
        locale,
        outcome,
        _plain(headline, locale),
        tuple(_plain(words, locale) for words in _opening(told, locale) if words),
        items,
        tuple(mishaps.values())[:MOST_SHOWN],
        graded.run.seconds if graded.run else 0.0,
        automatic_points(checked.assignment),
    )


def not_graded(assignment: str, reason: Message | str, locale: str) -> Digest:
    """For when grading did not get as far as a record."""
    name, headline = visible(assignment), _plain(RUN_STATUSES["not_graded"], locale)
    return Digest(name, name, locale, "not_graded", headline, (_plain(reason, locale),))


def automatic_points(assignment: Assignment) -> float:
    questions = assignment.questions.values()
    return round(sum(question.points for question in questions if question.kind != "written"), 6)


def _opening(told: Feedback, locale: str) -> Iterator[Message | str]:
    opening = told.opening
    title = plain_prose(opening.title) if isinstance(opening.title, str) else opening.title
    if opening.question:
        yield say("Fix `{name}` first: {title}", name=opening.question, title=title)
    else:
        yield f"{opening.kicker.text(locale)}: {_plain(title, locale)}"
        yield from opening.text
    yield from told.about_score[:_MAX_NOTES]


def _item(question: QuestionFeedback, checked: Checked, mishaps: dict[int, Mishap]) -> Item:
    name, locale = question.name, checked.locale
    cell = checked.graded.judgements[name].cell
    written = checked.assignment.questions[name].kind == "written"
    verdict = [STATUSES[question.status].word, *filter(None, [question.follows])]
    score = "–" if question.score is None else points(question.score).text(locale)
    return Item(
        name,
        _plain(plain_prose(question.section.title), locale),
        "written" if written else "passed" if question.status == "pass" else "failed",
        question.status,
        ", ".join(_plain(words, locale) for words in verdict),
        question.score,
        question.max_score,
        f"{score} / {points(question.max_score).text(locale)}",
        tuple(_plain(words, locale) for words in _remarks(question, locale) if words),
        question.follows is not None,
        None if cell is None else mishaps.get(cell),
    )


def _remarks(question: QuestionFeedback, locale: str) -> Iterator[Message | str | None]:
    told = question.remarks
    yield " ".join(finding.text(locale) for finding in told.findings)
    if not question.follows and question.status not in ("pass", "manual"):
        if told.mistake:
            yield say("The mistake: {title}", title=plain_prose(told.mistake.title))
            yield plain_prose(told.mistake.text)
        yield told.hint and say("Hint: {hint}", hint=told.hint)
        yield told.reference
        yield " ".join(note.text(locale) for note in (*question.about_score, *told.reading))


def _mishap(incident: Incident, locale: str) -> Mishap:
    lines = []
    for excerpt in incident.excerpts:
        lines.append(excerpt.caption.text(locale))
        for number, line in excerpt.lines.items():
            lines.append(f"{'>' if number == excerpt.culprit else ' '} {number:3}  {line}")
    culprits = (excerpt.culprit for excerpt in incident.excerpts if excerpt.cell == incident.cell)
    return Mishap(
        _plain(incident.title, locale),
        _plain(incident.problem or incident.error, locale),
        "\n".join(lines),
        incident.cell,
        next(culprits, None),
    )


def _plain(words: Message | str, locale: str) -> str:
    return visible(clip(words if isinstance(words, str) else words.text(locale), _MAX_PARAGRAPH))
