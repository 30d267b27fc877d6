"""A student's feedback in the terminal. All of it is `Text`, in which markup means nothing."""

from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from grader.assignment.assignment import Assignment
from grader.i18n import Message, say
from grader.questions.reveal import Reveal
from grader.records import Graded
from grader.report.feedback import Feedback, Opening, QuestionFeedback, feedback
from grader.report.incidents import MOST_SHOWN, Incident
from grader.report.labels import STATUSES, total_score
from grader.report.plain import PlainWriter, plain_prose
from grader.text import code_spans

_WIDEST = 100
_STYLES = {"normal": "", "strong": "bold", "faint": "dim"}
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
    """Print the feedback, with the score and the first thing to fix last, where the eye is."""
    told = feedback(graded, assignment, locale, reveal)
    console.print(Group(*_Layout(locale).report(told)), width=min(console.width, _WIDEST))


class _Layout:
    def __init__(self, locale: str) -> None:
        self._plain = PlainWriter(locale)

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
            yield self._text(total_score(told.score, told.max_score), "bold")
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
        row = Table.grid(expand=True, padding=(0, 0, 0, 2))
        row.add_column(overflow="fold")
        row.add_column(justify="right", no_wrap=True)
        row.add_row(heading, Text(self._plain.score(question)))
        return row

    def _remarks(self, question: QuestionFeedback) -> Iterator[Text]:
        if question.comment:
            yield self._text(say("From your instructor: {comment}", comment=question.comment))
        if not question.follows and question.status not in ("pass", "manual", "marked"):
            for paragraph in self._plain.remarks(question.remarks, question.about_score):
                yield self._text(paragraph.text, _STYLES[paragraph.weight])

    def _incident(self, incident: Incident) -> Iterator[Text]:
        yield self._text(incident.problem) if incident.problem else Text(incident.error, "red")
        for excerpt in incident.excerpts:
            yield self._text(excerpt.caption, "dim")
            for number, line in excerpt.lines.items():
                style = "bold" if number == excerpt.culprit else ""
                yield Text.assemble((excerpt.gutter(number), "dim"), (line, style))

    def _opening(self, opening: Opening) -> Panel:
        lines = [self._text(self._plain.title(opening.title), "bold")]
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
        text = self._plain.text(words)
        spans = ((piece, "cyan" if is_code else "") for piece, is_code in code_spans(text))
        return Text.assemble(*spans, style=style)
