"""Grading one notebook, as its student or their CI does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.execute.confine.support import confinement_problem
from grader.execute.runner import Runner
from grader.release.lookup import assignment_for, source_for
from grader.submissions import read_submission

if TYPE_CHECKING:
    from grader.assignment.assignment import Assignment
    from grader.execute.job import Limits
    from grader.records import Graded


@dataclass(frozen=True)
class Checked:
    graded: Graded
    assignment: Assignment
    locale: str


def check_notebook(
    path: Path,
    assignment: str | None,
    locale: str | None,
    limits: Limits,
    meanwhile: Callable[[], object] = lambda: None,
) -> Checked:
    """Return the grade of the user's own notebook, confined where the machine allows.

    `meanwhile` is called while the kernel warms up, when it costs the user no time.
    """
    submission = read_submission(path)
    notebook = submission.notebook
    if notebook is None and assignment is None:
        raise GraderError(f"{path}: {submission.problem}")
    hidden = [source_for(notebook, path, assignment).resolve()]
    expected = filter(None, [notebook])
    with Runner(not confinement_problem(), hidden=hidden, expected=expected) as runner:
        # All this loads while the kernel warms up.
        from grader.grading.pipeline import Pipeline, locale_of

        loaded = assignment_for(notebook, path, assignment)
        meanwhile()
        graded = Pipeline(loaded, runner.run, limits, locale).grade(submission)
    return Checked(graded, loaded, locale_of(submission, locale))
