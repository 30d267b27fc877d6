"""A plot as SVG. This runs many times a page, so it builds strings instead of using a template."""

from functools import lru_cache
from html import escape

from markupsafe import Markup

from grader.i18n import Message, say
from grader.plots.canvas import SIZE, Axis, Plot, Role
from grader.text import visible

_LONG_LABEL = 7
_SWATCHES: dict[Role, str] = {
    "yours-area": "M1 1h20v8H1z",
    "band": "M0 0h22v10H0z",
    "yours-dots": "M5 5h0m12 0h0",
    "cloud": "M4 7h0m7-4h0m7 3h0",
    "yours-bar": "M4 5h14",
}


def swatch(role: Role) -> str:
    """Return a path that shows the role in a legend."""
    return _SWATCHES.get(role, "M0 5h22")


def canvas_html(plot: Plot, locale: str) -> Markup:
    x, y = plot.frame.x, plot.frame.y
    across = _labelled(x, x.ticks(6) if plot.x_ticks is None else list(plot.x_ticks), locale)
    if plot.x_ticks is None and any(len(label) > _LONG_LABEL for _, label in across):
        across = across[:: max(2, len(across) - 1)]
    up = _labelled(y, y.ticks(5), locale) if plot.y_ticks else []
    margin = 14 + 7 * max((max(len(label), 4) for _, label in up), default=0)
    parts = [
        f'<div class="canvas" style="padding-left:{margin}px">',
        f'<svg width="100%" role="img" aria-label="{_text(plot.title, locale)}">',
        *(
            f'<line x1="{at:.1f}%" x2="{at:.1f}%" y2="100%"/>'
            f'<text x="{at:.1f}%" y="100%" dy="15" text-anchor="middle">{label}</text>'
            for at, label in across
        ),
        *(
            f'<text x="-6" y="{100 - at:.1f}%" dy="4" text-anchor="end">{label}</text>'
            f'<line x2="100%" y1="{100 - at:.1f}%" y2="{100 - at:.1f}%"/>'
            for at, label in up
        ),
        '<line class="axis" x2="100%" y1="100%" y2="100%"/>',
        f'<text x="50%" y="100%" dy="31" text-anchor="middle">{_text(plot.x_label, locale)}</text>',
        # The fill and stroke are for viewers that strip styles.
        f'<svg viewBox="0 0 {SIZE} {SIZE}" preserveAspectRatio="none" fill="none" stroke="gray">',
        *(
            f'<path class="{mark.role}" d="{mark.path}">'
            + (f"<title>{_text(mark.name, locale)}</title></path>" if mark.name else "</path>")
            for mark in plot.marks
            if mark.path
        ),
        "</svg></svg></div>",
    ]
    return Markup("".join(parts))


def _labelled(axis: Axis, values: list[float], locale: str) -> list[tuple[float, str]]:
    """Return each value's place along the axis in percent, and its label."""
    return [
        (100 * (value - axis.low) / (axis.high - axis.low), _number(value, locale))
        for value in values
    ]


@lru_cache(maxsize=4096)
def _number(value: float, locale: str) -> str:
    return say("{number:,.12g}", number=value).text(locale).replace("-", "−")


def _text(words: Message | str, locale: str) -> str:
    text = words if isinstance(words, str) else words.text(locale).replace("`", "")
    return escape(visible(text))
