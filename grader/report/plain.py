"""An instructor's Markdown for a terminal, where nothing can be typeset."""

import re
from xml.etree import ElementTree

from grader.report.mathml import typeset

_FORMULA = re.compile(r"`[^`]*`|\$\$?([^$]+)\$\$?")
_EMPHASIS = re.compile(r"`[^`]*`|(?<![\w*])(\*\*?)(?=\S)([^*]+)\1")
_WRAPPED_LINE = re.compile(r"(?<=\S)\n(?![\n*-]|\d+\.)")
_BETWEEN_PARTS = {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": "_^", "munderover": "_^"}


def plain_prose(markdown: str) -> str:
    """Backticks are kept: they mark code in messages too."""
    text = _WRAPPED_LINE.sub(" ", markdown)
    text = _EMPHASIS.sub(lambda found: found[2] or found[0], text)
    return _FORMULA.sub(lambda found: _formula(found[1]) if found[1] else found[0], text)


def _formula(latex: str) -> str:
    return " ".join(_linear(ElementTree.fromstring(typeset(latex, False))).split())


def _linear(element: ElementTree.Element) -> str:
    """MathML on one line: x^2, (a+b)/2."""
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
