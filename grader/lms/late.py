"""What lateness costs."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from grader.errors import GraderError
from grader.i18n import Message, say
from grader.submissions.names import listed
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
    def parse(cls, deadline: str, per_day: str = "10%") -> Self:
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
        """Return what lateness costs the submission. Nothing is taken on a guess."""
        if not (submitted := submission.submitted_at):
            if submission.marked_late:
                note = say("The LMS marks this as late without saying when. No penalty was taken.")
            else:
                note = say("The time of hand-in is unknown. No penalty was taken.")
            return Lateness(note=note)
        if (days := self._days_late(submitted)) <= 0:
            return Lateness()
        if submission.has_own_deadline:
            note = say("The LMS gives this student their own deadline. No penalty was taken.")
            return Lateness(note=note)
        note = say(
            "Handed in at {time}. Started days past the deadline: {days}.",
            time=f"{submitted:%Y-%m-%d %H:%M %Z}".strip(),
            days=days,
        )
        return Lateness(min(1.0, days * self.per_day), note)

    def notes(self, submissions: Iterable[Submission]) -> list[Message]:
        """Return a note for the instructor on who may be late, and lost nothing for it."""
        unsure = [s for s in submissions if (cost := self.assess(s)).note and not cost.share]
        if not unsure or not self.per_day:
            return []
        unsure.sort(key=lambda submission: not submission.marked_late)
        return [
            say(
                "No late penalty was taken from these, for want of a time of hand-in or because "
                "of an extension: {ids}. Moodle's times are in its grading worksheet, which "
                "`--roster` takes.",
                ids=listed(submission.id for submission in unsure),
            )
        ]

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
