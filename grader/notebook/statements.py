"""Where a script's top-level statements begin.

A parser would give up at the first syntax error. This only pairs quotes and brackets, and passes
over those without a partner, so that the error stays within its own statement.
"""

import re
from collections import Counter

from grader.notebook.cells import Language

_ONE_LINE_STRING = r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\""""
_LONG_STRING = {
    "python": r"""'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"""",
    # A quote that closes where a string would open means that the first was left open.
    "r": r"""`[^`\n]*+`|%[^%\s]*+%|\\['"]|"""
    r"""\b[rR]"(?P<dashes>-*+)\((?:(?![rR]"-*+\()[^\n])*?\)(?P=dashes)"|"""
    r"""'(?:\\.|[^'\\])*+'(?=[ \t]*(?:[\n,;)\]}#]|\Z))|"""
    r""""(?:\\.|[^"\\])*+"(?=[ \t]*(?:[\n,;)\]}#]|\Z))""",
}
_TOKENS = {
    language: re.compile(
        rf"(?P<comment>#[^\n]*)|(?P<string>{long}|{_ONE_LINE_STRING})|(?P<open>['\"][^\n]*)"
        r"|[][(){}]",
        re.DOTALL,
    )
    for language, long in _LONG_STRING.items()
}
_OPENER = {")": "(", "]": "[", "}": "{"}
_GOES_ON_FROM_ABOVE = {
    "python": re.compile(r"[ \t)\]}]|(?:else|elif|except|finally)\b"),
    "r": re.compile(r"\s*(?:else\b|[)\]}])"),
}
_GOES_ON_BELOW = {
    "python": re.compile(r"^@|\\$"),
    "r": re.compile(
        r"(?:[-+*/^<>=&|~,$@:!%]|(?<![\w.])(?:else|repeat|(?:if|for|while|function|\\) *\(_*\)))$"
    ),
}


def first_lines(code: str, language: Language) -> list[int]:
    """Return the index of the line on which each statement begins."""
    starts = []
    index, goes_on, left_open = 0, False, False
    for line in _outline(code, language).split("\n"):
        text = line.replace("\r", "_").rstrip()
        if text:
            in_broken_block = left_open and text[0] in " \t"
            if not (goes_on or in_broken_block or _GOES_ON_FROM_ABOVE[language].match(text)):
                starts.append(index)
                left_open = False
            left_open = left_open or text.count("{") + text.count("(") > sum(map(text.count, ")}"))
            goes_on = _GOES_ON_BELOW[language].search(text) is not None
        index += 1 + line.count("\r")
    return starts


def _outline(code: str, language: Language) -> str:
    """Return the code without comments, and with whatever is in quotes or brackets blanked out.

    Line ends in there become carriage returns: they are counted, but end no statement.
    """
    spans: list[tuple[int, int, str]] = []
    opened: list[tuple[str, int]] = []
    counts: Counter[str] = Counter()
    for token in _TOKENS[language].finditer(code):
        if token["comment"]:
            spans.append((*token.span(), ""))
        elif token["string"] or token["open"]:
            spans.append((token.start(), token.end() - 1, "_"))
        elif token[0] not in _OPENER:
            opened.append((token[0], token.end()))
            counts[token[0]] += 1
        elif counts[_OPENER[token[0]]]:
            bracket = None
            while bracket != _OPENER[token[0]]:
                bracket, start = opened.pop()
                counts[bracket] -= 1
            while spans and spans[-1][0] >= start:
                spans.pop()
            spans.append((start, token.start(), "_"))
    pieces, position = [], 0
    for start, end, blank in spans:
        pieces += [code[position:start], blank, "\r" * code.count("\n", start, end)]
        position = end
    return "".join(pieces) + code[position:]
