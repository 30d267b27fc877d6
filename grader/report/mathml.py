"""LaTeX as MathML, which browsers typeset with no script and no font to fetch."""

import html
import re
from functools import lru_cache
from xml.etree import ElementTree

MAX_FORMULA = 2_000
"""Characters. A longer formula is shown as it was typed."""

# A few nested definitions expand to gigabytes.
_DEFINITION = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{aligned\}")
_THIN_SPACE = "0.12em"


@lru_cache(maxsize=1024)
def typeset(latex: str, display: bool) -> str:
    """Return MathML, or the source as code where it cannot be typeset. Sanitise the result."""
    from latex2mathml.converter import convert_to_element

    source = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or _DEFINITION.search(latex):
        return source
    try:
        math = convert_to_element(
            _ALIGNED.sub(r"\1{align*}", latex), display="block" if display else "inline"
        )
        math.attrib.pop("xmlns", None)
        for element in math.iter():
            _tidy(element)
        return ElementTree.tostring(math, encoding="unicode")
    except Exception:  # Its errors for bad LaTeX share no base class.
        return source


def _tidy(element: ElementTree.Element) -> None:
    """Give operators the spacing that TeX does. The converter takes some for variables."""
    element.text = html.unescape(element.text or "")
    if element.tag == "mi" and element.text == "~":
        element.tag, element.text = "mo", "∼"
    elif element.tag == "mi" and len(element.text) > 1:
        element.tag = "mo"
        element.attrib.update(lspace=_THIN_SPACE, rspace=_THIN_SPACE)
    elif element.tag == "mo" and element.text == "|":
        element.attrib.update(lspace="0", rspace="0")
