"""What a student's cells showed, as safe HTML."""

import base64

from markupsafe import Markup

from grader.execute.run import Output
from grader.i18n import DEFAULT_LANG, say
from grader.report.markup import student_markdown
from grader.report.sanitise import sanitised
from grader.report.text import as_printed, clip, visible

MAX_TEXT = 4_000
"""Characters of one printed output that a page shows."""
MAX_HTML = 30_000
"""Characters of one HTML output, such as a table. Parsing deeply nested tags is quadratic."""

_SVG = "image/svg+xml"
_FIGURES = {"image/png", "image/jpeg", "image/gif", "image/webp", _SVG}


def is_figure(output: Output) -> bool:
    return output.mime in _FIGURES


def output_html(output: Output, lang: str = DEFAULT_LANG) -> Markup:
    """A figure, a table or text. Empty for a kind of output that only works by running."""
    if is_figure(output):
        return _figure(output, lang)
    if output.mime == "text/html":
        return sanitised(visible(output.data[:MAX_HTML]))
    if output.mime in ("text/markdown", "text/latex"):
        return student_markdown(clip(output.data, MAX_TEXT))
    if output.mime == "text/plain" and (printed := as_printed(output.data)):
        return Markup("<pre>{}</pre>").format(visible(clip(printed, MAX_TEXT)))
    return Markup()


def _figure(output: Output, lang: str) -> Markup:
    # As an image, an SVG can neither run its scripts nor load anything.
    data = output.data
    if output.mime == _SVG:
        data = base64.b64encode(data.encode("utf-8", "replace")).decode()
    label = say("A figure drawn by cell {cell}", cell=output.cell + 1).text(lang)
    return Markup('<img src="data:{};base64,{}" alt="{}">').format(output.mime, data, label)
