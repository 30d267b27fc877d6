"""What an instructor asks of a class run. Light to import, so that kernels can start early."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.assignment.bundled import BUNDLED
from grader.execute.job import Limits
from grader.lms import LatePolicy, Roster
from grader.questions.reveal import Reveal


@dataclass(frozen=True)
class Settings:
    """Stored with the class, for `review` and `export`."""

    assignment: str
    """A bundled name, or the absolute path of a folder."""
    locale: str | None = None
    reveal: Reveal = "hints"
    templates: Path | None = None
    limits: Limits = field(default_factory=Limits)
    confined: bool = True
    private: tuple[Path, ...] = ()
    """Where the submissions came from, which no submission may read."""
    secret_file: Path | None = None
    """Where the course secret is, if each student has their own data. Never the secret itself."""
    hidden_data: bool = False

    @property
    def folder(self) -> Path:
        """The assignment's folder, even where the working directory has one of a bundled name."""
        return BUNDLED / self.assignment


@dataclass(frozen=True)
class HandIn:
    paths: Sequence[Path]
    settings: Settings
    roster: Roster | None = None
    late: LatePolicy | None = None
