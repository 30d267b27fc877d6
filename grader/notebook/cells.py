"""A notebook as cells of source, whatever file it came from."""

from dataclasses import dataclass, field
from typing import Literal

Language = Literal["python", "r"]


@dataclass(frozen=True)
class Cell:
    kind: Literal["code", "markdown"]
    source: str
    line: int | None = field(default=None, compare=False)
    """Where the cell begins in a script or an R Markdown file."""
    keeps_figure: bool = field(default=False, compare=False)
    """A script's statement, after which the next may draw on the same figure."""


@dataclass(frozen=True)
class Notebook:
    """Source only: stored outputs are dropped on reading, because they prove nothing."""

    language: Language
    cells: tuple[Cell, ...]

    @property
    def code(self) -> list[str]:
        """The source of each code cell."""
        return [cell.source for cell in self.cells if cell.kind == "code"]
