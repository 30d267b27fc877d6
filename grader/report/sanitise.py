"""The last step for any HTML that we did not write ourselves."""

import re

import nh3
from markupsafe import Markup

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


def _allowed_value(tag: str, attribute: str, value: str) -> str | None:
    """Nothing may load from anywhere, and a link may not point into the reader's own disk."""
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
