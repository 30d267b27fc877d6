"""Grading one notebook, as its student or their CI does."""

from dataclasses import dataclass
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.bundled import bundled
from grader.assignment.folder import load
from grader.assignment.markers import origin_of
from grader.errors import GraderError
from grader.execute.confine.support import confinement_problem
from grader.execute.job import Limits
from grader.execute.runner import Runner
from grader.grading.step import Step, language_of
from grader.score.graded import Graded
from grader.submissions import read_submission
from grader.submissions.submission import Submission


@dataclass(frozen=True)
class Checked:
    graded: Graded
    assignment: Assignment
    lang: str


def check_notebook(path: Path, assignment: str | None, lang: str | None, limits: Limits) -> Checked:
    """Confined where the machine allows: the notebook is the user's own."""
    submission = read_submission(path)
    loaded = load(assignment or _assignment_of(submission, path))
    expected = filter(None, [submission.notebook])
    with Runner(not confinement_problem(), hidden=[loaded.folder], expected=expected) as runner:
        graded = Step(loaded, runner.run, limits, lang).grade(submission)
    return Checked(graded, loaded, language_of(submission, lang))


def _assignment_of(submission: Submission, path: Path) -> str:
    if submission.notebook is None:
        raise GraderError(f"{path}: {submission.problem}")
    origin = origin_of(submission.notebook)
    if origin is None or origin.assignment not in bundled():
        raise GraderError(f"{path} does not say which assignment it answers. Name it with `-a`.")
    return origin.assignment
