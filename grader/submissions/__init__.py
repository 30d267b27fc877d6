"""From files as they arrive to one `Submission` for each student."""

from grader.submissions.intake import find, read_submission
from grader.submissions.submission import Intake, Submission

__all__ = ["Intake", "Submission", "find", "read_submission"]
