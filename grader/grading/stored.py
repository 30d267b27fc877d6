"""What an output folder remembers of its class, so that it can be regraded and reviewed alone."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from grader.execute.job import Limits
from grader.i18n import Message
from grader.report.reveal import Reveal
from grader.submissions.submission import Submission


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Settings(_Stored):
    assignment: str
    """A bundled name, or the absolute path of a folder."""
    lang: str | None = None
    reveal: Reveal = "hints"
    templates: Path | None = None
    limits: Limits = Limits()
    confined: bool = True
    private: tuple[Path, ...] = ()
    """Where the submissions came from, which no submission may read."""
    secret_file: Path | None = None
    """Where the course secret is, if each student has their own data. Never the secret itself."""
    hidden_data: bool = False


class Entry(_Stored):
    submission: Submission
    """Its helper files are copies inside the output folder, by relative path."""
    late_share: float = 0.0
    student: str | None = None
    """The id from which their own data are derived."""


class StoredClass(_Stored):
    format: Literal[1] = 1
    settings: Settings
    entries: tuple[Entry, ...]
    absent: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
