"""What a live check shows: HTML for a notebook, and plain text for a console."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

from grader.assignment.assignment import Assignment
from grader.i18n import say
from grader.questions.judgement import Judgement
from grader.report.feedback import revealed
from grader.report.inline import judgement_html
from grader.report.labels import STATUSES
from grader.report.plain import PlainWriter
from grader.text import visible

Shown: TypeAlias = dict[str, str]
"""By media type, as Jupyter takes it."""

_WIDTH = 80


def line(text: str) -> Shown:
    return {"text/plain": visible(text)}


def judgements(
    judged: Mapping[str, Judgement], assignment: Assignment, locale: str, total: bool
) -> Shown:
    """Return the judgements as HTML and text. With `total`, a count of the passes ends them."""
    told = {name: _with_cause(judgement) for name, judgement in judged.items()}
    html = [judgement_html(name, judgement, assignment, locale) for name, judgement in told.items()]
    text = [part for name in told for part in _plain(name, told[name], assignment, locale)]
    if total:
        statuses = [judgement.status for judgement in told.values()]
        count = say(
            "Answers that pass: {passed} of the {checked} that can be checked here.",
            passed=statuses.count("pass"),
            checked=len(statuses) - statuses.count("manual"),
        ).text(locale)
        html.append(f"<p><strong>{count}</strong></p>")
        text += ["", count]
    return {"text/html": "\n".join(html), **line("\n".join(text))}


def _with_cause(judgement: Judgement) -> Judgement:
    if not judgement.caused_by:
        return judgement
    cause = say("Look at `{name}` first: this answer rests on it.", name=judgement.caused_by)
    return replace(judgement, findings=(*judgement.findings, cause))


def _plain(name: str, judgement: Judgement, assignment: Assignment, locale: str) -> Iterator[str]:
    label = STATUSES[judgement.status]
    yield f"{label.sign} {name}: {label.word.text(locale)}"
    for paragraph in PlainWriter(locale).remarks(revealed(judgement, assignment, locale, "hints")):
        yield from textwrap.wrap(
            paragraph.text, _WIDTH, initial_indent="  ", subsequent_indent="  "
        )
