"""What a student handed in, with the file format and the LMS's packaging taken off."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.i18n import Message

Kernel = Literal["python", "r"]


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

    kernel: Kernel
    cells: tuple[Cell, ...]

    @property
    def code(self) -> list[str]:
        """The source of each code cell."""
        return [cell.source for cell in self.cells if cell.kind == "code"]


@dataclass(frozen=True)
class Submission:
    id: str
    """Unique in its class, whatever the letter case, and safe as a file name."""
    name: str
    """The student's name where the LMS gives one, else the id."""
    origin: str
    """The file that is graded, as the instructor would look for it."""
    notebook: Notebook | None
    problem: Message | None = None
    """Why there is no notebook."""
    files: dict[str, Path] = field(default_factory=dict)
    """Helper files, by their path relative to the notebook."""
    notes: tuple[Message, ...] = ()
    """Which file was chosen, and what was left out."""
    lms_id: str | None = None
    """Moodle's participant number or Canvas's user id."""
    submitted_at: datetime | None = None
    """Without a time zone where the LMS states none."""
    marked_late: bool = False
    """The LMS says that it came late, but not when."""
    has_own_deadline: bool = False
    """The LMS gives this student an extension."""


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    notes: tuple[Message, ...]
    """What became of the files that belong to no submission."""
