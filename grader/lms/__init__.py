"""Class lists and deadlines from an LMS, and grades back into it."""

from grader.lms.late import LatePolicy
from grader.lms.roster import Roster, read_roster

__all__ = ["LatePolicy", "Roster", "read_roster"]
