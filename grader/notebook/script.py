"""Python and R scripts as cells, so that one error does not stop the code after it."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from grader.i18n import Message
from grader.notebook import statements
from grader.notebook.cells import Cell, Language, Notebook
from grader.notebook.language import choose_language

_MOST_CELLS = 1_000
"""Each cell costs a round trip to the kernel, so beyond this statements share one."""
_CELL_MARK = re.compile(r"# ?(?:%%(?![A-Za-z])|In ?\[[ \d*]*\]:|<codecell>)")
_COMMENT_SIGN = re.compile(r"^[ \t]*#'? ?", re.MULTILINE)
# Exports keep Markdown cells as comments (Jupyter, knitr's spin) or as bare strings (Colab).
_MARKED_PROSE = re.compile(
    r"^#'? ?<!--.*(?:\n(?:#(?! ?(?:%%|In ?\[)).*)?$)*|^\"\"\"(?P<text><!--(?s:.*?))(?:\"\"\"|\Z)",
    re.MULTILINE,
)


def read(text: str, declared: Language) -> tuple[Notebook, list[Message]]:
    language = choose_language(text, declared)
    lines = text.split("\n")
    marks = [index for index, line in enumerate(lines) if _CELL_MARK.match(line)]
    starts = marks or statements.first_lines(text, language)
    starts = starts[:: math.ceil(len(starts) / _MOST_CELLS) or 1]
    cells: list[Cell] = []
    for start, end in pairwise(sorted({0, *starts, len(lines)})):
        if marks and re.search(r"\[(markdown|md|raw)\]", lines[start]):
            prose = _COMMENT_SIGN.sub("", "\n".join(lines[start + 1 : end]))
            cells.append(Cell("markdown", prose.strip(), start + 1))
        else:
            cells += _code_and_prose("\n".join(lines[start:end]), start + 1)
    if not marks and (code := [index for index, cell in enumerate(cells) if cell.kind == "code"]):
        for index in code[:-1]:
            cells[index] = replace(cells[index], keeps_figure=True)
    return Notebook(language, tuple(cells)), []


def _code_and_prose(source: str, line: int) -> Iterator[Cell]:
    """Yield a piece of code, then any Markdown in it that begins with a starter's marker."""
    if source.strip():
        yield Cell("code", source.rstrip(), line)
    for found in _MARKED_PROSE.finditer(source):
        yield Cell("markdown", (found["text"] or _COMMENT_SIGN.sub("", found[0])).strip(), line)
