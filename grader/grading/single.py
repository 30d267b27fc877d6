"""Grading one notebook, as its student or their CI does."""

from dataclasses import dataclass
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.errors import GraderError
from grader.execute.confine.support import confinement_problem
from grader.execute.job import Limits
from grader.execute.runner import Runner
from grader.grading.step import Step, language_of
from grader.release.finding import assignment_for
from grader.score.graded import Graded
from grader.submissions import read_submission


@dataclass(frozen=True)
class Checked:
    graded: Graded
    assignment: Assignment
    lang: str


def check_notebook(path: Path, assignment: str | None, lang: str | None, limits: Limits) -> Checked:
    """Confined where the machine allows: the notebook is the user's own."""
    submission = read_submission(path)
    if submission.notebook is None and assignment is None:
        raise GraderError(f"{path}: {submission.problem}")
    loaded = assignment_for(submission.notebook, path, assignment)
    expected = filter(None, [submission.notebook])
    with Runner(not confinement_problem(), hidden=[loaded.folder], expected=expected) as runner:
        graded = Step(loaded, runner.run, limits, lang).grade(submission)
    return Checked(graded, loaded, language_of(submission, lang))
