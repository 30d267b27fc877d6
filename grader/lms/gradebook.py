"""Pairing graded submissions with the rows of an LMS's file."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.lms.roster import Roster
from grader.lms.students import Student
from grader.records import SubmissionRecord


@dataclass
class Pairing:
    records: dict[Student, SubmissionRecord] = field(default_factory=dict)
    not_graded: list[Student] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=dict)
    """The ids that the instructor should look at, by the reason."""

    def remark(self, reason: str, record: SubmissionRecord) -> None:
        self.remarks.setdefault(reason, []).append(record.id)


def pair(records: Iterable[SubmissionRecord], roster: Roster, unmarked: bool) -> Pairing:
    """Return each student's grade. Unless `unmarked`, none is partial: it would pass as final."""
    pairing = Pairing()
    owned = [(record, roster.owners(record)) for record in records]
    claims = Counter(student for _, owners in owned for student in owners)
    for record, owners in owned:
        if not owners:
            pairing.remark("Left out, matching no one row (enter by hand)", record)
        elif any(claims[student] > 1 for student in owners):
            pairing.remark("Left out, sharing a row with another submission (choose one)", record)
        elif record.score is None:
            pairing.remark("Blank, being not graded (grade again)", record)
            pairing.not_graded += owners
        elif record.pending and not unmarked:
            pairing.remark("Left out, awaiting marks (use `grader review`, or --unmarked)", record)
        else:
            pairing.records |= dict.fromkeys(owners, record)
            if record.status == "unreadable":
                pairing.remark("Exported, though unreadable", record)
            if any(question.mark_outdated for question in record.questions.values()):
                pairing.remark("Exported with a mark of an earlier version", record)
    return pairing


def scaled(record: SubmissionRecord, maximum: float) -> float:
    """Return the score out of the LMS's maximum. Moodle skips any grade above it."""
    share = (record.score or 0) / record.max_score if record.max_score else 0
    return min(maximum, round(share * maximum, 2))
