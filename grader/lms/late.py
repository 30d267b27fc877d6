"""What lateness costs."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from grader.errors import GraderError
from grader.i18n import Message, say
from grader.submissions.submission import Submission
from grader.times import read_time


@dataclass(frozen=True)
class Lateness:
    share: float = 0.0
    """Of the score that was earned."""
    note: Message | None = None


@dataclass(frozen=True)
class LatePolicy:
    deadline: datetime
    per_day: float

    @classmethod
    def parse(cls, deadline: str, per_day: str) -> Self:
        percent = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?%", per_day.strip())
        if not percent or (share := float(percent[1].replace(",", ".")) / 100) > 1:
            raise GraderError(f"--late-penalty {per_day!r} is not a share. Write it as in 10%.")
        try:
            return cls(read_time(deadline), share)
        except ValueError as error:
            raise GraderError(
                f"--deadline {deadline!r} is unclear: {error}. Write it as in "
                '"2027-03-05 23:59 America/Sao_Paulo".'
            ) from None

    def assess(self, submission: Submission) -> Lateness:
        if submission.submitted_at:
            days = self._days_late(submission.submitted_at)
        elif submission.marked_late:
            note = say("The LMS marks this as late without saying when; it counts as one day.")
            return Lateness(self.per_day, note)
        else:
            return Lateness(note=say("The time of hand-in is unknown, so no penalty applies."))
        if days <= 0:
            return Lateness()
        note = say("Started days past the deadline: {days}.", days=days)
        return Lateness(min(1.0, days * self.per_day), note)

    def _days_late(self, submitted: datetime) -> int:
        if submitted.tzinfo and not self.deadline.tzinfo:
            raise GraderError(
                "The submissions' times carry a time zone and --deadline does not. Add yours, as "
                'in "2027-03-05 23:59 America/Sao_Paulo".'
            )
        # Moodle writes times on the teacher's own clock, which is the deadline's.
        zone = self.deadline.tzinfo or UTC
        due, given = (t.replace(tzinfo=t.tzinfo or zone) for t in (self.deadline, submitted))
        # A deadline of 23:59 lasts to the end of that minute.
        return math.ceil((given.replace(second=0, microsecond=0) - due) / timedelta(days=1))
