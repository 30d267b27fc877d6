"""The worked solution's code, cut into a set-up and the cells of each question."""

import re
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError

_CELL_MARK = re.compile(r"^# %% *(.*?)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Solution:
    setup: str
    cells: tuple[tuple[str, str], ...]
    """Each cell's question and its code."""

    def edited(self, old: str, new: str) -> "Solution":
        cells = tuple((name, code.replace(old, new)) for name, code in self.cells)
        return Solution(self.setup.replace(old, new), cells)


def parse_solution(text: str, path: Path, questions: list[str]) -> Solution:
    setup, *parts = (part.strip() for part in _CELL_MARK.split(text))
    cells = tuple(zip(parts[::2], parts[1::2], strict=True))
    for name, _ in cells:
        if name not in questions:
            raise GraderError(
                f"{path}: `# %% {name}` names no question. Use one of: {', '.join(questions)}."
            )
    if not cells:
        # Otherwise the whole solution would count as set-up, and go out with the starter.
        raise GraderError(
            f"{path} is not cut into cells. Put `# %% {questions[0]}` where the set-up ends and "
            "the first answer begins."
        )
    return Solution(setup, cells)
