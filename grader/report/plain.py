"""Feedback as plain text, for the terminal, CI and a console. `Backticks` mark code in it."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from xml.etree import ElementTree

from grader.i18n import Message, say
from grader.questions.judgement import Judgement
from grader.report.feedback import QuestionFeedback
from grader.report.incidents import Incident
from grader.report.labels import STATUSES, points
from grader.report.mathml import typeset
from grader.text import clip, visible

_FORMULA = re.compile(r"`[^`]*`|\$\$?([^$]+)\$\$?")
_EMPHASIS = re.compile(r"`[^`]*`|(?<![\w*])(\*\*?)(?=\S)([^*]+)\1")
_WRAPPED_LINE = re.compile(r"(?<=\S)\n(?![\n*-]|\d+\.)")
_BETWEEN_PARTS = {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": "_^", "munderover": "_^"}


@dataclass(frozen=True)
class Paragraph:
    text: str
    weight: Literal["normal", "strong", "faint"] = "normal"


@dataclass(frozen=True)
class PlainWriter:
    """Its texts may quote the student, and hold no control character but tab and newline."""

    locale: str
    longest: int = sys.maxsize
    """Characters of one paragraph."""

    def text(self, words: Message | str) -> str:
        text = words if isinstance(words, str) else words.text(self.locale)
        return visible(clip(text, self.longest))

    def title(self, title: Message | str) -> str:
        """Return a heading, which is the instructor's Markdown if it is a string."""
        return self.text(plain_prose(title) if isinstance(title, str) else title)

    def remarks(self, told: Judgement, about_score: Sequence[Message] = ()) -> list[Paragraph]:
        """Return what was found and, unless the answer is in order, what to do about it."""
        paragraphs = [self._joined(told.findings)]
        if told.status not in ("pass", "manual"):
            if told.mistake:
                title = say("The mistake: {title}", title=plain_prose(told.mistake.title))
                paragraphs.append(Paragraph(self.text(title), "strong"))
            advice = [
                plain_prose(told.mistake.text) if told.mistake and not told.explained else None,
                told.hint and say("Hint: {hint}", hint=told.hint),
                told.reference,
            ]
            paragraphs += [Paragraph(self.text(words)) for words in advice if words]
            paragraphs.append(replace(self._joined([*about_score, *told.reading]), weight="faint"))
        return [paragraph for paragraph in paragraphs if paragraph.text]

    def paragraphs(self, question: QuestionFeedback) -> list[str]:
        """Return a question's feedback, to be read without the others'.

        So its advice is given in full, unless another failure explains this one.
        """
        told = replace(question.remarks, explained=False)
        whole = (
            [self._joined(told.findings)]
            if question.follows
            else self.remarks(told, question.about_score)
        )
        return [paragraph.text for paragraph in whole if paragraph.text]

    def explanation(self, question: QuestionFeedback) -> str:
        """Return the same paragraphs as one text, with the incident that cost the answer."""
        incident = [self.incident(question.incident)] if question.incident else []
        return "\n\n".join([*self.paragraphs(question), *incident])

    def verdict(self, question: QuestionFeedback) -> str:
        words = filter(None, [STATUSES[question.status].word, question.follows])
        return ", ".join(map(self.text, words))

    def score(self, question: QuestionFeedback) -> str:
        earned = "–" if question.score is None else self.text(points(question.score))
        return f"{earned} / {self.text(points(question.max_score))}"

    def incident(self, incident: Incident) -> str:
        parts = self.text(incident.title), self.problem(incident), self.listing(incident)
        return "\n".join(filter(None, parts))

    def problem(self, incident: Incident) -> str:
        return self.text(incident.problem or incident.error)

    def listing(self, incident: Incident) -> str:
        """Return the student's own lines, which are to be shown as they are."""
        lines = []
        for excerpt in incident.excerpts:
            lines.append(self.text(excerpt.caption))
            lines += [excerpt.gutter(number) + line for number, line in excerpt.lines.items()]
        return "\n".join(lines)

    def _joined(self, sentences: Sequence[Message]) -> Paragraph:
        return Paragraph(self.text(" ".join(one.text(self.locale) for one in sentences)))


def plain_prose(markdown: str) -> str:
    """Return Markdown as plain text. Backticks stay, since they mark code in messages too."""
    text = _WRAPPED_LINE.sub(" ", markdown)
    text = _EMPHASIS.sub(lambda found: found[2] or found[0], text)
    return _FORMULA.sub(lambda found: _formula(found[1]) if found[1] else found[0], text)


def _formula(latex: str) -> str:
    return " ".join(_linear(ElementTree.fromstring(typeset(latex, False))).split())


def _linear(element: ElementTree.Element) -> str:
    """Return MathML on one line, such as x^2 or (a+b)/2."""
    parts = [_linear(child) for child in element]
    if signs := _BETWEEN_PARTS.get(element.tag):
        first, *rest = map(_grouped, parts)
        base = first if element.tag == "mfrac" else parts[0].strip()
        scripts = "".join(sign + part for sign, part in zip(signs, rest, strict=False))
        return base + scripts + (" " if base in ("∑", "∏", "∫") else "")
    if element.tag == "msqrt":
        return f"√{_grouped(''.join(parts))}"
    text = element.text or ""
    spaced = element.tag == "mspace" or (
        element.tag == "mo" and (len(text) > 1 or text in "=<>∼∝≤≥")
    )
    return f" {text} " if spaced else text + "".join(parts)


def _grouped(part: str) -> str:
    part = part.strip()
    return part if len(part) == 1 or part.isdigit() else f"({part})"
