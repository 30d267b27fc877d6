"""What the zip's two scripts call, in Gradescope's `/autograder`."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from grader.answers.values import Oversized, size_of
from grader.assignment import notebooks
from grader.assignment.assignment import Assignment
from grader.assignment.folder import load
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Run
from grader.files import write_whole
from grader.grading.pipeline import Pipeline, locale_of
from grader.grading.single import Checked
from grader.i18n import DEFAULT_LOCALE
from grader.notebook.writing import to_ipynb
from grader.platforms.gradescope.isolation import run_isolated
from grader.platforms.gradescope.results import graded_results
from grader.platforms.gradescope.settings import FILE, AutograderSettings
from grader.platforms.plain_feedback import plain_feedback
from grader.submissions import read_submission
from grader.variation.other_data import stamp_in

_SOURCE = Path("source")
_RESULTS = Path("results/results.json")
_INSTALLATION = "grader"


def grade_submission(assignment: Assignment, settings: AutograderSettings) -> None:
    checked = _grade(Path("submission"), assignment, settings)
    write_whole(_RESULTS, graded_results(checked, settings.reveal))


def rehearse(assignment: Assignment, settings: AutograderSettings) -> None:
    """Grade the worked solution, or else the starter, just as a student's."""
    is_solved = settings.language in assignment.solutions
    make = notebooks.solved if is_solved else notebooks.starter
    text = to_ipynb(make(assignment, settings.language, DEFAULT_LOCALE))
    with tempfile.TemporaryDirectory() as folder:
        write_whole(Path(folder, "sample.ipynb"), text)
        told = plain_feedback(_grade(Path(folder), assignment, settings), "reference")
    print(told.with_incidents)
    if told.result not in (("passed",) if is_solved else ("passed", "failed")):
        raise GraderError("This image cannot grade the assignment, for the reason above.")


def _grade(folder: Path, assignment: Assignment, settings: AutograderSettings) -> Checked:
    secrets = [path for path in Path.cwd().iterdir() if path.name != _INSTALLATION]
    runs: list[Run] = []

    def execute(job: Job) -> Run:
        job = replace(job, limits=settings.limits_after(runs))
        runs.append(within_size(run_isolated(job, secrets), settings.max_numbers))
        return runs[-1]

    with tempfile.TemporaryDirectory() as scratch:
        submission = read_submission(
            folder, Path(scratch), assignment=assignment.name, answer_names=assignment.questions
        )
        if stamp_in(submission.notebook):
            raise GraderError(
                "This notebook was handed out with its student's own data, which this autograder "
                "lacks. Export the submissions and use `grader grade`."
            )
        graded = Pipeline(assignment, execute, locale=settings.locale).grade(submission)
    return Checked(graded, assignment, locale_of(submission, settings.locale))


def within_size(run: Run, limit: int) -> Run:
    """Return the run without answers whose judging would get the whole container killed."""
    oversized = {
        name: replace(answer, value=Oversized(size, limit))
        for name, answer in run.answers.items()
        if (size := size_of(answer.value)) > limit
    }
    return replace(run, answers=run.answers | oversized)


def main() -> None:
    settings = AutograderSettings.model_validate_json((_SOURCE / FILE).read_bytes())
    action = rehearse if "--rehearse" in sys.argv else grade_submission
    try:
        action(load(_SOURCE / settings.assignment), settings)
    except GraderError as error:
        # The cause may quote the assignment's source, so it goes to the log that staff alone see.
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
