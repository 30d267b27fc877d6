"""What was decided about one answer, before points and language come into it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from grader.arrays import Floats
from grader.i18n import Message
from grader.verdict import SummaryVerdict, Verdict

Status = Literal["pass", "fail", "inconclusive", "missing", "manual"]


@dataclass(frozen=True, eq=False)
class NumberEvidence:
    given: Floats
    expected: Floats
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class FunctionEvidence:
    arguments: tuple[str, ...]
    points: Floats
    """(points, arguments)."""
    given: Floats
    """(points, outputs). For a log density, moved by the constant that fits best."""
    expected: Floats


@dataclass(frozen=True)
class WrittenEvidence:
    text: str
    """The student's own Markdown."""


Evidence: TypeAlias = Verdict | SummaryVerdict | NumberEvidence | FunctionEvidence | WrittenEvidence


@dataclass(frozen=True)
class Judgement:
    status: Status
    findings: tuple[Message, ...]
    """What we found, in plain words that give no reference value away."""
    mistake: str | None = None
    hint: Message | None = None
    """General advice. An assignment's own mistakes have theirs in its sheet."""
    reference: Message | None = None
    """The right values, for instructors who reveal them."""
    reading: tuple[Message, ...] = ()
    """How the answer was read: column, axis, burn-in, tolerance."""
    evidence: Evidence | None = None
    follows_through: bool = False
    """A right summary of draws that were wrong."""
    caused_by: str | None = None
    """The earlier question whose failure explains this one."""
    cell: int | None = None
    """The cell whose error or interruption cost this answer."""
    flags: tuple[Message, ...] = ()
    """For the instructor's eyes. A flag costs no points."""
