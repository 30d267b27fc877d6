"""Which kernel runs some code."""

import re

from grader.i18n import say
from grader.notebook.cells import Language
from grader.notebook.limits import Unreadable

_SIGNS: dict[Language, re.Pattern[str]] = {
    "python": re.compile(
        r"^[ \t]*(?:import \w|from [\w.]+ import |def \w+\(|(?:for|if|while) [^#\n]{1,200}:$)"
        r"|\bnp\.\w|\blambda[ \w,]{0,80}:|\bNone\b",
        re.MULTILINE,
    ),
    "r": re.compile(
        r"^[ \t]*[\w.$\[\],]+ *<<?- *\S|\b(?:library|function|c|read\.csv|set\.seed) ?\(|\bNULL\b",
        re.MULTILINE,
    ),
}
_SAMPLE = 20_000
_OTHERS = re.compile(r"\b(?:julia|octave|matlab|stata|sas|scala|java(?:script)?|bash|wolfram)\b")


def language_named(label: str) -> Language | None:
    """Return the language that a label means, which may name a kernel of the student's."""
    if re.search(r"python|pyodide|pyspark|\bpy\d*\b", label, re.IGNORECASE):
        return "python"
    return "r" if re.search(r"\b(?:i?r\d*|xr|webr|irkernel)\b", label, re.IGNORECASE) else None


def choose_language(code: str, *labels: str) -> Language:
    """Return the language of the first telling label, unless the code is plainly the other."""
    declared = next(filter(None, map(language_named, labels)), None)
    signs = {language: len(sign.findall(code[:_SAMPLE])) for language, sign in _SIGNS.items()}
    likeliest = max(signs, key=lambda language: signs[language])
    plain = signs[likeliest] >= 2 + 4 * min(signs.values())
    if not declared and not plain and (other := _OTHERS.search(" ".join(labels).lower())):
        raise Unreadable(
            say("It is written in {language}. Only Python and R are graded.", language=other[0])
        )
    return likeliest if plain or not declared else declared
