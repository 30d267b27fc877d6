"""What an output folder remembers of its class, so that it can be regraded and reviewed alone."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from grader.grading.settings import Settings
from grader.i18n import Message
from grader.submissions.submission import Submission


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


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
