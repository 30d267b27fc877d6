"""A student's feedback in the terminal. All of it is `Text`, in which markup means nothing."""

from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from grader.assignment.assignment import Assignment
from grader.i18n import Message, say
from grader.report.feedback import Feedback, feedback
from grader.report.incidents import MOST_SHOWN, Incident
from grader.report.labels import STATUSES, points
from grader.report.opening import Opening
from grader.report.plain import plain_prose
from grader.report.remarks import QuestionFeedback
from grader.report.reveal import Reveal
from grader.score.graded import Graded
from grader.text import code_spans, visible

_WIDEST = 100
_COLOURS = {
    "pass": "green",
    "fail": "red",
    "inconclusive": "yellow",
    "missing": "default",
    "manual": "magenta",
    "marked": "magenta",
}


def show(
    graded: Graded, assignment: Assignment, locale: str, reveal: Reveal, console: Console
) -> None:
    """The score and the first thing to fix come last, where the reader's eye is."""
    told = feedback(graded, assignment, locale, reveal)
    console.print(Group(*_Writer(locale).report(told)), width=min(console.width, _WIDEST))


class _Writer:
    def __init__(self, locale: str) -> None:
        self._locale = locale

    def report(self, told: Feedback) -> Iterator[RenderableType]:
        yield Text.assemble(
            self._text(plain_prose(told.title), "bold"), "  ", self._text(told.name)
        )
        if told.questions:
            yield Text()
        for question in told.questions.values():
            yield self._heading(question)
            if lines := list(self._remarks(question)):
                yield Padding(Group(*lines), (0, 0, 1, 2), expand=False)
        others = [one for one in told.incidents.values() if one is not told.opening.incident]
        for incident in others[:MOST_SHOWN]:
            yield Text()
            yield self._text(incident.title, "bold")
            yield from self._incident(incident)
        yield Text()
        yield self._opening(told.opening)
        if told.score is not None:
            score = say(
                "Score: {score} / {most}", score=points(told.score), most=points(told.max_score)
            )
            yield self._text(score, "bold")
        yield from (self._text(note, "dim") for note in told.about_score)

    def _heading(self, question: QuestionFeedback) -> Table:
        label, colour = STATUSES[question.status], _COLOURS[question.status]
        heading = Text.assemble(
            (f"{label.sign} ", colour),
            (question.name, "bold"),
            "  ",
            self._text(label.word, colour),
        )
        if question.follows:
            heading += Text(", ") + self._text(question.follows, "dim")
        score = "–" if question.score is None else points(question.score).text(self._locale)
        row = Table.grid(expand=True, padding=(0, 0, 0, 2))
        row.add_column(overflow="fold")
        row.add_column(justify="right", no_wrap=True)
        row.add_row(heading, Text(f"{score} / {points(question.max_score).text(self._locale)}"))
        return row

    def _remarks(self, question: QuestionFeedback) -> Iterator[Text]:
        told = question.remarks
        if question.comment:
            yield self._text(say("From your instructor: {comment}", comment=question.comment))
        if question.follows or question.status in ("pass", "manual", "marked"):
            return
        yield Text(" ").join(map(self._text, told.findings))
        if told.mistake:
            yield self._text(
                say("The mistake: {title}", title=plain_prose(told.mistake.title)), "bold"
            )
        if told.mistake and not told.explained:
            yield self._text(plain_prose(told.mistake.text))
        if told.hint:
            yield self._text(say("Hint: {hint}", hint=told.hint))
        if told.reference:
            yield self._text(told.reference)
        if notes := (*question.about_score, *told.reading):
            yield Text(" ").join(self._text(note, "dim") for note in notes)

    def _incident(self, incident: Incident) -> Iterator[Text]:
        yield self._text(incident.problem) if incident.problem else Text(incident.error, "red")
        for excerpt in incident.excerpts:
            yield self._text(excerpt.caption, "dim")
            for number, line in excerpt.lines.items():
                arrow, style = (">", "bold") if number == excerpt.culprit else (" ", "")
                yield Text.assemble((f"{arrow} {number:3}  ", "dim"), (line, style))

    def _opening(self, opening: Opening) -> Panel:
        title = plain_prose(opening.title) if isinstance(opening.title, str) else opening.title
        lines = [self._text(title, "bold")]
        if opening.question:
            lines[0] = Text.assemble((opening.question, "bold cyan"), ": ", lines[0])
        lines += [self._text(text) for text in (*opening.text, plain_prose(opening.advice)) if text]
        if opening.incident:
            lines += self._incident(opening.incident)
        if opening.knock_on and opening.spoiled:
            names = Text(", ".join(opening.spoiled), "cyan")
            lines.append(Text.assemble(self._text(opening.knock_on), " ", names))
        return Panel(
            Group(*lines),
            title=self._text(opening.kicker),
            title_align="left",
            border_style=_COLOURS[opening.tone],
        )

    def _text(self, words: Message | str, style: str = "") -> Text:
        text = visible(words if isinstance(words, str) else words.text(self._locale))
        spans = ((piece, "cyan" if is_code else "") for piece, is_code in code_spans(text))
        return Text.assemble(*spans, style=style)
