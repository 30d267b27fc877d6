"""The worked solution's code, cut into a set-up and the cells of each question."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.errors import GraderError
from grader.notebook.code import plainly_assigned

_CELL_MARK = re.compile(r"^#[ \xa0]?%%[^\S\n]*(.*?)[^\S\n]*$", re.MULTILINE)


@dataclass(frozen=True)
class Solution:
    setup: str
    cells: tuple[tuple[str, str], ...]
    """Each cell's question and its code."""
    file: str = ""
    helpers: dict[str, bytes] = field(default_factory=dict)
    """Code beside it that it uses, such as a Stan model. Students do not get it."""

    def edited(self, old: str, new: str) -> "Solution":
        cells = tuple((name, code.replace(old, new)) for name, code in self.cells)
        return replace(self, setup=self.setup.replace(old, new), cells=cells)


def parse_solution(cells: Iterable[str], path: Path, questions: list[str]) -> Solution:
    """Return the solution in a notebook's code cells, or in a script given as one cell."""
    marked = list(_marked(cells, path, questions))
    if not any(owner for owner, _ in marked):
        # Nothing says where the set-up ends, so none of it may go out with the starter.
        return Solution("", tuple(_guessed([code for _, code in marked], questions)), path.name)
    setup = "\n\n".join(code for owner, code in marked if not owner)
    if given_away := [name for name in questions if name in plainly_assigned(setup)]:
        raise GraderError(
            f"{path}: the set-up, which students get, sets the answer `{given_away[0]}`. Put "
            f"`# %% {given_away[0]}` above the code that works it out."
        )
    return Solution(setup, tuple(cell for cell in marked if cell[0]), path.name)


def _marked(cells: Iterable[str], path: Path, questions: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each piece of code with the last question that was named above it."""
    owner = ""
    for cell in cells:
        parts = ["", *_CELL_MARK.split(cell)]
        for name, code in zip(parts[::2], parts[1::2], strict=True):
            if name and name not in questions:
                raise GraderError(
                    f"{path}: `# %% {name}` names no question. Use one of: {', '.join(questions)}."
                )
            if name and owner and questions.index(name) < questions.index(owner):
                raise GraderError(
                    f"{path}: `# %% {name}` stands after `# %% {owner}`. Put the cells in the "
                    "order of the questions in assignment.toml."
                )
            owner = name or owner
            if code.strip():
                yield owner, code.strip()


def _guessed(cells: list[str], questions: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each cell with the first question that is still open, so the cells keep their order."""
    open_from = 0
    for code in cells:
        yield questions[min(open_from, len(questions) - 1)], code
        while open_from < len(questions) and questions[open_from] in plainly_assigned(code):
            open_from += 1
