"""A verdict or a judgement as a self-contained fragment, to show in a notebook."""

from functools import cache

from grader.assignment.assignment import Assignment
from grader.i18n import DEFAULT_LOCALE
from grader.questions.draws import judgement_of_draws
from grader.questions.judgement import Advice, Judgement
from grader.questions.mistakes import GENERIC_MISTAKES
from grader.questions.reveal import Reveal
from grader.report.feedback import revealed
from grader.report.templating import Templates
from grader.verdict import Verdict

_templates = cache(Templates)


def verdict_html(verdict: Verdict, locale: str = DEFAULT_LOCALE) -> str:
    """Return a verdict with nothing held back: whoever calls `compare` has the target."""
    judgement = judgement_of_draws(verdict)
    generic = GENERIC_MISTAKES.get(verdict.mistake or "")
    advice = Advice(generic.title.text(locale), "") if generic else None
    told = judgement.revealed("hints" if verdict else "reference", advice, locale)
    return _fragment("", judgement, told, locale, "reference")


def judgement_html(
    name: str,
    judgement: Judgement,
    assignment: Assignment,
    locale: str = DEFAULT_LOCALE,
    reveal: Reveal = "hints",
) -> str:
    told = revealed(judgement, assignment, locale, reveal)
    return _fragment(name, judgement, told, locale, reveal)


def _fragment(name: str, judgement: Judgement, told: Judgement, locale: str, reveal: Reveal) -> str:
    return _templates(locale).render(
        "inline.html",
        name=name,
        status=judgement.status,
        remarks=told,
        plots=judgement.plots(reveal),
        tables=judgement.tables(reveal),
    )
