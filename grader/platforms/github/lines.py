"""Where a cell's line stands in the file itself. GitHub counts the raw lines of an `.ipynb`."""

import re
from pathlib import Path

from grader.notebook import ipynb
from grader.notebook.cells import Notebook
from grader.notebook.code import may_set
from grader.records import Graded
from grader.text import decode

_STRING_OR_NEWLINE = re.compile(r'\n|"(?:[^"\\]++|\\.)*+"(?P<is_key>(?=\s*:))?', re.DOTALL)
_TAG = re.compile("\ufdd0(\\d+)\ufdd1")
"""Noncharacters, which Unicode reserves for a program's own use."""


class Lines:
    """All lines count from 1, and the first stands in for a place that is not known."""

    def __init__(self, path: Path, notebook: Notebook) -> None:
        is_json = all(cell.line is None for cell in notebook.cells)
        self._cells = (_tagged(decode(path.read_bytes())) if is_json else notebook).cells

    def of(self, cell: int, line: int) -> int:
        if not 0 <= cell < len(self._cells):
            return 1
        found = self._cells[cell]
        if found.line is not None:
            return found.line + line - 1
        tags = _TAG.findall("\n".join(found.source.split("\n")[:line]))
        return int(tags[-1]) if tags else 1


def _tagged(text: str) -> Notebook:
    """Return the notebook as read when every string begins with the number of its line."""
    line = 1

    def tag(token: re.Match[str]) -> str:
        nonlocal line
        start, line = line, line + token[0].count("\n")
        is_value = token[0] != "\n" and token["is_key"] is None
        return f'"\ufdd0{start}\ufdd1{token[0][1:]}' if is_value else token[0]

    return ipynb.read(_STRING_OR_NEWLINE.sub(tag, text))[0]


def where_answered(name: str, graded: Graded) -> tuple[int, int] | None:
    """Return the cell and line that set an answer or, failing that, the first to mention it."""
    cells = graded.notebook.cells if graded.notebook else ()
    answer = graded.run.answers.get(name) if graded.run else None
    word = rf"(?<![\w.]){re.escape(name)}\b"
    if answer and 0 <= answer.cell < len(cells):
        lines = list(enumerate(cells[answer.cell].source.split("\n"), 1))
        setting = (n for n, text in reversed(lines) if may_set(text, name, strictly=True))
        return answer.cell, next(setting, 1)
    mentions = (
        (index, number)
        for index, cell in enumerate(cells)
        for number, text in enumerate(cell.source.split("\n"), 1)
        if re.search(word if cell.kind == "code" else f"`{word}`", text)
    )
    return next(mentions, None)
