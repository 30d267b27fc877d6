"""Messages and Markdown as safe HTML."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.report.mathml import typeset
from grader.text import clip, code_spans, visible

MAX_WRITTEN = 20_000
"""Characters of a written answer that a page shows."""
_MAX_TYPESET = 5 * MAX_WRITTEN
_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("lspace", "rspace", "width", "linethickness", "minsize", "maxsize", "movablelimits"),
    "columnalign",
}
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]")
_LINK = re.compile(r"https?://|mailto:")


@lru_cache(maxsize=4096)
def message_html(text: str) -> Markup:
    """Return the HTML of plain text in which backticks mark code."""
    return Markup(
        "".join(
            f"<code>{escape(piece)}</code>" if is_code else escape(piece)
            for piece, is_code in code_spans(visible(text))
        )
    )


@lru_cache(maxsize=512)
def sheet_markdown(text: str, inline: bool = False) -> Markup:
    """Return the HTML of the instructor's prose, typeset once for the whole class."""
    parser = _parser(html=True)
    return sanitised(parser.renderInline(text) if inline else parser.render(text))


def student_markdown(text: str) -> Markup:
    """Return the HTML of a student's prose. Tags stay text, so that no word is lost."""
    text = visible(clip(text, MAX_WRITTEN))
    html = _parser(html=False).render(text)
    if len(html) > _MAX_TYPESET:  # Tables, links and formulas can grow a thousandfold.
        return Markup("<pre>{}</pre>").format(text)
    return sanitised(html)


@cache
def _parser(*, html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": html}).enable(["table", "strikethrough"])
    # Digits beside a dollar sign are a price: "R$5 or R$10".
    return parser.use(dollarmath_plugin, allow_digits=False, double_inline=True, renderer=_formula)


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    return typeset(latex, options["display_mode"])


def _allowed_value(tag: str, attribute: str, value: str) -> str | None:
    """Return the value, or None if it would load anything or link into the reader's disk."""
    if attribute == "src":
        return value if _EMBEDDED_IMAGE.match(value) else None
    if attribute == "href":
        return value if _LINK.match(value) else None
    return value


# Without class, id and style, foreign HTML cannot dress up as our verdicts or cover them.
_CLEANER = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS - {"area", "map", "bdo"}) | _MATH_TAGS | {"tfoot"},
    attributes={**nh3.ALLOWED_ATTRIBUTES, **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES)},
    attribute_filter=_allowed_value,
    url_schemes={"http", "https", "mailto", "data"},
)


def sanitised(html: str) -> Markup:
    return Markup(_CLEANER.clean(html))
