"""GitHub-flavoured Markdown, in which nothing that a student wrote becomes markup or a link."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from grader.i18n import say
from grader.platforms.plain_feedback import PlainFeedback
from grader.report.feedback import QuestionFeedback
from grader.report.labels import STATUSES
from grader.report.plain import PlainWriter
from grader.text import code_spans

_MARKUP = re.compile(r"[\\*_\[\]<>&#~$]|^[-+=:]|(?<=\d)[.)](?= |$)")
_ENTITIES = {ord("`"): "&#96;", ord("|"): "&#124;"}
_LINKED = re.compile(r"((?<![^\s`])[^\s`]*?(?:@|://|www\.)[^\s`]*)", re.IGNORECASE)
"""GitHub makes links and mentions of these words however they are escaped, unless they are code."""


def markdown(told: PlainFeedback) -> str:
    return "\n\n".join(_blocks(told)) + "\n"


def _blocks(told: PlainFeedback) -> Iterator[str]:
    writer = told.writer
    yield f"# {_inline(told.title)}"
    yield f"## {_inline(told.headline)}"
    yield from _prose(told.paragraphs)
    if told.questions:
        header = [writer.text(words) for words in (say("Question"), say("Result"), say("Points"))]
        rows = [_row(*header), "| --- | --- | ---: |"]
        rows += [
            _row(_label(q, writer), writer.verdict(q), writer.score(q)) for q in told.questions
        ]
        yield "\n".join(rows)
    for incident in told.incidents:
        yield f"### {_inline(writer.text(incident.title))}"
        yield _verbatim(f"{writer.problem(incident)}\n{writer.listing(incident)}")
    for question in told.questions:
        if question.is_failed and not question.follows:
            yield f"### {_inline(_label(question, writer))}"
            yield from _prose(writer.paragraphs(question))


def _label(question: QuestionFeedback, writer: PlainWriter) -> str:
    title = writer.title(question.section.title)
    return f"{STATUSES[question.status].sign} {title} (`{question.name}`)"


def _row(*cells: str) -> str:
    return "| " + " | ".join(_inline(cell).replace("|", r"\|") for cell in cells) + " |"


def _prose(paragraphs: Iterable[str]) -> Iterator[str]:
    return filter(None, (_inline(line) for text in paragraphs for line in text.split("\n")))


def _inline(text: str) -> str:
    pieces = [
        (part, is_code or bool(index % 2))
        for piece, is_code in code_spans(" ".join(text.split()))
        for index, part in enumerate(_LINKED.split(piece))
        if part
    ]
    written = []
    for is_code, run in groupby(pieces, key=lambda piece: piece[1]):
        part = "".join(part for part, _ in run)
        written.append(
            f"`{part}`" if is_code else _MARKUP.sub(r"\\\g<0>", part).translate(_ENTITIES)
        )
    return "".join(written)


def _verbatim(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text + " ``"))))
    return f"{fence}text\n{text.strip()}\n{fence}"
