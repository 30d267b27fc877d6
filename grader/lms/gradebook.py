"""Pairing graded submissions with the rows of an LMS's file."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.lms.roster import Roster, Student
from grader.score.records import SubmissionRecord


@dataclass
class Pairing:
    records: dict[Student, SubmissionRecord] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The ids that get no grade in the file, by the reason."""

    def leave_out(self, reason: str, record: SubmissionRecord) -> None:
        self.left_out.setdefault(reason, []).append(record.id)


def pair(records: Iterable[SubmissionRecord], roster: Roster, unmarked: bool) -> Pairing:
    """Only final grades, unless `unmarked`: in an LMS, a partial total would pass for one."""
    pairing = Pairing()
    claims: dict[Student | None, list[SubmissionRecord]] = {}
    for record in records:
        claims.setdefault(roster.match(record), []).append(record)
    for student, claimants in claims.items():
        for record in claimants:
            if student is None:
                pairing.leave_out("matches no one row; enter it by hand", record)
            elif len(claimants) > 1:
                pairing.leave_out("shares its row with another submission; choose by hand", record)
            elif record.score is None:
                pairing.leave_out("not graded; grade again", record)
            elif record.pending and not unmarked:
                pairing.leave_out("awaits marks; use `grader review`, or pass --unmarked", record)
            else:
                pairing.records[student] = record
    return pairing


def scaled(record: SubmissionRecord, maximum: float) -> float:
    """The score out of the LMS's maximum, which skips any grade above it."""
    share = (record.score or 0) / record.max_score if record.max_score else 0
    return min(maximum, round(share * maximum, 2))
