"""A verdict or a judgement as a self-contained fragment, to show in a notebook."""

from functools import cache

from grader.assignment.assignment import Assignment
from grader.assignment.sheet import Section
from grader.i18n import DEFAULT_LOCALE
from grader.report.evidence import plots, tables
from grader.report.remarks import Remarks, remarks
from grader.report.reveal import Reveal
from grader.report.templating import Templates
from grader.score.judgement import Evidence, Judgement
from grader.verdict import GENERIC_MISTAKES, Verdict, explain

_templates = cache(Templates)


def verdict_html(verdict: Verdict, locale: str = DEFAULT_LOCALE) -> str:
    """Whoever calls `compare` holds the target already, so nothing is kept from them."""
    words = explain(verdict)
    reference = None if verdict.status == "pass" else words.reference
    generic = GENERIC_MISTAKES.get(verdict.mistake or "")
    mistake = Section(generic.title.text(locale), "") if generic else None
    told = Remarks(words.findings, words.reading, mistake, words.hint, reference)
    return _fragment("", verdict.status, told, verdict, locale, "reference")


def judgement_html(
    name: str,
    judgement: Judgement,
    assignment: Assignment,
    locale: str = DEFAULT_LOCALE,
    reveal: Reveal = "hints",
) -> str:
    told = remarks(judgement, assignment, locale, reveal)
    return _fragment(name, judgement.status, told, judgement.evidence, locale, reveal)


def _fragment(
    name: str, status: str, told: Remarks, evidence: Evidence | None, locale: str, reveal: Reveal
) -> str:
    return _templates(locale).render(
        "inline.html",
        name=name,
        status=status,
        remarks=told,
        plots=plots(evidence, reveal),
        tables=tables(evidence, reveal),
    )
