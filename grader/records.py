"""What grading gives: the records of `results.json`, and a record with all that its page needs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from grader.execute.run import Run, RunStatus
from grader.notebook.cells import Notebook
from grader.questions.judgement import Judgement, Status


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class QuestionRecord(Record):
    status: Status
    score: float | None
    """None while a written answer awaits its mark."""
    max_score: float
    message: str
    mistake: str | None = None
    caused_by: str | None = None
    flags: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    """For a missing answer: the notebook's variables that would fit it."""
    marked: bool = False
    """The score is the instructor's."""
    mark_outdated: bool = False
    """The submission has changed since it was marked."""
    comment: str = ""


class SubmissionRecord(Record):
    id: str
    name: str
    origin: str
    status: RunStatus | Literal["unreadable"]
    score: float | None
    """None when the status is `not_graded`."""
    max_score: float
    pending: float = 0.0
    """Points that await the instructor's marks."""
    late_penalty: float = 0.0
    """Points already taken off `score`."""
    message: str = ""
    """What went wrong with the submission as a whole."""
    notes: tuple[str, ...] = ()
    lms_id: str | None = None
    submitted_at: datetime | None = None
    fingerprint: str = ""
    """Changes when the notebook or its helper files do."""
    questions: dict[str, QuestionRecord]


class ClassRecord(Record):
    format: Literal[1] = 1
    assignment: str
    lang: str = "en"
    submissions: tuple[SubmissionRecord, ...]
    absent: tuple[str, ...] = ()
    """Students on the roster who handed in nothing."""
    notes: tuple[str, ...] = ()
    """Files that belong to no submission, and the like."""


@dataclass(frozen=True)
class Graded:
    record: SubmissionRecord
    judgements: dict[str, Judgement]
    """Empty when the submission was not graded."""
    notebook: Notebook | None
    run: Run | None
