"""What a student handed in, with the file format and the LMS's packaging taken off."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.i18n import Message
from grader.notebook.cells import Notebook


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
