"""From files as they arrive to one `Submission` for each student."""

from grader.submissions.finding import find, read_submission
from grader.submissions.paths import localise_paths
from grader.submissions.submission import Cell, Intake, Kernel, Notebook, Submission

__all__ = [
    "Cell",
    "Intake",
    "Kernel",
    "Notebook",
    "Submission",
    "find",
    "localise_paths",
    "read_submission",
]
