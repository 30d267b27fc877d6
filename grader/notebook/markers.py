"""The comments by which a starter remembers itself.

They stand in the cells' text because Colab, exports and copying lose metadata.
"""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from grader.notebook.cells import Cell, Notebook

SECTION_MARKER = "<!-- section -->"
"""Opens each part of the starter's own prose, and so ends the written answer before it."""

_STARTER = re.compile(r"<!--\s*posterior-grader\s+assignment=(\S+)\s+lang=([\w-]+)\s*-->")
_MARKER = re.compile(r"<!--\s*(?:answer:\s*(\w+)|section)\s*-->")
# Visual editors put a comment into a block of raw HTML.
_RAW_BLOCK = re.compile(r"^```\{=html\}\n(<!--[^\n]*-->)\n```$", re.MULTILINE)


@dataclass(frozen=True)
class StarterMark:
    """What a notebook says of itself. Anyone can write it: `assignment` is never a path."""

    assignment: str
    locale: str


def starter_marker(origin: StarterMark) -> str:
    return f"<!-- posterior-grader assignment={quote(origin.assignment)} lang={origin.locale} -->"


def starter_mark_of(notebook: Notebook) -> StarterMark | None:
    found = next(filter(None, (_STARTER.search(cell.source) for cell in notebook.cells)), None)
    return StarterMark(unquote(found[1]), found[2]) if found else None


def answer_marker(name: str) -> str:
    return f"<!-- answer: {name} -->"


def answer_cell(name: str, text: str) -> Cell:
    return Cell("markdown", f"{answer_marker(name)}\n\n{text}")


def written_answers(notebook: Notebook, name: str) -> list[str]:
    """Return the prose from each copy of a question's marker to the next marker, over any cells."""
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.kind == "markdown")
    _, *parts = _MARKER.split(_RAW_BLOCK.sub(r"\1", prose))
    owned = zip(parts[::2], parts[1::2], strict=True)
    return [text.strip() for owner, text in owned if owner == name and text.strip()]
