"""What a student's cells showed, as safe HTML."""

import base64

from markupsafe import Markup

from grader.execute.run import Output
from grader.i18n import DEFAULT_LANG, say
from grader.report.text import clip, visible

MAX_TEXT = 4_000
"""Characters of one printed output that a page shows."""

_SVG = "image/svg+xml"
_FIGURES = {"image/png", "image/jpeg", _SVG}


def is_figure(output: Output) -> bool:
    return output.mime in _FIGURES


def output_html(output: Output, lang: str = DEFAULT_LANG) -> Markup:
    """A figure as an image, and anything else as text."""
    if is_figure(output):
        return _figure(output, lang)
    printed = visible(clip(output.data.rstrip(), MAX_TEXT))
    return Markup("<pre>{}</pre>").format(printed) if printed else Markup()


def _figure(output: Output, lang: str) -> Markup:
    # As an image, an SVG can neither run its scripts nor load anything.
    data = output.data
    if output.mime == _SVG:
        data = base64.b64encode(data.encode("utf-8", "replace")).decode()
    label = say("A figure drawn by cell {cell}", cell=output.cell + 1).text(lang)
    return Markup('<img src="data:{};base64,{}" alt="{}">').format(output.mime, data, label)
